/* Sorts the triangles of a welded mesh into surfaces whose triangles face the same way as their neighbours. */
#ifndef KERF_GEOMETRY_SHELLS_H
#define KERF_GEOMETRY_SHELLS_H

#include "geometry/mesh.h"
#include "kerf/shape.h"

typedef struct kerf_shells {
    kerf_mesh *items; /* each may still be open, or inside out */
    uint32_t count;
} kerf_shells;

/* Drops repeated triangles and walls inside a solid. Changes `mesh`, and counts its work in `repairs`. */
kerf_shells kerf_find_shells(kerf_mesh *mesh, kerf_repairs *repairs, kerf_arena *arena);

#endif
