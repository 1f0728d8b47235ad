/* Single cuts whose pieces are known from geometry. */
#include "support/cuts.h"
#include "support/meshes.h"
#include "support/random.h"

#include "base/memory.h"

/* Cuts a shape, releases it, and expects pieces of these volumes in any order. With none, it expects a miss. */
static void expect_volumes(kerf_shape *shape, kerf_plane plane, const double *volumes, size_t count) {
    test_cut cut = cut_and_check(shape, plane, bounds_longest(shape->bounds));
    assert_int_equal(cut.outcome, count ? KERF_CUT_PARTED : KERF_CUT_MISSED);
    assert_int_equal(cut.pieces.count, count);
    for (size_t i = 0; i < count; i++) {
        size_t wanted = 0, found = 0;
        for (size_t k = 0; k < cut.pieces.count; k++) {
            wanted += fabs(volumes[k] - volumes[i]) <= 1e-9;
            found += fabs(cut.pieces.items[k].shape->volume - volumes[i]) <= 1e-9;
        }
        assert_int_equal(found, wanted);
    }
    test_cut_free(&cut);
    kerf_shape_release(shape);
}

#define EXPECT_VOLUMES(shape, plane, ...)                                                                              \
    expect_volumes(shape, plane, (const double[]){__VA_ARGS__}, KERF_COUNT_OF(((const double[]){__VA_ARGS__})))

static kerf_shape *extruded(const char *picture) { return test_mesh_shape(test_mesh_extruded(picture)); }
static kerf_plane at_x(double x) { return (kerf_plane){{1, 0, 0}, x}; }
static kerf_plane at_y(double y) { return (kerf_plane){{0, 1, 0}, y}; }
static kerf_plane at_z(double z) { return (kerf_plane){{0, 0, 1}, z}; }

static void expect_cap_area(kerf_shape *shape, kerf_plane plane, double area) {
    test_cut cut = cut_and_check(shape, plane, bounds_longest(shape->bounds));
    double sides[2] = {0, 0};
    for (size_t i = 0; i < cut.pieces.count; i++) {
        sides[cut.pieces.items[i].in_front] += cap_area(cut.pieces.items[i].shape, plane.normal);
    }
    assert_near(sides[0], area, 1e-9);
    assert_near(sides[1], area, 1e-9);
    test_cut_free(&cut);
    kerf_shape_release(shape);
}

TEST(caps_follow_concave_outlines_and_keep_their_holes) {
    expect_cap_area(extruded("#.#/###"), at_z(0.5), 5);
    expect_cap_area(extruded("#####/#.#.#/#####"), at_z(0.5), 13);
    expect_cap_area(extruded("####/#.##/##.#/####"), at_z(0.5), 14);
    expect_cap_area(extruded("#.#/###"), at_y(1), 2);
    expect_cap_area(test_mesh_shape(test_mesh_hollow_box(2, 1)), at_y(0.5), 3);
}

TEST(each_connected_part_is_a_piece) {
    EXPECT_VOLUMES(extruded("#.#/###"), at_y(1.5), 4, 0.5, 0.5);
    EXPECT_VOLUMES(extruded("###/#.#/###"), at_y(1.5), 4, 4);
    EXPECT_VOLUMES(extruded("#####/#...#/#.#.#/#...#/#####"), at_z(0.5), 8, 8, 0.5, 0.5);
}

TEST(planes_may_pass_through_corners_edges_and_faces) {
    EXPECT_VOLUMES(extruded("#"), plane_through(vec3(1, 0, 0), vec3(1, 1, 1)), 1.0 / 6, 5.0 / 6);
    EXPECT_VOLUMES(extruded("#"), plane_through(VEC3_ZERO, vec3(1, -1, 0)), 0.5, 0.5);
    EXPECT_VOLUMES(extruded("#.#/###"), at_y(1), 3, 1, 1);
    /* Through the inner corner, which leaves two tips that meet only in the plane. */
    EXPECT_VOLUMES(extruded("#./##"), plane_through(vec3(1, 1, 0), vec3(1, 1, 0)), 2, 0.5, 0.5);
}

