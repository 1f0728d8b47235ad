/* Drag, wind and thrusters. */
#include "proving.h"

static kerf_id add_with_drag(kerf_world *world, kerf_body_def def, double mass, double drag, double area) {
    kerf_aero_def aero = {.drag = drag, .area = area};
    def.mass = mass;
    def.aero = &aero;
    return add(world, def);
}

static double terminal_velocity(double mass, double drag, double area) {
    return sqrt(2 * mass * G / (AIR * drag * area));
}

TEST(a_ball_falls_to_its_terminal_velocity_along_a_hyperbolic_tangent) {
    EACH_RATE(rate) {
        kerf_world *world = world_at_rate(rate);
        kerf_id ball = add_with_drag(world, body_at(ball_shape(0.11), 0, 0, 0), 0.43, 0.47, 0);
        kerf_id airless = add(world, body_at(ball_shape(0.11), 5, 0, 0));
        double limit = terminal_velocity(0.43, 0.47, KERF_PI * 0.11 * 0.11);
        wait_for(world, 2);
        assert_near(speed_of(world, ball), limit * tanh(2 * G / limit), 0.03);
        wait_for(world, 18);
        assert_near(speed_of(world, ball), limit, 0.01);
        assert_near(speed_of(world, airless), 20 * G, 0.2);
        kerf_world_destroy(world);
    }
}

TEST(the_area_is_the_one_given_or_what_the_shape_shows) {
    kerf_world *world = world_on_earth();
    kerf_shape *shapes[] = {box_shape(1, 2, 3),    box_shape(1, 2, 3), cylinder_shape(0.5, 2),
                            capsule_shape(0.5, 2), aircraft_shape(),   cube_shape(1)};
    const double areas[] = {3, 3 * cos(0.5) + 6 * sin(0.5), KERF_PI / 4, KERF_PI / 4, 0.6 * 5 + 2 * 5.7, 7};
    for (int i = 0; i < 6; i++) {
        kerf_body_def def = body_at(shapes[i], 20 * i, 0, 0);
        def.rotation = turn_about(vec3(0, 0, 1), i == 1 ? 0.5 : 0);
        add_with_drag(world, def, 2, 1, i == 5 ? 7 : 0);
    }
    wait_for(world, 5);
    for (size_t i = 0; i < 6; i++) assert_near(speed_of(world, i + 1), terminal_velocity(2, 1, areas[i]), 1e-3);
    kerf_world_destroy(world);
}

/* The speed against the air falls as u / (1 + k u t). */
TEST(a_wind_takes_a_body_along) {
    kerf_world *world = world_in_space();
    kerf_id ball = add_with_drag(world, body_at(ball_shape(1), 0, 0, 0), 10, 1, 2);
    wait_for(world, 1);
    assert_false(state_of(world, ball).awake);
    assert_ok(kerf_world_set_wind(world, vec3(8, 0, 0), NULL));
    wait_for(world, 3);
    double k = 0.5 * AIR * 2 / 10;
    assert_vec3_near(state_of(world, ball).velocity, vec3(8 - 8 / (1 + k * 8 * 3), 0, 0), 0.01);
    assert_near(state_of(world, ball).position.x, 8 * 3 - log(1 + k * 8 * 3) / k, 0.03);
    kerf_world_destroy(world);
}

TEST(a_wind_keeps_awake_only_what_it_can_move) {
    kerf_world *world = plain_at_rate(60);
    kerf_id crate = add_with_drag(world, body_at(cube_shape(1), 0, 0.5, 0), 10, 1, 0);
    kerf_id ball = add_with_drag(world, body_at(ball_shape(0.5), 0, 0.5, 5), 10, 0.5, 0);
    wait_for(world, 2);
    assert_ok(kerf_world_set_wind(world, vec3(1, 0, 0), NULL));
    wait_for(world, 10);
    assert_false(state_of(world, crate).awake);
    assert_above(state_of(world, ball).velocity.x, 0.1);
    /* It slides once ½ ρ u² passes μ m g, at 9.8 m/s. */
    assert_ok(kerf_world_set_wind(world, vec3(12, 0, 0), NULL));
    wait_for(world, 10);
    assert_near(state_of(world, crate).velocity.x, 12 - sqrt(2 * 0.6 * 10 * G / AIR), 0.05);
    kerf_world_destroy(world);
}

TEST(a_feather_in_a_gale_never_overshoots) {
    random_stream random = {.seed = 3};
    for (int trial = 0; trial < 60; trial++) {
        kerf_world_def settings = kerf_world_def_default();
        settings.tick_rate = 30U << trial % 4;
        settings.gravity = VEC3_ZERO;
        settings.air.wind = vec3(trial % 5 ? 40 : 2000, 0, 0);
        kerf_world *world = world_from(settings);
        kerf_wing_def wings[AIRCRAFT_WINGS];
        plan_wings(wings);
        kerf_aero_def aero = {.drag = 1, .wings = wings, .wing_count = (size_t)trial % 3 * 2};
        kerf_body_def def = body_at(box_shape(1, 0.01, 1), 0, 0, 0);
        def.mass = pow(10, random_between(&random, -9, -2));
        def.rotation = random_rotation(&random);
        def.aero = &aero;
        kerf_id feather = add(world, def);
        double wind = settings.air.wind.x;
        for (int tick = 0; tick < 120; tick++) {
            run(world, 1);
            kerf_vec3 velocity = state_of(world, feather).velocity;
            assert_vec3_near(velocity, settings.air.wind, wind);
            assert_below(velocity.x, wind * (aero.wing_count ? 1.05 : 1));
        }
        assert_vec3_near(state_of(world, feather).velocity, settings.air.wind, 0.05 * wind);
        kerf_world_destroy(world);
    }
}

