/* Subtracting, intersecting and uniting shapes. */
#include "support/cuts.h"
#include "support/meshes.h"
#include "support/random.h"

#define EXACT 1e-9

static kerf_shape *box_of(double x, double y, double z) {
    kerf_shape *shape;
    assert_ok(kerf_shape_box(vec3(x, y, z), &shape, NULL));
    return shape;
}

/* Releases the tool. */
static test_cut carve(const kerf_shape *shape, kerf_csg_op op, kerf_shape *tool, kerf_vec3 at) {
    test_cut cut = carve_with(shape, (kerf_tool){tool, {at, QUAT_IDENTITY}, op}, 1);
    kerf_shape_release(tool);
    return cut;
}

static void assert_outcome(test_cut cut, kerf_cut_outcome outcome, size_t piece_count) {
    assert_int_equal(cut.outcome, outcome);
    assert_int_equal(cut.pieces.count, piece_count);
    test_cut_free(&cut);
}

static void assert_one(test_cut cut, double volume, double area, double caps) {
    assert_int_equal(cut.outcome, KERF_CUT_CHANGED);
    assert_true(vec3_is_zero(cut.pieces.items[0].origin));
    assert_near(area_of(cut.pieces.items[0].shape, false), area, EXACT);
    assert_near(area_of(cut.pieces.items[0].shape, true), caps, EXACT);
    assert_pieces(cut, EXACT, volume);
}

TEST(a_box_makes_tunnels_cavities_and_steps) {
    kerf_shape *block = box_of(2, 2, 2);
    assert_one(carve(block, KERF_CSG_SUBTRACT, box_of(1, 1, 4), VEC3_ZERO), 6, 30, 8);
    assert_one(carve(block, KERF_CSG_SUBTRACT, box_of(1, 1, 2), VEC3_ZERO), 6, 30, 8);
    assert_one(carve(block, KERF_CSG_SUBTRACT, box_of(1, 1, 1), VEC3_ZERO), 7, 30, 6);
    assert_one(carve(block, KERF_CSG_SUBTRACT, box_of(1, 1, 1), vec3_splat(0.5)), 7, 24, 3);
    assert_pieces(carve(block, KERF_CSG_SUBTRACT, box_of(1, 2, 2), VEC3_ZERO), EXACT, 2, 2);
    assert_one(carve(block, KERF_CSG_INTERSECT, box_of(2, 2, 2), vec3_splat(1)), 1, 6, 3);
    assert_one(carve(block, KERF_CSG_INTERSECT, box_of(1, 2, 2), vec3(0.5, 0, 0)), 4, 16, 4);
    assert_one(carve(block, KERF_CSG_UNION, box_of(2, 2, 2), vec3_splat(1)), 15, 42, 0);
    assert_one(carve(block, KERF_CSG_UNION, box_of(2, 2, 2), vec3(2, 0, 0)), 16, 40, 0);
    assert_one(carve(block, KERF_CSG_UNION, box_of(3, 3, 3), VEC3_ZERO), 27, 54, 0);
    kerf_shape_release(block);
}

TEST(a_tool_that_only_touches_changes_nothing) {
    kerf_shape *block = box_of(2, 2, 2);
    const kerf_vec3 places[5] = {{2, 0, 0}, {2, 0.5, 0.5}, {2, 2, 0}, {2, 2, 2}, {9, 0, 0}};
    for (size_t i = 0; i < 5; i++) {
        assert_outcome(carve(block, KERF_CSG_SUBTRACT, box_of(2, 2, 2), places[i]), KERF_CUT_MISSED, 0);
        assert_outcome(carve(block, KERF_CSG_INTERSECT, box_of(2, 2, 2), places[i]), KERF_CUT_PARTED, 0);
    }
    assert_outcome(carve(block, KERF_CSG_SUBTRACT, box_of(2, 2, 2), VEC3_ZERO), KERF_CUT_PARTED, 0);
    assert_outcome(carve(block, KERF_CSG_INTERSECT, box_of(2, 2, 2), VEC3_ZERO), KERF_CUT_MISSED, 0);
    assert_outcome(carve(block, KERF_CSG_UNION, box_of(2, 2, 2), VEC3_ZERO), KERF_CUT_MISSED, 0);
    assert_outcome(carve(block, KERF_CSG_UNION, box_of(1, 1, 1), vec3(0.5, 0, 0)), KERF_CUT_MISSED, 0);
    assert_outcome(carve(block, KERF_CSG_UNION, box_of(2, 2, 2), vec3(2.1, 0, 0)), KERF_CUT_MISSED, 0);
    kerf_shape_release(block);
}

