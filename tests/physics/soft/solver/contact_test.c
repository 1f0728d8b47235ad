/* Soft bodies against rigid ones, each other and themselves. */
#include "proving.h"
#include "queries/cast.h"
#include "support/walkers.h"

static double hills(double x, double z) { return 0.15 * sin(3 * x) * cos(2 * z); }
static double flat(double x, double z) { return 0 * x * z; }

/* The least distance from a rigid body to the particles and to the middles of the triangles' edges. */
static double clearance(const kerf_world *world, const kerf_soft_body *body, kerf_id id) {
    const kerf_body *rigid = &world->dynamics.bodies.items[kerf_directory_slot(&world->directory, id)];
    kerf_placed placed = kerf_place(rigid->shape, kerf_body_pose(rigid));
    static const kerf_convex point = {0};
    kerf_touch touch = {.gap = 1};
    for (size_t i = 0; i < 6 * body->triangles.count; i++) {
        const uint32_t *corners = body->triangles.items[i / 6].particles;
        kerf_vec3 place = vec3_lerp(kerf_particle_place(body, corners[i % 3]),
                                    kerf_particle_place(body, corners[(i + 1) % 3]), i % 6 < 3 ? 0 : 0.5);
        kerf_nearest(&placed, &(kerf_collider){.core = KERF_CORE_POINT, .convex = &point, .center = place}, &touch);
    }
    return touch.gap;
}

TEST(cloth_comes_to_rest_on_every_kind_of_shape) {
    random_stream random = {.seed = 2};
    kerf_shape *shapes[] = {ball_shape(0.3),           capsule_shape(0.2, 1.2),  cylinder_shape(0.3, 0.5),
                            cube_shape(0.5),           rock_shape(&random, 0.4), dumbbell_shape(0.5),
                            ground_shape(4, 16, hills)};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        kerf_body_def def = fixed_at(shapes[i], 0, 0.3, 0);
        if (i == 1 || i == 2) def.rotation = turn_about(vec3(0.6, 0, 0.8), 1.4);
        kerf_id shape = add(world, def);
        kerf_soft_body *cloth = add_soft(world, sheet_at(2, 13, 1));
        double least = HUGE_VAL;
        for (int tick = 0; tick < 600 && cloth->awake; tick += 10) {
            run(world, 10);
            least = real_min(least, clearance(world, cloth, shape));
        }
        assert_false(cloth->awake);
        assert_between(least, 0, 0.0105);
        assert_above(extent_of(cloth).high.y, 0.44);
        assert_above(extent_of(cloth).low.y, 0.0095);
        kerf_world_destroy(world);
    }
}

TEST(nothing_small_and_fast_slips_through_a_sheet) {
    random_stream random = {.seed = 4};
    for (int i = 0; i < 24; i++) {
        kerf_world *world = world_on_earth();
        add_trampoline(world, 7);
        kerf_vec3 at = random_vector(&random, -0.4, 0.4);
        kerf_body_def def = body_at(any_shape(&random, 0.03), at.x, 1 + at.y, at.z);
        def.rotation = random_rotation(&random);
        def.velocity = vec3_scale(vec3_add(vec3(0, -1, 0), random_vector(&random, -0.1, 0.1)), i % 3 ? 30 : 150);
        kerf_id id = add(world, def);
        run(world, 12);
        assert_above(state_of(world, id).position.y, -0.3);
        kerf_world_destroy(world);
    }
}

TEST(a_fast_sheet_stops_at_a_thin_floor_and_hangs_on_a_thin_rail) {
    for (int i = 0; i < 3; i++) {
        kerf_world *world = world_in_vacuum(GRAVITY);
        kerf_shape *shape = i == 0   ? ground_shape(6, 8, flat)
                            : i == 1 ? box_shape(6, 0.002, 6)
                                     : box_shape(0.02, 0.02, 6);
        add(world, fixed_at(shape, 0, 0, 0));
        kerf_soft_body_def def = sheet_at(2, 6, 1);
        def.velocity.y = i < 2 ? -200 : -5;
        kerf_soft_body *sheet = add_soft(world, def);
        run(world, 60);
        assert_above(i < 2 ? extent_of(sheet).low.y : extent_of(sheet).high.y + 0.2, 0);
        kerf_world_destroy(world);
    }
}

