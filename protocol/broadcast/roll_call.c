#include "broadcast/roll_call.h"

#include "character/characters.h"

enum { AHEAD = 8 };

kerf_shown_body kerf_show_body(const kerf_world *world, uint32_t slot, kerf_arena *arena) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    kerf_shown_body shown = {.layers = body->layers, .collides_with = body->collides_with};
    kerf_body_read(world, slot, &shown.state);
    const kerf_character *kept = kerf_character_find(world, body->id);
    if (kept) {
        kerf_character_state *character = KERF_ARENA_NEW(arena, kerf_character_state, 1);
        kerf_shown_character *controller = KERF_ARENA_NEW(arena, kerf_shown_character, 1);
        kerf_character_get(world, body->id, character);
        *controller = (kerf_shown_character){kept->def, kept->radius, kept->height, world->dynamics.settings.gravity.y};
        shown.character = character;
        shown.controller = controller;
    }
    kerf_vehicle_state found;
    if (kerf_vehicle_get(world, body->id, &found)) {
        kerf_vehicle_state *vehicle = KERF_ARENA_NEW(arena, kerf_vehicle_state, 1);
        kerf_wheel_state *wheels = KERF_ARENA_NEW(arena, kerf_wheel_state, found.wheel_count);
        *vehicle = found;
        for (size_t i = 0; i < found.wheel_count; i++) kerf_wheel_get(world, body->id, i, &wheels[i]);
        shown.vehicle = vehicle;
        shown.wheels = wheels;
    }
    return shown;
}

static void put_body(kerf_roll_call *roll, kerf_catalog *catalog, const kerf_world *world, uint32_t slot) {
    kerf_called_slot *called = &roll->slots.items[slot];
    if (called->serial == catalog->journal.serial) return;
    kerf_shown_body shown = kerf_show_body(world, slot, &roll->scratch);
    kerf_catalog_put_body(catalog, &shown);
    if (called->id != shown.state.id && (shown.character || shown.vehicle))
        kerf_array_push(roll->equipped, shown.state.id);
    *called = (kerf_called_slot){shown.state.id, catalog->journal.serial};
}

static void put_all_bodies(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog) {
    roll->equipped.count = roll->slots.count = 0;
    kerf_array_resize_zeroed(roll->slots, world->dynamics.bodies.count);
    size_t cursor = 0;
    for (uint32_t slot; (slot = kerf_directory_next(&world->directory, &cursor)) != KERF_NONE;)
        put_body(roll, catalog, world, slot);
}

/* A slot may be past the last, if its body was rolled back. */
static void follow_news(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog) {
    const kerf_dynamics *dynamics = &world->dynamics;
    kerf_array_resize_zeroed(roll->slots, dynamics->bodies.count);
    for (uint64_t n = roll->news_count; n < dynamics->news.count; n++) {
        uint32_t slot = dynamics->news.slots[n % KERF_ROSTER_NEWS] & ~KERF_NEWS_ASLEEP;
        if (slot >= dynamics->bodies.count) continue;
        kerf_called_slot *called = &roll->slots.items[slot];
        if (called->id && called->id != dynamics->bodies.items[slot].id) {
            kerf_catalog_drop_body(catalog, called->id);
            called->id = 0;
        }
        if (dynamics->bodies.items[slot].id) put_body(roll, catalog, world, slot);
    }
}

static bool has_only_moved(const kerf_listed *listed, const kerf_body *body) {
    return listed && listed->world_shape == body->shape && listed->motion == body->motion &&
           !listed->entity.character && !listed->entity.vehicle;
}

/* The steps since the last call have pushed the catalog out of the cache, so its entries are asked for ahead. */
static void put_awake_bodies(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog) {
    const kerf_indices *awake = &world->dynamics.awake;
    const kerf_body *bodies = world->dynamics.bodies.items;
    kerf_array_resize(roll->awake, awake->count);
    kerf_listed **listed = roll->awake.items;
    for (size_t i = 0; i < awake->count; i++) {
        if (i + AHEAD < awake->count)
            kerf_id_map_prefetch(&catalog->entities, roll->slots.items[awake->items[i + AHEAD]].id);
        listed[i] = kerf_id_map_get(&catalog->entities, roll->slots.items[awake->items[i]].id);
    }
    for (size_t i = 0; i < awake->count; i++) {
        if (i + AHEAD < awake->count && listed[i + AHEAD]) {
            kerf_prefetch(listed[i + AHEAD], offsetof(kerf_listed, shape));
            kerf_prefetch(&bodies[awake->items[i + AHEAD]], offsetof(kerf_body, moments));
        }
        const kerf_body *body = &bodies[awake->items[i]];
        kerf_called_slot *called = &roll->slots.items[awake->items[i]];
        if (called->serial == catalog->journal.serial || called->id != body->id || !has_only_moved(listed[i], body)) {
            put_body(roll, catalog, world, awake->items[i]);
            continue;
        }
        kerf_catalog_move_body(catalog, listed[i], kerf_body_pose(body), vec3_widen(body->velocity));
        called->serial = catalog->journal.serial;
    }
}

static void put_restless_bodies(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog) {
    follow_news(roll, world, catalog);
    put_awake_bodies(roll, world, catalog);
    size_t kept = 0;
    for (size_t i = 0; i < roll->equipped.count; i++) {
        uint32_t slot = kerf_directory_slot(&world->directory, roll->equipped.items[i]);
        if (slot == KERF_NONE) continue;
        put_body(roll, catalog, world, slot);
        roll->equipped.items[kept++] = roll->equipped.items[i];
    }
    roll->equipped.count = kept;
}

