/* Characters among things that move: platforms, crates and each other. */
#include "support/check.h"
#include "support/walkers.h"

static kerf_id add_mover(kerf_world *world, kerf_body_def def, kerf_vec3 velocity, double turning) {
    def.motion = KERF_KINEMATIC;
    def.velocity = velocity;
    def.angular_velocity.y = turning;
    return add(world, def);
}

static kerf_id add_weighing(kerf_world *world, kerf_body_def def, double mass) {
    def.mass = mass;
    return add(world, def);
}

static kerf_vec3 seen_from(const kerf_world *world, kerf_id frame, kerf_id id) {
    kerf_body_state state = state_of(world, frame);
    return pose_unapply((kerf_pose){state.position, state.rotation}, state_of(world, id).position);
}

TEST(two_ride_a_moving_turning_platform_side_by_side) {
    const kerf_vec3 velocities[] = {{30, 0, 0}, {-3, 6, 1}, {0, -6, 0}};
    for (size_t i = 0; i < 3; i++) {
        kerf_world *world = world_on_earth();
        kerf_id platform = add_mover(world, body_at(box_shape(10, 1, 10), 0, -0.5, 0), VEC3_ZERO, 0);
        kerf_id riders[] = {add_walker(world, 3, 0, 0), add_walker(world, 3.65, 0, 0)};
        run(world, 2);
        kerf_body_change change = {.velocity = &velocities[i], .angular_velocity = &(kerf_vec3){0, 1, 0}};
        assert_ok(kerf_body_set(world, platform, &change, NULL));
        run(world, 300);
        for (size_t k = 0; k < 2; k++) {
            assert_vec3_near(seen_from(world, platform, riders[k]), vec3(k ? 3.65 : 3, 0.5 + WALKER_CENTER, 0), 1e-3);
            assert_int_equal(walker_state(world, riders[k]).ground, platform);
            assert_near(quat_dot(state_of(world, riders[k]).rotation, state_of(world, platform).rotation), 1, 1e-6);
        }
        kerf_world_destroy(world);
    }
}

TEST(a_jump_keeps_the_platforms_velocity) {
    kerf_world *world = world_on_earth();
    kerf_id platform = add_mover(world, body_at(box_shape(100, 1, 4), 0, -0.5, 0), vec3(8, 2, 0), 0);
    kerf_id id = add_walker(world, 0, 0, 0);
    run(world, 30);
    kerf_vec3 start = seen_from(world, platform, id);
    assert_ok(kerf_character_move(world, id, &(kerf_move){.jump = true}, NULL));
    run(world, 30);
    assert_vec3_near(seen_from(world, platform, id), vec3(start.x, start.y + 5 * 0.5 - 9.81 * 0.125, 0), 1e-3);
    run(world, 40);
    assert_vec3_near(seen_from(world, platform, id), start, 1e-3);
    kerf_world_destroy(world);
}

TEST(it_rides_a_dynamic_sled_which_its_weight_slows) {
    kerf_world *world = world_on_earth();
    kerf_body_def floor = floor_def(), def = body_at(box_shape(4, 0.2, 4), 0, 0.1, 0);
    floor.material.friction = def.material.friction = 0.05;
    add(world, floor);
    kerf_id sled = add_weighing(world, def, 160), id = add_walker(world, 0, 0.2, 0);
    run(world, 10);
    assert_ok(kerf_body_set(world, sled, &(kerf_body_change){.velocity = &(kerf_vec3){5, 0, 0}}, NULL));
    run(world, 120);
    assert_near(state_of(world, sled).velocity.x, 5 - 2 * 0.05 * 9.81 * (160 + 80) / 160, 0.03);
    assert_vec3_near(seen_from(world, sled, id), vec3(0, 0.1 + WALKER_CENTER, 0), 0.03);
    kerf_world_destroy(world);
}

