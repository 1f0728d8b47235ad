/* Two bodies whose boxes overlap, and the manifolds in which they touch. */
#ifndef KERF_DYNAMICS_PAIR_H
#define KERF_DYNAMICS_PAIR_H

#include "dynamics/body.h"

/* A contact patch as the solver keeps it, in the world's axes and in rows of four floats. While the two bodies hardly
 * move against each other it is not found anew, and the solver keeps its gaps up to date. */
typedef struct kerf_manifold {
    vec3f normal; /* from a to b */
    float friction;
    vec3f offset; /* from a's centre to b's */
    float restitution;
    float x[KERF_PATCH_POINTS], y[KERF_PATCH_POINTS], z[KERF_PATCH_POINTS]; /* the points, from b's centre */
    float gaps[KERF_PATCH_POINTS];
    /* What it bore in the last substep, to start the next from. Forces hold for a substep of any length. */
    float forces[KERF_PATCH_POINTS];
    vec3f friction_force;
    float twist_torque;
    vec3f rolling_torque;
    float rolling_arm; /* the greatest such torque for each newton of load */
    float impulse;     /* along the normal, in the last tick */
    uint32_t count;
} kerf_manifold;

static inline kerf_vec3 kerf_manifold_point(const kerf_manifold *manifold, uint32_t k) {
    return vec3(manifold->x[k], manifold->y[k], manifold->z[k]);
}

#define KERF_MAX_FORCE 1e28F /* N */

#define KERF_COLOR_COUNT 64
#define KERF_NO_COLOR UINT8_MAX

typedef struct kerf_pair {
    uint32_t a, b; /* slots; a leads */
    uint8_t count; /* of manifolds */
    uint8_t colored, capacity;
    bool fast;    /* this tick, they move too far against each other for manifolds to guard them */
    bool linked;  /* this tick, they may meet in a sweep, so they share an island */
    bool tangled; /* they were put inside each other, and are still being drawn apart */
    uint8_t colors[KERF_MAX_PATCHES];
    float slack; /* how far they may drift from where they were last examined; 0 to be examined now */
    float cover; /* how far they may move against each other this tick, unswept */

    /* Where they were last examined. */
    vec3f offset;
    float rotation_a[4], rotation_b[4];
    vec3f axis; /* the normal then, between two convex shapes */
    kerf_witness witness;

    kerf_manifold *more; /* stands in for `first` once there have been several */
    kerf_manifold first;

    float impulse;   /* of its manifolds in the last tick, if the world reports contacts */
    float allowance; /* the depth to which two pieces' convexes may overlap, because they did when they were cut */
    uint32_t link_a, link_b;
} kerf_pair;

static inline kerf_manifold *kerf_pair_manifolds(kerf_pair *pair) { return pair->more ? pair->more : &pair->first; }

/* Makes room for this many manifolds. Those that it had are lost. */
void kerf_pair_reserve(kerf_pair *pair, uint32_t count);

/* How deep its deepest point lies; 0 if none overlaps. */
double kerf_pair_depth(const kerf_pair *pair);

/* Bounds how far any point of b has moved against a since the pair was examined, for bodies on these courses. */
double kerf_pair_drift(const kerf_pair *pair, const kerf_course *a, const kerf_course *b);

/* Whether a pair with no manifolds is sure to stay apart for a time, on these courses. `travel` bounds how far any
 * point of b moves against a in it. */
bool kerf_pair_stays_apart(const kerf_pair *pair, const kerf_course *a, const kerf_course *b, double time,
                           double travel);

/* The velocity of b's centre as a sees it, and in `*speed` a bound for that of any point of b's outline. */
static inline kerf_vec3 kerf_relative_velocity(const kerf_course *a, const kerf_course *b, double *speed) {
    kerf_vec3 velocity = vec3_sub(b->velocity, a->velocity);
    kerf_vec3 spin_a = a->spin_radius > 0 ? a->spin : VEC3_ZERO;
    velocity = vec3_sub(velocity, vec3_cross(spin_a, vec3_sub(b->center, a->center)));
    *speed = vec3_length(velocity) + vec3_distance(b->spin, spin_a) * b->spin_radius;
    return velocity;
}

/* Whether two centres come within `reach` of each other between two times. */
static inline bool kerf_courses_approach(const kerf_course *a, const kerf_course *b, double reach, double from,
                                         double to) {
    kerf_vec3 offset = vec3_sub(b->center, a->center), velocity = vec3_sub(b->velocity, a->velocity);
    double square = vec3_length_squared(velocity);
    double nearest = square > 0 ? real_clamp(-vec3_dot(offset, velocity) / square, from, to) : from;
    return vec3_length_squared(vec3_add_scaled(offset, velocity, nearest)) <= reach * reach;
}

static inline double kerf_mix_friction(const kerf_material *a, const kerf_material *b) {
    return sqrt(a->friction * b->friction);
}
static inline double kerf_mix_restitution(const kerf_material *a, const kerf_material *b) {
    return real_max(a->restitution, b->restitution);
}

#endif
