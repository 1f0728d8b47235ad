#include "broadcast/tiles.h"

#include "base/hash.h"
#include "base/memory.h"

#define LOOSENESS 0.625 /* of its size from its centre, that a member's own may go: an eighth past the border */
#define GROWTH 0.0625   /* of its size, added to bounds that a member has moved past */
#define MAX_TILE_SIZE 0x1p32

enum { MOST_INSERTED = 64 };

static void touch(kerf_tiles *tiles, kerf_tile *tile, uint64_t serial) {
    tile->changed = serial;
    if (!tile->untidy) kerf_array_push(tiles->untidy, tile);
    tile->untidy = true;
}

static void leave(kerf_tiles *tiles, kerf_tile *tile, uint64_t serial) {
    touch(tiles, tile, serial);
    tile->has_leavers = true;
}

static void join(kerf_tiles *tiles, kerf_tile *tile, kerf_listed *listed, uint64_t serial) {
    kerf_array_push(tile->members, &listed->entity);
    touch(tiles, tile, serial);
    tile->introduced = serial;
}

static bool suits(const kerf_tile *tile, kerf_vec3 center, double size) {
    return size <= tile->size && (tile->size == KERF_TILE_SIZE || size > tile->size / 4) &&
           vec3_largest(vec3_abs(vec3_sub(center, tile->center))) <= LOOSENESS * tile->size;
}

/* Projectiles have tiles of their own, or their paths would widen those of walls. */
static kerf_tile *tile_at(kerf_tiles *tiles, kerf_vec3 center, double least, bool projectile) {
    double size = KERF_TILE_SIZE;
    while (size < least && size < MAX_TILE_SIZE) size *= 2;
    kerf_vec3 cell = vec3_add(vec3_scale(center, 1 / size), vec3_splat(0.5));
    center = vec3_scale(vec3(floor(cell.x), floor(cell.y), floor(cell.z)), size);
    uint64_t key = kerf_hash_vec3(kerf_hash_f64(projectile, size), center) | 1;
    kerf_tile *tile = kerf_id_map_get(&tiles->by_key, key);
    if (tile) return tile;
    tile = KERF_NEW(kerf_tile, 1);
    *tile = (kerf_tile){
        .number = KERF_WHOLE_WORLD + ++tiles->made, .key = key, .center = center, .size = size, .bounds = BOUNDS_EMPTY};
    kerf_id_map_add(&tiles->by_key, key)->pointer = tile;
    kerf_id_map_add(&tiles->by_number, tile->number)->pointer = tile;
    return tile;
}

static void grow(kerf_tile *tile, kerf_bounds bounds, bool moving, kerf_journal *journal) {
    if (vec3_largest(vec3_sub(tile->bounds.low, bounds.low)) <= 0 &&
        vec3_largest(vec3_sub(bounds.high, tile->bounds.high)) <= 0)
        return;
    tile->bounds = bounds_union(tile->bounds, bounds_grown(bounds, moving ? GROWTH * tile->size : 0));
    if (tile->grown != journal->serial) kerf_journal_note(journal, KERF_NOTE_TILE, tile->number);
    tile->grown = journal->serial;
}

void kerf_tiles_place(kerf_tiles *tiles, kerf_listed *listed, kerf_bounds bounds, double size, kerf_journal *journal) {
    uint64_t serial = journal->serial;
    kerf_tile *was = listed->tile, *tile = was;
    if (!was || !suits(was, bounds_center(bounds), size))
        tile = tile_at(tiles, bounds_center(bounds), size, listed->entity.kind == KERF_ENTITY_PROJECTILE);
    if (!was) join(tiles, &tiles->whole, listed, serial);
    if (tile != was) {
        if (was) leave(tiles, was, serial);
        if (was) kerf_journal_note(journal, KERF_NOTE_MOVED, listed->entity.id);
        join(tiles, tile, listed, serial);
        listed->tile = tile;
        listed->placed = serial;
    }
    grow(tile, bounds, was != NULL, journal);
    listed->entity.revision = tile->changed = tiles->whole.changed = serial;
    if (listed->description.serial == serial) tile->introduced = tiles->whole.introduced = serial;
}

