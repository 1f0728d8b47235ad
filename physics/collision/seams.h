/* Tells real edges from seams: the joins between a level's triangles, or between tiles, that nothing should catch on.
 */
#ifndef KERF_COLLISION_SEAMS_H
#define KERF_COLLISION_SEAMS_H

#include "collision/separation.h"

/* The normal of a triangle's side that b is on. Levels are solid from both sides. */
kerf_vec3 kerf_triangle_side(const kerf_collider *triangle, const kerf_collider *b);

/* Whether a separation leaves the triangle by an edge or a corner that its neighbours cover. */
bool kerf_meets_seam(const kerf_collider *triangle, kerf_vec3 side, const kerf_separation *separation);

/* If b, moving by `path`, only skims a face of a while the separation says that it runs into that face's rim, gives
 * the face's normal. Otherwise zero. */
kerf_vec3 kerf_skimmed_face(const kerf_collider *a, const kerf_collider *b, const kerf_separation *separation,
                            kerf_vec3 path);

/* Whether none of its edges stands out on this side, so that only its face can be met. */
bool kerf_lies_smooth(const kerf_collider *triangle, kerf_vec3 side);

#endif
