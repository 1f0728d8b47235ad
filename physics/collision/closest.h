/* The closest points of two cores, by the method of Gilbert, Johnson and Keerthi (1988). */
#ifndef KERF_COLLISION_CLOSEST_H
#define KERF_COLLISION_CLOSEST_H

#include "collision/collider.h"

/* The vertices of a and of b that spanned the closest points a moment ago. A search that starts from them seldom needs
 * a second round. Any values are safe, and zeros say that nothing is known. */
typedef struct kerf_witness {
    uint8_t count, of_a[3], of_b[3];
} kerf_witness;

typedef struct kerf_closest {
    kerf_witness witness;
    kerf_vec3 normal; /* from a to b */
    kerf_vec3 on_a, on_b;
    double gap;    /* between the cores along the normal */
    bool on_facet; /* the normal is that of a face, or of two crossing edges */
} kerf_closest;

/* Searches as if b stood `shift` further on, starting from `witness` or else from a unit `guess` at the normal. The
 * result leaves the shift out again. It stops early, with a lower bound, once the gap is sure to pass `enough`. False
 * if the cores overlap. */
bool kerf_closest_find(const kerf_collider *a, const kerf_collider *b, kerf_vec3 shift, kerf_vec3 guess,
                       kerf_witness witness, double enough, kerf_closest *closest);

#endif
