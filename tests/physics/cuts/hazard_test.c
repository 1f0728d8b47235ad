/* Bombs and fuel lines. */
#include "cuts/hazards.h"
#include "support/restored.h"
#include "support/strokes.h"

/* A hull from x = -2 to 2, with a fuel line on top from 0 to 2. */
static kerf_world *world_with_ship(bool repeats) {
    kerf_world *world = world_in_space();
    kerf_part_def parts[] = {{.shape = box_shape(4, 1, 1), .name = "hull"},
                             {.shape = box_shape(2, 0.2, 0.2), .position = {1, 0.6, 0}, .name = "line"}};
    kerf_body_def def = body_at(compound_of(parts, 2), 0, 0, 0);
    def.hazards = &(kerf_hazard_def){.part = "line", .kind = "fuel", .repeats = repeats};
    def.hazard_count = 1;
    add(world, def);
    return world;
}

static size_t live_hazards(const kerf_world *world) {
    size_t count = 0;
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
        count += kerf_body_hazard(world, body.id, 0) != NULL;
    return count;
}

TEST(a_bomb_goes_off_once_when_it_is_cut_and_not_when_it_withstands_a_cut) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(ball_shape(0.5), 1, 2, 3);
    def.hazards = &(kerf_hazard_def){.kind = "bomb"};
    def.hazard_count = 1;
    def.material.hardness = 2;
    kerf_id bomb = add(world, def);
    cut_with(world, def.position, vec3(1, 0, 0));
    assert_int_equal(count_events(world, KERF_EVENT_HAZARD), 0);
    slash(world, (kerf_cut_def){.power = 2}, vec3(1.25, 2, 3), vec3(1, 0, 0), 2);
    slash(world, (kerf_cut_def){.power = 2}, def.position, vec3(0, 1, 0), 2);
    run(world, 1);
    assert_int_equal(count_events(world, KERF_EVENT_HAZARD), 1);
    kerf_event event = last_event(world, KERF_EVENT_HAZARD);
    assert_true(event.body == bomb && !event.part);
    assert_string_equal(event.kind, "bomb");
    assert_string_equal(event.reason, "cut");
    assert_vec3_near(event.point, vec3(1.25, 2, 3), 1e-6);
    kerf_world_destroy(world);
}

TEST(a_fuel_line_passes_to_its_piece_and_goes_off_only_when_it_is_itself_damaged) {
    kerf_world *world = world_with_ship(false);
    cut_with(world, vec3(-1, 0, 0), vec3(1, 0, 0));
    burn(world, ball_shape(0.3), vec3(1, -0.5, 0));
    assert_int_equal(count_events(world, KERF_EVENT_HAZARD), 0);
    world = restored(world);
    assert_int_equal(live_hazards(world), 1);
    assert_string_equal(kerf_body_hazard(world, body_near(world, vec3(1, 0, 0)).id, 0)->kind, "fuel");
    burn(world, ball_shape(0.05), vec3(1.5, 0.7, 0));
    kerf_event event = last_event(world, KERF_EVENT_HAZARD);
    assert_string_equal(event.part, "line");
    assert_string_equal(event.reason, "carved");
    assert_vec3_near(event.point, vec3(1.5, 0.7, 0), 1e-6);
    assert_int_equal(live_hazards(world), 0);
    kerf_world_destroy(world);
}

TEST(one_that_repeats_lives_on_in_every_piece_that_has_its_part) {
    kerf_world *world = world_with_ship(true);
    cut_with(world, vec3(1, 0, 0), vec3(1, 0, 0));
    assert_int_equal(live_hazards(world), 2);
    burn(world, cube_shape(1.2), vec3(1.6, 1, 0));
    assert_int_equal(count_events(world, KERF_EVENT_HAZARD), 2);
    assert_int_equal(live_hazards(world), 1);
    kerf_world_destroy(restored(world));
}

TEST(a_blow_sets_off_only_the_part_that_it_strikes) {
    kerf_world *world = world_with_ship(false);
    kerf_set_off_hazards(world, 0, "hull", VEC3_ZERO, "struck");
    assert_int_equal(live_hazards(world), 1);
    kerf_set_off_hazards(world, 0, "line", VEC3_ZERO, "struck");
    assert_string_equal(last_event(world, KERF_EVENT_HAZARD).reason, "struck");
    assert_int_equal(live_hazards(world), 0);
    kerf_world_destroy(world);
}

TEST(a_hazard_must_name_a_part_that_is_there) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.hazards = (const kerf_hazard_def[]){{0}, {.part = "line"}};
    def.hazard_count = 2;
    kerf_error error;
    assert_int_equal(kerf_body_spawn(world, &def, NULL, &error), KERF_NOT_FOUND);
    assert_string_equal(error.place, "hazards[1].part");
    kerf_shape_release((kerf_shape *)def.shape);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bomb_goes_off_once_when_it_is_cut_and_not_when_it_withstands_a_cut),
        cmocka_unit_test(a_fuel_line_passes_to_its_piece_and_goes_off_only_when_it_is_itself_damaged),
        cmocka_unit_test(one_that_repeats_lives_on_in_every_piece_that_has_its_part),
        cmocka_unit_test(a_blow_sets_off_only_the_part_that_it_strikes),
        cmocka_unit_test(a_hazard_must_name_a_part_that_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
