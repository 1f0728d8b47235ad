/* A car on slopes, hills, kerbs, platforms and loose bodies. */
#include "proving.h"
#include "support/effort.h"

static kerf_id park_on_slope(kerf_world *world, double angle, double heading, car_plan plan) {
    kerf_body_def slope = fixed_at(box_shape(2000, 2, 2000), 0, 0, 0);
    slope.rotation = turn_about(vec3(1, 0, 0), angle);
    add(world, slope);
    plan.body.position = quat_rotate(slope.rotation, vec3(0, 1 + CAR_HEIGHT, 0));
    plan.body.rotation = quat_multiply(slope.rotation, turn_about(vec3(0, 1, 0), heading));
    return add_planned_car(world, plan);
}

TEST(a_parked_car_holds_on_a_slope_without_creeping_and_sleeps) {
    EACH_RATE(rate) {
        for (int k = 0; k < 6; k++) {
            kerf_world_def def = kerf_world_def_default();
            def.tick_rate = rate;
            def.sleep = k % 2;
            kerf_world *world = world_from(def);
            kerf_id car = park_on_slope(world, 0.45, 0.4 * k, plan_car(VEC3_ZERO));
            kerf_vec3 start = state_of(world, car).position;
            wait_for(world, 4);
            kerf_vec3 settled = state_of(world, car).position;
            assert_vec3_near(settled, start, 0.08);
            wait_for(world, 20);
            assert_vec3_near(state_of(world, car).position, settled, 1e-4);
            assert_int_equal(state_of(world, car).awake, !def.sleep);
            kerf_world_destroy(world);
        }
    }
}

TEST(the_handbrake_alone_holds_it_and_without_it_rolls_down) {
    kerf_world *world = world_on_earth();
    kerf_id car = park_on_slope(world, 0.25, 0, plan_free_car(0));
    drive(world, car, (kerf_drive_input){.handbrake = 1});
    for (int tick = 0; tick < 240; tick++) {
        drive(world, car, (kerf_drive_input){.handbrake = 1});
        run(world, 1);
    }
    assert_false(state_of(world, car).awake);
    drive(world, car, (kerf_drive_input){0});
    wait_for(world, 3);
    assert_near(vehicle_of(world, car).speed, -3 * G * sin(0.25) / 1.03, 0.05);
    kerf_world_destroy(world);
}

TEST(it_slides_down_a_slope_steeper_than_its_grip) {
    kerf_world *world = world_on_earth();
    car_plan plan = plan_car(VEC3_ZERO);
    for (size_t i = 0; i < 4; i++) plan.wheels[i].tire.friction = 0.15; /* a grip of 0.3 */
    kerf_id car = park_on_slope(world, 0.4, KERF_PI / 2, plan);
    wait_for(world, 3);
    double before = speed_of(world, car);
    wait_for(world, 1);
    assert_near(speed_of(world, car) - before, G * (sin(0.4) - 0.8 * 0.3 * cos(0.4)), 0.03);
    kerf_world_destroy(world);
}

TEST(a_sleeper_wakes_when_its_ground_moves_or_goes) {
    for (int way = 0; way < 4; way++) {
        kerf_world *world = world_on_earth();
        kerf_body_def def = floor_def();
        def.motion = way == 2 ? KERF_KINEMATIC : KERF_STATIC;
        def.cuttable = KERF_CUTTABLE_ALWAYS;
        kerf_id ground = add(world, def), car = add_car(world, VEC3_ZERO);
        wait_for(world, 2);
        assert_false(state_of(world, car).awake);
        if (way == 0) assert_ok(kerf_body_remove(world, ground, NULL));
        if (way == 1)
            assert_ok(kerf_body_set(world, ground, &(kerf_body_change){.position = &(kerf_vec3){0, -3, 0}}, NULL));
        if (way == 2)
            assert_ok(kerf_body_set(world, ground, &(kerf_body_change){.velocity = &(kerf_vec3){0, -2, 0}}, NULL));
        if (way == 3) cut_with(world, vec3(0, -1, 0), vec3(0, 1, 0));
        run(world, 1);
        assert_true(state_of(world, car).awake);
        wait_for(world, 1);
        assert_between(state_of(world, car).position.y, way == 3 ? 0.5 : -10, way == 3 ? 0.6 : -1);
        kerf_world_destroy(world);
    }
}

