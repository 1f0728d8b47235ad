/* What planes, blades and loads do to each kind of soft body. */
#include "measures.h"
#include "support/meshes.h"

/* The length of a sheet's edges that only one triangle has, as it stands. */
static double border_of(const kerf_soft_body *body) {
    kerf_arena arena = {0};
    kerf_mesh mesh = surface_of(body, false, &arena);
    kerf_edges edges = kerf_mesh_edges(&mesh, &arena);
    double length = 0;
    for (uint32_t corner = 0; corner < 3 * mesh.triangle_count; corner++)
        if (edges.items[edges.of_corner[corner]].uses == 1)
            length += vec3_distance(mesh.vertices[mesh.triangles[corner]],
                                    mesh.vertices[mesh.triangles[next_corner(corner)]]);
    kerf_arena_free(&arena);
    return length;
}

static kerf_world *world_with(kerf_soft_body_def def) {
    kerf_world *world = empty_world();
    def.name = "it";
    def.data = "7";
    add_soft(world, def);
    kerf_world_forget_events(world);
    return world;
}

TEST(a_plane_parts_cloth_exactly_between_on_and_next_to_its_particles) {
    static const double places[] = {0.13, 0.2, 0.1999, 0.203, 0.1, 0.97};
    for (size_t i = 0; i < KERF_COUNT_OF(places); i++) {
        kerf_world *world = world_with(sheet_at(2, 11, VEC3_ZERO));
        cut_with(world, vec3(places[i], 0, 0), vec3(1, 0, 0));
        kerf_event cut = last_event(world);
        assert_true(cut.type == KERF_EVENT_CUT && cut.body == 1 && cut.piece_count == 2);
        const kerf_soft_body *larger = soft_called(world, "it"), *smaller = soft_at(world, 1);
        assert_near(extent_of(larger).high.x, places[i], 2e-4);
        assert_near(extent_of(smaller).low.x, places[i], 2e-4);
        assert_near(mass_of(smaller), (1 - places[i]) / 2, 1e-4);
        assert_near(total_mass(world), 1, 1e-6);
        assert_above(least_thinness(larger), 0.3);
        const kerf_soft_entity *piece = kerf_entity_of(smaller);
        assert_string_equal(piece->data, "7");
        for (uint32_t k = 0; k < smaller->particles.count; k++)
            assert_near(piece->uvs.items[k].u, (kerf_particle_place(smaller, k).x + 1) / 2, 1e-5);
        kerf_world_destroy(world);
    }
}

TEST(a_blade_slits_cloth_exactly_as_far_as_it_reaches) {
    /* Across triangles, inside one, along edges, along a single edge, and through diagonal particles. */
    static const double lines[][4] = {{-0.53, -0.31, 0.67, 0.45},
                                      {0.03, 0.01, 0.12, 0.04},
                                      {-0.5, 0.2, 0.47, 0.2},
                                      {0, 0.2, 0.2, 0.2},
                                      {-0.4, -0.4, 0.4, 0.4}};
    for (size_t i = 0; i < 2 * KERF_COUNT_OF(lines); i++) {
        kerf_world *world = world_with(sheet_at(2, 11, VEC3_ZERO));
        kerf_vec3 from = vec3(lines[i / 2][0], 0, lines[i / 2][1]), to = vec3(lines[i / 2][2], 0, lines[i / 2][3]);
        kerf_cut_def cut = kerf_cut_def_default();
        cut.extend = i % 2 ? 0.05 : 0;
        slit_along(world, from, to, cut);
        assert_true(last_event(world).piece_count == 1 && last_event(world).pieces[0] == 1);
        assert_near(border_of(soft_at(world, 0)), 8 + 2 * (vec3_distance(from, to) + 2 * cut.extend), 1e-3);
        assert_near(kerf_soft_measure(soft_at(world, 0)), 4, 1e-4);
        assert_above(least_thinness(soft_at(world, 0)), 0.04);
        kerf_world_destroy(world);
    }
}

