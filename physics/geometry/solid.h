/* A solid: one connected lump, with its cavities, in its model's frame.
 * Solids are immutable, and shared by the compounds and pieces that hold them. */
#ifndef KERF_GEOMETRY_SOLID_H
#define KERF_GEOMETRY_SOLID_H

#include "geometry/bvh.h"
#include "geometry/cell.h"

/* Stored shapes hold these numbers. */
typedef enum kerf_solid_kind {
    KERF_SOLID_MESH,
    KERF_SOLID_BOX,
    KERF_SOLID_SPHERE,
    KERF_SOLID_CAPSULE,
    KERF_SOLID_CYLINDER
} kerf_solid_kind;

/* How well a solid's surface is known. Its pieces inherit this, or old caps would not count as flat. */
typedef struct kerf_precision {
    double hair;        /* a vertex this near a plane is on it */
    double facet_error; /* how far a round primitive's facets may be from it; 0 for any other solid */
} kerf_precision;

typedef struct kerf_solid {
    atomic_uint references;
    uint64_t hash;
    kerf_solid_kind kind;
    kerf_vec3 half; /* of a primitive's sides */
    kerf_mesh mesh; /* empty for a primitive */
    kerf_precision precision;
    kerf_moments moments;
    kerf_bounds bounds;
    kerf_cell **cells; /* they fill it and don't overlap; a round primitive has none */
    size_t cell_count;
    _Atomic(kerf_bvh *) tree; /* over the mesh's triangles, once a query has needed it */
} kerf_solid;

/* The hair of a new solid with these bounds. */
double kerf_hair_for(kerf_bounds bounds);

kerf_solid *kerf_solid_primitive(kerf_solid_kind kind, kerf_vec3 half);
/* Copies the mesh, and takes over the references to the cells. */
kerf_solid *kerf_solid_of_mesh(const kerf_mesh *mesh, kerf_precision precision, kerf_cell *const *cells,
                               size_t cell_count);
kerf_solid *kerf_solid_retain(kerf_solid *solid);
void kerf_solid_release(kerf_solid *solid);

/* Its own mesh, or a primitive's facets, which live in `arena`. */
kerf_mesh kerf_solid_mesh(const kerf_solid *solid, kerf_arena *arena);
uint32_t kerf_solid_triangle_count(const kerf_solid *solid);
/* A sphere, capsule or cylinder as it collides. */
kerf_convex kerf_solid_round_form(const kerf_solid *solid);

kerf_vec3 kerf_solid_furthest(const kerf_solid *solid, kerf_vec3 direction);
/* 0 inside it. */
double kerf_solid_distance(const kerf_solid *solid, kerf_vec3 point);

#endif