TEST(a_graze_changes_nothing) {
    const kerf_plane planes[] = {at_x(1), at_x(1e-8), at_x(7), plane_through(VEC3_ZERO, vec3(1, 1, 0)),
                                 plane_through(VEC3_ZERO, vec3(1, 1, 1))};
    for (size_t i = 0; i < KERF_COUNT_OF(planes); i++) expect_volumes(extruded("#"), planes[i], NULL, 0);
    expect_volumes(extruded("#.#"), at_x(1.5), NULL, 0);
    kerf_shape *drum;
    assert_ok(kerf_shape_cylinder(1, 1, &drum, NULL));
    expect_volumes(drum, at_x(1), NULL, 0);
}

TEST(a_sliver_is_closed_and_has_a_hull_with_some_thickness) {
    EXPECT_VOLUMES(extruded("#"), at_x(1e-5), 1e-5, 1 - 1e-5);
}

TEST(a_cavity_stays_with_the_piece_around_it) {
    EXPECT_VOLUMES(test_mesh_shape(test_mesh_hollow_box(2, 1)), at_x(0.75), 6, 1);
    EXPECT_VOLUMES(test_mesh_shape(test_mesh_hollow_box(2, 1)), at_x(0.5), 5, 2);
    test_mesh bubble = test_mesh_inside_out(test_mesh_box(vec3(0.25, 2.25, 0.25), vec3(0.75, 2.75, 0.75)));
    kerf_shape *arch = test_mesh_shape(test_mesh_joined(test_mesh_extruded("#####/....#/#...#/#...#/#####"), bubble));
    EXPECT_VOLUMES(arch, at_y(1.5), 6, 1.375, 7.5);
}

TEST(shells_that_overlap_or_touch_stay_together) {
    const double starts[] = {0.5, 1, 1.01};
    for (size_t i = 0; i < KERF_COUNT_OF(starts); i++) {
        test_mesh other = test_mesh_box(vec3(starts[i], 0.25, 0.25), vec3(starts[i] + 1, 0.75, 0.75));
        kerf_shape *pair = test_mesh_shape(test_mesh_joined(test_mesh_extruded("#"), other));
        if (starts[i] <= 1) {
            EXPECT_VOLUMES(pair, at_y(0.5), 0.625, 0.625);
        } else {
            EXPECT_VOLUMES(pair, at_y(0.5), 0.5, 0.5, 0.125, 0.125);
        }
    }
    test_mesh core = test_mesh_box(vec3_splat(0.25), vec3_splat(0.75));
    EXPECT_VOLUMES(test_mesh_shape(test_mesh_joined(test_mesh_extruded("#"), core)), at_y(0.1), 0.1, 1.025);
}

TEST(a_heap_of_shells_that_all_overlap_parts_in_two) {
    test_mesh heap = {0};
    for (int i = 0; i < 1024; i++)
        heap = test_mesh_joined(heap, test_mesh_box(vec3(i / 2048.0, 0, 0), vec3(1 + i / 2048.0, 1, 1)));
    EXPECT_VOLUMES(test_mesh_shape(heap), at_y(0.25), 256, 768);
}

TEST(round_primitives_are_halved_exactly) {
    kerf_shape *shapes[3];
    assert_ok(kerf_shape_sphere(0.5, &shapes[0], NULL));
    assert_ok(kerf_shape_cylinder(0.5, 2, &shapes[1], NULL));
    assert_ok(kerf_shape_capsule(0.5, 2, &shapes[2], NULL));
    const double volumes[3] = {KERF_PI / 6, KERF_PI / 2, KERF_PI / 4 + KERF_PI / 6};
    for (size_t i = 0; i < 3; i++) {
        test_cut cut = cut_with_power(shapes[i], plane_through(VEC3_ZERO, vec3(1, 2, 3)), 1);
        assert_int_equal(cut.pieces.count, 2);
        for (size_t k = 0; k < cut.pieces.count; k++) {
            assert_sound(cut.pieces.items[k].shape);
            assert_near(cut.pieces.items[k].shape->volume, volumes[i] / 2, 1e-12);
            assert_int_equal(cut.pieces.items[k].shape->convex_count, 1);
        }
        test_cut_free(&cut);
        kerf_shape_release(shapes[i]);
    }
}

