/* A car on level ground, against the textbook. */
#include "proving.h"

#define SAG (G / (2 * KERF_PI * 1.5 * 2 * KERF_PI * 1.5))

TEST(the_suspension_sags_by_g_over_omega_squared_at_any_mass_and_rate) {
    const double masses[] = {0.5, 1200, 80000};
    EACH_RATE(rate) {
        for (size_t k = 0; k < 3; k++) {
            kerf_world *world = plain_at_rate(rate);
            car_plan plan = plan_car(vec3(0, 0.3, 0));
            plan.body.mass = masses[k];
            kerf_id car = add_planned_car(world, plan);
            wait_for(world, 3);
            assert_false(state_of(world, car).awake);
            assert_vec3_near(state_of(world, car).position, vec3(0, 0.65 - SAG, 0), 0.002);
            for (size_t i = 0; i < 4; i++) {
                kerf_wheel_state wheel = wheel_of(world, car, i);
                assert_near(wheel.compression, SAG, 0.001);
                assert_near(wheel.load / masses[k], G / 4, 0.02);
                assert_near(wheel.point.y, 0, 1e-4);
                assert_int_equal(wheel.ground, 1);
            }
            kerf_world_destroy(world);
        }
    }
}

TEST(a_given_stiffness_follows_hookes_law_up_to_the_stop) {
    const double stiffnesses[] = {40000, 2000}, sags[] = {300 * G / 40000, 0.25};
    for (size_t k = 0; k < 2; k++) {
        kerf_world *world = plain_at_rate(60);
        car_plan plan = plan_car(vec3(0, 5, 0));
        for (size_t i = 0; i < 4; i++) plan.wheels[i].suspension.stiffness = stiffnesses[k];
        kerf_id car = add_planned_car(world, plan);
        for (int tick = 0; tick < 360; tick++) {
            run(world, 1);
            assert_above(state_of(world, car).position.y, 0.4 - 0.005);
        }
        assert_near(state_of(world, car).position.y, 0.65 - sags[k], 0.001);
        kerf_world_destroy(world);
    }
}

static double stopping_distance(uint32_t rate, double ground_friction, bool anti_lock) {
    kerf_world *world = world_at_rate(rate);
    kerf_body_def ground = plain_def();
    ground.material.friction = ground_friction;
    add(world, ground);
    car_plan plan = plan_free_car(30);
    plan.vehicle.anti_lock = anti_lock;
    kerf_id car = add_planned_car(world, plan);
    drive(world, car, (kerf_drive_input){.brake = 1});
    wait_for(world, 1);
    assert_near(wheel_of(world, car, FRONT_LEFT).slip, anti_lock ? -0.12 : -1, 0.01);
    wait_for(world, 20);
    kerf_body_state state = state_of(world, car);
    assert_false(state.awake);
    assert_near(state.position.x, 0, 0.1);
    kerf_world_destroy(world);
    return -state.position.z;
}

TEST(it_stops_in_v_squared_over_two_mu_g) {
    EACH_RATE(rate) {
        assert_near(stopping_distance(rate, 0.6, true) * 2 * GRIP * G / 900, 1, 0.02);
        assert_near(stopping_distance(rate, 0.6, false) * 2 * SLIDING_GRIP * G / 900, 1, 0.02);
    }
    assert_near(stopping_distance(60, 0.025, true) * 2 * 0.2 * G / 900, 1, 0.02);
}

TEST(only_anti_lock_brakes_leave_it_steerable) {
    for (int anti_lock = 0; anti_lock < 2; anti_lock++) {
        kerf_world *world = plain_at_rate(60);
        car_plan plan = plan_free_car(20);
        plan.vehicle.anti_lock = anti_lock;
        kerf_id car = add_planned_car(world, plan);
        drive(world, car, (kerf_drive_input){.brake = 1, .steer = 0.2});
        wait_for(world, 4);
        assert_between(state_of(world, car).position.x, anti_lock ? 2 : -0.2, anti_lock ? 20 : 0.2);
        kerf_world_destroy(world);
    }
}

