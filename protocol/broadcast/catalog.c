#include "broadcast/catalog.h"

#include "broadcast/excerpts.h"
#include "geometry/shape.h"
#include "packed/details.h"
#include "packed/snapshot_data.h"

#include <string.h>

#define FLIGHT_IN_A_TILE 0.25 /* seconds: changing tiles costs a projectile about ten snapshots' bytes */

void kerf_catalog_begin(kerf_catalog *catalog, kerf_moment now) {
    kerf_excerpts_free(catalog);
    catalog->journal.serial++;
    catalog->tiles.whole.number = KERF_WHOLE_WORLD;
    catalog->now = now;
    memset(catalog->put, 0, sizeof catalog->put);
}

/* A new one has no tile. */
static kerf_listed *see(kerf_catalog *catalog, kerf_id id, kerf_entity_kind kind) {
    kerf_id_slot *slot = kerf_id_map_add(&catalog->entities, id);
    if (!slot->pointer) {
        kerf_listed *listed = kerf_slab_take(&catalog->slab, sizeof *listed);
        *listed = (kerf_listed){.entity = {.id = id, .kind = kind, .rotation = {0, 0, 0, 1}}};
        slot->pointer = listed;
        catalog->counts[kind]++;
    }
    kerf_listed *listed = slot->pointer;
    listed->seen = catalog->journal.serial;
    catalog->put[kind]++;
    return listed;
}

static void release_assets(kerf_catalog *catalog, const kerf_listed *listed) {
    kerf_release_asset(&catalog->assets, listed->shape, catalog->journal.serial);
    kerf_release_asset(&catalog->assets, listed->material, catalog->journal.serial);
}

static void set_shape(kerf_listed *listed, kerf_asset *shape) {
    listed->shape = shape;
    listed->world_shape = shape ? shape->shape : NULL;
    if (shape) listed->bounds = kerf_asset_bounds(shape);
}

static void place(kerf_catalog *catalog, kerf_listed *listed) {
    const kerf_entity *entity = &listed->entity;
    kerf_bounds bounds = bounds_around(entity->particle_count ? entity->particles[0] : entity->position, VEC3_ZERO);
    double size;
    if (entity->kind == KERF_ENTITY_BODY) {
        mat3 rotation = mat3_from_quat(entity->rotation);
        bounds = bounds_placed(listed->bounds, &rotation, entity->position);
        size = 2 * vec3_length(bounds_half(listed->bounds));
    } else if (entity->kind == KERF_ENTITY_SOFT_BODY) {
        for (size_t i = 1; i < entity->particle_count; i++) bounds = bounds_with(bounds, entity->particles[i]);
        size = vec3_distance(bounds.low, bounds.high);
    } else {
        size = FLIGHT_IN_A_TILE * vec3_length(entity->velocity);
    }
    kerf_tiles_place(&catalog->tiles, listed, bounds, size, &catalog->journal);
}

/* ---- Bodies ---- */

/* A character that stands still may echo a new sequence number, and a parked car may turn its wheels. */
static uint64_t equipment_digest(const kerf_shown_body *body) {
    if (!body->character && !body->vehicle) return 0;
    int64_t details[KERF_MAX_DETAILS];
    kerf_entity entity = {.character = body->character, .vehicle = body->vehicle, .wheels = body->wheels};
    uint64_t hash = kerf_digest_of(details, kerf_details_of(&entity, details) * sizeof *details).low;
    for (size_t i = 0; body->vehicle && i < body->vehicle->wheel_count; i++)
        hash = kerf_hash_quat(kerf_hash_vec3(hash, body->wheels[i].position), body->wheels[i].rotation);
    return hash;
}

static bool has_pose(const kerf_entity *entity, kerf_pose pose) {
    return vec3_is_zero(vec3_sub(pose.position, entity->position)) && pose.rotation.w == entity->rotation.w &&
           vec3_is_zero(vec3_sub(quat_vector(pose.rotation), quat_vector(entity->rotation)));
}

void kerf_catalog_put_body(kerf_catalog *catalog, const kerf_shown_body *body) {
    const kerf_body_state *state = &body->state;
    kerf_listed *listed = see(catalog, state->id, KERF_ENTITY_BODY);
    kerf_entity *entity = &listed->entity;
    uint64_t equipment = equipment_digest(body);
    if (!listed->tile || listed->world_shape != state->shape || listed->motion != state->motion) {
        release_assets(catalog, listed);
        listed->motion = state->motion;
        listed->material = kerf_use_material(&catalog->assets, &state->material);
        set_shape(listed, kerf_use_shape(&catalog->assets, state->shape, listed->material));
        kerf_describe_body(listed, body, catalog->journal.serial);
    } else if (has_pose(entity, (kerf_pose){state->position, state->rotation}) && equipment == listed->equipment) {
        return;
    }
    kerf_entity moved = kerf_shown_entity(body);
    kerf_listed_move(listed, &moved);
    listed->equipment = equipment;
    place(catalog, listed);
}

