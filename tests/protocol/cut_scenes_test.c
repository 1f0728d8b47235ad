/* Each built-in scene of cutting does what it claims, and replays from the middle. */
#include "geometry/shape.h"
#include "server/recorded.h"
#include "support/strokes.h"

typedef struct show {
    kerf_stage stage;
    const kerf_world *world;
    size_t events[KERF_EVENT_HAZARD + 1]; /* since the last call of play_until */
} show;

static void open_show(show *s, const char *name) {
    *s = (show){0};
    assert_ok(kerf_stage_open(&s->stage, name, (kerf_execution){0}, NULL));
    assert_ok(kerf_simulation_record(&s->stage.simulation, scratch_path("show.kerf"), true, NULL));
    s->world = s->stage.simulation.world;
}

static void play_until(show *s, uint64_t tick) {
    memset(s->events, 0, sizeof s->events);
    while (kerf_world_tick(s->world) < tick) {
        run_until(&s->stage, kerf_world_tick(s->world) + 1);
        for (kerf_event_type type = 0; type <= KERF_EVENT_HAZARD; type++)
            s->events[type] += count_events(s->world, type);
    }
}

static void close_show(show *s) {
    play_until(s, kerf_world_tick(s->world) > 620 ? 0 : 620);
    uint64_t hash = kerf_world_hash(s->world);
    kerf_stage_free(&s->stage);
    played result = verify(scratch_path("show.kerf"), 600);
    assert_ok(result.status);
    assert_true(result.first == 600 && result.hash == hash);
}

TEST(swipes_halve_the_fruit_spare_the_first_bomb_and_set_off_the_second) {
    show s;
    open_show(&s, "fruit");
    play_until(&s, 140);
    assert_true(s.events[KERF_EVENT_CUT] == 3 && !s.events[KERF_EVENT_HAZARD]);
    assert_int_equal(body_called(s.world, "spared_bomb").id, 5);
    play_until(&s, 200);
    double melon = body_called(s.world, "big_melon").volume;
    play_until(&s, 220);
    assert_int_equal(s.events[KERF_EVENT_CUT], 4);
    assert_between(body_called(s.world, "big_melon").volume, melon / 4, melon / 2.5);
    play_until(&s, 353);
    assert_string_equal(last_event(s.world, KERF_EVENT_HAZARD).kind, "bomb");
    play_until(&s, 500);
    assert_int_equal(kerf_body_count(s.world), 1);
    close_show(&s);
}

TEST(each_slab_of_the_tower_ends_within_the_one_below_and_its_overhang_falls) {
    show s;
    open_show(&s, "tower");
    play_until(&s, 720);
    assert_int_equal(s.events[KERF_EVENT_CUT], 10);
    kerf_bounds below = bounds_around(VEC3_ZERO, vec3_splat(1.5));
    for (int i = 1; i <= 10; i++) {
        kerf_body_state slab = body_called(s.world, scratch_text("slab_%d", i)), offcut;
        if (!kerf_body_get(s.world, slab.id + 1, &offcut)) offcut = body_with_id(s.world, slab.id - 1);
        kerf_vec3 half = bounds_half(slab.shape->bounds), middle = vec3(slab.center.x, 0, slab.center.z);
        kerf_bounds own = bounds_around(middle, vec3(half.x, 0, half.z));
        assert_true(slab.motion == KERF_KINEMATIC && bounds_hold(bounds_grown(below, 1e-4), own));
        assert_true(offcut.motion == KERF_DYNAMIC && offcut.center.y < slab.center.y - 0.3);
        below = own;
    }
    close_show(&s);
}

static size_t loose_bodies(const kerf_world *world) {
    size_t count = 0;
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);) {
        if (body.motion != KERF_DYNAMIC) continue;
        assert_above(body.center.z, 0.9); /* it has slid off */
        count++;
    }
    return count;
}

TEST(the_laser_takes_the_tops_off_the_granite_and_with_more_power_the_ore) {
    show s;
    open_show(&s, "laser");
    double ore = body_called(s.world, "ore").volume;
    play_until(&s, 165);
    assert_true(s.events[KERF_EVENT_CUT_BLOCKED] > 5 && body_called(s.world, "ore").volume == ore);
    assert_int_equal(loose_bodies(s.world), 2);
    play_until(&s, 255);
    double stump = body_called(s.world, "middle_boulder").volume;
    play_until(&s, 400);
    assert_int_equal(loose_bodies(s.world), 3);
    assert_below(body_called(s.world, "middle_boulder").volume, stump - 0.02);
    close_show(&s);
}

static void assert_cut_off(const show *s, const char *part, size_t part_count) {
    kerf_event event = last_event(s->world, KERF_EVENT_SEVERED);
    assert_true(event.section_count == 2 && event.sections[1].part_count == part_count);
    assert_string_equal(event.sections[0].parts[0], "torso");
    assert_string_equal(event.sections[1].parts[0], part);
}

TEST(the_figure_loses_three_parts_in_slow_motion_and_then_collapses) {
    show s;
    open_show(&s, "dismemberment");
    play_until(&s, 81);
    assert_cut_off(&s, "left_forearm", 1);
    play_until(&s, 131);
    assert_cut_off(&s, "right_forearm", 2);
    play_until(&s, 181);
    assert_cut_off(&s, "head", 1);
    play_until(&s, 260);
    assert_near(body_called(s.world, "left_forearm").velocity.y, -9.81 * 0.1 * 3, 0.01);
    assert_near(body_called(s.world, "torso").position.y, 1.2, 1e-6);
    play_until(&s, 620);
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(s.world, &cursor, &body);) assert_below(body.center.y, 0.7);
    close_show(&s);
}

TEST(the_ships_shell_withstands_the_torch_comes_off_at_its_cut_points_and_bares_the_fuel_line) {
    show s;
    open_show(&s, "ship");
    play_until(&s, 120);
    assert_true(s.events[KERF_EVENT_CUT_BLOCKED] == 1 && kerf_body_count(s.world) == 1);
    play_until(&s, 121);
    assert_string_equal(last_event(s.world, KERF_EVENT_SEVERED).sections[1].parts[0], "starboard_panel");
    play_until(&s, 450);
    assert_true(kerf_body_count(s.world) == 3 && !s.events[KERF_EVENT_HAZARD]);
    assert_above(body_near(s.world, vec3(9, 0, 0)).center.x, 4);
    assert_above(body_near(s.world, vec3(0, 9, 0)).center.y, 3);
    play_until(&s, 451);
    assert_string_equal(last_event(s.world, KERF_EVENT_HAZARD).part, "fuel_line");
    close_show(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swipes_halve_the_fruit_spare_the_first_bomb_and_set_off_the_second),
        cmocka_unit_test(each_slab_of_the_tower_ends_within_the_one_below_and_its_overhang_falls),
        cmocka_unit_test(the_laser_takes_the_tops_off_the_granite_and_with_more_power_the_ore),
        cmocka_unit_test(the_figure_loses_three_parts_in_slow_motion_and_then_collapses),
        cmocka_unit_test(the_ships_shell_withstands_the_torch_comes_off_at_its_cut_points_and_bares_the_fuel_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
