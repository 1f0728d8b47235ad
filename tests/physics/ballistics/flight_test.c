/* Flight and spread, against closed forms. */
#include "ballistics/airflow.h"
#include "range.h"

static const uint32_t rates[] = {1, 7, 60, 144, 1000};

TEST(a_shot_in_a_vacuum_lands_on_its_parabola_at_any_tick_rate) {
    for (size_t i = 0; i < KERF_COUNT_OF(rates); i++) {
        kerf_world *world = armed(world_at_rate(rates[i], GRAVITY, VEC3_ZERO), weapon_of(25));
        add(world, floor_def());
        fire(world, vec3(-30, 2, 0), vec3(24, 7, 0));
        double fall = sqrt(49 + 4 * GRAVITY), time = (7 + fall) / GRAVITY;
        kerf_event hit = first_hit(world, 3000);
        assert_vec3_near(hit.point, vec3(24 * time - 30, 0, 0), 2e-4);
        assert_vec3_near(hit.velocity, vec3(24, -fall, 0), 1e-4);
        assert_vec3_near(hit.normal, vec3(0, 1, 0), 1e-12);
        assert_int_equal(hit.tick, ceil(time * rates[i]));
        assert_int_equal(kerf_projectile_count(world), 0);
        kerf_world_destroy(world);
    }
}

static kerf_weapon_def ball_with_drag(double speed, double mass, double *drag) {
    kerf_weapon_def def = weapon_of(speed);
    def.mass = mass;
    def.radius = 0.02;
    def.drag_model = KERF_DRAG_CONSTANT;
    def.drag_coefficient = 0.47;
    *drag = 0.5 * 1.225 * 0.47 * KERF_PI * 0.02 * 0.02 / mass;
    return def;
}

/* Through the air, x = ln(1 + k u t) / k. The lightest ball loses most of its speed in a millisecond. */
TEST(quadratic_drag_in_a_head_wind_follows_the_logarithm) {
    const double masses[] = {1, 0.0027, 1e-5};
    for (size_t i = 0; i < KERF_COUNT_OF(rates) * KERF_COUNT_OF(masses); i++) {
        double drag;
        kerf_world *world = world_at_rate(rates[i / 3], 0, vec3(-10, 0, 0));
        fire(armed(world, ball_with_drag(90, masses[i % 3], &drag)), VEC3_ZERO, vec3(1, 0, 0));
        run(world, (int)rates[i / 3]);
        assert_near(only_projectile(world).position.x, log(1 + drag * 100) / drag - 10, 1e-4);
        assert_near(only_projectile(world).velocity.x, 100 / (1 + drag * 100) - 10, 1e-4);
        kerf_world_destroy(world);
    }
}

TEST(even_a_mote_falls_at_its_terminal_velocity) {
    for (int k = 2; k <= 9; k++) {
        double drag;
        kerf_world *world = armed(world_on_earth(), ball_with_drag(1e5, pow(10, -k), &drag));
        fire(world, VEC3_ZERO, vec3(0, -1, 0));
        run(world, 590);
        assert_near(only_projectile(world).velocity.y / -sqrt(GRAVITY / drag), 1, 1e-3);
        kerf_world_destroy(world);
    }
}

TEST(the_drag_functions_pass_through_their_standard_values) {
    const double rows[][3] = {{0, 0.2629, 0.1198}, {0.65, 0.20995, 0.1197}, {1, 0.4805, 0.3803},
                              {2, 0.5934, 0.2980}, {5, 0.4988, 0.1618},     {9, 0.4988, 0.1618}};
    for (size_t model = 1; model <= 2; model++) {
        kerf_drag_piece *curve = kerf_drag_curve(model == 1 ? KERF_DRAG_G1 : KERF_DRAG_G7);
        kerf_airflow air = {.drag = 1, .curve = curve, .steps_per_speed = KERF_DRAG_STEPS_PER_MACH};
        for (size_t i = 0; i < KERF_COUNT_OF(rows); i++)
            assert_near(kerf_drag_rate(&air, vec3(rows[i][0] + 1e-12, 0, 0)) / (rows[i][0] + 1e-12), rows[i][model],
                        1e-9);
        free(curve);
    }
}

/* The defining equation, by the midpoint method in steps of ten microseconds. */
static kerf_vec3 integrate_to(double x, const kerf_weapon_def *def, kerf_vec3 velocity, kerf_vec3 wind) {
    const double step = 1e-5;
    kerf_drag_piece *curve = kerf_drag_curve(def->drag_model);
    kerf_airflow air = {.wind = wind,
                        .drag = KERF_PI / 8 * 1.225 / (703.06958 * def->drag_coefficient),
                        .curve = curve,
                        .steps_per_speed = KERF_DRAG_STEPS_PER_MACH / 340.294};
    kerf_vec3 point = VEC3_ZERO, gravity = vec3(0, -GRAVITY, 0);
    while (point.x < x) {
        kerf_vec3 pull = vec3_add_scaled(gravity, vec3_sub(velocity, wind), -kerf_drag_rate(&air, velocity));
        kerf_vec3 middle = vec3_add_scaled(velocity, pull, step / 2);
        pull = vec3_add_scaled(gravity, vec3_sub(middle, wind), -kerf_drag_rate(&air, middle));
        point = vec3_add_scaled(point, middle, step);
        velocity = vec3_add_scaled(velocity, pull, step);
    }
    free(curve);
    return vec3_add_scaled(point, velocity, (x - point.x) / velocity.x);
}

