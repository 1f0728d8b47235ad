/* A body that lives on with a new shape, and all that must follow it. */
#include "base/memory.h"
#include "support/machines.h"
#include "support/measures.h"
#include "support/restored.h"
#include "support/strokes.h"
#include "support/walkers.h"

static double ray_down_from(const kerf_world *world, kerf_vec3 origin) {
    kerf_ray_def ray = kerf_ray_def_default();
    ray.origin = origin;
    ray.direction = vec3(0, -1, 0);
    kerf_query_hit hit;
    size_t count;
    assert_ok(kerf_world_raycast(world, &ray, &hit, 1, &count, NULL));
    return count ? hit.distance : HUGE_VAL;
}

TEST(a_wounded_body_keeps_its_id_name_and_frame_and_moves_on_as_what_is_left_did) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(box_shape(4, 1, 1), 1, 2, 3);
    def.name = "log";
    def.mass = 80;
    def.velocity = vec3(1, 0, 0);
    def.angular_velocity = vec3(0, 0, 2);
    kerf_id log = add(world, def);
    uint64_t hash = kerf_world_hash(world);
    burn(world, cube_shape(2), vec3(3, 2, 3));
    world = restored(world);
    kerf_body_state body = state_of(world, kerf_body_find(world, "log"));
    assert_true(body.id == log && hash != kerf_world_hash(world));
    assert_vec3_near(body.position, def.position, 1e-12);
    assert_vec3_near(body.center, vec3(0.5, 2, 3), 1e-9);
    assert_vec3_near(body.velocity, vec3(1, -1, 0), 1e-6);
    assert_near(body.mass, 60, 1e-9);
    /* A bar of 3 by 1 has a moment of m (3² + 1²) / 12 about z. */
    assert_ok(kerf_body_impulse(world, log, vec3(0, 50, 0), &(kerf_vec3){1.5, 2, 3}, NULL));
    assert_near(state_of(world, log).angular_velocity.z, 3, 1e-5);
    kerf_world_destroy(world);
}

TEST(a_body_is_trimmed_added_to_parted_and_burnt_away) {
    kerf_world *world = world_in_space();
    kerf_id id = add(world, body_at(cube_shape(2), 0, 0, 0));
    run(world, 40);
    carve_as(world, (kerf_carve_def){.op = KERF_CSG_UNION, .target = id}, box_shape(6, 1, 1), vec3(3, 0, 0));
    assert_near(state_of(world, id).mass, 13000, 1e-6);
    assert_near(ray_down_from(world, vec3(5.5, 2, 0)), 1.5, 1e-9);
    carve_as(world, (kerf_carve_def){.op = KERF_CSG_INTERSECT, .target = id}, box_shape(8, 1, 1), vec3(4, 0, 0));
    assert_near(state_of(world, id).volume, 6, 1e-9);
    assert_true(ray_down_from(world, vec3(-0.5, 2, 0)) == HUGE_VAL);
    burn(world, cube_shape(2), vec3(2, 0, 0));
    assert_int_equal(last_event(world, KERF_EVENT_CARVED).piece_count, 2);
    assert_near(totals_of(world).mass, 4000, 1e-6);
    burn(world, cube_shape(20), VEC3_ZERO);
    assert_int_equal(last_event(world, KERF_EVENT_CARVED).piece_count, 0);
    assert_int_equal(kerf_body_count(world), 0);
    kerf_world_destroy(restored(world));
}

