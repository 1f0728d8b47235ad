/* Aiming, the forecast and homing. */
#include "range.h"

static kerf_status foresee(const kerf_world *world, kerf_fire_def def, kerf_forecast *forecast) {
    def.weapon = "gun";
    return kerf_world_forecast(world, &def, forecast, NULL, 0, NULL);
}

TEST(in_a_vacuum_the_two_arcs_are_the_textbooks_up_to_the_greatest_range) {
    kerf_world *world = armed(world_on_earth(), weapon_of(30));
    const double shares[] = {0.001, 0.3, 0.9, 0.9999, 1.001};
    for (size_t i = 0; i < 2 * KERF_COUNT_OF(shares); i++) {
        double share = shares[i / 2], low = asin(real_min(share, 1)) / 2, angle = i % 2 ? KERF_PI / 2 - low : low;
        kerf_forecast forecast;
        kerf_status status =
            foresee(world, (kerf_fire_def){.at = &(kerf_vec3){share * 900 / GRAVITY, 0, 0}, .arc = (kerf_arc)(i % 2)},
                    &forecast);
        assert_int_equal(status, share < 1 ? KERF_OK : KERF_INVALID);
        if (status != KERF_OK) continue;
        assert_vec3_near(forecast.direction, vec3(cos(angle), sin(angle), 0), 1e-5);
        assert_near(forecast.time, 60 * sin(angle) / GRAVITY, 1e-4);
    }
    kerf_world_destroy(world);
}

static kerf_weapon_def any_weapon(random_stream *random, int round) {
    kerf_weapon_def def = weapon_of(round % 2 ? random_between(random, 100, 900) : random_between(random, 8, 60));
    def.lifetime = 200;
    def.drag_model = round % 2 == 0 ? KERF_DRAG_CONSTANT : round % 4 == 1 ? KERF_DRAG_G1 : KERF_DRAG_G7;
    def.drag_coefficient = random_between(random, 0.03, 0.6);
    def.radius = 0.04;
    def.mass = random_between(random, 0.02, 0.5);
    return def;
}

/* Where a shot is after some time. */
static kerf_vec3 point_after(kerf_weapon_def def, kerf_vec3 wind, kerf_fire_def shot, double time) {
    def.lifetime = time;
    kerf_world *world = armed(world_at_rate(60, GRAVITY, wind), def);
    kerf_forecast forecast;
    kerf_vec3 point;
    shot.weapon = "gun";
    assert_ok(kerf_world_forecast(world, &shot, &forecast, &point, 1, NULL));
    kerf_world_destroy(world);
    return point;
}

TEST(any_point_that_a_shot_passes_can_be_aimed_at_on_both_arcs) {
    random_stream random = {.seed = 1};
    int refused = 0, detours = 0;
    for (int round = 0; round < 400; round++) {
        kerf_weapon_def def = any_weapon(&random, round);
        kerf_vec3 wind = vec3_mul(random_vector(&random, -8, 8), vec3(1, 0.1, 1)),
                  direction = random_direction(&random);
        kerf_vec3 carried = random_vector(&random, -2, 2);
        double time = random_between(&random, 0.05, round % 2 ? 8 : 3);
        kerf_vec3 goal = point_after(def, wind, (kerf_fire_def){.direction = &direction, .velocity = carried}, time);
        kerf_world *world = armed(world_at_rate(60, GRAVITY, wind), def);
        for (kerf_arc arc = KERF_ARC_LOW; arc <= KERF_ARC_HIGH; arc++) {
            kerf_forecast forecast;
            if (foresee(world, (kerf_fire_def){.at = &goal, .arc = arc, .velocity = carried}, &forecast) != KERF_OK) {
                refused++;
                continue;
            }
            kerf_fire_def shot = {.direction = &forecast.direction, .velocity = carried};
            assert_vec3_near(point_after(def, wind, shot, forecast.time), goal,
                             0.002 + 1e-5 * def.speed * forecast.time);
            detours += arc ? time > 1.01 * forecast.time : time < 0.99 * forecast.time;
        }
        kerf_world_destroy(world);
    }
    assert_int_equal(refused, 0);
    /* At the very edge of the range, the high arc may stand in for the low. */
    assert_below(detours, 2);
}

TEST(a_rifle_that_is_aimed_at_a_point_a_kilometre_off_in_a_wind_hits_it) {
    kerf_weapon_def def = weapon_of(850);
    def.drag_model = KERF_DRAG_G7;
    def.drag_coefficient = 0.2;
    kerf_world *world = armed(world_at_rate(60, GRAVITY, vec3(3, 0, 9)), def);
    add(world, wall_at(1000, 1));
    fire_with(world, (kerf_fire_def){.at = &(kerf_vec3){1000, 30, -20}});
    assert_vec3_near(first_hit(world, 200).point, vec3(1000, 30, -20), 0.005);
    kerf_world_destroy(world);
}