TEST(a_rope_catches_a_bar_between_its_particles) {
    kerf_world *world = world_on_earth();
    kerf_soft_body *rope = add_soft(world, rope_between(vec3(-1, 0, 0), vec3(1, 0, 0), 3, 0));
    fix_at_x(world, rope, -1, 0);
    fix_at_x(world, rope, 1, 0);
    kerf_body_def def = body_at(box_shape(0.02, 0.02, 1), 0, 1, 0);
    def.velocity.y = -20;
    kerf_id bar = add(world, def);
    run(world, 15);
    assert_above(state_of(world, bar).position.y, -0.2);
    kerf_world_destroy(world);
}

/* Also over the seams of a level, which must not catch it. */
TEST(friction_stops_a_sliding_sheet_where_coulomb_says) {
    for (int i = 0; i < 2; i++) {
        kerf_world *world = world_in_vacuum(GRAVITY);
        add(world, i ? fixed_at(ground_shape(12, 30, flat), 0, 0, 0) : floor_def());
        kerf_soft_body_def def = sheet_at(1, 6, 0.01);
        def.velocity = vec3(4, 0, 3);
        kerf_soft_body *sheet = add_soft(world, def);
        assert_below(run_until_asleep(world, sheet, 120), 119);
        assert_vec3_near(motion_of(sheet).center,
                         vec3_add(vec3_scale(def.velocity, 5 / (2 * 0.6 * GRAVITY)), def.position), 0.03);
        kerf_world_destroy(world);
    }
}

TEST(a_solid_sticks_on_a_gentle_slope_and_rides_a_moving_one) {
    for (int moving = 0; moving < 2; moving++) {
        kerf_world_def settings = kerf_world_def_default();
        settings.gravity = vec3(GRAVITY * sin(0.4), -GRAVITY * cos(0.4), 0);
        kerf_world *world = world_from(settings);
        kerf_body_def floor = floor_def();
        floor.motion = KERF_KINEMATIC;
        floor.velocity.z = moving;
        add(world, floor);
        kerf_soft_body_def def = jelly_at(box_shape(1, 0.3, 1), 3, 1e6, 0.16);
        def.velocity.z = moving;
        kerf_soft_body *block = add_soft(world, def);
        run(world, 120);
        assert_vec3_near(motion_of(block).center, vec3(0, 0.16, 2 * moving), 0.01);
        assert_int_equal(block->awake, moving);
        kerf_world_destroy(world);
    }
}

TEST(momentum_passes_whole_between_rigid_and_soft_bodies) {
    for (int i = 0; i < 3; i++) {
        kerf_world *world = world_in_vacuum(0);
        kerf_soft_body_def def = i == 0   ? sheet_at(1, 9, 0)
                                 : i == 1 ? jelly_at(cube_shape(0.6), 3, 1e5, -0.3)
                                          : balloon_at(ball_shape(0.4), 6, 2000, -0.4);
        def.mass = 4;
        kerf_soft_body *soft = add_soft(world, def);
        kerf_body_def thrown = body_at(ball_shape(0.15), 0.05, 0.5, 0.1);
        thrown.velocity = vec3(0.5, -6, 0);
        kerf_id ball = add_weighing(world, thrown, 3);
        run(world, 40);
        kerf_body_state state = state_of(world, ball);
        motion after = motion_of(soft);
        assert_vec3_near(vec3_add_scaled(after.momentum, state.velocity, 3), vec3_scale(thrown.velocity, 3), 2e-3);
        assert_below(after.momentum.y, -6);
        kerf_vec3 angular = vec3_add_scaled(after.angular_momentum, vec3_cross(state.position, state.velocity), 3);
        angular = vec3_add_scaled(angular, state.angular_velocity, 0.4 * 3 * 0.15 * 0.15);
        assert_vec3_near(angular, vec3_scale(vec3_cross(thrown.position, thrown.velocity), 3), 0.1);
        assert_below(after.energy + 1.5 * vec3_length_squared(state.velocity),
                     1.5 * vec3_length_squared(thrown.velocity));
        kerf_world_destroy(world);
    }
}

