/* Grenades that bounce, roll, rest and ride. */
#include "range.h"

static double flat(double x, double z) { return 0 * x * z; }
static double bowl(double x, double z) { return (x * x + z * z) / 8; }

static void place(kerf_world *world, kerf_vec3 origin, kerf_vec3 velocity) {
    fire_with(world, (kerf_fire_def){
                         .origin = origin, .direction = &(kerf_vec3){0, -1, 0}, .speed = 1e-3, .velocity = velocity});
}

TEST(each_bounce_is_lower_by_the_square_of_the_restitution_until_it_rests) {
    const uint32_t rates[] = {1, 60, 1000};
    for (size_t i = 0; i < KERF_COUNT_OF(rates); i++) {
        kerf_world *world = armed(world_at_rate(rates[i], GRAVITY, VEC3_ZERO), grenade_of(1, 0.6));
        add(world, floor_def());
        place(world, vec3(0, 2.05, 0), VEC3_ZERO);
        event_log hits = watch(world, KERF_EVENT_HIT, 4 * (int)rates[i]);
        assert_int_equal(hits.count, 6);
        for (size_t k = 0; k < hits.count; k++) {
            assert_near(hits.items[k].velocity.y, -sqrt(4 * GRAVITY) * pow(0.6, (double)k), 0.02);
            assert_string_equal(hits.items[k].reason, "bounced");
        }
        assert_vec3_near(only_projectile(world).position, vec3(0, 0.05, 0), 2e-4);
        assert_true(vec3_is_zero(only_projectile(world).velocity));
        kerf_array_free(hits);
        kerf_world_destroy(world);
    }
}

TEST(it_slides_until_it_rolls_at_five_sevenths_of_its_speed_over_any_seams) {
    for (int level = 0; level < 2; level++) {
        kerf_weapon_def def = grenade_of(1, 0.5);
        def.rolling_resistance = 0;
        kerf_world *world = armed(world_on_earth(), def);
        add(world, level ? fixed_at(ground_shape(40, 80, flat), 0, 0, 0) : floor_def());
        place(world, vec3(0, 0.0501, 0.1), vec3(7, 0, 0));
        assert_int_equal(count_events(world, KERF_EVENT_HIT, 120), 0);
        double sliding = 2 / (0.6 * GRAVITY);
        assert_vec3_near(only_projectile(world).velocity, vec3(5, 0, 0), 1e-6);
        assert_vec3_near(only_projectile(world).position, vec3(10 + sliding, 0.05, 0.1), 2e-3);
        kerf_world_destroy(world);
    }
}

TEST(it_rests_on_a_slope_up_to_its_rolling_resistance_and_rolls_down_a_steeper) {
    for (int steep = 0; steep < 2; steep++) {
        double angle = atan(steep ? 0.4 : 0.29);
        kerf_world *world = armed(world_on_earth(), grenade_of(1, 0.5));
        kerf_body_def slope = fixed_at(box_shape(100, 2, 100), 0, 0, 0);
        slope.rotation = turn_about(vec3(0, 0, 1), -angle);
        add(world, slope);
        kerf_vec3 start = quat_rotate(slope.rotation, vec3(0, 1.0501, 0));
        place(world, start, VEC3_ZERO);
        run(world, 120);
        double rate = steep ? 5.0 / 7 * GRAVITY * (sin(angle) - 0.3 * cos(angle)) : 0;
        assert_near(vec3_distance(only_projectile(world).position, start), 2 * rate, steep ? 2e-3 : 1e-4);
        assert_near(vec3_length(only_projectile(world).velocity), 2 * rate, steep ? 1e-3 : 0);
        kerf_world_destroy(world);
    }
}

TEST(it_rides_a_lift_that_turns) {
    kerf_world *world = armed(world_on_earth(), grenade_of(1, 0.5));
    kerf_body_def def = body_at(box_shape(6, 1, 6), 0, 0, 0);
    def.motion = KERF_KINEMATIC;
    def.velocity = vec3(20, -2, 0);
    def.angular_velocity.y = 0.8;
    kerf_id lift = add(world, def);
    place(world, vec3(0, 0.5501, 2), vec3(21.6, -2, 0));
    run(world, 500);
    kerf_body_state state = state_of(world, lift);
    assert_vec3_near(pose_unapply((kerf_pose){state.position, state.rotation}, only_projectile(world).position),
                     vec3(0, 0.55, 2), 5e-3);
    assert_ok(kerf_body_remove(world, lift, NULL));
    run(world, 30);
    assert_near(only_projectile(world).velocity.y, -2 - GRAVITY / 2, 1e-6);
    kerf_world_destroy(world);
}