TEST(strokes_add_up_and_a_repeated_one_changes_nothing) {
    kerf_world *world = world_with(sheet_at(2, 11, VEC3_ZERO));
    for (int twice = 0; twice < 2; twice++)
        slit_along(world, vec3(-2, 0, 0.03), vec3(0.3, 0, 0.26), kerf_cut_def_default());
    assert_int_equal(kerf_event_count(world), 1);
    slit_along(world, vec3(0.17, 0, 0), vec3(0.17, 0, 2), kerf_cut_def_default());
    assert_int_equal(kerf_soft_body_count(world), 2);
    assert_near(mass_of(soft_at(world, 1)), 1.17 * (1 - (0.13 + 0.247) / 2) / 4, 1e-3);
    kerf_world_destroy(world);
}

TEST(cloth_is_cut_where_it_hangs_and_what_is_cut_loose_falls) {
    kerf_world *world = world_on_earth();
    kerf_soft_body_def def = sheet_at(2, 11, VEC3_ZERO);
    def.attachments = &(kerf_attachment_def){.selection = {.center = {0, 0, -1}, .size = {3, 1, 0.01}}};
    def.attachment_count = 1;
    def.name = "it";
    add_soft(world, def);
    run(world, 200);
    cut_with(world, vec3(0, -1.33, 0), vec3(0.2, 1, 0));
    cut_with(world, vec3(0.1, 0, 0), vec3(1, 0, 0));
    assert_int_equal(kerf_soft_body_count(world), 4);
    run(world, 150);
    size_t pins = 0;
    for (size_t i = 0; i < 4; i++) {
        const kerf_soft_body *piece = soft_at(world, i);
        pins += piece->holds.count;
        assert_true(piece->holds.count ? extent_of(piece).low.y > -1.6 : extent_of(piece).high.y < -3);
    }
    assert_int_equal(pins, 11 + 2);
    kerf_world_destroy(world);
}

TEST(a_width_burns_a_slot_out_of_cloth_rope_and_solid) {
    kerf_soft_body_def defs[] = {sheet_at(1, 6, VEC3_ZERO), jelly_at(cube_shape(1), 3, VEC3_ZERO),
                                 rope_between(vec3(-0.5, 0, -0.1), vec3(0.5, 0, -0.1), 7)};
    for (size_t i = 0; i < 3; i++) {
        kerf_world *world = world_with(defs[i]);
        kerf_cut_def cut = kerf_cut_def_default();
        cut.width = 0.1;
        slit_along(world, vec3(0.1, 0, -1), vec3(0.1, 0, 0.1), cut);
        assert_int_equal(kerf_soft_body_count(world), i == 2 ? 2 : 1);
        assert_near(total_mass(world) / defs[i].mass, i == 2 ? 0.9 : 0.94, 1e-4);
        slit_along(world, vec3(0.1, 0, 0), vec3(0.1, 0, 1), cut);
        assert_int_equal(kerf_soft_body_count(world), 2);
        assert_near(total_mass(world) / defs[i].mass, 0.9, 2e-3);
        kerf_world_destroy(world);
    }
}

TEST(a_solid_parts_into_closed_pieces_of_the_right_volumes) {
    static const kerf_vec3 normals[] = {{1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0.7, 0.4}};
    for (size_t i = 0; i < 2 * KERF_COUNT_OF(normals); i++) {
        kerf_world *world = world_with(jelly_at(cube_shape(1), 4, vec3(1e6, 0, 0)));
        double off = i == 1 ? 0.13 : i % 2 ? 1e-3 : 0;
        cut_with(world, vec3(1e6 + off, 0, 0), normals[i / 2]);
        assert_int_equal(kerf_soft_body_count(world), 2);
        for (size_t k = 0; k < 2; k++) {
            const kerf_soft_body *piece = soft_at(world, k);
            assert_near(volume_inside(piece, false), k ? 0.5 - off : 0.5 + off, 0.004);
            assert_near(mass_of(piece), 1000 * volume_inside(piece, false), 1);
            assert_above(least_thinness(piece), 0.1);
        }
        kerf_world_destroy(world);
    }
}

