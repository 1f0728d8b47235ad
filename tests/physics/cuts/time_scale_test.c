/* Slow motion: the same physics, over more ticks. */
#include "support/figures.h"
#include "support/machines.h"
#include "support/restored.h"

#define GRAVITY 9.81

static void scale_time(kerf_world *world, double scale) { assert_ok(kerf_world_set_time_scale(world, scale, NULL)); }

TEST(a_body_falls_by_the_simulated_clock) {
    kerf_world *world = world_on_earth();
    kerf_id ball = add(world, body_at(ball_shape(0.5), 0, 0, 0));
    run(world, 30);
    scale_time(world, 0.125);
    run(world, 100);
    world = restored(world);
    run(world, 140);
    assert_int_equal(kerf_world_tick(world), 270);
    assert_true(kerf_world_time(world) == 1);
    assert_near(state_of(world, ball).velocity.y, -GRAVITY, 1e-3);
    assert_near(state_of(world, ball).position.y, -GRAVITY / 2, 0.02);
    assert_int_equal(kerf_world_set_time_scale(world, 0, NULL), KERF_INVALID);
    assert_int_equal(kerf_world_set_time_scale(world, NAN, NULL), KERF_INVALID);
    kerf_world_destroy(world);
}

TEST(a_stack_and_a_chain_keep_still_and_silent_as_the_scale_jumps) {
    kerf_world_def def = kerf_world_def_default();
    def.sleep = false;
    def.contact_threshold = 20; /* the stack presses on the floor with 100 N·s in a whole tick */
    kerf_world *world = world_from(def);
    add(world, floor_def());
    kerf_id top = 0, link = 0;
    for (int i = 0; i < 5; i++) {
        top = add(world, body_at(cube_shape(0.5), 0, 0.25 + 0.5 * i, 0));
        kerf_id above = link;
        link = add(world, body_at(cube_shape(0.2), 5, 5 - 0.4 * i, 0));
        join(world, joint_at(KERF_JOINT_BALL, above, link, vec3(5, 5.2 - 0.4 * i, 0), vec3(1, 0, 0)));
    }
    run(world, 60);
    const double scales[] = {KERF_MIN_TIME_SCALE, 1, 0.2, 1, 2};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        scale_time(world, scales[i]);
        for (int tick = 0; tick < 40; tick++) {
            run(world, 1);
            assert_vec3_near(state_of(world, top).position, vec3(0, 2.25, 0), 0.01);
            assert_vec3_near(state_of(world, link).position, vec3(5, 3.4, 0), 0.01);
            assert_below(vec3_length(state_of(world, top).velocity), 0.2);
            assert_int_equal(kerf_event_count(world), 0);
        }
    }
    kerf_world_destroy(world);
}

TEST(a_landing_in_slow_motion_is_not_flung_back_when_time_speeds_up) {
    for (int ticks = 1; ticks < 12; ticks++) {
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        scale_time(world, KERF_MIN_TIME_SCALE);
        kerf_id top = 0;
        for (int i = 0; i < 3; i++) {
            kerf_body_def def = body_at(cube_shape(0.5), 0, 0.254 + 0.5 * i, 0);
            def.velocity.y = -5;
            top = add(world, def);
        }
        run(world, ticks);
        scale_time(world, 1);
        for (int tick = 0; tick < 10; tick++) {
            run(world, 1);
            assert_below(state_of(world, top).position.y, 1.45);
        }
        kerf_world_destroy(world);
    }
}

