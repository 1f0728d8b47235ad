/* A stable sort by integer keys. The C library's qsort orders equal items differently from platform to platform,
 * and may allocate. */
#ifndef KERF_BASE_SORT_H
#define KERF_BASE_SORT_H

#include "base/arena.h"
#include "base/hash.h"

typedef struct kerf_keyed {
    uint64_t key;
    uint32_t index;
} kerf_keyed;

/* Sorts by rising key. Items with equal keys keep their order. */
void kerf_sort(kerf_keyed *items, size_t count, kerf_arena *scratch);

/* A key that sorts as the number does. */
static inline uint64_t kerf_sort_key(double value) {
    uint64_t bits = kerf_double_bits(value + 0.0); /* the sum turns -0 into 0 */
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

#endif
