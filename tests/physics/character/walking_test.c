/* A character alone, among things that stand still. */
#include "support/check.h"
#include "support/effort.h"
#include "support/walkers.h"

#define CLEARANCE (WALKER_RADIUS + KERF_CHARACTER_SKIN)

static kerf_world *floored_world(void) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    return world;
}

static double feet(const kerf_world *world, kerf_id id) { return walker_state(world, id).position.y - WALKER_CENTER; }

/* It rises along +x from the origin. */
static void add_ramp(kerf_world *world, double angle) {
    kerf_quat turn = turn_about(vec3(0, 0, 1), angle);
    kerf_vec3 center = quat_rotate(turn, vec3(15, -0.5, 0));
    kerf_body_def def = fixed_at(box_shape(40, 1, 40), center.x, center.y, 0);
    def.rotation = turn;
    add(world, def);
}

static void add_wall(kerf_world *world, kerf_vec3 at, double yaw) {
    kerf_body_def def = fixed_at(box_shape(0.01, 20, 60), at.x, at.y, at.z);
    def.rotation = turn_about(vec3(0, 1, 0), yaw);
    add(world, def);
}

static void run_grounded(kerf_world *world, kerf_id id, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        kerf_world_step(world);
        assert_true(walker_state(world, id).grounded);
    }
}

TEST(it_reaches_its_speed_at_its_acceleration_and_keeps_its_move) {
    kerf_world *world = floored_world();
    kerf_id id = add_walker(world, 0, 0, 0);
    kerf_move move = {.velocity = {5, 7, 0}, .facing = {1, 0, 0}, .sequence = 41};
    assert_ok(kerf_character_move(world, id, &move, NULL));
    assert_int_equal(walker_state(world, id).sequence, 0);
    run_grounded(world, id, 3);
    assert_near(state_of(world, id).velocity.x, 50 * 3 / 60.0, 1e-5);
    run_grounded(world, id, 117);
    kerf_character_state state = walker_state(world, id);
    assert_near(state.position.x, 5 * 2 - 5 * 5 / (2 * 50.0), 5 / 60.0);
    assert_near(feet(world, id), 0, 1e-9);
    assert_vec3_near(state.ground_normal, vec3(0, 1, 0), 1e-9);
    assert_vec3_near(quat_rotate(state_of(world, id).rotation, vec3(0, 0, -1)), vec3(1, 0, 0), 1e-9);
    assert_int_equal(state.ground, 1);
    assert_int_equal(state.sequence, 41);
    assert_int_equal(state_of(world, id).motion, KERF_KINEMATIC);
    kerf_world_destroy(world);
}

static double jump_height(kerf_world *world, kerf_id id) {
    assert_ok(kerf_character_move(world, id, &(kerf_move){.jump = true}, NULL));
    walk(world, id, 0, 0);
    double highest = 0;
    for (int tick = 0; tick < 65; tick++) {
        kerf_world_step(world);
        highest = real_max(highest, feet(world, id));
    }
    return highest;
}

TEST(a_jump_fires_once_and_rises_v_squared_over_2g) {
    kerf_world *world = floored_world();
    kerf_id id = add_walker(world, 0, 0, 0);
    assert_near(jump_height(world, id), 5 * 5 / (2 * 9.81), 1e-3);
    run_grounded(world, id, 30);
    kerf_world_destroy(world);
}

TEST(a_ceiling_ends_a_jump) {
    kerf_world *world = floored_world();
    add(world, fixed_at(box_shape(4, 0.02, 4), 0, 2.21, 0));
    kerf_id id = add_walker(world, 0, 0, 0);
    assert_ok(kerf_character_move(world, id, &(kerf_move){.jump = true}, NULL));
    run(world, 6);
    assert_near(feet(world, id), 0.4 - 2 * KERF_CHARACTER_SKIN, 0.01);
    assert_below(walker_state(world, id).velocity.y, 0);
    run(world, 18);
    assert_true(walker_state(world, id).grounded);
    kerf_world_destroy(world);
}

static bool climbs_step(double limit, double height, double speed, double sideways) {
    kerf_world *world = floored_world();
    add(world, fixed_at(box_shape(100, height, 190), 51, height / 2, 0));
    kerf_character_def def = kerf_character_def_default();
    def.step_height = limit;
    kerf_id id = add_walker_with(world, def, 0, 0, 0);
    walk(world, id, speed, sideways * speed);
    run_grounded(world, id, 30 + (int)(120 / speed));
    bool climbed = walker_state(world, id).position.x > 1;
    assert_near(feet(world, id), climbed ? height : 0, 2e-4);
    kerf_world_destroy(world);
    return climbed;
}

TEST(it_climbs_a_step_just_under_its_limit_and_none_just_over) {
    const double limits[] = {0.1, 0.2, 0.35, 0.6}, speeds[] = {0.2, 3, 15};
    for (size_t i = 0; i < 4; i++) {
        for (size_t k = 0; k < 6; k++) {
            assert_true(climbs_step(limits[i], limits[i] - 0.002, speeds[k % 3], k < 3 ? 0 : 3));
            assert_false(climbs_step(limits[i], limits[i] + 0.002, speeds[k % 3], k < 3 ? 0 : 3));
        }
    }
}

