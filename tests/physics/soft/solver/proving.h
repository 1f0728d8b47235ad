/* Short ways to make soft bodies, and to measure what the solver does with them. */
#ifndef KERF_TESTS_SOFT_PROVING_H
#define KERF_TESTS_SOFT_PROVING_H

#include "kerf/soft.h"
#include "soft/soft_body.h"
#include "support/check.h"
#include "support/worlds.h"
#include "world/world.h"

#define GRAVITY 9.81

static inline kerf_world *world_in_vacuum(double gravity) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity.y = -gravity;
    def.air.density = 0;
    return world_from(def);
}

static inline kerf_soft_body_def soft_at(kerf_soft_shape *shape, kerf_vec3 position) {
    kerf_soft_body_def def = kerf_soft_body_def_default();
    def.shape = shape;
    def.position = position;
    return def;
}

static inline kerf_soft_body_def strip_at(double x, double z, uint32_t count_x, uint32_t count_z, double height) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_grid(x, z, count_x, count_z, &shape, NULL));
    return soft_at(shape, vec3(0, height, 0));
}

static inline kerf_soft_body_def sheet_at(double side, uint32_t count, double height) {
    return strip_at(side, side, count, count, height);
}

static inline kerf_soft_body_def rope_between(kerf_vec3 from, kerf_vec3 to, uint32_t segments, double length) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_rope(from, to, segments, length, &shape, NULL));
    return soft_at(shape, VEC3_ZERO);
}

/* These two take over the reference to the shape. This one is as dense as water. */
static inline kerf_soft_body_def jelly_at(kerf_shape *closed, uint32_t resolution, double modulus, double height) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_solid(closed, resolution, &shape, NULL));
    kerf_soft_body_def def = soft_at(shape, vec3(0, height, 0));
    def.mass = 1000 * closed->volume;
    def.youngs_modulus = modulus;
    kerf_shape_release(closed);
    return def;
}

static inline kerf_soft_body_def balloon_at(kerf_shape *closed, uint32_t resolution, double pressure, double height) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_balloon(closed, resolution, &shape, NULL));
    kerf_shape_release(closed);
    kerf_soft_body_def def = soft_at(shape, vec3(0, height, 0));
    def.pressure = pressure;
    return def;
}

/* Takes over the reference to the shape. */
static inline kerf_soft_body *add_soft(kerf_world *world, kerf_soft_body_def def) {
    must(kerf_soft_body_spawn(world, &def, NULL, NULL));
    kerf_soft_shape_release((kerf_soft_shape *)def.shape);
    return world->softs->bodies.items[world->softs->bodies.count - 1];
}

/* Fixes the particles in a box to a rigid body, or with 0 to the world. */
static inline void fix(kerf_world *world, const kerf_soft_body *body, kerf_vec3 center, kerf_vec3 size,
                       kerf_id holder) {
    kerf_attachment_def attachment = {{.center = center, .size = size}, holder};
    must(kerf_soft_body_set(world, body->id,
                            &(kerf_soft_body_change){.attachments = &attachment, .attachment_count = 1}, NULL));
}

static inline void fix_at_x(kerf_world *world, const kerf_soft_body *body, double x, kerf_id holder) {
    fix(world, body, vec3(x, 0, 0), vec3(1e-3, 1e3, 1e3), holder);
}

/* Two metres across, with its rim pinned. */
static inline kerf_soft_body *add_trampoline(kerf_world *world, uint32_t count) {
    kerf_soft_body *sheet = add_soft(world, sheet_at(2, count, 0));
    for (int side = -1; side <= 1; side += 2) {
        fix_at_x(world, sheet, side, 0);
        fix(world, sheet, vec3(0, 0, side), vec3(1.99, 1, 1e-3), 0);
    }
    return sheet;
}

static inline kerf_id add_weighing(kerf_world *world, kerf_body_def def, double mass) {
    def.mass = mass;
    return add(world, def);
}

static inline kerf_bounds extent_of(const kerf_soft_body *body) {
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < body->particles.count; i++) bounds = bounds_with(bounds, kerf_particle_place(body, i));
    return bounds;
}

static inline kerf_vec3 size_of(const kerf_soft_body *body) { return vec3_scale(bounds_half(extent_of(body)), 2); }

typedef struct motion {
    double mass, energy;
    kerf_vec3 center, momentum, angular_momentum; /* the last about the world's origin */
} motion;

static inline motion motion_of(const kerf_soft_body *body) {
    motion sum = {0};
    for (uint32_t i = 0; i < body->particles.count; i++) {
        double mass = body->particles.items[i].mass;
        kerf_vec3 place = kerf_particle_place(body, i), velocity = vec3_widen(body->particles.items[i].velocity);
        sum.mass += mass;
        sum.energy += 0.5 * mass * vec3_length_squared(velocity);
        sum.center = vec3_add_scaled(sum.center, place, mass);
        sum.momentum = vec3_add_scaled(sum.momentum, velocity, mass);
        sum.angular_momentum = vec3_add_scaled(sum.angular_momentum, vec3_cross(place, velocity), mass);
    }
    sum.center = vec3_scale(sum.center, 1 / sum.mass);
    return sum;
}

static inline double volume_of(const kerf_soft_body *body) {
    double sum = 0;
    for (size_t i = 0; i < body->triangles.count; i++) {
        kerf_vec3 at[3];
        for (size_t k = 0; k < 3; k++)
            at[k] = vec3_widen(body->particles.items[body->triangles.items[i].particles[k]].position);
        sum += vec3_dot(at[0], vec3_cross(at[1], at[2]));
    }
    return sum / 6;
}

/* Returns the ticks that it took, or `most` if the body is still awake. */
static inline int run_until_asleep(kerf_world *world, const kerf_soft_body *body, int most) {
    int ticks = 0;
    for (; ticks < most && body->awake; ticks++) kerf_world_step(world);
    return ticks;
}

#endif
