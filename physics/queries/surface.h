/* Searches a solid's own triangles. A large mesh gets a tree when it is first searched, so that loading and cutting
 * pay nothing for it. Any thread may search. */
#ifndef KERF_QUERIES_SURFACE_H
#define KERF_QUERIES_SURFACE_H

#include "geometry/shape.h"

/* Visits the triangles of a solid mesh that a beam may meet. */
void kerf_solid_trace(const kerf_solid *solid, const kerf_beam *beam, kerf_beam_visit *visit, void *context);

/* Whether a point lies inside a solid mesh. */
bool kerf_solid_holds(const kerf_solid *solid, kerf_vec3 point);

#endif