TEST(a_blade_parts_a_solid_only_where_it_covers_a_whole_outline) {
    kerf_world *world = world_with(jelly_at(test_mesh_shape(test_mesh_extruded("###/#.#/###")), 3, VEC3_ZERO));
    kerf_bounds ring = extent_of(soft_at(world, 0));
    kerf_vec3 middle = bounds_center(ring);
    kerf_cut_def cut = kerf_cut_def_default();
    cut.corner_count = 4;
    for (int stroke = 0; stroke < 3; stroke++) {
        double x = middle.x + 0.1, from = stroke == 2 ? 9 : -9, to = stroke ? middle.y : ring.low.y + 0.9;
        cut.blade = (kerf_vec3[]){{x, from, -9}, {x, to, -9}, {x, to, 9}, {x, from, 9}};
        assert_ok(kerf_world_cut(world, &cut, NULL));
        assert_int_equal(kerf_event_count(world), stroke);
        assert_int_equal(kerf_soft_body_count(world), stroke == 2 ? 2 : 1);
    }
    assert_near(volume_inside(soft_at(world, 0), true) + volume_inside(soft_at(world, 1), true), 8, 0.01);
    kerf_world_destroy(world);
}

TEST(a_graze_changes_nothing) {
    kerf_soft_body_def defs[] = {sheet_at(1, 6, VEC3_ZERO), jelly_at(cube_shape(1), 3, VEC3_ZERO),
                                 girder_at(2, 0, vec3(-1.5, 0, 0)), rope_between(VEC3_ZERO, vec3(0.5, 0, 0), 3),
                                 balloon_at(cube_shape(1), 2, VEC3_ZERO)};
    for (size_t i = 0; i < KERF_COUNT_OF(defs); i++) {
        kerf_world *world = world_with(defs[i]);
        for (int side = -1; side <= 1; side += 2) {
            cut_with(world, vec3(0.5, 0, 0), vec3(side, 0, 0));
            cut_with(world, vec3(0, extent_of(soft_at(world, 0)).low.y, 0), vec3(0, side, 0));
        }
        assert_int_equal(kerf_event_count(world), 0);
        kerf_world_destroy(world);
    }
}

TEST(a_push_parts_the_sides_at_its_speed_and_keeps_momentum) {
    kerf_soft_body_def defs[] = {sheet_at(1, 6, VEC3_ZERO), jelly_at(cube_shape(1), 3, VEC3_ZERO),
                                 girder_at(2, 0, vec3(-1.5, 0, 0)), rope_between(vec3(-1, 0, 0), vec3(1, 0, 0), 5)};
    for (size_t i = 0; i < KERF_COUNT_OF(defs); i++) {
        defs[i].velocity = vec3(0, 3, 0);
        kerf_world *world = world_with(defs[i]);
        assert_ok(kerf_world_cut(
            world, &(kerf_cut_def){.point = {0.13, 0, 0}, .normal = {2, 0, 0}, .power = 1, .push = 2}, NULL));
        assert_int_equal(kerf_soft_body_count(world), 2);
        const kerf_soft_body *back = soft_at(world, 0), *front = soft_at(world, 1);
        assert_near(momentum_of(front).x / mass_of(front) - momentum_of(back).x / mass_of(back), 2, 1e-5);
        assert_vec3_near(total_momentum(world), vec3(0, 3 * defs[i].mass, 0), 1e-5 * defs[i].mass);
        assert_near(extent_of(front).low.x, 0.13, 1e-6);
        kerf_world_destroy(world);
    }
}

TEST(power_target_and_cuttable_decide_what_is_cut) {
    kerf_world *world = empty_world();
    for (int i = 0; i < 3; i++) {
        kerf_soft_body_def def = sheet_at(1, 3, vec3(0, i, 0));
        def.material.hardness = i == 0 ? 5 : 1;
        def.cuttable = i != 1;
        add_soft(world, def);
    }
    add(world, body_at(cube_shape(1), 0, 5, 0));
    kerf_world_forget_events(world);
    kerf_cut_def cut = {.point = {0.1, 0, 0}, .normal = {1, 0, 0}, .power = 1};
    for (cut.target = 1; cut.target <= 3; cut.target++) assert_ok(kerf_world_cut(world, &cut, NULL));
    assert_int_equal(kerf_event_count(world), 3);
    assert_string_equal(kerf_event_at(world, 0).reason, "too_hard");
    assert_string_equal(kerf_event_at(world, 1).reason, "not_cuttable");
    cut.target = 0;
    cut.power = 5;
    assert_ok(kerf_world_cut(world, &cut, NULL));
    assert_true(kerf_event_count(world) == 5 && kerf_soft_body_count(world) == 5 && kerf_body_count(world) == 2);
    kerf_world_destroy(world);
}