TEST(a_bad_carve_says_where) {
    kerf_world *world = world_in_space();
    kerf_shape *ball = ball_shape(1);
    kerf_id floor = add(world, floor_def());
    const struct {
        kerf_carve_def carve;
        const char *place;
    } cases[] = {{{.rotation = {0, 0, 0, 1}}, "shape"},
                 {{.shape = ball}, "rotation"},
                 {{.shape = ball, .op = KERF_CSG_UNION}, "target"},
                 {{.shape = ball, .op = (kerf_csg_op)9}, "op"},
                 {{.shape = ball, .position = {NAN, 0, 0}}, "position"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        kerf_error error;
        assert_int_equal(kerf_world_carve(world, &cases[i].carve, &error), KERF_INVALID);
        assert_string_equal(error.place, cases[i].place);
    }
    carve_as(world, (kerf_carve_def){.target = floor}, ball, VEC3_ZERO);
    assert_string_equal(last_event(world, KERF_EVENT_CUT_BLOCKED).reason, "not_cuttable");
    kerf_world_destroy(world);
}

TEST(what_rested_on_it_falls_into_the_pit) {
    kerf_world *world = world_on_earth();
    add(world, cuttable(fixed_at(box_shape(30, 4, 30), 0, -2, 0)));
    kerf_body_def crate = body_at(cube_shape(1), -8, 0.5, 0);
    kerf_id ids[] = {add(world, crate), add_walker(world, 0, 0, 0), add_car(world, vec3(8, 0, 0))};
    run(world, 120);
    double before[3];
    for (size_t i = 0; i < 3; i++) {
        assert_false(state_of(world, ids[i]).awake);
        before[i] = state_of(world, ids[i]).position.y;
    }
    carve_as(world, (kerf_carve_def){.target = 1}, box_shape(24, 2, 8), VEC3_ZERO);
    kerf_world *twin = twin_of(world, (kerf_execution){.threads = 2});
    run(world, 150);
    run(twin, 150);
    assert_same_saves(world, twin);
    for (size_t i = 0; i < 3; i++) assert_near(state_of(world, ids[i]).position.y, before[i] - 1, 0.02);
    kerf_world_destroy(world);
    kerf_world_destroy(twin);
}

static const kerf_vec3 holes[] = {{0, 0, 0}, {0.3, 0, 0.1}, {-0.25, 0, 0.3}, {-0.1, 0, -0.3}}; /* in a unit square */

/* The floor's top is at y = 0, and each hole is 0.5 or 0.6 across. */
static void assert_holes_are_open(kerf_world *world, double size) {
    kerf_id falling[KERF_COUNT_OF(holes)], resting[KERF_COUNT_OF(holes)][6];
    for (size_t i = 0; i < KERF_COUNT_OF(holes); i++) {
        kerf_vec3 hole = vec3_scale(holes[i], size);
        falling[i] = add(world, body_at(ball_shape(0.22), hole.x, 0.3, hole.z));
        for (size_t k = 0; k < 6; k++) {
            kerf_vec3 rim = vec3_add(hole, quat_rotate(turn_about(vec3(0, 1, 0), (double)k), vec3(0.4, 0, 0)));
            resting[i][k] = add(world, body_at(ball_shape(0.05), rim.x, 0.05, rim.z));
        }
    }
    run(world, 45);
    for (size_t i = 0; i < KERF_COUNT_OF(holes); i++) {
        assert_near(state_of(world, falling[i]).velocity.y, -9.81 * 0.75, 0.01);
        for (size_t k = 0; k < 6; k++) assert_near(state_of(world, resting[i][k]).center.y, 0.05, 0.005);
    }
}

TEST(a_ball_falls_through_each_hole_in_a_floor_of_any_size_and_marbles_rest_around_it) {
    static const double sizes[][2] = {{4, 0.2}, {4, 1}, {20, 0.1}, {100, 2}};
    for (size_t i = 0; i < 2 * KERF_COUNT_OF(sizes); i++) {
        double size = sizes[i / 2][0], depth = sizes[i / 2][1];
        kerf_world *world = world_on_earth();
        add(world, cuttable(fixed_at(box_shape(size, depth, size), 0, -depth / 2, 0)));
        for (size_t k = 0; k < KERF_COUNT_OF(holes); k++)
            burn(world, i % 2 ? box_shape(0.5, 9, 0.5) : cylinder_shape(0.3, 9), vec3_scale(holes[k], size));
        assert_holes_are_open(world, size);
        kerf_world_destroy(world);
    }
}

TEST(each_hole_of_a_nested_csg_shape_is_open) {
    kerf_shape *floor = box_shape(10, 0.5, 10), *drill = cylinder_shape(0.3, 9);
    for (size_t i = 0; i < KERF_COUNT_OF(holes); i++) {
        kerf_shape *before = floor;
        kerf_part_def a = {.shape = before, .rotation = QUAT_IDENTITY};
        kerf_part_def b = {.shape = drill, .position = vec3_scale(holes[i], 10), .rotation = QUAT_IDENTITY};
        assert_ok(kerf_shape_csg(KERF_CSG_SUBTRACT, &a, &b, &floor, NULL));
        kerf_shape_release(before);
    }
    kerf_shape_release(drill);
    kerf_world *world = world_on_earth();
    add(world, fixed_at(floor, 0, -0.25, 0));
    assert_holes_are_open(world, 10);
    kerf_world_destroy(world);
}

/* A hollow ball, or a pipe along y, of radius 3. */
static kerf_world *world_with_hull(bool round) {
    kerf_shape *outer = round ? ball_shape(3) : cylinder_shape(3, 4), *hull = NULL;
    kerf_shape *inner = round ? ball_shape(2.8) : cylinder_shape(2.8, 5);
    assert_ok(kerf_shape_csg(KERF_CSG_SUBTRACT, &(kerf_part_def){.shape = outer, .rotation = QUAT_IDENTITY},
                             &(kerf_part_def){.shape = inner, .rotation = QUAT_IDENTITY}, &hull, NULL));
    kerf_shape_release(outer);
    kerf_shape_release(inner);
    kerf_world *world = world_in_space();
    add(world, cuttable(fixed_at(hull, 0, 0, 0)));
    return world;
}

TEST(a_ball_flies_through_a_slanting_bore_in_a_curved_hull) {
    for (int round = 0; round < 2; round++) {
        kerf_world *world = world_with_hull(round);
        kerf_quat slant = turn_about(vec3(0.6, 0, 0.8), 1.3);
        kerf_vec3 way = quat_rotate(slant, vec3(0, 8, 0));
        carve_as(world, (kerf_carve_def){.rotation = slant}, cylinder_shape(0.3, 9), VEC3_ZERO);
        kerf_body_def ball = body_at(ball_shape(0.22), -way.x / 2, -way.y / 2, -way.z / 2);
        ball.velocity = way;
        kerf_id id = add(world, ball);
        run(world, 60);
        assert_vec3_near(state_of(world, id).center, vec3_scale(way, 0.5), 1e-3);
        kerf_world_destroy(world);
    }
}

TEST(a_door_that_is_burnt_from_a_curved_hull_slides_out) {
    static const kerf_vec3 corners[] = {{-0.5, -1, 2}, {0.5, -1, 2}, {0.5, 1, 2}, {-0.5, 1, 2}};
    for (int round = 0; round < 2; round++) {
        kerf_world *world = world_with_hull(round);
        for (size_t i = 0; i < 4; i++)
            swipe_with(world, (kerf_cut_def){.width = 0.02}, corners[i], vec3_sub(corners[(i + 1) % 4], corners[i]),
                       vec3(0, 0, 2));
        kerf_body_state door = body_near(world, vec3(0, 0, 3));
        assert_ok(kerf_body_impulse(world, door.id, vec3(0, 0, door.mass), NULL, NULL));
        run(world, 60);
        assert_vec3_near(state_of(world, door.id).center, vec3_add(door.center, vec3(0, 0, 1)), 0.01);
        kerf_world_destroy(world);
    }
}

TEST(a_ball_rolls_to_the_bottom_of_a_crater) {
    kerf_world *world = world_on_earth();
    add(world, cuttable(fixed_at(box_shape(20, 2, 20), 0, -1, 0)));
    burn(world, ball_shape(0.5), VEC3_ZERO);
    kerf_id ball = add(world, body_at(ball_shape(0.1), 0, 0.1, 0));
    run(world, 60);
    assert_near(state_of(world, ball).center.y, -0.4, 0.05);
    kerf_world_destroy(world);
}

TEST(a_stack_keeps_still_and_silent_on_a_body_that_is_being_burnt) {
    kerf_world_def settings = kerf_world_def_default();
    settings.contact_threshold = 50;
    kerf_world *world = world_from(settings);
    add(world, floor_def());
    kerf_id base = add(world, body_at(box_shape(3, 1, 1), 0, 0.5, 0)), top = 0;
    for (int i = 0; i < 3; i++) top = add(world, body_at(cube_shape(0.6), 0, 1.3 + 0.6 * i, 0));
    run(world, 60);
    for (int i = 0; i < 20; i++) {
        carve_as(world, (kerf_carve_def){.target = base}, cube_shape(0.1), vec3(0.06 * i - 0.6, 0.5, 0.5));
        run(world, 1);
        assert_int_equal(count_events(world, KERF_EVENT_CONTACT), 0);
        assert_vec3_near(state_of(world, top).position, vec3(0, 2.5, 0), 0.005);
    }
    kerf_world_destroy(world);
}

TEST(a_sensor_notices_the_new_shape_of_a_visitor_and_its_own) {
    kerf_world *world = world_in_space();
    kerf_id sensor = add(world, cuttable(sensor_at(cube_shape(2), 2, 0, 0))),
            bar = add(world, body_at(box_shape(3, 0.5, 0.5), 0, 0, 0));
    run(world, 40);
    carve_as(world, (kerf_carve_def){.target = bar}, cube_shape(2), vec3(1.5, 0, 0));
    run(world, 1);
    assert_int_equal(count_events(world, KERF_EVENT_SENSOR_EXIT), 1);
    run(world, 40);
    carve_as(world, (kerf_carve_def){.target = sensor, .op = KERF_CSG_UNION}, cube_shape(2), vec3(0.5, 0, 0));
    world = restored(world);
    run(world, 1);
    assert_int_equal(count_events(world, KERF_EVENT_SENSOR_ENTER), 1);
    kerf_world_destroy(world);
}

TEST(a_wounded_character_walks_on) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_character_def character = kerf_character_def_default();
    kerf_body_def def = cuttable(body_at(capsule_shape(WALKER_RADIUS, WALKER_HEIGHT), 0, WALKER_CENTER, 0));
    def.character = &character;
    kerf_id walker = add(world, def);
    walk(world, walker, 2, 0);
    run(world, 30);
    burn(world, ball_shape(0.25), vec3_add(state_of(world, walker).position, vec3(0.2, 0.4, 0)));
    assert_between(state_of(world, walker).mass, 60, KERF_CHARACTER_MASS - 1);
    world = restored(world);
    run(world, 90);
    assert_true(walker_state(world, walker).grounded);
    assert_vec3_near(state_of(world, walker).position, vec3(4, WALKER_CENTER, 0), 0.05);
    kerf_world_destroy(world);
}

