/* Raises a contact event where two bodies pressed on each other harder than in the tick before, by more than the
 * threshold. So a blow is heard once, and a steady load never. */
#include "base/sort.h"
#include "world/world.h"

#define LEVEL 0.002F /* metres: the points that are this near to the deepest mark the spot together */

static kerf_vec3 spot_of(const kerf_manifold *manifold) {
    float deepest = manifold->gaps[0];
    for (uint32_t k = 1; k < manifold->count; k++) deepest = float_min(deepest, manifold->gaps[k]);
    kerf_vec3 sum = VEC3_ZERO;
    double count = 0;
    for (uint32_t k = 0; k < manifold->count; k++) {
        if (manifold->gaps[k] > deepest + LEVEL) continue;
        sum = vec3_add(sum, kerf_manifold_point(manifold, k));
        count++;
    }
    return vec3_scale(sum, 1 / count);
}

static void list_pressed_pair(const kerf_dynamics *dynamics, kerf_pair *pair, kerf_blows *blows) {
    const kerf_manifold *manifolds = kerf_pair_manifolds(pair), *hardest = manifolds;
    float before = pair->impulse;
    pair->impulse = 0;
    for (const kerf_manifold *manifold = manifolds; manifold < manifolds + pair->count; manifold++) {
        pair->impulse += manifold->impulse;
        if (manifold->impulse > hardest->impulse) hardest = manifold;
    }
    /* Less can't matter, even beside a sweep's hits, and a large pile has thousands. */
    if (pair->impulse - before <= 0.01 * dynamics->settings.contact_threshold) return;
    const kerf_body *a = &dynamics->bodies.items[pair->a], *b = &dynamics->bodies.items[pair->b];
    kerf_array_push(*blows, (kerf_blow){a->id, b->id, vec3_add(b->center, spot_of(hardest)),
                                        vec3_widen(hardest->normal), pair->impulse - before});
}

/* One pair's blows stay in the order in which they fell. */
static kerf_keyed *sort_by_bodies(const kerf_blows *blows, kerf_arena *arena) {
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, blows->count);
    for (uint32_t i = 0; i < blows->count; i++) order[i] = (kerf_keyed){blows->items[i].b, i};
    kerf_sort(order, blows->count, arena);
    for (size_t i = 0; i < blows->count; i++) order[i].key = blows->items[order[i].index].a;
    kerf_sort(order, blows->count, arena);
    return order;
}

void kerf_report_blows(kerf_world *world) {
    kerf_dynamics *dynamics = &world->dynamics;
    if (dynamics->settings.contact_threshold == 0) return;
    kerf_blows *blows = &dynamics->workers[0].blows;
    for (uint32_t w = 1; w < kerf_pool_size(dynamics->pool); w++) {
        kerf_blows *others = &dynamics->workers[w].blows;
        for (size_t i = 0; i < others->count; i++) kerf_array_push(*blows, others->items[i]);
        others->count = 0;
    }
    for (size_t i = 0; i < dynamics->active_count; i++) list_pressed_pair(dynamics, &dynamics->pairs.items[i], blows);

    const kerf_keyed *order = sort_by_bodies(blows, &dynamics->arena);
    for (size_t i = 0; i < blows->count;) {
        const kerf_blow *hardest = &blows->items[order[i].index];
        double total = 0;
        for (const kerf_blow *blow;
             i < blows->count && (blow = &blows->items[order[i].index])->a == hardest->a && blow->b == hardest->b;
             i++) {
            total += blow->impulse;
            if (blow->impulse > hardest->impulse) hardest = blow;
        }
        if (total > dynamics->settings.contact_threshold && isfinite(total + vec3_dot(hardest->point, hardest->normal)))
            kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_CONTACT,
                                                 .body = hardest->a,
                                                 .other = hardest->b,
                                                 .point = hardest->point,
                                                 .normal = hardest->normal,
                                                 .impulse = total});
    }
    blows->count = 0;
}
