#include "export/curve.h"

#include "base/memory.h"
#include "math/vector.h"

#include <string.h>

#define RADIANS_IN_A_METRE 1.75 /* so that 1 mm goes with 0.1° */

enum { UNSETTLED_KEYS = 64 };

static kerf_vec3 point_of(const float *values) { return vec3(values[0], values[1], values[2]); }

/* As glTF's players blend them. */
static kerf_quat slerp(kerf_quat a, kerf_quat b, double share) {
    double cosine = quat_dot(a, b), angle = acos(real_min(fabs(cosine), 1));
    double own = angle > 1e-4 ? sin((1 - share) * angle) : 1 - share, other = angle > 1e-4 ? sin(share * angle) : share;
    if (cosine < 0) other = -other;
    return quat_normalize((kerf_quat){a.x * own + b.x * other, a.y * own + b.y * other, a.z * own + b.z * other,
                                      a.w * own + b.w * other});
}

/* In metres, by which a key lies off the way between two others. */
static double stray(const kerf_curve *curve, size_t first, size_t key, size_t last) {
    const double *ticks = curve->ticks.items;
    const float *from = kerf_curve_key(curve, first), *at = kerf_curve_key(curve, key),
                *to = kerf_curve_key(curve, last);
    double share = (ticks[key] - ticks[first]) / (ticks[last] - ticks[first]), worst = 0;
    size_t end = 3 * curve->point_count;
    for (size_t i = 0; i < end; i += 3) {
        kerf_vec3 guess = vec3_lerp(point_of(from + i), point_of(to + i), share);
        worst = real_max(worst, vec3_length_squared(vec3_sub(guess, point_of(at + i))));
    }
    if (!curve->turns) return sqrt(worst);
    kerf_quat guess = slerp(quat_widen(from + end), quat_widen(to + end), share);
    double angle = 2 * vec3_length(quat_vector(quat_multiply(guess, quat_conjugate(quat_widen(at + end)))));
    return real_max(sqrt(worst), angle / RADIANS_IN_A_METRE);
}

/* A split near the middle bounds the depth, and so the time, whatever the curve. */
static void choose(const kerf_curve *curve, size_t first, size_t last, bool *kept) {
    size_t furthest = first, margin = (last - first) / 8;
    double most = curve->tolerance;
    for (size_t key = first + 1; key < last; key++) {
        double distance = stray(curve, first, key, last);
        if (distance <= most) continue;
        most = distance;
        furthest = key;
    }
    if (furthest == first) return;
    if (last - first > UNSETTLED_KEYS && (furthest < first + margin || furthest > last - margin))
        furthest = first + (last - first) / 2;
    kept[furthest - curve->settled] = true;
    choose(curve, first, furthest, kept);
    choose(curve, furthest, last, kept);
}

void kerf_curve_settle(kerf_curve *curve) {
    size_t count = curve->ticks.count, first = curve->settled, width = kerf_curve_width(curve);
    if (count < first + 3) return;
    bool *kept = KERF_NEW(bool, count - first);
    kept[count - 1 - first] = true;
    choose(curve, first, count - 1, kept);
    for (size_t key = first + 1; key < count; key++) {
        if (!kept[key - first]) continue;
        curve->ticks.items[++curve->settled] = curve->ticks.items[key];
        memmove(kerf_curve_key(curve, curve->settled), kerf_curve_key(curve, key), width * sizeof(float));
    }
    free(kept);
    curve->ticks.count = curve->settled + 1;
    curve->values.count = curve->ticks.count * width;
}

static float *add_key(kerf_curve *curve, double tick) {
    kerf_array_push(curve->ticks, tick);
    kerf_array_resize(curve->values, curve->ticks.count * kerf_curve_width(curve));
    return kerf_curve_key(curve, curve->ticks.count - 1);
}

void kerf_curve_add(kerf_curve *curve, double tick, double still_until, const float *values) {
    size_t width = kerf_curve_width(curve), count = curve->ticks.count;
    if (count && memcmp(kerf_curve_key(curve, count - 1), values, width * sizeof *values) == 0) return;
    if (count && curve->ticks.items[count - 1] < still_until) {
        float *copy = add_key(curve, still_until);
        memcpy(copy, copy - width, width * sizeof *copy);
    }
    float *key = memcpy(add_key(curve, tick), values, width * sizeof *values);
    if (count && curve->turns) { /* not every player takes the short way by itself */
        float *rotation = key + width - 4;
        bool far = quat_dot(quat_widen(rotation), quat_widen(rotation - width)) < 0;
        for (size_t i = 0; far && i < 4; i++) rotation[i] = -rotation[i];
    }
    if (curve->ticks.count > curve->settled + UNSETTLED_KEYS) kerf_curve_settle(curve);
}

void kerf_curve_coarsen(kerf_curve *curve, double factor) {
    curve->tolerance *= factor;
    curve->settled = 0;
    kerf_curve_settle(curve);
}

void kerf_curve_free(kerf_curve *curve) {
    kerf_array_free(curve->ticks);
    kerf_array_free(curve->values);
}
