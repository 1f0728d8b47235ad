/* Where rays and shapes meet a soft body: its triangles from either side or, if it has none, its segments with their
 * thickness. What starts inside a solid or a balloon meets it at once. */
#ifndef KERF_SOFT_KEEPING_QUERIES_H
#define KERF_SOFT_KEEPING_QUERIES_H

#include "queries/cast.h"
#include "soft/soft_body.h"

/* Along a unit direction, and no further than `touch->travel`. The touch's point is from the origin. */
bool kerf_soft_meet_ray(const kerf_soft_body *body, kerf_vec3 origin, kerf_vec3 direction, kerf_touch *touch);
/* The mover is placed around the origin. It overlaps if its gap is below `touch->gap`; or else it is swept, unless
 * the direction is zero. */
bool kerf_soft_meet_shape(const kerf_soft_body *body, const kerf_placed *mover, kerf_vec3 origin, kerf_vec3 direction,
                          kerf_touch *touch);

#endif