TEST(the_handbrake_locks_the_rear_wheels_and_they_spin_up_again) {
    kerf_world *world = plain_at_rate(60);
    kerf_id car = add_planned_car(world, plan_free_car(20));
    drive(world, car, (kerf_drive_input){.handbrake = 1});
    wait_for(world, 0.5);
    assert_near(wheel_of(world, car, REAR_LEFT).spin, 0, 0);
    assert_near(wheel_of(world, car, FRONT_LEFT).slip, 0, 0.01);
    drive(world, car, (kerf_drive_input){0});
    wait_for(world, 0.5);
    assert_near(wheel_of(world, car, REAR_LEFT).spin * 0.35, speed_of(world, car), 0.02);
    kerf_world_destroy(world);
}

TEST(the_turning_circle_is_the_wheelbase_over_the_tangent) {
    EACH_RATE(rate) {
        kerf_world *world = plain_at_rate(rate);
        car_plan plan = plan_car(VEC3_ZERO);
        plan.vehicle.engine.top_speed = 1.5;
        kerf_id car = add_planned_car(world, plan);
        drive(world, car, (kerf_drive_input){.throttle = 0.05, .steer = 1});
        wait_for(world, 8);
        double radius = CAR_WHEELBASE / tan(0.6);
        assert_near(vehicle_of(world, car).speed / -state_of(world, car).angular_velocity.y, radius, 0.01 * radius);
        assert_near(wheel_of(world, car, FRONT_RIGHT).steer_angle, atan(CAR_WHEELBASE / (radius - CAR_TRACK / 2)),
                    1e-9);
        assert_near(wheel_of(world, car, FRONT_LEFT).steer_angle, atan(CAR_WHEELBASE / (radius + CAR_TRACK / 2)), 1e-9);
        assert_near(wheel_of(world, car, REAR_LEFT).steer_angle, 0, 0);
        kerf_world_destroy(world);
    }
}

TEST(it_corners_up_to_mu_g_and_no_harder) {
    EACH_RATE(rate) {
        kerf_world *world = plain_at_rate(rate);
        car_plan plan = plan_free_car(25);
        plan.vehicle.steer_speed = 0.02;
        kerf_id car = add_planned_car(world, plan);
        drive(world, car, (kerf_drive_input){.steer = 1});
        double hardest = 0;
        for (int i = 0; i < 80; i++) {
            kerf_vec3 before = state_of(world, car).velocity;
            wait_for(world, 0.1);
            hardest = real_max(hardest, vec3_distance(state_of(world, car).velocity, before) / 0.1);
        }
        assert_between(hardest / (GRIP * G), 0.93, 1.005);
        kerf_world_destroy(world);
    }
}

static double lean_in_a_bend(double anti_roll) {
    kerf_world *world = plain_at_rate(60);
    car_plan plan = plan_free_car(10);
    for (size_t i = 0; i < 4; i++) plan.wheels[i].suspension.anti_roll = anti_roll;
    kerf_id car = add_planned_car(world, plan);
    drive(world, car, (kerf_drive_input){.steer = 0.1});
    wait_for(world, 3);
    double lean = wheel_of(world, car, FRONT_LEFT).compression - wheel_of(world, car, FRONT_RIGHT).compression;
    kerf_world_destroy(world);
    return lean;
}

/* A bar of rate r k adds 2 r k to each wheel's k in roll. */
TEST(an_anti_roll_bar_as_stiff_as_half_a_spring_halves_the_lean) {
    assert_above(lean_in_a_bend(0), 0.01);
    assert_near(lean_in_a_bend(0.5) / lean_in_a_bend(0), 0.5, 0.03);
}

