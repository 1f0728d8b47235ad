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

TEST(a_foam_keeps_its_bubbles_and_what_lies_in_its_hole_is_turned) {
    kerf_shape *plain = test_mesh_shape(test_mesh_torus(1, 0.3, 24, 12));
    test_mesh foam = test_mesh_torus(1, 0.3, 24, 12);
    for (int i = 0; i <= 20; i++) {
        kerf_vec3 low = i < 20 ? vec3(test_sine(i / 20.0), 0, test_cosine(i / 20.0)) : VEC3_ZERO;
        foam = test_mesh_joined(foam, test_mesh_inside_out(test_mesh_box(low, vec3_add(low, vec3_splat(0.1)))));
    }
    assert_int_equal(assert_solid(foam, plain->volume - 0.019, 1e-12).turned_triangles, 12);
    kerf_shape_release(plain);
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

/* The unit cube, each side a grid of its own number of squares along an edge, with vertices of its own. */
static test_mesh cube_of_grids(const int squares[6]) {
    test_mesh mesh = {0};
    for (size_t side = 0; side < 6; side++) {
        int n = squares[side];
        for (int i = 0; i < n * n; i++) {
            double cell[3];
            cell[side / 2] = side % 2 ? n - 1 : 0;
            cell[(side / 2 + 1) % 3] = i % n;
            cell[(side / 2 + 2) % 3] = (i - i % n) / (double)n;
            kerf_vec3 low = vec3(cell[0], cell[1], cell[2]);
            test_mesh_side(&mesh, vec3_scale(low, 1.0 / n), vec3_scale(vec3_add(low, vec3_splat(1)), 1.0 / n), side);
        }
    }
    return mesh;
}

static test_mesh shaken(test_mesh mesh, double distance, random_stream *random) {
    for (size_t i = 0; i < mesh.vertices.count; i++)
        mesh.vertices.items[i] = vec3_add(mesh.vertices.items[i], random_vector(random, -distance, distance));
    return mesh;
}

/* Each quad gets a back that is split along its other diagonal, as in an OBJ file that lists it in reverse. */
static test_mesh with_backs(test_mesh mesh) {
    for (size_t i = 0, count = mesh.corners.count; i < count; i += 6) {
        const uint32_t *c = mesh.corners.items + i;
        test_mesh_quad(&mesh, c[5], c[2], c[1], c[0]);
    }
    return mesh;
}

/* Without the quads whose four corners all pass a test. */
static test_mesh without(test_mesh mesh, bool (*test)(kerf_vec3 corner)) {
    test_mesh rest = {0};
    for (size_t i = 0; i < mesh.corners.count; i += 6) {
        const uint32_t *c = mesh.corners.items + i;
        const kerf_vec3 *at = mesh.vertices.items;
        if (!(test(at[c[0]]) && test(at[c[1]]) && test(at[c[2]]) && test(at[c[5]])))
            test_mesh_quad(&rest, c[0], c[1], c[2], c[5]);
    }
    kerf_array_free(mesh.corners);
    return test_mesh_joined(rest, mesh);
}

/* A strip of quads, 1 m wide along y, whose foot follows these points. */
static test_mesh wall_along(const kerf_vec3 *points, uint32_t count) {
    test_mesh mesh = {0};
    for (uint32_t i = 0; i < count; i++) {
        kerf_array_push(mesh.vertices, points[i]);
        kerf_array_push(mesh.vertices, vec3_add(points[i], vec3(0, 1, 0)));
        if (i) test_mesh_quad(&mesh, 2 * i - 2, 2 * i, 2 * i + 1, 2 * i - 1);
    }
    return mesh;
}

TEST(t_junctions_are_closed_at_any_size_and_place) {
    kerf_repairs repairs = assert_solid(cube_of_grids((int[]){1, 1, 1, 2, 1, 1}), 1, 1e-12);
    assert_memory_equal(&repairs, &(kerf_repairs){.closed_junctions = 4}, sizeof repairs);
    random_stream random = {.seed = 2};
    for (int i = 0; i < 9; i++) {
        double size = (double[]){0.01, 1, 100}[i % 3], volume = size * size * size;
        kerf_pose pose = {.rotation = random_rotation(&random)};
        pose.position = random_vector(&random, -1e5, 1e5);
        repairs =
            assert_solid(test_mesh_placed(cube_of_grids((int[]){1, 2, 3, 5, 7, 4}), size, pose), volume, 1e-6 * volume);
        assert_int_equal(repairs.patched_holes + repairs.thickened_sheets + repairs.dropped_triangles, 0);
    }
}

TEST(cracks_are_closed_with_or_without_t_junctions) {
    random_stream random = {.seed = 3};
    for (int i = 0; i < 24; i++) {
        double distance = (double[]){1e-5, 1e-4, 9e-4}[i % 3];
        test_mesh mesh = i % 2 ? cube_of_grids((int[]){1, 2, 3, 5, 7, 4}) : cube_at(0);
        kerf_repairs repairs = assert_solid(shaken(mesh, distance, &random), 1, 6 * distance);
        assert_int_equal(repairs.thickened_sheets + repairs.turned_triangles, 0);
        assert_below((double)repairs.patched_holes, 1);
    }
}

TEST(a_narrow_strip_is_not_taken_for_a_crack) {
    const kerf_vec3 foot[] = {{0, 0, 0}, {250, 0, 0}, {500, 0, 0}, {750, 0, 0}, {1000, 0, 0}};
    kerf_repairs repairs = assert_solid(wall_along(foot, 5), 1000 * 5, 1e-6);
    assert_memory_equal(&repairs, &(kerf_repairs){.thickened_sheets = 1}, sizeof repairs);
}

TEST(a_double_sided_solid_is_one_solid) {
    assert_int_equal(assert_solid(with_backs(cube_at(0)), 1, 1e-12).dropped_triangles, 12);
    assert_solid(with_backs(cube_sides(0x3b)), 1, 1e-12);
    assert_solid(with_backs(cube_of_grids((int[]){1, 2, 3, 1, 2, 3})), 1, 1e-12);
    kerf_shape *plain = test_mesh_shape(test_mesh_torus(1, 0.3, 12, 8));
    assert_solid(with_backs(test_mesh_torus(1, 0.3, 12, 8)), plain->volume, 1e-12);
    kerf_shape_release(plain);
    /* One side has a back, and is needed all the same. */
    assert_int_equal(
        assert_solid(test_mesh_joined(cube_sides(0x3e), with_backs(cube_sides(1))), 1, 1e-12).patched_holes, 0);
}

TEST(blocks_that_were_stacked_lose_their_walls) {
    random_stream random = {.seed = 4};
    for (int round = 0; round < 20; round++) {
        test_mesh mesh = {0};
        double volume = 0;
        for (int i = 0; i < 27; i++) {
            if (round && random_below(&random, 10) < 3) continue;
            const int at[3] = {i % 3, i / 3 % 3, i / 9};
            kerf_vec3 center = vec3(at[0], at[1], at[2]);
            test_mesh block = test_mesh_box(vec3_splat(-0.5), vec3_splat(0.5));
            /* A block that is turned has other diagonals. */
            for (size_t k = 0; k < 24 && i % 4 == round % 4; k++)
                block.vertices.items[k] =
                    vec3(-block.vertices.items[k].y, block.vertices.items[k].x, block.vertices.items[k].z);
            mesh = test_mesh_joined(mesh, test_mesh_placed(block, 1, (kerf_pose){center, QUAT_IDENTITY}));
            volume++;
        }
        kerf_repairs repairs = assert_solid(mesh, volume, 1e-12);
        assert_int_equal(repairs.patched_holes + repairs.thickened_sheets + repairs.turned_triangles, 0);
        if (!round) assert_int_equal(repairs.dropped_triangles, 2 * (27 * 6 - 54));
    }
}

static bool is_at_an_end(kerf_vec3 corner) { return corner.z == 0; }
static bool is_at_the_far_end(kerf_vec3 corner) { return corner.z == 1; }
static bool is_in_a_corner(kerf_vec3 corner) { return corner.z == 1 && corner.x >= 2 && corner.y >= 2; }

static double area_of(test_mesh mesh) {
    kerf_shape *shape = test_mesh_shape(mesh);
    kerf_surface *surface = kerf_shape_surface(shape);
    double area = 0;
    for (size_t i = 0; i < surface->triangle_count; i++) area += vec3_length(surface_normal(surface, i)) / 2;
    kerf_surface_free(surface);
    kerf_shape_release(shape);
    return area;
}

TEST(a_pipe_without_its_ends_stays_a_pipe) {
    test_mesh pipe = without(without(test_mesh_extruded("###/#.#/###"), is_at_an_end), is_at_the_far_end);
    for (size_t i = 0; i < pipe.vertices.count; i++) pipe.vertices.items[i].z *= 4;
    assert_int_equal(assert_solid(pipe, 32, 1e-12).patched_holes, 2);
    assert_near(area_of(without(without(test_mesh_extruded("###/#.#/###"), is_at_an_end), is_in_a_corner)), 32, 1e-12);
}

TEST(a_slab_without_its_underside_is_solid) {
    test_mesh slab = without(test_mesh_box(VEC3_ZERO, vec3(2, 1, 0.02)), is_at_an_end);
    assert_int_equal(assert_solid(slab, 0.04, 1e-12).patched_holes, 1);
}

TEST(t_junctions_among_slivers_are_closed_exactly) {
    test_mesh mesh = cube_sides(0x1f);
    for (int i = 0; i < 4; i++) {
        const double edges[] = {0, 0.001, 0.003, 0.9995, 1};
        test_mesh_side(&mesh, vec3(edges[i], 0, 0), vec3(edges[i + 1], 1, 1), 5);
    }
    kerf_repairs repairs = assert_solid(mesh, 1, 1e-12);
    assert_memory_equal(&repairs, &(kerf_repairs){.closed_junctions = 6}, sizeof repairs);
}

TEST(a_folded_or_wavy_sheet_keeps_its_thickness) {
    const kerf_vec3 corner[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 0.1}};
    assert_solid(wall_along(corner, 3), 1.1 * 0.005, 1e-9);
    test_mesh hills = {0};
    for (uint32_t row = 0; row <= 16; row++) {
        for (uint32_t i = 0; i <= 16; i++) {
            kerf_array_push(hills.vertices, vec3(i, 4 * test_sine(i / 32.0 * 3) * test_sine(row / 32.0 * 3), row));
            if (row && i) test_mesh_quad(&hills, 17 * row + i - 18, 17 * row + i - 1, 17 * row + i, 17 * row + i - 17);
        }
    }
    assert_int_equal(assert_solid(hills, 0.08 * 450, 0.08 * 100).thickened_sheets, 1);
}

