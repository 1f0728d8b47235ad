/* Cloth, rope and balloons, against textbook values. */
#include "proving.h"

/* Solves length = 2a sinh(span / 2a). */
static double catenary_parameter(double span, double length) {
    double low = 1e-2, high = 1e3;
    for (int i = 0; i < 60; i++) {
        double a = 0.5 * (low + high);
        *(2 * a * sinh(span / (2 * a)) > length ? &low : &high) = a;
    }
    return low;
}

TEST(a_rope_hangs_in_a_catenary) {
    const double lengths[] = {4.4, 6};
    for (size_t i = 0; i < 4; i++) {
        kerf_world *world = world_on_earth();
        kerf_soft_body *rope =
            add_soft(world, rope_between(vec3(-2, 0, 0), vec3(2, 0, 0), i < 2 ? 30 : 150, lengths[i % 2]));
        fix_at_x(world, rope, -2, 0);
        fix_at_x(world, rope, 2, 0);
        assert_below(run_until_asleep(world, rope, 900), 899);
        double a = catenary_parameter(4, lengths[i % 2]), sag = a * (cosh(2 / a) - 1), worst = 0;
        for (uint32_t k = 0; k < rope->particles.count; k++) {
            kerf_vec3 place = kerf_particle_place(rope, k);
            worst = real_max(worst, fabs(place.y - (a * (cosh(place.x / a) - 1) - sag)));
        }
        assert_below(worst / sag, 0.02);
        kerf_world_destroy(world);
    }
}

TEST(a_sheet_falls_at_its_terminal_velocity) {
    const double masses[] = {0.05, 1, 8};
    for (size_t i = 0; i < 3; i++) {
        kerf_world *world = world_on_earth();
        kerf_soft_body_def def = sheet_at(2, 9, 0);
        def.mass = masses[i];
        kerf_soft_body *sheet = add_soft(world, def);
        run(world, 120);
        double expected = sqrt(2 * masses[i] * GRAVITY / (1.225 * 4 * 1.28));
        assert_near(-motion_of(sheet).momentum.y / masses[i] / expected, 1, 0.02);
        kerf_world_destroy(world);
    }
}

TEST(the_wind_wakes_a_flag_and_holds_it_out) {
    kerf_world *world = world_on_earth();
    kerf_soft_body_def def = strip_at(1.5, 1, 13, 9, 0);
    def.rotation = turn_about(vec3(1, 0, 0), 1.5);
    def.mass = 0.2;
    kerf_soft_body *flag = add_soft(world, def);
    fix_at_x(world, flag, -0.75, 0);
    assert_below(run_until_asleep(world, flag, 1500), 1499);
    assert_below(motion_of(flag).center.x, -0.4);
    assert_ok(kerf_world_set_wind(world, vec3(15, 0, 1), NULL));
    run(world, 120);
    assert_between(motion_of(flag).center.x, -0.2, 0.02);
    kerf_world_destroy(world);
}

TEST(a_tilted_wing_gets_the_lift_of_its_slope) {
    kerf_world_def settings = kerf_world_def_default();
    settings.gravity = VEC3_ZERO;
    settings.air.wind = vec3(10, 0, 0);
    kerf_world *world = world_from(settings);
    kerf_soft_body_def def = sheet_at(1, 5, 0);
    def.rotation = turn_about(vec3(0, 0, 1), -0.05);
    def.mass = 100;
    def.lift = 2 * KERF_PI;
    kerf_soft_body *wing = add_soft(world, def);
    run(world, 1);
    assert_near(60 * motion_of(wing).momentum.y / (0.5 * 1.225 * 100 * 2 * KERF_PI * 0.05), 1, 0.05);
    kerf_world_destroy(world);
}

/* A strip of length L and weight W, whose whole width has a stiffness S, hangs longer by WL / 2S. */
TEST(cloth_stretches_by_its_stiffness_at_any_resolution_and_tick_rate) {
    for (uint32_t i = 0; i < 4; i++) {
        kerf_world_def settings = kerf_world_def_default();
        settings.gravity = vec3(GRAVITY, 0, 0);
        settings.tick_rate = i % 2 ? 144 : 30;
        kerf_world *world = world_from(settings);
        kerf_soft_body_def def = strip_at(2, 0.5, i < 2 ? 9 : 41, i < 2 ? 3 : 7, 0);
        def.stretch = 400;
        def.damping = 20;
        kerf_soft_body *strip = add_soft(world, def);
        fix_at_x(world, strip, -1, 0);
        run(world, 3 * (int)settings.tick_rate);
        assert_near((size_of(strip).x - 2) / (GRAVITY * 2 / (2 * 400 * 0.5)), 1, 0.05);
        kerf_world_destroy(world);
    }
}

