/* Forces that depend on how a body moves, such as a tyre's or a wing's, worked out afresh in every substep. */
#ifndef KERF_DYNAMICS_DRIVER_H
#define KERF_DYNAMICS_DRIVER_H

#include "math/matrix.h"

/* A dynamic body at the start of a substep, in the world's axes. */
typedef struct kerf_driven {
    double elapsed, substep; /* seconds. An island's substeps may be shorter than the world's */
    kerf_vec3 center;
    kerf_quat rotation;
    kerf_vec3 mobility; /* its inverse mass along each axis: 0 along a locked one */
    mat3 inverse_inertia;
    /* With this substep's gravity, and what contacts and joints gave it in the last. The driver changes these. */
    kerf_vec3 velocity, spin;
} kerf_driven;

/* `arm` runs from the centre of mass to the point. */
static inline kerf_vec3 kerf_driven_velocity(const kerf_driven *body, kerf_vec3 arm) {
    return vec3_add(body->velocity, vec3_cross(body->spin, arm));
}

static inline void kerf_driven_push(kerf_driven *body, kerf_vec3 arm, kerf_vec3 impulse) {
    body->velocity = vec3_add(body->velocity, vec3_mul(body->mobility, impulse));
    body->spin = vec3_add(body->spin, mat3_apply(&body->inverse_inertia, vec3_cross(arm, impulse)));
}

/* The speed that a unit impulse gives the point, along its own unit direction. */
static inline double kerf_driven_response(const kerf_driven *body, kerf_vec3 arm, kerf_vec3 direction) {
    kerf_vec3 lever = vec3_cross(arm, direction);
    return vec3_dot(direction, vec3_mul(body->mobility, direction)) +
           vec3_dot(lever, mat3_apply(&body->inverse_inertia, lever));
}

/* Listed in `kerf_dynamics.drivers` for one step, and ignored unless its body is dynamic and awake by then. It runs on
 * any thread, so it writes only to `body` and its own context. One body's drivers run in the order of the list. */
typedef struct kerf_driver {
    uint32_t slot;
    void (*drive)(void *context, kerf_driven *body);
    void *context;
} kerf_driver;

/* Listed in `kerf_dynamics.footholds` for one step: an awake, dynamic body stands on another through its driver. They
 * sleep as if they touched. A dynamic ground must be awake, and shares the island, so their drivers run in turn. */
typedef struct kerf_foothold {
    uint32_t slot, ground;
} kerf_foothold;

#endif