TEST(what_is_left_hanging_by_an_edge_comes_apart) {
    kerf_shape *corner = test_mesh_shape(test_mesh_extruded("#./##"));
    assert_pieces(carve(corner, KERF_CSG_SUBTRACT, box_of(1, 1, 1), vec3_splat(0.5)), EXACT, 1, 1);
    kerf_shape_release(corner);
}

TEST(a_ball_leaves_a_round_wound_that_things_can_enter) {
    kerf_shape *block = box_of(2, 2, 2), *ball;
    assert_ok(kerf_shape_sphere(0.8, &ball, NULL));
    test_cut cut = carve(block, KERF_CSG_SUBTRACT, ball, vec3(1, 0, 0));
    assert_above(height_over_hulls(cut.pieces.items[0].shape, vec3(0.7, 0.05, 0.05)), 0);
    assert_below(height_over_hulls(cut.pieces.items[0].shape, vec3(0.95, 0.9, 0.9)), 0);
    assert_pieces(cut, 1e-6, 8 - 2 * KERF_PI / 3 * 0.512);
    kerf_shape_release(block);
}

TEST(a_core_that_is_carved_free_is_a_piece_of_its_own) {
    kerf_shape *block = box_of(4, 4, 4);
    assert_pieces(carve(block, KERF_CSG_SUBTRACT, test_mesh_shape(test_mesh_hollow_box(2, 1)), VEC3_ZERO), EXACT, 56,
                  1);
    kerf_shape_release(block);
}

/* Unit cubes along x at 0, 1 and 2, of which the first is hard, and a loose one at 5. */
static kerf_shape *chain(void) {
    kerf_material hard = kerf_material_default();
    hard.hardness = 5;
    kerf_shape *cube = box_of(1, 1, 1), *all;
    const kerf_part_def parts[4] = {{cube, {0, 0, 0}, QUAT_IDENTITY, "hard", &hard},
                                    {cube, {1, 0, 0}, QUAT_IDENTITY, "link", NULL},
                                    {cube, {2, 0, 0}, QUAT_IDENTITY, "load", NULL},
                                    {cube, {5, 0, 0}, QUAT_IDENTITY, "loose", NULL}};
    assert_ok(kerf_shape_compound(parts, 4, &all, NULL));
    kerf_shape_release(cube);
    return all;
}

TEST(burning_away_a_link_frees_what_it_held_and_spares_what_is_hard) {
    kerf_shape *shape = chain();
    test_cut cut = carve(shape, KERF_CSG_SUBTRACT, box_of(1.5, 2, 2), vec3(1, 0, 0));
    assert_true(cut.resisted);
    assert_string_equal(cut.pieces.items[1].shape->parts->name, "load");
    assert_pieces(cut, EXACT, 1, 0.75, 1);
    assert_outcome(carve(shape, KERF_CSG_SUBTRACT, box_of(0.5, 2, 2), VEC3_ZERO), KERF_CUT_TOO_HARD, 0);
    kerf_shape_release(shape);
}

TEST(a_wound_leaves_loose_parts_where_they_are) {
    kerf_shape *shape = chain();
    test_cut cut = carve(shape, KERF_CSG_SUBTRACT, box_of(0.5, 0.5, 2), vec3(1.5, 0, 0));
    assert_true(cut.outcome == KERF_CUT_CHANGED && !cut.resisted);
    assert_ptr_equal(cut.pieces.items[0].shape->parts[3].solids[0], shape->parts[3].solids[0]);
    assert_pieces(cut, EXACT, 3.75);
    kerf_shape_release(shape);
}

TEST(a_union_counts_no_volume_twice_and_holds_on) {
    kerf_shape *shape = chain();
    test_cut cut = carve(shape, KERF_CSG_UNION, box_of(4, 0.5, 0.5), vec3(3, 0, 0));
    const kerf_shape *bridged = cut.pieces.items[0].shape;
    assert_pieces(cut_with_power(bridged, plane_through(vec3(1, 0, 0), vec3(1, 0, 0)), 1), EXACT, 1.5, 3);
    assert_pieces(cut, EXACT, 4.5);
    kerf_shape_release(shape);
}

