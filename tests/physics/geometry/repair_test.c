/* Meshes as they really come: split, inside out, with holes, doubled, or no more than sheets. */
#include "support/meshes.h"
#include "support/random.h"
#include "support/shapes.h"

/* Frees the mesh, and checks that it gives a sound solid of this volume. */
static kerf_repairs assert_solid(test_mesh mesh, double volume, double tolerance) {
    kerf_repairs repairs;
    kerf_mesh_def def = test_mesh_def(&mesh);
    def.repairs = &repairs;
    kerf_shape *shape;
    assert_ok(kerf_shape_mesh(&def, &shape, NULL));
    assert_sound(shape);
    assert_near(kerf_shape_volume(shape), volume, tolerance);
    kerf_shape_release(shape);
    test_mesh_free(&mesh);
    return repairs;
}

static test_mesh cube_at(double x) { return test_mesh_box(vec3(x, 0, 0), vec3(x + 1, 1, 1)); }

/* Those sides of the unit cube whose bits are set. */
static test_mesh cube_sides(unsigned sides) {
    test_mesh mesh = {0};
    for (size_t side = 0; side < 6; side++) {
        if (sides >> side & 1) test_mesh_side(&mesh, VEC3_ZERO, vec3_splat(1), side);
    }
    return mesh;
}

TEST(a_sound_mesh_needs_no_repair_and_has_exact_inertia) {
    kerf_repairs repairs = assert_solid(test_mesh_extruded("#.#/###"), 5, 1e-12);
    assert_memory_equal(&repairs, &(kerf_repairs){0}, sizeof repairs);
    kerf_pose far = {{1e7, -2e7, 3e7}, QUAT_IDENTITY};
    kerf_shape *shape = test_mesh_shape(test_mesh_placed(test_mesh_hollow_box(2, 1), 1, far));
    kerf_mass mass = kerf_shape_mass(shape, 1);
    assert_near(mass.mass, 7, 1e-12);
    assert_vec3_near(mass.center, far.position, 1e-8);
    assert_vec3_near(mass.inertia.y, vec3(0, (32.0 - 1) / 6, 0), 1e-12);
    assert_near(kerf_shape_distance(shape, far.position), 0.5, 1e-12);
    assert_true(kerf_shape_distance(shape, vec3_add(far.position, vec3(-0.75, 0, 0))) == 0);
    kerf_shape_release(shape);
}

TEST(near_vertices_are_welded) {
    random_stream random = {.seed = 1};
    test_mesh mesh = cube_at(0);
    for (size_t i = 0; i < mesh.vertices.count; i++) {
        mesh.vertices.items[i] = vec3_add(mesh.vertices.items[i], random_vector(&random, -1e-6, 1e-6));
    }
    kerf_repairs repairs = assert_solid(mesh, 1, 1e-5);
    assert_int_equal(repairs.welded_vertices, 16);
    assert_int_equal(repairs.patched_holes, 0);
}

TEST(inward_faces_are_turned_but_cavities_stay) {
    assert_int_equal(assert_solid(test_mesh_inside_out(cube_at(0)), 1, 1e-12).turned_triangles, 12);
    test_mesh mixed = test_mesh_joined(cube_sides(0x3e), test_mesh_inside_out(cube_sides(1)));
    assert_int_equal(assert_solid(mixed, 1, 1e-12).turned_triangles, 2);
    assert_solid(test_mesh_joined(cube_at(0), test_mesh_inside_out(cube_at(3))), 2, 1e-12);
    assert_int_equal(assert_solid(test_mesh_hollow_box(2, 1), 7, 1e-12).turned_triangles, 0);
    assert_solid(test_mesh_inside_out(test_mesh_hollow_box(2, 1)), 7, 1e-12);
    assert_solid(test_mesh_joined(test_mesh_hollow_box(4, 3), test_mesh_hollow_box(2, 1)), 64 - 27 + 7, 1e-12);
}

