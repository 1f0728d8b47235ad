/* Clears away the soft bodies that a world should no longer carry. */
#include "base/sort.h"
#include "soft/keeping/keeper.h"

#define EDGE_OF_THE_WORLD (3 * KERF_MAX_COORDINATE)

double kerf_soft_volume(const kerf_soft_body *body) {
    double thickness = body->material.thickness;
    uint32_t order = kerf_soft_order(body);
    return kerf_soft_measure(body) * (order == 4 ? 1 : order == 3 ? thickness : KERF_PI * thickness * thickness);
}

static bool is_debris(const kerf_soft_entity *entity) { return entity->is_piece && !entity->body.holds.count; }

static const char *reason_to_go(const kerf_world *world, const kerf_soft_entity *entity) {
    const kerf_world_def *settings = &world->dynamics.settings;
    double age = kerf_seconds_since(&world->dynamics, entity->born_clock);
    if (is_debris(entity) && settings->debris.lifetime > 0 && age >= settings->debris.lifetime) return "expired";
    return vec3_largest(vec3_abs(entity->body.origin)) > EDGE_OF_THE_WORLD ? "out_of_bounds" : NULL;
}

static void drop_smallest(kerf_world *world, size_t count, size_t surplus) {
    const kerf_soft_list *bodies = &world->softs->bodies;
    kerf_soft_entity **pieces = KERF_ARENA_NEW(&world->dynamics.arena, kerf_soft_entity *, count);
    kerf_keyed *order = KERF_ARENA_NEW(&world->dynamics.arena, kerf_keyed, count);
    uint32_t listed = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        if (!is_debris(kerf_entity_of(bodies->items[i]))) continue;
        pieces[listed] = kerf_entity_of(bodies->items[i]);
        order[listed] = (kerf_keyed){kerf_sort_key(kerf_soft_volume(bodies->items[i])), listed};
        listed++;
    }
    kerf_sort(order, listed, &world->dynamics.arena);
    for (size_t i = 0; i < surplus; i++) kerf_soft_drop(world, pieces[order[i].index], "too_many");
}

void kerf_clear_soft_debris(kerf_world *world) {
    const kerf_soft_list *bodies = &world->softs->bodies;
    size_t count = 0, limit = world->dynamics.settings.debris.max_count;
    for (size_t i = 0; i < bodies->count;) {
        kerf_soft_entity *entity = kerf_entity_of(bodies->items[i]);
        const char *reason = reason_to_go(world, entity);
        count += !reason && is_debris(entity);
        i += !reason;
        if (reason) kerf_soft_drop(world, entity, reason);
    }
    if (count > limit) drop_smallest(world, count, count - limit);
}
