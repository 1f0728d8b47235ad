#include "collision/triangle.h"

#include "collision/support.h"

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
        kerf_vec3 from = corners[k], to = corners[k < 2 ? k + 1 : 0];
        kerf_vec3 on_edge = vec3_lerp(from, to, vec3_share_along(from, to, point));
        double square = vec3_length_squared(vec3_sub(point, on_edge));
        nearest = square < least ? on_edge : nearest;
        least = real_min(square, least);
    }
    return nearest;
}

/* From a point of the triangle that is its furthest along the normal, to b's furthest against it. */
static inline kerf_separation gap_from(kerf_vec3 on_triangle, kerf_vec3 normal, const kerf_collider *b,
                                       uint8_t *vertex) {
    kerf_vec3 on_b = vec3_add_scaled(kerf_furthest(b, vec3_negate(normal), vertex), normal, -b->rounding);
    double distance = vec3_dot(vec3_sub(on_b, on_triangle), normal);
    return (kerf_separation){normal, distance, vec3_add_scaled(on_b, normal, -distance), on_b};
}

/* The closest points most often lie on the edge that b's lowest vertex has passed, and between that vertex and the one
 * that faces the triangle. */
static kerf_witness likely_witness(unsigned passed, uint8_t lowest, uint8_t facing) {
    if (!passed) return (kerf_witness){0};
    uint8_t from = (uint8_t)__builtin_ctz(passed), to = from < 2 ? from + 1 : 0;
    return (kerf_witness){lowest == facing ? 2 : 3, {from, to, from}, {facing, facing, lowest}};
}

bool kerf_triangle_separates(const kerf_collider *triangle, const kerf_collider *b, kerf_vec3 side,
                             const kerf_leeway *leeway, kerf_separation *found, kerf_witness *witness) {
    const kerf_vec3 *corners = triangle->corners;
    uint8_t lowest, facing;
    *found = gap_from(corners[0], side, b, &lowest);
    if (found->distance > kerf_margin_along(leeway, side)) return true;
    unsigned passed = edges_passed(corners, triangle->axis, found->on_b);
    if (!passed && kerf_is_shallow(b, found->distance)) return true;

    *witness = (kerf_witness){0};
    kerf_vec3 nearest = kerf_triangle_nearest(corners, triangle->axis, b->center), out = vec3_sub(b->center, nearest);
    double length = vec3_length(out);
    if (length <= 0.01 * b->inner_radius) return false;
    kerf_separation aside = gap_from(nearest, vec3_scale(out, 1 / length), b, &facing);
    if (b->core == KERF_CORE_POINT || aside.distance > kerf_margin_along(leeway, aside.normal)) {
        *found = aside;
        return true;
    }
    *witness = likely_witness(passed, lowest, facing);
    return false;
}