void kerf_catalog_move_body(kerf_catalog *catalog, kerf_listed *listed, kerf_pose pose, kerf_vec3 velocity) {
    kerf_entity *entity = &listed->entity;
    listed->seen = catalog->journal.serial;
    catalog->put[KERF_ENTITY_BODY]++;
    if (has_pose(entity, pose)) return;
    entity->position = pose.position;
    entity->rotation = pose.rotation;
    entity->velocity = velocity;
    place(catalog, listed);
}

/* ---- Soft bodies, projectiles and joints ---- */

kerf_vec3 *kerf_catalog_put_soft_body(kerf_catalog *catalog, const kerf_soft_body_state *body) {
    kerf_listed *listed = see(catalog, body->id, KERF_ENTITY_SOFT_BODY);
    kerf_entity *entity = &listed->entity;
    if (!listed->tile || listed->soft_revision != body->revision || entity->particle_count != body->particle_count) {
        if (!listed->material) listed->material = kerf_use_material(&catalog->assets, &body->material);
        kerf_describe_soft_body(listed, body, catalog->journal.serial);
        entity->particles = kerf_reallocate((void *)entity->particles, body->particle_count + 1, sizeof(kerf_vec3));
        entity->particle_count = body->particle_count;
        listed->soft_revision = body->revision;
    } else if (listed->moved_tick == body->moved_tick) {
        return NULL;
    }
    /* One that was made before this tick's step will have the same `moved_tick` after it. */
    listed->moved_tick = body->moved_tick > catalog->now.tick ? UINT64_MAX : body->moved_tick;
    return (kerf_vec3 *)entity->particles;
}

void kerf_catalog_move_soft_body(kerf_catalog *catalog, kerf_id id) {
    place(catalog, kerf_id_map_get(&catalog->entities, id));
}

static const char *own_weapon(kerf_catalog *catalog, const char *name) {
    for (size_t i = catalog->weapons.count; i--;)
        if (strcmp(catalog->weapons.items[i], name) == 0) return catalog->weapons.items[i];
    char *copy = kerf_duplicate_text(name);
    kerf_array_push(catalog->weapons, copy);
    return copy;
}

void kerf_catalog_put_projectile(kerf_catalog *catalog, const kerf_projectile *projectile) {
    kerf_listed *listed = see(catalog, projectile->id, KERF_ENTITY_PROJECTILE);
    if (!listed->tile) {
        listed->description.serial = catalog->journal.serial;
        listed->weapon = own_weapon(catalog, projectile->weapon);
        listed->shooter = projectile->shooter;
    }
    listed->entity.position = projectile->position;
    listed->entity.velocity = projectile->velocity;
    place(catalog, listed);
}

static void copy_description(kerf_catalog *catalog, kerf_listed *listed, const kerf_listed *model) {
    kerf_arena arena = {0};
    kerf_value description = kerf_unpack(&model->description.encoded[KERF_FORMAT_MSGPACK], &arena);
    release_assets(catalog, listed);
    set_shape(listed, model->shape ? kerf_use_stored(&catalog->assets, model->shape->stored) : NULL);
    listed->material = model->material ? kerf_use_stored(&catalog->assets, model->material->stored) : NULL;
    kerf_describe_as(listed, &description, catalog->journal.serial);
    if (model->entity.kind == KERF_ENTITY_PROJECTILE) {
        listed->weapon = own_weapon(catalog, kerf_value_text(kerf_value_get(&description, "weapon")));
        listed->shooter = kerf_value_whole(kerf_value_get(&description, "shooter"));
    }
    listed->copied_description = model->description.serial;
    kerf_arena_free(&arena);
}

void kerf_catalog_put_copy(kerf_catalog *catalog, const kerf_listed *model) {
    const kerf_listed *known = kerf_id_map_get(&catalog->entities, model->entity.id);
    if (known && known->entity.kind != model->entity.kind) return;
    kerf_listed *listed = see(catalog, model->entity.id, model->entity.kind);
    if (listed->copied_description != model->description.serial)
        copy_description(catalog, listed, model);
    else if (listed->copied_revision == model->entity.revision)
        return;
    listed->copied_revision = model->entity.revision;
    kerf_listed_move(listed, &model->entity);
    place(catalog, listed);
}

