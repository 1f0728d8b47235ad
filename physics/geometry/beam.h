/* A box that moves along a line: what trees are searched with, for rays and for swept shapes. */
#ifndef KERF_GEOMETRY_BEAM_H
#define KERF_GEOMETRY_BEAM_H

#include "math/bounds.h"

typedef struct kerf_beam {
    kerf_vec3 origin, half;
    kerf_vec3 inverse; /* of each of the direction's components */
    double length;     /* a search may shorten it as it goes */
} kerf_beam;

/* Is told of each item that a beam may meet. */
typedef void kerf_beam_visit(void *context, uint32_t item);

/* Finite, so that no product with it is a NaN. */
static inline double beam_inverse(double component) { return fabs(component) > 1e-100 ? 1 / component : 1e100; }

/* The box is grown by more than rounding can lose. The direction has unit length, or is zero with a length of 0. */
static inline kerf_beam beam_of(kerf_bounds start, kerf_vec3 direction, double length) {
    kerf_vec3 origin = bounds_center(start);
    double rounding = 1e-5 + 1e-14 * vec3_largest(vec3_abs(origin));
    return (kerf_beam){origin, vec3_add(bounds_half(start), vec3_splat(rounding)),
                       vec3(beam_inverse(direction.x), beam_inverse(direction.y), beam_inverse(direction.z)), length};
}

/* How far the beam goes before it meets the bounds: more than its length if it doesn't. */
static inline double beam_entry(const kerf_beam *beam, kerf_bounds bounds) {
    kerf_vec3 low = vec3_mul(vec3_sub(vec3_sub(bounds.low, beam->origin), beam->half), beam->inverse);
    kerf_vec3 high = vec3_mul(vec3_add(vec3_sub(bounds.high, beam->origin), beam->half), beam->inverse);
    double entry = real_max(vec3_largest(vec3_min(low, high)), 0);
    return entry <= -vec3_largest(vec3_negate(vec3_max(low, high))) ? entry : HUGE_VAL;
}

static inline bool beam_meets(const kerf_beam *beam, kerf_bounds bounds) {
    return beam_entry(beam, bounds) <= beam->length;
}

#endif
