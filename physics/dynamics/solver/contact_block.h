/* A vector's worth of contacts, and how they read and push their bodies. Part of kernels.c.
 *
 * Each contact sees one relative twist, and applies one wrench, both taken at b's centre. A point is then a single
 * lever, and its effect on the others a single number. */
#ifndef KERF_DYNAMICS_SOLVER_CONTACT_BLOCK_H
#define KERF_DYNAMICS_SOLVER_CONTACT_BLOCK_H

#include "dynamics/solver/body_lanes.h"

typedef struct lanes_inertia {
    lanes xx, yy, zz, xy, xz, yz;
} lanes_inertia;

typedef struct lanes_twist {
    lanes3 linear, angular;
} lanes_twist;

typedef struct block_point {
    lanes3 lever; /* the point, from b's centre, crossed with the normal */
    lanes mass;   /* 0 in a lane that lacks the point */
    lanes gap, impulse;
    lanes arm; /* its distance from the centre of friction */
} block_point;

/* One sliding and one twisting constraint for all the points. */
typedef struct block_friction {
    lanes3 center, tangent;
    lanes coefficient;
    lanes mass_uu, mass_uv, mass_vv; /* while it sticks */
    lanes sliding_mass;              /* one for both directions, so that friction opposes the slip exactly */
    lanes twist_mass, twist_on_u, twist_on_v;
    lanes impulse_u, impulse_v, twist_impulse;
} block_friction;

/* Resists all turning, up to a torque that grows with the load. */
typedef struct block_rolling {
    lanes3 impulse;
    lanes arm, mass;
} block_rolling;

/* Where a pair of points stands in a triangular table. */
LANES_INLINE size_t coupling_at(size_t j, size_t k) { return j < k ? k * (k + 1) / 2 + j : j * (j + 1) / 2 + k; }

typedef struct contact_block {
    float *a[LANE_COUNT], *b[LANE_COUNT]; /* the bodies' velocities */
    lanes3 normal, offset;
    lanes3 mobility_a, mobility_b;
    lanes_inertia inertia_a, inertia_b;
    lanes bounce_speed; /* a gap that closes faster than this is left for the bounce */
    size_t point_count; /* the most in any lane */
    bool rolls;         /* in some lane; otherwise `rolling` is left out */
    /* The speed of point k for each unit of impulse at point j, at coupling_at(j, k). */
    lanes coupling[KERF_PATCH_POINTS * (KERF_PATCH_POINTS + 1) / 2];
    block_point points[KERF_PATCH_POINTS];
    block_friction friction;
    lanes borne; /* the sum of the impulses along the normal in this tick */
    block_rolling rolling;
} contact_block;

LANES_INLINE lanes3 inertia_apply(const lanes_inertia *m, lanes3 v) {
    return (lanes3){m->xx * v.x + m->xy * v.y + m->xz * v.z, m->xy * v.x + m->yy * v.y + m->yz * v.z,
                    m->xz * v.x + m->yz * v.y + m->zz * v.z};
}

/* Both bodies' rows, whole, so that they can be written back. */
typedef struct block_bodies {
    lanes4 linear_a, angular_a, linear_b, angular_b;
} block_bodies;

LANES_INLINE block_bodies gather_bodies(const contact_block *block, size_t at) {
    return (block_bodies){lanes_gather(block->a, at + LINEAR), lanes_gather(block->a, at + ANGULAR),
                          lanes_gather(block->b, at + LINEAR), lanes_gather(block->b, at + ANGULAR)};
}

LANES_INLINE void scatter_bodies(const contact_block *block, const block_bodies *bodies) {
    lanes_scatter(block->a, LINEAR, bodies->linear_a);
    lanes_scatter(block->a, ANGULAR, bodies->angular_a);
    lanes_scatter(block->b, LINEAR, bodies->linear_b);
    lanes_scatter(block->b, ANGULAR, bodies->angular_b);
}

LANES_INLINE lanes_twist relative_twist(const contact_block *block, const block_bodies *bodies) {
    lanes3 linear = lanes3_sub(bodies->linear_b.v, bodies->linear_a.v);
    return (lanes_twist){lanes3_sub(linear, lanes3_cross(bodies->angular_a.v, block->offset)),
                         lanes3_sub(bodies->angular_b.v, bodies->angular_a.v)};
}

LANES_INLINE void apply_moment(const contact_block *block, block_bodies *bodies, lanes3 moment) {
    bodies->angular_a.v = lanes3_sub(bodies->angular_a.v, inertia_apply(&block->inertia_a, moment));
    bodies->angular_b.v = lanes3_add(bodies->angular_b.v, inertia_apply(&block->inertia_b, moment));
}

LANES_INLINE void apply_wrench(const contact_block *block, block_bodies *bodies, lanes3 impulse, lanes3 moment) {
    lanes3 moment_a = lanes3_add(moment, lanes3_cross(block->offset, impulse));
    bodies->linear_a.v = lanes3_sub(bodies->linear_a.v, lanes3_mul(impulse, block->mobility_a));
    bodies->angular_a.v = lanes3_sub(bodies->angular_a.v, inertia_apply(&block->inertia_a, moment_a));
    bodies->linear_b.v = lanes3_add(bodies->linear_b.v, lanes3_mul(impulse, block->mobility_b));
    bodies->angular_b.v = lanes3_add(bodies->angular_b.v, inertia_apply(&block->inertia_b, moment));
}

#endif