TEST(it_keeps_its_feet_and_its_speed_up_and_down_stairs) {
    kerf_world *world = floored_world();
    for (int i = 0; i < 10; i++) add(world, fixed_at(box_shape(20, 0.2, 4), 11 + 0.25 * i, 0.1 + 0.2 * i, 0));
    kerf_id id = add_walker(world, -1, 0, 0);
    for (int doubling = 0; doubling < 4; doubling++) {
        double speed = 1.5 * (1 << doubling), start = walker_state(world, id).position.x;
        for (int way = 1; way >= -1; way -= 2) {
            walk(world, id, way * speed, 0);
            run_grounded(world, id, 240 >> doubling);
            walk(world, id, 0, 0);
            run_grounded(world, id, 20);
            assert_near(feet(world, id), way > 0 ? 2 : 0, 2e-4);
            assert_near(walker_state(world, id).position.x, start + (way > 0 ? 6 : 0), 0.05);
        }
    }
    kerf_world_destroy(world);
}

TEST(it_walks_up_and_down_a_slope_just_under_its_limit_and_stands_on_it) {
    kerf_world *world = floored_world();
    add_ramp(world, 0.79);
    kerf_id id = add_walker(world, -1, 0, 0);
    walk(world, id, 4, 0);
    run_grounded(world, id, 120);
    walk(world, id, 0, 0);
    run_grounded(world, id, 10);
    kerf_character_state high = walker_state(world, id);
    assert_near(high.position.x, 7, 0.01);
    assert_vec3_near(high.ground_normal, vec3(-sin(0.79), cos(0.79), 0), 1e-6);
    run_grounded(world, id, 60);
    assert_vec3_near(walker_state(world, id).position, high.position, 0);
    walk(world, id, -10, 0);
    run_grounded(world, id, 70);
    assert_near(feet(world, id), 0, 2e-4);
    kerf_world_destroy(world);
}

TEST(a_slope_just_over_its_limit_stops_it_and_jumps_do_not_help) {
    kerf_world *world = floored_world();
    add_ramp(world, 0.81);
    kerf_id id = add_walker(world, -1, 0, 0);
    walk(world, id, 4, 1);
    run_grounded(world, id, 120);
    assert_near(feet(world, id), 0, 2e-4);
    assert_above(walker_state(world, id).position.z, 1.9);
    for (int tick = 0; tick < 300; tick++) {
        assert_ok(kerf_character_move(world, id, &(kerf_move){.velocity = {4, 0, 0}, .jump = true}, NULL));
        kerf_world_step(world);
        assert_below(feet(world, id), 5 * 5 / (2 * 9.81) + 0.01);
    }
    kerf_world_destroy(world);
}

TEST(it_slides_down_a_steep_slope_at_g_sine_theta) {
    kerf_world *world = floored_world();
    add_ramp(world, 0.9);
    kerf_id id = add_walker(world, 15, 15 * tan(0.9) + 0.25, 0);
    walk(world, id, 3, 0);
    run(world, 30);
    double before = vec3_length(state_of(world, id).velocity);
    run(world, 60);
    assert_near(vec3_length(state_of(world, id).velocity) - before, 9.81 * sin(0.9), 0.05);
    assert_false(walker_state(world, id).grounded);
    assert_near(walker_state(world, id).ground_normal.y, cos(0.9), 1e-6);
    kerf_world_destroy(world);
}

TEST(it_stands_and_jumps_in_a_gully_between_two_steep_slopes) {
    kerf_world *world = world_on_earth();
    add_ramp(world, 1);
    add_ramp(world, KERF_PI - 1.1);
    kerf_id id = add_walker(world, 0.5, 4, 0);
    run(world, 90);
    run_grounded(world, id, 10);
    double low = feet(world, id);
    assert_near(jump_height(world, id) - low, 5 * 5 / (2 * 9.81), 0.01);
    kerf_world_destroy(world);
}

TEST(it_slides_along_a_wall_and_rests_in_any_corner) {
    const double angles[] = {0.2, 0.6, KERF_PI / 2, 2.6};
    for (size_t i = 0; i < 4; i++) {
        kerf_world *world = floored_world();
        add_wall(world, vec3(1, 0, 0), 0);
        add_wall(world, vec3(1, 0, 8), angles[i]);
        kerf_id id = add_walker(world, 0.6, 0, 0);
        kerf_vec3 into = vec3(sin(angles[i] / 2), 0, cos(angles[i] / 2));
        walk(world, id, 6 * into.x, 6 * into.z);
        run_grounded(world, id, 30);
        assert_vec3_near(state_of(world, id).velocity, vec3(0, 0, 6 * into.z), 1e-5);
        run_grounded(world, id, 400);
        kerf_vec3 rest = walker_state(world, id).position;
        assert_near(rest.x, 0.995 - CLEARANCE, 1e-4);
        assert_near(rest.z, 8 - (CLEARANCE + 0.005) / tan(angles[i] / 2), 1e-3);
        run_grounded(world, id, 30);
        assert_vec3_near(walker_state(world, id).position, rest, 1e-9);
        kerf_world_destroy(world);
    }
}

