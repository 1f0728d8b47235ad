/* Explosions, cover, chains of hazards, and the cloud. */
#include "range.h"

static void explode(kerf_world *world, kerf_vec3 position, double radius, double impulse) {
    assert_ok(kerf_world_explode(world, position, &(kerf_blast){.radius = radius, .impulse = impulse}, NULL));
}

static kerf_vec3 momentum_of(const kerf_world *world, kerf_id id) {
    return vec3_scale(state_of(world, id).velocity, state_of(world, id).mass);
}

TEST(the_impulse_is_the_area_shown_times_a_share_that_falls_to_nothing_at_the_radius) {
    kerf_world *world = world_in_space();
    kerf_body_def turned = body_at(cube_shape(1), 0, 0, 50);
    turned.rotation = turn_about(vec3(0, 1, 0), KERF_PI / 4);
    kerf_id near = add(world, body_at(cube_shape(1), 20.5, 0, 0)),
            ball = add(world, body_at(ball_shape(1), -36, 48, 0));
    kerf_id edge_on = add(world, turned), outside = add(world, body_at(cube_shape(1), 0, -100.6, 0));
    explode(world, VEC3_ZERO, 100, 1000);
    assert_vec3_near(momentum_of(world, near), vec3(800, 0, 0), 0.1);
    assert_vec3_near(momentum_of(world, ball),
                     vec3_scale(vec3(-0.6, 0.8, 0), 1000 * KERF_PI * (1 - (60 - 2.0 / 3) / 100)), 3);
    assert_vec3_near(momentum_of(world, edge_on), vec3(0, 0, 1000 * sqrt(2) * (1 - (50 - sqrt(2) / 4) / 100)), 0.5);
    assert_below(vec3_length(state_of(world, near).angular_velocity), 1e-9);
    assert_true(vec3_is_zero(state_of(world, outside).velocity));
    kerf_event blasted = first_event(world, KERF_EVENT_BLASTED, 1);
    assert_int_equal(blasted.body, near);
    assert_near(blasted.exposure, 0.8, 1e-4);
    kerf_world_destroy(world);
}

TEST(cover_shelters_as_much_as_it_hides_and_turns_what_it_half_hides) {
    for (int quarters = 0; quarters <= 4; quarters++) {
        kerf_world *world = world_in_space();
        kerf_id crate = add(world, body_at(cube_shape(1), 50.5, 0, 0));
        add(world, fixed_at(box_shape(0.001, 10, 10), 49.9995, quarters / 4.0 - 5.5, 0));
        explode(world, VEC3_ZERO, 100, 1000);
        assert_near(momentum_of(world, crate).x, 500 * (1 - quarters / 4.0), quarters < 4 ? 1 : 0);
        if (quarters == 2) assert_near(state_of(world, crate).angular_velocity.z, -250 * 0.25 / (1000 / 6.0), 1e-3);
        kerf_world_destroy(world);
    }
}

TEST(an_explosion_on_a_floor_stays_above_it_and_one_on_a_plank_pushes_it_sideways) {
    kerf_world *world = world_in_space();
    add(world, floor_def());
    kerf_id above = add(world, body_at(cube_shape(1), -3, 0.5, 0)),
            below = add(world, body_at(cube_shape(1), 0, -3, 0));
    kerf_id plank = add(world, body_at(box_shape(20, 0.2, 0.2), 9, 1, 0));
    explode(world, VEC3_ZERO, 5, 1000);
    assert_below(momentum_of(world, above).x, -400);
    assert_true(vec3_is_zero(momentum_of(world, below)));
    assert_vec3_near(vec3_normalize(momentum_of(world, plank)), vec3(0, 1, 0), 1e-6);
    assert_below(state_of(world, plank).angular_velocity.z, -0.01);
    kerf_world_destroy(world);
}

TEST(a_blast_throws_characters_and_grenades) {
    kerf_world *world = armed(world_on_earth(), grenade_of(1e-3, 0.3));
    add(world, floor_def());
    kerf_id walker = add_character(world, 1, 0);
    fire(world, vec3(-5, 0.06, 0), vec3(0, -1, 0));
    run(world, 30);
    explode(world, vec3(0, 0.05, 0), 10, 1000);
    assert_near(only_projectile(world).velocity.x, -500 * KERF_PI * 0.0025 / 0.4, 1e-3);
    run(world, 15);
    kerf_character_state state;
    assert_true(kerf_character_get(world, walker, &state) && !state.grounded);
    assert_above(state.position.x, 2.5);
    kerf_world_destroy(world);
}

