/* Fast bodies: nothing passes through anything, and no time is lost in a hit. */
#include "support/check.h"
#include "support/measures.h"
#include "support/worlds.h"

TEST(a_ball_bounces_off_a_thin_wall_and_loses_no_time) {
    for (int trial = 0; trial < 24; trial++) {
        double speed = trial % 3 == 0 ? 10 : trial % 3 == 1 ? 100 : 2000, start = speed * (0.05 + trial / 1000.0);
        kerf_world *world = world_in_space();
        add(world, fixed_at(box_shape(0.02, 4, 4), 0, 0, 0));
        kerf_body_def def = body_at(ball_shape(0.1), -start, 0, 0);
        def.velocity.x = speed;
        def.material.restitution = 0.5;
        kerf_id ball = add(world, def);
        run(world, 12);
        assert_near(state_of(world, ball).velocity.x, -speed / 2, 1e-4 * speed);
        assert_near(state_of(world, ball).position.x, -0.11 - speed / 2 * (0.2 - (start - 0.11) / speed), 0.01);
        kerf_world_destroy(world);
    }
}

TEST(a_ball_bounces_several_times_in_one_tick) {
    kerf_world *world = world_in_space();
    for (int side = -1; side <= 1; side += 2) add(world, fixed_at(box_shape(0.02, 4, 4), 1.11 * side, 0, 0));
    kerf_body_def def = body_at(ball_shape(0.1), 0, 0, 0);
    def.velocity.x = 60 * 8.5;
    def.material.restitution = 1;
    kerf_id ball = add(world, def);
    run(world, 1);
    assert_near(state_of(world, ball).position.x, 0.5, 0.05);
    assert_near(state_of(world, ball).velocity.x, def.velocity.x, 0.01);
    kerf_world_destroy(world);
}

TEST(two_fast_balls_meet_and_a_near_miss_is_a_miss) {
    for (int miss = 0; miss < 2; miss++) {
        kerf_world *world = world_in_space();
        for (int side = -1; side <= 1; side += 2) {
            kerf_body_def def = body_at(ball_shape(0.05), 5.3 * side, 0.052 * side * miss, 0);
            def.velocity.x = -200 * side;
            def.material.restitution = 1;
            add(world, def);
        }
        run(world, 6);
        assert_vec3_near(state_of(world, 1).velocity, vec3(miss ? 200 : -200, 0, 0), 0.01);
        kerf_world_destroy(world);
    }
}

/* Its hits are far more than the budget for them. */
TEST(a_packed_heap_that_is_slammed_into_a_thin_wall_stays_on_its_side) {
    random_stream random = {.seed = 1};
    kerf_world *world = world_in_space();
    add(world, fixed_at(box_shape(0.02, 400, 400), 4.5, 0, 0));
    for (int i = 0; i < 384; i++) {
        int row = i / 8 % 8, layer = i / 64;
        kerf_body_def def = body_at(cube_shape(0.5), 0.5 * (i % 8), 0.5 * row, 0.5 * layer);
        def.velocity = vec3_add(vec3(100, 0, 0), random_vector(&random, -20, 20));
        add(world, def);
    }
    run(world, 8);
    for (kerf_id id = 2; id <= 385; id++) assert_below(state_of(world, id).position.x, 4.49);
    kerf_world_destroy(world);
}

TEST(a_spinning_plank_hits_a_thin_post) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(box_shape(4, 0.05, 0.05), 0, 0, 0);
    def.angular_velocity.y = 40;
    def.material.friction = 0;
    kerf_id plank = add(world, def);
    add(world, fixed_at(box_shape(0.04, 2, 0.04), 1, 0, -1.6));
    run(world, 2);
    /* The point that hits stops, so the spin falls to I / (I + m r²) of what it was. */
    assert_near(state_of(world, plank).angular_velocity.y, 40 * (16.0 / 12) / (16.0 / 12 + 3.56), 0.5);
    kerf_world_destroy(world);
}

