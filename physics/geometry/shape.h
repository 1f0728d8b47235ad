/* What a shape holds. Everything is in the shape's frame, which is its body's. */
#ifndef KERF_GEOMETRY_SHAPE_H
#define KERF_GEOMETRY_SHAPE_H

#include "base/bytes.h"
#include "geometry/bvh.h"
#include "geometry/convex.h"
#include "geometry/source.h"
#include "kerf/shape.h"

#include <stdatomic.h>

/* A primitive or a closed mesh, of one material. Only a compound and its pieces have several. */
typedef struct kerf_part {
    char *name;              /* or NULL */
    kerf_material *material; /* NULL for the body's own */
    kerf_pose pose;          /* of the model's frame, which its solids are in */
    kerf_solid **solids;     /* a mesh has one for each shell; a level has none */
    size_t solid_count;
    uint32_t first_source; /* what the shape's surface calls the model's first triangle */
    kerf_source *source;   /* the model, for drawing; or NULL */
} kerf_part;

/* Triangles that collide as they are. They are welded, and each has an area. */
enum { KERF_RIDGE_IN_FRONT = 1, KERF_RIDGE_BEHIND = 2 };

#define KERF_RIDGE 1e-3 /* sine: a neighbour that falls away by less is level */

typedef struct kerf_level {
    kerf_vec3 *vertices;
    uint32_t *triangles; /* three vertex indices each */
    /* For the edge from each corner to the next: the far vertex of the one other triangle on it, or KERF_NONE. */
    uint32_t *across;
    uint8_t *ridges; /* for each triangle, on which of its sides an edge stands out */
    size_t vertex_count, triangle_count;
    uint32_t *sources;    /* for each triangle, the caller's index */
    kerf_moments moments; /* zero if it is open */
} kerf_level;

struct kerf_shape {
    atomic_uint references;
    uint64_t hash;      /* of all that kerf_shape_write writes: shapes with equal hashes can stand for each other */
    double volume;      /* 0 for an open level */
    kerf_bounds bounds; /* holds the surface and the convexes */
    double shortfall;   /* how far the surface may stand out of the convexes, but for hulls that ran out of vertices */

    kerf_part *parts; /* at least one */
    size_t part_count;
    uint32_t source_count; /* of the uncut shape's triangles */

    /* It collides as its convexes or, if it has none, as its level. The tree indexes them, unless there is just one
     * convex. */
    kerf_convex *convexes;
    size_t convex_count;
    kerf_level *level;
    kerf_bvh tree;
};

/* Makes a shape of copies of the parts, and takes a reference to each of their solids and sources. */
kerf_shape *kerf_shape_assemble(const kerf_part *parts, size_t count, uint32_t source_count, kerf_arena *scratch);
/* Makes a level of a copy of a welded mesh, and takes a reference to the source, which may be NULL. */
kerf_shape *kerf_shape_level(const kerf_mesh *mesh, kerf_source *source, kerf_arena *scratch);
/* Of one of a part's solids, in the shape's frame. */
kerf_bounds kerf_placed_bounds(const kerf_part *part, const kerf_solid *solid);
/* What kerf_surface.sources holds for one of a part's faces. */
uint32_t kerf_part_source(const kerf_part *part, uint32_t face);
/* Whether any cut led to it. If none did, it is drawn the same with any material. */
bool kerf_shape_was_cut(const kerf_shape *shape);
/* A view of a level's own arrays. */
kerf_mesh kerf_level_mesh(const kerf_level *level);

typedef struct kerf_mass {
    double mass;
    kerf_vec3 center;
    mat3 inertia; /* about the centre */
} kerf_mass;

/* Exact, for the true surface. `density` is that of the parts with no material of their own. An open level has no
 * mass, and its centre is its origin. */
kerf_mass kerf_shape_mass(const kerf_shape *shape, double density);
kerf_mass kerf_parts_mass(const kerf_part *parts, size_t count, double density);

/* The point of the true surface that lies furthest along a direction. */
kerf_vec3 kerf_shape_furthest(const kerf_shape *shape, kerf_vec3 direction);
/* How far a point is from the solid: 0 inside it. */
double kerf_shape_distance(const kerf_shape *shape, kerf_vec3 point);

/* What is read back collides and is cut exactly as the original. Damaged bytes fail the reader and give NULL. */
void kerf_shape_write(kerf_bytes *out, const kerf_shape *shape);
kerf_shape *kerf_shape_read(kerf_reader *in);
/* The same for several shapes in a row: pieces of one model then store its source once, and share it again. */
void kerf_shape_write_among(kerf_bytes *out, const kerf_shape *shape, kerf_source_table *sources);
kerf_shape *kerf_shape_read_among(kerf_reader *in, kerf_source_table *sources);

void kerf_primitive_write(kerf_bytes *out, const kerf_solid *solid);
kerf_solid *kerf_primitive_read(kerf_reader *in);

#endif