void kerf_catalog_put_joint(kerf_catalog *catalog, const kerf_joint_state *joint) {
    kerf_id_slot *slot = kerf_id_map_add(&catalog->joints, joint->id);
    if (!slot->pointer) slot->pointer = KERF_NEW(kerf_listed_joint, 1);
    kerf_listed_joint *listed = slot->pointer;
    listed->seen = catalog->journal.serial;
    if (listed->id && listed->a == joint->a && listed->b == joint->b) return;
    listed->id = joint->id;
    listed->a = joint->a;
    listed->b = joint->b;
    kerf_describe_joint(listed, joint, listed->seen);
    catalog->joints_changed = listed->seen;
}

/* ---- What is gone ---- */

static void free_listed(kerf_catalog *catalog, kerf_listed *listed) {
    kerf_listed_clear(listed);
    kerf_slab_give_back(&catalog->slab, listed);
}

static void remove_listed(kerf_catalog *catalog, kerf_listed *listed) {
    release_assets(catalog, listed);
    kerf_tiles_remove(&catalog->tiles, listed, &catalog->journal);
    kerf_id_map_remove(&catalog->entities, listed->entity.id);
    catalog->counts[listed->entity.kind]--;
    kerf_array_push(catalog->gone, listed);
}

void kerf_catalog_drop_body(kerf_catalog *catalog, kerf_id id) {
    kerf_listed *listed = kerf_id_map_get(&catalog->entities, id);
    if (listed) remove_listed(catalog, listed);
}

/* The youngest first, since it is mostly projectiles that go. */
static void remove_unseen(kerf_catalog *catalog, bool all_bodies) {
    const kerf_tile *whole = &catalog->tiles.whole;
    size_t missing = 0;
    for (int kind = all_bodies ? KERF_ENTITY_BODY : KERF_ENTITY_SOFT_BODY; kind < KERF_ENTITY_KIND_COUNT; kind++)
        missing += catalog->counts[kind] - catalog->put[kind];
    for (size_t i = whole->members.count; missing && i--;) {
        kerf_listed *listed = (kerf_listed *)whole->members.items[i];
        if (listed->seen == catalog->journal.serial || (listed->entity.kind == KERF_ENTITY_BODY && !all_bodies))
            continue;
        remove_listed(catalog, listed);
        missing--;
    }
}

static void remove_unseen_joints(kerf_catalog *catalog) {
    kerf_ids gone = {0};
    for (size_t i = 0; i < catalog->joints.capacity; i++) {
        kerf_listed_joint *joint = catalog->joints.slots[i].pointer;
        if (!joint || joint->seen == catalog->journal.serial) continue;
        kerf_array_push(gone, joint->id);
        kerf_description_free(&joint->description);
        free(joint);
        catalog->joints_changed = catalog->journal.serial;
    }
    for (size_t i = 0; i < gone.count; i++) kerf_id_map_remove(&catalog->joints, gone.items[i]);
    kerf_array_free(gone);
}

void kerf_catalog_end(kerf_catalog *catalog, bool all_bodies, bool all_joints) {
    remove_unseen(catalog, all_bodies);
    if (all_joints) remove_unseen_joints(catalog);
    kerf_tiles_settle(&catalog->tiles);
    kerf_assets_settle(&catalog->assets, &catalog->journal);
    for (size_t i = 0; i < catalog->gone.count; i++) free_listed(catalog, catalog->gone.items[i]);
    catalog->gone.count = 0;
}

void kerf_catalog_rest(kerf_catalog *catalog, uint64_t serial) {
    kerf_journal *journal = &catalog->journal;
    if (serial > journal->serial) serial = journal->serial;
    kerf_excerpts_free(catalog);
    kerf_assets_rest(&catalog->assets, serial);
    size_t old = 0;
    while (old < journal->notes.count && journal->notes.items[old].serial <= serial) old++;
    journal->notes.count -= old;
    if (old) memmove(journal->notes.items, journal->notes.items + old, journal->notes.count * sizeof(kerf_note));
    if (serial > journal->trimmed) journal->trimmed = serial;
}

void kerf_catalog_free(kerf_catalog *catalog) {
    kerf_catalog_begin(catalog, (kerf_moment){0});
    kerf_catalog_end(catalog, true, true);
    kerf_catalog_rest(catalog, UINT64_MAX);
    kerf_array_free(catalog->journal.notes);
    kerf_assets_free(&catalog->assets);
    kerf_tiles_free(&catalog->tiles);
    kerf_id_map_free(&catalog->entities);
    kerf_id_map_free(&catalog->joints);
    kerf_id_map_free(&catalog->lane_users);
    for (size_t i = 0; i < catalog->weapons.count; i++) free(catalog->weapons.items[i]);
    kerf_array_free(catalog->weapons);
    kerf_array_free(catalog->gone);
    kerf_slab_free(&catalog->slab);
    kerf_array_free(catalog->excerpted);
}