TEST(a_moving_wall_kicks_it_and_it_kicks_a_light_body) {
    kerf_world *world = armed(world_in_space(), grenade_of(1, 0.5));
    kerf_body_def wall = body_at(cube_shape(1), -1, 0, 0), can = body_at(cube_shape(0.2), 3, 0, 0);
    wall.motion = KERF_KINEMATIC;
    wall.velocity.x = 4;
    can.mass = 0.4;
    add(world, wall);
    kerf_id id = add(world, can);
    place(world, VEC3_ZERO, vec3(0, 1e-3, 0));
    first_hit(world, 60);
    assert_near(only_projectile(world).velocity.x, 6, 1e-9);
    first_hit(world, 60);
    assert_near(only_projectile(world).velocity.x, 1.5, 1e-5);
    assert_near(state_of(world, id).velocity.x, 4.5, 1e-5);
    kerf_world_destroy(world);
}

TEST(thrown_any_way_they_stay_in_a_cluttered_room_and_come_to_rest) {
    random_stream random = {.seed = 3};
    kerf_weapon_def def = grenade_of(60, 0.5);
    def.spread = KERF_PI;
    def.pellets = 100;
    def.lifetime = 60;
    kerf_world *world = armed(world_on_earth(), def);
    add(world, fixed_at(ground_shape(6, 12, bowl), 0, 0, 0));
    add(world, fixed_at(box_shape(6, 0.001, 6), 0, 5, 0));
    for (int side = 0; side < 4; side++)
        add(world, fixed_at(side % 2 ? box_shape(0.001, 10, 6) : box_shape(6, 10, 0.001), side % 2 * (side - 2) * 2.5,
                            0, !(side % 2) * (side - 1) * 2.5));
    for (int i = 0; i < 12; i++) {
        kerf_vec3 at = random_vector(&random, -2, 2);
        kerf_body_def rock = fixed_at(any_shape(&random, 0.6), at.x, bowl(at.x, at.z) + 0.1, at.z);
        rock.rotation = random_rotation(&random);
        add(world, rock);
    }
    fire(world, vec3(0, 3, 0), vec3(0, 1, 0));
    run(world, 900);
    assert_int_equal(count_events(world, KERF_EVENT_HIT, 30), 0);
    kerf_projectile all[100];
    assert_int_equal(kerf_projectile_count(world), 100);
    kerf_projectile_list(world, all);
    for (size_t i = 0; i < 100; i++) {
        kerf_vec3 at = all[i].position;
        assert_below(real_max(fabs(at.x), fabs(at.z)), 2.451);
        assert_between(at.y - bowl(at.x, at.z), 0.049, 1);
        assert_below(vec3_length(all[i].velocity), 0.01);
    }
    kerf_world_destroy(world);
}

TEST(a_fuse_ends_on_time_within_a_tick_and_a_rocket_goes_off_where_it_stops) {
    for (int walled = 0; walled < 2; walled++) {
        kerf_weapon_def def = weapon_of(100);
        def.fuse = 0.255;
        def.lifetime = 0.1;
        def.explosion = (kerf_blast){.radius = 3, .impulse = 10};
        kerf_world *world = armed(world_in_space(), def);
        if (walled) add(world, wall_at(19, 1));
        kerf_id id = fire(world, VEC3_ZERO, vec3(1, 0, 0));
        event_log blasts = watch(world, KERF_EVENT_EXPLOSION, 30);
        assert_int_equal(blasts.count, 1);
        assert_true(blasts.items[0].projectile == id && blasts.items[0].tick == (walled ? 12 : 16));
        assert_vec3_near(blasts.items[0].point, vec3(walled ? 18.99 : 25.5, 0, 0), 1e-9);
        kerf_array_free(blasts);
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_bounce_is_lower_by_the_square_of_the_restitution_until_it_rests),
        cmocka_unit_test(it_slides_until_it_rolls_at_five_sevenths_of_its_speed_over_any_seams),
        cmocka_unit_test(it_rests_on_a_slope_up_to_its_rolling_resistance_and_rolls_down_a_steeper),
        cmocka_unit_test(it_rides_a_lift_that_turns),
        cmocka_unit_test(a_moving_wall_kicks_it_and_it_kicks_a_light_body),
        cmocka_unit_test(thrown_any_way_they_stay_in_a_cluttered_room_and_come_to_rest),
        cmocka_unit_test(a_fuse_ends_on_time_within_a_tick_and_a_rocket_goes_off_where_it_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
