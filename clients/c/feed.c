#include "feed.h"

#include "base/memory.h"
#include "kerf/predict.h"
#include "mesh.h"
#include "message_fields.h"
#include "soft_bodies.h"
#include "weapons.h"

#include <string.h>

enum { TRIANGLE_BYTES = 512 }; /* the most that one of a packed mesh takes, as it is read and drawn */

bool kerf_feed_overflows(const kerf_feed *feed) { return feed->mirror.stock.size > feed->max_bytes; }

void kerf_feed_free(kerf_feed *feed) {
    kerf_mirror_free(&feed->mirror);
    kerf_snapshot_decoder_free(&feed->decoder);
}

static uint64_t read_id(kerf_message_reader *in, const kerf_value *map) {
    uint64_t id = field_integer(in, map, "id");
    expect(in, id != 0, "id");
    return id;
}

/* ---- Shapes and materials ---- */

static void read_primitive(kerf_message_reader *in, const kerf_value *map, kerf_stocked *shape) {
    static const char *const names[] = {[KERF_PREDICT_BOX] = "box",
                                        [KERF_PREDICT_SPHERE] = "sphere",
                                        [KERF_PREDICT_CAPSULE] = "capsule",
                                        [KERF_PREDICT_CYLINDER] = "cylinder"};
    const char *name = kerf_value_text(kerf_value_get(map, "primitive"));
    shape->primitive = -1;
    for (size_t i = 0; name && i < KERF_COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0) shape->primitive = (int32_t)i;
    if (name) shape->lengths = field_vec3(in, map, "size");
}

static const kerf_client_mesh *read_packed_shape(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map,
                                                 kerf_packed_mesh *packed) {
    const kerf_value *data = kerf_value_get(map, "data");
    uint64_t parent_id = optional_integer(in, map, "parent");
    const kerf_stocked *parent = kerf_id_map_get(&feed->mirror.stock.shapes, parent_id);
    kerf_mesh_frame frame = {.origin = field_vec3(in, map, "origin")};
    frame.precision =
        (uint32_t)as_integer(in, kerf_value_get(map, "precision"), KERF_MAX_MESH_PRECISION + 1, "precision");
    expect(in, parent || !parent_id, "parent");
    size_t room = kerf_feed_overflows(feed) ? 0 : (feed->max_bytes - feed->mirror.stock.size) / TRIANGLE_BYTES;
    bool sound = !in->fault && data->kind == KERF_VALUE_BINARY &&
                 kerf_packed_mesh_read(data->bytes, data->count, parent ? &parent->packed : NULL, room, packed);
    return expect(in, sound, "data") ? kerf_message_read_packed_mesh(in, map, packed, frame) : NULL;
}

static void feed_shape(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map) {
    uint64_t id = read_id(in, map);
    kerf_stocked shape = {0};
    const kerf_client_mesh *mesh =
        kerf_value_get(map, "data") ? read_packed_shape(feed, in, map, &shape.packed) : kerf_message_read_mesh(in, map);
    if (in->fault) {
        kerf_packed_mesh_free(&shape.packed);
        return;
    }
    shape.mesh = kerf_client_mesh_copy(mesh);
    read_primitive(in, map, &shape);
    kerf_stock_add(&feed->mirror.stock, &feed->mirror.stock.shapes, id, shape);
}

static void feed_material(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map) {
    uint64_t id = read_id(in, map);
    if (in->fault) return;
    kerf_value untyped = kerf_value_without(map, "type", in->arena);
    kerf_value material = kerf_value_without(&untyped, "id", in->arena);
    kerf_stock_add(&feed->mirror.stock, &feed->mirror.stock.materials, id,
                   (kerf_stocked){.material = kerf_duplicate_text(kerf_value_to_json(&material, in->arena))});
}

/* ---- Descriptions ---- */

static uint32_t read_mask(kerf_message_reader *in, const kerf_value *map, const char *key, uint32_t standard) {
    const kerf_value *value = kerf_value_get(map, key);
    return value ? (uint32_t)as_integer(in, value, 0x1p32, key) : standard;
}

