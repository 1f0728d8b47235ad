/* What projectiles hit, when, and what comes of it. */
#include "range.h"
#include "support/figures.h"
#include "support/meshes.h"

static double flat(double x, double z) { return 0 * x * z; }

static kerf_shape *thin_shape(int kind) {
    if (kind == 0) return box_shape(100, 0.001, 100);
    return kind == 1 ? ground_shape(100, 10, flat)
                     : test_mesh_shape(test_mesh_box(vec3(-50, 0, -50), vec3(50, 0.001, 50)));
}

TEST(nothing_passes_a_millimetre_of_wall_that_moves_and_turns) {
    random_stream random = {.seed = 1};
    for (int round = 0; round < 36; round++) {
        kerf_weapon_def def = weapon_of(round % 4 ? random_between(&random, 50, 1e5) : 60);
        def.spread = 0.4;
        def.pellets = 50;
        def.radius = round % 2 ? 0 : 0.004;
        kerf_world *world = armed(world_at_rate(round % 5 ? 60 : 1000, GRAVITY, VEC3_ZERO), def);
        double x = round % 7 ? 0 : 9e8;
        kerf_body_def wall = body_at(thin_shape(round % 3), x, -10, 0);
        wall.motion = KERF_KINEMATIC;
        wall.velocity = random_vector(&random, -20, 20);
        wall.angular_velocity = random_vector(&random, -1, 1);
        add(world, wall);
        fire(world, vec3(x, 0, 0), vec3(0, -1, 0));
        assert_int_equal(count_events(world, KERF_EVENT_HIT, round % 5 ? 30 : 500), 50);
        kerf_world_destroy(world);
    }
}

TEST(a_target_is_hit_only_where_it_is_at_that_instant) {
    const uint32_t rates[] = {1, 60, 1000};
    for (size_t i = 0; i < 12; i++) {
        double radius = i % 2 ? 0.1 : 0, start = i / 2 % 2 ? 0 : -1;
        kerf_weapon_def def = weapon_of(600);
        def.radius = radius;
        kerf_world *world = armed(world_at_rate(rates[i / 4], 0, VEC3_ZERO), def);
        kerf_body_def target = body_at(cube_shape(0.3), 5, 0, start);
        target.velocity.z = 120;
        add(world, target);
        fire(world, VEC3_ZERO, vec3(1, 0, 0));
        event_log hits = watch(world, KERF_EVENT_HIT, 20);
        assert_int_equal(hits.count, start < 0);
        if (hits.count) assert_vec3_near(hits.items[0].point, vec3(4.85, 0, 0), 1e-6);
        kerf_array_free(hits);
        kerf_world_destroy(world);
    }
}

/* The blade turns more than twice in a tick, and blocks the bullet's line for a fiftieth of each half turn. */
TEST(a_bullet_passes_a_propeller_unless_a_blade_is_there) {
    const double spin = 900;
    for (int k = 0; k < 60; k++) {
        double distance = 1 + 0.125 * k, angle = fmod(spin * distance / 600, KERF_PI);
        kerf_world *world = armed(world_in_space(), weapon_of(600));
        kerf_body_def blade = body_at(box_shape(0.001, 2, 0.3), distance + 0.0005, 0, 0);
        blade.angular_velocity.x = spin;
        blade.mass = 1e6;
        add(world, blade);
        fire(world, vec3(0, 0.8, 0), vec3(1, 0, 0));
        double off = 0.8 * sin(angle);
        size_t hits = count_events(world, KERF_EVENT_HIT, 2);
        if (fabs(off - 0.15) > 0.05) assert_int_equal(hits, off < 0.15);
        kerf_world_destroy(world);
    }
}

TEST(a_falling_target_is_where_gravity_has_it_within_a_long_tick) {
    kerf_world_def settings = kerf_world_def_default();
    settings.tick_rate = 1;
    settings.substeps = 64;
    kerf_world *world = armed(world_from(settings), weapon_of(40));
    add(world, body_at(cube_shape(0.2), 20.1, 0, 0));
    fire(world, VEC3_ZERO, vec3(1, 0, 0));
    assert_vec3_near(first_hit(world, 1).point, vec3(20, -GRAVITY / 8, 0), 1e-4);
    kerf_world_destroy(world);
}

TEST(a_ball_meets_a_concave_mesh_on_its_true_surface) {
    for (int wide = 0; wide < 2; wide++) {
        kerf_weapon_def def = weapon_of(100);
        def.radius = wide ? 0.8 : 0.7;
        kerf_world *world = armed(world_in_space(), def);
        add(world, fixed_at(test_mesh_shape(test_mesh_torus(1, 0.25, 48, 24)), 0, 0, 0));
        fire(world, vec3(0, 5, 0), vec3(0, -1, 0));
        event_log hits = watch(world, KERF_EVENT_HIT, 10);
        assert_int_equal(hits.count, wide);
        if (wide) assert_near(hits.items[0].point.y, 0.25 / 1.05 * sqrt(1.05 * 1.05 - 1), 0.02);
        kerf_array_free(hits);
        kerf_world_destroy(world);
    }
}