TEST(the_air_slows_a_spin_and_a_vacuum_does_not) {
    for (int vacuum = 0; vacuum < 2; vacuum++) {
        kerf_world_def settings = kerf_world_def_default();
        settings.gravity = VEC3_ZERO;
        settings.air.density = vacuum ? 0 : AIR;
        kerf_world *world = world_from(settings);
        kerf_body_def def = body_at(box_shape(2, 0.001, 1), 0, 0, 0);
        def.angular_velocity = vec3(0, 0, 10);
        kerf_id plate = add_with_drag(world, def, 3, 1.2, 0);
        wait_for(world, 1);
        /* Strips at r take ½ ρ c ω² r² each, which sums to ρ c ω² / 4, against an inertia of 1. */
        assert_near(state_of(world, plate).angular_velocity.z, 10 / (1 + 10 * settings.air.density * 1.2 / 4), 0.05);
        kerf_world_destroy(world);
    }
}

static kerf_id add_rocket(kerf_world *world, kerf_thruster_def thruster, double mass) {
    kerf_aero_def aero = {.thrusters = &thruster, .thruster_count = 1};
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.mass = mass;
    def.aero = &aero;
    return add(world, def);
}

TEST(a_thruster_follows_the_throttle_and_reverses_only_if_it_can) {
    for (int reversible = 0; reversible < 2; reversible++) {
        kerf_world *world = world_in_space();
        kerf_thruster_def thruster = kerf_thruster_def_default();
        thruster.thrust = 50;
        thruster.reversible = reversible;
        kerf_id rocket = add_rocket(world, thruster, 10);
        wait_for(world, 1);
        drive(world, rocket, (kerf_drive_input){.throttle = 0.5});
        wait_for(world, 2);
        kerf_aero_state state;
        assert_true(kerf_aero_get(world, rocket, &state));
        assert_near(state.thrust, 25, 1e-9);
        assert_vec3_near(state.air_velocity, vec3(0, 0, -5), 1e-3);
        drive(world, rocket, (kerf_drive_input){.throttle = -1});
        wait_for(world, 2);
        assert_near(state_of(world, rocket).velocity.z, reversible ? 5 : -5, 1e-3);
        kerf_world_destroy(world);
    }
}

TEST(a_propeller_nears_its_pitch_speed_exponentially) {
    const double masses[] = {10, 1e-6};
    for (size_t k = 0; k < 2; k++) {
        kerf_world *world = world_in_space();
        kerf_thruster_def propeller = kerf_thruster_def_default();
        propeller.thrust = 100;
        propeller.pitch_speed = 20;
        kerf_id craft = add_rocket(world, propeller, masses[k]);
        drive(world, craft, (kerf_drive_input){.throttle = 1});
        wait_for(world, 2);
        assert_near(speed_of(world, craft), 20 * (1 - exp(-2 * 100 / masses[k] / 20)), 0.02);
        kerf_world_destroy(world);
    }
}

TEST(two_thrusters_hover_together_and_roll_apart) {
    kerf_world *world = world_on_earth();
    kerf_thruster_def rotors[2];
    for (size_t i = 0; i < 2; i++) {
        double side = i ? 1 : -1;
        rotors[i] = (kerf_thruster_def){.position = {side, 0, 0},
                                        .direction = {0, 1, 0},
                                        .thrust = 6 * G,
                                        .controls = {.throttle = 1, .roll = -0.1 * side}};
    }
    kerf_aero_def aero = {.thrusters = rotors, .thruster_count = 2};
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.mass = 6; /* for an inertia of 1 */
    def.aero = &aero;
    kerf_id drone = add(world, def);
    drive(world, drone, (kerf_drive_input){.throttle = 0.5});
    wait_for(world, 3);
    assert_vec3_near(state_of(world, drone).position, VEC3_ZERO, 1e-3);
    assert_true(state_of(world, drone).awake);
    drive(world, drone, (kerf_drive_input){.throttle = 0.5, .roll = 1});
    wait_for(world, 0.1);
    assert_near(state_of(world, drone).angular_velocity.z, -0.1 * 0.2 * 6 * G, 1e-3);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_falls_to_its_terminal_velocity_along_a_hyperbolic_tangent),
        cmocka_unit_test(the_area_is_the_one_given_or_what_the_shape_shows),
        cmocka_unit_test(a_wind_takes_a_body_along),
        cmocka_unit_test(a_wind_keeps_awake_only_what_it_can_move),
        cmocka_unit_test(a_feather_in_a_gale_never_overshoots),
        cmocka_unit_test(the_air_slows_a_spin_and_a_vacuum_does_not),
        cmocka_unit_test(a_thruster_follows_the_throttle_and_reverses_only_if_it_can),
        cmocka_unit_test(a_propeller_nears_its_pitch_speed_exponentially),
        cmocka_unit_test(two_thrusters_hover_together_and_roll_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
