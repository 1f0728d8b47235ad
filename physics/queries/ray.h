/* Where a ray meets a shape's true surface. */
#ifndef KERF_QUERIES_RAY_H
#define KERF_QUERIES_RAY_H

#include "queries/cast.h"

/* In the shape's frame, along a unit direction, and no further than `touch->travel`. A ray that starts inside a solid
 * hits it at once, with a normal against its direction. */
bool kerf_shape_ray(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch);

#endif