TEST(sleep_and_lifetimes_count_simulated_seconds) {
    kerf_world_def def = kerf_world_def_default();
    def.debris.lifetime = 1;
    def.time_scale = 0.25;
    kerf_world *world = world_from(def);
    add(world, floor_def());
    add(world, body_at(cube_shape(1), 0, 0.5, 0));
    kerf_id resting = add(world, body_at(cube_shape(1), 3, 0.5, 0));
    cut_with(world, VEC3_ZERO, vec3(1, 0, 0));
    run(world, 60);
    scale_time(world, 1);
    run(world, 10);
    assert_true(state_of(world, resting).awake);
    world = restored(world);
    run(world, 35);
    assert_false(state_of(world, resting).awake);
    assert_int_equal(kerf_body_count(world), 4);
    run(world, 1);
    assert_int_equal(kerf_body_count(world), 2);
    kerf_world_destroy(world);
}

TEST(a_hit_box_reaches_its_pose_in_its_ticks_whatever_the_scale_does) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.motion = KERF_KINEMATIC;
    kerf_posed_part part = {add(world, def), {2, 0, 0}, QUAT_IDENTITY};
    kerf_pose_def pose = {.rotation = QUAT_IDENTITY, .parts = &part, .part_count = 1, .ticks = 20};
    assert_ok(kerf_world_pose(world, &pose, NULL));
    run(world, 10);
    scale_time(world, 0.1);
    run(world, 10);
    assert_vec3_near(state_of(world, part.body).position, part.position, 1e-5);
    kerf_world_destroy(world);
}

/* Where it is after walking up a step for two simulated seconds, and how high it jumps on the way. */
static kerf_vec3 walk_and_jump(double scale) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    add(world, fixed_at(box_shape(20, 0.2, 4), 11, 0.1, 0));
    kerf_character_def character = kerf_character_def_default();
    kerf_body_def def = body_at(capsule_shape(0.3, 1.8), 0, 0.91, 0);
    def.character = &character;
    kerf_id walker = add(world, def);
    scale_time(world, scale);
    double highest = 0;
    for (int tick = 0, ticks = (int)floor(120 / scale + 0.5); tick < ticks; tick++) {
        kerf_move move = {.velocity = {3, 0, 0}, .jump = tick == ticks * 2 / 5};
        assert_ok(kerf_character_move(world, walker, &move, NULL));
        run(world, 1);
        highest = real_max(highest, state_of(world, walker).position.y);
    }
    kerf_vec3 end = state_of(world, walker).position;
    kerf_world_destroy(world);
    return vec3(end.x, end.y, highest);
}

TEST(a_character_walks_climbs_and_jumps_as_far_in_slow_motion) {
    kerf_vec3 expected = vec3(6 - 3.0 * 3 / (2 * 50), 1.11, 1.11 + 5.0 * 5 / (2 * GRAVITY));
    assert_vec3_near(walk_and_jump(1), expected, 0.1);
    assert_vec3_near(walk_and_jump(0.2), expected, 0.1);
    assert_vec3_near(walk_and_jump(KERF_MIN_TIME_SCALE), expected, 0.1);
}

TEST(a_car_gathers_the_same_speed_in_slow_motion) {
    double speeds[2];
    for (int slow = 0; slow < 2; slow++) {
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        kerf_id car = add_driving_car(world, VEC3_ZERO);
        scale_time(world, slow ? 0.05 : 1);
        run(world, slow ? 2400 : 120);
        speeds[slow] = vec3_length(state_of(world, car).velocity);
        kerf_world_destroy(world);
    }
    assert_above(speeds[0], 2);
    assert_near(speeds[1], speeds[0], 0.05 * speeds[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_falls_by_the_simulated_clock),
        cmocka_unit_test(a_stack_and_a_chain_keep_still_and_silent_as_the_scale_jumps),
        cmocka_unit_test(a_landing_in_slow_motion_is_not_flung_back_when_time_speeds_up),
        cmocka_unit_test(sleep_and_lifetimes_count_simulated_seconds),
        cmocka_unit_test(a_hit_box_reaches_its_pose_in_its_ticks_whatever_the_scale_does),
        cmocka_unit_test(a_character_walks_climbs_and_jumps_as_far_in_slow_motion),
        cmocka_unit_test(a_car_gathers_the_same_speed_in_slow_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
