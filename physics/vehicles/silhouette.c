/* The area that a shape shows to the airflow. */
#include "vehicles/airframe.h"

/* Each point of a hull's shadow lies under two faces. */
static double hull_silhouette(const kerf_hull *hull, kerf_vec3 direction) {
    double sum = 0;
    for (const kerf_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint8_t *corners = hull->corners + face->first_corner;
        kerf_vec3 twice_area = VEC3_ZERO, previous = vec3_widen(hull->vertices[corners[face->corner_count - 1]]);
        for (uint32_t k = 0; k < face->corner_count; k++) {
            kerf_vec3 corner = vec3_widen(hull->vertices[corners[k]]);
            twice_area = vec3_add(twice_area, vec3_cross(previous, corner));
            previous = corner;
        }
        sum += fabs(vec3_dot(twice_area, direction));
    }
    return sum / 4;
}

static double convex_silhouette(const kerf_convex *convex, kerf_vec3 direction) {
    if (convex->hull) return hull_silhouette(convex->hull, direction);
    double disc = KERF_PI * convex->radius * convex->radius;
    if (convex->kind == KERF_CONVEX_SPHERE) return disc;
    double side = 4 * convex->radius * convex->half_length * vec3_length(vec3_cross(convex->axis, direction));
    return side + (convex->kind == KERF_CONVEX_CAPSULE ? disc : disc * fabs(vec3_dot(convex->axis, direction)));
}

/* Convexes may hide each other, so their sum is held to what the shape's bounds show. */
kerf_vec3 kerf_shape_outline(const kerf_shape *shape) {
    kerf_vec3 sum = VEC3_ZERO, size = vec3_sub(shape->bounds.high, shape->bounds.low);
    for (const kerf_convex *convex = shape->convexes; convex && convex < shape->convexes + shape->convex_count;
         convex++)
        sum = vec3_add(sum, vec3(convex_silhouette(convex, vec3(1, 0, 0)), convex_silhouette(convex, vec3(0, 1, 0)),
                                 convex_silhouette(convex, vec3(0, 0, 1))));
    return vec3_min(sum, vec3(size.y * size.z, size.z * size.x, size.x * size.y));
}

double kerf_shape_silhouette(const kerf_shape *shape, kerf_vec3 outline, kerf_vec3 direction) {
    if (shape->convex_count == 1) return convex_silhouette(shape->convexes, direction);
    return vec3_length(vec3_mul(outline, direction)); /* as an ellipsoid would */
}
