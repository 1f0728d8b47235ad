/* Builds the hulls that bodies collide as. */
#ifndef KERF_GEOMETRY_HULL_H
#define KERF_GEOMETRY_HULL_H

#include "geometry/convex.h"
#include "geometry/mesh.h"

/* No hull is thinner than KERF_MIN_SIZE, or than this part of its length. */
#define KERF_LEAST_HULL_ASPECT 5e-5

/* In each of these, the hull is one block on the heap: release it with free. */

/* The hull of any points, at least one. It may fall short of them by `tolerance` metres, or by what its limit on
 * vertices forces. Leaves the hull's volume in `*volume`. */
kerf_convex kerf_hull_of_points(const kerf_vec3 *points, size_t count, double tolerance, double *volume,
                                kerf_arena *scratch);
kerf_convex kerf_hull_of_box(kerf_vec3 half);
kerf_hull *kerf_hull_turned(const kerf_hull *hull, kerf_quat rotation);

#endif
