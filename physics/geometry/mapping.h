/* Where a point of a piece lies on its source triangle, or on a texture that is projected onto it. */
#ifndef KERF_GEOMETRY_MAPPING_H
#define KERF_GEOMETRY_MAPPING_H

#include "geometry/mesh.h"

typedef struct kerf_uv {
    double u, v;
} kerf_uv;

/* The triangle's nearest point, as weights of its corners. It need not have an area. */
kerf_vec3 kerf_barycentric(kerf_triangle triangle, kerf_vec3 point);

/* A flat texture whose middle lies over `center`. */
typedef struct kerf_projection {
    kerf_vec3 center, right, up;
} kerf_projection;

/* Seen from the side of a box that a normal faces most, with one texture to the metre. */
kerf_projection kerf_box_projection(kerf_vec3 center, kerf_vec3 normal);
/* The same for a normal and its opposite, with `axis` upright where the plane allows. Both have unit length. */
kerf_projection kerf_cap_projection(kerf_vec3 center, kerf_vec3 normal, kerf_vec3 axis, double size);

static inline kerf_uv project_uv(const kerf_projection *projection, kerf_vec3 point) {
    kerf_vec3 offset = vec3_sub(point, projection->center);
    return (kerf_uv){0.5 + vec3_dot(offset, projection->right), 0.5 + vec3_dot(offset, projection->up)};
}

#endif
