/* What a cut is made with: an endless plane, or the flat area that a stroke has swept. */
#ifndef KERF_CUTTING_BLADE_H
#define KERF_CUTTING_BLADE_H

#include "math/bounds.h"

enum { KERF_MAX_BLADE_CORNERS = 4, KERF_MAX_LEAF_SIDES = 2 * KERF_MAX_BLADE_CORNERS };

typedef struct kerf_blade {
    kerf_plane plane;
    kerf_vec3 corners[KERF_MAX_BLADE_CORNERS]; /* in the plane, counter-clockwise from in front */
    uint32_t corner_count;                     /* 0 for an endless one */
    double reach;                              /* how far it is grown on every side in its plane; below 0, shrunk */
    double width;                              /* of the slot that it burns, half to each side; or 0 */
} kerf_blade;

static inline kerf_blade kerf_blade_endless(kerf_plane plane) { return (kerf_blade){.plane = plane}; }

/* From 3 or 4 corners, in the plane that fits them best. Four whose sides cross are put in order.
 * Returns false if they lie on one line. */
bool kerf_blade_make(const kerf_vec3 *corners, size_t count, kerf_blade *blade);
/* The blade as it is seen from a frame. */
kerf_blade kerf_blade_within(const kerf_blade *blade, kerf_pose frame);
/* Holds all that it can reach. An endless blade's is all of space. */
kerf_bounds kerf_blade_bounds(const kerf_blade *blade);

/* A convex prism along the blade's normal: all that lies behind each of its sides. */
typedef struct kerf_leaf {
    kerf_plane sides[KERF_MAX_LEAF_SIDES];
    uint32_t side_count; /* 0 for an endless blade */
} kerf_leaf;

/* What a blade covers, with its reach: one leaf or, if it has a notch, two that overlap. */
typedef struct kerf_swath {
    kerf_leaf leaves[2];
    uint32_t leaf_count;
} kerf_swath;

kerf_swath kerf_blade_swath(const kerf_blade *blade);

/* These look along the blade's normal: the distance from its plane doesn't count. */
bool kerf_swath_covers(const kerf_swath *swath, kerf_vec3 point);

/* Part of a segment, in fractions of the way along it. */
typedef struct kerf_stretch {
    double from, to;
} kerf_stretch;

/* Finds the parts of a segment that are covered, in order. Returns how many: at most 2. */
size_t kerf_swath_stretches(const kerf_swath *swath, kerf_vec3 from, kerf_vec3 to, kerf_stretch stretches[2]);
bool kerf_swath_covers_segment(const kerf_swath *swath, kerf_vec3 from, kerf_vec3 to);

/* False only if the blade, with its width, surely misses the bounds. */
bool kerf_blade_may_meet(const kerf_blade *blade, kerf_bounds bounds);

#endif
