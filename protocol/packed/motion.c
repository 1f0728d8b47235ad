#include "packed/motion.h"

#include <string.h>

#define HOLD_STEPS 0.88  /* 0.978 mm */
#define HOLD_SINE 8.6e-4 /* of half the angle: 0.0986° */
#define ROTATION_UNIT 65536
#define TURN_UNIT 2048 /* a cell's corner is 0.0969° from its centre */

enum { START_LEVEL = 24, PLACE_ORDER = 10, PACE_ORDER = 5, PART_ORDER = 15, LEVEL_ORDER = 4 };

kerf_vec3 kerf_steps_vec3(const int64_t at[3], double steps) {
    return vec3((double)at[0] / steps, (double)at[1] / steps, (double)at[2] / steps);
}

bool kerf_steps_hold(const int64_t at[3], kerf_vec3 truth, double steps) {
    kerf_vec3 error = vec3_sub(vec3_scale(truth, steps), vec3((double)at[0], (double)at[1], (double)at[2]));
    return vec3_length_squared(error) <= HOLD_STEPS * HOLD_STEPS;
}

static int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

/* Three values that are often all zero. */
static void code_rates(kerf_bits *bits, unsigned order, int64_t rates[3], int64_t limit) {
    bool any = kerf_code_flag(bits, rates[0] || rates[1] || rates[2]);
    for (int i = 0; i < 3; i++) rates[i] = any ? kerf_code_signed(bits, order, rates[i]) : 0;
    kerf_bits_bound(bits, rates, 3, limit);
}

static void code_level(kerf_bits *bits, uint32_t *level) {
    uint64_t coded = kerf_code_number(bits, LEVEL_ORDER, *level);
    *level = kerf_bits_expect(bits, coded <= KERF_MAX_LEVEL) ? (uint32_t)coded : 0;
}

/* ---- Points ---- */

kerf_packed_point kerf_point_start(kerf_vec3 truth, kerf_vec3 pace, double steps) {
    kerf_packed_point point = {.level = START_LEVEL};
    kerf_quantize_vec3(truth, steps, point.at);
    kerf_quantize_vec3(pace, steps, point.pace);
    return point;
}

void kerf_code_point(kerf_bits *bits, kerf_packed_point *point, const int64_t near[3]) {
    for (int i = 0; i < 3; i++) point->at[i] = near[i] + kerf_code_signed(bits, PLACE_ORDER, point->at[i] - near[i]);
    kerf_bits_bound(bits, point->at, 3, KERF_MAX_STEPS);
    code_rates(bits, PACE_ORDER, point->pace, 2 * KERF_MAX_STEPS);
    code_rates(bits, 2, point->gain, 4 * KERF_MAX_STEPS);
    point->steady = kerf_code_flag(bits, point->steady);
    code_level(bits, &point->level);
}

void kerf_code_point_step(kerf_bits *bits, kerf_packed_point *point, kerf_vec3 truth, double steps) {
    int64_t at[3], residual[3] = {0};
    for (int i = 0; i < 3; i++) at[i] = point->at[i] + point->pace[i] + (point->steady ? point->gain[i] : 0);
    if (bits->out) {
        kerf_quantize_vec3(truth, steps, residual);
        for (int i = 0; i < 3; i++) residual[i] -= at[i];
    }
    kerf_code_adaptive(bits, &point->level, residual, 3);
    for (int i = 0; i < 3; i++) at[i] += residual[i];
    kerf_bits_bound(bits, at, 3, KERF_MAX_STEPS);

    int64_t gain[3], with = 0, without = 0;
    for (int i = 0; i < 3; i++) {
        gain[i] = at[i] - point->at[i] - point->pace[i];
        with += llabs(gain[i] - point->gain[i]);
        without += llabs(gain[i]);
        point->pace[i] += gain[i];
        point->at[i] = at[i];
    }
    point->steady = 2 * with < without;
    for (int i = 0; i < 3; i++) point->gain[i] = point->steady ? (point->gain[i] + gain[i]) / 2 : gain[i];
}

void kerf_point_rest(kerf_packed_point *point) {
    memset(point->pace, 0, sizeof point->pace);
    memset(point->gain, 0, sizeof point->gain);
    point->steady = false;
}

/* ---- Rotations ---- */