TEST(torque_then_power_then_top_speed_limit_it) {
    const double mass = 1200 * 1.03; /* with the wheels' inertia */
    EACH_RATE(rate) {
        kerf_world *world = plain_at_rate(rate);
        kerf_id car = add_planned_car(world, plan_free_car(0));
        drive(world, car, (kerf_drive_input){.throttle = 1});
        wait_for(world, 2);
        assert_near(speed_of(world, car), 2 * 6 * 1200 / mass, 0.15);
        wait_for(world, 2);
        double before = speed_of(world, car);
        wait_for(world, 4);
        double after = speed_of(world, car);
        assert_between(0.5 * mass * (after * after - before * before) / 4 / 120000, 0.96, 1);
        wait_for(world, 15);
        assert_near(vehicle_of(world, car).speed, 50, 0.05);
        assert_near(state_of(world, car).position.x, 0, 0.5);
        assert_below(vec3_length(state_of(world, car).angular_velocity), 1e-3);
        drive(world, car, (kerf_drive_input){.throttle = -1});
        wait_for(world, 20);
        assert_near(vehicle_of(world, car).speed, -12, 0.05);
        assert_int_equal(vehicle_of(world, car).gear, -1);
        kerf_world_destroy(world);
    }
}

TEST(only_driven_wheels_spin_and_traction_control_holds_them_at_the_peak) {
    for (int control = 0; control < 2; control++) {
        kerf_world *world = plain_at_rate(60);
        car_plan plan = plan_free_car(3);
        plan.vehicle.traction_control = control;
        plan.vehicle.engine.torque = 6000;
        plan.wheels[FRONT_LEFT].driven = plan.wheels[FRONT_RIGHT].driven = KERF_WHEEL_NO;
        kerf_id car = add_planned_car(world, plan);
        drive(world, car, (kerf_drive_input){.throttle = 1});
        wait_for(world, 1);
        assert_between(wheel_of(world, car, REAR_LEFT).slip, control ? 0.11 : 1, control ? 0.13 : 20);
        assert_near(wheel_of(world, car, FRONT_LEFT).slip, 0, 0.01);
        kerf_world_destroy(world);
    }
}

TEST(gears_change_up_to_the_engines_limit_and_down_again) {
    const double gears[] = {14, 9, 6};
    kerf_world *world = plain_at_rate(60);
    car_plan plan = plan_free_car(0);
    plan.vehicle.engine.gears = gears;
    plan.vehicle.engine.gear_count = 3;
    kerf_id car = add_planned_car(world, plan);
    drive(world, car, (kerf_drive_input){.throttle = 1});
    for (int tick = 0, gear = 1; tick < 1200; tick++) {
        run(world, 1);
        assert_between(vehicle_of(world, car).gear, gear, gear + 1);
        gear = vehicle_of(world, car).gear;
    }
    assert_near(vehicle_of(world, car).engine_speed, 680, 1e-6);
    assert_near(vehicle_of(world, car).speed, 680.0 / 6 * 0.35, 0.05);
    drive(world, car, (kerf_drive_input){.brake = 1});
    wait_for(world, 6);
    assert_int_equal(vehicle_of(world, car).gear, 1);
    assert_near(vehicle_of(world, car).engine_speed, 85, 0);
    kerf_world_destroy(world);
}

TEST(rolling_resistance_slows_it_by_its_share_of_g) {
    kerf_world *world = plain_at_rate(60);
    car_plan plan = plan_free_car(10);
    for (size_t i = 0; i < 4; i++) plan.wheels[i].tire.rolling_resistance = 0.02;
    kerf_id car = add_planned_car(world, plan);
    wait_for(world, 10);
    assert_near(speed_of(world, car), 10 - 10 * 0.02 * G / 1.03, 0.02);
    kerf_world_destroy(world);
}