/* A plank of 40 kg lies with its centre 1 m in from a table's edge. 80 kg tip it from 0.5 m out. */
static bool tips_plank(double out) {
    kerf_world *world = world_on_earth();
    add(world, fixed_at(box_shape(10, 1, 4), -5, -0.5, 0));
    kerf_id plank = add_weighing(world, body_at(box_shape(4, 0.1, 1), -1, 0.05, 0), 40);
    run(world, 60);
    add_walker(world, out, 0.1, 0);
    run(world, 120);
    bool tipped = fabs(state_of(world, plank).rotation.z) > 0.02;
    kerf_world_destroy(world);
    return tipped;
}

TEST(it_weighs_its_mass_on_a_lever) {
    assert_false(tips_plank(0.45));
    assert_true(tips_plank(0.55));
}

TEST(it_keeps_its_feet_on_a_light_rope_bridge) {
    kerf_world *world = world_on_earth();
    kerf_joint_def hinge = kerf_joint_def_default();
    hinge.type = KERF_JOINT_HINGE;
    hinge.axis = vec3(0, 0, 1);
    hinge.b = add(world, fixed_at(box_shape(4, 0.1, 2), -2, -0.05, 0));
    for (int i = 0; i <= 12; i++) {
        hinge.a = hinge.b;
        hinge.b = i < 12 ? add_weighing(world, body_at(box_shape(0.45, 0.1, 2), 0.25 + 0.5 * i, -0.05, 0), 4)
                         : add(world, fixed_at(box_shape(4, 0.1, 2), 8, -0.05, 0));
        hinge.anchor = vec3(0.5 * i, -0.05, 0);
        assert_ok(kerf_joint_spawn(world, &hinge, NULL, NULL));
    }
    kerf_id id = add_walker(world, -1, 0, 0);
    for (int tick = 0; tick < 400; tick++) {
        walk(world, id, tick < 120 || tick >= 280 ? 2 : 0, 0);
        kerf_world_step(world);
        assert_true(walker_state(world, id).grounded);
    }
    assert_near(walker_state(world, id).position.x, 7, 0.3);
    kerf_world_destroy(world);
}

TEST(it_and_a_loose_plank_fall_together_at_g) {
    kerf_world *world = world_on_earth();
    kerf_id plank = add_weighing(world, body_at(box_shape(2, 0.1, 2), 0, -0.05, 0), 4), id = add_walker(world, 0, 0, 0);
    run(world, 60);
    assert_near(state_of(world, plank).velocity.y, -9.81, 0.2);
    assert_near(state_of(world, id).velocity.y, -9.81, 0.3);
    kerf_world_destroy(world);
}

TEST(what_is_joined_to_it_is_not_in_its_way) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_joint_def grip = kerf_joint_def_default();
    grip.type = KERF_JOINT_FIXED;
    grip.anchor = vec3(0.3, 1, 0);
    grip.a = add_walker(world, 0, 0, 0);
    grip.b = add_weighing(world, body_at(cube_shape(0.4), 0.3, 1, 0), 2);
    assert_ok(kerf_joint_spawn(world, &grip, NULL, NULL));
    walk(world, grip.a, 3, 0);
    run(world, 60);
    walk(world, grip.a, 0, 0);
    run(world, 60);
    assert_near(state_of(world, grip.a).position.x, 3, 1e-3);
    assert_near(seen_from(world, grip.a, grip.b).x, 0.3, 0.01);
    kerf_world_destroy(world);
}

TEST(made_dynamic_it_topples_and_made_kinematic_it_gets_up) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id id = add_walker(world, 0, 0, 0);
    kerf_motion motion = KERF_DYNAMIC;
    kerf_body_change fall = {.motion = &motion, .angular_velocity = &(kerf_vec3){0, 0, 2}};
    assert_ok(kerf_body_set(world, id, &fall, NULL));
    run(world, 180);
    assert_near(state_of(world, id).position.y, WALKER_RADIUS, 0.01);
    motion = KERF_KINEMATIC;
    assert_ok(kerf_body_set(world, id, &(kerf_body_change){.motion = &motion}, NULL));
    run(world, 30);
    assert_near(state_of(world, id).position.y, WALKER_CENTER, 2e-4);
    assert_vec3_near(quat_rotate(state_of(world, id).rotation, vec3(0, 1, 0)), vec3(0, 1, 0), 1e-12);
    kerf_world_destroy(world);
}

