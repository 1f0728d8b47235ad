/* Stacks, heavy loads, level geometry and sleep. */
#include "support/check.h"
#include "support/measures.h"
#include "support/meshes.h"
#include "support/worlds.h"

static kerf_world *world_that_never_sleeps(void) {
    kerf_world_def def = kerf_world_def_default();
    def.sleep = false;
    return world_from(def);
}

static double level_ground(double x, double z) { return 0 * (x + z); }
static double slope_of_one_in_three(double x, double z) { return -x / 3 + 0 * z; }

TEST(every_kind_of_shape_settles_on_the_floor) {
    random_stream random = {.seed = 1};
    for (int on_level = 0; on_level < 2; on_level++) {
        kerf_world *world = world_on_earth();
        add(world, on_level ? fixed_at(ground_shape(80, 100, level_ground), 0, 0, 0) : floor_def());
        for (int i = 0; i < 64; i++) {
            int row = i / 8;
            kerf_body_def def = body_at(any_shape(&random, 0.5), 4 * (i % 8) - 14, 1.5, 4 * row - 14);
            def.rotation = random_rotation(&random);
            def.angular_damping = 2; /* or what is round would roll for ever */
            add(world, def);
        }
        run(world, 900);
        for (kerf_id id = 2; id < 66; id++) assert_near(lowest_point(state_of(world, id)), 0, 0.002);
        assert_int_equal(totals_of(world).awake, 0);
        kerf_world_destroy(world);
    }
}

static void expect_tower_to_stand(kerf_shape *shape, double height, int count, kerf_vec3 foot) {
    kerf_world *world = world_that_never_sleeps();
    add(world, fixed_at(box_shape(50, 2, 50), foot.x, foot.y - 1, foot.z));
    kerf_id top = 0;
    for (int i = 0; i < count; i++) {
        kerf_body_def def =
            body_at(kerf_shape_retain(shape), foot.x + 0.02 * height * (i % 2), foot.y + height * (i + 0.5), foot.z);
        def.rotation = turn_about(vec3(0, 1, 0), 0.3 * i);
        top = add(world, def);
    }
    kerf_vec3 start = state_of(world, top).position;
    run(world, 900);
    assert_vec3_near(state_of(world, top).position, start, real_min(0.004, 0.1 * height) * count);
    assert_below(vec3_length(state_of(world, top).velocity), 0.005);
    kerf_shape_release(shape);
    kerf_world_destroy(world);
}

TEST(towers_stand) {
    expect_tower_to_stand(cube_shape(1), 1, 15, VEC3_ZERO);
    expect_tower_to_stand(cylinder_shape(0.5, 0.5), 0.5, 10, VEC3_ZERO);
    expect_tower_to_stand(cube_shape(0.05), 0.05, 5, VEC3_ZERO);
    expect_tower_to_stand(cylinder_shape(0.02, 0.003), 0.003, 10, VEC3_ZERO);
    expect_tower_to_stand(cube_shape(1), 1, 8, vec3(9e8, -9e8, 9e8));
}

TEST(a_light_box_bears_a_heavy_one) {
    for (int ratio = 10; ratio <= 1000; ratio *= 10) {
        kerf_world *world = world_that_never_sleeps();
        kerf_body_def light = body_at(cube_shape(1), 0, 0.5, 0), heavy = body_at(cube_shape(1), 0.1, 1.6, 0);
        light.mass = 1;
        heavy.mass = ratio;
        add(world, floor_def());
        add(world, light);
        kerf_id top = add(world, heavy);
        run(world, 300);
        assert_near(state_of(world, top).position.y, 1.5, 0.01);
        assert_below(vec3_length(state_of(world, top).velocity), 0.005);
        kerf_world_destroy(world);
    }
}

TEST(a_tray_bears_more_bodies_than_there_are_colours) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    add(world, body_at(box_shape(14, 0.2, 14), 0, 0.1, 0));
    for (int x = -6; x < 6; x++)
        for (int z = -6; z < 6; z++) add(world, body_at(cube_shape(0.5), x, 0.5, z));
    run(world, 120);
    for (kerf_id id = 3; id < 3 + 144; id++) assert_near(state_of(world, id).position.y, 0.45, 0.005);
    assert_int_equal(totals_of(world).awake, 0);
    kerf_world_destroy(world);
}

TEST(bodies_made_inside_each_other_come_apart_gently) {
    random_stream random = {.seed = 2};
    for (int trial = 0; trial < 40; trial++) {
        kerf_world *world = world_in_space();
        kerf_id one = add(world, body_at(cube_shape(1), 0, 0, 0));
        kerf_id other = add(world, body_at(trial % 2 ? ball_shape(0.5) : cube_shape(1),
                                           trial < 2 ? 0 : random_between(&random, 0, 0.5), 0, 0));
        run(world, 120);
        assert_between(vec3_distance(state_of(world, one).position, state_of(world, other).position), 0.99, 1.3);
        assert_below(vec3_length(state_of(world, one).velocity), 0.1);
        kerf_world_destroy(world);
    }
}

TEST(concave_bodies_made_inside_each_other_come_apart_gently) {
    for (int offset = 0; offset < 3; offset++) {
        kerf_world *world = world_in_space();
        for (int i = 0; i < 2; i++)
            add(world, body_at(test_mesh_shape(test_mesh_torus(1, 0.25, 16, 8)), 0.2 * offset * i, 0, 0));
        for (int tick = 0; tick < 360; tick++) {
            kerf_world_step(world);
            assert_below(vec3_length(state_of(world, 1).velocity), 0.5);
        }
        assert_above(vec3_distance(state_of(world, 1).center, state_of(world, 2).center), 0.45);
        kerf_world_destroy(world);
    }
}

