/* Where a ray meets a shape's true surface. Each function works in the shape's frame, along a unit direction, and
 * looks no further than `touch->travel`. Any thread may call them. */
#ifndef KERF_QUERIES_RAY_H
#define KERF_QUERIES_RAY_H

#include "queries/cast.h"

/* A ray that starts inside a solid hits it at once, with a normal against its direction. */
bool kerf_shape_ray(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch);
/* The same, but it passes out of the solids that it starts in. */
bool kerf_shape_entry(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch);
/* Where it first comes out of one of the solids of `touch->part`, or crosses level geometry. It gives only the
 * travel. */
bool kerf_shape_exit(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch);

#endif