TEST(a_sheet_catches_a_heavy_box_and_they_sleep_and_wake_together) {
    kerf_world *world = world_on_earth();
    kerf_soft_body *sheet = add_trampoline(world, 15);
    kerf_id box = add_weighing(world, body_at(cube_shape(0.4), 0.1, 0.7, 0), 30);
    double highest = 0;
    run(world, 25);
    for (int tick = 0; tick < 900 && sheet->awake; tick++) {
        run(world, 1);
        highest = real_max(highest, state_of(world, box).position.y);
        assert_int_equal(state_of(world, box).awake, sheet->awake);
    }
    assert_below(highest, 0.7);
    assert_false(sheet->awake);
    assert_between(state_of(world, box).position.y, 0.05, 0.21);
    assert_above(clearance(world, sheet, box), 0);
    assert_ok(kerf_body_impulse(world, box, vec3(0, 1, 0), NULL, NULL));
    run(world, 1);
    assert_true(sheet->awake);
    run_until_asleep(world, sheet, 300);
    assert_ok(kerf_soft_body_remove(world, sheet->id, NULL));
    run(world, 30);
    assert_below(state_of(world, box).position.y, -0.5);
    kerf_world_destroy(world);
}

TEST(a_stack_stands_on_a_soft_bridge) {
    kerf_world *world = world_on_earth();
    kerf_soft_body *bridge = add_soft(world, jelly_at(box_shape(3, 0.3, 1), 9, 1e7, -0.16));
    fix_at_x(world, bridge, -1.5, 0);
    fix_at_x(world, bridge, 1.5, 0);
    kerf_id top = 0;
    for (int i = 0; i < 4; i++) top = add(world, body_at(cube_shape(0.4), 0, 0.2 + 0.4 * i, 0));
    assert_below(run_until_asleep(world, bridge, 400), 399);
    assert_false(state_of(world, top).awake);
    double sag = -0.31 - extent_of(bridge).low.y;
    assert_between(sag, 0.005, 0.08);
    assert_vec3_near(state_of(world, top).position, vec3(0, 1.4 - sag, 0), 0.03);
    kerf_world_destroy(world);
}

TEST(a_heavy_solid_rests_on_a_light_crate) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id crate = add_weighing(world, body_at(box_shape(1, 0.3, 1), 0, 0.15, 0), 10);
    kerf_soft_body *block = add_soft(world, jelly_at(cube_shape(0.7), 3, 1e6, 0.7));
    assert_below(run_until_asleep(world, block, 300), 299);
    assert_vec3_near(state_of(world, crate).position, vec3(0, 0.15, 0), 0.01);
    assert_near(extent_of(block).low.y, 0.31, 0.008);
    kerf_world_destroy(world);
}

TEST(a_sleeper_falls_when_its_table_goes_and_wakes_when_it_is_struck) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id table = add(world, fixed_at(cube_shape(2), 0, 0, 0));
    kerf_soft_body *cloth = add_soft(world, sheet_at(1, 5, 1.02));
    assert_below(run_until_asleep(world, cloth, 90), 89);
    run(world, 1);
    assert_int_equal(world->softs->stepped.count, 0);
    assert_ok(kerf_body_remove(world, table, NULL));
    run_until_asleep(world, cloth, 200);
    assert_near(extent_of(cloth).high.y, 0.01, 1e-3);
    kerf_body_def broom = body_at(cube_shape(0.5), -2, 0.2, 0);
    broom.motion = KERF_KINEMATIC;
    broom.velocity.x = 2;
    add(world, broom);
    run(world, 20);
    assert_false(cloth->awake);
    run(world, 70);
    assert_above(motion_of(cloth).center.x, 0.5);
    kerf_world_destroy(world);
}

TEST(a_character_parts_a_curtain) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_soft_body_def def = strip_at(1.6, 2, 9, 11, 1.4);
    def.rotation = turn_about(vec3(0, 0, 1), KERF_PI / 2);
    kerf_soft_body *curtain = add_soft(world, def);
    fix(world, curtain, vec3(0, 2.2, 0), vec3(1, 0.01, 5), 0);
    kerf_id walker = add_walker(world, -1, 0, 0);
    walk(world, walker, 3, 0);
    double furthest = 0;
    for (int tick = 0; tick < 50; tick++) {
        run(world, 1);
        furthest = real_max(furthest, extent_of(curtain).high.x);
        assert_above(clearance(world, curtain, walker), -0.002);
    }
    assert_above(furthest, 0.7);
    kerf_world_destroy(world);
}

