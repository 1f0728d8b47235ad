/* A world's totals, worked out from its public state and its shapes' exact inertia. */
#ifndef KERF_TESTS_MEASURES_H
#define KERF_TESTS_MEASURES_H

#include "geometry/shape.h"
#include "kerf/physics.h"

typedef struct totals {
    double mass, volume;
    double energy;                        /* kinetic and potential */
    kerf_vec3 momentum, angular_momentum; /* about the origin */
    size_t count, awake;
} totals;

/* Of the dynamic bodies. */
static inline totals totals_of(const kerf_world *world) {
    totals sum = {0};
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);) {
        if (body.motion != KERF_DYNAMIC) continue;
        kerf_mass solid = kerf_shape_mass(body.shape, body.material.density);
        mat3 inertia = mat3_turned(mat3_scale(solid.inertia, body.mass / solid.mass), body.rotation);
        kerf_vec3 momentum = vec3_scale(body.velocity, body.mass), spin = mat3_apply(&inertia, body.angular_velocity);
        sum.mass += body.mass;
        sum.volume += body.volume;
        sum.energy += 0.5 * (vec3_dot(momentum, body.velocity) + vec3_dot(spin, body.angular_velocity)) -
                      body.mass * vec3_dot(kerf_world_settings(world).gravity, body.center);
        sum.momentum = vec3_add(sum.momentum, momentum);
        sum.angular_momentum = vec3_add(sum.angular_momentum, vec3_add(spin, vec3_cross(body.center, momentum)));
        sum.count++;
        sum.awake += body.awake;
    }
    return sum;
}

/* The height of the lowest point of a body's true surface. */
static inline double lowest_point(kerf_body_state body) {
    kerf_vec3 local = kerf_shape_furthest(body.shape, quat_unrotate(body.rotation, vec3(0, -1, 0)));
    return pose_apply((kerf_pose){body.position, body.rotation}, local).y;
}

#endif
