/* Sorts the triangles of a welded mesh into surfaces whose triangles face the same way as their neighbours. */
#ifndef KERF_GEOMETRY_SHELLS_H
#define KERF_GEOMETRY_SHELLS_H

#include "geometry/mesh.h"
#include "kerf/shape.h"

typedef struct kerf_shells {
    kerf_mesh *items; /* each may still be open, or inside out */
    uint32_t count;
} kerf_shells;

/* Drops walls inside a solid. The mesh must have no twins. Changes `mesh`, and counts its work in `repairs`. */
kerf_shells kerf_find_shells(kerf_mesh *mesh, kerf_repairs *repairs, kerf_arena *arena);

/* Numbers the sets of a mesh's vertices that its triangles lie in, and returns each triangle's number. */
uint32_t *kerf_number_sets(const kerf_mesh *mesh, uint32_t *sets, uint32_t *count, kerf_arena *arena);

#endif
