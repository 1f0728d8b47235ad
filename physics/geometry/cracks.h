/* Closes the gaps between open edges that were meant to meet: cracks, and T-junctions, where a vertex of one side lies
 * on an edge of the other. */
#ifndef KERF_GEOMETRY_CRACKS_H
#define KERF_GEOMETRY_CRACKS_H

#include "geometry/mesh.h"
#include "kerf/shape.h"

/* `size` is the model's. The mesh must be welded; what it gains lives in `arena`. Returns whether it has changed. */
bool kerf_close_cracks(kerf_mesh *mesh, double size, kerf_repairs *repairs, kerf_arena *arena);

#endif