TEST(sheets_that_meet_or_twist_are_thickened_one_by_one) {
    test_mesh bush = {0};
    for (int i = 0; i < 6; i++) {
        kerf_vec3 out = vec3(test_sine(i / 6.0), 0, test_cosine(i / 6.0));
        test_mesh leaf = wall_along((kerf_vec3[]){VEC3_ZERO, out}, 2);
        bush = test_mesh_joined(bush, i % 2 ? leaf : test_mesh_inside_out(leaf));
    }
    assert_int_equal(assert_solid(bush, 6 * 0.01, 1e-9).thickened_sheets, 6);

    test_mesh band = {0}; /* of Möbius */
    for (uint32_t i = 0; i < 32; i++) {
        kerf_vec3 out = vec3(test_sine(i / 32.0), 0, test_cosine(i / 32.0));
        kerf_vec3 across = vec3_add_scaled(vec3(0, 0.1 * test_cosine(i / 64.0), 0), out, 0.1 * test_sine(i / 64.0));
        kerf_array_push(band.vertices, vec3_sub(out, across));
        kerf_array_push(band.vertices, vec3_add(out, across));
        test_mesh_quad(&band, 2 * i, i < 31 ? 2 * i + 2 : 1, i < 31 ? 2 * i + 3 : 0, 2 * i + 1);
    }
    assert_solid(band, 2 * KERF_PI * 0.2 * 0.0105, 0.001);
}