static void read_controller(kerf_message_reader *in, const kerf_value *map, kerf_character_setting *setting) {
    if (!map) return;
    setting->radius = field_number(in, map, "radius");
    setting->height = field_number(in, map, "height");
    setting->gravity = field_number(in, map, "gravity");
    setting->character.step_height = field_number(in, map, "step_height");
    setting->character.max_slope = field_number(in, map, "max_slope");
    setting->character.jump_speed = field_number(in, map, "jump_speed");
    setting->character.acceleration = field_number(in, map, "acceleration");
    setting->character.air_acceleration = field_number(in, map, "air_acceleration");
    setting->character.push_force = field_number(in, map, "push_force");
}

static void feed_bodies(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map) {
    kerf_value list = field_list(in, map, "bodies");
    for (size_t i = 0; i < list.count && !in->fault && !kerf_feed_overflows(feed); i++) {
        const kerf_value *item = &list.items[i];
        kerf_portrait profile = {.kind = KERF_ENTITY_BODY};
        kerf_client_body *body = &profile.body;
        body->id = read_id(in, item);
        body->name = kerf_value_text(kerf_value_get(item, "name"));
        body->data = optional_json(in, item, "data");
        body->motion = kerf_message_read_motion(in, item);
        body->shape_id = field_integer(in, item, "shape");
        body->material_id = field_integer(in, item, "material");
        body->sensor = optional_bool(in, item, "sensor");
        body->mass = kerf_value_get(item, "mass") ? field_number(in, item, "mass") : 0;
        body->layers = read_mask(in, item, "layers", 1);
        body->collides_with = read_mask(in, item, "collides_with", UINT32_MAX);
        read_controller(in, kerf_value_get(item, "controller"), &profile.controller);
        if (!in->fault) kerf_mirror_describe(&feed->mirror, body->id, &profile);
    }
}

static void feed_soft_body(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map) {
    const kerf_client_soft_body *body = kerf_message_read_soft_body(in, kerf_value_get(map, "soft_body"));
    if (body && expect(in, body->id != 0, "id") && !in->fault)
        kerf_mirror_describe(&feed->mirror, body->id, &(kerf_portrait){.kind = KERF_ENTITY_SOFT_BODY, .soft = *body});
}

static void describe_projectile(kerf_feed *feed, kerf_projectile projectile) {
    kerf_mirror_describe(&feed->mirror, projectile.id,
                         &(kerf_portrait){.kind = KERF_ENTITY_PROJECTILE, .projectile = projectile});
}

static void feed_projectiles(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map) {
    kerf_value list = field_list(in, map, "projectiles");
    for (size_t i = 0; i < list.count && !in->fault; i++) {
        const kerf_value *item = &list.items[i], *count = kerf_value_get(item, "count");
        kerf_projectile projectile = {.id = read_id(in, item)};
        projectile.weapon = field_text(in, item, "weapon");
        projectile.shooter = optional_integer(in, item, "shooter");
        uint64_t left = count ? as_integer(in, count, KERF_MAX_PROJECTILES + 1, "count") : 1;
        if (!expect(in, feed->mirror.described.count + left <= 2 * (size_t)KERF_MAX_PROJECTILES + KERF_MAX_BODIES,
                    "count"))
            return;
        for (; left && !in->fault && !kerf_feed_overflows(feed); left--, projectile.id++)
            describe_projectile(feed, projectile);
    }
}

/* ---- Snapshots ---- */

static kerf_entity read_plain_body(kerf_message_reader *in, const kerf_value *map) {
    kerf_entity body = {.id = field_integer(in, map, "id"), .kind = KERF_ENTITY_BODY};
    body.position = field_vec3(in, map, "position");
    body.rotation = field_quat(in, map, "rotation");
    body.character = kerf_message_read_character(in, map);
    const kerf_client_vehicle *vehicle = kerf_message_read_vehicle(in, map);
    if (!vehicle || in->fault) return body;
    kerf_wheel_state *wheels = KERF_ARENA_NEW(in->arena, kerf_wheel_state, vehicle->state.wheel_count);
    for (size_t i = 0; i < vehicle->state.wheel_count; i++) wheels[i] = *vehicle->wheels[i];
    body.vehicle = &vehicle->state;
    body.wheels = wheels;
    return body;
}