TEST(a_hit_is_an_inelastic_collision_and_names_the_part) {
    kerf_weapon_def def = weapon_of(100);
    def.mass = 2;
    kerf_world *world = armed(world_in_space(), def);
    kerf_body_def block =
        body_at(compound_of((kerf_part_def[]){{.shape = box_shape(1, 0.5, 1), .position.y = 0.25, .name = "top"},
                                              {.shape = box_shape(1, 0.5, 1), .position.y = -0.25}},
                            2),
                3, 0, 0);
    block.mass = 6;
    kerf_id id = add(world, block), shot = fire(world, vec3(0, 0.4, 0), vec3(1, 0, 0));
    kerf_event hit = first_hit(world, 5);
    /* A cube of 6 kg and 1 m has a moment of inertia of 1. */
    double impulse = 100 / (1 / 2.0 + 1 / 6.0 + 0.4 * 0.4);
    assert_true(hit.body == id && hit.projectile == shot);
    assert_string_equal(hit.part, "top");
    assert_string_equal(hit.reason, "stopped");
    assert_string_equal(hit.weapon, "gun");
    assert_near(hit.impulse, impulse, 1e-4);
    assert_vec3_near(state_of(world, id).velocity, vec3(impulse / 6, 0, 0), 1e-4);
    assert_vec3_near(state_of(world, id).angular_velocity, vec3(0, 0, -0.4 * impulse), 1e-4);
    kerf_world_destroy(world);
}

TEST(a_hit_wakes_a_sleeper_and_shoves_a_character) {
    kerf_weapon_def def = weapon_of(100);
    def.mass = 20;
    def.gravity_scale = 0;
    kerf_world *world = armed(world_on_earth(), def);
    add(world, floor_def());
    kerf_id crate = add(world, body_at(cube_shape(1), 5, 0.5, 5)), walker = add_character(world, 5, 0);
    run(world, 60);
    assert_false(state_of(world, crate).awake);
    fire(world, vec3(0, 0.5, 5), vec3(1, 0, 0));
    fire(world, vec3(0, 1, 0), vec3(1, 0, 0));
    assert_int_equal(count_events(world, KERF_EVENT_HIT, 60), 2);
    assert_above(state_of(world, crate).position.x, 5.2);
    /* 20 m/s, which it brakes at 50 m/s². */
    assert_near(state_of(world, walker).position.x, 5 + 20 * 20 / (2 * 50.0), 0.3);
    kerf_world_destroy(world);
}

TEST(a_shot_spares_its_shooter_with_its_limbs_and_pieces_and_what_it_ignores) {
    for (int hitscan = 0; hitscan < 2; hitscan++) {
        kerf_weapon_def def = weapon_of(30);
        def.hitscan = hitscan;
        def.collides_with = ~2U;
        kerf_world *world = armed(world_in_space(), def);
        kerf_id ids[5];
        for (int i = 0; i < 5; i++) {
            kerf_body_def body = body_at(cube_shape(1), 2 * i, 0, 0);
            body.layers = i == 3 ? 2 : 1;
            body.sensor = i == 4;
            ids[i] = add(world, body);
        }
        kerf_id target = add(world, body_at(cube_shape(1), 12, 0, 0));
        join(world, joint_at(KERF_JOINT_BALL, ids[0], ids[1], vec3(1, 0, 0), vec3(1, 0, 0)));
        join(world, joint_at(KERF_JOINT_DISTANCE, ids[0], target, vec3(0, 0, 0), vec3(1, 0, 0)));
        fire_with(world,
                  (kerf_fire_def){
                      .direction = &(kerf_vec3){1, 0, 0}, .shooter = ids[0], .ignore = &ids[2], .ignore_count = 1});
        if (!hitscan) cut_with(world, vec3(4.2, 0, 0), vec3(1, 0, 0));
        kerf_event hit = first_hit(world, 40);
        assert_true(hit.body == target && hit.other == ids[0]);
        assert_int_equal(hit.tick, hitscan ? 1 : 23);
        kerf_world_destroy(world);
    }
}

TEST(a_hitscan_goes_straight_and_as_far_as_its_range) {
    kerf_weapon_def def = weapon_of(1);
    def.hitscan = true;
    def.range = 5e5;
    for (int far = 0; far < 2; far++) {
        kerf_world *world = armed(world_on_earth(), def);
        add(world, wall_at(far ? 500001 : 499999, 1));
        fire(world, VEC3_ZERO, vec3(1, 0, 0));
        assert_int_equal(kerf_projectile_count(world), 0);
        event_log hits = watch(world, KERF_EVENT_HIT, 1);
        assert_int_equal(hits.count, !far);
        if (!far) assert_vec3_near(hits.items[0].point, vec3(499999, 0, 0), 1e-6);
        kerf_array_free(hits);
        kerf_world_destroy(world);
    }
}