TEST(a_small_sheet_on_a_large_model_stays_thin) {
    test_mesh mesh = test_mesh_box(vec3_splat(-101), vec3_splat(-1));
    assert_solid(test_mesh_joined(mesh, cube_sides(1)), 1e6 + 0.05, 1e-6);
}

TEST(a_given_thickness_keeps_a_bowl_open) {
    test_mesh mesh = cube_sides(0x37);
    kerf_mesh_def def = test_mesh_def(&mesh);
    def.thickness = 0.02;
    kerf_shape *bowl = NULL;
    assert_ok(kerf_shape_mesh(&def, &bowl, NULL));
    assert_sound(bowl);
    assert_near(bowl->volume, 5 * 0.02, 1e-4);
    assert_near(kerf_shape_distance(bowl, vec3_splat(0.5)), 0.49, 1e-9);
    kerf_shape_release(bowl);
    def.thickness = -1;
    assert_int_equal(kerf_shape_mesh(&def, &bowl, NULL), KERF_INVALID);
    test_mesh_free(&mesh);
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
        cmocka_unit_test(a_foam_keeps_its_bubbles_and_what_lies_in_its_hole_is_turned),
        cmocka_unit_test(holes_are_patched_and_say_so_in_the_surface),
        cmocka_unit_test(repeats_and_inner_walls_are_dropped),
        cmocka_unit_test(sheets_get_a_thickness),
        cmocka_unit_test(t_junctions_are_closed_at_any_size_and_place),
        cmocka_unit_test(cracks_are_closed_with_or_without_t_junctions),
        cmocka_unit_test(a_narrow_strip_is_not_taken_for_a_crack),
        cmocka_unit_test(a_double_sided_solid_is_one_solid),
        cmocka_unit_test(blocks_that_were_stacked_lose_their_walls),
        cmocka_unit_test(a_pipe_without_its_ends_stays_a_pipe),
        cmocka_unit_test(a_slab_without_its_underside_is_solid),
        cmocka_unit_test(t_junctions_among_slivers_are_closed_exactly),
        cmocka_unit_test(a_folded_or_wavy_sheet_keeps_its_thickness),
        cmocka_unit_test(sheets_that_meet_or_twist_are_thickened_one_by_one),
        cmocka_unit_test(a_small_sheet_on_a_large_model_stays_thin),
        cmocka_unit_test(a_given_thickness_keeps_a_bowl_open),
        cmocka_unit_test(a_mesh_with_no_area_is_refused),
        cmocka_unit_test(hulls_leave_a_cup_and_a_ring_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
