#include "collision/separation.h"

enum { MAX_DESCENTS = 8 };

static double core_gap(const kerf_collider *a, const kerf_collider *b, kerf_vec3 axis) {
    return vec3_dot(vec3_sub(kerf_support(b, vec3_negate(axis)), kerf_support(a, axis)), axis);
}

double kerf_gap_along(const kerf_collider *a, const kerf_collider *b, kerf_vec3 axis) {
    return core_gap(a, b, axis) - a->rounding - b->rounding;
}

static void try_axis(kerf_closest *best, kerf_vec3 axis, double gap) {
    if (gap <= best->gap) return;
    best->normal = axis;
    best->gap = gap;
}

static void try_faces(kerf_closest *best, const kerf_collider *owner, const kerf_collider *other, double sign) {
    for (uint32_t face = 0, count = kerf_face_count(owner); face < count; face++) {
        kerf_plane plane = kerf_face_plane(owner, face);
        if (plane_distance(plane, other->center) <= best->gap) continue;
        double gap = plane_distance(plane, kerf_support(other, vec3_negate(plane.normal)));
        try_axis(best, vec3_scale(plane.normal, sign), gap);
    }
}

/* Cores with an axis have a way out across it, which no face gives. */
static void try_across(kerf_closest *best, const kerf_collider *a, const kerf_collider *b, const kerf_collider *owner) {
    if (owner->core != KERF_CORE_SEGMENT && owner->core != KERF_CORE_CYLINDER) return;
    kerf_vec3 offset = vec3_sub(b->center, a->center), axis = vec3_cross(a->axis, b->axis);
    if (vec3_length_squared(axis) < 1e-6) axis = vec3_reject(offset, owner->axis);
    axis = vec3_length_squared(axis) > 1e-18 ? vec3_normalize(axis) : vec3_perpendicular(owner->axis);
    if (vec3_dot(axis, offset) < 0) axis = vec3_negate(axis);
    try_axis(best, axis, core_gap(a, b, axis));
}

/* Finds a least depth of two overlapping cores. Drawn apart along the best axis so far until they just clear each
 * other, their closest points give an axis that is no deeper. A few rounds end on a face or on two crossing edges. */
static void descend(const kerf_collider *a, const kerf_collider *b, double clearance, kerf_closest *best) {
    for (int round = 0; round < MAX_DESCENTS; round++) {
        kerf_vec3 axis = best->normal;
        double shift = real_max(clearance - best->gap, 0);
        kerf_closest next;
        if (!kerf_closest_find(a, b, vec3_scale(axis, shift), axis, best->witness, HUGE_VAL, &next)) {
            if (round) return;
            best->on_b = kerf_support(b, vec3_negate(axis));
            best->on_a = vec3_add_scaled(best->on_b, axis, -best->gap);
            return;
        }
        *best = next;
        double sidestep = shift * vec3_distance(axis, next.normal);
        if (sidestep < (next.on_facet ? 0.2 : 1e-3) * clearance) return;
    }
}

kerf_separation kerf_separate(const kerf_collider *a, const kerf_collider *b, kerf_vec3 hint, double reach) {
    return kerf_separate_again(a, b, hint, reach, &(kerf_witness){0});
}

kerf_separation kerf_separate_again(const kerf_collider *a, const kerf_collider *b, kerf_vec3 hint, double reach,
                                    kerf_witness *witness) {
    bool hinted = !vec3_is_zero(hint);
    kerf_vec3 axis = vec3_normalize(hinted ? hint : vec3_sub(b->center, a->center));
    if (vec3_is_zero(axis)) axis = vec3(0, 1, 0);
    double rounding = a->rounding + b->rounding;
    kerf_closest best = {.normal = axis, .gap = core_gap(a, b, axis), .witness = *witness};
    if (best.gap > reach + rounding) return (kerf_separation){.normal = axis, .distance = best.gap - rounding};

    double thickness = a->convex ? real_min(a->inner_radius, b->inner_radius) : b->inner_radius;
    double clearance = real_clamp(0.01 * thickness, 1e-6, 1e-3);
    bool shallow = hinted && best.gap < clearance && best.gap > -0.25 * thickness;
    if (shallow) {
        descend(a, b, clearance, &best);
    } else if (!kerf_closest_find(a, b, VEC3_ZERO, axis, *witness, reach + rounding, &best)) {
        try_faces(&best, a, b, 1);
        try_faces(&best, b, a, -1);
        try_across(&best, a, b, a);
        try_across(&best, a, b, b);
        descend(a, b, clearance, &best);
    } else if (best.gap < 0.01 * clearance) {
        /* Points so close give a poor direction. */
        best.gap = core_gap(a, b, best.normal);
        try_faces(&best, a, b, 1);
        try_faces(&best, b, a, -1);
        descend(a, b, clearance, &best);
    }
    *witness = best.witness;
    return (kerf_separation){.normal = best.normal,
                             .distance = best.gap - rounding,
                             .on_a = vec3_add_scaled(best.on_a, best.normal, a->rounding),
                             .on_b = vec3_add_scaled(best.on_b, best.normal, -b->rounding)};
}
