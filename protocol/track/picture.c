#include "track/picture.h"

#include "base/sort.h"

#include <string.h>

const char *const kerf_pictured_lists[KERF_PICTURED_KIND_COUNT] = {"bodies", "soft_bodies", "projectiles", "joints"};

void kerf_picture_begin(kerf_picture *picture) {
    for (size_t i = 0; i < picture->gone.count; i++) {
        kerf_listed_clear(&picture->gone.items[i]->listed);
        free(picture->gone.items[i]);
    }
    picture->gone.count = picture->changed.count = picture->journal.notes.count = 0;
    kerf_assets_rest(&picture->assets, picture->journal.serial);
    kerf_arena_reset(&picture->scratch);
    picture->journal.serial++;
    picture->sightings++;
}

kerf_pictured *kerf_picture_see(kerf_picture *picture, unsigned kind, kerf_id id) {
    kerf_id_slot *slot = kerf_id_map_add(&picture->by_id[kind], id);
    kerf_pictured *item = slot->pointer;
    if (!item) {
        slot->pointer = item = KERF_NEW(kerf_pictured, 1);
        item->kind = kind;
        item->listed.entity = (kerf_entity){.id = id, .rotation = {0, 0, 0, 1}};
        if (kind != KERF_PICTURED_JOINT) item->listed.entity.kind = (kerf_entity_kind)kind;
        picture->unsorted[kind] = true;
    }
    item->listed.seen = picture->sightings;
    return item;
}

void kerf_picture_touch(kerf_picture *picture, kerf_pictured *item) {
    if (item->listed.entity.revision != picture->journal.serial) kerf_array_push(picture->changed, item);
    item->listed.entity.revision = picture->journal.serial;
}

/* One that is kept has a user to spare, and must not count as released, or it would be tried as a parent. */
static void replace_asset(kerf_picture *picture, kerf_asset **held, kerf_asset *asset) {
    if (asset && asset == *held)
        asset->users--;
    else
        kerf_release_asset(&picture->assets, *held, picture->journal.serial);
    *held = asset;
}

void kerf_picture_describe(kerf_picture *picture, kerf_pictured *item, const kerf_value *description, kerf_asset *shape,
                           kerf_asset *material) {
    kerf_listed *listed = &item->listed;
    kerf_bytes *bytes = &picture->assets.scratch, *kept = &listed->description.encoded[KERF_FORMAT_MSGPACK];
    bytes->count = 0;
    kerf_writer writer = kerf_writer_start(bytes, KERF_FORMAT_MSGPACK);
    kerf_open_map(&writer);
    kerf_put_members(&writer, description, KERF_WORDS("shape", "material", "center", "static_mass"));
    kerf_close(&writer);
    bool same = shape == listed->shape && material == listed->material && bytes->count == kept->count &&
                memcmp(bytes->items, kept->items, kept->count) == 0;
    replace_asset(picture, &listed->shape, shape);
    replace_asset(picture, &listed->material, material);
    if (same) return;
    kept->count = 0;
    kerf_write_bytes(kept, bytes->items, bytes->count);
    listed->description.serial = picture->journal.serial;
    kerf_picture_touch(picture, item);
}

void kerf_picture_set_awake(kerf_picture *picture, kerf_pictured *item, bool awake) {
    if (item->awake == awake) return;
    item->awake = awake;
    item->stirred = picture->journal.serial;
    kerf_picture_touch(picture, item);
}

void kerf_picture_remove(kerf_picture *picture, kerf_pictured *item) {
    replace_asset(picture, &item->listed.shape, NULL);
    replace_asset(picture, &item->listed.material, NULL);
    item->listed.gone = picture->unsorted[item->kind] = true;
    kerf_id_map_remove(&picture->by_id[item->kind], kerf_pictured_id(item));
    kerf_array_push(picture->gone, item);
}

static void gather(const kerf_id_map *map, uint64_t unless_seen, kerf_pictured_list *list) {
    for (size_t i = 0; i < map->capacity; i++) {
        kerf_pictured *item = map->slots[i].pointer;
        if (map->slots[i].id && item->listed.seen != unless_seen) kerf_array_push(*list, item);
    }
}

void kerf_picture_sweep(kerf_picture *picture, unsigned kind) {
    kerf_pictured_list unseen = {0};
    gather(&picture->by_id[kind], picture->sightings, &unseen);
    for (size_t i = 0; i < unseen.count; i++) kerf_picture_remove(picture, unseen.items[i]);
    kerf_array_free(unseen);
    /* After a volley, an empty map would else be searched in every round. */
    if (!picture->by_id[kind].count) kerf_id_map_free(&picture->by_id[kind]);
}

void kerf_picture_end(kerf_picture *picture) { kerf_assets_settle(&picture->assets, &picture->journal); }

kerf_pictured *kerf_picture_find(const kerf_picture *picture, kerf_id id) {
    kerf_pictured *item = NULL;
    for (unsigned kind = 0; kind < KERF_PICTURED_KIND_COUNT && !item; kind++)
        item = kerf_id_map_get(&picture->by_id[kind], id);
    return item;
}

void kerf_pictured_sort(kerf_pictured_list *list, kerf_arena *scratch) {
    size_t rising = 1;
    while (rising < list->count && kerf_pictured_id(list->items[rising - 1]) < kerf_pictured_id(list->items[rising]))
        rising++;
    if (rising >= list->count) return;
    kerf_keyed *order = KERF_ARENA_NEW(scratch, kerf_keyed, list->count);
    kerf_pictured **items = KERF_ARENA_NEW(scratch, kerf_pictured *, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        items[i] = list->items[i];
        order[i] = (kerf_keyed){kerf_pictured_id(items[i]), i};
    }
    kerf_sort(order, list->count, scratch);
    for (size_t i = 0; i < list->count; i++) list->items[i] = items[order[i].index];
}

const kerf_pictured_list *kerf_picture_list(kerf_picture *picture, unsigned kind) {
    kerf_pictured_list *list = &picture->sorted[kind];
    if (!picture->unsorted[kind]) return list;
    list->count = 0;
    gather(&picture->by_id[kind], UINT64_MAX, list);
    kerf_pictured_sort(list, &picture->scratch);
    picture->unsorted[kind] = false;
    return list;
}

void kerf_picture_free(kerf_picture *picture) {
    kerf_picture_begin(picture);
    for (unsigned kind = 0; kind < KERF_PICTURED_KIND_COUNT; kind++) {
        kerf_picture_sweep(picture, kind);
        kerf_array_free(picture->sorted[kind]);
    }
    kerf_picture_end(picture);
    kerf_picture_begin(picture);
    kerf_assets_free(&picture->assets);
    kerf_array_free(picture->journal.notes);
    kerf_array_free(picture->changed);
    kerf_array_free(picture->gone);
    kerf_arena_free(&picture->scratch);
    *picture = (kerf_picture){0};
}
