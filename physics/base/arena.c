#include "base/arena.h"

#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 4096, CACHE_LINE = 64, LEAST_ALIGNMENT = 16 };

typedef struct kerf_arena_block {
    struct kerf_arena_block *older;
    size_t size;
    unsigned char bytes[];
} kerf_arena_block;

static void add_block(kerf_arena *arena, size_t size) {
    kerf_arena_block *block = kerf_reallocate(NULL, 1, sizeof *block + size);
    block->older = arena->block;
    block->size = size;
    arena->block = block;
    arena->used = 0;
}

void *kerf_arena_allocate(kerf_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) abort();
    size_t alignment = bytes >= CACHE_LINE ? CACHE_LINE : LEAST_ALIGNMENT;
    if (!arena->block || arena->used + bytes + alignment > arena->block->size) {
        size_t grown = arena->block ? arena->block->size + arena->block->size / 2 : FIRST_BLOCK_BYTES;
        add_block(arena, grown > bytes + alignment ? grown : bytes + alignment);
    }
    unsigned char *start = arena->block->bytes + arena->used;
    size_t padding = (size_t)(0 - (uintptr_t)start) & (alignment - 1);
    arena->used += padding + bytes;
    return start + padding;
}

void *kerf_arena_zeroed(kerf_arena *arena, size_t count, size_t size) {
    return memset(kerf_arena_allocate(arena, count, size), 0, count * size);
}

char *kerf_arena_text(kerf_arena *arena, const char *text, size_t length) {
    char *copy = kerf_arena_allocate(arena, length + 1, 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void kerf_arena_reset(kerf_arena *arena) {
    if (arena->block && arena->block->older) {
        size_t total = 0;
        for (const kerf_arena_block *block = arena->block; block; block = block->older) total += block->size;
        kerf_arena_free(arena);
        add_block(arena, total);
    }
    arena->used = 0;
}

void kerf_arena_free(kerf_arena *arena) {
    while (arena->block) {
        kerf_arena_block *older = arena->block->older;
        free(arena->block);
        arena->block = older;
    }
    arena->used = 0;
}
