/* Primitives, hulls, compounds and levels: their mass, their surfaces, and what is refused. */
#include "support/meshes.h"
#include "support/random.h"
#include "support/shapes.h"

#include "base/memory.h"

static void assert_inertia(kerf_mass mass, kerf_vec3 diagonal) {
    mat3 want = mat3_diagonal(diagonal);
    double tolerance = 1e-10 * vec3_largest(diagonal);
    assert_vec3_near(mass.inertia.x, want.x, tolerance);
    assert_vec3_near(mass.inertia.y, want.y, tolerance);
    assert_vec3_near(mass.inertia.z, want.z, tolerance);
}

static void assert_refused(kerf_status status, const kerf_error *error, const char *place, const char *cause) {
    assert_int_not_equal(status, KERF_OK);
    assert_string_equal(error->place, place);
    assert_non_null(strstr(error->message, cause));
}

TEST(primitives_have_their_textbook_mass_and_facets_of_the_same_volume) {
    kerf_shape *shapes[4];
    assert_ok(kerf_shape_box(vec3(1, 2, 3), &shapes[0], NULL));
    assert_ok(kerf_shape_sphere(2, &shapes[1], NULL));
    assert_ok(kerf_shape_cylinder(2, 3, &shapes[2], NULL));
    assert_ok(kerf_shape_capsule(1, 5, &shapes[3], NULL));
    double ball = 32 * KERF_PI / 3, drum = 12 * KERF_PI, tube = 3 * KERF_PI, ends = 4 * KERF_PI / 3;
    double tumble = tube * (3 + 9) / 12 + ends * (0.4 + 9.0 / 4 + 9.0 / 8);
    const double volumes[4] = {6, ball, drum, tube + ends};
    const kerf_vec3 inertias[4] = {{6.5, 5, 2.5},
                                   vec3_splat(1.6 * ball),
                                   {drum * 21 / 12, 2 * drum, drum * 21 / 12},
                                   {tumble, tube / 2 + 0.4 * ends, tumble}};
    for (size_t i = 0; i < 4; i++) {
        kerf_mass mass = kerf_shape_mass(shapes[i], 10);
        assert_near(mass.mass, 10 * volumes[i], 1e-10);
        assert_inertia(mass, vec3_scale(inertias[i], 10));
        assert_sound(shapes[i]);
        kerf_surface *surface = kerf_shape_surface(shapes[i]);
        for (size_t k = 0; k < surface->vertex_count; k++) {
            assert_below(kerf_shape_distance(shapes[i], surface->vertices[k]), 0.02);
        }
        kerf_surface_free(surface);
        kerf_shape_release(shapes[i]);
    }
}

TEST(a_hull_of_a_lattice_is_its_box_with_six_faces) {
    random_stream random = {.seed = 1};
    for (int trial = 0; trial < 200; trial++) {
        kerf_pose pose = {random_vector(&random, -1000, 1000), QUAT_IDENTITY};
        if (trial) pose.rotation = random_rotation(&random);
        kerf_vec3 points[250];
        for (int i = 0; i < 250; i++) {
            const int at[3] = {i % 5, i / 5 % 5, i / 25 % 5};
            points[(i * 7 + trial) % 250] = pose_apply(pose, vec3(at[0] / 4.0, at[1] / 2.0, at[2] * 0.75));
        }
        kerf_shape *shape;
        assert_ok(kerf_shape_hull(points, 250, &shape, NULL));
        assert_sound(shape);
        assert_near(shape->volume, 6, 1e-9);
        assert_int_equal(shape->convexes[0].hull->vertex_count, 8);
        assert_int_equal(shape->convexes[0].hull->face_count, 6);
        kerf_mass mass = kerf_shape_mass(shape, 1);
        assert_vec3_near(mass.center, pose_apply(pose, vec3(0.5, 1, 1.5)), 1e-9);
        mass.inertia = mat3_turned(mass.inertia, quat_conjugate(pose.rotation));
        assert_inertia(mass, vec3(6.5, 5, 2.5));
        kerf_shape_release(shape);
    }
}

