/* The promise of packed snapshots: 1 mm and 0.1°. */
#ifndef KERF_TESTS_CLOSENESS_H
#define KERF_TESTS_CLOSENESS_H

#include "support/check.h"

static inline double degrees_between(kerf_quat a, kerf_quat b) {
    double sine = vec3_length(quat_vector(quat_multiply(a, quat_conjugate(b))));
    return 2 * asin(real_min(sine, 1)) * 180 / 3.14159265358979323846;
}

#define assert_place_is_close(shown, truth) assert_vec3_near(shown, truth, 0.001)
#define assert_turn_is_close(shown, truth) assert_below(degrees_between(shown, truth), 0.1)

#endif