static kerf_id add_barrel(kerf_world *world, double x, double z, double delay) {
    kerf_hazard_def fuel = {.explosion = {.radius = 2, .impulse = 1}, .delay = delay};
    kerf_body_def def = fixed_at(cylinder_shape(0.3, 1), x, 0, z);
    def.hazards = &fuel;
    def.hazard_count = 1;
    return add(world, def);
}

TEST(a_shot_sets_off_a_chain_of_barrels_as_far_as_a_wall) {
    kerf_weapon_def def = weapon_of(500);
    def.hitscan = true;
    kerf_world *world = armed(world_in_space(), def);
    for (int i = 0; i < 6; i++) add_barrel(world, 1.5 * i, 0, 0.1);
    add(world, wall_at(5.2, 0.1));
    fire(world, vec3(0, 0, 9), vec3(0, 0, -1));
    event_log blasts = watch(world, KERF_EVENT_EXPLOSION, 60);
    assert_int_equal(blasts.count, 4);
    for (size_t i = 0; i < blasts.count; i++) {
        assert_true(blasts.items[i].body == i + 1 && blasts.items[i].tick == 7 + 6 * i);
        assert_vec3_near(blasts.items[i].point, vec3(1.5 * (double)i, 0, 0), 1e-9);
        assert_true(!i || blasts.items[i].seed != blasts.items[i - 1].seed);
    }
    kerf_array_free(blasts);
    kerf_world_destroy(world);
}

TEST(a_long_chain_is_spread_over_ticks_and_loses_no_link) {
    kerf_world *world = world_in_space();
    for (int x = 0; x < 20; x++)
        for (int z = 0; z < 20; z++) add_barrel(world, 1.5 * x, 1.5 * z, 0);
    explode(world, vec3(-1, 0, 0), 1, 1);
    size_t first = count_events(world, KERF_EVENT_EXPLOSION, 1);
    assert_between((double)first, 20, 380);
    assert_int_equal(first + count_events(world, KERF_EVENT_EXPLOSION, 20), 401);
    kerf_world_destroy(world);
}

TEST(a_hazard_that_repeats_goes_off_for_each_hit_but_not_for_its_own_blast) {
    kerf_world *world = armed(world_in_space(), weapon_of(500));
    kerf_body_def def = fixed_at(cube_shape(1), 3, 0, 0);
    def.hazards = &(kerf_hazard_def){.repeats = true, .explosion = {.radius = 2, .impulse = 1}};
    def.hazard_count = 1;
    add(world, def);
    for (int shot = 0; shot < 2; shot++) fire(world, VEC3_ZERO, vec3(1, 0, 0));
    assert_int_equal(count_events(world, KERF_EVENT_EXPLOSION, 10), 2);
    kerf_world_destroy(world);
}

TEST(only_the_part_that_is_hit_or_blasted_goes_off_and_a_cut_does_it_too) {
    for (int round = 0; round < 5; round++) {
        kerf_world *world = armed(world_in_space(), weapon_of(500));
        kerf_hazard_def fuel = {.part = "tank", .explosion = {.radius = 1, .impulse = 1}};
        kerf_body_def def =
            body_at(compound_of((kerf_part_def[]){{.shape = cube_shape(4)},
                                                  {.shape = cube_shape(0.1), .position.x = 2.05, .name = "tank"}},
                                2),
                    0, 0, 0);
        def.hazards = &fuel;
        def.hazard_count = 1;
        add(world, def);
        double side = round % 2 ? -1 : 1;
        if (round < 2) fire(world, vec3(5 * side, 0, 0), vec3(-side, 0, 0));
        if (round == 2 || round == 3) explode(world, vec3(5 * side, 1, 0), 20, 0);
        if (round == 4) cut_with(world, VEC3_ZERO, vec3(0, 1, 0));
        event_log blasts = watch(world, KERF_EVENT_EXPLOSION, 12);
        assert_int_equal(blasts.count, (round == 2 || round == 3) + (side > 0));
        if (side > 0) assert_vec3_near(blasts.items[blasts.count - 1].point, vec3(2.05, 0, 0), 1e-3);
        kerf_array_free(blasts);
        kerf_world_destroy(world);
    }
}

/* ---- The cloud ---- */

static const kerf_cloud cloud = {
    .position = {5, 1, 0}, .up = {0, 1, 0}, .height = 90, .radius = 30, .duration = 10, .seed = 7};