/* A bar along x from -2 to 2, with a hard wheel against its far end and a ball on its top. */
static kerf_shape *make_cart(void) {
    kerf_shape *bar, *wheel, *ball, *cart;
    assert_ok(kerf_shape_box(vec3(4, 1, 1), &bar, NULL));
    assert_ok(kerf_shape_cylinder(1, 0.5, &wheel, NULL));
    assert_ok(kerf_shape_sphere(0.5, &ball, NULL));
    kerf_material steel = {.density = 8000, .hardness = 5};
    const kerf_part_def parts[3] = {{bar, VEC3_ZERO, QUAT_IDENTITY, "bar", NULL},
                                    {wheel, {2.25, 0, 0}, {0, 0, 1, 1}, "wheel", &steel},
                                    {ball, {-1, 1, 0}, QUAT_IDENTITY, "ball", NULL}};
    assert_ok(kerf_shape_compound(parts, 3, &cart, NULL));
    kerf_shape_release(bar);
    kerf_shape_release(wheel);
    kerf_shape_release(ball);
    return cart;
}

TEST(the_parts_that_a_plane_misses_pass_whole) {
    kerf_shape *cart = make_cart();
    test_cut cut = cut_and_check(cart, at_x(0), 4);
    assert_int_equal(cut.pieces.count, 2);
    for (size_t i = 0; i < cut.pieces.count; i++) {
        const kerf_piece *piece = &cut.pieces.items[i];
        assert_int_equal(piece->shape->part_count, 2);
        assert_string_equal(piece->shape->parts[1].name, piece->in_front ? "wheel" : "ball");
        const kerf_convex *round = &piece->shape->convexes[1];
        assert_int_equal(round->kind, piece->in_front ? KERF_CONVEX_CYLINDER : KERF_CONVEX_SPHERE);
        assert_vec3_near(vec3_add(piece->origin, round->center), piece->in_front ? vec3(2.25, 0, 0) : vec3(-1, 1, 0),
                         1e-12);
    }
    test_cut_free(&cut);
    EXPECT_VOLUMES(cart, at_x(2), KERF_PI / 2, 4 + KERF_PI / 6);
}

TEST(a_cut_needs_the_power_of_the_hardest_part_that_it_crosses) {
    kerf_shape *cart = make_cart();
    assert_int_equal(cut_with_power(cart, at_z(0), 4).outcome, KERF_CUT_TOO_HARD);
    assert_int_equal(cut_with_power(cart, at_x(0), 0.5).outcome, KERF_CUT_TOO_HARD);
    assert_int_equal(cut_with_power(cart, at_x(2), 0.5).outcome, KERF_CUT_TOO_HARD);
    assert_int_equal(cut_with_power(cart, at_x(3), 0.5).outcome, KERF_CUT_MISSED);
    test_cut cut = cut_with_power(cart, at_z(0), 5);
    assert_int_equal(cut.pieces.count, 2);
    test_cut_free(&cut);
    kerf_shape_release(cart);
}

static void expect_in_source(const test_mesh *mesh, uint32_t source, kerf_vec3 point) {
    kerf_mesh one = {
        .vertices = mesh->vertices.items, .triangles = mesh->corners.items + 3 * source, .triangle_count = 1};
    assert_below(kerf_mesh_distance(&one, point), 1e-12);
}

