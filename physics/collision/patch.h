/* A contact patch: up to four points that share a normal, found by clipping one collider's feature to the other's. */
#ifndef KERF_COLLISION_PATCH_H
#define KERF_COLLISION_PATCH_H

#include "collision/separation.h"

#define KERF_PATCH_POINTS 4

typedef struct kerf_patch_point {
    kerf_vec3 position; /* on b's surface */
    double gap;
} kerf_patch_point;

typedef struct kerf_patch {
    kerf_vec3 normal; /* from a to b */
    kerf_vec3 lead;   /* how far b moves before the two meet with this normal */
    double roundness; /* the radius of what rolls; 0 if neither is round */
    uint32_t part_a, part_b;
    uint32_t count;
    kerf_patch_point points[KERF_PATCH_POINTS];
} kerf_patch;

/* The points around a separation whose gaps are within `margin`. There is always at least one. */
void kerf_patch_around(const kerf_collider *a, const kerf_collider *b, const kerf_separation *separation, double margin,
                       kerf_patch *patch);

/* The points of b that lie over the face of a with this normal, within `margin`. There may be none. */
void kerf_patch_over_face(const kerf_collider *a, const kerf_collider *b, kerf_vec3 normal, double margin,
                          kerf_patch *patch);

/* Gives the patch those of the points that carry it best: the deepest, and the widest spread of the rest. */
void kerf_patch_choose(kerf_patch *patch, const kerf_patch_point *points, size_t count);

double kerf_patch_gap(const kerf_patch *patch);

#endif
