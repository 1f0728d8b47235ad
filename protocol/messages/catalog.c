#include "messages/catalog.h"

#include "base/material.h"
#include "base/memory.h"
#include "geometry/shape.h"
#include "kerf/joint.h"
#include "kerf/soft.h"
#include "messages/equipment.h"

#include <string.h>

static kerf_asset *use_asset(kerf_assets *assets, kerf_digest key, uint64_t tick) {
    kerf_asset *asset = kerf_lookup_find(&assets->by_key, key);
    if (!asset) {
        asset = KERF_NEW(kerf_asset, 1);
        *asset = (kerf_asset){.id = ++assets->last_id, .tick = tick, .key = key};
        kerf_array_push(assets->list, asset);
        kerf_lookup_add(&assets->by_key, key, asset);
    }
    asset->users++;
    return asset;
}

static void free_asset(kerf_asset *asset) {
    kerf_shape_release(asset->shape);
    kerf_material_free(&asset->material);
    free(asset);
}

static void drop_unused(kerf_assets *assets) {
    size_t kept = 0;
    for (size_t i = 0; i < assets->list.count; i++) {
        kerf_asset *asset = assets->list.items[i];
        if (asset->users)
            assets->list.items[kept++] = asset;
        else
            free_asset(asset);
    }
    if (kept == assets->list.count) return;
    assets->list.count = kept;
    kerf_lookup_free(&assets->by_key);
    for (size_t i = 0; i < kept; i++)
        kerf_lookup_add(&assets->by_key, assets->list.items[i]->key, assets->list.items[i]);
}

static kerf_asset *use_material(kerf_catalog *catalog, const kerf_material *material, uint64_t tick) {
    catalog->scratch.count = 0;
    kerf_material_write(&catalog->scratch, material);
    kerf_asset *asset =
        use_asset(&catalog->materials, kerf_digest_of(catalog->scratch.items, catalog->scratch.count), tick);
    if (asset->material.density == 0) asset->material = kerf_material_copy(material);
    return asset;
}

/* A shape is known by its address, which can't be reused while the catalog holds a reference. Its caps are
 * drawn by the body's material, so one that has any is known by that too. */
static void describe(kerf_catalog *catalog, kerf_listed_body *listed, const kerf_body_state *body, uint64_t tick) {
    listed->tick = tick;
    listed->motion = body->motion;
    listed->equipped = true; /* until it has been looked at */
    listed->material = use_material(catalog, &body->material, tick);

    bool cut = kerf_shape_was_cut(body->shape);
    const uint64_t identity[] = {(uintptr_t)body->shape, cut ? listed->material->id : 0};
    listed->shape = use_asset(&catalog->shapes, kerf_digest_of(identity, sizeof identity), tick);
    if (listed->shape->shape) return;
    listed->shape->shape = kerf_shape_retain(body->shape);
    listed->shape->material = cut ? kerf_material_copy(&body->material) : kerf_material_default();
}

static bool has_pose(const kerf_body_state *body, kerf_pose pose) {
    return vec3_is_zero(vec3_sub(body->position, pose.position)) && body->rotation.w == pose.rotation.w &&
           vec3_is_zero(vec3_sub(quat_vector(body->rotation), quat_vector(pose.rotation)));
}

/* A character that stands still may echo a new sequence number, and a parked car may turn its wheels. */
static void review_equipment(kerf_catalog *catalog, kerf_listed_body *listed, const kerf_world *world) {
    catalog->scratch.count = 0;
    kerf_writer writer = kerf_writer_start(&catalog->scratch, KERF_FORMAT_MSGPACK);
    kerf_open_map(&writer);
    listed->equipped = kerf_put_equipment(&writer, world, listed->id, KERF_DETAIL_SHOWN);
    kerf_close(&writer);
    uint64_t hash = listed->equipped ? kerf_digest_of(catalog->scratch.items, catalog->scratch.count).low : 0;
    if (hash != listed->equipment) listed->pose_tick = kerf_world_tick(world);
    listed->equipment = hash;
}

static void let_go(const kerf_listed_body *listed) {
    listed->shape->users--;
    listed->material->users--;
}

/* Notes as gone the listed bodies from `next` on whose ids are below this one, and returns the next after them. */
static size_t pass_over(kerf_catalog *catalog, size_t next, kerf_id id, uint64_t tick) {
    for (; next < catalog->bodies.count && catalog->bodies.items[next].id < id; next++) {
        const kerf_listed_body *listed = &catalog->bodies.items[next];
        let_go(listed);
        kerf_array_push(catalog->gone,
                        (kerf_listed_body){.id = listed->id, .first_tick = listed->first_tick, .tick = tick});
    }
    return next;
}

