#include "packed/id_map.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>

static size_t home_of(const kerf_id_map *map, uint64_t id) {
    return (size_t)kerf_hash_u64(0, id) & (map->capacity - 1);
}

static kerf_id_slot *probe(const kerf_id_map *map, uint64_t id) {
    size_t at = home_of(map, id);
    while (map->slots[at].id && map->slots[at].id != id) at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

kerf_id_slot *kerf_id_map_find(const kerf_id_map *map, uint64_t id) {
    kerf_id_slot *slot = map->count ? probe(map, id) : NULL;
    return slot && slot->id ? slot : NULL;
}

void *kerf_id_map_get(const kerf_id_map *map, uint64_t id) {
    const kerf_id_slot *slot = kerf_id_map_find(map, id);
    return slot ? slot->pointer : NULL;
}

void kerf_id_map_prefetch(const kerf_id_map *map, uint64_t id) {
    if (map->count) kerf_prefetch(&map->slots[home_of(map, id)], 1);
}

static void grow(kerf_id_map *map) {
    kerf_id_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->slots = KERF_NEW(kerf_id_slot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].id) *probe(map, old.slots[i].id) = old.slots[i];
    free(old.slots);
}

kerf_id_slot *kerf_id_map_add(kerf_id_map *map, uint64_t id) {
    if (4 * (map->count + 1) > 3 * map->capacity) grow(map);
    kerf_id_slot *slot = probe(map, id);
    map->count += !slot->id;
    slot->id = id;
    return slot;
}

/* Later slots of the run move back into the gap, unless that would put one before its home. */
void kerf_id_map_remove(kerf_id_map *map, uint64_t id) {
    const kerf_id_slot *slot = kerf_id_map_find(map, id);
    if (!slot) return;
    size_t mask = map->capacity - 1, gap = (size_t)(slot - map->slots);
    for (size_t at = (gap + 1) & mask; map->slots[at].id; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].id)) & mask) < ((at - gap) & mask)) continue;
        map->slots[gap] = map->slots[at];
        gap = at;
    }
    map->slots[gap] = (kerf_id_slot){0};
    map->count--;
}

void kerf_id_map_free(kerf_id_map *map) {
    free(map->slots);
    *map = (kerf_id_map){0};
}