static double pushes(double mass, double behind) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id crate = add_weighing(world, body_at(cube_shape(1), 2, 0.5, 0), mass), id = add_walker(world, 0, 0, 0);
    if (behind > 0) crate = add_weighing(world, body_at(cube_shape(1), 4, 0.5, 0), behind);
    run(world, 60);
    double start = state_of(world, crate).position.x;
    walk(world, id, 2, 0);
    run(world, 180);
    kerf_body_state state = state_of(world, crate);
    assert_below(walker_state(world, id).position.x, state.position.x - 0.75);
    assert_below(state.velocity.x, 2.01);
    kerf_world_destroy(world);
    return state.position.x - start;
}

/* 500 N overcome the friction of 85 kg. */
TEST(it_pushes_light_crates_and_heavy_ones_block_it) {
    assert_above(pushes(1, 0), 4.5);
    assert_above(pushes(20, 0), 4.4);
    assert_near(pushes(75, 0), 0.5 * (500 / 75.0 - 0.6 * 9.81) * 2.4 * 2.4, 0.15);
    assert_below(pushes(95, 0), 0.01);
    assert_below(pushes(5, 500), 0.02);
}

TEST(a_moving_wall_pushes_it_at_any_speed_but_not_through_another) {
    for (int fast = 0; fast < 2; fast++) {
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        add(world, fixed_at(box_shape(0.01, 4, 10), fast ? 90 : 2, 2, 0));
        kerf_id wall = add_mover(world, body_at(box_shape(0.05, 4, 10), -1, 2, 0), vec3(fast ? 100 : 2, 0, 0), 0);
        kerf_id id = add_walker(world, 0, 0, 0);
        run(world, 45);
        assert_near(seen_from(world, wall, id).x, 0.025 + WALKER_RADIUS + KERF_CHARACTER_SKIN, 1e-3);
        run(world, 120);
        assert_below(walker_state(world, id).position.x, (fast ? 90 : 2) - WALKER_RADIUS);
        assert_true(walker_state(world, id).grounded);
        kerf_world_destroy(world);
    }
}

TEST(a_swinging_door_sweeps_it_along) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id door = add_mover(world, body_at(box_shape(12, 3, 0.1), 0, 1.5, 0), VEC3_ZERO, 2);
    kerf_id id = add_walker(world, 2, 0, -1);
    run(world, 45);
    assert_near(seen_from(world, door, id).z, -0.05 - WALKER_RADIUS - KERF_CHARACTER_SKIN, 0.01);
    kerf_world_destroy(world);
}

TEST(a_heavy_body_shares_its_momentum_and_a_light_one_bounces_off) {
    kerf_world *world = world_on_earth();
    kerf_body_def floor = floor_def(), truck = body_at(cube_shape(2), -3, 1, 0),
                  ball = body_at(ball_shape(0.1), -3, 1, 9);
    floor.material.friction = 0;
    add(world, floor);
    truck.velocity.x = 10;
    ball.velocity.x = 40;
    ball.material.restitution = 1;
    kerf_character_def limp = kerf_character_def_default();
    limp.acceleration = 0;
    kerf_id heavy = add_weighing(world, truck, 720), light = add_weighing(world, ball, 0.4);
    kerf_id struck = add_walker_with(world, limp, 0, 0, 0), standing = add_walker(world, 0, 0, 9);
    run(world, 30);
    assert_near(720 * state_of(world, heavy).velocity.x + 80 * state_of(world, struck).velocity.x, 720 * 10, 10);
    assert_near(state_of(world, struck).velocity.x, 10 * 720 / 800.0, 0.2);
    assert_below(state_of(world, light).velocity.x, -30);
    assert_vec3_near(state_of(world, standing).position, vec3(0, WALKER_CENTER, 9), 1e-6);
    kerf_world_destroy(world);
}

