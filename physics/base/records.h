/* The framing of a save (docs/saves.md): records of numbered fields, each with its size.
 *
 * A field with a number from KERF_CACHE(0) on is a cache. It may change with the simulation's version, and a reader
 * that is `lasting_only` never sees it. All other fields are frozen: keep each one's number, meaning and place in the
 * order. A new one takes a free number, and must mean what earlier releases did where it is absent or zero. */
#ifndef KERF_BASE_RECORDS_H
#define KERF_BASE_RECORDS_H

#include "base/bytes.h"

#define KERF_CACHE(index) (128 + (index))

/* These stand in the place of a field's size, which then follows in 32 bits. */
typedef enum kerf_nesting { KERF_NESTED_ROWS = 254, KERF_NESTED_FIELDS = 255 } kerf_nesting;

/* Each of these heads a statement, which writes or reads what the field holds. */
#define KERF_WRITE_RECORD(out, number) KERF_WRITE_NESTED(out, number, KERF_NESTED_FIELDS, KERF_LOCAL(__LINE__))
#define KERF_WRITE_ROWS(out, number) KERF_WRITE_NESTED(out, number, KERF_NESTED_ROWS, KERF_LOCAL(__LINE__))
/* The statement runs once. If the field is absent, it finds nothing to read. */
#define KERF_READ_RECORD(in, number) KERF_READ_NESTED(in, number, KERF_NESTED_FIELDS, KERF_LOCAL(__LINE__))
#define KERF_READ_ROWS(in, number) KERF_READ_NESTED(in, number, KERF_NESTED_ROWS, KERF_LOCAL(__LINE__))
/* The statement runs for each record of a list, until the reader fails. */
#define KERF_READ_EACH(in, number)                                                                                     \
    for (size_t KERF_LOCAL(__LINE__) = (in)->size; kerf_nested_enter(in, number, KERF_NESTED_FIELDS);                  \
         kerf_nested_leave(in, KERF_LOCAL(__LINE__)))

/* A field of under 254 bytes. Nothing is written if all of them are zero. */
void kerf_short_write(kerf_bytes *out, uint8_t number, const uint8_t *bytes, size_t size);
/* Returns its size, which is 0 if it is absent, and leaves the reader at its bytes. */
size_t kerf_short_find(kerf_reader *in, uint8_t number);

void kerf_integer_write(kerf_bytes *out, uint8_t number, uint64_t value);
uint64_t kerf_integer_read(kerf_reader *in, uint8_t number);

/* How many rows of this size are left. A remainder fails the reader. */
uint32_t kerf_rows_left(kerf_reader *in, size_t row_bytes);
/* How many fields with this number come next. */
uint32_t kerf_records_ahead(const kerf_reader *in, uint8_t number);

/* ---- For the macros ---- */

#define KERF_LOCAL(line) KERF_LOCAL_AT(line)
#define KERF_LOCAL_AT(line) nested_##line

#define KERF_WRITE_NESTED(out, number, nesting, start)                                                                 \
    for (size_t start = kerf_nested_open(out, number, nesting); start; kerf_nested_close(out, start), start = 0)
#define KERF_READ_NESTED(in, number, nesting, outer)                                                                   \
    for (size_t outer = kerf_nested_expect(in, number, nesting); outer != SIZE_MAX;                                    \
         kerf_nested_leave(in, outer), outer = SIZE_MAX)

size_t kerf_nested_open(kerf_bytes *out, uint8_t number, kerf_nesting nesting);
/* Rows that are empty are taken back. */
void kerf_nested_close(kerf_bytes *out, size_t start);
/* These two end the reader with the field. The second returns where it ended before. */
bool kerf_nested_enter(kerf_reader *in, uint8_t number, kerf_nesting nesting);
size_t kerf_nested_expect(kerf_reader *in, uint8_t number, kerf_nesting nesting);
/* Whatever is unread fails the reader, so nothing is dropped in silence. */
void kerf_nested_leave(kerf_reader *in, size_t outer_size);

#endif
