/* Points, and perhaps a rotation, over time: keys between which a player blends. Those that it would guess are dropped,
 * as Douglas and Peucker (1973) drop the points of a line. */
#ifndef KERF_EXPORT_CURVE_H
#define KERF_EXPORT_CURVE_H

#include "base/array.h"

#include <stdbool.h>

/* Zero it, and set the first three. */
typedef struct kerf_curve {
    size_t point_count;
    bool turns;       /* whether each key ends with a quaternion */
    double tolerance; /* metres; a rotation may stray by as many radians, times 1.75 */
    KERF_ARRAY(double) ticks;
    KERF_ARRAY(float) values;
    size_t settled; /* the keys before this have been thinned */
} kerf_curve;

static inline size_t kerf_curve_width(const kerf_curve *curve) {
    return 3 * curve->point_count + (curve->turns ? 4 : 0);
}
static inline float *kerf_curve_key(const kerf_curve *curve, size_t key) {
    return curve->values.items + key * kerf_curve_width(curve);
}

/* Adds a key after the last. Until the tick `still_until`, if that is later, it stays as it was. */
void kerf_curve_add(kerf_curve *curve, double tick, double still_until, const float *values);
/* Thins what has not been. */
void kerf_curve_settle(kerf_curve *curve);
/* Multiplies its tolerance, and thins all of it again. */
void kerf_curve_coarsen(kerf_curve *curve, double factor);
void kerf_curve_free(kerf_curve *curve);

#endif
