/* Answers about one triangle that need no search. */
#ifndef KERF_COLLISION_TRIANGLE_H
#define KERF_COLLISION_TRIANGLE_H

#include "collision/separation.h"

/* The point of a triangle that is nearest to another. The corners run counter-clockwise about the unit normal. */
kerf_vec3 kerf_triangle_nearest(const kerf_vec3 corners[3], kerf_vec3 normal, kerf_vec3 point);

/* Tries for what kerf_separate gives with the side that b is on as its hint. But where some direction shows that b
 * stays clear all along its path, the distance may be only the gap in that direction. False if it takes a search:
 * `found` is then the gap to the triangle's plane, and `witness` where to start. */
bool kerf_triangle_separates(const kerf_collider *triangle, const kerf_collider *b, kerf_vec3 side,
                             const kerf_leeway *leeway, kerf_separation *found, kerf_witness *witness);

/* Whether b, with this gap to a triangle's plane, has hardly passed it. */
static inline bool kerf_is_shallow(const kerf_collider *b, double gap) {
    return gap + b->rounding > -0.25 * b->inner_radius;
}

#endif
