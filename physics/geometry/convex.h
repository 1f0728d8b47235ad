/* The convex forms that bodies collide as. */
#ifndef KERF_GEOMETRY_CONVEX_H
#define KERF_GEOMETRY_CONVEX_H

#include "math/bounds.h"

#include <stddef.h>

/* A hull with more corners than this is reduced for collision; mass and cuts use the exact surface. */
#define KERF_MAX_HULL_VERTICES 64

typedef struct kerf_hull_face {
    vec3f normal; /* outwards, of unit length */
    float offset; /* dot(normal, p) for the face's points */
    uint16_t first_corner, corner_count;
} kerf_hull_face;

/* A convex polyhedron with at least four faces. Triangles in one plane are merged into one convex face. */
typedef struct kerf_hull {
    uint32_t vertex_count, face_count;
    const vec3f *vertices; /* from the convex's centre, along the shape's axes */
    const kerf_hull_face *faces;
    const uint8_t *corners; /* each face's vertex indices, counter-clockwise from outside */
    /* The faces around vertex v are fans[fan_starts[v]] up to fans[fan_starts[v + 1]]. */
    const uint16_t *fan_starts;
    const uint8_t *fans;
} kerf_hull;

/* The vertices are there again right after the hull, for lanes: this many x, as many y and as many z, and so on. The
 * last group is filled up with the first vertex. */
#define KERF_HULL_GROUP 4

/* A vertex's x. */
static inline const float *kerf_hull_column(const kerf_hull *hull, size_t vertex) {
    return (const float *)(const void *)(hull + 1) + 3 * vertex - 2 * (vertex % KERF_HULL_GROUP);
}

typedef enum kerf_convex_kind {
    KERF_CONVEX_SPHERE,
    KERF_CONVEX_CAPSULE,
    KERF_CONVEX_CYLINDER,
    KERF_CONVEX_HULL
} kerf_convex_kind;

typedef struct kerf_convex {
    kerf_convex_kind kind;
    uint32_t part;       /* the part of its shape that it belongs to */
    kerf_vec3 center;    /* a point well inside it, in the shape's frame */
    kerf_vec3 axis;      /* a capsule's or cylinder's, of unit length */
    double half_length;  /* along the axis: to the centres of a capsule's ends, or to a cylinder's flat ends */
    double radius;       /* 0 for a hull */
    double inner_radius; /* of a ball around the centre that it holds */
    double outer_radius; /* of a ball around the centre that holds it */
    const kerf_hull *hull;
} kerf_convex;

/* Of one that is no hull, were its centre and axis these. */
static inline kerf_bounds kerf_round_bounds(const kerf_convex *convex, kerf_vec3 center, kerf_vec3 axis) {
    kerf_vec3 round = vec3_splat(1), squares = vec3_mul(axis, axis);
    if (convex->kind == KERF_CONVEX_CYLINDER) {
        round = vec3(sqrt(squares.y + squares.z), sqrt(squares.z + squares.x), sqrt(squares.x + squares.y));
    }
    kerf_vec3 along = vec3_scale(vec3_abs(axis), convex->half_length);
    return bounds_around(center, vec3_add_scaled(along, round, convex->radius));
}

#endif