/* Held along one edge and loaded along that edge by its own weight, a short sheet shears by ρgL² / 2G. */
TEST(cloth_shears_by_its_stiffness) {
    kerf_world_def settings = kerf_world_def_default();
    settings.gravity = vec3(0, 0, GRAVITY);
    kerf_world *world = world_from(settings);
    kerf_soft_body_def def = strip_at(0.5, 4, 6, 41, 0);
    def.stretch = 2e4;
    def.shear = 40;
    def.damping = 20;
    kerf_soft_body *strip = add_soft(world, def);
    fix_at_x(world, strip, -0.25, 0);
    run(world, 120);
    assert_near(kerf_particle_place(strip, 20 * 6 + 5).z / (0.5 * GRAVITY * 0.25 / (2 * 40)), 1, 0.08);
    kerf_world_destroy(world);
}

/* A cantilever with a load q for each metre droops by qL⁴ / 8B. Its clamp ends half way between the last two pins.
 * A narrow strip of cloth also twists, and so droops more. */
TEST(stiff_cloth_and_rope_droop_as_beams) {
    for (int i = 0; i < 2; i++) {
        kerf_world *world = world_on_earth();
        kerf_soft_body_def def =
            i ? rope_between(vec3(-0.55, 0, 0), vec3(0.55, 0, 0), 11, 0) : strip_at(1.1, 0.4, 12, 5, 0);
        def.mass = 1.1;
        def.bending = i ? 20 : 20 / 0.4;
        def.damping = 20;
        kerf_soft_body *beam = add_soft(world, def);
        fix(world, beam, vec3(-0.5, 0, 0), vec3(0.11, 1, 1), 0);
        run(world, 240);
        assert_near(-extent_of(beam).low.y / (GRAVITY * pow(1.05, 4) / (8 * 20)), 1, i ? 0.03 : 0.2);
        kerf_world_destroy(world);
    }
}

TEST(tethers_keep_a_falling_curtain_at_its_length) {
    kerf_world *world = world_in_vacuum(GRAVITY);
    kerf_soft_body *curtain = add_soft(world, strip_at(6, 0.5, 120, 6, 0));
    fix_at_x(world, curtain, -3, 0);
    double lowest = 0;
    for (int tick = 0; tick < 150; tick++) {
        run(world, 1);
        lowest = real_min(lowest, extent_of(curtain).low.y);
    }
    assert_between(lowest, -6.01, -5.8);
    kerf_world_destroy(world);
}

TEST(a_light_rope_bears_a_heavy_crate_and_swings_it_as_a_pendulum) {
    kerf_world *world = world_in_vacuum(GRAVITY);
    kerf_vec3 start = vec3(3 * sin(0.2), -3 * cos(0.2), 0);
    kerf_id crate = add_weighing(world, body_at(cube_shape(0.1), start.x, start.y, 0), 2000);
    kerf_soft_body *rope = add_soft(world, rope_between(VEC3_ZERO, start, 30, 0));
    fix(world, rope, VEC3_ZERO, vec3_splat(0.01), 0);
    fix(world, rope, start, vec3_splat(0.01), crate);
    run(world, (int)(60 * KERF_PI * sqrt(3 / GRAVITY) + 0.5));
    assert_vec3_near(state_of(world, crate).position, vec3(-start.x, start.y, 0), 0.02);
    assert_vec3_near(kerf_particle_place(rope, 30), state_of(world, crate).position, 1e-3);
    kerf_world_destroy(world);
}

TEST(an_elastic_rope_stretches_by_its_load) {
    kerf_world *world = world_on_earth();
    kerf_body_def weight = body_at(ball_shape(0.02), 0, -2, 0);
    weight.linear_damping = 6;
    kerf_id ball = add_weighing(world, weight, 10);
    kerf_soft_body_def def = rope_between(VEC3_ZERO, vec3(0, -2, 0), 20, 0);
    def.stretch = 1000;
    def.mass = 0.2;
    kerf_soft_body *rope = add_soft(world, def);
    fix(world, rope, VEC3_ZERO, vec3_splat(0.01), 0);
    fix(world, rope, vec3(0, -2, 0), vec3_splat(0.01), ball);
    run(world, 240);
    assert_near((-2 - state_of(world, ball).position.y) / (10.1 * GRAVITY * 2 / 1000), 1, 0.03);
    kerf_world_destroy(world);
}

