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

/* How many items have a key below this one. They rise by a uint64_t that lies `offset` bytes into each. */
static inline size_t kerf_count_below(const void *items, size_t count, size_t size, size_t offset, uint64_t key) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint64_t found;
        memcpy(&found, (const char *)items + middle * size + offset, sizeof found);
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Where a key stands, or would, in a KERF_ARRAY of `type` that is sorted by `field`. */
#define KERF_PLACE_OF(array, type, field, key)                                                                         \
    kerf_count_below((array).items, (array).count, sizeof(type), offsetof(type, field), (key))

/* A key that sorts as the number does. */
static inline uint64_t kerf_sort_key(double value) {
    uint64_t bits = kerf_double_bits(value + 0.0); /* the sum turns -0 into 0 */
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

#endif