TEST(no_speed_takes_it_through_a_thin_wall_or_floor) {
    random_stream random = {.seed = 1};
    kerf_world *world = world_on_earth();
    for (int side = -1; side < 2; side += 2) {
        add_wall(world, vec3(3 * side, 0, 0), 0);
        add_wall(world, vec3(0, 0, 3 * side), KERF_PI / 2);
        add(world, fixed_at(box_shape(20, 0.001, 20), 0, 2 + 2 * side, 0));
    }
    for (int i = 0; i < 8; i++) {
        kerf_vec3 at = random_vector(&random, 1.5, 3);
        kerf_body_def def = fixed_at(any_shape(&random, 1), i & 1 ? at.x : -at.x, at.y - 1.5, i & 2 ? at.z : -at.z);
        def.rotation = random_rotation(&random);
        add(world, def);
    }
    kerf_character_def def = kerf_character_def_default();
    def.acceleration = KERF_MAX_CHARACTER_ACCELERATION;
    kerf_id id = add_walker_with(world, def, 0, 0, 0);
    kerf_overlap_def overlap = kerf_overlap_def_default();
    overlap.shape = state_of(world, id).shape;
    overlap.filter.ignore = id;
    for (int tick = 0; tick < SAMPLED(3000); tick++) {
        kerf_vec3 velocity = vec3_scale(random_direction(&random), pow(10, random_between(&random, 0, 5)));
        if (tick % 3 == 0) walk(world, id, velocity.x, velocity.z);
        if (tick % 40 == 1) assert_ok(kerf_body_set(world, id, &(kerf_body_change){.velocity = &velocity}, NULL));
        kerf_world_step(world);
        overlap.position = walker_state(world, id).position;
        assert_below(real_max(fabs(overlap.position.x), fabs(overlap.position.z)), 3 - WALKER_RADIUS);
        assert_between(overlap.position.y, 0.9, 3.1);
        size_t count;
        assert_ok(kerf_world_overlap(world, &overlap, &(kerf_query_hit){0}, 1, &count, NULL));
        assert_int_equal(count, 0);
    }
    kerf_world_destroy(world);
}

static double hills(double x, double z) { return 1.5 * sin(x / 3) * cos(z / 4); }

TEST(it_crosses_hills_of_triangles_at_its_own_speed_even_far_from_the_origin) {
    for (int far = 0; far < 2; far++) {
        kerf_world *world = world_on_earth();
        add(world, fixed_at(ground_shape(60, 120, hills), far * 9e8, 0, 0));
        kerf_id id = add_walker(world, far * 9e8 - 20, 2, -10);
        run(world, 60);
        walk(world, id, 4, 2);
        run_grounded(world, id, 10);
        for (int tick = 0; tick < 500; tick++) {
            run_grounded(world, id, 1);
            kerf_vec3 velocity = state_of(world, id).velocity;
            assert_vec3_near(vec3(velocity.x, 0, velocity.z), vec3(4, 0, 2), 0.02);
        }
        kerf_world_destroy(world);
    }
}

TEST(it_falls_off_a_cliff_and_rises_out_of_the_floor) {
    kerf_world *world = floored_world();
    add(world, fixed_at(box_shape(2, 3, 2), 0, 1.5, 0));
    kerf_id id = add_walker(world, 0, 2.2, 0);
    run(world, 20);
    assert_near(feet(world, id), 3, 2e-4);
    walk(world, id, 1, 0);
    run(world, 90);
    assert_false(walker_state(world, id).grounded);
    run(world, 60);
    assert_near(feet(world, id), 0, 2e-4);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reaches_its_speed_at_its_acceleration_and_keeps_its_move),
        cmocka_unit_test(a_jump_fires_once_and_rises_v_squared_over_2g),
        cmocka_unit_test(a_ceiling_ends_a_jump),
        cmocka_unit_test(it_climbs_a_step_just_under_its_limit_and_none_just_over),
        cmocka_unit_test(it_keeps_its_feet_and_its_speed_up_and_down_stairs),
        cmocka_unit_test(it_walks_up_and_down_a_slope_just_under_its_limit_and_stands_on_it),
        cmocka_unit_test(a_slope_just_over_its_limit_stops_it_and_jumps_do_not_help),
        cmocka_unit_test(it_slides_down_a_steep_slope_at_g_sine_theta),
        cmocka_unit_test(it_stands_and_jumps_in_a_gully_between_two_steep_slopes),
        cmocka_unit_test(it_slides_along_a_wall_and_rests_in_any_corner),
        cmocka_unit_test(no_speed_takes_it_through_a_thin_wall_or_floor),
        cmocka_unit_test(it_crosses_hills_of_triangles_at_its_own_speed_even_far_from_the_origin),
        cmocka_unit_test(it_falls_off_a_cliff_and_rises_out_of_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
