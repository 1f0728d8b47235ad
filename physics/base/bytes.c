#include "base/bytes.h"

#include "base/hash.h"

#include <string.h>

void kerf_write_bytes(kerf_bytes *out, const void *bytes, size_t size) {
    if (!size) return;
    kerf_array_reserve(*out, out->count + size);
    memcpy(out->items + out->count, bytes, size);
    out->count += size;
}

static inline void write_integer(kerf_bytes *out, uint64_t value, size_t size) {
    uint8_t bytes[sizeof value];
    kerf_store_u64(bytes, value);
    kerf_array_reserve(*out, out->count + size);
    memcpy(out->items + out->count, bytes, size);
    out->count += size;
}

void kerf_write_u8(kerf_bytes *out, uint8_t value) { write_integer(out, value, 1); }
void kerf_write_u32(kerf_bytes *out, uint32_t value) { write_integer(out, value, 4); }
void kerf_write_u64(kerf_bytes *out, uint64_t value) { write_integer(out, value, 8); }
void kerf_write_f32(kerf_bytes *out, float value) { write_integer(out, kerf_float_bits(value), 4); }
void kerf_write_f64(kerf_bytes *out, double value) { write_integer(out, kerf_double_bits(value), 8); }

void kerf_write_vec3(kerf_bytes *out, kerf_vec3 value) {
    kerf_write_f64(out, value.x);
    kerf_write_f64(out, value.y);
    kerf_write_f64(out, value.z);
}

void kerf_write_vec3f(kerf_bytes *out, vec3f value) {
    kerf_write_f32(out, value.x);
    kerf_write_f32(out, value.y);
    kerf_write_f32(out, value.z);
}

void kerf_write_quat(kerf_bytes *out, kerf_quat value) {
    kerf_write_vec3(out, quat_vector(value));
    kerf_write_f64(out, value.w);
}

void kerf_write_text(kerf_bytes *out, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    kerf_write_u32(out, (uint32_t)size);
    kerf_write_bytes(out, text, size);
}

bool kerf_read_expect(kerf_reader *in, bool condition) {
    if (!condition) in->failed = true;
    return !in->failed;
}

const uint8_t *kerf_read_bytes(kerf_reader *in, size_t size) {
    if (!kerf_read_expect(in, size <= in->size - in->at)) return NULL;
    in->at += size;
    return in->bytes + in->at - size;
}

static inline uint64_t read_integer(kerf_reader *in, size_t size) {
    const uint8_t *bytes = kerf_read_bytes(in, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++) value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

uint8_t kerf_read_u8(kerf_reader *in) { return (uint8_t)read_integer(in, 1); }
uint32_t kerf_read_u32(kerf_reader *in) { return (uint32_t)read_integer(in, 4); }
uint64_t kerf_read_u64(kerf_reader *in) { return read_integer(in, 8); }

float kerf_read_f32(kerf_reader *in) {
    uint32_t bits = kerf_read_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return kerf_read_expect(in, isfinite(value)) ? value : 0;
}

double kerf_read_f64(kerf_reader *in) {
    uint64_t bits = kerf_read_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return kerf_read_expect(in, isfinite(value)) ? value : 0;
}

/* C leaves the order within an initializer open, so each read is a statement of its own. */
kerf_vec3 kerf_read_vec3(kerf_reader *in) {
    double x = kerf_read_f64(in);
    double y = kerf_read_f64(in);
    return (kerf_vec3){x, y, kerf_read_f64(in)};
}

vec3f kerf_read_vec3f(kerf_reader *in) {
    float x = kerf_read_f32(in);
    float y = kerf_read_f32(in);
    return (vec3f){x, y, kerf_read_f32(in)};
}

kerf_quat kerf_read_quat(kerf_reader *in) {
    kerf_vec3 vector = kerf_read_vec3(in);
    return (kerf_quat){vector.x, vector.y, vector.z, kerf_read_f64(in)};
}

const char *kerf_read_text(kerf_reader *in) {
    uint32_t size = kerf_read_u32(in);
    const uint8_t *text = size ? kerf_read_bytes(in, size) : NULL;
    if (!text || !kerf_read_expect(in, memchr(text, 0, size) == text + size - 1)) return NULL;
    return (const char *)text;
}

uint32_t kerf_read_count(kerf_reader *in, size_t item_bytes) {
    uint32_t count = kerf_read_u32(in);
    return kerf_read_expect(in, count <= (in->size - in->at) / item_bytes) ? count : 0;
}
