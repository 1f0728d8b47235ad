/* Union-find over indices. A set's root is always its lowest index, whatever the order of the unions. */
#ifndef KERF_BASE_DISJOINT_SETS_H
#define KERF_BASE_DISJOINT_SETS_H

#include "base/arena.h"

#include <stdint.h>

static inline uint32_t *kerf_sets_make(kerf_arena *arena, size_t count) {
    uint32_t *parents = KERF_ARENA_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) parents[i] = (uint32_t)i;
    return parents;
}

static inline uint32_t kerf_sets_root(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

static inline void kerf_sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = kerf_sets_root(parents, a);
    b = kerf_sets_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
