/* A map from ids, which are never 0, to a number or a pointer. A zeroed one is empty. */
#ifndef KERF_PACKED_ID_MAP_H
#define KERF_PACKED_ID_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct kerf_id_slot {
    uint64_t id; /* 0 in a free slot */
    union {
        uint64_t number;
        void *pointer;
    };
} kerf_id_slot;

/* To walk it, look at all `capacity` slots, and change none on the way. */
typedef struct kerf_id_map {
    kerf_id_slot *slots;
    size_t capacity, count;
} kerf_id_map;

/* These two hold until the map next gains or loses an id. */
kerf_id_slot *kerf_id_map_find(const kerf_id_map *map, uint64_t id);
/* A new id starts with zero. */
kerf_id_slot *kerf_id_map_add(kerf_id_map *map, uint64_t id);
/* Its pointer, or NULL. */
void *kerf_id_map_get(const kerf_id_map *map, uint64_t id);
/* Asks for the memory that a search for it will soon read. */
void kerf_id_map_prefetch(const kerf_id_map *map, uint64_t id);
void kerf_id_map_remove(kerf_id_map *map, uint64_t id);
/* Leaves it empty. What it points to stays the caller's. */
void kerf_id_map_free(kerf_id_map *map);

#endif