TEST(carving_the_same_place_again_and_again_does_not_grow_the_mesh) {
    kerf_shape *shape = box_of(2, 2, 2);
    random_stream random = {.seed = 1};
    for (int i = 0; i < 100; i++) {
        double side = 0.1 + 0.015 * i;
        test_cut cut =
            carve(shape, KERF_CSG_SUBTRACT, box_of(side, side, side), vec3(random_between(&random, 0, 0.005), 1, 0));
        kerf_shape_release(shape);
        shape = kerf_shape_retain(cut.pieces.items[0].shape);
        assert_pieces(cut, EXACT, 8 - side * side * side / 2);
        assert_below(shape->parts->solids[0]->mesh.triangle_count, 60);
        assert_below((double)shape->convex_count, 80);
    }
    kerf_shape_release(shape);
}

TEST(csg_takes_concave_and_compound_operands) {
    kerf_shape *ring = test_mesh_shape(test_mesh_torus(1, 0.3, 24, 12)), *bar = box_of(4, 1, 0.5), *cross, *made[2];
    const kerf_part_def bars[2] = {{.shape = bar, .rotation = QUAT_IDENTITY}, {.shape = bar, .rotation = {0, 1, 0, 1}}};
    assert_ok(kerf_shape_compound(bars, 2, &cross, NULL));
    const kerf_part_def a = {.shape = ring, .rotation = QUAT_IDENTITY, .name = "ring"},
                        b = {.shape = cross, .rotation = QUAT_IDENTITY};
    for (kerf_csg_op op = KERF_CSG_SUBTRACT; op <= KERF_CSG_INTERSECT; op++) {
        assert_ok(kerf_shape_csg(op, &a, &b, &made[op], NULL));
        assert_sound(made[op]);
        assert_int_equal(made[op]->parts->solid_count, 4);
        assert_string_equal(made[op]->parts->name, "ring");
        assert_near(area_of(made[op], true), 0, 0);
    }
    assert_near(made[0]->volume + made[1]->volume, ring->volume, 1e-6);
    kerf_shape *both;
    assert_ok(kerf_shape_csg(KERF_CSG_UNION, &a, &b, &both, NULL));
    assert_near(both->volume, made[0]->volume + 3.75, 1e-6);
    kerf_shape *all[] = {ring, bar, cross, made[0], made[1], both};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) kerf_shape_release(all[i]);
}

TEST(csg_says_what_is_wrong) {
    kerf_shape *cube = box_of(1, 1, 1), *made = NULL;
    kerf_part_def a = {.shape = cube, .rotation = QUAT_IDENTITY}, b = {cube, {3, 0, 0}, QUAT_IDENTITY, NULL, NULL};
    kerf_error error;
    assert_int_equal(kerf_shape_csg(KERF_CSG_INTERSECT, &a, &b, &made, &error), KERF_INVALID);
    assert_string_equal(error.place, "op");
    assert_int_equal(kerf_shape_csg(KERF_CSG_SUBTRACT, &a, &a, &made, &error), KERF_INVALID);
    assert_ok(kerf_shape_csg(KERF_CSG_UNION, &a, &b, &made, &error));
    assert_near(made->volume, 2, EXACT);
    b.rotation.w = 0;
    assert_int_equal(kerf_shape_csg(KERF_CSG_UNION, &a, &b, &made, &error), KERF_INVALID);
    assert_string_equal(error.place, "b.rotation");
    kerf_shape_release(made);
    kerf_shape_release(cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_makes_tunnels_cavities_and_steps),
        cmocka_unit_test(a_tool_that_only_touches_changes_nothing),
        cmocka_unit_test(what_is_left_hanging_by_an_edge_comes_apart),
        cmocka_unit_test(a_ball_leaves_a_round_wound_that_things_can_enter),
        cmocka_unit_test(a_core_that_is_carved_free_is_a_piece_of_its_own),
        cmocka_unit_test(burning_away_a_link_frees_what_it_held_and_spares_what_is_hard),
        cmocka_unit_test(a_wound_leaves_loose_parts_where_they_are),
        cmocka_unit_test(a_union_counts_no_volume_twice_and_holds_on),
        cmocka_unit_test(carving_the_same_place_again_and_again_does_not_grow_the_mesh),
        cmocka_unit_test(csg_takes_concave_and_compound_operands),
        cmocka_unit_test(csg_says_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