TEST(characters_never_pass_or_enter_each_other) {
    random_stream random = {.seed = 2};
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_character_def def = kerf_character_def_default();
    def.acceleration = KERF_MAX_CHARACTER_ACCELERATION;
    kerf_id left = add_walker_with(world, def, -20, 0, 50), right = add_walker_with(world, def, 20, 0, 50), crowd[12];
    walk(world, left, 900, 0);
    walk(world, right, -900, 0);
    for (int i = 0; i < 12; i++) crowd[i] = add_walker_with(world, def, 5 * cos(i * 0.5), 0, 5 * sin(i * 0.5));
    for (int tick = 0; tick < 200; tick++) {
        for (size_t i = 0; i < 12; i++) {
            kerf_vec3 inwards = vec3_scale(walker_state(world, crowd[i]).position, -random_between(&random, -2, 20));
            walk(world, crowd[i], inwards.x, inwards.z);
        }
        kerf_world_step(world);
        for (size_t i = 0; i < 12; i++)
            for (size_t k = 0; k < i; k++)
                assert_above(vec3_distance(state_of(world, crowd[i]).position, state_of(world, crowd[k]).position),
                             0.6);
    }
    assert_near(state_of(world, right).position.x - state_of(world, left).position.x, 0.61, 1e-3);
    kerf_world_destroy(world);
}

TEST(layers_let_it_through_and_twins_come_apart) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_body_def wall = fixed_at(box_shape(1, 4, 40), 3, 2, 0);
    wall.collides_with = 2;
    add(world, wall);
    kerf_id one = add_walker(world, 0, 0, 0), other = add_walker(world, 0, 0, 0);
    run(world, 10);
    assert_between(vec3_distance(state_of(world, one).position, state_of(world, other).position), 0.6, 0.62);
    assert_ok(kerf_body_remove(world, other, NULL));
    walk(world, one, 5, 0);
    run(world, 90);
    assert_above(state_of(world, one).position.x, 6);
    kerf_world_destroy(world);
}

TEST(an_idle_character_lets_all_sleep_and_falls_when_its_ground_goes) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id crate = add_weighing(world, body_at(cube_shape(1), 0, 0.5, 0), 30), id = add_walker(world, 0.2, 1.5, 0);
    kerf_id post = add_weighing(world, body_at(box_shape(1, 3, 1), 1.02, 1.5, 0), 30);
    run(world, 180);
    assert_false(state_of(world, crate).awake || state_of(world, post).awake || state_of(world, id).awake);
    assert_int_equal(walker_state(world, id).ground, crate);
    uint64_t hash = kerf_world_hash(world);
    run(world, 10);
    assert_int_equal(kerf_world_hash(world), hash);
    assert_ok(kerf_body_remove(world, crate, NULL));
    run(world, 40);
    assert_near(state_of(world, id).position.y, WALKER_CENTER, 2e-4);
    kerf_world_destroy(world);
}

TEST(set_teleports_and_throws_it) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    add(world, fixed_at(box_shape(1, 20, 20), 5, 0, 0));
    kerf_id id = add_walker(world, 0, 0, 0);
    run(world, 5);
    assert_ok(kerf_body_set(world, id, &(kerf_body_change){.position = &(kerf_vec3){10, 5, 0}}, NULL));
    assert_false(walker_state(world, id).grounded);
    run(world, 30);
    assert_vec3_near(state_of(world, id).position, vec3(10, 5 - 9.81 * 0.125, 0), 1e-9);
    run(world, 60);
    assert_ok(kerf_body_set(world, id, &(kerf_body_change){.velocity = &(kerf_vec3){0, 9.81, 0}}, NULL));
    run(world, 60);
    assert_near(state_of(world, id).position.y, WALKER_CENTER + 9.81 / 2, 1e-3);
    kerf_world_destroy(world);
}

