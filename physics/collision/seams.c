#include "collision/seams.h"

#define ON_EDGE 1e-6    /* of a triangle's area */
#define COVERED 1e-2    /* sine: by how much a normal may lean over a neighbour */
#define SKIM_DEPTH 3e-3 /* metres: a lip lower than this stops nothing */
#define STEEP 0.3       /* cosine between a lip's normal and the face's */

kerf_vec3 kerf_triangle_side(const kerf_collider *triangle, const kerf_collider *b) {
    return vec3_dot(triangle->axis, vec3_sub(b->center, triangle->center)) < 0 ? vec3_negate(triangle->axis)
                                                                               : triangle->axis;
}

bool kerf_lies_smooth(const kerf_collider *triangle, kerf_vec3 side) {
    unsigned ridge = vec3_dot(triangle->axis, side) > 0 ? KERF_RIDGE_IN_FRONT : KERF_RIDGE_BEHIND;
    return !(triangle->placed->shape->level->ridges[triangle->element] & ridge);
}

bool kerf_meets_seam(const kerf_collider *triangle, kerf_vec3 side, const kerf_separation *separation) {
    double facing = vec3_dot(side, separation->normal);
    if (facing > 1 - 1e-9) return false;
    const kerf_level *level = triangle->placed->shape->level;
    const kerf_vec3 *corners = triangle->corners;
    double area = vec3_length(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
    bool on_ridge = false;
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 edge = vec3_sub(corners[(k + 1) % 3], corners[k]);
        if (vec3_dot(vec3_cross(edge, vec3_sub(separation->on_a, corners[k])), triangle->axis) > ON_EDGE * area)
            continue;
        uint32_t far = level->across[3 * (size_t)triangle->element + k];
        if (far == KERF_NONE) {
            on_ridge = true;
            continue;
        }
        kerf_vec3 to_far = vec3_sub(kerf_placed_point(triangle->placed, level->vertices[far]), corners[k]);
        kerf_vec3 onwards = vec3_normalize(vec3_reject(to_far, vec3_normalize(edge)));
        if (vec3_dot(onwards, separation->normal) > COVERED) return true;
        on_ridge |= vec3_dot(onwards, side) * facing < -KERF_RIDGE * fabs(facing) || facing == 0;
    }
    return !on_ridge;
}

kerf_vec3 kerf_skimmed_face(const kerf_collider *a, const kerf_collider *b, const kerf_separation *separation,
                            kerf_vec3 path) {
    double depth = real_min(SKIM_DEPTH, 0.1 * real_min(a->inner_radius, b->inner_radius));
    bool runs_in = vec3_dot(path, separation->normal) < -0.1 * depth;
    for (uint32_t face = 0, count = kerf_face_count(a); face < count; face++) {
        kerf_plane plane = kerf_face_plane(a, face);
        double facing = vec3_dot(plane.normal, separation->normal);
        if (plane_distance(plane, separation->on_a) < -depth || facing > (runs_in ? 1 - 1e-6 : STEEP)) continue;
        double height = plane_distance(plane, kerf_support(b, vec3_negate(plane.normal))) - b->rounding;
        if (height + real_min(vec3_dot(path, plane.normal), 0) > -depth) return plane.normal;
    }
    return VEC3_ZERO;
}
