/* Bodies in flight, sliding, rolling and bouncing, against textbook values. */
#include "support/check.h"
#include "support/measures.h"
#include "support/worlds.h"

#define G 9.81

TEST(a_body_falls_freely) {
    kerf_world *world = world_on_earth();
    kerf_id ball = add(world, body_at(ball_shape(0.5), 0, 0, 0));
    run(world, 60);
    assert_near(state_of(world, ball).velocity.y, -G, 1e-4);
    assert_near(state_of(world, ball).position.y, -G / 2, G / 2 / 240 + 1e-4); /* half a substep ahead */
    kerf_world_destroy(world);
}

TEST(damping_is_exponential) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.velocity = def.angular_velocity = vec3(2, 0, 0);
    def.linear_damping = 1;
    def.angular_damping = 2;
    kerf_id box = add(world, def);
    run(world, 60);
    assert_near(state_of(world, box).velocity.x, 2 * exp(-1), 0.005);
    assert_near(state_of(world, box).angular_velocity.x, 2 * exp(-2), 0.005);
    kerf_world_destroy(world);
}

TEST(an_impulse_off_centre_spins_a_body) {
    kerf_world *world = world_in_space();
    kerf_id box = add(world, body_at(cube_shape(1), 0, 0, 0));
    assert_ok(kerf_body_impulse(world, box, vec3(0, 100, 0), &(kerf_vec3){0.5, 0, 0}, NULL));
    assert_vec3_near(state_of(world, box).velocity, vec3(0, 0.1, 0), 1e-6);
    assert_vec3_near(state_of(world, box).angular_velocity, vec3(0, 0, 50 / (1000.0 / 6)), 1e-6);
    kerf_world_destroy(world);
}

TEST(a_tumbling_box_flips_and_keeps_its_angular_momentum_and_energy) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(box_shape(1, 0.5, 0.1), 0, 0, 0);
    def.angular_velocity = vec3(0.05, 5, 0.05);
    kerf_id box = add(world, def);
    totals before = totals_of(world);
    double lowest_axis = 1;
    for (int tick = 0; tick < 1200; tick++) {
        kerf_world_step(world);
        lowest_axis = real_min(lowest_axis, quat_rotate(state_of(world, box).rotation, vec3(0, 1, 0)).y);
        assert_vec3_near(totals_of(world).angular_momentum, before.angular_momentum,
                         0.015 * vec3_length(before.angular_momentum));
    }
    assert_below(lowest_axis, -0.99);
    assert_near(totals_of(world).energy, before.energy, 1e-3 * before.energy);
    kerf_world_destroy(world);
}

TEST(a_box_slides_as_far_as_friction_says_in_any_direction) {
    for (int turn = 0; turn < 6; turn++) {
        kerf_world *world = world_on_earth();
        kerf_body_def def = body_at(box_shape(2, 0.4, 0.6), 0, 0.2, 0);
        def.velocity = quat_rotate(turn_about(vec3(0, 1, 0), 0.5 * turn), vec3(5, 0, 0));
        add(world, floor_def());
        kerf_id box = add(world, def);
        run(world, 120);
        kerf_vec3 stop = vec3_add_scaled(def.position, def.velocity, 5 / (2 * 0.6 * G));
        assert_vec3_near(state_of(world, box).position, stop, 0.03);
        kerf_world_destroy(world);
    }
}

/* How far a body gets in two seconds on a slope, which is made by tilting gravity. */
static double run_downhill(kerf_body_def def, double slope) {
    kerf_world_def settings = kerf_world_def_default();
    settings.gravity = vec3(G * sin(slope), -G * cos(slope), 0);
    kerf_world *world = world_from(settings);
    add(world, floor_def());
    kerf_id id = add(world, def);
    run(world, 120);
    kerf_vec3 end = state_of(world, id).position;
    assert_near(end.y, def.position.y, 0.002);
    assert_near(end.z, 0, 0.005);
    kerf_world_destroy(world);
    return end.x;
}

TEST(a_box_holds_on_a_slope_up_to_the_angle_of_friction) {
    assert_below(run_downhill(body_at(box_shape(1, 0.5, 1), 0, 0.25, 0), atan(0.57)), 0.002);
    double steep = atan(0.7);
    assert_near(run_downhill(body_at(box_shape(1, 0.5, 1), 0, 0.25, 0), steep), 2 * G * (sin(steep) - 0.6 * cos(steep)),
                0.03);
}

TEST(round_things_roll_at_the_rate_of_their_inertia) {
    double sliding = 2 * G * sin(0.3);
    assert_near(run_downhill(body_at(ball_shape(0.3), 0, 0.3, 0), 0.3), sliding * 5 / 7, 0.02);
    kerf_body_def barrel = body_at(cylinder_shape(0.3, 1), 0, 0.3, 0);
    barrel.rotation = turn_about(vec3(1, 0, 0), KERF_PI / 2);
    assert_near(run_downhill(barrel, 0.3), sliding * 2 / 3, 0.02);
}

/* The height of the first rebound, as a share of the fall. */
static double rebound_of(kerf_shape *shape, double half_height, double fall, double restitution) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(shape, 0, half_height + fall, 0);
    def.material.restitution = restitution;
    add(world, floor_def());
    kerf_id id = add(world, def);
    int falling = (int)(60 * sqrt(2 * fall / G)) + 2;
    run(world, falling);
    double peak = 0;
    for (int tick = 0; tick < 2 * falling; tick++) {
        kerf_world_step(world);
        peak = real_max(peak, state_of(world, id).position.y - half_height);
    }
    kerf_world_destroy(world);
    return peak / fall;
}

