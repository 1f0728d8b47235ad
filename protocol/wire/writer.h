/* Writes values as JSON or MessagePack, one call for each, onto the end of a byte array:
 *
 *     kerf_writer writer = kerf_writer_start(&bytes, format);
 *     kerf_open_map(&writer);
 *     kerf_put_integer(kerf_key(&writer, "tick"), 60);
 *     kerf_close(&writer);
 */
#ifndef KERF_WIRE_WRITER_H
#define KERF_WIRE_WRITER_H

#include "base/bytes.h"
#include "wire/value.h"

typedef struct kerf_writer {
    kerf_bytes *out;
    kerf_format format;
    size_t start; /* the size of `out` before the first value */
    int depth;
    struct kerf_open_container {
        size_t start;
        uint32_t count; /* a map's keys count too */
        bool map;
    } open[2 * KERF_MAX_DEPTH]; /* a decoded value may be written inside others */
} kerf_writer;

kerf_writer kerf_writer_start(kerf_bytes *out, kerf_format format);

void kerf_open_map(kerf_writer *writer);
void kerf_open_list(kerf_writer *writer);
/* Closes the innermost map or list. */
void kerf_close(kerf_writer *writer);
/* Starts a map's member, and returns the writer for its value. */
kerf_writer *kerf_key(kerf_writer *writer, const char *key);

void kerf_put_null(kerf_writer *writer);
void kerf_put_bool(kerf_writer *writer, bool truth);
void kerf_put_integer(kerf_writer *writer, uint64_t integer);
/* It reads back exactly. In JSON, one that is not finite becomes null. */
void kerf_put_number(kerf_writer *writer, double number);
/* Each byte that is not UTF-8 becomes U+FFFD. */
void kerf_put_text(kerf_writer *writer, const char *text);
/* As 16 hex digits. */
void kerf_put_hash(kerf_writer *writer, uint64_t hash);
void kerf_put_vec3(kerf_writer *writer, kerf_vec3 vector);
void kerf_put_quat(kerf_writer *writer, kerf_quat rotation);
/* Whole numbers are written as integers. In JSON, binary data and extensions become null. */
void kerf_put_value(kerf_writer *writer, const kerf_value *value);
/* Binary in MessagePack, and base64 in JSON. */
void kerf_put_binary(kerf_writer *writer, const uint8_t *bytes, size_t size);
/* Adds to the open list `count` values that are encoded already; in JSON, with commas between them. */
void kerf_put_encoded(kerf_writer *writer, const uint8_t *bytes, size_t size, size_t count);
/* Writes the value that a JSON text holds, or null if it holds none. */
void kerf_put_json(kerf_writer *writer, const char *json);

/* Adds a map's members to the open map, but for those in `omitted`: a list that ends with NULL, or NULL. */
void kerf_put_members(kerf_writer *writer, const kerf_value *map, const char *const *omitted);
/* The value that was written as MessagePack; null if the bytes hold none. */
kerf_value kerf_unpack(const kerf_bytes *bytes, kerf_arena *arena);

/* The value as JSON text, in the arena. */
const char *kerf_value_to_json(const kerf_value *value, kerf_arena *arena);

#endif
