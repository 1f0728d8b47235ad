/* Soft shapes follow what they are made from, and bad ones are refused. */
#include "measures.h"
#include "support/meshes.h"

typedef struct likeness {
    double volume, stray, thinness; /* the particles' volume; how far the surface strays, in metres */
    size_t particles;
} likeness;

/* Takes over the shape. */
static likeness fill(kerf_shape *shape, uint32_t resolution) {
    kerf_world *world = empty_world();
    add_soft(world, jelly_at(kerf_shape_retain(shape), resolution, VEC3_ZERO));
    const kerf_soft_body *body = soft_at(world, 0);
    likeness made = {volume_inside(body, false), 0, least_thinness(body), body->particles.count};
    assert_near(kerf_soft_measure(body), made.volume, 1e-5 * made.volume); /* so they meet face to face */
    for (uint32_t i = 0; i < body->particles.count; i++)
        made.stray = real_max(made.stray, kerf_shape_distance(shape, kerf_particle_place(body, i)));
    kerf_shape_release(shape);
    kerf_world_destroy(world);
    return made;
}

static kerf_shape *joined(kerf_shape *a, kerf_pose of_a, kerf_shape *b, kerf_pose of_b) {
    kerf_part_def parts[] = {{.shape = a, .position = of_a.position, .rotation = of_a.rotation},
                             {.shape = b, .position = of_b.position, .rotation = of_b.rotation}};
    kerf_shape *shape = NULL;
    must(kerf_shape_compound(parts, 2, &shape, NULL));
    kerf_shape_release(a);
    kerf_shape_release(b);
    return shape;
}

TEST(a_box_of_any_proportions_is_filled_exactly) {
    static const kerf_vec3 sizes[] = {{1, 1, 1}, {10, 0.3, 0.05}, {2, 0.01, 3}, {0.001, 0.002, 0.003}, {500, 40, 700}};
    for (size_t i = 0; i < KERF_COUNT_OF(sizes); i++) {
        kerf_vec3 size = sizes[i];
        likeness made = fill(box_shape(size.x, size.y, size.z), 0);
        assert_near(made.volume / (size.x * size.y * size.z), 1, 1e-5);
        assert_below(made.stray, 1e-6 * vec3_largest(size));
        assert_above(made.thinness, 0.5);
        assert_between((double)made.particles, 100, 1000);
    }
    assert_int_equal(fill(box_shape(4, 1, 2), 4).particles, 5 * 2 * 3);
}

TEST(a_tilted_box_and_a_girder_of_two_overlapping_plates_are_exact_too) {
    kerf_pose tilt = {{5, 1, 2}, turn_about(vec3_normalize(vec3(1, 2, 3)), 0.7)};
    likeness made = fill(test_mesh_shape(test_mesh_placed(test_mesh_box(VEC3_ZERO, vec3(2, 1, 1)), 1, tilt)), 4);
    assert_near(made.volume, 2, 1e-4);
    assert_below(made.stray, 1e-5);
    made = fill(joined(box_shape(3, 0.4, 0.05), POSE_IDENTITY, box_shape(3, 0.05, 0.4),
                       (kerf_pose){{0, 0.175, 0}, QUAT_IDENTITY}),
                0);
    assert_near(made.volume, 3 * 0.05 * (0.4 + 0.4 - 0.05), 1e-5);
    assert_below(made.stray, 1e-5);
}

TEST(round_concave_and_hollow_shapes_keep_their_volume_and_surface) {
    kerf_shape *shapes[] = {ball_shape(0.5), cylinder_shape(0.2, 6), capsule_shape(0.3, 1.5),
                            test_mesh_shape(test_mesh_torus(1, 0.3, 24, 12)),
                            test_mesh_shape(test_mesh_hollow_box(1, 0.6))};
    for (size_t i = 0; i < KERF_COUNT_OF(shapes); i++) {
        double volume = kerf_shape_volume(shapes[i]);
        likeness made = fill(shapes[i], 0);
        assert_near(made.volume / volume, 1, 0.02);
        assert_below(made.stray, 0.25 * cbrt(volume / 216));
        assert_above(made.thinness, 0.15);
    }
}

TEST(a_thin_neck_keeps_two_lumps_together) {
    kerf_shape *bar =
        joined(cylinder_shape(0.03, 2), POSE_IDENTITY, ball_shape(0.4), (kerf_pose){{0.1, 1, 0}, QUAT_IDENTITY});
    kerf_world *world = empty_world();
    add_soft(world, jelly_at(joined(bar, POSE_IDENTITY, ball_shape(0.4), (kerf_pose){{0, -1, 0.1}, QUAT_IDENTITY}), 12,
                             VEC3_ZERO));
    cut_with(world, vec3(0, 1.1, 0), vec3(0, 1, 0));
    assert_int_equal(kerf_soft_body_count(world), 2);
    kerf_world_destroy(world);
}

