/* Dismemberment: of ragdolls, of posed figures, and of compounds. */
#include "support/figures.h"
#include "support/restored.h"
#include "support/strokes.h"

#include <string.h>

enum { TORSO = 1, ARM, FOREARM, HAND, SHOULDER, ELBOW, WRIST };

/* A torso around the origin, and an arm along +x: its joints are at x = 0.3, 1.3 and 2.3, with gaps around them. */
static kerf_world *world_with_figure(kerf_motion motion) {
    static const char *const names[] = {"torso", "arm", "forearm", "hand"};
    kerf_world *world = motion == KERF_DYNAMIC ? world_in_space() : world_on_earth();
    for (int i = 0; i < 4; i++) {
        kerf_body_def def = body_at(i ? box_shape(0.9, 0.1, 0.1) : box_shape(0.5, 1, 0.3), i ? i - 0.2 : 0, 0, 0);
        def.name = names[i];
        def.motion = motion;
        add(world, cuttable(def));
    }
    for (kerf_id i = 1; i < 4; i++) {
        kerf_joint_def def = joint_at(KERF_JOINT_BALL, i, i + 1, vec3((double)i - 0.7, 0, 0), vec3(1, 0, 0));
        def.hardness = (double)(3 - i);
        join(world, def);
    }
    return world;
}

static void chop_at(kerf_world *world, double x, double power) {
    slash(world, (kerf_cut_def){.power = power}, vec3(x, 0, 0), vec3(1, 0, 0), 0.5);
}

/* The parts of the one `severed` event, with | between its sections. */
static void assert_sections(kerf_world *world, const char *expected) {
    assert_int_equal(count_events(world, KERF_EVENT_SEVERED), 1);
    kerf_event event = last_event(world, KERF_EVENT_SEVERED);
    char text[256] = "";
    for (size_t i = 0; i < event.section_count; i++) {
        for (size_t k = 0; k < event.sections[i].part_count; k++) {
            size_t used = strlen(text);
            snprintf(text + used, sizeof text - used, "%s%s", k ? " " : i ? " | " : "", event.sections[i].parts[k]);
        }
        for (size_t k = 0; k < event.sections[i].body_count; k++) state_of(world, event.sections[i].bodies[k]);
    }
    assert_string_equal(text, expected);
    kerf_world_forget_events(world);
}

TEST(a_blade_severs_a_joint_that_has_a_hardness_within_its_power) {
    kerf_world *world = world_with_figure(KERF_DYNAMIC);
    chop_at(world, 2.3, 100);
    chop_at(world, 0.3, 1);
    slash(world, (kerf_cut_def){0}, vec3(1.3, 1, 0), vec3(1, 0, 0), 0.5);
    assert_int_equal(kerf_joint_count(world), 3);
    assert_int_equal(last_event(world, KERF_EVENT_CUT_BLOCKED).body, SHOULDER);
    world = restored(world);
    chop_at(world, 1.34, 1);
    assert_int_equal(last_event(world, KERF_EVENT_JOINT_BROKEN).body, ELBOW);
    assert_sections(world, "torso arm | forearm hand");
    carve_as(world, (kerf_carve_def){.power = 2}, ball_shape(0.02), vec3(0.3, 0.06, 0));
    assert_sections(world, "torso | arm");
    assert_int_equal(kerf_body_count(world), 4);
    kerf_world_destroy(world);
}

TEST(a_limb_that_is_cut_through_is_named_on_both_sides) {
    kerf_world *world = world_with_figure(KERF_DYNAMIC);
    chop_at(world, 1.6, 1);
    assert_sections(world, "torso arm forearm | hand forearm");
    world = restored(world);
    chop_at(world, 1.5, 1);
    assert_sections(world, "torso arm forearm | forearm");
    carve_as(world, (kerf_carve_def){.target = ARM}, box_shape(0.92, 1, 1), vec3(0.8, 0, 0));
    assert_int_equal(kerf_joint_count(world), 1);
    kerf_world_destroy(world);
}

TEST(burning_away_a_whole_limb_parts_its_neighbours) {
    kerf_world *world = world_with_figure(KERF_DYNAMIC);
    carve_as(world, (kerf_carve_def){.target = FOREARM}, box_shape(0.92, 1, 1), vec3(1.8, 0, 0));
    assert_sections(world, "torso arm | hand");
    kerf_world_destroy(world);
}

TEST(one_stroke_through_many_parts_raises_one_event) {
    kerf_world *world = world_with_figure(KERF_DYNAMIC);
    cut_with(world, vec3(0, 0.03, 0), vec3(0, 1, 0));
    assert_int_equal(count_events(world, KERF_EVENT_CUT), 4);
    assert_sections(world, "torso arm | torso | forearm hand | arm | forearm | hand");
    kerf_world_destroy(world);
}

TEST(a_joint_is_severed_where_it_was_seen_and_a_rope_anywhere_along_it) {
    kerf_world *world = world_on_earth();
    kerf_id bob = add(world, body_at(ball_shape(0.1), 3, 0, 0));
    kerf_joint_def rope = joint_at(KERF_JOINT_DISTANCE, 0, bob, VEC3_ZERO, vec3(1, 0, 0));
    rope.anchor_b = vec3(3, 0, 0);
    rope.hardness = 1;
    join(world, rope);
    run(world, 45);
    chop_at(world, 1.5, 1);
    assert_int_equal(kerf_joint_count(world), 1);
    slash(world, (kerf_cut_def){.seen_tick = &(uint64_t){1}}, vec3(1.5, 0, 0), vec3(1, 0, 0), 0.5);
    assert_int_equal(kerf_joint_count(world), 0);
    kerf_world_destroy(world);
}