TEST(it_is_cut_only_if_it_says_so_and_its_pieces_are_plain_bodies) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_character_def character = kerf_character_def_default();
    kerf_body_def def = body_at(capsule_shape(0.3, 1.8), 5, 0.91, 0);
    def.character = &character;
    def.cuttable = KERF_CUTTABLE_ALWAYS;
    kerf_id soft = add(world, def), tough = add_walker(world, 0, 0, 0);
    walk(world, tough, 0, 1);
    run(world, 5);
    cut_with(world, vec3(0, 1, 0), vec3(0, 1, 0));
    run(world, 60);
    assert_int_equal(kerf_body_count(world), 4);
    assert_int_equal(kerf_character_move(world, soft, &(kerf_move){0}, NULL), KERF_NOT_FOUND);
    assert_int_equal(kerf_character_move(world, tough + 1, &(kerf_move){0}, NULL), KERF_INVALID);
    assert_above(walker_state(world, tough).position.z, 1);
    kerf_world_destroy(world);
}

static void expect_refusal(kerf_world *world, kerf_body_def def, kerf_character_def character, const char *place) {
    kerf_error error;
    def.character = &character;
    assert_int_equal(kerf_body_spawn(world, &def, NULL, &error), KERF_INVALID);
    assert_string_equal(error.place, place);
    kerf_shape_release((kerf_shape *)def.shape);
}

TEST(bad_characters_and_moves_are_refused_by_name) {
    kerf_world *world = world_on_earth();
    kerf_character_def good = kerf_character_def_default(), bad = good;
    bad.step_height = -1;
    expect_refusal(world, body_at(capsule_shape(0.3, 2), 0, 0, 0), bad, "character.step_height");
    expect_refusal(world, body_at(cube_shape(1), 0, 0, 0), good, "shape");
    expect_refusal(world, body_at(capsule_shape(0.001, 2), 0, 0, 0), good, "shape.radius");
    expect_refusal(world, fixed_at(capsule_shape(0.3, 2), 0, 0, 0), good, "motion");
    kerf_body_def lying = body_at(capsule_shape(0.3, 2), 0, 0, 0);
    lying.rotation = turn_about(vec3(1, 0, 0), 1);
    expect_refusal(world, lying, good, "rotation");
    kerf_error error;
    kerf_id id = add_walker(world, 0, 0, 0);
    assert_int_equal(kerf_character_move(world, id, &(kerf_move){.velocity = {NAN, 0, 0}}, &error), KERF_INVALID);
    assert_string_equal(error.place, "velocity");
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_ride_a_moving_turning_platform_side_by_side),
        cmocka_unit_test(a_jump_keeps_the_platforms_velocity),
        cmocka_unit_test(it_rides_a_dynamic_sled_which_its_weight_slows),
        cmocka_unit_test(it_weighs_its_mass_on_a_lever),
        cmocka_unit_test(it_keeps_its_feet_on_a_light_rope_bridge),
        cmocka_unit_test(it_and_a_loose_plank_fall_together_at_g),
        cmocka_unit_test(what_is_joined_to_it_is_not_in_its_way),
        cmocka_unit_test(made_dynamic_it_topples_and_made_kinematic_it_gets_up),
        cmocka_unit_test(it_pushes_light_crates_and_heavy_ones_block_it),
        cmocka_unit_test(a_moving_wall_pushes_it_at_any_speed_but_not_through_another),
        cmocka_unit_test(a_swinging_door_sweeps_it_along),
        cmocka_unit_test(a_heavy_body_shares_its_momentum_and_a_light_one_bounces_off),
        cmocka_unit_test(characters_never_pass_or_enter_each_other),
        cmocka_unit_test(layers_let_it_through_and_twins_come_apart),
        cmocka_unit_test(an_idle_character_lets_all_sleep_and_falls_when_its_ground_goes),
        cmocka_unit_test(set_teleports_and_throws_it),
        cmocka_unit_test(it_is_cut_only_if_it_says_so_and_its_pieces_are_plain_bodies),
        cmocka_unit_test(bad_characters_and_moves_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
