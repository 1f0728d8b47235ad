/* A point and a rotation that move from snapshot to snapshot: their whole-number state, and how each step is predicted
 * and coded. Both ends keep the same state. Only a writer reads `truth`. */
#ifndef KERF_PACKED_MOTION_H
#define KERF_PACKED_MOTION_H

#include "packed/bits.h"

#define KERF_POSITION_STEPS 900.0 /* in a metre: a cell's corner is 0.962 mm from its centre */
#define KERF_MAX_STEPS (INT64_C(1) << 42)

typedef struct kerf_packed_point {
    int64_t at[3];
    int64_t pace[3]; /* the last change of `at` */
    int64_t gain[3]; /* the recent change of `pace` */
    uint32_t level;
    bool steady; /* whether `gain` is expected to go on */
} kerf_packed_point;

typedef struct kerf_packed_rotation {
    int64_t parts[4]; /* a quaternion about 65536 long */
    int64_t turn[3];  /* the last step, as modified Rodrigues parameters times 2048 */
    uint32_t level;
} kerf_packed_rotation;

/* Rounds to the nearest step, within what the format holds. */
static inline int64_t kerf_quantize(double value, double steps) {
    double limit = (double)KERF_MAX_STEPS, raised = real_clamp(value * steps, -limit, limit) + 0.5;
    int64_t whole = (int64_t)raised; /* cheaper than floor */
    return whole - ((double)whole > raised);
}

static inline void kerf_quantize_vec3(kerf_vec3 value, double steps, int64_t out[3]) {
    out[0] = kerf_quantize(value.x, steps);
    out[1] = kerf_quantize(value.y, steps);
    out[2] = kerf_quantize(value.z, steps);
}

kerf_vec3 kerf_steps_vec3(const int64_t at[3], double steps);
/* Whether `at` may go on standing for the truth. */
bool kerf_steps_hold(const int64_t at[3], kerf_vec3 truth, double steps);

/* `pace` is how far it is expected to go by the next snapshot. */
kerf_packed_point kerf_point_start(kerf_vec3 truth, kerf_vec3 pace, double steps);
/* Its whole state, with its place measured from `near`. */
void kerf_code_point(kerf_bits *bits, kerf_packed_point *point, const int64_t near[3]);
void kerf_code_point_step(kerf_bits *bits, kerf_packed_point *point, kerf_vec3 truth, double steps);
void kerf_point_rest(kerf_packed_point *point);

kerf_packed_rotation kerf_rotation_start(kerf_quat truth);
kerf_quat kerf_rotation_value(const kerf_packed_rotation *rotation);
bool kerf_rotation_holds(const kerf_packed_rotation *rotation, kerf_quat truth);
/* Whether rounding has changed its length so much that it must be started anew. */
bool kerf_rotation_is_worn(const kerf_packed_rotation *rotation);
void kerf_code_rotation(kerf_bits *bits, kerf_packed_rotation *rotation);
void kerf_code_rotation_step(kerf_bits *bits, kerf_packed_rotation *rotation, kerf_quat truth);
void kerf_rotation_rest(kerf_packed_rotation *rotation);

/* Fails the reader, and zeroes them, unless all are within `limit` of zero. */
static inline void kerf_bits_bound(kerf_bits *bits, int64_t *values, size_t count, int64_t limit) {
    bool within = !bits->failed;
    for (size_t i = 0; i < count; i++) within &= (uint64_t)values[i] + (uint64_t)limit <= 2 * (uint64_t)limit;
    for (size_t i = 0; !within && i < count; i++)
        if (!kerf_bits_expect(bits, values[i] >= -limit && values[i] <= limit)) values[i] = 0;
}

#endif
