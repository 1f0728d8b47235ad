/* Blades in a world: their reach, their slots, and where their players saw them. */
#include "support/measures.h"
#include "support/restored.h"
#include "support/strokes.h"

/* Whether a blade that stops at x = `reach` parts a unit cube. */
static bool parts_cube(double reach, double extend, double margin, bool cut_extend) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.cut_margin = margin;
    def.cut_extend = cut_extend;
    add(world, def);
    world = restored(world);
    swipe_with(world, (kerf_cut_def){.extend = extend}, vec3(reach, 0, -9), vec3(-9, 0, 0), vec3(0, 0, 18));
    bool parted = kerf_body_count(world) == 2;
    kerf_world_destroy(world);
    return parted;
}

TEST(a_blade_grows_by_its_extension_and_the_bodys_margin) {
    assert_true(parts_cube(0.6, 0, 0, true));
    assert_false(parts_cube(0.4, 0, 0, true));
    assert_true(parts_cube(-2, 2.6, 0, true));
    assert_true(parts_cube(-2, 0, 2.6, true));
    assert_true(parts_cube(-2, 1.3, 1.3, true));
    assert_false(parts_cube(0.6, 0, -0.2, true));
    assert_true(parts_cube(0.6, 0.2, -0.2, true));
    assert_false(parts_cube(0.4, 5, 0, false));
    assert_true(parts_cube(0.4, 5, 0.2, false));
    assert_false(parts_cube(0.6, 0, -100, true));
}

TEST(pieces_keep_the_margin_and_the_opt_out) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.cut_margin = 1;
    def.cut_extend = false;
    add(world, def);
    cut_with(world, VEC3_ZERO, vec3(1, 0, 0));
    swipe_with(world, (kerf_cut_def){.extend = 9}, vec3(-0.9, 0, -9), vec3(-9, 0, 0), vec3(0, 0, 18));
    assert_int_equal(kerf_body_count(world), 3);
    assert_near(body_near(world, vec3(1, 0, 0)).volume, 0.5, 1e-9);
    kerf_world_destroy(world);
}