TEST(a_car_loses_the_wheel_whose_corner_is_burnt_away_and_drives_on) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id car = add_driving_car(world, VEC3_ZERO);
    kerf_vehicle_state vehicle;
    burn(world, cube_shape(0.5), vec3(0, 0.8, 0));
    assert_true(kerf_vehicle_get(world, car, &vehicle) && vehicle.wheel_count == 4);
    burn(world, cube_shape(1), vec3(-0.8, 0.5, -1.5));
    assert_true(kerf_vehicle_get(world, car, &vehicle) && vehicle.wheel_count == 3);
    kerf_world *twin = twin_of(world, (kerf_execution){0});
    run(world, 120);
    run(twin, 120);
    assert_same_saves(world, twin);
    assert_above(vec3_length(state_of(world, car).velocity), 0.5);
    kerf_world_destroy(world);
    kerf_world_destroy(twin);
}

TEST(a_body_that_loses_only_a_crumb_lives_on_and_the_debris_of_carves_is_cleared) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    def.debris = (kerf_debris){.min_volume = 0.05, .lifetime = 0.5, .max_count = 2};
    kerf_world *world = world_from(def);
    kerf_id bar = add(world, body_at(box_shape(6, 1, 1), 0, 0, 0));
    burn(world, box_shape(0.18, 2, 2), vec3(2.89, 0, 0));
    run(world, 40);
    assert_near(state_of(world, bar).volume, 5.8, 1e-9);
    assert_vec3_near(state_of(world, bar).position, VEC3_ZERO, 1e-12);
    assert_near(ray_down_from(world, vec3(-2.95, 1, 0)), 0.5, 1e-9);
    burn(world, box_shape(0.2, 2, 2), vec3(2, 0, 0));
    slash(world, (kerf_cut_def){.width = 0.2}, VEC3_ZERO, vec3(1, 0, 0), 3);
    run(world, 30);
    assert_near(totals_of(world).volume, 2.9 + 1.8, 1e-9);
    run(world, 1);
    assert_int_equal(kerf_body_count(world), 0);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wounded_body_keeps_its_id_name_and_frame_and_moves_on_as_what_is_left_did),
        cmocka_unit_test(a_body_is_trimmed_added_to_parted_and_burnt_away),
        cmocka_unit_test(a_bad_carve_says_where),
        cmocka_unit_test(what_rested_on_it_falls_into_the_pit),
        cmocka_unit_test(a_ball_falls_through_each_hole_in_a_floor_of_any_size_and_marbles_rest_around_it),
        cmocka_unit_test(each_hole_of_a_nested_csg_shape_is_open),
        cmocka_unit_test(a_ball_flies_through_a_slanting_bore_in_a_curved_hull),
        cmocka_unit_test(a_door_that_is_burnt_from_a_curved_hull_slides_out),
        cmocka_unit_test(a_ball_rolls_to_the_bottom_of_a_crater),
        cmocka_unit_test(a_stack_keeps_still_and_silent_on_a_body_that_is_being_burnt),
        cmocka_unit_test(a_sensor_notices_the_new_shape_of_a_visitor_and_its_own),
        cmocka_unit_test(a_wounded_character_walks_on),
        cmocka_unit_test(a_car_loses_the_wheel_whose_corner_is_burnt_away_and_drives_on),
        cmocka_unit_test(a_body_that_loses_only_a_crumb_lives_on_and_the_debris_of_carves_is_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
