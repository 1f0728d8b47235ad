/* What a shape holds. Everything is in the shape's frame, which is its body's. */
#ifndef KERF_GEOMETRY_SHAPE_H
#define KERF_GEOMETRY_SHAPE_H

#include "base/bytes.h"
#include "geometry/bvh.h"
#include "geometry/convex.h"
#include "kerf/shape.h"

#include <stdatomic.h>

/* One solid of one material: a primitive or a closed mesh. Only a compound and its pieces have several. */
typedef struct kerf_part {
    char *name;              /* or NULL */
    kerf_material *material; /* NULL for the body's own */
} kerf_part;

/* Triangles that collide as they are. They are welded, and each has an area. */
typedef struct kerf_level {
    kerf_vec3 *vertices;
    uint32_t *triangles; /* three vertex indices each */
    /* For the edge from each corner to the next: the far vertex of the one other triangle on it, or KERF_NONE. */
    uint32_t *across;
    size_t vertex_count, triangle_count;
} kerf_level;

struct kerf_shape {
    atomic_uint references;
    uint64_t hash;      /* of all that kerf_shape_write writes: shapes with equal hashes can stand for each other */
    double volume;      /* 0 for an open level */
    kerf_bounds bounds; /* holds the surface and the convexes */

    kerf_part *parts; /* at least one */
    size_t part_count;

    /* It collides as its convexes or, if it has none, as its level. The tree indexes them, unless there is just one
     * convex. */
    kerf_convex *convexes;
    size_t convex_count;
    kerf_level *level;
    kerf_bvh tree;
};

typedef struct kerf_mass {
    double mass;
    kerf_vec3 center;
    mat3 inertia; /* about the centre */
} kerf_mass;

/* Exact, for the true surface. `density` is that of the parts with no material of their own. An open level has no
 * mass, and its centre is its origin. */
kerf_mass kerf_shape_mass(const kerf_shape *shape, double density);

/* The point of the true surface that lies furthest along a direction. */
kerf_vec3 kerf_shape_furthest(const kerf_shape *shape, kerf_vec3 direction);
/* How far a point is from the solid: 0 inside it. */
double kerf_shape_distance(const kerf_shape *shape, kerf_vec3 point);

/* What is read back collides and is cut exactly as the original. Damaged bytes fail the reader and give NULL. */
void kerf_shape_write(kerf_bytes *out, const kerf_shape *shape);
kerf_shape *kerf_shape_read(kerf_reader *in);

#endif
