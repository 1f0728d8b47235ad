#include "track/showing.h"

#include "geometry/mesh.h"
#include "messages/equipment.h"
#include "messages/state.h"
#include "scene/joint.h"
#include "wire/frames.h"

#include <string.h>

/* False if a later program wrote a type that this one doesn't know. */
static bool read_joint(const kerf_pictured *item, kerf_arena *arena, kerf_joint_state *joint) {
    kerf_value description = kerf_pictured_description(item, arena);
    const char *const *types = KERF_WORDS(KERF_JOINT_NAMES);
    const char *type = kerf_value_text(kerf_value_get(&description, "type"));
    size_t index = 0;
    while (type && types[index] && strcmp(types[index], type) != 0) index++;
    *joint = (kerf_joint_state){.id = kerf_pictured_id(item),
                                .name = kerf_value_text(kerf_value_get(&description, "name")),
                                .type = (kerf_joint_type)index,
                                .a = kerf_value_whole(kerf_value_get(&description, "a")),
                                .b = kerf_value_whole(kerf_value_get(&description, "b")),
                                .anchor_a = kerf_value_vec3(kerf_value_get(&description, "anchor_a")),
                                .anchor_b = kerf_value_vec3(kerf_value_get(&description, "anchor_b"))};
    return type && types[index] && joint->b;
}

void kerf_track_feed_catalog(kerf_track_reader *reader, kerf_catalog *catalog) {
    kerf_picture *picture = &reader->picture;
    const kerf_track_time *time = &picture->time;
    kerf_catalog_begin(catalog,
                       (kerf_moment){time->tick, time->tick_rate, time->clock / time->tick_rate, time->time_scale});
    kerf_arena arena = {0};
    for (unsigned kind = 0; kind < KERF_PICTURED_KIND_COUNT; kind++) {
        const kerf_pictured_list *list = kerf_picture_list(picture, kind);
        for (size_t i = 0; i < list->count; i++) {
            kerf_joint_state joint;
            if (kind != KERF_PICTURED_JOINT)
                kerf_catalog_put_copy(catalog, &list->items[i]->listed);
            else if (read_joint(list->items[i], &arena, &joint))
                kerf_catalog_put_joint(catalog, &joint);
            kerf_arena_reset(&arena);
        }
    }
    kerf_arena_free(&arena);
    kerf_catalog_end(catalog, true, true);
}

/* ---- States ---- */

static void put_body(kerf_writer *writer, const kerf_pictured *item, const kerf_value *description, bool mesh) {
    const kerf_entity *entity = &item->listed.entity;
    kerf_put_members(writer, description,
                     KERF_WORDS("mass", "layers", "collides_with", "controller", "position", "rotation", "velocity",
                                "angular_velocity", "volume", "awake", "character", "vehicle", "mesh"));
    kerf_put_vec3(kerf_key(writer, "position"), entity->position);
    kerf_put_quat(kerf_key(writer, "rotation"), entity->rotation);
    kerf_put_vec3(kerf_key(writer, "velocity"), entity->velocity);
    kerf_put_vec3(kerf_key(writer, "angular_velocity"), item->spin);
    kerf_put_vec3(kerf_key(writer, "center"), pose_apply(kerf_pictured_pose(item), item->center));
    kerf_put_number(kerf_key(writer, "mass"), item->mass);
    kerf_put_number(kerf_key(writer, "volume"), kerf_asset_volume(item->listed.shape));
    kerf_put_bool(kerf_key(writer, "awake"), item->awake);
    kerf_put_stated_equipment(writer, entity);
    if (!mesh) return;
    kerf_open_map(kerf_key(writer, "mesh"));
    kerf_put_stored_mesh(writer, item->listed.shape->stored);
    kerf_close(writer);
}

static void put_soft_body(kerf_writer *writer, const kerf_pictured *item, const kerf_value *description, bool uvs) {
    const kerf_entity *entity = &item->listed.entity;
    kerf_put_members(writer, description, KERF_WORDS("awake", "positions", uvs ? NULL : "uvs"));
    kerf_put_bool(kerf_key(writer, "awake"), item->awake);
    kerf_open_list(kerf_key(writer, "positions"));
    for (size_t i = 0; i < entity->particle_count; i++) kerf_put_vec3(writer, entity->particles[i]);
    kerf_close(writer);
}

static void put_projectile(kerf_writer *writer, const kerf_pictured *item, const kerf_value *description) {
    kerf_put_members(writer, description, KERF_WORDS("position", "velocity"));
    kerf_put_vec3(kerf_key(writer, "position"), item->listed.entity.position);
    kerf_put_vec3(kerf_key(writer, "velocity"), item->listed.entity.velocity);
}

static kerf_vec3 in_the_world(const kerf_picture *picture, kerf_id body, kerf_vec3 point) {
    const kerf_pictured *item = body ? kerf_id_map_get(&picture->by_id[KERF_ENTITY_BODY], body) : NULL;
    return item ? pose_apply(kerf_pictured_pose(item), point) : point;
}

