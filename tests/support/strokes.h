/* Short ways to cut and carve a world's bodies, and to read what came of it. All is built with exact arithmetic. */
#ifndef KERF_TESTS_STROKES_H
#define KERF_TESTS_STROKES_H

#include "support/worlds.h"

/* With the parallelogram that has these two sides from a corner. Its normal is their cross product. */
static inline void swipe_with(kerf_world *world, kerf_cut_def cut, kerf_vec3 corner, kerf_vec3 side, kerf_vec3 other) {
    const kerf_vec3 corners[4] = {corner, vec3_add(corner, side), vec3_add(vec3_add(corner, side), other),
                                  vec3_add(corner, other)};
    cut.blade = corners;
    cut.corner_count = 4;
    if (cut.power == 0) cut.power = 1;
    must(kerf_world_cut(world, &cut, NULL));
}

/* With a square blade around a point, in a plane across the normal. */
static inline void slash(kerf_world *world, kerf_cut_def cut, kerf_vec3 middle, kerf_vec3 normal, double size) {
    kerf_vec3 side = vec3_scale(vec3_perpendicular(normal), size), other = vec3_cross(normal, side);
    swipe_with(world, cut, vec3_add_scaled(middle, vec3_add(side, other), -0.5), side, other);
}

/* Takes over the reference to the shape. */
static inline void carve_as(kerf_world *world, kerf_carve_def carve, kerf_shape *shape, kerf_vec3 position) {
    carve.shape = shape;
    carve.position = position;
    if (carve.power == 0) carve.power = 1;
    if (carve.rotation.w == 0) carve.rotation.w = 1;
    must(kerf_world_carve(world, &carve, NULL));
    kerf_shape_release(shape);
}

static inline void burn(kerf_world *world, kerf_shape *shape, kerf_vec3 position) {
    carve_as(world, kerf_carve_def_default(), shape, position);
}

static inline kerf_body_def cuttable(kerf_body_def def) {
    def.cuttable = KERF_CUTTABLE_ALWAYS;
    return def;
}

static inline size_t count_events(const kerf_world *world, kerf_event_type type) {
    size_t count = 0;
    for (size_t i = 0; i < kerf_event_count(world); i++) count += kerf_event_at(world, i).type == type;
    return count;
}

/* There must be one. */
static inline kerf_event last_event(const kerf_world *world, kerf_event_type type) {
    for (size_t i = kerf_event_count(world); i--;)
        if (kerf_event_at(world, i).type == type) return kerf_event_at(world, i);
    must(KERF_NOT_FOUND);
    return (kerf_event){0};
}

/* The one whose centre of mass is nearest. */
static inline kerf_body_state body_near(const kerf_world *world, kerf_vec3 point) {
    kerf_body_state body, best = {.center = {HUGE_VAL, 0, 0}};
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
        if (vec3_distance(body.center, point) < vec3_distance(best.center, point)) best = body;
    return best;
}

#endif