void kerf_tiles_remove(kerf_tiles *tiles, kerf_listed *listed, kerf_journal *journal) {
    listed->gone = true;
    leave(tiles, listed->tile, journal->serial);
    leave(tiles, &tiles->whole, journal->serial);
    kerf_journal_note(journal, KERF_NOTE_GONE, listed->entity.id);
}

static int compare_ids(const void *a, const void *b) {
    kerf_id first = (*(const kerf_entity *const *)a)->id, second = (*(const kerf_entity *const *)b)->id;
    return (first > second) - (first < second);
}

static void drop_leavers(kerf_tile *tile, bool whole) {
    size_t kept = 0, sorted = 0;
    for (size_t i = 0; i < tile->members.count; i++) {
        const kerf_listed *listed = (const kerf_listed *)tile->members.items[i];
        if (listed->gone || (!whole && listed->tile != tile)) continue;
        tile->members.items[kept++] = &listed->entity;
        sorted += i < tile->sorted;
    }
    tile->members.count = kept;
    tile->sorted = sorted;
}

/* Few come at a time, and mostly with the highest ids. */
static void sort_newcomers(kerf_tile *tile) {
    const kerf_entity **members = tile->members.items;
    size_t count = tile->members.count;
    if (count - tile->sorted > MOST_INSERTED) qsort((void *)members, count, sizeof *members, compare_ids);
    for (size_t i = tile->sorted; i < count; i++) {
        const kerf_entity *newcomer = members[i];
        size_t at = i;
        for (; at && members[at - 1]->id > newcomer->id; at--) members[at] = members[at - 1];
        members[at] = newcomer;
    }
    tile->sorted = count;
}

static void tidy(kerf_tile *tile, bool whole) {
    if (tile->has_leavers) drop_leavers(tile, whole);
    sort_newcomers(tile);
    tile->untidy = tile->has_leavers = false;
}

/* With an interval of 0, all of them. */
static void close_lanes(kerf_tile *tile, uint64_t interval) {
    for (size_t i = tile->lanes.count; i--;) {
        kerf_lane *lane = tile->lanes.items[i];
        if (interval && lane->interval != interval) continue;
        kerf_stream_free(&lane->stream);
        kerf_array_free(lane->delta);
        kerf_array_free(lane->keyframe);
        free(lane);
        tile->lanes.items[i] = tile->lanes.items[--tile->lanes.count];
    }
}

static void clear(kerf_tile *tile) {
    close_lanes(tile, 0);
    kerf_array_free(tile->lanes);
    kerf_array_free(tile->members);
}

void kerf_tiles_settle(kerf_tiles *tiles) {
    for (size_t i = 0; i < tiles->untidy.count; i++) {
        kerf_tile *tile = tiles->untidy.items[i];
        tidy(tile, tile == &tiles->whole);
        if (tile->members.count || tile == &tiles->whole) continue;
        kerf_id_map_remove(&tiles->by_key, tile->key);
        kerf_id_map_remove(&tiles->by_number, tile->number);
        clear(tile);
        free(tile);
    }
    tiles->untidy.count = 0;
}

kerf_tile *kerf_tiles_find(kerf_tiles *tiles, uint64_t number) {
    return number == KERF_WHOLE_WORLD ? &tiles->whole : kerf_id_map_get(&tiles->by_number, number);
}

void kerf_tiles_close_lanes(kerf_tiles *tiles, uint64_t interval) {
    close_lanes(&tiles->whole, interval);
    for (size_t i = 0; i < tiles->by_number.capacity; i++)
        if (tiles->by_number.slots[i].id) close_lanes(tiles->by_number.slots[i].pointer, interval);
}

void kerf_tiles_free(kerf_tiles *tiles) {
    clear(&tiles->whole);
    for (size_t i = 0; i < tiles->by_number.capacity; i++) {
        kerf_tile *tile = tiles->by_number.slots[i].pointer;
        if (tile) clear(tile);
        free(tile);
    }
    kerf_id_map_free(&tiles->by_key);
    kerf_id_map_free(&tiles->by_number);
    kerf_array_free(tiles->untidy);
    *tiles = (kerf_tiles){0};
}
