/* Assertions on shapes, worked out without the library's own geometry. */
#ifndef KERF_TESTS_SHAPES_H
#define KERF_TESTS_SHAPES_H

#include "support/check.h"

#include "base/hash.h"
#include "geometry/shape.h"

static inline kerf_vec3 surface_corner(const kerf_surface *surface, size_t triangle, size_t corner) {
    return surface->vertices[surface->triangles[3 * triangle + corner % 3]];
}

static inline kerf_vec3 surface_normal(const kerf_surface *surface, size_t triangle) {
    kerf_vec3 a = surface_corner(surface, triangle, 0);
    return vec3_cross(vec3_sub(surface_corner(surface, triangle, 1), a),
                      vec3_sub(surface_corner(surface, triangle, 2), a));
}

/* Each edge, as a pair of positions, is walked as often one way as the other, and the volume is the one claimed. */
static inline void assert_closed(const kerf_shape *shape) {
    kerf_surface *surface = kerf_shape_surface(shape);
    uint64_t balance = 0;
    double volume = 0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        for (size_t k = 0; k < 3; k++) {
            kerf_vec3 from = surface_corner(surface, i, k), to = surface_corner(surface, i, k + 1);
            balance += kerf_hash_vec3(kerf_hash_vec3(0, from), to) - kerf_hash_vec3(kerf_hash_vec3(0, to), from);
        }
        volume += vec3_dot(vec3_sub(surface_corner(surface, i, 0), surface->vertices[0]), surface_normal(surface, i));
    }
    kerf_surface_free(surface);
    assert_int_equal(balance, 0);
    assert_true(shape->volume > 0);
    assert_near(volume / 6, shape->volume, 1e-5 * shape->volume);
}

/* It is a closed convex polyhedron with flat faces, between its two radii. */
static inline void assert_sound_hull(const kerf_convex *convex) {
    const kerf_hull *hull = convex->hull;
    assert_in_range(hull->vertex_count, 4, KERF_MAX_HULL_VERTICES);
    assert_above(convex->inner_radius, 1e-6);
    double slack = 1e-3 * convex->outer_radius, stray = 0;
    uint64_t balance = 0;
    size_t corner_count = 0;
    for (const kerf_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        kerf_plane plane = {vec3_widen(face->normal), face->offset};
        const uint8_t *corners = hull->corners + face->first_corner;
        assert_near(vec3_length(plane.normal), 1, 1e-6);
        assert_above(plane.offset, convex->inner_radius * (1 - 1e-6));
        assert_above(face->corner_count, 3);
        for (size_t i = 0; i < hull->vertex_count; i++) {
            stray = real_max(stray, plane_distance(plane, vec3_widen(hull->vertices[i])));
        }
        for (size_t k = 0; k < face->corner_count; k++) {
            uint64_t from = corners[k], to = corners[(k + 1) % face->corner_count];
            stray = real_max(stray, -plane_distance(plane, vec3_widen(hull->vertices[from])));
            balance += kerf_hash_u64(0, from << 8 | to) - kerf_hash_u64(0, to << 8 | from);
        }
        corner_count += face->corner_count;
    }
    assert_below(stray, slack);
    assert_int_equal(balance, 0);
    assert_int_equal(hull->vertex_count + hull->face_count, corner_count / 2 + 2);
    for (size_t i = 0; i < hull->vertex_count; i++) {
        assert_below(vec3_length(vec3_widen(hull->vertices[i])), convex->outer_radius * (1 + 1e-6));
    }
}

static inline void assert_sound(const kerf_shape *shape) {
    assert_closed(shape);
    assert_true(shape->convex_count >= 1);
    for (size_t i = 0; i < shape->convex_count; i++) {
        if (shape->convexes[i].kind == KERF_CONVEX_HULL) assert_sound_hull(&shape->convexes[i]);
    }
}

/* How far a point is outside the nearest of a shape's hulls, by their faces' planes; negative inside one. */
static inline double height_over_hulls(const kerf_shape *shape, kerf_vec3 point) {
    double least = HUGE_VAL;
    for (const kerf_convex *convex = shape->convexes; convex < shape->convexes + shape->convex_count; convex++) {
        double height = -HUGE_VAL;
        for (size_t i = 0; i < convex->hull->face_count; i++) {
            kerf_plane plane = {vec3_widen(convex->hull->faces[i].normal), convex->hull->faces[i].offset};
            height = real_max(height, plane_distance(plane, vec3_sub(point, convex->center)));
        }
        least = real_min(least, height);
    }
    return least;
}

/* How far a shape's hulls reach along a direction. */
static inline double reach_of_hulls(const kerf_shape *shape, kerf_vec3 direction) {
    double reach = -HUGE_VAL;
    for (const kerf_convex *convex = shape->convexes; convex < shape->convexes + shape->convex_count; convex++) {
        for (size_t i = 0; convex->hull && i < convex->hull->vertex_count; i++) {
            reach =
                real_max(reach, vec3_dot(direction, vec3_add(convex->center, vec3_widen(convex->hull->vertices[i]))));
        }
    }
    return reach;
}

#endif