TEST(it_rides_a_moving_and_turning_platform) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(box_shape(30, 2, 30), 0, -1, 0);
    def.motion = KERF_KINEMATIC;
    def.velocity = vec3(2, 0.5, 0);
    def.angular_velocity = vec3(0, 0.3, 0);
    kerf_id platform = add(world, def), car = add_car(world, vec3(5, 0, 0));
    drive(world, car, (kerf_drive_input){.brake = 1});
    kerf_vec3 places[2];
    for (size_t i = 0; i < 2; i++) {
        wait_for(world, 5);
        kerf_body_state deck = state_of(world, platform);
        places[i] = pose_unapply((kerf_pose){deck.position, deck.rotation}, state_of(world, car).position);
    }
    assert_vec3_near(places[1], places[0], 0.02);
    assert_near(places[1].y, 1 + CAR_HEIGHT, 0.005);
    assert_near(vehicle_of(world, car).speed, 0, 0.01);
    kerf_world_destroy(world);
}

TEST(a_raft_on_ice_takes_the_momentum_that_the_tyres_give) {
    kerf_world *world = world_on_earth();
    kerf_body_def ice = floor_def(), def = body_at(box_shape(6, 0.4, 30), 0, 0.2, 0);
    ice.material.friction = 0;
    def.mass = 600;
    add(world, ice);
    kerf_id raft = add(world, def), car = add_car(world, vec3(0, 0.4, 0));
    wait_for(world, 3);
    assert_false(state_of(world, car).awake || state_of(world, raft).awake);
    drive(world, car, (kerf_drive_input){.throttle = 0.5});
    wait_for(world, 1);
    assert_below(state_of(world, car).velocity.z, -2);
    assert_near(state_of(world, raft).velocity.z, -2 * state_of(world, car).velocity.z, 0.01);
    kerf_world_destroy(world);
}

TEST(a_deck_on_a_post_bears_the_cars_weight) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(box_shape(6, 0.4, 8), 0, -0.2, 0);
    def.mass = 300;
    kerf_joint_def post = kerf_joint_def_default();
    post.type = KERF_JOINT_FIXED;
    post.b = add(world, def);
    kerf_id joint = 0;
    assert_ok(kerf_joint_spawn(world, &post, &joint, NULL));
    add_car(world, VEC3_ZERO);
    wait_for(world, 3);
    kerf_joint_state state;
    assert_true(kerf_joint_get(world, joint, &state));
    assert_near(state.force.y, 1500 * G, 15 * G);
    kerf_world_destroy(world);
}

TEST(light_planks_bear_it_and_are_not_flung_away) {
    const double masses[] = {0.05, 3, 30};
    EACH_RATE(rate) {
        for (size_t k = 0; k < 3; k++) {
            kerf_world *world = plain_at_rate(rate);
            kerf_body_def def = body_at(box_shape(2.4, 0.05, 1), 0, 0.025, -1.3);
            def.mass = masses[k];
            kerf_id plank = add(world, def), car = add_car(world, vec3(0, 0.05, 0));
            wait_for(world, 6);
            assert_false(state_of(world, car).awake);
            assert_int_equal(wheel_of(world, car, FRONT_LEFT).ground, k ? plank : 1);
            drive(world, car, (kerf_drive_input){.throttle = 0.3});
            for (uint32_t tick = 0; tick < 3 * rate; tick++) {
                run(world, 1);
                assert_below(speed_of(world, plank), 8);
            }
            assert_above(speed_of(world, car), 4);
            kerf_world_destroy(world);
        }
    }
}

TEST(it_climbs_a_kerb_at_any_speed_without_being_launched) {
    const double speeds[] = {3, 12, 40};
    EACH_RATE(rate) {
        for (size_t k = 0; k < 3; k++) {
            kerf_world *world = plain_at_rate(rate);
            add(world, fixed_at(box_shape(20, 0.24, 400), 0, 0, -204));
            kerf_id car = add_planned_car(world, plan_free_car(speeds[k]));
            for (uint32_t tick = 0; tick < 4 * rate; tick++) {
                run(world, 1);
                assert_below(state_of(world, car).position.y, CAR_HEIGHT + 0.12 + 0.1);
            }
            assert_near(state_of(world, car).position.y, CAR_HEIGHT + 0.12, 0.005);
            assert_between(speed_of(world, car) / speeds[k], k ? 0.9 : 0.55, 1);
            kerf_world_destroy(world);
        }
    }
}