TEST(a_rebound_reaches_the_square_of_the_restitution) {
    for (int fall = 1; fall < 40; fall *= 3) {
        assert_near(rebound_of(ball_shape(0.5), 0.5, fall, 0.5), 0.25, 0.01);
        assert_near(rebound_of(ball_shape(0.05), 0.05, fall, 0.9), 0.81, 0.02);
        assert_near(rebound_of(cube_shape(1), 0.5, fall, 0.5), 0.25, 0.01);
        assert_near(rebound_of(cube_shape(1), 0.5, fall, 0), 0, 0.005);
    }
}

static kerf_id add_elastic_ball(kerf_world *world, kerf_vec3 position, double speed) {
    kerf_body_def def = body_at(ball_shape(0.5), position.x, position.y, position.z);
    def.material.restitution = 1;
    def.material.friction = 0;
    def.velocity.x = speed;
    return add(world, def);
}

TEST(a_blow_passes_through_newtons_cradle) {
    for (int speed = 2; speed < 60; speed += speed / 2) {
        kerf_world *world = world_in_space();
        add_elastic_ball(world, vec3(-2, 0, 0), speed);
        for (int i = 0; i < 4; i++) add_elastic_ball(world, vec3(i, 0, 0), 0);
        run(world, 60);
        for (kerf_id id = 1; id <= 5; id++) assert_near(state_of(world, id).velocity.x, id == 5 ? speed : 0, 0.01);
        kerf_world_destroy(world);
    }
}

TEST(a_glancing_ball_sends_another_along_their_line_of_centres) {
    for (int start = 0; start < 8; start++) {
        kerf_world *world = world_in_space();
        add_elastic_ball(world, vec3(-2 - 0.03 * start, 0.8, 0), 14);
        kerf_id struck = add_elastic_ball(world, VEC3_ZERO, 0);
        run(world, 20);
        assert_vec3_near(state_of(world, struck).velocity, vec3_scale(vec3(0.6, -0.8, 0), 14 * 0.6), 0.25);
        kerf_world_destroy(world);
    }
}

TEST(collisions_keep_momentum_and_add_no_energy) {
    random_stream random = {.seed = 1};
    for (int trial = 0; trial < 200; trial++) {
        kerf_world *world = world_in_space();
        for (int side = -1; side <= 1; side += 2) {
            kerf_body_def def = body_at(any_shape(&random, 0.5), side, 0.1 * side, 0);
            def.rotation = random_rotation(&random);
            def.velocity.x = -side * random_between(&random, 1, trial % 2 ? 4 : 100);
            def.material.restitution = trial % 3 / 2.0;
            add(world, def);
        }
        totals before = totals_of(world);
        run(world, 60);
        assert_vec3_near(totals_of(world).momentum, before.momentum, 1e-5 * sqrt(before.energy * before.mass));
        assert_below(totals_of(world).energy, 1.002 * before.energy);
        kerf_world_destroy(world);
    }
}

TEST(a_kinematic_platform_keeps_its_course_and_carries_its_load) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(box_shape(6, 1, 6), 0, -0.5, 0);
    def.motion = KERF_KINEMATIC;
    def.velocity = vec3(1, 0.5, 0);
    kerf_id platform = add(world, def), box = add(world, body_at(cube_shape(1), 0, 0.5, 0));
    run(world, 240);
    assert_vec3_near(state_of(world, platform).position, vec3(4, 1.5, 0), 1e-9);
    assert_vec3_near(state_of(world, box).velocity, def.velocity, 1e-3);
    assert_near(state_of(world, box).position.y, 2.5, 0.002);
    assert_true(state_of(world, box).awake);
    kerf_world_destroy(world);
}

TEST(a_box_keeps_its_place_on_a_turntable) {
    kerf_world *world = world_on_earth();
    kerf_body_def table = body_at(cylinder_shape(3, 1), 0, -0.5, 0), rider = body_at(cube_shape(0.4), 1, 0.2, 0);
    table.motion = KERF_KINEMATIC;
    table.angular_velocity.y = rider.angular_velocity.y = 1;
    rider.velocity.z = -1;
    add(world, table);
    kerf_id box = add(world, rider);
    run(world, 1200);
    assert_vec3_near(state_of(world, box).position, vec3(cos(20), 0.2, -sin(20)), 0.01);
    kerf_world_destroy(world);
}

TEST(layers_decide_what_collides) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_body_def ghost = body_at(cube_shape(1), 0, 0.5, 0), other_layer = body_at(cube_shape(1), 3, 0.5, 0);
    ghost.collides_with = ~1U;
    other_layer.layers = 4;
    kerf_id falls = add(world, ghost), rests = add(world, other_layer);
    run(world, 60);
    assert_below(state_of(world, falls).position.y, -4);
    assert_near(state_of(world, rests).position.y, 0.5, 0.002);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_falls_freely),
        cmocka_unit_test(damping_is_exponential),
        cmocka_unit_test(an_impulse_off_centre_spins_a_body),
        cmocka_unit_test(a_tumbling_box_flips_and_keeps_its_angular_momentum_and_energy),
        cmocka_unit_test(a_box_slides_as_far_as_friction_says_in_any_direction),
        cmocka_unit_test(a_box_holds_on_a_slope_up_to_the_angle_of_friction),
        cmocka_unit_test(round_things_roll_at_the_rate_of_their_inertia),
        cmocka_unit_test(a_rebound_reaches_the_square_of_the_restitution),
        cmocka_unit_test(a_blow_passes_through_newtons_cradle),
        cmocka_unit_test(a_glancing_ball_sends_another_along_their_line_of_centres),
        cmocka_unit_test(collisions_keep_momentum_and_add_no_energy),
        cmocka_unit_test(a_kinematic_platform_keeps_its_course_and_carries_its_load),
        cmocka_unit_test(a_box_keeps_its_place_on_a_turntable),
        cmocka_unit_test(layers_decide_what_collides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