static void read_plain(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map,
                       kerf_mirror_snapshot *snapshot) {
    kerf_value bodies = field_list(in, map, "bodies"), soft_bodies = field_list(in, map, "soft_bodies");
    size_t count = 0, flying = 0;
    const kerf_projectile *const *projectiles = kerf_message_read_projectiles(in, map, &flying);
    kerf_entity *entities = KERF_ARENA_NEW(in->arena, kerf_entity, flying + bodies.count + soft_bodies.count);
    for (size_t i = 0; i < bodies.count && !in->fault; i++) entities[count++] = read_plain_body(in, &bodies.items[i]);
    for (size_t i = 0; i < soft_bodies.count && !in->fault; i++) {
        kerf_entity soft = {.id = field_integer(in, &soft_bodies.items[i], "id"), .kind = KERF_ENTITY_SOFT_BODY};
        soft.particle_count = field_list(in, &soft_bodies.items[i], "positions").count;
        soft.particles = kerf_message_read_particles(in, &soft_bodies.items[i], soft.particle_count);
        entities[count++] = soft;
    }
    for (size_t i = 0; i < flying && expect(in, projectiles[i]->id != 0, "id") && !in->fault; i++) {
        const kerf_projectile *p = projectiles[i];
        if (!kerf_id_map_find(&feed->mirror.entities, p->id)) describe_projectile(feed, *p);
        entities[count++] = (kerf_entity){
            .id = p->id, .kind = KERF_ENTITY_PROJECTILE, .position = p->position, .velocity = p->velocity};
    }
    snapshot->entities = entities;
    snapshot->entity_count = count;
    snapshot->removed = field_ids(in, map, "removed", &snapshot->removed_count);
}

static void read_packed(kerf_feed *feed, kerf_message_reader *in, const kerf_value *data,
                        kerf_mirror_snapshot *snapshot) {
    kerf_snapshot_decoder *decoder = &feed->decoder;
    decoder->max_size = feed->max_bytes;
    expect(in,
           data->kind == KERF_VALUE_BINARY &&
               kerf_snapshot_decode(decoder, snapshot->full, data->bytes, data->count, in->arena),
           "data");
    snapshot->entities = decoder->changes.entities.items;
    snapshot->entity_count = decoder->changes.entities.count;
    snapshot->removed = decoder->removed.items;
    snapshot->removed_count = decoder->removed.count;
}

static void drop_assets(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map, const char *key,
                        kerf_id_map *shelf) {
    size_t count = 0;
    const kerf_id *ids = field_ids(in, map, key, &count);
    for (size_t i = 0; i < count; i++) kerf_stock_drop(&feed->mirror.stock, shelf, ids[i]);
}

static void feed_snapshot(kerf_feed *feed, kerf_message_reader *in, const kerf_value *map) {
    const kerf_value *data = kerf_value_get(map, "data");
    kerf_mirror_snapshot snapshot = {.tick = field_integer(in, map, "tick")};
    snapshot.full = field_bool(in, map, "full");
    snapshot.jumped = snapshot.full && optional_bool(in, map, "jumped");
    if (data)
        read_packed(feed, in, data, &snapshot);
    else
        read_plain(feed, in, map, &snapshot);
    drop_assets(feed, in, map, "dropped_shapes", &feed->mirror.stock.shapes);
    drop_assets(feed, in, map, "dropped_materials", &feed->mirror.stock.materials);
    if (!in->fault) expect(in, kerf_mirror_apply(&feed->mirror, &snapshot), data ? "data" : "positions");
}

void kerf_feed_message(kerf_feed *feed, kerf_message_reader *in, const char *type, const kerf_value *map) {
    if (strcmp(type, "snapshot") == 0) feed_snapshot(feed, in, map);
    if (strcmp(type, "bodies") == 0) feed_bodies(feed, in, map);
    if (strcmp(type, "soft_body") == 0) feed_soft_body(feed, in, map);
    if (strcmp(type, "projectiles") == 0) feed_projectiles(feed, in, map);
    if (strcmp(type, "material") == 0) feed_material(feed, in, map);
    if (strcmp(type, "shape") == 0) feed_shape(feed, in, map);
}