TEST(holes_are_patched_and_say_so_in_the_surface) {
    assert_int_equal(assert_solid(cube_sides(0x3b), 1, 1e-12).patched_holes, 1);
    assert_int_equal(assert_solid(test_mesh_inside_out(cube_sides(0x3c)), 1, 1e-12).patched_holes, 2);

    test_mesh frame = test_mesh_extruded("###/#.#/###"), open = {0};
    for (size_t i = 0; i < frame.vertices.count; i += 4) {
        if (frame.vertices.items[i].z + frame.vertices.items[i + 2].z == 0) continue;
        test_mesh_quad(&open, (uint32_t)i, (uint32_t)i + 1, (uint32_t)i + 2, (uint32_t)i + 3);
    }
    kerf_array_free(frame.corners);
    assert_solid(test_mesh_joined(open, frame), 8, 1e-12);

    kerf_shape *shape = test_mesh_shape(cube_sides(0x3b));
    kerf_surface *surface = kerf_shape_surface(shape);
    for (size_t i = 0; i < surface->triangle_count; i++) {
        assert_int_equal(surface->sources[i] == KERF_SOURCE_PATCH, surface_normal(surface, i).y < 0);
    }
    kerf_surface_free(surface);
    kerf_shape_release(shape);
}

TEST(repeats_and_inner_walls_are_dropped) {
    assert_int_equal(assert_solid(test_mesh_joined(cube_at(0), cube_at(0)), 1, 1e-12).dropped_triangles, 12);
    assert_solid(test_mesh_joined(cube_at(0), test_mesh_inside_out(cube_at(0))), 1, 1e-12);
    assert_int_equal(assert_solid(test_mesh_joined(cube_at(0), cube_at(1)), 2, 1e-12).dropped_triangles, 4);
    assert_solid(test_mesh_joined(test_mesh_extruded("##"), cube_sides(2)), 2, 1e-12);
    assert_solid(test_mesh_extruded("#.#/.#./#.#"), 5, 1e-12);
}

TEST(sheets_get_a_thickness) {
    assert_int_equal(assert_solid(cube_sides(1), 0.005, 1e-12).thickened_sheets, 1);
    test_mesh two_sided = cube_sides(1);
    test_mesh_quad(&two_sided, 3, 2, 1, 0);
    assert_int_equal(assert_solid(two_sided, 0.005, 1e-12).thickened_sheets, 1);

    test_mesh finned = cube_at(0);
    test_mesh_side(&finned, vec3(1, 0, 0), vec3(2, 1, 1), 2);
    assert_int_equal(assert_solid(finned, 1.01, 1e-12).thickened_sheets, 1);
}

TEST(a_mesh_with_no_area_is_refused) {
    const kerf_vec3 line[3] = {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}};
    for (uint32_t last = 1; last <= 2; last++) {
        const uint32_t corners[3] = {0, 1, last};
        kerf_mesh_def def = {.vertices = line, .vertex_count = 3, .triangles = corners, .triangle_count = 1};
        kerf_shape *shape = NULL;
        kerf_error error;
        assert_int_equal(kerf_shape_mesh(&def, &shape, &error), KERF_INVALID);
        assert_string_equal(error.place, "triangles");
        assert_non_null(strstr(error.message, "no area"));
    }
}

TEST(hulls_leave_a_cup_and_a_ring_open) {
    kerf_shape *cup = test_mesh_shape(test_mesh_extruded("#.#/###"));
    assert_in_range(cup->convex_count, 3, 4);
    assert_near(height_over_hulls(cup, vec3(1.5, 1.3, 0.5)), 0.3, 1e-6);
    kerf_shape_release(cup);

    kerf_shape *ring = test_mesh_shape(test_mesh_torus(1, 0.25, 48, 24));
    assert_in_range(ring->convex_count, 8, 24);
    for (int i = 0; i < 50; i++) {
        kerf_vec3 out = vec3(test_sine(i / 50.0), 0, test_cosine(i / 50.0));
        assert_above(height_over_hulls(ring, vec3_scale(out, 0.68)), 0);
        assert_below(height_over_hulls(ring, vec3_scale(out, 1.22)), 0);
    }
    kerf_shape_release(ring);

    kerf_shape *room = test_mesh_shape(test_mesh_hollow_box(2, 1.9));
    assert_near(height_over_hulls(room, VEC3_ZERO), 0.95, 1e-6);
    kerf_shape_release(room);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_mesh_needs_no_repair_and_has_exact_inertia),
        cmocka_unit_test(near_vertices_are_welded),
        cmocka_unit_test(inward_faces_are_turned_but_cavities_stay),
        cmocka_unit_test(holes_are_patched_and_say_so_in_the_surface),
        cmocka_unit_test(repeats_and_inner_walls_are_dropped),
        cmocka_unit_test(sheets_get_a_thickness),
        cmocka_unit_test(a_mesh_with_no_area_is_refused),
        cmocka_unit_test(hulls_leave_a_cup_and_a_ring_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