TEST(hulls_of_balls_wafers_and_needles_are_sound_and_hold_their_points) {
    random_stream random = {.seed = 2};
    const double thin[] = {1, 1, 1e-2, 1e-4, 1e-5};
    for (int trial = 0; trial < 600; trial++) {
        kerf_vec3 points[300], stretch = vec3(1, thin[trial % 5], thin[trial / 5 % 5]);
        size_t count = 12 + random_below(&random, trial % 4 ? 30 : 288);
        kerf_quat rotation = random_rotation(&random);
        for (size_t i = 0; i < count; i++)
            points[i] = quat_rotate(rotation, vec3_mul(random_direction(&random), stretch));
        kerf_shape *shape;
        assert_ok(kerf_shape_hull(points, count, &shape, NULL));
        assert_sound(shape);
        for (size_t i = 0; i < count; i += 3) {
            assert_below(kerf_shape_distance(shape, points[i]), 1e-4);
            assert_below(height_over_hulls(shape, points[i]), count <= 42 ? 2e-3 : 0.1);
        }
        kerf_shape_release(shape);
    }
}

TEST(a_compound_adds_up_its_parts_and_flattens_nested_ones) {
    kerf_shape *bar, *pair, *outer;
    assert_ok(kerf_shape_box(vec3(2, 1, 1), &bar, NULL));
    kerf_material heavy = kerf_material_default();
    heavy.density = 3;
    const kerf_part_def halves[2] = {{bar, {-1, 0, 0}, {0, 0, 0, 1}, "left", &heavy},
                                     {bar, {1, 0, 0}, {0, 0, 0, 2}, NULL, NULL}};
    assert_ok(kerf_shape_compound(halves, 2, &pair, NULL));
    assert_ok(kerf_shape_compound(&(kerf_part_def){pair, {0, 0, 5}, {0, 0, 1, 1}, "rod", NULL}, 1, &outer, NULL));
    kerf_shape_release(bar);
    kerf_shape_release(pair);

    assert_int_equal(outer->part_count, 2);
    assert_string_equal(outer->parts[0].name, "left");
    assert_string_equal(outer->parts[1].name, "rod");
    assert_sound(outer);
    kerf_mass mass = kerf_shape_mass(outer, 1);
    assert_near(mass.mass, 8, 1e-12);
    assert_vec3_near(mass.center, vec3(0, -0.5, 5), 1e-12);
    double tumble = 8 * 5.0 / 12 + 6 * 0.25 + 2 * 2.25;
    assert_inertia(mass, vec3(tumble, 8 * 2.0 / 12, tumble));
    assert_vec3_near(outer->bounds.high, vec3(0.5, 2, 5.5), 1e-6);
    assert_near(kerf_shape_furthest(outer, vec3(0, -1, 0)).y, -2, 1e-12);
    assert_near(kerf_shape_distance(outer, vec3(0, 3, 5)), 1, 1e-12);
    assert_near(height_over_hulls(outer, vec3(0, 3, 5)), 1, 1e-6);
    kerf_shape_release(outer);
}

TEST(a_level_is_welded_and_knows_its_neighbours) {
    test_mesh mesh = test_mesh_box(VEC3_ZERO, vec3(1, 2, 3));
    mesh.vertices.items[0].x += 1e-9;
    test_mesh_triangle(&mesh, 0, 0, 1);
    kerf_mesh_def def = test_mesh_def(&mesh);
    def.level = true;
    kerf_shape *closed, *open;
    assert_ok(kerf_shape_mesh(&def, &closed, NULL));
    def.triangle_count = 10;
    assert_ok(kerf_shape_mesh(&def, &open, NULL));
    test_mesh_free(&mesh);

    assert_int_equal(closed->level->vertex_count, 8);
    assert_int_equal(closed->level->triangle_count, 12);
    assert_near(closed->volume, 6, 1e-7);
    assert_true(open->volume == 0);
    assert_int_equal(open->level->across[2], open->level->triangles[5]);
    size_t borders = 0;
    for (size_t i = 0; i < 30; i++) borders += open->level->across[i] == KERF_NONE;
    assert_int_equal(borders, 4);
    kerf_shape_release(closed);
    kerf_shape_release(open);
}