static kerf_vec3 in_frame_of(const kerf_world *world, kerf_id id, kerf_vec3 point) {
    kerf_body_state body;
    return kerf_body_get(world, id, &body) ? pose_unapply((kerf_pose){body.position, body.rotation}, point) : point;
}

bool kerf_show_next_joint(const kerf_world *world, size_t *cursor, kerf_joint_state *joint) {
    while (kerf_joint_next(world, cursor, joint)) {
        if (joint->type == KERF_JOINT_GRAB) continue;
        joint->anchor_a = in_frame_of(world, joint->a, joint->anchor_a);
        joint->anchor_b = in_frame_of(world, joint->b, joint->anchor_b);
        return true;
    }
    return false;
}

static void put_joints(const kerf_world *world, kerf_catalog *catalog) {
    kerf_joint_state joint;
    for (size_t cursor = 0; kerf_show_next_joint(world, &cursor, &joint);) kerf_catalog_put_joint(catalog, &joint);
}

static void put_others(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog) {
    kerf_soft_body_state soft;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &soft);) {
        kerf_vec3 *particles = kerf_catalog_put_soft_body(catalog, &soft);
        if (!particles) continue;
        kerf_soft_body_particles(world, soft.id, particles, NULL);
        kerf_catalog_move_soft_body(catalog, soft.id);
    }
    size_t count = kerf_projectile_count(world);
    kerf_array_resize(roll->projectiles, count);
    if (count) kerf_projectile_list(world, roll->projectiles.items);
    for (size_t i = 0; i < count; i++) kerf_catalog_put_projectile(catalog, &roll->projectiles.items[i]);
}

void kerf_roll_call_take(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog) {
    const kerf_dynamics *dynamics = &world->dynamics;
    uint64_t born = kerf_hash_u64(kerf_hash_u64(0, dynamics->placings), kerf_body_count(world));
    uint64_t joints = kerf_hash_u64(kerf_hash_u64(born, world->last_id), dynamics->free_joints.count);
    bool rewound = dynamics->tick < catalog->now.tick || world != roll->world;
    bool all_bodies = rewound || dynamics->news.count - roll->news_count > KERF_ROSTER_NEWS,
         all_joints = rewound || joints != roll->joints;
    kerf_arena_reset(&roll->scratch);
    roll->world = world;
    roll->joints = joints;

    kerf_catalog_begin(catalog, (kerf_moment){dynamics->tick, dynamics->settings.tick_rate, kerf_world_time(world),
                                              dynamics->settings.time_scale});
    if (all_bodies)
        put_all_bodies(roll, world, catalog);
    else
        put_restless_bodies(roll, world, catalog);
    roll->news_count = roll->foreseen_count = dynamics->news.count;
    if (all_joints) put_joints(world, catalog);
    put_others(roll, world, catalog);
    kerf_catalog_end(catalog, all_bodies, all_joints);
}

/* ---- Between calls ---- */

/* The body in the slot that the news names, or NULL; and in `was` what the last call listed there, or NULL. */
static const kerf_body *read_news(const kerf_roll_call *roll, const kerf_catalog *catalog, uint64_t number,
                                  const kerf_listed **was) {
    const kerf_dynamics *dynamics = &roll->world->dynamics;
    uint32_t slot = dynamics->news.slots[number % KERF_ROSTER_NEWS] & ~KERF_NEWS_ASLEEP;
    *was = slot < roll->slots.count ? kerf_id_map_get(&catalog->entities, roll->slots.items[slot].id) : NULL;
    return slot < dynamics->bodies.count && dynamics->bodies.items[slot].id ? &dynamics->bodies.items[slot] : NULL;
}

static void list_lost_shapes(kerf_roll_call *roll, const kerf_catalog *catalog) {
    for (uint64_t n = roll->news_count; n < roll->world->dynamics.news.count; n++) {
        const kerf_listed *was;
        const kerf_body *body = read_news(roll, catalog, n, &was);
        if (was && (!body || body->id != was->entity.id || body->shape != was->world_shape))
            kerf_array_push(roll->lost, was->shape);
    }
}

bool kerf_roll_call_foresee(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog) {
    uint64_t count = world->dynamics.news.count;
    if (world != roll->world || count - roll->news_count > KERF_ROSTER_NEWS) return false;
    bool any = false;
    roll->lost.count = 0;
    for (; roll->foreseen_count < count; roll->foreseen_count++) {
        const kerf_listed *was;
        const kerf_body *body = read_news(roll, catalog, roll->foreseen_count, &was);
        if (!body || (was && was->world_shape == body->shape) || !kerf_shape_was_cut(body->shape)) continue;
        if (!any) list_lost_shapes(roll, catalog);
        any = true;
        kerf_assets_foresee(&catalog->assets, body->shape, &body->material, &roll->lost);
    }
    return any;
}

void kerf_roll_call_free(kerf_roll_call *roll) {
    kerf_array_free(roll->slots);
    kerf_array_free(roll->equipped);
    kerf_array_free(roll->awake);
    kerf_array_free(roll->lost);
    kerf_array_free(roll->projectiles);
    kerf_arena_free(&roll->scratch);
    *roll = (kerf_roll_call){0};
}