TEST(a_rifle_bullet_that_goes_subsonic_is_within_half_a_millimetre_at_914_metres) {
    for (kerf_drag_model model = KERF_DRAG_G1; model <= KERF_DRAG_G7; model++) {
        kerf_weapon_def def = weapon_of(820);
        def.drag_model = model;
        def.drag_coefficient = model == KERF_DRAG_G1 ? 0.3 : 0.17;
        kerf_vec3 direction = vec3_normalize(vec3(1, 0.01, 0)), wind = vec3(-2, 0, 4);
        kerf_vec3 wanted = integrate_to(914, &def, vec3_scale(direction, 820), wind);
        for (size_t i = 0; i < KERF_COUNT_OF(rates); i++) {
            kerf_world *world = armed(world_at_rate(rates[i], GRAVITY, wind), def);
            add(world, wall_at(914, 1));
            fire(world, VEC3_ZERO, direction);
            kerf_event hit = first_hit(world, 3000);
            assert_below(vec3_length(hit.velocity), 340);
            assert_vec3_near(hit.point, wanted, 5e-4);
            kerf_world_destroy(world);
        }
    }
}

TEST(lifetimes_and_flight_follow_the_time_scale) {
    kerf_weapon_def def = weapon_of(10);
    def.lifetime = 0.5;
    def.gravity_scale = -0.5;
    kerf_world *world = armed(world_on_earth(), def);
    fire(world, VEC3_ZERO, vec3(1, 0, 0));
    run(world, 15);
    assert_ok(kerf_world_set_time_scale(world, 0.25, NULL));
    run(world, 36);
    assert_vec3_near(only_projectile(world).position, vec3(4, GRAVITY / 4 * 0.16, 0), 1e-9);
    run(world, 23);
    assert_int_equal(kerf_projectile_count(world), 1);
    run(world, 1);
    assert_int_equal(kerf_projectile_count(world), 0);
    kerf_world_destroy(world);
}

/* ---- Spread ---- */

enum { PELLETS = 4000 };

static kerf_projectile *volley(uint64_t seed, kerf_weapon_def def, int bodies) {
    kerf_world_def settings = kerf_world_def_default();
    settings.seed = seed;
    def.pellets = PELLETS;
    kerf_world *world = armed(world_from(settings), def);
    def.name = "other";
    armed(world, def);
    for (int i = 0; i < bodies; i++) {
        add(world, body_at(ball_shape(1), i, 9, 0));
        fire_with(world, (kerf_fire_def){.weapon = "other", .direction = &(kerf_vec3){0, 1, 0}});
    }
    fire(world, VEC3_ZERO, vec3(1, 0, 0));
    kerf_projectile *all = KERF_NEW(kerf_projectile, kerf_projectile_count(world));
    kerf_projectile_list(world, all);
    memmove(all, all + (size_t)bodies * PELLETS, PELLETS * sizeof *all);
    kerf_world_destroy(world);
    return all;
}

static double share_within(const kerf_projectile *pellets, double angle) {
    double count = 0;
    for (size_t i = 0; i < PELLETS; i++) count += pellets[i].velocity.x >= cos(angle) - 1e-12;
    return count / PELLETS;
}

TEST(spread_fills_its_cone_evenly_or_as_a_bell) {
    kerf_weapon_def def = weapon_of(1);
    for (int wide = 0; wide < 2; wide++) {
        def.spread = wide ? 2.5 : 0.03;
        def.distribution = KERF_UNIFORM;
        kerf_projectile *even = volley(1, def, 0);
        def.distribution = KERF_GAUSSIAN;
        kerf_projectile *bell = volley(1, def, 0);
        for (int sigmas = 1; sigmas <= 3; sigmas++) {
            double angle = def.spread * sigmas / 3, tolerance = sigmas < 3 ? 0.025 : 0;
            assert_near(share_within(even, angle), (1 - cos(angle)) / (1 - cos(def.spread)), tolerance + 1e-9);
            assert_near(share_within(bell, angle), (1 - exp(-sigmas * sigmas / 2.0)) / (1 - exp(-4.5)),
                        tolerance + 1e-9);
        }
        int sectors[8] = {0};
        for (size_t i = 0; i < PELLETS; i++) {
            sectors[(int)(4 + atan2(even[i].velocity.y, even[i].velocity.z) * 4 / KERF_PI)]++;
            assert_near(vec3_length(even[i].velocity), 1, 1e-12);
        }
        for (size_t k = 0; k < 8; k++) assert_near(sectors[k], PELLETS / 8.0, 70);
        free(even);
        free(bell);
    }
}

