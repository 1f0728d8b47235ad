/* Where a ball meets a shape's true surface, in the shape's frame. A solid mesh's triangles count only from outside.
 * Any thread may call these. */
#ifndef KERF_QUERIES_BALL_H
#define KERF_QUERIES_BALL_H

#include "queries/cast.h"

/* Along a unit direction, and no further than `touch->travel`. It passes the primitives and triangles that it already
 * overlaps, so that it can leave them: cast a ray from its centre too. */
bool kerf_shape_ball(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, double radius, kerf_touch *touch);

typedef void kerf_touch_visit(void *context, const kerf_touch *touch);

/* Visits the nearest point of each primitive or triangle within `reach` of a point, in an order that depends on the
 * shape alone. The gap is the point's own: below 0 inside a primitive. */
void kerf_shape_around(const kerf_shape *shape, kerf_vec3 point, double reach, kerf_touch_visit *visit, void *context);

#endif
