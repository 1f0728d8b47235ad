/* One table describes each definition's or state's fields. Checking, saving, restoring and hashing all come from it.
 * A save holds values, not layout: a member may move, or change between float and double or its integer's width. */
#ifndef KERF_BASE_FIELDS_H
#define KERF_BASE_FIELDS_H

#include "base/records.h"

typedef enum kerf_datum_kind {
    KERF_DATUM_REAL,
    KERF_DATUM_OPTIONAL,  /* a real that a definition may also leave at 0, to have it worked out */
    KERF_DATUM_VECTOR,    /* each component is within ±high */
    KERF_DATUM_DIRECTION, /* of any length in a definition, and of unit length once it is kept */
    KERF_DATUM_ROTATION,
    KERF_DATUM_FLAG,
    KERF_DATUM_INTEGER, /* unsigned, enums included. A `high` of 0 allows all that the member can hold */
    KERF_DATUM_TEXT     /* of at most `high` bytes, or NULL. One that is read stays in the reader's bytes */
} kerf_datum_kind;

/* A table ends with an entry that has no name. */
typedef struct kerf_datum {
    const char *name;
    size_t offset, size;
    kerf_datum_kind kind;
    uint8_t number; /* in a save: see records.h */
    double low, high;
} kerf_datum;

#define KERF_NAMED_DATUM(number, name, type, member, kind, low, high)                                                  \
    { name, offsetof(type, member), sizeof(((type *)0)->member), KERF_DATUM_##kind, number, low, high }
#define KERF_DATUM(number, type, member, kind, low, high)                                                              \
    KERF_NAMED_DATUM(number, #member, type, member, kind, low, high)

/* Of a state's numbers: beyond all that a world can reach, and far from overflow. */
#define KERF_MAX_STATE 1e40

kerf_status kerf_fields_check(const kerf_datum *table, const void *record, kerf_error *error);
/* Checks a list of at most `limit` records, and names the one at fault after the list. */
kerf_status kerf_fields_check_list(const kerf_datum *table, const void *records, size_t count, size_t size,
                                   size_t limit, const char *name, kerf_error *error);
/* Gives directions unit length, and brings numbers within their ranges; NaN becomes the nearest to 0. */
void kerf_fields_settle(const kerf_datum *table, void *record);
void kerf_fields_write(const kerf_datum *table, const void *record, kerf_bytes *out);
/* Fails the reader unless the record is as `kerf_fields_settle` could have left it. What is absent becomes zero. */
void kerf_fields_read(const kerf_datum *table, void *record, kerf_reader *in);
/* Leaves texts out. */
uint64_t kerf_fields_hash(const kerf_datum *table, const void *record, uint64_t hash);

/* These two take a whole record of a save. */
void kerf_table_write(kerf_bytes *out, uint8_t number, const kerf_datum *table, const void *record);
void kerf_table_read(kerf_reader *in, uint8_t number, const kerf_datum *table, void *record);

#endif
