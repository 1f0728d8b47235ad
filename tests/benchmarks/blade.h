/* The blade that the benchmarks' games swing. */
#ifndef KERF_BENCH_BLADE_H
#define KERF_BENCH_BLADE_H

#include "support/random.h"

/* A square about a point, at any angle. It cuts all that it reaches across. */
static inline void square_blade(random_stream *random, kerf_vec3 at, double width, kerf_vec3 corners[4]) {
    kerf_vec3 normal = random_direction(random), side = vec3_scale(vec3_perpendicular(normal), width / 2);
    kerf_vec3 up = vec3_cross(normal, side);
    for (int i = 0; i < 4; i++)
        corners[i] = vec3_add_scaled(vec3_add_scaled(at, side, i % 3 ? 1 : -1), up, i < 2 ? -1 : 1);
}

#endif
