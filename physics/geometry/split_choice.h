/* Chooses the plane along which a concave region is best split. */
#ifndef KERF_GEOMETRY_SPLIT_CHOICE_H
#define KERF_GEOMETRY_SPLIT_CHOICE_H

#include "geometry/convex.h"
#include "geometry/mesh.h"

/* Both take the region's closed mesh and its hull. */

/* Tries many planes on a sample of the mesh, for the one that leaves the smallest hulls. */
kerf_plane kerf_best_split(const kerf_mesh *mesh, const kerf_convex *convex, kerf_arena *scratch);
/* Tries none: takes the plane of a large sunken face, or else halves the region's length. */
kerf_plane kerf_quick_split(const kerf_mesh *mesh, const kerf_convex *convex, kerf_arena *scratch);

#endif
