#include "base/records.h"

#include <string.h>

enum { NESTED_HEAD_BYTES = 6 };

void kerf_short_write(kerf_bytes *out, uint8_t number, const uint8_t *bytes, size_t size) {
    size_t zeros = 0;
    while (zeros < size && !bytes[zeros]) zeros++;
    if (zeros == size) return;
    kerf_array_reserve(*out, out->count + 2 + size);
    out->items[out->count] = number;
    out->items[out->count + 1] = (uint8_t)size;
    memcpy(out->items + out->count + 2, bytes, size);
    out->count += 2 + size;
}

void kerf_integer_write(kerf_bytes *out, uint8_t number, uint64_t value) {
    uint8_t bytes[sizeof value];
    size_t size = 0;
    for (; value; value >>= 8) bytes[size++] = (uint8_t)value;
    kerf_short_write(out, number, bytes, size);
}

size_t kerf_nested_open(kerf_bytes *out, uint8_t number, kerf_nesting nesting) {
    kerf_write_bytes(out, (uint8_t[NESTED_HEAD_BYTES]){number, (uint8_t)nesting}, NESTED_HEAD_BYTES);
    return out->count;
}

void kerf_nested_close(kerf_bytes *out, size_t start) {
    uint8_t *head = out->items + start - NESTED_HEAD_BYTES;
    size_t size = out->count - start;
    for (size_t i = 0; i < sizeof(uint32_t); i++) head[2 + i] = (uint8_t)(size >> 8 * i);
    if (!size && head[1] == KERF_NESTED_ROWS) out->count -= NESTED_HEAD_BYTES;
}

static void skip_field(kerf_reader *in) {
    kerf_read_u8(in);
    size_t size = kerf_read_u8(in);
    kerf_read_bytes(in, size >= KERF_NESTED_ROWS ? kerf_read_u32(in) : size);
}

static void skip_caches(kerf_reader *in) {
    while (in->lasting_only && !in->failed && in->at < in->size && in->bytes[in->at] >= KERF_CACHE(0)) skip_field(in);
}

static bool comes_next(kerf_reader *in, uint8_t number) {
    skip_caches(in);
    return !in->failed && in->at < in->size && in->bytes[in->at] == number;
}

size_t kerf_short_find(kerf_reader *in, uint8_t number) {
    if (!comes_next(in, number)) return 0;
    in->at++;
    size_t size = kerf_read_u8(in);
    return kerf_read_expect(in, size && size < KERF_NESTED_ROWS && size <= in->size - in->at) ? size : 0;
}

uint64_t kerf_integer_read(kerf_reader *in, uint8_t number) {
    size_t size = kerf_short_find(in, number);
    if (!kerf_read_expect(in, size <= sizeof(uint64_t))) return 0;
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)in->bytes[in->at++] << 8 * i;
    return value;
}

uint32_t kerf_rows_left(kerf_reader *in, size_t row_bytes) {
    size_t left = in->size - in->at;
    return kerf_read_expect(in, left % row_bytes == 0) ? (uint32_t)(left / row_bytes) : 0;
}

uint32_t kerf_records_ahead(const kerf_reader *in, uint8_t number) {
    uint32_t count = 0;
    for (kerf_reader ahead = *in; comes_next(&ahead, number); count++) skip_field(&ahead);
    return count;
}

bool kerf_nested_enter(kerf_reader *in, uint8_t number, kerf_nesting nesting) {
    if (!comes_next(in, number)) return false;
    in->at++;
    kerf_read_expect(in, kerf_read_u8(in) == nesting);
    size_t size = kerf_read_count(in, 1);
    if (!in->failed) in->size = in->at + size;
    return !in->failed;
}

size_t kerf_nested_expect(kerf_reader *in, uint8_t number, kerf_nesting nesting) {
    size_t outer_size = in->size;
    if (!kerf_nested_enter(in, number, nesting)) in->size = in->at;
    return outer_size;
}

void kerf_nested_leave(kerf_reader *in, size_t outer_size) {
    skip_caches(in);
    kerf_read_expect(in, in->at == in->size);
    in->size = outer_size;
}
