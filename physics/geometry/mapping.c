#include "geometry/mapping.h"

/* The two sides of a cut round differently, and must still choose alike. So each choice turns at a value that no
 * round angle gives. */
#define FRONT ((kerf_vec3){0.3183, 0.5772, 0.7519})
#define LEAST_SLANT 0.1931 /* the sine of the angle to the axis, under which a cap has another upright */

static kerf_vec3 nearest_on_edges(kerf_triangle t, kerf_vec3 point) {
    const kerf_vec3 corners[3] = {t.a, t.b, t.c};
    double least = HUGE_VAL, weights[3] = {1, 0, 0};
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 along = vec3_sub(corners[(k + 1) % 3], corners[k]), offset = vec3_sub(point, corners[k]);
        double square = vec3_length_squared(along);
        double share = square > 0 ? real_clamp(vec3_dot(offset, along) / square, 0, 1) : 0;
        double distance = vec3_length_squared(vec3_add_scaled(offset, along, -share));
        if (distance >= least) continue;
        least = distance;
        weights[k] = 1 - share;
        weights[(k + 1) % 3] = share;
        weights[(k + 2) % 3] = 0;
    }
    return vec3(weights[0], weights[1], weights[2]);
}

kerf_vec3 kerf_barycentric(kerf_triangle t, kerf_vec3 point) {
    kerf_vec3 a = vec3_sub(t.a, point), b = vec3_sub(t.b, point), c = vec3_sub(t.c, point);
    if (vec3_is_zero(a)) return vec3(1, 0, 0);
    if (vec3_is_zero(b)) return vec3(0, 1, 0);
    if (vec3_is_zero(c)) return vec3(0, 0, 1);
    kerf_vec3 normal = triangle_normal(t);
    kerf_vec3 areas = vec3(vec3_dot(vec3_cross(b, c), normal), vec3_dot(vec3_cross(c, a), normal),
                           vec3_dot(vec3_cross(a, b), normal));
    double longest = bounds_longest(triangle_bounds(t)), sum = areas.x + areas.y + areas.z;
    if (areas.x <= 0 || areas.y <= 0 || areas.z <= 0 || vec3_length(normal) <= 1e-9 * longest * longest)
        return nearest_on_edges(t, point);
    return vec3(areas.x / sum, areas.y / sum, areas.z / sum);
}

kerf_projection kerf_box_projection(kerf_vec3 center, kerf_vec3 normal) {
    /* The weights keep a face at 45 degrees on one side, however it is cut. */
    kerf_vec3 size = vec3_mul(vec3_abs(normal), vec3(1, 1.0173, 1.0091));
    if (size.y >= size.x && size.y >= size.z)
        return (kerf_projection){center, {1, 0, 0}, {0, 0, normal.y > 0 ? -1 : 1}};
    if (size.z >= size.x) return (kerf_projection){center, {normal.z > 0 ? 1 : -1, 0, 0}, {0, 1, 0}};
    return (kerf_projection){center, {0, 0, normal.x > 0 ? -1 : 1}, {0, 1, 0}};
}

kerf_projection kerf_cap_projection(kerf_vec3 center, kerf_vec3 normal, kerf_vec3 axis, double size) {
    if (vec3_dot(normal, FRONT) < 0) normal = vec3_negate(normal);
    kerf_vec3 up = vec3_reject(axis, normal);
    if (vec3_length(up) < LEAST_SLANT) up = vec3_reject(vec3_perpendicular(axis), normal);
    up = vec3_scale(vec3_normalize(up), 1 / size);
    return (kerf_projection){center, vec3_cross(up, normal), up};
}
