/* Items of one size that come and go, but lie close together: a walk over thousands then touches few pages. */
#ifndef KERF_PACKED_SLAB_H
#define KERF_PACKED_SLAB_H

#include "base/arena.h"
#include "base/array.h"

/* A zeroed one is empty. */
typedef struct kerf_slab {
    kerf_arena arena;
    KERF_ARRAY(void *) spare;
} kerf_slab;

/* Not zeroed. */
static inline void *kerf_slab_take(kerf_slab *slab, size_t size) {
    return slab->spare.count ? slab->spare.items[--slab->spare.count] : kerf_arena_allocate(&slab->arena, 1, size);
}

static inline void kerf_slab_give_back(kerf_slab *slab, void *item) { kerf_array_push(slab->spare, item); }

/* With all its items. */
static inline void kerf_slab_free(kerf_slab *slab) {
    kerf_arena_free(&slab->arena);
    kerf_array_free(slab->spare);
}

#endif
