/* Whether two solids touch or overlap, and so belong to one piece. */
#ifndef KERF_CUTTING_TOUCH_H
#define KERF_CUTTING_TOUCH_H

#include "geometry/solid.h"

/* A solid where it stands in a shape. */
typedef struct kerf_placed_solid {
    kerf_solid *solid;
    kerf_pose pose;
    kerf_bounds bounds; /* in the shape's frame, and grown by its kerf_touch_margin */
} kerf_placed_solid;

/* Two solids touch if the gap between them is within their two margins. */
double kerf_touch_margin(const kerf_solid *solid);

bool kerf_solids_touch(const kerf_placed_solid *a, const kerf_placed_solid *b, kerf_arena *scratch);
/* With no margin to speak of. */
bool kerf_solids_meet(const kerf_placed_solid *a, const kerf_placed_solid *b, kerf_arena *scratch);

#endif