TEST(a_fast_kinematic_bat_hits_a_sleeping_ball) {
    kerf_world *world = world_in_space();
    kerf_body_def ball = body_at(ball_shape(0.04), 0, 0, 0), bat = body_at(box_shape(0.05, 1, 1), -3.1, 0, 0);
    ball.material.restitution = 0.5;
    bat.motion = KERF_KINEMATIC;
    bat.velocity.x = 80;
    kerf_id id = add(world, ball);
    run(world, 60);
    add(world, bat);
    run(world, 10);
    assert_near(state_of(world, id).velocity.x, 120, 0.1);
    kerf_world_destroy(world);
}

TEST(a_struck_body_does_not_pass_the_wall_behind_it) {
    kerf_world *world = world_in_space();
    kerf_body_def hammer = body_at(ball_shape(0.2), -1, 0, 0);
    hammer.velocity.x = 400;
    add(world, hammer);
    add(world, body_at(cube_shape(0.1), 0, 0, 0));
    add(world, fixed_at(box_shape(0.01, 20, 20), 0.8, 0, 0));
    run(world, 3);
    for (kerf_id id = 1; id <= 2; id++) assert_below(state_of(world, id).position.x, 0.8);
    kerf_world_destroy(world);
}

static double hills(double x, double z) { return 0.5 * sin(x) * sin(z); }

TEST(crates_slammed_onto_hills_stay_above_them_and_lose_their_speed) {
    random_stream random = {.seed = 1};
    kerf_world *world = world_on_earth();
    add(world, fixed_at(ground_shape(40, 80, hills), 0, 0, 0));
    for (int i = 0; i < 49; i++) {
        int row = i / 7;
        kerf_body_def def = body_at(cube_shape(0.3), 1.3 * (i % 7) - 4, 3, 1.3 * row - 4);
        def.rotation = random_rotation(&random);
        def.velocity.y = -80;
        add(world, def);
    }
    double energy = totals_of(world).energy;
    for (int tick = 0; tick < 25; tick++) {
        kerf_world_step(world);
        for (kerf_id id = 2; id <= 50; id++) {
            kerf_vec3 center = state_of(world, id).center;
            assert_above(center.y - hills(center.x, center.z), 0.1);
        }
    }
    assert_below(totals_of(world).energy, 0.03 * energy);
    kerf_world_destroy(world);
}

static double flat(double x, double z) { return 0 * (x + z); }

TEST(a_box_that_lands_flat_on_many_triangles_stops_dead) {
    for (int speed = 30; speed <= 300; speed *= 10) {
        kerf_world *world = world_on_earth();
        add(world, fixed_at(ground_shape(10, 20, flat), 0, 0, 0));
        kerf_body_def def = body_at(cube_shape(1), 0.13, 5, 0.29);
        def.velocity.y = -speed;
        kerf_id box = add(world, def);
        run(world, 30);
        assert_vec3_near(state_of(world, box).position, vec3(0.13, 0.5, 0.29), 0.02);
        kerf_world_destroy(world);
    }
}

TEST(nothing_is_crushed_through_a_level) {
    for (int trial = 0; trial < 4; trial++) {
        kerf_world *world = world_on_earth();
        add(world, fixed_at(ground_shape(10, 10, flat), 0, 0, 0));
        kerf_id crumb = add(world, body_at(trial % 2 ? cube_shape(0.05) : ball_shape(0.025), 0.2, 0.025, 0.3));
        add(world, body_at(cube_shape(0.3), 0.2, trial < 2 ? 0.7 : 2, 0.3));
        run(world, 120);
        assert_above(state_of(world, crumb).position.y, 0.01);
        kerf_world_destroy(world);
    }
}