TEST(random_shapes_at_low_resolutions_give_sound_tetrahedra) {
    random_stream random = {.seed = 5};
    for (int trial = 0; trial < 24; trial++) {
        kerf_shape *shape = any_shape(&random, 1);
        assert_above(fill(shape, 1 + random_below(&random, 5)).thinness, 0.02);
    }
}

TEST(a_balloon_is_closed_around_the_volume_of_its_shape) {
    kerf_world *world = empty_world();
    add_soft(world, balloon_at(ball_shape(0.5), 0, VEC3_ZERO));
    assert_near(volume_inside(soft_at(world, 0), false), 4 * KERF_PI / 24, 0.005);
    assert_int_equal(soft_at(world, 0)->triangles.count, 2 * soft_at(world, 0)->particles.count - 4);
    kerf_world_destroy(world);
}

TEST(a_grid_numbers_its_particles_along_x_and_then_z) {
    kerf_world *world = empty_world();
    kerf_soft_shape *shape = NULL;
    assert_ok(kerf_soft_shape_grid(3, 2, 4, 3, &shape, NULL));
    kerf_id id = add_soft(world, soft_def_of(shape, vec3(1e8, 5, 0)));
    kerf_vec3 positions[12];
    kerf_soft_body_state state;
    assert_true(kerf_soft_body_get(world, id, &state) && kerf_soft_body_particles(world, id, positions, NULL));
    assert_true(state.type == KERF_SOFT_CLOTH && state.particle_count == 12 && state.triangle_count == 12);
    assert_vec3_near(positions[2 * 4 + 1], vec3(1e8 - 0.5, 5, 1), 1e-6);
    assert_near(state.uvs[18], 1.0 / 3, 1e-6);
    assert_near(state.uvs[19], 1, 0);
    kerf_world_destroy(world);
}

TEST(a_slack_rope_starts_as_a_catenary_of_its_length) {
    kerf_world *world = empty_world();
    kerf_soft_shape *shape = NULL;
    assert_ok(kerf_soft_shape_rope(vec3(-1, 0, 0), vec3(1, 0, 0), 40, 2 * sinh(1), &shape, NULL));
    add_soft(world, soft_def_of(shape, VEC3_ZERO));
    const kerf_soft_body *rope = soft_at(world, 0);
    for (uint32_t i = 0; i <= 40; i++) {
        kerf_vec3 at = kerf_particle_place(rope, i);
        assert_near(at.y, cosh(at.x) - cosh(1), 1e-3);
        if (i) assert_near(vec3_distance(at, kerf_particle_place(rope, i - 1)), sinh(1) / 20, 1e-6);
    }
    kerf_world_destroy(world);
}

TEST(bad_shapes_are_refused) {
    kerf_soft_shape *shape = NULL;
    kerf_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, NAN, 0}};
    kerf_shape *cube = cube_shape(1);
    assert_int_equal(kerf_soft_shape_grid(1, 1, 100000, 100000, &shape, NULL), KERF_TOO_LARGE);
    assert_int_equal(kerf_soft_shape_grid(1, 1, 1, 5, &shape, NULL), KERF_INVALID);
    assert_int_equal(kerf_soft_shape_solid(cube, 200, &shape, NULL), KERF_TOO_LARGE);
    assert_int_equal(kerf_soft_shape_solid(NULL, 0, &shape, NULL), KERF_INVALID);
    assert_int_equal(kerf_soft_shape_rope(points[0], points[0], 5, 0, &shape, NULL), KERF_INVALID);
    for (size_t count = 2; count <= 4; count++) /* an index out of range, no area, and no number */
        assert_int_equal(
            kerf_soft_shape_cloth(&(kerf_cloth_def){points, count, (uint32_t[]){0, 1, 2}, 1, NULL}, &shape, NULL),
            KERF_INVALID);
    assert_int_equal(kerf_soft_shape_frame(&(kerf_frame_def){0}, &shape, NULL), KERF_INVALID);
    assert_null(shape);
    kerf_shape_release(cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_of_any_proportions_is_filled_exactly),
        cmocka_unit_test(a_tilted_box_and_a_girder_of_two_overlapping_plates_are_exact_too),
        cmocka_unit_test(round_concave_and_hollow_shapes_keep_their_volume_and_surface),
        cmocka_unit_test(a_thin_neck_keeps_two_lumps_together),
        cmocka_unit_test(random_shapes_at_low_resolutions_give_sound_tetrahedra),
        cmocka_unit_test(a_balloon_is_closed_around_the_volume_of_its_shape),
        cmocka_unit_test(a_grid_numbers_its_particles_along_x_and_then_z),
        cmocka_unit_test(a_slack_rope_starts_as_a_catenary_of_its_length),
        cmocka_unit_test(bad_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