TEST(the_cap_is_a_vortex_ring_in_air_that_is_neither_made_nor_lost) {
    /* Half way, the cap is at three quarters of its height, and rises at 9 m/s. */
    const double height = 68.5, radius = 25.5;
    assert_vec3_near(kerf_cloud_flow(&cloud, 5, vec3(5, height, 0)), vec3(0, 22.5, 0), 1e-9);
    assert_vec3_near(kerf_cloud_flow(&cloud, 5, vec3(5 + radius / sqrt(2), height, 0)), vec3(0, 9, 0), 1e-9);
    assert_vec3_near(kerf_cloud_flow(&cloud, 5, vec3(5, height, radius)), vec3(0, -4.5, 0), 1e-9);
    assert_below(kerf_cloud_flow(&cloud, 5, vec3(15, 2, 0)).x, -0.5);
    assert_true(vec3_is_zero(kerf_cloud_flow(&cloud, 5, vec3(90, 9, 0))) &&
                vec3_is_zero(kerf_cloud_flow(&cloud, 10, vec3(5, 9, 0))));
    random_stream random = {.seed = 1};
    for (int round = 0; round < 200; round++) {
        kerf_vec3 point = vec3_add(random_vector(&random, -17, 17), vec3(5, 18 + round / 4.0, 0));
        double divergence = 0;
        for (int axis = 0; axis < 3; axis++) {
            kerf_vec3 step = vec3_scale(vec3(axis == 0, axis == 1, axis == 2), 1e-5);
            divergence += vec3_at(
                vec3_sub(kerf_cloud_flow(&cloud, 5, vec3_add(point, step)), kerf_cloud_flow(&cloud, 5, point)), axis);
        }
        if (vec3_distance(point, vec3(5, real_min(point.y, height), 0)) < radius)
            assert_near(divergence / 1e-5, 0, 1e-4);
    }
}

TEST(puffs_that_follow_the_flow_make_a_cap_over_a_stem) {
    for (uint32_t index = 0; index < 200; index++) {
        double start;
        kerf_vec3 puff = kerf_cloud_puff(&cloud, index, &start);
        for (int step = 0; step < 500; step++) {
            double span = (10 - start) / 500, age = start + step * span;
            kerf_vec3 middle = vec3_add_scaled(puff, kerf_cloud_flow(&cloud, age, puff), span / 2);
            puff = vec3_add_scaled(puff, kerf_cloud_flow(&cloud, age + span / 2, middle), span);
        }
        if (index % 2 == 0) assert_below(vec3_distance(puff, vec3(5, 91, 0)), 30);
        if (index % 2 && puff.y < 55) assert_below(hypot(puff.x - 5, puff.z), 8);
        assert_above(puff.y, 10);
    }
}

TEST(the_cloud_lifts_what_is_light_leaves_what_is_heavy_and_ends) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_body_def carton = body_at(cube_shape(0.5), 2, 0.25, 0);
    carton.mass = 0.5;
    kerf_id light = add(world, carton), heavy = add(world, body_at(cube_shape(0.5), -2, 0.25, 0));
    run(world, 60);
    assert_ok(kerf_world_explode(world, VEC3_ZERO, &(kerf_blast){.radius = 25, .cloud.rises = true}, NULL));
    const kerf_cloud *told = first_event(world, KERF_EVENT_EXPLOSION, 1).cloud;
    assert_true(told && told->height == 75 && told->radius == 25 && told->duration == 10 && told->up.y == 1);
    double highest = 0, age;
    for (int tick = 1; tick < 598; tick++) {
        run(world, 1);
        highest = real_max(highest, state_of(world, light).position.y);
    }
    assert_between(highest, 20, 100);
    assert_vec3_near(state_of(world, heavy).position, vec3(-2, 0.25, 0), 0.01);
    assert_false(state_of(world, heavy).awake);
    assert_true(kerf_cloud_at(world, 0, &(kerf_cloud){0}, &age));
    run(world, 3);
    assert_false(kerf_cloud_at(world, 0, &(kerf_cloud){0}, &age));
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_impulse_is_the_area_shown_times_a_share_that_falls_to_nothing_at_the_radius),
        cmocka_unit_test(cover_shelters_as_much_as_it_hides_and_turns_what_it_half_hides),
        cmocka_unit_test(an_explosion_on_a_floor_stays_above_it_and_one_on_a_plank_pushes_it_sideways),
        cmocka_unit_test(a_blast_throws_characters_and_grenades),
        cmocka_unit_test(a_shot_sets_off_a_chain_of_barrels_as_far_as_a_wall),
        cmocka_unit_test(a_long_chain_is_spread_over_ticks_and_loses_no_link),
        cmocka_unit_test(a_hazard_that_repeats_goes_off_for_each_hit_but_not_for_its_own_blast),
        cmocka_unit_test(only_the_part_that_is_hit_or_blasted_goes_off_and_a_cut_does_it_too),
        cmocka_unit_test(the_cap_is_a_vortex_ring_in_air_that_is_neither_made_nor_lost),
        cmocka_unit_test(puffs_that_follow_the_flow_make_a_cap_over_a_stem),
        cmocka_unit_test(the_cloud_lifts_what_is_light_leaves_what_is_heavy_and_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