TEST(a_fast_kinematic_wall_leaves_nothing_behind) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(box_shape(0.2, 40, 40), -2, 0, 0);
    def.motion = KERF_KINEMATIC;
    def.velocity.x = 40;
    kerf_id wall = add(world, def);
    for (int i = 0; i < 10; i++) add(world, body_at(cube_shape(0.5), 0.6 * i, 0, 0));
    run(world, 10);
    for (kerf_id id = 2; id < 12; id++) assert_above(state_of(world, id).position.x, state_of(world, wall).position.x);
    kerf_world_destroy(world);
}

static void add_walls(kerf_world *world, bool as_level) {
    kerf_shape *cube = cube_shape(6);
    kerf_surface *surface = kerf_shape_surface(cube);
    kerf_shape *level = NULL;
    kerf_mesh_def mesh = {.vertices = surface->vertices,
                          .vertex_count = surface->vertex_count,
                          .triangles = surface->triangles,
                          .triangle_count = surface->triangle_count,
                          .level = true};
    if (as_level) {
        must(kerf_shape_mesh(&mesh, &level, NULL));
        add(world, fixed_at(level, 0, 0, 0));
    }
    for (int side = -3; side <= 3 && !as_level; side += 6) {
        add(world, fixed_at(box_shape(0.02, 6, 6), side, 0, 0));
        add(world, fixed_at(box_shape(6, 0.02, 6), 0, side, 0));
        add(world, fixed_at(box_shape(6, 6, 0.02), 0, 0, side));
    }
    kerf_surface_free(surface);
    kerf_shape_release(cube);
}

TEST(nothing_gets_out_of_a_thin_walled_room_and_energy_never_grows) {
    for (uint64_t seed = 0; seed < 48; seed++) {
        random_stream random = {.seed = seed};
        kerf_world *world = seed % 4 < 2 ? world_in_space() : world_on_earth();
        add_walls(world, seed % 2);
        for (int i = 0; i < 8; i++) {
            kerf_body_def def =
                body_at(any_shape(&random, 0.08 * (i + 1)), i & 1 ? 1.5 : -1.5, i & 2 ? 1.5 : -1.5, i & 4 ? 1.5 : -1.5);
            def.rotation = random_rotation(&random);
            double speed = random_between(&random, 100, 500);
            def.velocity = vec3_scale(random_direction(&random), speed);
            def.angular_velocity = random_vector(&random, -30, 30);
            def.material.restitution = (double)(seed % 3) * 0.45;
            add(world, def);
        }
        double start = totals_of(world).energy, energy = start;
        for (int tick = 0; tick < 40; tick++) {
            kerf_world_step(world);
            assert_below(totals_of(world).energy, real_min(energy + 1e-3 * start, 1.0001 * start));
            energy = totals_of(world).energy;
            kerf_body_state body;
            for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
                if (body.motion == KERF_DYNAMIC) assert_below(vec3_largest(vec3_abs(body.center)), 3);
        }
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_bounces_off_a_thin_wall_and_loses_no_time),
        cmocka_unit_test(a_ball_bounces_several_times_in_one_tick),
        cmocka_unit_test(two_fast_balls_meet_and_a_near_miss_is_a_miss),
        cmocka_unit_test(a_packed_heap_that_is_slammed_into_a_thin_wall_stays_on_its_side),
        cmocka_unit_test(a_spinning_plank_hits_a_thin_post),
        cmocka_unit_test(a_fast_kinematic_bat_hits_a_sleeping_ball),
        cmocka_unit_test(a_struck_body_does_not_pass_the_wall_behind_it),
        cmocka_unit_test(crates_slammed_onto_hills_stay_above_them_and_lose_their_speed),
        cmocka_unit_test(a_box_that_lands_flat_on_many_triangles_stops_dead),
        cmocka_unit_test(nothing_is_crushed_through_a_level),
        cmocka_unit_test(a_fast_kinematic_wall_leaves_nothing_behind),
        cmocka_unit_test(nothing_gets_out_of_a_thin_walled_room_and_energy_never_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
