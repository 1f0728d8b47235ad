/* One element of a shape (a convex, or a triangle of a level), placed for a query. Each is a core, seen only through
 * its furthest points and flat features, with a rounding around it: a sphere is a point, a capsule a segment. */
#ifndef KERF_COLLISION_COLLIDER_H
#define KERF_COLLISION_COLLIDER_H

#include "geometry/shape.h"

/* A shape in the frame that a query works in. */
typedef struct kerf_placed {
    const kerf_shape *shape;
    mat3 rotation;
    kerf_vec3 origin;
} kerf_placed;

static inline kerf_placed kerf_place(const kerf_shape *shape, kerf_pose pose) {
    return (kerf_placed){shape, mat3_from_quat(pose.rotation), pose.position};
}

static inline kerf_vec3 kerf_placed_point(const kerf_placed *placed, kerf_vec3 point) {
    return vec3_add(placed->origin, mat3_apply(&placed->rotation, point));
}

typedef enum kerf_core {
    KERF_CORE_POINT,
    KERF_CORE_SEGMENT,
    KERF_CORE_CYLINDER,
    KERF_CORE_HULL,
    KERF_CORE_TRIANGLE
} kerf_core;

typedef struct kerf_collider {
    kerf_core core;
    uint32_t element;
    const kerf_placed *placed;
    const kerf_convex *convex; /* NULL for a triangle */
    kerf_vec3 center;
    kerf_vec3 axis; /* a segment's or a cylinder's; a triangle's normal */
    kerf_vec3 corners[3];
    double rounding;
    double inner_radius;
} kerf_collider;

/* The collider refers to `placed`, which must outlive it. */
void kerf_collider_make(kerf_collider *collider, const kerf_placed *placed, uint32_t element);

static inline uint32_t kerf_collider_part(const kerf_collider *collider) {
    return collider->convex ? collider->convex->part : 0;
}

/* The point of the core that lies furthest along a unit direction. */
kerf_vec3 kerf_support(const kerf_collider *collider, kerf_vec3 direction);

/* The outward normals of the core's flat faces. A triangle has two. */
uint32_t kerf_face_count(const kerf_collider *collider);
kerf_plane kerf_face_plane(const kerf_collider *collider, uint32_t face);

/* What a core shows in one direction: a point, a segment, or a face with its corners counter-clockwise. */
typedef struct kerf_feature {
    uint32_t count;
    kerf_vec3 normal;                                  /* a face's; otherwise zero */
    kerf_vec3 corners[2 * KERF_MAX_HULL_VERTICES + 2]; /* room to be clipped by another */
} kerf_feature;

void kerf_feature_find(const kerf_collider *collider, kerf_vec3 direction, kerf_feature *feature);

/* Appends the shape's elements that may overlap bounds in its own frame. */
void kerf_elements_near(const kerf_shape *shape, kerf_bounds bounds, kerf_indices *found);
/* Asks for their memory. */
void kerf_elements_prefetch(const kerf_shape *shape, const kerf_indices *elements);
/* A convex's least bounds, with its shape turned and moved. */
kerf_bounds kerf_turned_convex_bounds(const kerf_convex *convex, const mat3 *turn, kerf_vec3 origin);
/* A convex's bounds in another placed shape's own frame. */
kerf_bounds kerf_collider_bounds_in(const kerf_collider *collider, const kerf_placed *frame);

#endif
