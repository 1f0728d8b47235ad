/* A string of bits that is either being written or read. Each call takes the value to write, and returns it or the one
 * that was read, so one function states a format for both directions.
 *
 * A reader's failure sticks: later reads give zeros, and the caller checks once at the end. */
#ifndef KERF_PACKED_BITS_H
#define KERF_PACKED_BITS_H

#include "base/bytes.h"

#define KERF_MAX_PACKED_NUMBER ((UINT64_C(1) << 53) - 1)

typedef struct kerf_bits {
    kerf_bytes *out; /* NULL in a reader */
    const uint8_t *bytes;
    size_t size, at;
    uint64_t held; /* its low `held_count` bits are yet to be stored, or taken */
    unsigned held_count;
    bool failed;
} kerf_bits;

static inline kerf_bits kerf_bits_writer(kerf_bytes *out) { return (kerf_bits){.out = out}; }
static inline kerf_bits kerf_bits_reader(const void *bytes, size_t size) {
    return (kerf_bits){.bytes = bytes, .size = size};
}

/* Fails a reader unless the condition holds. Returns whether it is still sound. */
static inline bool kerf_bits_expect(kerf_bits *bits, bool condition) {
    bits->failed |= !condition;
    return !bits->failed;
}

/* Up to 56 bits, the highest first. */
uint64_t kerf_code_bits(kerf_bits *bits, unsigned count, uint64_t value);
static inline bool kerf_code_flag(kerf_bits *bits, bool truth) { return kerf_code_bits(bits, 1, truth) != 0; }
/* A Golomb code whose low `order` bits go as they are. */
uint64_t kerf_code_number(kerf_bits *bits, unsigned order, uint64_t value);
int64_t kerf_code_signed(kerf_bits *bits, unsigned order, int64_t value);
/* A number of items that each take at least `item_bits`. A reader fails if it is over `limit`, or they can't follow. */
size_t kerf_code_count(kerf_bits *bits, size_t count, size_t item_bits, size_t limit);
/* An id above `previous`. */
uint64_t kerf_code_id(kerf_bits *bits, uint64_t previous, uint64_t id);
/* Goes on to the start of a byte. A writer must end with this. */
void kerf_bits_align(kerf_bits *bits);

/* Codes `count` signed values in an order that follows `*level`, a running measure of their size. */
void kerf_code_adaptive(kerf_bits *bits, uint32_t *level, int64_t *values, size_t count);

#define KERF_MAX_LEVEL (UINT32_C(1) << 28)

#endif
