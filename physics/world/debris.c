/* Clears away what a world should no longer carry. */
#include "base/sort.h"
#include "world/world.h"

/* A shape may lie KERF_MAX_COORDINATE from its origin, and that origin as far from the world's. */
#define EDGE_OF_THE_WORLD (3 * KERF_MAX_COORDINATE)

/* Up to so many smallest are picked out one by one, which is quicker than sorting all. */
enum { MOST_PICKED = 16 };

#define GONE UINT64_MAX

static uint64_t size_of(const kerf_world *world, uint32_t slot) {
    return kerf_sort_key(world->dynamics.bodies.items[slot].shape->volume);
}

static kerf_piece_entry *entry_of(const kerf_world *world, uint32_t slot) {
    return &world->pieces
                .items[KERF_PLACE_OF(world->pieces, kerf_piece_entry, id, world->dynamics.bodies.items[slot].id)];
}

void kerf_debris_add(kerf_world *world, uint32_t slot) {
    if (!world->identities.items[slot].is_piece) return;
    kerf_array_push(world->pieces,
                    (kerf_piece_entry){world->dynamics.bodies.items[slot].id, size_of(world, slot), slot});
    world->piece_count++;
}

void kerf_debris_measure(kerf_world *world, uint32_t slot) {
    if (world->identities.items[slot].is_piece) entry_of(world, slot)->size = size_of(world, slot);
}

void kerf_debris_remove(kerf_world *world, uint32_t slot) {
    if (!world->identities.items[slot].is_piece) return;
    entry_of(world, slot)->size = GONE;
    world->piece_count--;
}

static void forget_gone_pieces(kerf_world *world) {
    size_t kept = 0;
    for (size_t i = 0; i < world->pieces.count; i++)
        if (world->pieces.items[i].size != GONE) world->pieces.items[kept++] = world->pieces.items[i];
    world->pieces.count = kept;
}

static void expire_pieces(kerf_world *world) {
    const kerf_dynamics *dynamics = &world->dynamics;
    double lifetime = dynamics->settings.debris.lifetime;
    for (size_t i = 0; lifetime > 0 && i < world->pieces.count; i++) {
        uint32_t slot = world->pieces.items[i].slot;
        if (world->pieces.items[i].size == GONE) continue;
        if (kerf_seconds_since(dynamics, world->identities.items[slot].born_clock) < lifetime) return;
        kerf_world_drop(world, slot, "expired");
    }
}

/* Drops the first `count` of these slots, in the order of their keys. */
static void drop_in_order(kerf_world *world, kerf_keyed *slots, size_t listed, size_t count, const char *reason) {
    kerf_sort(slots, listed, &world->dynamics.arena);
    for (size_t i = 0; i < count; i++) kerf_world_drop(world, slots[i].index, reason);
}

static void drop_smallest_piece(kerf_world *world) {
    const kerf_piece_entry *smallest = world->pieces.items;
    uint64_t least = GONE;
    for (const kerf_piece_entry *each = smallest; each < world->pieces.items + world->pieces.count; each++) {
        if (each->size >= least) continue;
        least = each->size;
        smallest = each;
    }
    kerf_world_drop(world, smallest->slot, "too_many");
}

static void drop_smallest_pieces(kerf_world *world) {
    size_t limit = world->dynamics.settings.debris.max_count;
    if (world->piece_count <= limit + MOST_PICKED) {
        while (world->piece_count > limit) drop_smallest_piece(world);
        return;
    }
    kerf_keyed *slots = KERF_ARENA_NEW(&world->dynamics.arena, kerf_keyed, world->pieces.count);
    for (size_t i = 0; i < world->pieces.count; i++)
        slots[i] = (kerf_keyed){world->pieces.items[i].size, world->pieces.items[i].slot};
    drop_in_order(world, slots, world->pieces.count, world->piece_count - limit, "too_many");
}

/* No body gets from here to the edge in one tick. */
static bool all_were_well_inside(const kerf_box_tree *movers) {
    kerf_box inside = box_from_bounds(bounds_around(VEC3_ZERO, vec3_splat(0.1 * KERF_MAX_COORDINATE)));
    return !movers->leaf_count || box_holds(&inside, &movers->nodes.items[movers->root].box);
}

static void drop_runaways(kerf_world *world) {
    kerf_dynamics *dynamics = &world->dynamics;
    if (all_were_well_inside(&dynamics->trees[0])) return;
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