TEST(a_bad_cut_says_where_and_changes_nothing) {
    kerf_world *world = world_in_space();
    add(world, body_at(cube_shape(1), 0, 0, 0));
    const kerf_vec3 line[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, far[] = {{0, 0, 0}, {2e9, 0, 0}, {0, 0, 1}};
    const struct {
        kerf_cut_def cut;
        const char *place;
    } cases[] = {{{.blade = line, .corner_count = 3}, "blade"},
                 {{.blade = far, .corner_count = 2}, "blade"},
                 {{.corner_count = 3}, "blade"},
                 {{.blade = far, .corner_count = 3}, "blade[1]"},
                 {{.normal = {1, 0, 0}, .power = 1, .extend = -1}, "extend"},
                 {{.normal = {1, 0, 0}, .power = 1, .width = NAN}, "width"},
                 {{.normal = {1, 0, 0}, .power = 1, .seen_tick = &(uint64_t){1}}, "seen_tick"},
                 {{.normal = {1, 0, 0}, .power = 1, .target = 7}, "target"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        kerf_error error;
        assert_int_not_equal(kerf_world_cut(world, &cases[i].cut, &error), KERF_OK);
        assert_string_equal(error.place, cases[i].place);
    }
    assert_int_equal(kerf_body_count(world), 1);
    kerf_world_destroy(world);
}

TEST(a_plane_finds_sleepers_fliers_and_what_was_just_put_there) {
    kerf_world *world = world_in_space();
    add(world, body_at(cube_shape(1), 0, 0, 0));
    kerf_id put = add(world, cuttable(fixed_at(cube_shape(1), 50, 5, 0)));
    add(world, body_at(cube_shape(1), 9, 9, 9));
    run(world, 40);
    kerf_body_def flier = body_at(cube_shape(1), -10, -5, 0);
    flier.velocity.x = 600;
    add(world, flier);
    run(world, 1);
    assert_ok(kerf_body_set(world, put, &(kerf_body_change){.position = &(kerf_vec3){0, 5, 0}}, NULL));
    cut_with(world, VEC3_ZERO, vec3(1, 0, 0));
    assert_int_equal(count_events(world, KERF_EVENT_CUT), 3);
    kerf_world_destroy(world);
}

static kerf_id add_flying_log(kerf_world *world) {
    kerf_body_def def = body_at(box_shape(4, 1, 1), 0, 0, 0);
    def.velocity = vec3(0, 20, 3);
    def.angular_velocity = vec3(0, 2, 0);
    return add(world, def);
}

static void slash_as_seen(kerf_world *world, kerf_body_state seen, uint64_t tick, kerf_id target, double x) {
    slash(world, (kerf_cut_def){.target = target, .seen_tick = &tick, .push = 1},
          pose_apply((kerf_pose){seen.position, seen.rotation}, vec3(x, 0, 0)),
          quat_rotate(seen.rotation, vec3(1, 0, 0)), 1.6);
}

static void assert_volumes(const kerf_world *world, const double *volumes, size_t count) {
    assert_int_equal(kerf_body_count(world), count);
    for (size_t i = 0; i < count; i++) {
        double nearest = HUGE_VAL;
        kerf_body_state body;
        for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
            nearest = real_min(nearest, fabs(body.volume - volumes[i]));
        assert_below(nearest, 1e-4);
    }
}

TEST(a_swipe_lands_where_it_was_seen_though_others_have_cut_the_body_since) {
    for (int targeted = 0; targeted < 2; targeted++) {
        kerf_world *world = world_on_earth();
        kerf_id log = add_flying_log(world);
        run(world, 10);
        kerf_body_state seen = state_of(world, log);
        run(world, 20);
        slash_as_seen(world, seen, 30, 0, 0);
        assert_int_equal(kerf_body_count(world), 1);
        const double places[] = {-1.5, 0.5, 1.25};
        for (size_t i = 0; i < 3; i++) {
            slash_as_seen(world, seen, 10, targeted ? log : 0, places[i]);
            run(world, 5);
            world = restored(world);
            run(world, 5);
        }
        assert_volumes(world, (const double[]){0.5, 2, 0.75, 0.75}, 4);
        kerf_world_destroy(world);
    }
}

TEST(a_swipe_misses_what_its_player_could_not_see_and_an_old_id_is_forgotten) {
    kerf_world *world = world_in_space();
    kerf_id first = add(world, body_at(cube_shape(1), 0, 9, 0));
    cut_with(world, vec3(0, 9, 0), vec3(0, 1, 0));
    run(world, 5);
    add(world, body_at(cube_shape(1), 0, 0, 0));
    run(world, 5);
    slash(world, (kerf_cut_def){.seen_tick = &(uint64_t){3}}, VEC3_ZERO, vec3(1, 0, 0), 3);
    assert_int_equal(kerf_body_count(world), 3);
    run(world, 55);
    kerf_cut_def late = {.normal = {1, 0, 0}, .power = 1, .target = first, .seen_tick = &(uint64_t){0}};
    assert_int_equal(kerf_world_cut(world, &late, NULL), KERF_NOT_FOUND);
    kerf_world_destroy(world);
}

TEST(a_carve_lands_where_it_was_seen) {
    kerf_world *world = world_on_earth();
    kerf_id log = add_flying_log(world);
    run(world, 25);
    burn(world, cube_shape(1), vec3(2, 0, 0));
    assert_near(state_of(world, log).volume, 4, 1e-9);
    carve_as(world, (kerf_carve_def){.seen_tick = &(uint64_t){0}}, cube_shape(2), vec3(2, 0, 0));
    assert_near(state_of(world, log).volume, 3, 1e-4);
    kerf_world_destroy(world);
}

/* The door is 1 m wide, from y = 0.5 to 2.5, in a wall across z. */
static void cut_door_side(kerf_world *world, int side) {
    const kerf_vec3 corners[] = {{-0.5, 0.5, -1}, {0.5, 0.5, -1}, {0.5, 2.5, -1}, {-0.5, 2.5, -1}};
    kerf_cut_def torch = {.width = 0.02, .extend = 0.01};
    swipe_with(world, torch, corners[side], vec3_sub(corners[(side + 1) % 4], corners[side]), vec3(0, 0, 2));
}

TEST(four_strokes_free_a_door_which_rests_in_its_frame_until_it_is_pushed_through) {
    const double widths[] = {4, 30};
    for (size_t i = 0; i < 2; i++) {
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        kerf_id wall = add(world, cuttable(fixed_at(box_shape(widths[i], widths[i], 0.2), 0, widths[i] / 2, 0)));
        for (int side = 0; side < 3; side++) {
            cut_door_side(world, side);
            kerf_event event = last_event(world, KERF_EVENT_CUT);
            assert_true(event.piece_count == 1 && event.pieces[0] == wall);
            run(world, 2);
            world = restored(world);
        }
        assert_vec3_near(state_of(world, wall).position, vec3(0, widths[i] / 2, 0), 1e-12);
        cut_door_side(world, 3);
        assert_int_equal(kerf_body_count(world), 3);
        assert_near(totals_of(world).volume, 0.98 * 1.98 * 0.2, 1e-6);
        kerf_id door = last_event(world, KERF_EVENT_CUT).pieces[0];
        if (state_of(world, door).motion == KERF_STATIC) door++;
        run(world, 60);
        assert_vec3_near(state_of(world, door).center, vec3(0, 1.48, 0), 0.005);
        assert_ok(kerf_body_impulse(world, door, vec3(0, 0, 3 * state_of(world, door).mass), NULL, NULL));
        run(world, 180);
        assert_above(state_of(world, door).center.z, 0.5);
        assert_below(state_of(world, door).center.y, 1.1);
        kerf_world_destroy(world);
    }
}

TEST(each_part_of_a_compound_has_its_own_hardness) {
    kerf_world *world = world_in_space();
    kerf_material steel = kerf_material_default();
    steel.hardness = 5;
    kerf_part_def parts[] = {{.shape = cube_shape(1), .material = &steel},
                             {.shape = cube_shape(1), .position = {1, 0, 0}}};
    kerf_id id = add(world, body_at(compound_of(parts, 2), 0, 0, 0));
    slash(world, (kerf_cut_def){.power = 4}, VEC3_ZERO, vec3(1, 0, 0), 3);
    assert_string_equal(last_event(world, KERF_EVENT_CUT_BLOCKED).reason, "too_hard");
    burn(world, cube_shape(0.5), vec3(0.5, 0.5, 0));
    assert_int_equal(count_events(world, KERF_EVENT_CUT_BLOCKED), 2);
    assert_near(state_of(world, id).volume, 2 - 0.25 * 0.25 * 0.5, 1e-9);
    slash(world, (kerf_cut_def){0}, vec3(1, 0, 0), vec3(1, 0, 0), 3);
    slash(world, (kerf_cut_def){.power = 5}, VEC3_ZERO, vec3(1, 0, 0), 3);
    assert_int_equal(kerf_body_count(world), 3);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blade_grows_by_its_extension_and_the_bodys_margin),
        cmocka_unit_test(pieces_keep_the_margin_and_the_opt_out),
        cmocka_unit_test(a_bad_cut_says_where_and_changes_nothing),
        cmocka_unit_test(a_plane_finds_sleepers_fliers_and_what_was_just_put_there),
        cmocka_unit_test(a_swipe_lands_where_it_was_seen_though_others_have_cut_the_body_since),
        cmocka_unit_test(a_swipe_misses_what_its_player_could_not_see_and_an_old_id_is_forgotten),
        cmocka_unit_test(a_carve_lands_where_it_was_seen),
        cmocka_unit_test(four_strokes_free_a_door_which_rests_in_its_frame_until_it_is_pushed_through),
        cmocka_unit_test(each_part_of_a_compound_has_its_own_hardness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