TEST(a_cape_follows_the_kinematic_body_that_holds_it) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(cube_shape(0.2), -0.7, 0, 0);
    def.motion = KERF_KINEMATIC;
    def.velocity = vec3(-3, 0, 0);
    def.angular_velocity = vec3(0, 2, 0);
    kerf_id holder = add(world, def);
    kerf_soft_body *cape = add_soft(world, sheet_at(1, 7, 0));
    fix_at_x(world, cape, -0.5, holder);
    run(world, 100);
    kerf_body_state state = state_of(world, holder);
    assert_vec3_near(kerf_particle_place(cape, 0),
                     pose_apply((kerf_pose){state.position, state.rotation}, vec3(0.2, 0, -0.5)), 1e-3);
    assert_below(vec3_distance(kerf_particle_place(cape, 6), kerf_particle_place(cape, 0)), 1.01);
    kerf_world_destroy(world);
}

TEST(slow_motion_changes_no_stiffness) {
    kerf_world *world = world_on_earth();
    kerf_soft_body *sheet = add_trampoline(world, 9);
    kerf_id box = add_weighing(world, body_at(cube_shape(0.4), 0, 0.21, 0), 5);
    run(world, 25);
    const double scales[] = {0.02, 1, 0.3, 2};
    for (size_t i = 0; i < 4; i++) {
        assert_ok(kerf_world_set_time_scale(world, scales[i], NULL));
        for (int tick = 0; tick < 20; tick++) {
            run(world, 1);
            assert_between(state_of(world, box).position.y, 0.05, 0.215);
            assert_below(motion_of(sheet).energy, 0.5);
        }
    }
    kerf_world_destroy(world);
}

/* The gas bears the load on the flattened patch, whose area lies between πrd and 2πrd for a dent d. */
TEST(a_balloon_keeps_its_volume_and_bears_a_load_by_its_pressure) {
    const double pressures[] = {500, 4000};
    for (size_t i = 0; i < 2; i++) {
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        kerf_soft_body *balloon = add_soft(world, balloon_at(ball_shape(0.5), 10, pressures[i], 0.51));
        double volume = volume_of(balloon), height = size_of(balloon).y;
        double load = pressures[i] * 2 * KERF_PI * 0.5 * 0.05;
        kerf_body_def plate = body_at(box_shape(1.5, 0.1, 1.5), 0, 1.07, 0);
        plate.lock = KERF_LOCK_X | KERF_LOCK_Z | KERF_LOCK_RX | KERF_LOCK_RY | KERF_LOCK_RZ;
        plate.linear_damping = 10;
        add_weighing(world, plate, load / GRAVITY);
        run(world, 90);
        assert_near(volume_of(balloon) / volume, 1, 0.02);
        assert_between((height - size_of(balloon).y) / 2, 0.05, 0.1);
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rope_hangs_in_a_catenary),
        cmocka_unit_test(a_sheet_falls_at_its_terminal_velocity),
        cmocka_unit_test(the_wind_wakes_a_flag_and_holds_it_out),
        cmocka_unit_test(a_tilted_wing_gets_the_lift_of_its_slope),
        cmocka_unit_test(cloth_stretches_by_its_stiffness_at_any_resolution_and_tick_rate),
        cmocka_unit_test(cloth_shears_by_its_stiffness),
        cmocka_unit_test(stiff_cloth_and_rope_droop_as_beams),
        cmocka_unit_test(tethers_keep_a_falling_curtain_at_its_length),
        cmocka_unit_test(a_light_rope_bears_a_heavy_crate_and_swings_it_as_a_pendulum),
        cmocka_unit_test(an_elastic_rope_stretches_by_its_load),
        cmocka_unit_test(a_cape_follows_the_kinematic_body_that_holds_it),
        cmocka_unit_test(slow_motion_changes_no_stiffness),
        cmocka_unit_test(a_balloon_keeps_its_volume_and_bears_a_load_by_its_pressure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
