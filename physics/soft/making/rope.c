/* Ropes, which start straight or in a sag. */
#include "base/error.h"
#include "base/memory.h"
#include "math/float_mode.h"
#include "soft/making/soft_shape.h"

enum { BISECTIONS = 100 };

/* A catenary's slope grows evenly along it. `sag` runs from 0 for a straight one to 1 for one that is folded in two. */
static kerf_vec3 heading(uint32_t segment, uint32_t segments, double sag) {
    return vec3_normalize(vec3(1 - sag, sag * (2 * segment + 1.0 - segments) / segments, 0));
}

static double span_of(uint32_t segments, double sag) {
    double span = 0;
    for (uint32_t i = 0; i < segments; i++) span += heading(i, segments, sag).x / segments;
    return span;
}

static double sag_for(uint32_t segments, double span) {
    double low = 0, high = 1;
    for (int i = 0; i < BISECTIONS && span < 1 && high - low > 1e-12; i++)
        *(span_of(segments, (low + high) / 2) > span ? &low : &high) = (low + high) / 2;
    return low;
}

/* What is left over at the far end, as in a rope that is too short, is shared by all the segments. */
static void hang(kerf_vec3 from, kerf_vec3 to, uint32_t segments, double length, kerf_vec3 *points) {
    double distance = vec3_distance(from, to), sag = sag_for(segments, distance / length);
    kerf_vec3 along = distance > 0 ? vec3_normalize(vec3_sub(to, from)) : vec3(1, 0, 0);
    kerf_vec3 up = vec3_reject(vec3(0, 1, 0), along);
    up = vec3_length(up) > 1e-6 ? vec3_normalize(up) : vec3(1, 0, 0);
    points[0] = VEC3_ZERO;
    for (uint32_t i = 0; i < segments; i++) {
        kerf_vec3 step = vec3_scale(heading(i, segments, sag), length / segments);
        points[i + 1] = vec3_add_scaled(vec3_add_scaled(points[i], along, step.x), up, step.y);
    }
    kerf_vec3 left = vec3_sub(vec3_sub(to, from), points[segments]);
    for (uint32_t i = 0; i <= segments; i++)
        points[i] = vec3_add(from, vec3_add_scaled(points[i], left, (double)i / segments));
}

KERF_IN_FLOAT_MODE static kerf_status make_rope(kerf_vec3 from, kerf_vec3 to, uint32_t segments, double length,
                                                kerf_soft_shape **shape, kerf_error *error) {
    KERF_TRY(kerf_check_vector(from, KERF_MAX_COORDINATE, "from", error));
    KERF_TRY(kerf_check_vector(to, KERF_MAX_COORDINATE, "to", error));
    KERF_TRY(kerf_check_range(segments, 1, KERF_MAX_PARTICLES - 1, "segments", error));
    double distance = vec3_distance(from, to);
    if (distance > KERF_MAX_SOFT_SIZE)
        return kerf_fail(error, KERF_TOO_LARGE, "to", "lies %g m from `from`, and the limit is %g", distance,
                         KERF_MAX_SOFT_SIZE);
    if (length == 0 && distance < KERF_MIN_SIZE)
        return kerf_fail(error, KERF_INVALID, "to", "is the same as `from`, so the rope needs a `length`");
    if (length == 0) length = distance;
    KERF_TRY(kerf_check_range(length, KERF_MIN_SIZE, KERF_MAX_SOFT_SIZE, "length", error));

    kerf_vec3 *points = KERF_NEW(kerf_vec3, (size_t)segments + 1);
    hang(from, to, segments, length, points);
    kerf_soft_body *body = &(*shape = kerf_soft_shape_start(KERF_FORM_ROPE, points, (size_t)segments + 1))->body;
    free(points);
    for (uint32_t i = 0; i <= segments; i++)
        body->particles.items[i].rest = (vec3f){(float)(length * ((double)i / segments - 0.5)), 0, 0};
    for (uint32_t i = 0; i < segments; i++)
        kerf_array_push(body->segments, (kerf_segment){.particles = {i, i + 1}, .length = (float)(length / segments)});
    kerf_soft_spread_mass(body, 1);
    return KERF_OK;
}

kerf_status kerf_soft_shape_rope(kerf_vec3 from, kerf_vec3 to, uint32_t segments, double length,
                                 kerf_soft_shape **shape, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, make_rope(from, to, segments, length, shape, error));
}
