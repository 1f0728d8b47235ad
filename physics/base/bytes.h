/* Writes and reads fields as little-endian bytes, whatever the platform's own layout.
 * A reader's failure sticks: later reads give zeros, and the caller checks once at the end. */
#ifndef KERF_BASE_BYTES_H
#define KERF_BASE_BYTES_H

#include "base/array.h"
#include "math/vector.h"

#include <string.h>

typedef KERF_ARRAY(uint8_t) kerf_bytes;

/* Compilers make one store or load of each of these. */
static inline void kerf_store_u32(uint8_t *at, uint32_t value) {
    const uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
    memcpy(at, bytes, sizeof bytes);
}

static inline void kerf_store_u64(uint8_t *at, uint64_t value) {
    kerf_store_u32(at, (uint32_t)value);
    kerf_store_u32(at + 4, (uint32_t)(value >> 32));
}

void kerf_write_bytes(kerf_bytes *out, const void *bytes, size_t size);
void kerf_write_u8(kerf_bytes *out, uint8_t value);
void kerf_write_u32(kerf_bytes *out, uint32_t value);
void kerf_write_u64(kerf_bytes *out, uint64_t value);
void kerf_write_f32(kerf_bytes *out, float value);
void kerf_write_f64(kerf_bytes *out, double value);
void kerf_write_vec3(kerf_bytes *out, kerf_vec3 value);
void kerf_write_vec3f(kerf_bytes *out, vec3f value);
void kerf_write_quat(kerf_bytes *out, kerf_quat value);
/* NULL is kept apart from the empty text. */
void kerf_write_text(kerf_bytes *out, const char *text);

typedef struct kerf_reader {
    const uint8_t *bytes;
    size_t size, at;
    bool failed;
    bool lasting_only; /* it passes over caches: see records.h */
} kerf_reader;

/* The next `size` bytes in place, or NULL. */
const uint8_t *kerf_read_bytes(kerf_reader *in, size_t size);
uint8_t kerf_read_u8(kerf_reader *in);
uint32_t kerf_read_u32(kerf_reader *in);
uint64_t kerf_read_u64(kerf_reader *in);
/* A number that is not finite fails the reader. */
float kerf_read_f32(kerf_reader *in);
double kerf_read_f64(kerf_reader *in);
kerf_vec3 kerf_read_vec3(kerf_reader *in);
vec3f kerf_read_vec3f(kerf_reader *in);
kerf_quat kerf_read_quat(kerf_reader *in);
/* The text in place, or NULL. */
const char *kerf_read_text(kerf_reader *in);
/* A 32-bit count of items that each take at least `item_bytes`. It fails if they can't all follow. */
uint32_t kerf_read_count(kerf_reader *in, size_t item_bytes);
/* Fails the reader unless the condition holds. Returns whether the reader is still sound. */
bool kerf_read_expect(kerf_reader *in, bool condition);

#endif
