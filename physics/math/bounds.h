/* Axis-aligned boxes: exact ones in doubles, and compact ones in floats for trees. */
#ifndef KERF_MATH_BOUNDS_H
#define KERF_MATH_BOUNDS_H

#include "math/matrix.h"

typedef struct kerf_bounds {
    kerf_vec3 low, high;
} kerf_bounds;

#define BOUNDS_EMPTY ((kerf_bounds){{1e300, 1e300, 1e300}, {-1e300, -1e300, -1e300}})

static inline kerf_bounds bounds_around(kerf_vec3 center, kerf_vec3 half) {
    return (kerf_bounds){vec3_sub(center, half), vec3_add(center, half)};
}

static inline kerf_bounds bounds_with(kerf_bounds a, kerf_vec3 p) {
    return (kerf_bounds){vec3_min(a.low, p), vec3_max(a.high, p)};
}
static inline kerf_bounds bounds_union(kerf_bounds a, kerf_bounds b) {
    return (kerf_bounds){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}
static inline kerf_vec3 bounds_center(kerf_bounds a) { return vec3_scale(vec3_add(a.low, a.high), 0.5); }
static inline kerf_vec3 bounds_half(kerf_bounds a) { return vec3_scale(vec3_sub(a.high, a.low), 0.5); }

static inline kerf_bounds bounds_grown(kerf_bounds a, double margin) {
    return (kerf_bounds){vec3_sub(a.low, vec3_splat(margin)), vec3_add(a.high, vec3_splat(margin))};
}

/* All that the box covers as it moves by `path`. */
static inline kerf_bounds bounds_swept(kerf_bounds a, kerf_vec3 path) {
    return (kerf_bounds){vec3_add(a.low, vec3_min(path, VEC3_ZERO)), vec3_add(a.high, vec3_max(path, VEC3_ZERO))};
}

static inline bool bounds_overlap(kerf_bounds a, kerf_bounds b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/* The box around a box that has been turned, then moved. */
static inline kerf_bounds bounds_placed(kerf_bounds a, const mat3 *rotation, kerf_vec3 position) {
    mat3 spread = {vec3_abs(rotation->x), vec3_abs(rotation->y), vec3_abs(rotation->z)};
    return bounds_around(vec3_add(position, mat3_apply(rotation, bounds_center(a))),
                         mat3_apply(&spread, bounds_half(a)));
}

typedef struct kerf_box {
    vec3f low, high;
} kerf_box;

/* Rounds outwards, so that the box holds the bounds. */
static inline kerf_box box_from_bounds(kerf_bounds a) {
    const double two_steps = 0x1p-22;
    return (kerf_box){vec3_narrow(vec3_add_scaled(a.low, vec3_abs(a.low), -two_steps)),
                      vec3_narrow(vec3_add_scaled(a.high, vec3_abs(a.high), two_steps))};
}

static inline kerf_bounds box_bounds(kerf_box a) { return (kerf_bounds){vec3_widen(a.low), vec3_widen(a.high)}; }

static inline float float_min(float a, float b) { return a < b ? a : b; }
static inline float float_max(float a, float b) { return a > b ? a : b; }

static inline kerf_box box_union(kerf_box a, kerf_box b) {
    return (kerf_box){{float_min(a.low.x, b.low.x), float_min(a.low.y, b.low.y), float_min(a.low.z, b.low.z)},
                      {float_max(a.high.x, b.high.x), float_max(a.high.y, b.high.y), float_max(a.high.z, b.high.z)}};
}

static inline double box_girth(kerf_box box) {
    return (box.high.x - box.low.x) + (box.high.y - box.low.y) + (box.high.z - box.low.z);
}

/* Without branches: in a tree, each comparison is a coin toss. */
static inline bool box_overlap(const kerf_box *a, const kerf_box *b) {
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) & (b->low.y <= a->high.y) &
           (a->low.z <= b->high.z) & (b->low.z <= a->high.z);
}

static inline bool box_holds(const kerf_box *outer, const kerf_box *inner) {
    return outer->low.x <= inner->low.x && outer->low.y <= inner->low.y && outer->low.z <= inner->low.z &&
           inner->high.x <= outer->high.x && inner->high.y <= outer->high.y && inner->high.z <= outer->high.z;
}

#endif
