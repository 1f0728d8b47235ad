/* Cuts shapes for tests, and checks what must hold of every cut. */
#ifndef KERF_TESTS_CUTS_H
#define KERF_TESTS_CUTS_H

#include "support/shapes.h"

#include "cutting/shape_cut.h"

typedef struct test_cut {
    kerf_cut_outcome outcome;
    KERF_ARRAY(kerf_piece) pieces;
    bool resisted;
} test_cut;

static inline kerf_plane plane_through(kerf_vec3 point, kerf_vec3 normal) {
    normal = vec3_normalize(normal);
    return (kerf_plane){normal, vec3_dot(normal, point)};
}

/* Frees the scratch that the result lives in. */
static inline test_cut keep_result(kerf_cut_result result, kerf_arena *scratch) {
    test_cut cut = {.outcome = result.outcome, .resisted = result.resisted};
#ifdef __clang_analyzer__
    kerf_array_reserve(cut.pieces, 1); /* it can't know which cuts a test has made sure to give pieces */
#endif
    for (size_t i = 0; i < result.piece_count; i++) kerf_array_push(cut.pieces, result.pieces[i]);
    kerf_arena_free(scratch);
    return cut;
}

static inline test_cut cut_with_blade(const kerf_shape *shape, kerf_blade blade, double power) {
    kerf_arena scratch = {0};
    kerf_material material = kerf_material_default();
    return keep_result(kerf_shape_cut(shape, &blade, &material, power, &scratch), &scratch);
}

static inline test_cut cut_with_power(const kerf_shape *shape, kerf_plane plane, double power) {
    return cut_with_blade(shape, kerf_blade_endless(plane), power);
}

static inline test_cut carve_with(const kerf_shape *shape, kerf_tool tool, double power) {
    kerf_arena scratch = {0};
    kerf_material material = kerf_material_default();
    return keep_result(kerf_shape_carve(shape, &tool, &material, power, &scratch), &scratch);
}

static inline void test_cut_free(test_cut *cut) {
    for (size_t i = 0; i < cut->pieces.count; i++) kerf_shape_release(cut->pieces.items[i].shape);
    kerf_array_free(cut->pieces);
}

/* The pieces have the parent's mass, centre and inertia between them, and so its momentum and spin. `size` is the uncut
 * model's: snapping to a plane may move a surface by a millionth of it. */
static inline void assert_mass_is_kept(const kerf_shape *parent, const test_cut *cut, double size) {
    double density = kerf_material_default().density, length = bounds_longest(parent->bounds);
    kerf_mass whole = kerf_shape_mass(parent, density), sum = {0};
    for (size_t i = 0; i < cut->pieces.count; i++) {
        kerf_mass part = kerf_shape_mass(cut->pieces.items[i].shape, density);
        assert_vec3_near(part.center, VEC3_ZERO, 1e-6 * size);
        kerf_vec3 arm = vec3_sub(cut->pieces.items[i].origin, whole.center);
        mat3 shift = mat3_add(mat3_diagonal(vec3_splat(vec3_dot(arm, arm))), mat3_outer(arm, vec3_negate(arm)));
        sum.mass += part.mass;
        sum.center = vec3_add_scaled(sum.center, arm, part.mass);
        sum.inertia = mat3_add(sum.inertia, mat3_add(part.inertia, mat3_scale(shift, part.mass)));
    }
    double slack = 4e-6 * density * size * length * length;
    assert_near(sum.mass, whole.mass, slack);
    assert_vec3_near(sum.center, VEC3_ZERO, slack * length);
    assert_vec3_near(sum.inertia.x, whole.inertia.x, slack * length * length);
    assert_vec3_near(sum.inertia.y, whole.inertia.y, slack * length * length);
    assert_vec3_near(sum.inertia.z, whole.inertia.z, slack * length * length);
}

/* Cuts with the default power, and checks that the pieces are sound, add up, and keep to their sides. */
static inline test_cut cut_and_check(const kerf_shape *shape, kerf_plane plane, double size) {
    test_cut cut = cut_with_power(shape, plane, 1);
    assert_int_equal(cut.outcome == KERF_CUT_PARTED, cut.pieces.count >= 2);
    for (size_t i = 0; i < cut.pieces.count; i++) {
        const kerf_piece *piece = &cut.pieces.items[i];
        assert_sound(piece->shape);
        kerf_vec3 across = vec3_scale(plane.normal, piece->in_front ? -1 : 1);
        double room = fabs(plane_distance(plane, piece->origin));
        assert_below(vec3_dot(across, kerf_shape_furthest(piece->shape, across)), room + 1e-4 * size);
        assert_below(reach_of_hulls(piece->shape, across), room + 1e-4 * size + KERF_MIN_SIZE);
    }
    if (cut.pieces.count) assert_mass_is_kept(shape, &cut, size);
    return cut;
}

/* The pieces are sound, and have these volumes in some order. Frees them. */
static inline void assert_piece_volumes(test_cut cut, const double *volumes, size_t count, double tolerance) {
    assert_int_equal(cut.pieces.count, count);
    uint64_t taken = 0;
    for (size_t i = 0; i < cut.pieces.count; i++) {
        const kerf_shape *shape = cut.pieces.items[i].shape;
        size_t k = 0;
        while (k < count && (taken >> k & 1 || fabs(shape->volume - volumes[k]) > tolerance)) k++;
        if (k == count) fail_msg("a piece has the volume %.9g", shape->volume);
        taken |= UINT64_C(1) << k;
        assert_sound(shape);
    }
    test_cut_free(&cut);
}

#define assert_pieces(cut, tolerance, ...)                                                                             \
    assert_piece_volumes(cut, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double),   \
                         tolerance)

static inline double area_of(const kerf_shape *shape, bool caps_only) {
    kerf_surface *surface = kerf_shape_surface(shape);
    double area = 0;
    for (size_t i = 0; i < surface->triangle_count; i++)
        if (!caps_only || surface->sources[i] == KERF_SOURCE_CAP) area += vec3_length(surface_normal(surface, i)) / 2;
    kerf_surface_free(surface);
    return area;
}

/* The area of the caps that face along a direction, or against it. */
static inline double cap_area(const kerf_shape *shape, kerf_vec3 direction) {
    kerf_surface *surface = kerf_shape_surface(shape);
    double area = 0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        if (surface->sources[i] == KERF_SOURCE_CAP) area += fabs(vec3_dot(surface_normal(surface, i), direction)) / 2;
    }
    kerf_surface_free(surface);
    return area;
}

#endif