TEST(a_nick_bursts_a_balloon) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_soft_body_def def = balloon_at(ball_shape(0.5), 5, vec3(0, 0.52, 0));
    kerf_id id = add_soft(world, def);
    slit_along(world, vec3(0.3, 0, 0.02), vec3(1, 0, 0.02), kerf_cut_def_default());
    kerf_soft_body_state state;
    assert_true(kerf_soft_body_get(world, id, &state) && state.type == KERF_SOFT_CLOTH && state.revision == 1);
    run(world, 150);
    assert_below(extent_of(soft_at(world, 0)).high.y, 0.7);
    kerf_world_destroy(world);
}

/* Draws the far end of a body, which lies along x from 0 to 2, away from the near one at 1 m/s. Returns the tick of
 * the first tear, and asserts that the ends come apart. */
static int pull_apart(kerf_soft_body_def def) {
    kerf_attachment_def ends[] = {{.selection = {.size = {0.01, 9, 9}}},
                                  {.selection = {.center = {2, 0, 0}, .size = {0.01, 9, 9}}}};
    def.attachments = ends;
    def.attachment_count = 2;
    def.tear_strain = 0.2;
    def.stretch = 2000;
    kerf_world *world = world_with(def);
    assert_ok(kerf_soft_body_set(
        world, 1, &(kerf_soft_body_change){.selection = &ends[1].selection, .velocity = &(kerf_vec3){1, 0, 0}}, NULL));
    int first = 0;
    for (int tick = 1; tick <= 180; tick++) {
        run(world, 1);
        if (!first && count_events(world, KERF_EVENT_TORN)) first = tick;
    }
    for (size_t i = 0; i < kerf_soft_body_count(world); i++) {
        const kerf_soft_body *piece = soft_at(world, i);
        assert_below(extent_of(piece).high.x - extent_of(piece).low.x, 4.9);
        if (piece->form == KERF_FORM_SOLID) assert_above(volume_inside(piece, true), 0);
    }
    assert_near(total_mass(world), def.mass, 1e-5 * def.mass);
    kerf_world_destroy(world);
    return first;
}

TEST(each_kind_gives_way_at_its_tear_strain) {
    /* A strain of 0.2 is reached after 0.4 s. Clamped ends crowd it into the corners a little sooner. */
    assert_between(pull_apart(rope_between(VEC3_ZERO, vec3(2, 0, 0), 10)), 15, 26);
    assert_between(pull_apart(sheet_at(2, 7, vec3(1, 0, 0))), 15, 26);
    assert_between(pull_apart(jelly_at(box_shape(2, 0.5, 0.5), 8, vec3(1, 0, 0))), 10, 26);
    assert_between(pull_apart(girder_at(2, 0.2, VEC3_ZERO)), 15, 26);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_parts_cloth_exactly_between_on_and_next_to_its_particles),
        cmocka_unit_test(a_blade_slits_cloth_exactly_as_far_as_it_reaches),
        cmocka_unit_test(strokes_add_up_and_a_repeated_one_changes_nothing),
        cmocka_unit_test(cloth_is_cut_where_it_hangs_and_what_is_cut_loose_falls),
        cmocka_unit_test(a_width_burns_a_slot_out_of_cloth_rope_and_solid),
        cmocka_unit_test(a_solid_parts_into_closed_pieces_of_the_right_volumes),
        cmocka_unit_test(a_blade_parts_a_solid_only_where_it_covers_a_whole_outline),
        cmocka_unit_test(a_graze_changes_nothing),
        cmocka_unit_test(a_push_parts_the_sides_at_its_speed_and_keeps_momentum),
        cmocka_unit_test(power_target_and_cuttable_decide_what_is_cut),
        cmocka_unit_test(a_nick_bursts_a_balloon),
        cmocka_unit_test(each_kind_gives_way_at_its_tear_strain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
