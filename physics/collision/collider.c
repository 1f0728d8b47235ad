#include "collision/collider.h"

#include "collision/support.h"

#define SQRT_HALF 0.70710678118654752440

/* A cylinder's end that is tilted by less than this sine lies flat: its rim points then turn with the body, and not
 * with the tilt, whose direction is noise. */
#define FLAT_END 0.005

#define FLOAT_ERROR 4e-7 /* of a dot product of floats, as a share of their lengths */

static void make_triangle(kerf_collider *collider, const kerf_level *level) {
    kerf_vec3 *corners = collider->corners;
    for (size_t k = 0; k < 3; k++) {
        uint32_t vertex = level->triangles[3 * (size_t)collider->element + k];
        corners[k] = kerf_placed_point(collider->placed, level->vertices[vertex]);
    }
    collider->core = KERF_CORE_TRIANGLE;
    collider->convex = NULL;
    collider->center = vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
    collider->axis = vec3_normalize(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
    collider->rounding = collider->inner_radius = 0;
}

void kerf_collider_make(kerf_collider *collider, const kerf_placed *placed, uint32_t element) {
    static const kerf_core cores[] = {[KERF_CONVEX_SPHERE] = KERF_CORE_POINT,
                                      [KERF_CONVEX_CAPSULE] = KERF_CORE_SEGMENT,
                                      [KERF_CONVEX_CYLINDER] = KERF_CORE_CYLINDER,
                                      [KERF_CONVEX_HULL] = KERF_CORE_HULL};
    collider->element = element;
    collider->placed = placed;
    if (!placed->shape->convex_count) {
        make_triangle(collider, placed->shape->level);
        return;
    }
    const kerf_convex *convex = &placed->shape->convexes[element];
    collider->core = cores[convex->kind];
    collider->convex = convex;
    collider->center = kerf_placed_point(placed, convex->center);
    collider->axis = mat3_apply(&placed->rotation, convex->axis);
    collider->rounding = convex->kind == KERF_CONVEX_CYLINDER ? 0 : convex->radius;
    collider->inner_radius = convex->inner_radius;
}

static inline float dot_floats(vec3f a, vec3f b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static kerf_vec3 axis_towards(const kerf_collider *collider, kerf_vec3 direction) {
    return vec3_dot(collider->axis, direction) < 0 ? vec3_negate(collider->axis) : collider->axis;
}

/* From a cylinder's axis to its side. Zero if the direction is the axis, but for rounding. */
static kerf_vec3 spoke_towards(const kerf_collider *collider, kerf_vec3 direction) {
    kerf_vec3 across = vec3_reject(direction, collider->axis);
    double square = vec3_length_squared(across);
    return square > 1e-18 ? vec3_scale(across, collider->convex->radius / sqrt(square)) : VEC3_ZERO;
}

static kerf_vec3 end_towards(const kerf_collider *collider, kerf_vec3 direction) {
    return vec3_add_scaled(collider->center, axis_towards(collider, direction), collider->convex->half_length);
}

kerf_vec3 kerf_cylinder_support(const kerf_collider *collider, kerf_vec3 direction) {
    return vec3_add(end_towards(collider, direction), spoke_towards(collider, direction));
}

kerf_vec3 kerf_support(const kerf_collider *collider, kerf_vec3 direction) {
    uint8_t vertex;
    return kerf_furthest(collider, direction, &vertex);
}

uint32_t kerf_face_count(const kerf_collider *collider) {
    if (collider->core == KERF_CORE_HULL) return collider->convex->hull->face_count;
    return collider->core == KERF_CORE_CYLINDER || collider->core == KERF_CORE_TRIANGLE ? 2 : 0;
}

kerf_plane kerf_face_plane(const kerf_collider *collider, uint32_t face) {
    kerf_plane plane;
    if (collider->core == KERF_CORE_HULL) {
        const kerf_hull_face *stored = &collider->convex->hull->faces[face];
        plane = (kerf_plane){mat3_apply(&collider->placed->rotation, vec3_widen(stored->normal)), stored->offset};
    } else {
        plane.normal = face ? vec3_negate(collider->axis) : collider->axis;
        plane.offset = collider->convex ? collider->convex->half_length : 0;
    }
    plane.offset += vec3_dot(plane.normal, collider->center);
    return plane;
}

/* Of the faces around the furthest vertex, the one that is most square to the direction. */
static void find_hull_face(const kerf_collider *collider, kerf_vec3 direction, kerf_feature *feature) {
    const kerf_hull *hull = collider->convex->hull;
    vec3f local = kerf_hull_direction(collider, direction);
    uint32_t vertex = kerf_furthest_vertex(hull, local), squarest = 0;
    float greatest = -2;
    for (size_t i = hull->fan_starts[vertex]; i < hull->fan_starts[vertex + 1]; i++) {
        float cosine = dot_floats(hull->faces[hull->fans[i]].normal, local);
        squarest = cosine > greatest ? hull->fans[i] : squarest;
        greatest = float_max(cosine, greatest);
    }
    const kerf_hull_face *best = &hull->faces[squarest];
    feature->normal = mat3_apply(&collider->placed->rotation, vec3_widen(best->normal));
    feature->count = best->corner_count;
    for (uint32_t k = 0; k < feature->count; k++)
        feature->corners[k] = kerf_hull_vertex(collider, hull->corners[best->first_corner + k]);
}

/* An octagon on the rim, with a corner at the furthest point. */
static void find_cylinder_end(const kerf_collider *collider, kerf_vec3 direction, kerf_feature *feature) {
    static const double cosines[8] = {1, SQRT_HALF, 0, -SQRT_HALF, -1, -SQRT_HALF, 0, SQRT_HALF};
    bool flat = vec3_length(vec3_reject(direction, collider->axis)) < FLAT_END;
    kerf_vec3 own = mat3_apply(&collider->placed->rotation, vec3_perpendicular(collider->convex->axis));
    kerf_vec3 end = end_towards(collider, direction), u = spoke_towards(collider, flat ? own : direction);
    feature->normal = axis_towards(collider, direction);
    kerf_vec3 v = vec3_cross(feature->normal, u);
    feature->count = 8;
    for (size_t k = 0; k < 8; k++)
        feature->corners[k] = vec3_add_scaled(vec3_add_scaled(end, u, cosines[k]), v, cosines[(k + 6) % 8]);
}

static void find_side(const kerf_collider *collider, kerf_vec3 middle, kerf_feature *feature) {
    feature->count = 2;
    feature->corners[0] = vec3_add_scaled(middle, collider->axis, -collider->convex->half_length);
    feature->corners[1] = vec3_add_scaled(middle, collider->axis, collider->convex->half_length);
}

void kerf_feature_find(const kerf_collider *collider, kerf_vec3 direction, kerf_feature *feature) {
    feature->normal = VEC3_ZERO;
    switch (collider->core) {
    case KERF_CORE_POINT:
        feature->count = 1;
        feature->corners[0] = collider->center;
        break;
    case KERF_CORE_SEGMENT: find_side(collider, collider->center, feature); break;
    case KERF_CORE_CYLINDER:
        if (fabs(vec3_dot(collider->axis, direction)) > SQRT_HALF)
            find_cylinder_end(collider, direction, feature);
        else
            find_side(collider, vec3_add(collider->center, spoke_towards(collider, direction)), feature);
        break;
    case KERF_CORE_HULL: find_hull_face(collider, direction, feature); break;
    case KERF_CORE_TRIANGLE: {
        bool back = vec3_dot(collider->axis, direction) < 0;
        feature->normal = axis_towards(collider, direction);
        feature->count = 3;
        for (size_t k = 0; k < 3; k++) feature->corners[k] = collider->corners[back ? 2 - k : k];
        break;
    }
    }
}

void kerf_elements_near(const kerf_shape *shape, kerf_bounds bounds, kerf_indices *found) {
    if (shape->convex_count != 1)
        kerf_bvh_query(&shape->tree, bounds, found);
    else if (bounds_overlap(shape->bounds, bounds))
        kerf_array_push(*found, 0);
}

void kerf_elements_prefetch(const kerf_shape *shape, const kerf_indices *elements) {
    for (size_t i = 0; i < elements->count; i++) {
        size_t element = elements->items[i];
        if (shape->convex_count) {
            __builtin_prefetch(shape->convexes[element].hull);
            continue;
        }
        __builtin_prefetch(&shape->level->across[3 * element]);
        __builtin_prefetch(&shape->level->ridges[element]);
        for (size_t k = 0; k < 3; k++)
            __builtin_prefetch(&shape->level->vertices[shape->level->triangles[3 * element + k]]);
    }
}

static kerf_bounds hull_bounds(const kerf_convex *convex, const mat3 *turn, kerf_vec3 center) {
    const kerf_hull *hull = convex->hull;
    const mat3 rows = mat3_transpose(*turn);
    const vec3f axes[3] = {vec3_narrow(rows.x), vec3_narrow(rows.y), vec3_narrow(rows.z)};
    float low[3], high[3];
    for (size_t k = 0; k < 3; k++) {
        lanes3 axis = lanes3_splat(axes[k].x, axes[k].y, axes[k].z);
        lanes least = lanes_splat(0), most = least;
        for (size_t i = 0; i < hull->vertex_count; i += LANE_COUNT) {
            lanes reach = lanes3_dot(kerf_hull_lanes(hull, i), axis);
            least = lanes_min(reach, least);
            most = lanes_max(reach, most);
        }
        low[k] = -lanes_greatest(-least);
        high[k] = lanes_greatest(most);
    }
    kerf_bounds bounds = {vec3_add(center, vec3(low[0], low[1], low[2])),
                          vec3_add(center, vec3(high[0], high[1], high[2]))};
    return bounds_grown(bounds, FLOAT_ERROR * convex->outer_radius);
}

kerf_bounds kerf_turned_convex_bounds(const kerf_convex *convex, const mat3 *turn, kerf_vec3 origin) {
    kerf_vec3 center = vec3_add(origin, mat3_apply(turn, convex->center));
    if (convex->hull) return hull_bounds(convex, turn, center);
    return kerf_round_bounds(convex, center, mat3_apply(turn, convex->axis));
}

kerf_bounds kerf_collider_bounds_in(const kerf_collider *collider, const kerf_placed *frame) {
    if (collider->core == KERF_CORE_HULL) {
        mat3 turn = mat3_multiply(mat3_transpose(frame->rotation), collider->placed->rotation);
        return hull_bounds(collider->convex, &turn,
                           mat3_unapply(&frame->rotation, vec3_sub(collider->center, frame->origin)));
    }
    /* The others are symmetric about their centres. */
    const kerf_vec3 axes[3] = {frame->rotation.x, frame->rotation.y, frame->rotation.z};
    double half[3];
    for (size_t k = 0; k < 3; k++)
        half[k] = vec3_dot(vec3_sub(kerf_support(collider, axes[k]), collider->center), axes[k]) + collider->rounding;
    return bounds_around(mat3_unapply(&frame->rotation, vec3_sub(collider->center, frame->origin)),
                         vec3(half[0], half[1], half[2]));
}