kerf_packed_rotation kerf_rotation_start(kerf_quat truth) {
    kerf_packed_rotation rotation = {.level = START_LEVEL};
    kerf_quantize_vec3(quat_vector(truth), ROTATION_UNIT, rotation.parts);
    rotation.parts[3] = kerf_quantize(truth.w, ROTATION_UNIT);
    return rotation;
}

kerf_quat kerf_rotation_value(const kerf_packed_rotation *rotation) {
    const int64_t *q = rotation->parts;
    if (!(q[0] || q[1] || q[2] || q[3])) return (kerf_quat){0, 0, 0, 1};
    return quat_normalize((kerf_quat){(double)q[0], (double)q[1], (double)q[2], (double)q[3]});
}

/* From where it stands to the truth, the short way, in the world's axes. */
static kerf_quat way_to(const kerf_packed_rotation *rotation, kerf_quat truth) {
    kerf_quat way = quat_multiply(truth, quat_conjugate(kerf_rotation_value(rotation)));
    return way.w < 0 ? (kerf_quat){-way.x, -way.y, -way.z, -way.w} : way;
}

bool kerf_rotation_holds(const kerf_packed_rotation *rotation, kerf_quat truth) {
    return vec3_length_squared(quat_vector(way_to(rotation, truth))) <= HOLD_SINE * HOLD_SINE;
}

bool kerf_rotation_is_worn(const kerf_packed_rotation *rotation) {
    const int64_t *q = rotation->parts, unit = (int64_t)ROTATION_UNIT * ROTATION_UNIT;
    return llabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - unit) > unit / 8;
}

void kerf_code_rotation(kerf_bits *bits, kerf_packed_rotation *rotation) {
    int64_t *q = rotation->parts;
    bool turned = kerf_code_flag(bits, q[0] || q[1] || q[2] || q[3] != ROTATION_UNIT);
    for (int i = 0; i < 4; i++) q[i] = turned ? kerf_code_signed(bits, PART_ORDER, q[i]) : i == 3 ? ROTATION_UNIT : 0;
    kerf_bits_bound(bits, q, 4, INT64_C(2) * ROTATION_UNIT);
    code_rates(bits, PACE_ORDER, rotation->turn, TURN_UNIT);
    code_level(bits, &rotation->level);
}

/* The turn's quaternion is rational, so this needs no square root. */
static void apply_turn(kerf_packed_rotation *rotation) {
    const int64_t *m = rotation->turn, unit = (int64_t)TURN_UNIT * TURN_UNIT;
    int64_t *q = rotation->parts, square = m[0] * m[0] + m[1] * m[1] + m[2] * m[2];
    int64_t x = 2 * m[0] * TURN_UNIT, y = 2 * m[1] * TURN_UNIT, z = 2 * m[2] * TURN_UNIT, w = unit - square;
    const int64_t product[4] = {w * q[0] + x * q[3] + y * q[2] - z * q[1], w * q[1] - x * q[2] + y * q[3] + z * q[0],
                                w * q[2] + x * q[1] - y * q[0] + z * q[3], w * q[3] - x * q[0] - y * q[1] - z * q[2]};
    for (int i = 0; i < 4; i++) q[i] = floor_divide(2 * product[i] + unit + square, 2 * (unit + square));
}

void kerf_code_rotation_step(kerf_bits *bits, kerf_packed_rotation *rotation, kerf_quat truth) {
    int64_t residual[3] = {0};
    if (bits->out) {
        kerf_quat way = way_to(rotation, truth);
        kerf_quantize_vec3(quat_vector(way), TURN_UNIT / (1 + way.w), residual);
        for (int i = 0; i < 3; i++) residual[i] -= rotation->turn[i];
    }
    kerf_code_adaptive(bits, &rotation->level, residual, 3);
    for (int i = 0; i < 3; i++) rotation->turn[i] += residual[i];
    kerf_bits_bound(bits, rotation->turn, 3, TURN_UNIT);
    apply_turn(rotation);
    kerf_bits_bound(bits, rotation->parts, 4, INT64_C(2) * ROTATION_UNIT);
}

void kerf_rotation_rest(kerf_packed_rotation *rotation) { memset(rotation->turn, 0, sizeof rotation->turn); }