TEST(each_triangle_lies_in_the_source_that_it_names) {
    test_mesh mesh = {0};
    test_mesh_triangle(&mesh, 0, 0, 0); /* dropped, but still counted */
    mesh = test_mesh_joined(mesh, test_mesh_inside_out(test_mesh_torus(1, 0.3, 12, 8)));
    kerf_mesh_def def = test_mesh_def(&mesh);
    kerf_piece piece = {0};
    assert_ok(kerf_shape_mesh(&def, &piece.shape, NULL));
    random_stream random = {.seed = 1};
    for (int round = 0; round < 4; round++) {
        test_cut cut = cut_and_check(piece.shape, (kerf_plane){random_direction(&random), 0}, 2.6);
        kerf_shape_release(piece.shape);
        piece.shape = kerf_shape_retain(cut.pieces.items[0].shape);
        piece.origin = vec3_add(piece.origin, cut.pieces.items[0].origin);
        test_cut_free(&cut);
        kerf_surface *surface = kerf_shape_surface(piece.shape);
        for (size_t i = 0; i < 3 * surface->triangle_count; i++) {
            if (surface->sources[i / 3] == KERF_SOURCE_CAP) continue;
            assert_in_range(surface->sources[i / 3], 1, def.triangle_count - 1);
            expect_in_source(&mesh, surface->sources[i / 3], vec3_add(piece.origin, surface_corner(surface, i / 3, i)));
        }
        kerf_surface_free(surface);
    }
    kerf_shape_release(piece.shape);
    test_mesh_free(&mesh);
}

TEST(the_pieces_of_a_cup_and_a_ring_are_still_hollow) {
    kerf_shape *cup = extruded("#.#/###");
    test_cut cut = cut_and_check(cup, at_z(0.25), 3);
    for (size_t i = 0; i < cut.pieces.count; i++) {
        const kerf_piece *piece = &cut.pieces.items[i];
        kerf_vec3 inside = vec3(1.5 - piece->origin.x, 1.3 - piece->origin.y, 0);
        assert_near(height_over_hulls(piece->shape, inside), 0.3, 1e-6);
    }
    test_cut_free(&cut);
    kerf_shape_release(cup);

    /* A notch too small for its block to have cells for it, but not for the slice that holds it. */
    bool solid[40 * 12];
    for (size_t i = 0; i < KERF_COUNT_OF(solid); i++) solid[i] = i != 40 * 11 + 1;
    kerf_shape *block = test_mesh_shape(test_mesh_voxels(solid, 40, 12, 1));
    test_cut strip = cut_and_check(block, at_y(10), 40);
    test_cut end = cut_and_check(strip.pieces.items[0].shape, at_x(3 - strip.pieces.items[0].origin.x), 40);
    kerf_vec3 origin = vec3_add(strip.pieces.items[0].origin, end.pieces.items[1].origin);
    assert_near(height_over_hulls(end.pieces.items[1].shape, vec3_sub(vec3(1.5, 11.3, 0.5), origin)), 0.3, 1e-6);
    test_cut_free(&end);
    test_cut_free(&strip);
    kerf_shape_release(block);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caps_follow_concave_outlines_and_keep_their_holes),
        cmocka_unit_test(each_connected_part_is_a_piece),
        cmocka_unit_test(planes_may_pass_through_corners_edges_and_faces),
        cmocka_unit_test(a_graze_changes_nothing),
        cmocka_unit_test(a_sliver_is_closed_and_has_a_hull_with_some_thickness),
        cmocka_unit_test(a_cavity_stays_with_the_piece_around_it),
        cmocka_unit_test(shells_that_overlap_or_touch_stay_together),
        cmocka_unit_test(a_heap_of_shells_that_all_overlap_parts_in_two),
        cmocka_unit_test(round_primitives_are_halved_exactly),
        cmocka_unit_test(the_parts_that_a_plane_misses_pass_whole),
        cmocka_unit_test(a_cut_needs_the_power_of_the_hardest_part_that_it_crosses),
        cmocka_unit_test(each_triangle_lies_in_the_source_that_it_names),
        cmocka_unit_test(the_pieces_of_a_cup_and_a_ring_are_still_hollow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
