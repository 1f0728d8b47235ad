/* A soft body's elements, whatever its form: the segments, triangles or tetrahedra that bear its loads. */
#ifndef KERF_SOFT_TOPOLOGY_ELEMENTS_H
#define KERF_SOFT_TOPOLOGY_ELEMENTS_H

#include "base/memory.h"
#include "soft/soft_body.h"
#include "soft/topology/simplices.h"

/* Kilograms. Far below any that matters, and far above the least float. */
#define KERF_LEAST_PARTICLE_MASS 1e-24

typedef struct kerf_uv {
    float u, v;
} kerf_uv;

/* One for each particle, or none. */
typedef KERF_ARRAY(kerf_uv) kerf_uvs;

/* The particles in each element. */
static inline uint32_t kerf_soft_order(const kerf_soft_body *body) {
    return body->form == KERF_FORM_SOLID ? 4 : body->form <= KERF_FORM_BALLOON ? 3 : 2;
}

static inline size_t kerf_soft_element_count(const kerf_soft_body *body) {
    uint32_t order = kerf_soft_order(body);
    return order == 4 ? body->tetrahedra.count : order == 3 ? body->triangles.count : body->segments.count;
}

static inline uint32_t *kerf_soft_element(const kerf_soft_body *body, size_t index) {
    uint32_t order = kerf_soft_order(body);
    if (order == 4) return body->tetrahedra.items[index].particles;
    return order == 3 ? body->triangles.items[index].particles : body->segments.items[index].particles;
}

/* The length, area or volume of all its elements at rest. */
double kerf_soft_measure(const kerf_soft_body *body);
/* The mean of their altitudes at rest. */
double kerf_soft_grain(const kerf_soft_body *body);
/* Gives each particle its share of the elements around it. */
void kerf_soft_spread_mass(kerf_soft_body *body, double mass);

/* The sum turns -0 into 0. */
static inline vec3f kerf_soft_bounded_velocity(kerf_vec3 velocity) {
    kerf_vec3 limit = vec3_splat(KERF_MAX_SPEED);
    return vec3_narrow(vec3_add(vec3_max(vec3_min(velocity, limit), vec3_negate(limit)), VEC3_ZERO));
}

/* The particle that a hold pins to the world; KERF_NONE for an attachment. Nothing but a command changes a pin's
 * velocity. */
static inline uint32_t kerf_soft_pinned(const kerf_soft_body *body, size_t hold) {
    return body->holds.items[hold].body ? KERF_NONE : body->holds.items[hold].particle;
}

/* Three particles for each. */
void kerf_soft_set_triangles(kerf_soft_body *body, const uint32_t *corners, size_t count);
/* Gives one array storage of its own, with the items of another. */
#define KERF_SOFT_COPY(to, from)                                                                                       \
    ((to).items = (from).count ? kerf_duplicate((from).items, (from).count, sizeof *(from).items) : NULL,              \
     (to).count = (to).capacity = (from).count)

/* Gives `copy` arrays of its own, with the particles and elements of `body`. */
void kerf_soft_copy_arrays(kerf_soft_body *copy, const kerf_soft_body *body);
void kerf_soft_free_arrays(kerf_soft_body *body);

#endif
