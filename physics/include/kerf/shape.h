/* Shapes: immutable, reference-counted geometry that any number of bodies, worlds and threads may share.
 *
 * Each constructor copies what it is given, and leaves one reference in `*shape`. */
#ifndef KERF_SHAPE_H
#define KERF_SHAPE_H

#include "kerf/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_TRIANGLES 4000000 /* in one shape */
#define KERF_MAX_VERTICES 12000000 /* before welding */
#define KERF_MAX_HULL_POINTS 1000000
#define KERF_MAX_PARTS 4096   /* in a compound, those of nested compounds included */
#define KERF_MAX_SOLIDS 65536 /* in one shape: its primitives, and the separate shells of its meshes */

typedef struct kerf_shape kerf_shape;

/* What it took to make a solid of a mesh. */
typedef struct kerf_repairs {
    size_t welded_vertices;   /* near another but not equal to it */
    size_t dropped_triangles; /* collapsed, repeated, or a wall inside the solid */
    size_t turned_triangles;
    size_t patched_holes;
    size_t thickened_sheets;
    size_t closed_junctions; /* vertices that lay on another triangle's edge, and were put into it */
} kerf_repairs;

typedef struct kerf_mesh_def {
    const kerf_vec3 *vertices;
    size_t vertex_count;
    const uint32_t *triangles; /* three vertex indices each, counter-clockwise from outside */
    size_t triangle_count;
    /* Level geometry collides triangle by triangle and need not be closed. It can't be dynamic or cut, nor be a
     * part of a compound. Any other mesh is welded and repaired into a solid. */
    bool level;
    kerf_repairs *repairs; /* filled in on success; or NULL */
    const double *uvs;     /* u and v for each vertex; or NULL. Repeat a vertex to make a seam. */
    bool uvs_from_top;     /* v runs down the texture, as in glTF. Kerf only hands this on. */
    /* Metres. If it is not 0, every open surface is a sheet of this thickness, and no hole is patched. */
    double thickness;
} kerf_mesh_def;

/* Level geometry over a grid that is centred on its origin in x and z. Each cell is two triangles. */
typedef struct kerf_heightfield_def {
    uint32_t rows, columns; /* of heights, at least 2 each: rows follow each other along +z, and columns along +x */
    const double *heights;  /* metres along y: rows × columns of them, row by row */
    double size_x, size_z;  /* metres from the first column to the last, and from the first row to the last */
    const uint32_t *holes;  /* cells to leave out, each as row × (columns - 1) + column; or NULL */
    size_t hole_count;
} kerf_heightfield_def;

typedef struct kerf_part_def {
    const kerf_shape *shape;
    kerf_vec3 position;
    kerf_quat rotation;
    const char *name;              /* or NULL */
    const kerf_material *material; /* NULL for the body's own */
} kerf_part_def;

/* `size` holds full lengths. `height` runs from end to end along y. */
kerf_status kerf_shape_box(kerf_vec3 size, kerf_shape **shape, kerf_error *error);
kerf_status kerf_shape_sphere(double radius, kerf_shape **shape, kerf_error *error);
kerf_status kerf_shape_capsule(double radius, double height, kerf_shape **shape, kerf_error *error);
kerf_status kerf_shape_cylinder(double radius, double height, kerf_shape **shape, kerf_error *error);
kerf_status kerf_shape_hull(const kerf_vec3 *points, size_t count, kerf_shape **shape, kerf_error *error);
kerf_status kerf_shape_mesh(const kerf_mesh_def *def, kerf_shape **shape, kerf_error *error);
kerf_status kerf_shape_heightfield(const kerf_heightfield_def *def, kerf_shape **shape, kerf_error *error);
kerf_status kerf_shape_compound(const kerf_part_def *parts, size_t count, kerf_shape **shape, kerf_error *error);

typedef enum kerf_csg_op { KERF_CSG_SUBTRACT, KERF_CSG_INTERSECT, KERF_CSG_UNION } kerf_csg_op;

/* Two solids as one, each placed as a compound's part is. The result has the names and materials of `a`; the surfaces
 * that come from `b` are patches. Fails with KERF_INVALID if nothing is left. */
kerf_status kerf_shape_csg(kerf_csg_op op, const kerf_part_def *a, const kerf_part_def *b, kerf_shape **shape,
                           kerf_error *error);

/* Takes one more reference, and returns the shape. */
kerf_shape *kerf_shape_retain(const kerf_shape *shape);
/* Gives one reference up. NULL is allowed. */
void kerf_shape_release(kerf_shape *shape);

/* In m³. */
double kerf_shape_volume(const kerf_shape *shape);

/* Stands in `kerf_surface.sources` for a triangle that a cut made. */
#define KERF_SOURCE_CAP UINT32_MAX
/* And for one that repair added. */
#define KERF_SOURCE_PATCH (UINT32_MAX - 1)

/* A shape's triangles, in its body's frame. A solid's surface is closed. kerf/drawing.h adds UVs and materials. */
typedef struct kerf_surface {
    kerf_vec3 *vertices;
    size_t vertex_count;
    uint32_t *triangles; /* three vertex indices each, counter-clockwise from outside */
    /* For each triangle, the one that it lies in: of a mesh as it was given, or of an uncut primitive's surface.
     * A compound counts on through its parts. Or KERF_SOURCE_CAP, or KERF_SOURCE_PATCH. */
    uint32_t *sources;
    size_t triangle_count;
} kerf_surface;

/* Curved primitives are faceted, with their volume kept. Free the result with kerf_surface_free. */
kerf_surface *kerf_shape_surface(const kerf_shape *shape);
void kerf_surface_free(kerf_surface *surface);

#ifdef __cplusplus
}
#endif

#endif