TEST(a_target_is_led_whether_it_rolls_along_or_falls) {
    for (int falls = 0; falls < 2; falls++) {
        kerf_world *world = armed(world_on_earth(), weapon_of(30));
        add(world, floor_def());
        kerf_body_def def = body_at(cube_shape(0.2), 25, falls ? 20 : 0.1, 0);
        def.velocity.z = 8;
        def.material.friction = 0;
        kerf_id target = add(world, def);
        fire_with(world, (kerf_fire_def){.origin = {0, 1.5, 0}, .target = target});
        assert_int_equal(first_hit(world, 120).body, target);
        kerf_world_destroy(world);
    }
}

TEST(a_forecast_tells_whether_a_throw_clears_a_wall_and_beats_its_fuse) {
    kerf_weapon_def def = grenade_of(15, 0.3);
    def.fuse = 2;
    kerf_world *world = armed(world_on_earth(), def);
    kerf_id ground = add(world, floor_def()), wall = add(world, fixed_at(box_shape(0.2, 6, 9), 5.1, 0, 0));
    kerf_id enemy = add(world, fixed_at(cube_shape(2), 0, 1, 10));
    kerf_fire_def toss = {.weapon = "gun", .origin = {0, 1.5, 0}, .at = &(kerf_vec3){12, 0, 0}};
    uint64_t hash = kerf_world_hash(world);
    kerf_forecast low, high, direct;
    kerf_vec3 points[9];
    assert_ok(foresee(world, toss, &low));
    assert_true(!low.clear && low.in_time && low.body == wall && low.hit_time < low.time);
    assert_near(low.point.x, 5, 1e-9);
    toss.arc = KERF_ARC_HIGH;
    assert_ok(kerf_world_forecast(world, &toss, &high, points, 9, NULL));
    assert_true(high.clear && !high.in_time && high.body == ground);
    for (int i = 0; i < 9; i++) {
        double time = high.time * i / 8;
        assert_vec3_near(points[i],
                         vec3_add_scaled(vec3(0, 1.5 - GRAVITY * time * time / 2, 0), high.direction, 15 * time), 1e-9);
    }
    assert_ok(foresee(world, (kerf_fire_def){.origin = toss.origin, .at = &(kerf_vec3){0, 1, 10}}, &direct));
    assert_true(direct.clear && direct.in_time && direct.body == enemy);
    assert_true(kerf_world_hash(world) == hash && kerf_projectile_count(world) == 0);
    toss.arc = KERF_ARC_LOW;
    fire_with(world, toss);
    assert_vec3_near(first_hit(world, 60).point, low.point, 1e-3);
    kerf_world_destroy(world);
}

TEST(a_homing_projectile_turns_on_a_circle_no_faster_than_its_rate) {
    const uint32_t rates[] = {1, 60, 1000};
    for (size_t i = 0; i < KERF_COUNT_OF(rates); i++) {
        kerf_weapon_def def = weapon_of(30);
        def.turn_rate = 1.5;
        kerf_world *world = armed(world_at_rate(rates[i], 0, VEC3_ZERO), def);
        kerf_id target = add(world, body_at(cube_shape(0.1), -100, 50, 0));
        fire_with(world, (kerf_fire_def){.direction = &(kerf_vec3){1, 0, 0}, .target = target});
        run(world, (int)rates[i]);
        assert_vec3_near(only_projectile(world).position, vec3(20 * sin(1.5), 20 - 20 * cos(1.5), 0), 2e-3);
        assert_near(vec3_length(only_projectile(world).velocity), 30, 1e-9);
        assert_int_equal(first_hit(world, 8 * (int)rates[i]).body, target);
        kerf_world_destroy(world);
    }
}

TEST(homing_follows_a_swerve_and_the_larger_piece_of_a_cut_target) {
    kerf_weapon_def def = weapon_of(30);
    def.turn_rate = 3;
    kerf_world *world = armed(world_in_space(), def);
    kerf_body_def cart = body_at(cube_shape(1), 40, 0, 0);
    cart.name = "cart";
    cart.velocity.z = 8;
    fire_with(world, (kerf_fire_def){.target = add(world, cart)});
    run(world, 20);
    cut_with(world, vec3(0, 0.3, 0), vec3(0, 1, 0));
    kerf_id heir = kerf_body_find(world, "cart");
    assert_ok(kerf_body_set(world, heir, &(kerf_body_change){.velocity = &(kerf_vec3){0, -5, -8}}, NULL));
    assert_int_equal(first_hit(world, 200).body, heir);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_vacuum_the_two_arcs_are_the_textbooks_up_to_the_greatest_range),
        cmocka_unit_test(any_point_that_a_shot_passes_can_be_aimed_at_on_both_arcs),
        cmocka_unit_test(a_rifle_that_is_aimed_at_a_point_a_kilometre_off_in_a_wind_hits_it),
        cmocka_unit_test(a_target_is_led_whether_it_rolls_along_or_falls),
        cmocka_unit_test(a_forecast_tells_whether_a_throw_clears_a_wall_and_beats_its_fuse),
        cmocka_unit_test(a_homing_projectile_turns_on_a_circle_no_faster_than_its_rate),
        cmocka_unit_test(homing_follows_a_swerve_and_the_larger_piece_of_a_cut_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