TEST(each_plate_takes_energy_by_its_thickness_and_hardness) {
    for (int round = 0; round < 8; round++) {
        kerf_weapon_def def = weapon_of(800);
        def.penetration = 0.5;
        def.hitscan = round & 1;
        def.radius = round & 2 ? 0.004 : 0;
        kerf_world *world = armed(world_in_space(), def);
        kerf_id plates[4];
        for (int i = 0; i < 4; i++) {
            kerf_vec3 half = vec3(0.03, 9, 9);
            kerf_body_def plate =
                body_at(round & 4 ? test_mesh_shape(test_mesh_box(vec3_negate(half), half)) : box_shape(0.06, 18, 18),
                        2 + i, 0, 0);
            plate.material.hardness = 2.5;
            plates[i] = add(world, plate);
        }
        fire(world, vec3(0, 0, 0.001), vec3(0.8, 0.6, 0));
        event_log hits = watch(world, KERF_EVENT_HIT, 3);
        /* Each is 7.5 cm along the path, which takes 3/8 of the energy. */
        assert_int_equal(hits.count, 3);
        double momentum = 0;
        for (size_t i = 0; i < hits.count; i++) {
            assert_int_equal(hits.items[i].body, plates[i]);
            assert_near(vec3_length(hits.items[i].velocity), 800 * sqrt(1 - 0.375 * (double)i), 0.1);
            assert_string_equal(hits.items[i].reason, i < 2 ? "pierced" : "stopped");
            momentum += vec3_length(state_of(world, plates[i]).velocity) * state_of(world, plates[i]).mass;
        }
        assert_near(momentum, 8, 1e-3);
        kerf_array_free(hits);
        kerf_world_destroy(world);
    }
}

TEST(armour_inside_soft_matter_stops_what_would_pass_that) {
    for (int hard = 0; hard < 2; hard++) {
        kerf_weapon_def def = weapon_of(800);
        def.penetration = 1.5;
        kerf_world *world = armed(world_in_space(), def);
        kerf_material plate = kerf_material_default();
        plate.hardness = hard ? 100 : 1;
        add(world, fixed_at(compound_of((kerf_part_def[]){{.shape = cube_shape(1)},
                                                          {.shape = box_shape(0.02, 0.5, 0.5), .material = &plate}},
                                        2),
                            3, 0, 0));
        fire(world, VEC3_ZERO, vec3(1, 0, 0));
        event_log hits = watch(world, KERF_EVENT_HIT, 1);
        assert_vec3_near(hits.items[1].point, vec3(2.99, 0, 0), 1e-5);
        assert_int_equal(kerf_projectile_count(world), !hard);
        if (!hard) assert_near(only_projectile(world).velocity.x, 800 * sqrt(1 - 1 / 1.5), 0.1);
        kerf_array_free(hits);
        kerf_world_destroy(world);
    }
}

TEST(a_flat_shot_glances_off_and_a_steep_one_stops) {
    for (int steep = 0; steep < 2; steep++) {
        kerf_weapon_def def = weapon_of(300);
        def.ricochet = 0.2;
        kerf_world *world = armed(world_in_space(), def);
        add(world, floor_def());
        double angle = steep ? 0.21 : 0.19;
        fire(world, vec3(0, sin(angle), 0), vec3(cos(angle), -sin(angle), 0));
        assert_string_equal(first_hit(world, 1).reason, steep ? "stopped" : "ricocheted");
        assert_int_equal(kerf_projectile_count(world), !steep);
        kerf_vec3 away = vec3(cos(angle), sin(angle), 0);
        if (!steep) assert_vec3_near(only_projectile(world).velocity, vec3_scale(away, 210), 1e-9);
        if (!steep)
            assert_vec3_near(only_projectile(world).position, vec3_add_scaled(vec3(cos(angle), 0, 0), away, 0.7 * 4),
                             1e-4);
        kerf_world_destroy(world);
    }
}

/* ---- Lag ---- */

static kerf_id add_runner(kerf_world *world) {
    kerf_body_def runner = body_at(box_shape(0.2, 2, 0.2), 10.1, 0, 0);
    runner.velocity.z = 6;
    return add(world, runner);
}