TEST(a_pattern_follows_the_seed_and_nothing_else) {
    kerf_weapon_def def = weapon_of(1);
    def.spread = 0.1;
    kerf_projectile *plain = volley(5, def, 0), *busy = volley(5, def, 2), *other = volley(6, def, 0);
    for (size_t i = 0; i < PELLETS; i++) {
        assert_memory_equal(&plain[i].velocity, &busy[i].velocity, sizeof(kerf_vec3));
        assert_memory_not_equal(&plain[i].velocity, &other[i].velocity, sizeof(kerf_vec3));
    }
    free(plain);
    free(busy);
    free(other);
}

TEST(bloom_grows_for_each_shooter_and_recovers) {
    kerf_weapon_def def = weapon_of(1);
    def.spread = 0.01;
    def.bloom = (kerf_bloom){.per_shot = 0.02, .max = 0.05, .recovery = 0.06};
    def.pellets = PELLETS;
    kerf_world *world = armed(world_in_space(), def);
    kerf_id first = add(world, body_at(ball_shape(1), 0, 9, 0)), second = add(world, body_at(ball_shape(1), 0, -9, 0));
    const double cones[] = {0.01, 0.03, 0.05, 0.06, 0.06};
    kerf_projectile *all = KERF_NEW(kerf_projectile, (size_t)5 * PELLETS);
    for (size_t shot = 0; shot < 5; shot++) {
        assert_near(kerf_weapon_cone(world, "gun", first), cones[shot], 1e-12);
        fire_with(world, (kerf_fire_def){.direction = &(kerf_vec3){1, 0, 0}, .shooter = first});
        kerf_projectile_list(world, all);
        assert_near(share_within(all + shot * PELLETS, cones[shot] / 2), 0.25, 0.03);
    }
    assert_near(kerf_weapon_cone(world, "gun", second), 0.01, 0);
    run(world, 30);
    assert_near(kerf_weapon_cone(world, "gun", first), 0.03, 1e-9);
    run(world, 21);
    assert_near(kerf_weapon_cone(world, "gun", first), 0.01, 0);
    free(all);
    kerf_world_destroy(world);
}

TEST(a_2d_weapon_fans_out_and_stays_in_its_plane) {
    for (int grenade = 0; grenade < 2; grenade++) {
        kerf_weapon_def def = grenade ? grenade_of(20, 0.7) : weapon_of(20);
        def.plane = KERF_PLANE_XY;
        def.spread = 0.3;
        def.pellets = 200;
        def.ricochet = grenade ? 0 : 1.5;
        def.drag_model = KERF_DRAG_G1;
        def.drag_coefficient = 0.1;
        kerf_world *world = armed(world_at_rate(60, GRAVITY, vec3(0, 0, 30)), def);
        kerf_body_def ground = floor_def();
        ground.rotation = turn_about(vec3(1, 0, 0), 0.3);
        add(world, ground);
        fire(world, vec3(0, 1, 0.25), vec3(1, 0, 5));
        kerf_projectile all[200];
        kerf_projectile_list(world, all);
        int inner = 0;
        for (size_t i = 0; i < 200; i++) inner += fabs(all[i].velocity.y) < 20 * sin(0.15);
        assert_near(inner, 100, 22);
        assert_above((double)count_events(world, KERF_EVENT_HIT, 90), 150);
        assert_above((double)kerf_projectile_count(world), 100);
        kerf_projectile_list(world, all);
        for (size_t i = 0; i < kerf_projectile_count(world); i++)
            assert_true(all[i].position.z == 0.25 && all[i].velocity.z == 0 && all[i].position.y > -0.1);
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_in_a_vacuum_lands_on_its_parabola_at_any_tick_rate),
        cmocka_unit_test(quadratic_drag_in_a_head_wind_follows_the_logarithm),
        cmocka_unit_test(even_a_mote_falls_at_its_terminal_velocity),
        cmocka_unit_test(the_drag_functions_pass_through_their_standard_values),
        cmocka_unit_test(a_rifle_bullet_that_goes_subsonic_is_within_half_a_millimetre_at_914_metres),
        cmocka_unit_test(lifetimes_and_flight_follow_the_time_scale),
        cmocka_unit_test(spread_fills_its_cone_evenly_or_as_a_bell),
        cmocka_unit_test(a_pattern_follows_the_seed_and_nothing_else),
        cmocka_unit_test(bloom_grows_for_each_shooter_and_recovers),
        cmocka_unit_test(a_2d_weapon_fans_out_and_stays_in_its_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