static void put_item(kerf_writer *writer, const kerf_picture *picture, const kerf_pictured *item, bool meshes,
                     kerf_arena *arena) {
    kerf_joint_state joint;
    if (item->kind == KERF_PICTURED_JOINT) {
        if (!read_joint(item, arena, &joint)) return;
        joint.anchor_a = in_the_world(picture, joint.a, joint.anchor_a);
        joint.anchor_b = in_the_world(picture, joint.b, joint.anchor_b);
        kerf_put_object(writer, &kerf_joint_state_schema, &joint);
        return;
    }
    kerf_value description = kerf_pictured_description(item, arena);
    kerf_open_map(writer);
    if (item->kind == KERF_ENTITY_BODY) put_body(writer, item, &description, meshes);
    if (item->kind == KERF_ENTITY_SOFT_BODY) put_soft_body(writer, item, &description, meshes);
    if (item->kind == KERF_ENTITY_PROJECTILE) put_projectile(writer, item, &description);
    kerf_close(writer);
}

kerf_status kerf_write_track_state(kerf_bytes *out, kerf_format format, const kerf_value *req,
                                   kerf_track_reader *reader, uint64_t hash, bool meshes, size_t max_bytes,
                                   kerf_error *error) {
    static const unsigned kinds[] = {KERF_ENTITY_BODY, KERF_PICTURED_JOINT, KERF_ENTITY_SOFT_BODY,
                                     KERF_ENTITY_PROJECTILE};
    kerf_picture *picture = &reader->picture;
    const kerf_track_time *time = &picture->time;
    kerf_writer writer =
        kerf_state_begin(out, format, req,
                         &(kerf_state_heading){time->tick, hash, time->clock / time->tick_rate, time->time_scale,
                                               reader->sampled ? "sampled" : "blended"});
    kerf_arena arena = {0};
    for (size_t k = 0; k < KERF_COUNT_OF(kinds); k++) {
        const kerf_pictured_list *list = kerf_picture_list(picture, kinds[k]);
        kerf_open_list(kerf_key(&writer, kerf_pictured_lists[kinds[k]]));
        for (size_t i = 0; i < list->count && out->count - writer.start <= max_bytes; i++) {
            kerf_arena_reset(&arena);
            put_item(&writer, picture, list->items[i], meshes, &arena);
        }
        kerf_close(&writer);
    }
    kerf_arena_free(&arena);
    return kerf_state_close(&writer, max_bytes, error);
}

/* ---- Events ---- */

void kerf_write_track_message(kerf_bytes *out, kerf_format format, const kerf_value *message) {
    kerf_writer writer = kerf_message_open(out, format, kerf_value_get(message, "event") ? "event" : "error");
    kerf_put_members(&writer, message, KERF_WORDS("type", "req"));
    kerf_message_close(&writer);
}

static const kerf_value *first_of(const kerf_value *map, const char *const *keys) {
    while (keys[1] && !kerf_value_get(map, *keys)) keys++;
    return kerf_value_get(map, *keys);
}

static void add_place(kerf_notice *notice, const kerf_picture *picture, kerf_id id) {
    const kerf_pictured *item = id ? kerf_picture_find(picture, id) : NULL;
    if (!item || item->kind > KERF_ENTITY_SOFT_BODY) return;
    const kerf_entity *entity = &item->listed.entity;
    mat3 rotation = mat3_from_quat(entity->rotation);
    notice->bounds = bounds_union(
        notice->bounds, item->kind == KERF_ENTITY_BODY
                            ? bounds_placed(kerf_asset_bounds(item->listed.shape), &rotation, entity->position)
                            : kerf_points_bounds(entity->particles, (uint32_t)entity->particle_count));
    notice->placed = true;
}

kerf_notice kerf_track_notice_of(const kerf_value *event, const kerf_picture *picture) {
    const kerf_value *cloud = kerf_value_get(event, "cloud"), *sensor = kerf_value_get(event, "sensor");
    kerf_event gist = {.body = kerf_value_whole(first_of(event, KERF_WORDS("sensor", "body", "id", "joint"))),
                       .other = kerf_value_whole(
                           first_of(event, KERF_WORDS("other", "shooter", "cutter", sensor ? "body" : "character"))),
                       .point = kerf_value_vec3(first_of(event, KERF_WORDS("point", "origin", "position"))),
                       .weapon = kerf_value_text(kerf_value_get(event, "weapon")),
                       .impulse = kerf_value_number(kerf_value_get(event, "impulse"), 0),
                       .radius = kerf_value_number(kerf_value_get(event, "radius"), 0) +
                                 kerf_value_number(kerf_value_get(cloud, "height"), 0) +
                                 kerf_value_number(kerf_value_get(cloud, "radius"), 0)};
    kerf_notice notice = kerf_notice_of(gist, NULL);
    if (notice.placed) return notice;
    add_place(&notice, picture, gist.body);
    kerf_value pieces = kerf_value_list(kerf_value_get(event, "pieces"));
    kerf_value sections = kerf_value_list(kerf_value_get(event, "sections"));
    for (size_t i = 0; i < pieces.count; i++) add_place(&notice, picture, kerf_value_whole(&pieces.items[i]));
    for (size_t i = 0; i < sections.count; i++)
        add_place(&notice, picture, kerf_value_whole(kerf_value_at(kerf_value_get(&sections.items[i], "bodies"), 0)));
    return notice;
}