TEST(solids_stack_and_sleep) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_soft_body *blocks[3];
    for (uint32_t i = 0; i < 3; i++) {
        kerf_soft_body_def def = jelly_at(box_shape(0.8, 0.3, 0.8), 3 + i % 2, 1e6, 0.2 + 0.4 * i);
        def.rotation = turn_about(vec3(0, 1, 0), 0.5 * i);
        blocks[i] = add_soft(world, def);
    }
    assert_below(run_until_asleep(world, blocks[0], 300), 299);
    assert_vec3_near(motion_of(blocks[2]).center, vec3(0, 0.78, 0), 0.03);
    kerf_world_destroy(world);
}

TEST(a_rope_hangs_over_another_and_a_sheet_over_a_rope) {
    for (int i = 0; i < 2; i++) {
        kerf_world *world = world_on_earth();
        kerf_soft_body *line = add_soft(world, rope_between(vec3(-1.5, 0, 0), vec3(1.5, 0, 0), 5, 0));
        fix_at_x(world, line, -1.5, 0);
        fix_at_x(world, line, 1.5, 0);
        kerf_soft_body *hung =
            add_soft(world, i ? strip_at(0.4, 2, 3, 16, 0.3) : rope_between(vec3(0, 0.3, -1), vec3(0, 0.3, 1), 15, 0));
        run(world, 180);
        assert_between(extent_of(hung).high.y, -0.2, 0.05);
        assert_below(extent_of(hung).low.y, -0.8);
        kerf_world_destroy(world);
    }
}

/* A strip is laid in a zigzag of four layers, well apart, and falls together. */
TEST(a_cloth_folded_on_itself_stays_in_order) {
    enum { LAYERS = 4, RUN = 10, WIDTH = 7 };
    kerf_world *world = world_in_vacuum(GRAVITY);
    add(world, floor_def());
    kerf_soft_body_def def = strip_at(0.1 * LAYERS * RUN, 0.6, LAYERS * RUN + 1, WIDTH, 0);
    def.self_collision = true;
    kerf_soft_body *cloth = add_soft(world, def);
    for (uint32_t i = 0; i < cloth->particles.count; i++) {
        int along = (int)(i % (LAYERS * RUN + 1)), across = abs((along + RUN) % (2 * RUN) - RUN);
        kerf_vec3 place = vec3(0.098 * across, 0.1 + 0.0199 * along, kerf_particle_place(cloth, i).z + 0.001 * along);
        cloth->particles.items[i].position = vec3_narrow(vec3_sub(place, cloth->origin));
    }
    kerf_soft_moved(world, cloth);
    assert_below(run_until_asleep(world, cloth, 400), 399);
    assert_below(extent_of(cloth).high.y, 0.12);
    for (int spot = 0; spot < 9; spot++) {
        kerf_vec3 from = vec3(0.3 + 0.2 * (spot % 3), 1, -0.15 + 0.17 * (int)(spot / 3));
        for (int layer = LAYERS; layer--;) {
            kerf_soft_hit hit;
            assert_true(kerf_soft_cast(cloth, from, vec3(0, -1, 0), 2, 0, &hit));
            assert_int_equal(hit.spot.particles[0] % (LAYERS * RUN + 1) / RUN, layer);
            from.y = hit.point.y - 0.005;
        }
    }
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_comes_to_rest_on_every_kind_of_shape),
        cmocka_unit_test(nothing_small_and_fast_slips_through_a_sheet),
        cmocka_unit_test(a_fast_sheet_stops_at_a_thin_floor_and_hangs_on_a_thin_rail),
        cmocka_unit_test(a_rope_catches_a_bar_between_its_particles),
        cmocka_unit_test(friction_stops_a_sliding_sheet_where_coulomb_says),
        cmocka_unit_test(a_solid_sticks_on_a_gentle_slope_and_rides_a_moving_one),
        cmocka_unit_test(momentum_passes_whole_between_rigid_and_soft_bodies),
        cmocka_unit_test(a_sheet_catches_a_heavy_box_and_they_sleep_and_wake_together),
        cmocka_unit_test(a_stack_stands_on_a_soft_bridge),
        cmocka_unit_test(a_heavy_solid_rests_on_a_light_crate),
        cmocka_unit_test(a_sleeper_falls_when_its_table_goes_and_wakes_when_it_is_struck),
        cmocka_unit_test(a_character_parts_a_curtain),
        cmocka_unit_test(solids_stack_and_sleep),
        cmocka_unit_test(a_rope_hangs_over_another_and_a_sheet_over_a_rope),
        cmocka_unit_test(a_cloth_folded_on_itself_stays_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
