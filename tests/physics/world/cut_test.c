/* What a cut does to bodies: their motion, names, anchors and debris. The geometry has tests of its own. */
#include "support/check.h"
#include "support/measures.h"
#include "support/meshes.h"
#include "support/worlds.h"

static kerf_world *world_with_debris(kerf_debris debris) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    def.debris = debris;
    return world_from(def);
}

TEST(pieces_keep_mass_momentum_spin_and_energy) {
    random_stream random = {.seed = 1};
    for (int trial = 0; trial < 60; trial++) {
        kerf_world *world = world_with_debris((kerf_debris){.max_count = 1000});
        kerf_body_def def =
            body_at(trial % 4 ? any_shape(&random, 1) : test_mesh_shape(test_mesh_torus(0.8, 0.25, 16, 8)), 1, 2, 3);
        def.rotation = random_rotation(&random);
        def.velocity = random_vector(&random, -3, 3);
        def.angular_velocity = random_vector(&random, -3, 3);
        def.mass = trial % 2 ? 70 : 0;
        kerf_id id = add(world, def);
        totals before = totals_of(world);
        kerf_vec3 center = state_of(world, id).center;
        for (int i = 0; i < 3; i++) cut_with(world, center, random_direction(&random));
        totals after = totals_of(world);
        assert_true(after.count >= 4);
        assert_near(after.mass, before.mass, 1e-12 * before.mass);
        assert_vec3_near(after.momentum, before.momentum, 1e-5 * before.mass);
        assert_vec3_near(after.angular_momentum, before.angular_momentum, 0.005 * before.mass);
        assert_near(after.energy, before.energy, 0.005 * before.energy);
        kerf_world_destroy(world);
    }
}

TEST(the_largest_piece_inherits_the_name_and_all_inherit_the_data) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(box_shape(4, 1, 1), 0, 0, 0);
    def.name = "log";
    def.data = "oak";
    def.material.appearance = "brown";
    kerf_id log = add(world, def);
    kerf_world_forget_events(world);
    cut_with(world, vec3(1, 0, 0), vec3(2, 0, 0));
    run(world, 1);
    kerf_event event = kerf_event_at(world, 0);
    assert_true(event.type == KERF_EVENT_CUT && event.body == log && event.piece_count == 2);
    for (size_t i = 0; i < event.piece_count; i++) {
        kerf_body_state piece = state_of(world, event.pieces[i]);
        assert_string_equal(piece.data, "oak");
        assert_string_equal(piece.material.appearance, "brown");
        assert_vec3_near(piece.position, vec3(piece.name ? -0.5 : 1.5, 0, 0), 1e-6);
    }
    assert_near(state_of(world, kerf_body_find(world, "log")).volume, 3, 1e-12);
    kerf_world_destroy(world);
}

TEST(pieces_at_rest_stay_at_rest) {
    random_stream random = {.seed = 2};
    for (int trial = 0; trial < 10; trial++) {
        kerf_world *world = world_in_space();
        add(world,
            body_at(trial % 2 ? test_mesh_shape(test_mesh_torus(0.8, 0.25, 16, 8)) : dumbbell_shape(1), 0, 0, 0));
        for (int i = 0; i < 4; i++) {
            kerf_vec3 point = random_vector(&random, -0.1, 0.1);
            cut_with(world, point, random_direction(&random));
            run(world, 5);
        }
        assert_below(totals_of(world).energy, 1e-6 * totals_of(world).mass);
        kerf_world_destroy(world);
    }
}

TEST(a_push_parts_the_sides_and_keeps_momentum) {
    kerf_world *world = world_in_space();
    add(world, body_at(box_shape(4, 1, 1), 0, 0, 0));
    assert_ok(
        kerf_world_cut(world, &(kerf_cut_def){.point = {1, 0, 0}, .normal = {1, 0, 0}, .power = 1, .push = 2}, NULL));
    for (kerf_id id = 2; id <= 3; id++)
        assert_near(state_of(world, id).velocity.x, state_of(world, id).volume < 2 ? 1.5 : -0.5, 1e-6);
    kerf_world_destroy(world);
}

TEST(a_cut_that_fails_says_why) {
    kerf_world *world = world_in_space();
    kerf_body_def steel = body_at(cube_shape(1), 0, 5, 0);
    steel.material.hardness = 3;
    kerf_id floor = add(world, floor_def());
    add(world, steel);
    kerf_world_forget_events(world);
    assert_ok(kerf_world_cut(world, &(kerf_cut_def){.normal = {1, 0, 0}, .power = 2}, NULL));
    assert_ok(kerf_world_cut(world, &(kerf_cut_def){.normal = {1, 0, 0}, .power = 2, .target = floor}, NULL));
    cut_with(world, vec3(0.5, 0, 0), vec3(1, 0, 0));
    assert_int_equal(kerf_event_count(world), 2);
    assert_string_equal(kerf_event_at(world, 0).reason, "too_hard");
    assert_string_equal(kerf_event_at(world, 1).reason, "not_cuttable");
    assert_int_equal(kerf_body_count(world), 2);
    kerf_world_destroy(world);
}

TEST(the_piece_of_a_static_body_that_holds_an_anchor_stays) {
    for (size_t hung = 0; hung < 2; hung++) {
        kerf_world *world = world_on_earth();
        kerf_body_def pillar = fixed_at(box_shape(1, 4, 1), 0, 2, 0);
        pillar.cuttable = KERF_CUTTABLE_ALWAYS;
        pillar.anchors = &(kerf_vec3){0, 2, 0};
        pillar.anchor_count = hung;
        add(world, pillar);
        cut_with(world, vec3(0, 2, 0), vec3(0, 1, 0));
        cut_with(world, vec3(0, hung ? 3 : 1, 0), vec3(0, 1, 0));
        assert_int_equal(kerf_body_count(world), 3);
        kerf_body_state piece;
        for (size_t cursor = 0; kerf_body_next(world, &cursor, &piece);)
            assert_int_equal(piece.motion == KERF_STATIC, hung ? piece.center.y > 3 : piece.center.y < 1);
        kerf_world_destroy(world);
    }
}

TEST(debris_vanishes_by_size_age_and_number) {
    kerf_world *world = world_with_debris((kerf_debris){.min_volume = 0.01, .lifetime = 0.5, .max_count = 2});
    add(world, body_at(cube_shape(1), 0, 0, 0));
    cut_with(world, vec3(0.499, 0, 0), vec3(1, 0, 0));
    assert_int_equal(kerf_body_count(world), 1);
    cut_with(world, vec3(0.399, 0, 0), vec3(1, 0, 0));
    cut_with(world, vec3(0, 0, 0), vec3(1, 0, 0));
    run(world, 30);
    assert_near(totals_of(world).volume, 0.899, 1e-9);
    run(world, 1);
    assert_int_equal(kerf_body_count(world), 0);
    assert_string_equal(kerf_event_at(world, 0).reason, "expired");
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_keep_mass_momentum_spin_and_energy),
        cmocka_unit_test(the_largest_piece_inherits_the_name_and_all_inherit_the_data),
        cmocka_unit_test(pieces_at_rest_stay_at_rest),
        cmocka_unit_test(a_push_parts_the_sides_and_keeps_momentum),
        cmocka_unit_test(a_cut_that_fails_says_why),
        cmocka_unit_test(the_piece_of_a_static_body_that_holds_an_anchor_stays),
        cmocka_unit_test(debris_vanishes_by_size_age_and_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
