/* Normals at vertices: shared across each edge where the surface bends gently, and apart at its creases. */
#ifndef KERF_GEOMETRY_NORMALS_H
#define KERF_GEOMETRY_NORMALS_H

#include "geometry/edges.h"

typedef struct kerf_normals {
    uint32_t *of_corner; /* an index into `items` */
    kerf_vec3 *items;    /* those that a corner names have unit length */
} kerf_normals;

/* A crease is an edge between two normals whose cosine is under `least_cosine`. Equal vertices count as one. */
kerf_normals kerf_mesh_normals(const kerf_mesh *mesh, double least_cosine, kerf_arena *arena);
/* Between the normals of an edge's first two triangles; 0 if one has no area. */
double kerf_edge_cosine(const kerf_mesh *mesh, const kerf_edge *edge);
/* Its triangle's normal, as long as its angle. A sum of these doesn't depend on how faces are split into triangles. */
kerf_vec3 kerf_corner_normal(const kerf_mesh *mesh, uint32_t corner);

#endif
