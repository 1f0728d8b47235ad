/* Finds the holes of a surface, and patches them. */
#ifndef KERF_GEOMETRY_HOLES_H
#define KERF_GEOMETRY_HOLES_H

#include "geometry/outline.h"

/* Open edges, as the triangles that would close them must walk them. */
typedef struct kerf_border {
    kerf_link *links;
    uint32_t count;
} kerf_border;

kerf_border kerf_find_border(const kerf_mesh *mesh, kerf_arena *arena);

/* Each patch is a face of its own, since a hole need not be flat. */
static inline void mesh_add_patch(kerf_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh_add_triangle(mesh, a, b, c, KERF_FIRST_PATCH + mesh->triangle_count);
}

/* A closed copy. A flat hole with another inside it, such as the missing end of a pipe, is patched as one ring. */
kerf_mesh kerf_patch_holes(const kerf_mesh *mesh, kerf_border border, uint32_t *hole_count, kerf_arena *arena);

/* Makes one of the surfaces that only such rings would join, and returns how many are left. */
uint32_t kerf_join_ringed(kerf_mesh *surfaces, uint32_t count, kerf_arena *arena);

#endif