/* The whole figure, as it was made, but this high. */
static void lift(kerf_world *world, double height, uint32_t ticks) {
    static const char *const names[] = {"torso", "arm", "forearm", "hand"};
    kerf_posed_part parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = (kerf_posed_part){kerf_posed_part_find(world, names[i]), {i ? i - 0.2 : 0, 0, 0}, QUAT_IDENTITY};
    kerf_pose_def pose = kerf_pose_def_default();
    pose.position.y = height;
    pose.parts = parts;
    pose.part_count = 4;
    pose.ticks = ticks;
    assert_ok(kerf_world_pose(world, &pose, NULL));
}

TEST(what_is_severed_from_a_posed_figure_falls_and_the_stump_is_still_posed) {
    const double places[] = {1.3, 0.5, 1.1}; /* the elbow; and the arm, which leaves a small or a large stump */
    for (size_t i = 0; i < 3; i++) {
        kerf_world *world = world_with_figure(KERF_KINEMATIC);
        chop_at(world, places[i], 1);
        assert_sections(world, i ? "torso arm | forearm hand arm" : "torso arm | forearm hand");
        for (int tick = 1; tick <= 30; tick++) {
            lift(world, 0.1 * tick, 1);
            run(world, 1);
            if (tick == 10) world = restored(world);
        }
        kerf_vec3 stump = vec3((0.35 + real_min(places[i], 1.25)) / 2, 3, 0);
        assert_vec3_near(body_near(world, stump).center, stump, 1e-4);
        assert_near(state_of(world, HAND).velocity.y, -9.81 / 2, 0.3);
        assert_true(joint_state(world, WRIST).spring.frequency == 0);
        kerf_world_destroy(world);
    }
}

TEST(a_stump_or_a_wounded_part_glides_on_to_its_pose_and_stops) {
    kerf_world *world = world_with_figure(KERF_KINEMATIC);
    lift(world, 1, 10);
    chop_at(world, 2.8, 1);
    burn(world, cube_shape(0.2), vec3(0, -0.5, 0));
    run(world, 30);
    assert_vec3_near(state_of(world, TORSO).position, vec3(0, 1, 0), 1e-5);
    assert_vec3_near(body_near(world, vec3(2.575, 1, 0)).center, vec3(2.575, 1, 0), 1e-5);
    kerf_world_destroy(world);
}

TEST(a_posed_limb_falls_when_the_flesh_at_its_joint_is_burnt_away) {
    kerf_world *world = world_with_figure(KERF_KINEMATIC);
    carve_as(world, (kerf_carve_def){.target = HAND}, cube_shape(0.4), vec3(2.4, 0, 0));
    assert_sections(world, "torso arm forearm | hand");
    assert_int_equal(state_of(world, HAND).motion, KERF_DYNAMIC);
    assert_int_equal(state_of(world, FOREARM).motion, KERF_KINEMATIC);
    kerf_world_destroy(restored(world));
}

TEST(a_stump_goes_limp_with_the_part_that_carries_it) {
    kerf_world *world = world_with_figure(KERF_KINEMATIC);
    chop_at(world, 0.5, 1);
    assert_ok(kerf_body_set(world, TORSO, &(kerf_body_change){.motion = &(kerf_motion){KERF_DYNAMIC}}, NULL));
    run(world, 30);
    assert_near(state_of(world, TORSO).velocity.y, -9.81 / 2, 0.01);
    kerf_world_destroy(world);
}

TEST(a_compound_names_the_parts_on_each_piece) {
    kerf_world *world = world_in_space();
    kerf_part_def parts[] = {{.shape = cube_shape(1), .name = "chest"},
                             {.shape = box_shape(1, 0.2, 0.2), .position = {1, 0, 0}, .name = "arm"},
                             {.shape = cube_shape(0.25), .position = {1.625, 0, 0}, .name = "hand"}};
    add(world, body_at(compound_of(parts, 3), 0, 0, 0));
    chop_at(world, 1, 1);
    assert_sections(world, "chest arm | arm hand");
    chop_at(world, 1.5, 1);
    assert_sections(world, "arm | hand");
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blade_severs_a_joint_that_has_a_hardness_within_its_power),
        cmocka_unit_test(a_limb_that_is_cut_through_is_named_on_both_sides),
        cmocka_unit_test(burning_away_a_whole_limb_parts_its_neighbours),
        cmocka_unit_test(one_stroke_through_many_parts_raises_one_event),
        cmocka_unit_test(a_joint_is_severed_where_it_was_seen_and_a_rope_anywhere_along_it),
        cmocka_unit_test(what_is_severed_from_a_posed_figure_falls_and_the_stump_is_still_posed),
        cmocka_unit_test(a_stump_or_a_wounded_part_glides_on_to_its_pose_and_stops),
        cmocka_unit_test(a_posed_limb_falls_when_the_flesh_at_its_joint_is_burnt_away),
        cmocka_unit_test(a_stump_goes_limp_with_the_part_that_carries_it),
        cmocka_unit_test(a_compound_names_the_parts_on_each_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
