/* Clears away what a world should no longer carry. */
#include "base/sort.h"
#include "world/world.h"

/* A shape may lie KERF_MAX_COORDINATE from its origin, and that origin as far from the world's. */
#define EDGE_OF_THE_WORLD (3 * KERF_MAX_COORDINATE)

static void forget_gone_pieces(kerf_world *world) {
    size_t kept = 0;
    for (size_t i = 0; i < world->pieces.count; i++)
        if (kerf_directory_slot(&world->directory, world->pieces.items[i]) != KERF_NONE)
            world->pieces.items[kept++] = world->pieces.items[i];
    world->pieces.count = kept;
}

static void expire_pieces(kerf_world *world) {
    const kerf_dynamics *dynamics = &world->dynamics;
    double lifetime = dynamics->settings.debris.lifetime;
    for (size_t i = 0; lifetime > 0 && i < world->pieces.count; i++) {
        uint32_t slot = kerf_directory_slot(&world->directory, world->pieces.items[i]);
        if (slot == KERF_NONE) continue;
        if (kerf_seconds_since(dynamics, world->identities.items[slot].born_clock) < lifetime) return;
        kerf_world_drop(world, slot, "expired");
    }
}

/* Drops the first `count` of these slots, in the order of their keys. */
static void drop_in_order(kerf_world *world, kerf_keyed *slots, size_t listed, size_t count, const char *reason) {
    kerf_sort(slots, listed, &world->dynamics.arena);
    for (size_t i = 0; i < count; i++) kerf_world_drop(world, slots[i].index, reason);
}

static void drop_smallest_pieces(kerf_world *world) {
    size_t limit = world->dynamics.settings.debris.max_count;
    if (world->piece_count <= limit) return;
    forget_gone_pieces(world);
    kerf_keyed *slots = KERF_ARENA_NEW(&world->dynamics.arena, kerf_keyed, world->piece_count);
    for (size_t i = 0; i < world->piece_count; i++) {
        uint32_t slot = kerf_directory_slot(&world->directory, world->pieces.items[i]);
        slots[i] = (kerf_keyed){kerf_sort_key(world->dynamics.bodies.items[slot].shape->volume), slot};
    }
    drop_in_order(world, slots, world->piece_count, world->piece_count - limit, "too_many");
}

static void drop_runaways(kerf_world *world) {
    kerf_dynamics *dynamics = &world->dynamics;
    kerf_keyed *slots = KERF_ARENA_NEW(&dynamics->arena, kerf_keyed, dynamics->awake.count);
    size_t count = 0;
    for (size_t i = 0; i < dynamics->awake.count; i++) {
        const kerf_body *body = &dynamics->bodies.items[dynamics->awake.items[i]];
        kerf_vec3 far = vec3_abs(body->center);
        bool inside = far.x <= EDGE_OF_THE_WORLD && far.y <= EDGE_OF_THE_WORLD && far.z <= EDGE_OF_THE_WORLD;
        if (!inside) slots[count++] = (kerf_keyed){body->id, dynamics->awake.items[i]};
    }
    drop_in_order(world, slots, count, count, "out_of_bounds");
}

void kerf_clear_debris(kerf_world *world) {
    expire_pieces(world);
    drop_smallest_pieces(world);
    drop_runaways(world);
    if (world->pieces.count > 2 * world->piece_count) forget_gone_pieces(world);
}
