#include "collision/triangle.h"

static kerf_vec3 nearest_on_segment(kerf_vec3 from, kerf_vec3 to, kerf_vec3 point) {
    kerf_vec3 along = vec3_sub(to, from);
    double square = vec3_length_squared(along);
    double share = square > 0 ? real_clamp(vec3_dot(vec3_sub(point, from), along) / square, 0, 1) : 0;
    return vec3_add_scaled(from, along, share);
}

/* A bit for each edge that the point lies on or beyond, seen along the normal. */
static unsigned edges_passed(const kerf_vec3 corners[3], kerf_vec3 normal, kerf_vec3 point) {
    unsigned passed = 0;
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 edge = vec3_sub(corners[k < 2 ? k + 1 : 0], corners[k]);
        passed |= (unsigned)!(vec3_dot(vec3_cross(edge, vec3_sub(point, corners[k])), normal) > 0) << k;
    }
    return passed;
}

kerf_vec3 kerf_triangle_nearest(const kerf_vec3 corners[3], kerf_vec3 normal, kerf_vec3 point) {
    kerf_vec3 nearest = vec3_add_scaled(point, normal, vec3_dot(vec3_sub(corners[0], point), normal));
    double least = HUGE_VAL;
    for (unsigned passed = edges_passed(corners, normal, point); passed; passed &= passed - 1) {
        int k = __builtin_ctz(passed);
        kerf_vec3 on_edge = nearest_on_segment(corners[k], corners[k < 2 ? k + 1 : 0], point);
        double square = vec3_length_squared(vec3_sub(point, on_edge));
        nearest = square < least ? on_edge : nearest;
        least = real_min(square, least);
    }
    return nearest;
}

static bool stays_clear(const kerf_separation *found, kerf_vec3 path, double margin, double reach) {
    return found->distance > real_min(margin + real_max(-vec3_dot(path, found->normal), 0), reach);
}

/* From a point of the triangle that is its furthest along the normal, to b's furthest against it. */
static kerf_separation gap_from(kerf_vec3 on_triangle, kerf_vec3 normal, const kerf_collider *b) {
    kerf_vec3 on_b = vec3_add_scaled(kerf_support(b, vec3_negate(normal)), normal, -b->rounding);
    double distance = vec3_dot(vec3_sub(on_b, on_triangle), normal);
    return (kerf_separation){normal, distance, vec3_add_scaled(on_b, normal, -distance), on_b};
}

bool kerf_triangle_separates(const kerf_collider *triangle, const kerf_collider *b, kerf_vec3 side, kerf_vec3 path,
                             double margin, double reach, kerf_separation *found) {
    const kerf_vec3 *corners = triangle->corners;
    kerf_separation face = *found = gap_from(corners[0], side, b);
    if (stays_clear(&face, path, margin, reach)) return true;
    if (kerf_is_shallow(b, face.distance) && !edges_passed(corners, triangle->axis, face.on_b)) return true;

    kerf_vec3 nearest = kerf_triangle_nearest(corners, triangle->axis, b->center), out = vec3_sub(b->center, nearest);
    double length = vec3_length(out);
    if (length <= 0.01 * b->inner_radius) return false;
    kerf_separation aside = gap_from(nearest, vec3_scale(out, 1 / length), b);
    if (b->core != KERF_CORE_POINT && !stays_clear(&aside, path, margin, reach)) return false;
    *found = aside;
    return true;
}
