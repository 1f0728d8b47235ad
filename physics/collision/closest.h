/* The closest points of two cores, by the method of Gilbert, Johnson and Keerthi (1988). */
#ifndef KERF_COLLISION_CLOSEST_H
#define KERF_COLLISION_CLOSEST_H

#include "collision/collider.h"

typedef struct kerf_closest {
    kerf_vec3 normal; /* from a to b */
    kerf_vec3 on_a, on_b;
    double gap;    /* between the cores along the normal */
    bool on_facet; /* the normal is that of a face, or of two crossing edges */
} kerf_closest;

/* Searches as if b stood `shift` further on, starting from a unit `guess` at the normal. The result leaves the shift
 * out again. It stops early, with a lower bound, once the gap is sure to pass `enough`. False if the cores overlap. */
bool kerf_closest_find(const kerf_collider *a, const kerf_collider *b, kerf_vec3 shift, kerf_vec3 guess, double enough,
                       kerf_closest *closest);

#endif