static void expect_smooth_slide(kerf_world *world, kerf_shape *shape, double speed) {
    kerf_body_def def = body_at(shape, -10, 0.5, 0.1);
    def.material.friction = 0;
    def.velocity.x = speed;
    kerf_id id = add(world, def);
    for (int tick = 0; tick < real_min(60 * 20 / speed, 210); tick++) {
        kerf_world_step(world);
        assert_vec3_near(state_of(world, id).velocity, def.velocity, 0.05);
    }
    kerf_world_destroy(world);
}

TEST(nothing_catches_on_the_seams_of_a_level_or_of_tiles) {
    static const double speeds[] = {0.3, 5, 14, 60};
    for (size_t trial = 0; trial < 4 * 4 * 2; trial++) {
        kerf_world *world = world_on_earth();
        if (trial % 2) add(world, fixed_at(ground_shape(24, 48, level_ground), 0, 0, 0));
        for (int x = -12; x < 12 && trial % 2 == 0; x++) add(world, fixed_at(box_shape(1, 1, 4), x, -0.5, 0));
        size_t kind = trial / 2 % 4;
        expect_smooth_slide(world,
                            kind == 0   ? cube_shape(1)
                            : kind == 1 ? ball_shape(0.5)
                            : kind == 2 ? capsule_shape(0.45, 1)
                                        : cylinder_shape(0.5, 1),
                            speeds[trial / 8]);
    }
}

TEST(a_ball_rolls_straight_down_a_level) {
    kerf_world *world = world_on_earth();
    double slope = atan(1.0 / 3);
    add(world, fixed_at(ground_shape(20, 40, slope_of_one_in_three), 0, 0, 0));
    kerf_id ball = add(world, body_at(ball_shape(0.25), 0, 0.25 / cos(slope), 0.13));
    run(world, 120);
    assert_near(state_of(world, ball).position.x / cos(slope), 10.0 / 7 * 9.81 * sin(slope), 0.03);
    assert_near(state_of(world, ball).position.z, 0.13, 1e-4);
    kerf_world_destroy(world);
}

/* A slab with the id 1, and three cubes asleep on it. */
static kerf_world *world_with_a_sleeping_stack(void) {
    kerf_world *world = world_on_earth();
    add(world, fixed_at(box_shape(4, 1, 4), 0, -0.5, 0));
    for (int i = 0; i < 3; i++) add(world, body_at(cube_shape(1), 0, i + 0.5, 0));
    run(world, 90);
    assert_int_equal(totals_of(world).awake, 0);
    return world;
}

TEST(sleepers_fall_when_their_support_is_removed_or_moved) {
    for (int moved = 0; moved < 2; moved++) {
        kerf_world *world = world_with_a_sleeping_stack();
        assert_ok(moved ? kerf_body_set(world, 1, &(kerf_body_change){.position = &(kerf_vec3){50, 0, 0}}, NULL)
                        : kerf_body_remove(world, 1, NULL));
        run(world, 60);
        assert_near(state_of(world, 4).position.y, 2.5 - 4.905, 0.05);
        kerf_world_destroy(world);
    }
}

TEST(a_sleeper_wakes_to_take_a_blow_at_any_speed) {
    for (int speed = 5; speed <= 500; speed *= 10) {
        kerf_world *world = world_with_a_sleeping_stack();
        kerf_body_def def = body_at(ball_shape(0.2), -0.9 - speed / 100.0, 2.5, 0);
        def.velocity.x = speed;
        def.mass = 1000;
        add(world, def);
        run(world, 4);
        assert_between(state_of(world, 4).velocity.x, 0.35 * speed, 0.55 * speed);
        kerf_world_destroy(world);
    }
}

TEST(a_static_body_put_into_a_sleeper_pushes_it_out) {
    kerf_world *world = world_with_a_sleeping_stack();
    add(world, fixed_at(box_shape(4, 0.4, 4), 0, 0, 0));
    run(world, 120);
    assert_near(state_of(world, 2).position.y, 0.7, 0.005);
    kerf_world_destroy(world);
}

TEST(a_pole_that_has_barely_begun_to_topple_does_not_sleep) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(capsule_shape(0.1, 10), 0, 5, 0);
    def.rotation = turn_about(vec3(0, 0, 1), 0.003);
    add(world, floor_def());
    kerf_id pole = add(world, def);
    run(world, 600);
    assert_below(state_of(world, pole).position.y, 1);
    kerf_world_destroy(world);
}

TEST(a_slow_drifter_never_sleeps) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.velocity.x = 0.005;
    kerf_id box = add(world, def);
    run(world, 600);
    assert_near(state_of(world, box).position.x, 0.05, 1e-6);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_shape_settles_on_the_floor),
        cmocka_unit_test(towers_stand),
        cmocka_unit_test(a_light_box_bears_a_heavy_one),
        cmocka_unit_test(a_tray_bears_more_bodies_than_there_are_colours),
        cmocka_unit_test(bodies_made_inside_each_other_come_apart_gently),
        cmocka_unit_test(concave_bodies_made_inside_each_other_come_apart_gently),
        cmocka_unit_test(nothing_catches_on_the_seams_of_a_level_or_of_tiles),
        cmocka_unit_test(a_ball_rolls_straight_down_a_level),
        cmocka_unit_test(sleepers_fall_when_their_support_is_removed_or_moved),
        cmocka_unit_test(a_sleeper_wakes_to_take_a_blow_at_any_speed),
        cmocka_unit_test(a_static_body_put_into_a_sleeper_pushes_it_out),
        cmocka_unit_test(a_pole_that_has_barely_begun_to_topple_does_not_sleep),
        cmocka_unit_test(a_slow_drifter_never_sleeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
