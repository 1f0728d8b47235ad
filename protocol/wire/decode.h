/* The decoders behind kerf_decode, and what they share. */
#ifndef KERF_WIRE_DECODE_H
#define KERF_WIRE_DECODE_H

#include "base/array.h"
#include "wire/value.h"

kerf_status kerf_decode_json(const char *text, size_t size, size_t max_values, kerf_arena *arena, kerf_value *value,
                             kerf_error *error);
kerf_status kerf_decode_msgpack(const uint8_t *bytes, size_t size, size_t max_values, kerf_arena *arena,
                                kerf_value *value, kerf_error *error);
/* Moves past a value or, for a container, its header, and gives the number of values inside. False if the bytes end
 * too soon for that, or it is of no type. */
bool kerf_msgpack_step(const uint8_t *bytes, size_t size, size_t *at, uint64_t *inner);

/* An integer that a double would round, and how many numbers come before it in the text. */
typedef struct kerf_long_integer {
    size_t ordinal;
    kerf_value value;
} kerf_long_integer;

typedef KERF_ARRAY(kerf_long_integer) kerf_long_integers;

/* Holds text to RFC 8259 and to the limits, and lists its long integers. */
kerf_status kerf_json_check(const char *text, size_t size, size_t max_values, kerf_long_integers *longs,
                            kerf_error *error);

/* A number or, past 2^53, a long integer. */
kerf_value kerf_value_integer(uint64_t magnitude, bool negative);
/* Fails if a map has a key twice. */
kerf_status kerf_value_check_keys(const kerf_value *map, kerf_error *error);

#endif
