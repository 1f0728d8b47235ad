/* Where convex forms touch a shape, as they stand or as they move along a line. Nothing here allocates. */
#ifndef KERF_QUERIES_CAST_H
#define KERF_QUERIES_CAST_H

#include "collision/collider.h"

typedef struct kerf_touch {
    double travel;
    double gap;              /* between the surfaces there; negative where they overlap */
    kerf_vec3 point, normal; /* on the target, and out of it */
    uint32_t part;           /* of the target */
} kerf_touch;

/* Finds the target's element with the least gap to the mover, if that is below `touch->gap`. */
bool kerf_nearest(const kerf_placed *target, const kerf_collider *mover, kerf_touch *touch);

/* Finds where the mover first comes to `gap` from the target, if it travels no more than `touch->travel` along a unit
 * direction. What it only grazes, or moves away from, is no hit: so it slides over seams, and can leave an overlap. */
bool kerf_cast(const kerf_placed *target, const kerf_collider *mover, kerf_vec3 direction, double gap,
               kerf_touch *touch);

/* The same two for all the convexes of a shape. */
bool kerf_shape_nearest(const kerf_placed *target, const kerf_placed *mover, kerf_touch *touch);
bool kerf_shape_cast(const kerf_placed *target, const kerf_placed *mover, kerf_vec3 direction, kerf_touch *touch);

#endif