/* A grab is left out, since its ends move. A new joint has the highest id, so the list is rewritten in place. */
static void update_joints(kerf_listed_joints *joints, const kerf_world *world) {
    size_t next = 0, kept = 0, known = joints->count;
    kerf_joint_state joint;
    for (size_t cursor = 0; kerf_joint_next(world, &cursor, &joint);) {
        if (joint.type == KERF_JOINT_GRAB) continue;
        while (next < known && joints->items[next].id < joint.id) next++;
        kerf_listed_joint listed = next < known ? joints->items[next++] : (kerf_listed_joint){0};
        if (listed.id != joint.id || listed.a != joint.a || listed.b != joint.b)
            listed = (kerf_listed_joint){joint.id, joint.a, joint.b, kerf_world_tick(world)};
        kerf_array_reserve(*joints, kept + 1);
        joints->items[kept++] = listed;
    }
    joints->count = kept;
}

static void update_soft_bodies(kerf_catalog *catalog, const kerf_world *world) {
    uint64_t tick = kerf_world_tick(world);
    size_t kept = 0;
    kerf_soft_body_state body;
    for (size_t i = 0; i < catalog->soft_bodies.count; i++) {
        kerf_listed_soft_body listed = catalog->soft_bodies.items[i];
        if (!kerf_soft_body_get(world, listed.id, &body)) {
            listed.material->users--;
            kerf_array_push(catalog->gone,
                            (kerf_listed_body){.id = listed.id, .first_tick = listed.first_tick, .tick = tick});
            continue;
        }
        if (body.revision != listed.revision) listed.tick = listed.pose_tick = tick;
        if (body.moved_tick != listed.moved_tick) listed.pose_tick = tick;
        listed.revision = body.revision;
        listed.moved_tick = body.moved_tick;
        catalog->soft_bodies.items[kept++] = listed;
    }
    /* New ones have the highest ids. */
    catalog->soft_bodies.count = kept;
    for (size_t cursor = 0, seen = 0; kerf_soft_body_next(world, &cursor, &body); seen++) {
        if (seen < kept) continue;
        kerf_listed_soft_body listed = {
            body.id, tick, tick, tick, use_material(catalog, &body.material, tick), body.revision, body.moved_tick};
        kerf_array_push(catalog->soft_bodies, listed);
    }
}

void kerf_catalog_update(kerf_catalog *catalog, const kerf_world *world) {
    uint64_t tick = kerf_world_tick(world);
    kerf_listed_bodies now = catalog->spare;
    now.count = 0;
    size_t next = 0;
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);) {
        next = pass_over(catalog, next, body.id, tick);
        bool known = next < catalog->bodies.count && catalog->bodies.items[next].id == body.id;
        kerf_listed_body listed =
            known ? catalog->bodies.items[next++] : (kerf_listed_body){.id = body.id, .first_tick = tick};
        if (!known || listed.shape->shape != body.shape || listed.motion != body.motion) {
            if (known) let_go(&listed);
            describe(catalog, &listed, &body, tick);
        }
        if (!known || !has_pose(&body, listed.pose)) {
            listed.pose = (kerf_pose){.position = body.position, .rotation = body.rotation};
            listed.pose_tick = tick;
        }
        if (listed.equipped) review_equipment(catalog, &listed, world);
        kerf_array_push(now, listed);
    }
    pass_over(catalog, next, UINT64_MAX, tick);
    catalog->spare = catalog->bodies;
    catalog->bodies = now;
    update_soft_bodies(catalog, world);
    drop_unused(&catalog->shapes);
    drop_unused(&catalog->materials);
    update_joints(&catalog->joints, world);
}

void kerf_catalog_trim(kerf_catalog *catalog, uint64_t tick) {
    kerf_listed_bodies *gone = &catalog->gone;
    size_t old = 0;
    while (old < gone->count && gone->items[old].tick < tick) old++;
    gone->count -= old;
    if (old) memmove(gone->items, gone->items + old, gone->count * sizeof *gone->items);
}

static void free_assets(kerf_assets *assets) {
    for (size_t i = 0; i < assets->list.count; i++) free_asset(assets->list.items[i]);
    kerf_array_free(assets->list);
    kerf_lookup_free(&assets->by_key);
}

void kerf_catalog_free(kerf_catalog *catalog) {
    free_assets(&catalog->shapes);
    free_assets(&catalog->materials);
    kerf_array_free(catalog->bodies);
    kerf_array_free(catalog->gone);
    kerf_array_free(catalog->spare);
    kerf_array_free(catalog->joints);
    kerf_array_free(catalog->soft_bodies);
    kerf_array_free(catalog->scratch);
}