TEST(a_shot_is_judged_as_the_bodies_stood_at_the_tick_that_was_seen) {
    for (int round = 0; round < 8; round++) {
        bool hitscan = round & 1, seen = round & 2, cut = round & 4;
        kerf_weapon_def def = weapon_of(100);
        def.hitscan = hitscan;
        kerf_world *world = armed(world_in_space(), def);
        kerf_id runner = add_runner(world);
        run(world, 25);
        if (cut) cut_with(world, vec3(0, -0.5, 0), vec3(0, 1, 0));
        run(world, 5);
        /* At tick 20 it was 2 m along, and it goes 0.6 m more while a bullet flies. */
        kerf_vec3 origin = vec3(0, 0, hitscan ? 2 : 2.6);
        fire_with(world, (kerf_fire_def){.origin = origin,
                                         .direction = &(kerf_vec3){1, 0, 0},
                                         .seen_tick = seen ? &(uint64_t){20} : NULL});
        event_log hits = watch(world, KERF_EVENT_HIT, 20);
        assert_int_equal(hits.count, seen);
        if (seen) {
            assert_int_equal(hits.items[0].tick, 31);
            assert_int_equal(kerf_body_ancestor(world, hits.items[0].body, 20), runner);
            assert_vec3_near(hits.items[0].point, vec3(10, 0, origin.z), 1e-3);
            assert_above(state_of(world, hits.items[0].body).velocity.x, 0.005);
        }
        kerf_array_free(hits);
        kerf_world_destroy(world);
    }
}

TEST(a_shot_from_the_past_that_hits_nothing_is_where_a_timely_one_would_be) {
    kerf_weapon_def def = weapon_of(300);
    def.drag_model = KERF_DRAG_G7;
    def.drag_coefficient = 0.2;
    kerf_world *world = armed(world_on_earth(), def);
    add_runner(world);
    run(world, 5);
    fire(world, VEC3_ZERO, vec3(0, 1, 1));
    run(world, 12);
    add(world, fixed_at(cube_shape(1), 0, 5, 5));
    fire_with(world, (kerf_fire_def){.direction = &(kerf_vec3){0, 1, 1}, .seen_tick = &(uint64_t){5}});
    kerf_projectile both[2];
    assert_int_equal(kerf_projectile_count(world), 2);
    kerf_projectile_list(world, both);
    assert_memory_equal(&both[0].position, &both[1].position, sizeof(kerf_vec3));
    kerf_world_destroy(world);
}

TEST(a_posed_hit_box_is_hit_as_it_was_turned_then) {
    kerf_weapon_def def = weapon_of(100);
    def.hitscan = true;
    kerf_world *world = armed(world_in_space(), def);
    kerf_body_def arm = body_at(box_shape(0.1, 2, 0.1), 10, 0, 0);
    arm.motion = KERF_KINEMATIC;
    arm.collides_with = 0;
    kerf_posed_part part = {add(world, arm), {10, 0, 0}, turn_about(vec3(1, 0, 0), KERF_PI / 2)};
    kerf_pose_def pose = kerf_pose_def_default();
    pose.parts = &part;
    pose.part_count = 1;
    pose.ticks = 10;
    assert_ok(kerf_world_pose(world, &pose, NULL));
    run(world, 15);
    for (uint64_t tick = 0; tick <= 10; tick += 5) {
        fire_with(world,
                  (kerf_fire_def){.origin = {0, 0.6, 0.6}, .direction = &(kerf_vec3){1, 0, 0}, .seen_tick = &tick});
        assert_int_equal(count_events(world, KERF_EVENT_HIT, 1), tick == 5);
    }
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_passes_a_millimetre_of_wall_that_moves_and_turns),
        cmocka_unit_test(a_target_is_hit_only_where_it_is_at_that_instant),
        cmocka_unit_test(a_bullet_passes_a_propeller_unless_a_blade_is_there),
        cmocka_unit_test(a_falling_target_is_where_gravity_has_it_within_a_long_tick),
        cmocka_unit_test(a_ball_meets_a_concave_mesh_on_its_true_surface),
        cmocka_unit_test(a_hit_is_an_inelastic_collision_and_names_the_part),
        cmocka_unit_test(a_hit_wakes_a_sleeper_and_shoves_a_character),
        cmocka_unit_test(a_shot_spares_its_shooter_with_its_limbs_and_pieces_and_what_it_ignores),
        cmocka_unit_test(a_hitscan_goes_straight_and_as_far_as_its_range),
        cmocka_unit_test(each_plate_takes_energy_by_its_thickness_and_hardness),
        cmocka_unit_test(armour_inside_soft_matter_stops_what_would_pass_that),
        cmocka_unit_test(a_flat_shot_glances_off_and_a_steep_one_stops),
        cmocka_unit_test(a_shot_is_judged_as_the_bodies_stood_at_the_tick_that_was_seen),
        cmocka_unit_test(a_shot_from_the_past_that_hits_nothing_is_where_a_timely_one_would_be),
        cmocka_unit_test(a_posed_hit_box_is_hit_as_it_was_turned_then),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
