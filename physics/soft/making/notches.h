/* Fills the notches that are left in a sharp edge where a fitted surface has its own edge running across it. */
#ifndef KERF_SOFT_MAKING_NOTCHES_H
#define KERF_SOFT_MAKING_NOTCHES_H

#include "geometry/mesh.h"
#include "soft/topology/simplices.h"

/* Returns the tetrahedra with one more in each fold of their surface that lies inside the mesh, unless that would be
 * a sliver. No point is added. */
kerf_simplices kerf_fill_notches(const kerf_simplices *tetrahedra, const kerf_vec3 *points, const kerf_mesh *mesh,
                                 kerf_arena *arena);

#endif
