/* The project's arena: many allocations, released together. A zeroed one is empty. */
#ifndef KERF_BASE_ARENA_H
#define KERF_BASE_ARENA_H

#include <stddef.h>

typedef struct kerf_arena {
    struct kerf_arena_block *block; /* the newest; it links to the older ones */
    size_t used;                    /* bytes of that block */
} kerf_arena;

/* Room for `count` items, not zeroed. It is aligned for any type, and to a cache line if it fills one. */
void *kerf_arena_allocate(kerf_arena *arena, size_t count, size_t size);
void *kerf_arena_zeroed(kerf_arena *arena, size_t count, size_t size);
/* Copies `length` bytes, and ends them with a zero. */
char *kerf_arena_text(kerf_arena *arena, const char *text, size_t length);

/* Releases every allocation, but keeps room for as much again, so that steady use allocates nothing. */
void kerf_arena_reset(kerf_arena *arena);
void kerf_arena_free(kerf_arena *arena);

#define KERF_ARENA_NEW(arena, type, count) ((type *)kerf_arena_allocate((arena), (count), sizeof(type)))
#define KERF_ARENA_ZEROED(arena, type, count) ((type *)kerf_arena_zeroed((arena), (count), sizeof(type)))

#endif
