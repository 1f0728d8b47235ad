/* A core's furthest points, inline for the searches that ask for little else. A hull's vertices are read in the lanes
 * that every processor of the target has, and the answer is the same for any number of them. */
#ifndef KERF_COLLISION_SUPPORT_H
#define KERF_COLLISION_SUPPORT_H

#include "collision/collider.h"
#include "math/base_lanes.h"

_Static_assert(KERF_HULL_GROUP % LANE_COUNT == 0 && KERF_MAX_HULL_VERTICES <= 64, "one bit for each vertex");

static inline vec3f kerf_hull_direction(const kerf_collider *collider, kerf_vec3 direction) {
    return vec3_narrow(mat3_unapply(&collider->placed->rotation, direction));
}

LANES_INLINE lanes3 kerf_hull_lanes(const kerf_hull *hull, size_t first) {
    const float *x = kerf_hull_column(hull, first);
    return (lanes3){lanes_load(x), lanes_load(x + KERF_HULL_GROUP), lanes_load(x + (size_t)2 * KERF_HULL_GROUP)};
}

LANES_INLINE float lanes_greatest(lanes all) {
    lanes_each values = {all};
    for (size_t half = LANE_COUNT / 2; half; half /= 2)
        for (size_t lane = 0; lane < half; lane++)
            values.each[lane] = float_max(values.each[lane], values.each[lane + half]);
    return values.each[0];
}

/* The first of those that are equally far. */
LANES_INLINE uint32_t kerf_furthest_vertex(const kerf_hull *hull, vec3f direction) {
    lanes3 along = lanes3_splat(direction.x, direction.y, direction.z);
    lanes reaches[KERF_MAX_HULL_VERTICES / LANE_COUNT], furthest = lanes_splat(-HUGE_VALF);
    size_t count = (hull->vertex_count + LANE_COUNT - 1) / LANE_COUNT;
    for (size_t i = 0; i < count; i++) {
        reaches[i] = lanes3_dot(kerf_hull_lanes(hull, i * LANE_COUNT), along);
        furthest = lanes_max(reaches[i], furthest);
    }
    furthest = lanes_splat(lanes_greatest(furthest));
    uint64_t nearer = 0;
    for (size_t i = 0; i < count; i++) nearer |= (uint64_t)lanes_below(reaches[i], furthest) << i * LANE_COUNT;
    return (uint32_t)__builtin_ctzll(~nearer);
}

LANES_INLINE kerf_vec3 kerf_hull_vertex(const kerf_collider *collider, uint32_t vertex) {
    const float *x = kerf_hull_column(collider->convex->hull, vertex);
    kerf_vec3 local = vec3(x[0], x[KERF_HULL_GROUP], x[(size_t)2 * KERF_HULL_GROUP]);
    return vec3_add(collider->center, mat3_apply(&collider->placed->rotation, local));
}

/* A cylinder has none. */
static inline uint32_t kerf_vertex_count(const kerf_collider *collider) {
    static const uint8_t counts[] = {[KERF_CORE_POINT] = 1, [KERF_CORE_SEGMENT] = 2, [KERF_CORE_TRIANGLE] = 3};
    return collider->core == KERF_CORE_HULL ? collider->convex->hull->vertex_count : counts[collider->core];
}

LANES_INLINE kerf_vec3 kerf_vertex(const kerf_collider *collider, uint32_t vertex) {
    if (collider->core == KERF_CORE_HULL) return kerf_hull_vertex(collider, vertex);
    if (collider->core == KERF_CORE_TRIANGLE) return collider->corners[vertex];
    if (collider->core == KERF_CORE_POINT) return collider->center;
    return vec3_add_scaled(collider->center, collider->axis, (1 - 2.0 * vertex) * collider->convex->half_length);
}

kerf_vec3 kerf_cylinder_support(const kerf_collider *collider, kerf_vec3 direction);

/* kerf_support, which also names the vertex. */
LANES_INLINE kerf_vec3 kerf_furthest(const kerf_collider *collider, kerf_vec3 direction, uint8_t *vertex) {
    uint32_t best = 0;
    if (collider->core == KERF_CORE_HULL) {
        best = kerf_furthest_vertex(collider->convex->hull, kerf_hull_direction(collider, direction));
    } else if (collider->core == KERF_CORE_TRIANGLE) {
        const kerf_vec3 *corners = collider->corners;
        double first = vec3_dot(corners[0], direction), second = vec3_dot(corners[1], direction);
        best = second > first;
        best = vec3_dot(corners[2], direction) > real_max(first, second) ? 2 : best;
    } else if (collider->core == KERF_CORE_SEGMENT) {
        best = vec3_dot(collider->axis, direction) < 0;
    }
    *vertex = (uint8_t)best;
    return collider->core == KERF_CORE_CYLINDER ? kerf_cylinder_support(collider, direction)
                                                : kerf_vertex(collider, best);
}

#endif