TEST(a_wall_beside_a_wheel_and_a_sensor_below_it_are_no_ground) {
    kerf_world *world = plain_at_rate(60);
    add(world, fixed_at(box_shape(1, 0.4, 400), 1.5, 0, 0));
    kerf_body_def def = fixed_at(box_shape(20, 0.2, 400), 0, 0, 0);
    def.sensor = true;
    add(world, def);
    kerf_id car = add_planned_car(world, plan_free_car(10));
    wait_for(world, 2);
    assert_vec3_near(state_of(world, car).position, vec3(0, CAR_HEIGHT, -20), 0.02);
    kerf_world_destroy(world);
}

static double hill_height(double x, double z) { return 1.5 * cos(z / 12) * cos(x / 15) - 1.5; }

TEST(it_keeps_to_the_road_over_a_heightfield) {
    enum { ROWS = 401, COLUMNS = 61 };
    static double heights[ROWS * COLUMNS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            heights[row * COLUMNS + column] = hill_height(column - 30, row - 200);
    kerf_heightfield_def field = {.rows = ROWS, .columns = COLUMNS, .heights = heights, .size_x = 60, .size_z = 400};
    EACH_RATE(rate) {
        kerf_world *world = world_at_rate(rate);
        kerf_shape *shape = NULL;
        assert_ok(kerf_shape_heightfield(&field, &shape, NULL));
        add(world, fixed_at(shape, 0, 0, 0));
        car_plan plan = plan_car(VEC3_ZERO);
        plan.vehicle.engine.top_speed = 18;
        kerf_id car = add_planned_car(world, plan);
        drive(world, car, (kerf_drive_input){.throttle = 1});
        for (uint32_t tick = 0; tick < 11 * rate; tick++) {
            run(world, 1);
            kerf_vec3 at = state_of(world, car).position;
            assert_near(at.y - hill_height(at.x, at.z), CAR_HEIGHT, 0.08);
        }
        assert_below(state_of(world, car).position.z, -160);
        kerf_world_destroy(world);
    }
}

static double energy_of(const kerf_world *world, kerf_id car) {
    kerf_body_state state = state_of(world, car);
    return G * state.center.y + vec3_length_squared(state.velocity) / 2;
}

static double rough_height(double x, double z) { return 0.3 * sin(x) * sin(1.3 * z) + (x * x + z * z) / 300; }

TEST(thrown_about_on_rough_ground_it_never_gains_energy) {
    random_stream random = {.seed = 5};
    kerf_shape *rough = ground_shape(160, 100, rough_height);
    for (int trial = 0; trial < SAMPLED(40); trial++) {
        uint32_t rate = 30U << trial % 3;
        kerf_world *world = world_at_rate(rate);
        add(world, fixed_at(kerf_shape_retain(rough), 0, 0, 0));
        car_plan plan = plan_free_car(0);
        plan.body.position.y = 4;
        plan.body.rotation = trial % 2 ? random_rotation(&random) : QUAT_IDENTITY;
        plan.body.velocity = random_vector(&random, -12, 12);
        kerf_id car = add_planned_car(world, plan);
        double start = energy_of(world, car) + 0.015 * vec3_length_squared(plan.body.velocity);
        for (uint32_t tick = 0; tick < 5 * rate; tick++) {
            if (tick % 20 == 0)
                drive(world, car, (kerf_drive_input){.steer = random_between(&random, -1, 1), .brake = tick % 60 == 0});
            run(world, 1);
            assert_below(energy_of(world, car), 1.01 * start);
            assert_above(state_of(world, car).center.y, -0.3);
        }
        kerf_world_destroy(world);
    }
    kerf_shape_release(rough);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parked_car_holds_on_a_slope_without_creeping_and_sleeps),
        cmocka_unit_test(the_handbrake_alone_holds_it_and_without_it_rolls_down),
        cmocka_unit_test(it_slides_down_a_slope_steeper_than_its_grip),
        cmocka_unit_test(a_sleeper_wakes_when_its_ground_moves_or_goes),
        cmocka_unit_test(it_rides_a_moving_and_turning_platform),
        cmocka_unit_test(a_raft_on_ice_takes_the_momentum_that_the_tyres_give),
        cmocka_unit_test(a_deck_on_a_post_bears_the_cars_weight),
        cmocka_unit_test(light_planks_bear_it_and_are_not_flung_away),
        cmocka_unit_test(it_climbs_a_kerb_at_any_speed_without_being_launched),
        cmocka_unit_test(a_wall_beside_a_wheel_and_a_sensor_below_it_are_no_ground),
        cmocka_unit_test(it_keeps_to_the_road_over_a_heightfield),
        cmocka_unit_test(thrown_about_on_rough_ground_it_never_gains_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