TEST(a_tree_finds_what_a_search_of_every_item_finds) {
    random_stream random = {.seed = 3};
    kerf_bounds items[500];
    kerf_vec3 far = vec3(1e8, 0, 0);
    for (size_t i = 0; i < KERF_COUNT_OF(items); i++) {
        kerf_vec3 center = i % 5 ? random_vector(&random, -10, 10) : VEC3_ZERO;
        items[i] = bounds_around(vec3_add(far, center), random_vector(&random, 0, 1));
    }
    kerf_arena scratch = {0};
    kerf_bvh tree = kerf_bvh_build(items, KERF_COUNT_OF(items), &scratch);
    kerf_indices found = {0};
    for (int trial = 0; trial < 200; trial++) {
        kerf_bounds query = bounds_around(vec3_add(far, random_vector(&random, -10, 10)), vec3_splat(2));
        found.count = 0;
        kerf_bvh_query(&tree, query, &found);
        size_t wanted = 0;
        for (size_t i = 0; i < KERF_COUNT_OF(items); i++) wanted += bounds_overlap(items[i], query);
        assert_int_equal(found.count, wanted);
        for (size_t i = 0; i < found.count; i++) assert_true(bounds_overlap(items[found.items[i]], query));
    }
    kerf_array_free(found);
    kerf_bvh_free(&tree);
    kerf_arena_free(&scratch);
}

TEST(bad_shapes_are_refused_with_their_place_and_cause) {
    kerf_shape *shape = NULL, *ball;
    kerf_error error;
    assert_refused(kerf_shape_sphere(-1, &shape, &error), &error, "radius", "not -1");
    assert_refused(kerf_shape_box(vec3(1, NAN, 1), &shape, &error), &error, "size", "finite");
    assert_refused(kerf_shape_capsule(1, 1.5, &shape, &error), &error, "height", "twice the radius");

    kerf_vec3 points[4] = {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {3, 3, 3}};
    assert_refused(kerf_shape_hull(points, 3, &shape, &error), &error, "points", "at least 4");
    assert_refused(kerf_shape_hull(points, 4, &shape, &error), &error, "points", "one line");
    kerf_mesh_def def = {.vertices = points, .vertex_count = 4, .triangle_count = 1, .level = true};
    def.triangles = (const uint32_t[]){0, 1, 2, 1, 2, 4};
    assert_refused(kerf_shape_mesh(&def, &shape, &error), &error, "triangles", "area");
    def.triangle_count = 2;
    assert_refused(kerf_shape_mesh(&def, &shape, &error), &error, "triangles[1]", "vertex 4");
    points[3].x = 7;
    assert_refused(kerf_shape_hull(points, 4, &shape, &error), &error, "points", "one plane");
    points[3].x = INFINITY;
    assert_refused(kerf_shape_hull(points, 4, &shape, &error), &error, "points[3]", "finite");

    assert_ok(kerf_shape_sphere(1, &ball, NULL));
    const kerf_part_def parts[2] = {{.shape = ball, .rotation = {0, 0, 0, 1}}, {.shape = ball}};
    assert_refused(kerf_shape_compound(parts, 2, &shape, &error), &error, "parts[1].rotation", "zero");
    assert_refused(kerf_shape_compound(parts, 0, &shape, &error), &error, "parts", "at least 1");
    kerf_shape_release(ball);
    assert_null(shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(primitives_have_their_textbook_mass_and_facets_of_the_same_volume),
        cmocka_unit_test(a_hull_of_a_lattice_is_its_box_with_six_faces),
        cmocka_unit_test(hulls_of_balls_wafers_and_needles_are_sound_and_hold_their_points),
        cmocka_unit_test(a_compound_adds_up_its_parts_and_flattens_nested_ones),
        cmocka_unit_test(a_level_is_welded_and_knows_its_neighbours),
        cmocka_unit_test(a_tree_finds_what_a_search_of_every_item_finds),
        cmocka_unit_test(bad_shapes_are_refused_with_their_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
