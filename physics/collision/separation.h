/* The signed distance between two colliders, and its direction. */
#ifndef KERF_COLLISION_SEPARATION_H
#define KERF_COLLISION_SEPARATION_H

#include "collision/closest.h"

typedef struct kerf_separation {
    kerf_vec3 normal;     /* from a to b */
    double distance;      /* between the surfaces; negative where they overlap */
    kerf_vec3 on_a, on_b; /* on the surfaces */
} kerf_separation;

/* Which gaps count as contact. */
typedef struct kerf_leeway {
    kerf_vec3 path; /* how b is expected to move against a */
    double margin;  /* the gap that counts whatever the path */
    double reach;   /* the greatest that counts, with the path's approach added */
} kerf_leeway;

static inline double kerf_margin_along(const kerf_leeway *leeway, kerf_vec3 normal) {
    return real_min(leeway->margin + real_max(-vec3_dot(leeway->path, normal), 0), leeway->reach);
}

/* `hint` is the normal from a moment ago, or zero. Overlapping colliders keep to the way out that lies nearest to it,
 * so that a body leaves the way it came in. A distance above `reach` is only a lower bound, and has no points. */
kerf_separation kerf_separate(const kerf_collider *a, const kerf_collider *b, kerf_vec3 hint, double reach);

/* The same, sooner if the witness from that moment comes with the hint. It is brought up to date. */
kerf_separation kerf_separate_again(const kerf_collider *a, const kerf_collider *b, kerf_vec3 hint, double reach,
                                    kerf_witness *witness);

/* The gap between the surfaces' extremes along a unit axis from a to b: never more than their distance. */
double kerf_gap_along(const kerf_collider *a, const kerf_collider *b, kerf_vec3 axis);

#endif