TEST(a_wheels_pose_rolls_with_the_road) {
    kerf_world *world = plain_at_rate(60);
    kerf_id car = add_planned_car(world, plan_free_car(0.35 * KERF_PI / 2));
    wait_for(world, 1);
    kerf_wheel_state wheel = wheel_of(world, car, REAR_RIGHT);
    assert_vec3_near(quat_rotate(wheel.rotation, vec3(0, 1, 0)), vec3(0, 0, -1), 0.01);
    assert_vec3_near(wheel.position, vec3(0.8, 0.35, 1.3 - 0.35 * KERF_PI / 2), 0.005);
    kerf_world_destroy(world);
}

TEST(six_wheels_on_a_chassis_that_faces_x_carry_it_level_and_steer_right) {
    kerf_world *world = plain_at_rate(60);
    kerf_wheel_def wheels[6];
    const double axles[] = {2, -1, -1.8};
    for (size_t i = 0; i < 6; i++) {
        wheels[i] = kerf_wheel_def_default();
        wheels[i].position = vec3(axles[i / 2], -0.4, i % 2 ? 1 : -1);
    }
    kerf_vehicle_def vehicle = kerf_vehicle_def_default();
    vehicle.wheels = wheels;
    vehicle.wheel_count = 6;
    vehicle.forward = vec3(3, 0, 0);
    kerf_body_def def = body_at(box_shape(5, 0.6, 2), 0, 0.8, 0);
    def.vehicle = &vehicle;
    kerf_id truck = add(world, def);
    wait_for(world, 3);
    for (size_t i = 0; i < 6; i++) assert_near(wheel_of(world, truck, i).compression, SAG, 0.001);
    drive(world, truck, (kerf_drive_input){.throttle = 0.3, .steer = 0.3});
    wait_for(world, 3);
    assert_above(state_of(world, truck).position.x, 4);
    assert_above(state_of(world, truck).position.z, 1);
    kerf_world_destroy(world);
}

TEST(steered_rear_wheels_turn_the_other_way) {
    kerf_world *world = plain_at_rate(60);
    car_plan plan = plan_car(VEC3_ZERO);
    for (size_t i = 0; i < 4; i++) plan.wheels[i].steered = i < 2 ? KERF_WHEEL_NO : KERF_WHEEL_YES;
    plan.vehicle.engine.top_speed = 1.5;
    kerf_id forklift = add_planned_car(world, plan);
    drive(world, forklift, (kerf_drive_input){.throttle = 0.05, .steer = 1});
    wait_for(world, 8);
    assert_below(wheel_of(world, forklift, REAR_LEFT).steer_angle, -0.4);
    assert_near(vehicle_of(world, forklift).speed / -state_of(world, forklift).angular_velocity.y,
                CAR_WHEELBASE / tan(0.6), 0.04);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_suspension_sags_by_g_over_omega_squared_at_any_mass_and_rate),
        cmocka_unit_test(a_given_stiffness_follows_hookes_law_up_to_the_stop),
        cmocka_unit_test(it_stops_in_v_squared_over_two_mu_g),
        cmocka_unit_test(only_anti_lock_brakes_leave_it_steerable),
        cmocka_unit_test(the_handbrake_locks_the_rear_wheels_and_they_spin_up_again),
        cmocka_unit_test(the_turning_circle_is_the_wheelbase_over_the_tangent),
        cmocka_unit_test(it_corners_up_to_mu_g_and_no_harder),
        cmocka_unit_test(an_anti_roll_bar_as_stiff_as_half_a_spring_halves_the_lean),
        cmocka_unit_test(torque_then_power_then_top_speed_limit_it),
        cmocka_unit_test(only_driven_wheels_spin_and_traction_control_holds_them_at_the_peak),
        cmocka_unit_test(gears_change_up_to_the_engines_limit_and_down_again),
        cmocka_unit_test(rolling_resistance_slows_it_by_its_share_of_g),
        cmocka_unit_test(a_wheels_pose_rolls_with_the_road),
        cmocka_unit_test(six_wheels_on_a_chassis_that_faces_x_carry_it_level_and_steer_right),
        cmocka_unit_test(steered_rear_wheels_turn_the_other_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
