/* Craters, and parts that are shot off. */
#include "range.h"
#include "support/figures.h"
#include "support/shapes.h"

static kerf_weapon_def wounding(kerf_wound_type type, double power) {
    kerf_weapon_def def = weapon_of(500);
    def.mass = 1e-6;
    def.wound.type = type;
    def.wound.power = power;
    return def;
}

TEST(a_crater_has_the_volume_that_the_power_gives_unless_the_body_is_too_hard) {
    for (int power = 1; power <= 4; power++) {
        kerf_world *world = armed(world_in_space(), wounding(KERF_WOUND_CARVE, power));
        kerf_body_def def = body_at(cube_shape(1), 5, 0, -0.5);
        def.material.hardness = 2;
        def.velocity.z = 60;
        kerf_id block = add(world, def);
        fire(world, vec3(0, 0.2, 0), vec3(1, 0, 0));
        first_event(world, power < 2 ? KERF_EVENT_CUT_BLOCKED : KERF_EVENT_CARVED, 2);
        kerf_body_state after = state_of(world, block);
        assert_near(after.volume, power < 2 ? 1 : 1 - power * 1e-4, 1e-9);
        assert_closed(after.shape);
        if (power > 1) assert_above(kerf_shape_distance(after.shape, vec3(-0.5, 0.2, -0.04)), 0.03);
        kerf_world_destroy(world);
    }
}

TEST(a_hail_of_pellets_is_worked_off_over_ticks_and_grows_a_mesh_only_so_far) {
    kerf_weapon_def def = wounding(KERF_WOUND_CARVE, 1);
    def.pellets = 1000;
    def.spread = 0.2;
    def.hitscan = true;
    def.wound.volume = 1e-5;
    kerf_world *world = armed(world_in_space(), def);
    kerf_id block = add(world, body_at(cube_shape(2), 5, 0, 0));
    fire(world, VEC3_ZERO, vec3(1, 0, 0));
    assert_between((double)count_events(world, KERF_EVENT_CARVED, 1), 4, 16);
    assert_string_equal(first_event(world, KERF_EVENT_CUT_BLOCKED, 60).reason, "too_large");
    assert_int_equal(count_events(world, KERF_EVENT_CARVED, 10), 0);
    kerf_surface *surface = kerf_shape_surface(state_of(world, block).shape);
    assert_between((double)surface->triangle_count, KERF_MAX_WOUND_TRIANGLES, 3 * KERF_MAX_WOUND_TRIANGLES);
    kerf_surface_free(surface);
    kerf_world_destroy(world);
}

TEST(a_compounds_part_comes_off_whole_with_what_only_it_held_but_its_trunk_stays) {
    for (int trunk = 0; trunk < 2; trunk++) {
        kerf_weapon_def gun = wounding(KERF_WOUND_SEVER, 1);
        gun.pellets = 3;
        gun.spread = 0.001;
        kerf_world *world = armed(world_in_space(), gun);
        kerf_body_def def = body_at(
            compound_of((kerf_part_def[]){{.shape = cube_shape(1), .name = "torso"},
                                          {.shape = box_shape(0.6, 0.2, 0.2), .position.x = 0.75, .name = "arm"},
                                          {.shape = cube_shape(0.1), .position.x = 1.1, .name = "hand"},
                                          {.shape = ball_shape(0.2), .position.y = 0.65, .name = "head"}},
                        4),
            0, 0, 0);
        def.name = "figure";
        double whole = state_of(world, add(world, def)).volume;
        fire(world, vec3(trunk ? 0 : 0.8, 0, 5), vec3(0, 0, -1));
        assert_int_equal(count_events(world, KERF_EVENT_SEVERED, 5), !trunk);
        assert_int_equal(kerf_body_count(world), trunk ? 1 : 3);
        assert_near(state_of(world, kerf_body_find(world, "figure")).volume, trunk ? whole : whole - 0.025, 1e-9);
        kerf_world_destroy(world);
    }
}

TEST(a_figures_limb_is_parted_at_the_joint_that_holds_it) {
    for (int power = 1; power <= 2; power++) {
        kerf_world *world = armed(world_in_space(), wounding(KERF_WOUND_SEVER, power));
        kerf_id limbs[3], joints[2];
        for (int i = 0; i < 3; i++) limbs[i] = add(world, body_at(box_shape(0.9, 0.2, 0.2), i, 0, 0));
        for (int i = 0; i < 2; i++) {
            kerf_joint_def def = joint_at(KERF_JOINT_BALL, limbs[i], limbs[i + 1], vec3(i + 0.5, 0, 0), vec3(1, 0, 0));
            def.hardness = 1.5;
            joints[i] = join(world, def);
        }
        fire(world, vec3(1.4, 0, 5), vec3(0, 0, -1));
        assert_int_equal(first_event(world, power == 2 ? KERF_EVENT_JOINT_BROKEN : KERF_EVENT_CUT_BLOCKED, 3).body,
                         joints[0]);
        assert_true(kerf_body_count(world) == 3 && kerf_joint_count(world) == (size_t)(3 - power));
        kerf_world_destroy(world);
    }
}

TEST(a_pole_is_cut_across_where_it_is_hit) {
    kerf_world *world = armed(world_in_space(), wounding(KERF_WOUND_SEVER, 1));
    kerf_body_def def = fixed_at(box_shape(0.1, 4, 0.1), 3, 0, 0);
    def.cuttable = KERF_CUTTABLE_ALWAYS;
    def.name = "pole";
    add(world, def);
    fire(world, vec3(0, 1, 0), vec3(1, 0, 0));
    assert_int_equal(first_event(world, KERF_EVENT_CUT, 3).piece_count, 2);
    assert_near(state_of(world, kerf_body_find(world, "pole")).volume, 0.03, 1e-9);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crater_has_the_volume_that_the_power_gives_unless_the_body_is_too_hard),
        cmocka_unit_test(a_hail_of_pellets_is_worked_off_over_ticks_and_grows_a_mesh_only_so_far),
        cmocka_unit_test(a_compounds_part_comes_off_whole_with_what_only_it_held_but_its_trunk_stays),
        cmocka_unit_test(a_figures_limb_is_parted_at_the_joint_that_holds_it),
        cmocka_unit_test(a_pole_is_cut_across_where_it_is_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
