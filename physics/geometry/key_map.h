/* A map from 64-bit keys to indices, with a fixed capacity, in an arena. */
#ifndef KERF_GEOMETRY_KEY_MAP_H
#define KERF_GEOMETRY_KEY_MAP_H

#include "base/arena.h"
#include "base/hash.h"

typedef struct kerf_key_map {
    uint64_t *keys;
    uint32_t *values;
    size_t mask;
} kerf_key_map;

static inline kerf_key_map key_map_make(size_t capacity, kerf_arena *arena) {
    size_t size = 8;
    while (size < capacity + capacity / 2 + 1) size *= 2;
    kerf_key_map map = {.keys = KERF_ARENA_NEW(arena, uint64_t, size), .mask = size - 1};
    map.values = KERF_ARENA_NEW(arena, uint32_t, size);
    memset(map.values, 0xff, size * sizeof *map.values);
    return map;
}

/* The place of a key's value, which is KERF_NONE for a new key. Storing any other value there adds the key. */
static inline uint32_t *key_map_at(kerf_key_map *map, uint64_t key) {
    size_t at = (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & map->mask;
    while (map->values[at] != KERF_NONE && map->keys[at] != key) at = (at + 1) & map->mask;
    map->keys[at] = key;
    return &map->values[at];
}

static inline uint64_t pair_key(uint32_t first, uint32_t second) { return (uint64_t)first << 32 | second; }

#endif
