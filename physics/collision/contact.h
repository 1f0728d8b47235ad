/* The patches in which two whole shapes touch, or are about to. */
#ifndef KERF_COLLISION_CONTACT_H
#define KERF_COLLISION_CONTACT_H

#include "collision/patch.h"

/* Between two bodies. Past it, those with the widest gaps are left out. */
#define KERF_MAX_PATCHES 12

typedef struct kerf_contact_query {
    kerf_placed a, b;     /* only a may be a level */
    kerf_vec3 hint;       /* the last result's axis, or zero */
    kerf_witness witness; /* the last result's, or zeros */
    kerf_leeway leeway;
    bool smooth_rims; /* a may be one tile among others */
    bool siblings;    /* they may have been parted by a cut */
} kerf_contact_query;

typedef struct kerf_contact {
    kerf_patch patches[KERF_MAX_PATCHES];
    uint32_t count;
    double clearance; /* nothing that the patches leave out is nearer than this */
    /* Of two convex shapes, and otherwise zeros. With no patch, the clearance holds along the axis. */
    kerf_vec3 axis;
    kerf_witness witness;
} kerf_contact;

typedef struct kerf_found_patch {
    kerf_patch patch;
    double gap;
    bool on_edge;   /* of a level */
    kerf_vec3 on_a; /* if so, where */
    uint32_t element_a, element_b;
} kerf_found_patch;

/* One thread's working storage. A zeroed one is ready. */
typedef struct kerf_collision_scratch {
    kerf_indices of_a, of_b;
    KERF_ARRAY(kerf_found_patch) found;
    KERF_ARRAY(kerf_patch_point) points;
} kerf_collision_scratch;

void kerf_collision_scratch_free(kerf_collision_scratch *scratch);

/* Lists in `scratch->of_b` the convexes of b that may come within `reach` of a. */
void kerf_convexes_near(const kerf_placed *a, const kerf_placed *b, double reach, kerf_collision_scratch *scratch);

void kerf_contact_find(const kerf_contact_query *query, kerf_collision_scratch *scratch, kerf_contact *contact);

#endif
