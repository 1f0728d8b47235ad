/* What holds a body up, when the matter there is cut off or burnt away. */
#include "support/figures.h"
#include "support/measures.h"
#include "support/restored.h"
#include "support/strokes.h"

/* A rod from y = 0 down to -2, which hangs by a point just inside its top. */
static kerf_id hang_rod(kerf_world *world, kerf_id *joint) {
    kerf_id rod = add(world, body_at(box_shape(0.2, 2, 0.2), 0, -1, 0));
    *joint = join(world, joint_at(KERF_JOINT_BALL, 0, rod, vec3(0, -0.005, 0), vec3(1, 0, 0)));
    return rod;
}

TEST(a_joint_stays_where_it_was_on_a_body_whose_centre_has_moved) {
    kerf_world *world = world_on_earth();
    kerf_id joint, rod = hang_rod(world, &joint);
    run(world, 60);
    burn(world, cube_shape(1), vec3(0, -2, 0));
    world = restored(world);
    run(world, 60);
    assert_vec3_near(state_of(world, rod).position, vec3(0, -1, 0), 0.002);
    assert_near(joint_state(world, joint).force.y, 9.81 * 60, 1);
    kerf_world_destroy(world);
}

TEST(a_joint_breaks_if_its_holder_was_a_crumb_or_is_burnt_away) {
    for (int way = 0; way < 3; way++) {
        kerf_world_def def = kerf_world_def_default();
        def.debris.min_volume = 0.001;
        kerf_world *world = world_from(def);
        kerf_id joint;
        hang_rod(world, &joint);
        if (way == 0) cut_with(world, vec3(0, -0.02, 0), vec3(0, 1, 0));
        if (way == 1) burn(world, ball_shape(0.05), VEC3_ZERO);
        if (way == 2) slash(world, (kerf_cut_def){.width = 0.05}, VEC3_ZERO, vec3(0, 1, 0), 1);
        kerf_event event = last_event(world, KERF_EVENT_JOINT_BROKEN);
        assert_int_equal(event.body, joint);
        assert_string_equal(event.reason, way == 1 ? "carved" : "cut");
        world = restored(world);
        run(world, 60);
        assert_near(body_near(world, VEC3_ZERO).velocity.y, -9.81, 1e-3);
        kerf_world_destroy(world);
    }
}

TEST(a_joint_on_a_balls_surface_or_off_a_body_holds_through_a_wound_elsewhere) {
    kerf_world *world = world_on_earth();
    kerf_id ball = add(world, body_at(ball_shape(0.5), 0, 0, 0));
    random_stream random = {.seed = 1};
    for (int i = 0; i < 20; i++) {
        kerf_vec3 up = vec3_normalize(vec3_add(random_direction(&random), vec3(0, 1.5, 0)));
        join(world, joint_at(KERF_JOINT_BALL, 0, ball, vec3_scale(up, i % 2 ? 0.5 : 2), up));
    }
    burn(world, cube_shape(0.4), vec3(0, -0.5, 0));
    cut_with(world, vec3(0, -0.1, 0), vec3(0, 1, 0));
    assert_int_equal(kerf_joint_count(world), 20);
    kerf_world_destroy(world);
}

TEST(burning_away_a_link_of_a_chain_frees_what_hung_from_it) {
    kerf_world *world = world_on_earth();
    kerf_id links[4] = {0};
    for (int i = 1; i < 4; i++) {
        links[i] = add(world, body_at(box_shape(0.1, 0.5, 0.1), 0, 0.25 - 0.5 * i, 0));
        join(world, joint_at(KERF_JOINT_BALL, links[i - 1], links[i], vec3(0, 0.5 - 0.5 * i, 0), vec3(1, 0, 0)));
    }
    run(world, 60);
    carve_as(world, (kerf_carve_def){.target = links[2]}, cube_shape(1), vec3(0, -0.75, 0));
    assert_int_equal(count_events(world, KERF_EVENT_JOINT_BROKEN), 2);
    run(world, 30);
    assert_near(state_of(world, links[1]).center.y, -0.25, 0.002);
    assert_near(state_of(world, links[3]).velocity.y, -9.81 / 2, 0.01);
    kerf_world_destroy(world);
}

TEST(a_static_body_falls_with_all_that_hangs_from_it_once_its_last_anchor_is_burnt_away) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = cuttable(fixed_at(box_shape(4, 0.2, 0.2), 0, 5, 0));
    def.anchors = (const kerf_vec3[]){{-2, 0, 0}, {2, 0, 0}};
    def.anchor_count = 2;
    kerf_id beam = add(world, def), lamps[2];
    for (int i = 0; i < 2; i++) {
        lamps[i] = add(world, body_at(ball_shape(0.2), i - 0.5, 4, 0));
        join(world, joint_at(KERF_JOINT_BALL, beam, lamps[i], vec3(i - 0.5, 5, 0), vec3(1, 0, 0)));
    }
    run(world, 60);
    burn(world, cube_shape(0.4), vec3(-2, 5, 0));
    assert_int_equal(state_of(world, beam).motion, KERF_STATIC);
    burn(world, cube_shape(0.4), vec3(2, 5, 0));
    kerf_world *twin = twin_of(world, (kerf_execution){0});
    run(world, 30);
    run(twin, 30);
    assert_same_saves(world, twin);
    assert_near(state_of(world, beam).velocity.y, -9.81 / 2, 0.01);
    assert_near(state_of(world, lamps[1]).velocity.y, -9.81 / 2, 0.01);
    kerf_world_destroy(world);
    kerf_world_destroy(twin);
}

TEST(a_pillar_with_no_anchors_stands_while_any_of_its_foot_does) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id pillar = add(world, cuttable(fixed_at(box_shape(1, 4, 1), 0, 2, 0)));
    for (int corner = 0; corner < 4; corner++)
        burn(world, cube_shape(0.5), vec3(corner & 1 ? 0.5 : -0.5, 0, corner & 2 ? 0.5 : -0.5));
    assert_int_equal(state_of(world, pillar).motion, KERF_STATIC);
    burn(world, box_shape(2, 1, 2), VEC3_ZERO);
    run(world, 90);
    assert_near(lowest_point(state_of(world, pillar)), 0, 0.005);
    kerf_world_destroy(world);
}

TEST(a_wall_stays_and_a_door_at_any_corner_of_its_foot_comes_free) {
    for (int side = -1; side <= 1; side += 2) {
        kerf_world *world = world_on_earth();
        add(world, cuttable(fixed_at(box_shape(6, 3, 0.2), 0, 1.5, 0)));
        cut_with(world, vec3(2 * side, 0, 0), vec3(1, 0, 0));
        assert_near(totals_of(world).volume, 0.6, 1e-9);
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_stays_where_it_was_on_a_body_whose_centre_has_moved),
        cmocka_unit_test(a_joint_breaks_if_its_holder_was_a_crumb_or_is_burnt_away),
        cmocka_unit_test(a_joint_on_a_balls_surface_or_off_a_body_holds_through_a_wound_elsewhere),
        cmocka_unit_test(burning_away_a_link_of_a_chain_frees_what_hung_from_it),
        cmocka_unit_test(a_static_body_falls_with_all_that_hangs_from_it_once_its_last_anchor_is_burnt_away),
        cmocka_unit_test(a_pillar_with_no_anchors_stands_while_any_of_its_foot_does),
        cmocka_unit_test(a_wall_stays_and_a_door_at_any_corner_of_its_foot_comes_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
