/* Blades with ends: what they cover, what they part, and the slots that they burn. */
#include "support/cuts.h"
#include "support/meshes.h"

#define EXACT 1e-9

static kerf_blade blade_of(kerf_vec3 a, kerf_vec3 b, kerf_vec3 c, kerf_vec3 d) {
    kerf_blade blade;
    assert_true(kerf_blade_make((const kerf_vec3[]){a, b, c, d}, 4, &blade));
    return blade;
}

/* Level, facing up, and reaching well past a shape that is 1 m deep. */
static kerf_blade swipe(double y, double from_x, double to_x) {
    return blade_of(vec3(from_x, y, -2), vec3(from_x, y, 3), vec3(to_x, y, 3), vec3(to_x, y, -2));
}

static kerf_blade grown(kerf_blade blade, double reach, double width) {
    blade.reach = reach;
    blade.width = width;
    return blade;
}

static bool covers(kerf_blade blade, double x, double y) {
    kerf_swath swath = kerf_blade_swath(&blade);
    return kerf_swath_covers(&swath, vec3(x, y, 0));
}

static kerf_shape *picture(const char *rows) { return test_mesh_shape(test_mesh_extruded(rows)); }

static kerf_cut_outcome outcome_of(test_cut cut) {
    test_cut_free(&cut);
    return cut.outcome;
}

TEST(a_blade_grows_on_every_side_but_a_sharp_tip_stays_short) {
    kerf_blade square = blade_of(vec3(0, 0, 0), vec3(1, 0, 0), vec3(1, 1, 0), vec3(0, 1, 0));
    assert_true(covers(grown(square, 0.5, 0), 1.49, -0.49));
    assert_false(covers(grown(square, 0.5, 0), 1.51, 0.5));
    assert_true(covers(grown(square, -0.4, 0), 0.5, 0.5));
    assert_false(covers(grown(square, -0.4, 0), 0.39, 0.5));
    assert_false(covers(grown(square, -0.6, 0), 0.5, 0.5));
    kerf_blade spike = blade_of(vec3(0, -0.01, 0), vec3(10, 0, 0), vec3(10, 0, 0), vec3(0, 0.01, 0));
    assert_int_equal(spike.corner_count, 3);
    assert_true(covers(grown(spike, 0.5, 0), 10.5, 0));
    assert_false(covers(grown(spike, 0.5, 0), 10.8, 0));
}

TEST(corners_may_cross_or_twist_but_not_lie_on_a_line) {
    kerf_blade crossed = blade_of(vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0), vec3(1, 1, 0));
    assert_true(covers(crossed, 0.05, 0.5) && covers(crossed, 0.5, 0.05));
    kerf_blade twisted = blade_of(vec3(0, 0, 1.1), vec3(1, 0, 0.9), vec3(1, 1, 1.1), vec3(0, 1, 0.9));
    assert_vec3_near(twisted.plane.normal, vec3(0, 0, 1), EXACT);
    assert_near(twisted.plane.offset, 1, EXACT);
    assert_false(kerf_blade_make((const kerf_vec3[]){{0, 0, 0}, {1, 1, 1}, {3, 3, 3}, {2, 2, 2}}, 4, &twisted));
    assert_false(kerf_blade_make((const kerf_vec3[]){{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}, 3, &twisted));
}

TEST(a_notch_in_a_blade_is_not_swept) {
    kerf_blade dart = blade_of(vec3(-4, 0, 0), vec3(0, 2, 0), vec3(4, 0, 0), vec3(0, 4, 0));
    assert_true(covers(dart, 0, 3) && covers(dart, -2, 1.5) && covers(dart, 2, 1.5));
    assert_false(covers(dart, 0, 1.5));
    kerf_swath swath = kerf_blade_swath(&dart);
    kerf_stretch stretches[2];
    assert_int_equal(kerf_swath_stretches(&swath, vec3(-5, 1, 0), vec3(5, 1, 0), stretches), 2);
    assert_vec3_near(vec3(stretches[0].from, stretches[0].to, stretches[1].from), vec3(0.2, 0.3, 0.7), EXACT);
    kerf_shape *slab = test_mesh_shape(test_mesh_box(vec3(-5, -1, -1), vec3(5, 5, 1)));
    assert_pieces(cut_with_blade(slab, grown(dart, 0, 0.5), 1), 1e-4, 120 - 8 * 0.5);
    kerf_shape_release(slab);
}

TEST(only_the_prongs_that_are_swept_come_off) {
    kerf_shape *fork = picture("#.#.#/#####");
    test_cut cut = cut_with_blade(fork, swipe(1.5, -1, 3.5), 1);
    assert_mass_is_kept(fork, &cut, 5);
    for (size_t i = 0; i < cut.pieces.count; i++) {
        const kerf_piece *piece = &cut.pieces.items[i];
        bool base = piece->shape->volume > 1;
        assert_int_equal(piece->in_front, !base);
        assert_near(area_of(piece->shape, true), base ? 2 : 1, EXACT);
        if (base) assert_above(height_over_hulls(piece->shape, vec3_sub(vec3(0.5, 1.6, 0.5), piece->origin)), 0.09);
        if (base) assert_below(height_over_hulls(piece->shape, vec3_sub(vec3(4.5, 1.9, 0.5), piece->origin)), 0);
    }
    assert_pieces(cut, EXACT, 0.5, 0.5, 7);
    assert_pieces(cut_with_blade(fork, swipe(1.5, -1, 2.9), 1), EXACT, 0.5, 7.5);
    assert_pieces(cut_with_blade(fork, swipe(1.5, 2, 3), 1), EXACT, 0.5, 7.5);
    assert_pieces(cut_with_blade(fork, grown(swipe(1.5, 2.2, 2.8), 0.25, 0), 1), EXACT, 0.5, 7.5);
    assert_pieces(cut_with_blade(fork, swipe(1, -1, 1.5), 1), EXACT, 1, 7);
    assert_int_equal(outcome_of(cut_with_blade(fork, swipe(1.5, 0.1, 2.9), 1)), KERF_CUT_MISSED);
    assert_int_equal(outcome_of(cut_with_blade(fork, grown(swipe(1.5, -1, 1.2), -0.3, 0), 1)), KERF_CUT_MISSED);
    kerf_shape_release(fork);
}

TEST(an_outline_that_parts_nothing_leaves_no_scar) {
    kerf_shape *ring = picture("###.#/#.#.#/#####");
    assert_int_equal(outcome_of(cut_with_blade(ring, swipe(1.5, -1, 1.5), 1)), KERF_CUT_MISSED);
    test_cut cut = cut_with_blade(ring, swipe(1.5, 1.5, 6), 1);
    for (size_t i = 0; i < cut.pieces.count; i++) assert_near(area_of(cut.pieces.items[i].shape, true), 1, EXACT);
    assert_pieces(cut, EXACT, 1.5, 10.5);
    kerf_shape_release(ring);
}

TEST(a_rod_in_a_cup_has_an_outline_of_its_own) {
    bool solid[5 * 2 * 5];
    for (int i = 0; i < 50; i++) solid[i] = i / 5 % 2 == 0 || i % 5 % 4 == 0 || i / 10 % 4 == 0 || i == 27;
    kerf_shape *cup = test_mesh_shape(test_mesh_voxels(solid, 5, 2, 5));
    kerf_blade inner = blade_of(vec3(0.5, 1.5, 0.5), vec3(0.5, 1.5, 4.5), vec3(4.5, 1.5, 4.5), vec3(4.5, 1.5, 0.5));
    assert_pieces(cut_with_blade(cup, inner, 1), EXACT, 0.5, 41.5);
    assert_pieces(cut_with_blade(cup, grown(inner, 0.6, 0), 1), EXACT, 0.5, 8, 33.5);
    kerf_shape_release(cup);
}

/* Of boxes, each given by two corners. The first `hard_count` have a hardness of 5. */
static kerf_shape *boxes(const kerf_bounds *list, size_t count, size_t hard_count) {
    kerf_material hard = kerf_material_default();
    hard.hardness = 5;
    kerf_shape *shapes[8], *all;
    kerf_part_def parts[8];
    for (size_t i = 0; i < count; i++) {
        assert_ok(kerf_shape_box(vec3_sub(list[i].high, list[i].low), &shapes[i], NULL));
        parts[i] =
            (kerf_part_def){shapes[i], bounds_center(list[i]), QUAT_IDENTITY, NULL, i < hard_count ? &hard : NULL};
    }
    assert_ok(kerf_shape_compound(parts, count, &all, NULL));
    for (size_t i = 0; i < count; i++) kerf_shape_release(shapes[i]);
    return all;
}

TEST(a_part_that_is_not_swept_holds_those_that_touch_it) {
    kerf_shape *splinted = boxes((const kerf_bounds[]){{{0, 0, 0}, {1, 2, 1}}, {{1, 0, 0}, {2, 2, 1}}}, 2, 0);
    assert_int_equal(outcome_of(cut_with_blade(splinted, swipe(1, -1, 1.5), 1)), KERF_CUT_MISSED);
    assert_pieces(cut_with_blade(splinted, swipe(0.5, -1, 2.5), 1), EXACT, 1, 3);
    kerf_shape_release(splinted);
}

TEST(a_blade_parts_a_seam_that_it_covers_unless_both_sides_are_hard) {
    const kerf_bounds table[3] = {{{0, 1, 0}, {3, 2, 1}}, {{2, 0, 0}, {3, 1, 1}}, {{0, 0, 0}, {1, 1, 1}}};
    kerf_shape *shape = boxes(table, 3, 2);
    assert_pieces(cut_with_blade(shape, swipe(1, -1, 1.5), 1), EXACT, 1, 4);
    assert_pieces(cut_with_blade(shape, swipe(0.5, -1, 2.5), 1), EXACT, 0.5, 4.5);
    assert_int_equal(outcome_of(cut_with_blade(shape, swipe(1, -1, 0.5), 1)), KERF_CUT_MISSED);
    assert_int_equal(outcome_of(cut_with_blade(shape, swipe(1, 1.5, 4), 1)), KERF_CUT_TOO_HARD);
    assert_int_equal(outcome_of(cut_with_blade(shape, swipe(0.5, -1, 4), 1)), KERF_CUT_TOO_HARD);
    assert_pieces(cut_with_blade(shape, swipe(1, 1.5, 4), 5), EXACT, 1, 4);
    kerf_shape_release(shape);
}

TEST(slots_add_up) {
    kerf_shape *block = picture("##");
    test_cut first = cut_with_blade(block, grown(swipe(0.5, -1, 1), 0, 0.1), 1);
    assert_int_equal(first.outcome, KERF_CUT_CHANGED);
    const kerf_shape *slit = first.pieces.items[0].shape;
    assert_int_equal(outcome_of(cut_with_blade(slit, grown(swipe(0.5, -1, 1), 0, 0.1), 1)), KERF_CUT_MISSED);
    test_cut second = cut_with_blade(slit, grown(swipe(0.5, 1, 3), 0, 0.1), 1);
    assert_int_equal(second.outcome, KERF_CUT_PARTED);
    for (size_t i = 0; i < second.pieces.count; i++)
        assert_int_equal(second.pieces.items[i].in_front, second.pieces.items[i].origin.y > 0.5);
    assert_pieces(second, EXACT, 0.9, 0.9);
    assert_pieces(first, EXACT, 1.9);
    assert_pieces(
        cut_with_blade(block, grown(kerf_blade_endless(plane_through(vec3(0.5, 0, 0), vec3(1, 0, 0))), 0, 0.2), 1),
        EXACT, 0.4, 1.4);
    assert_int_equal(outcome_of(cut_with_blade(block, grown(swipe(1.05, -1, 3), 0, 0.1), 1)), KERF_CUT_MISSED);
    test_cut all = cut_with_blade(block, grown(swipe(0.5, -1, 3), 0, 1e6), 1);
    assert_true(all.outcome == KERF_CUT_PARTED && !all.pieces.count);
    kerf_shape_release(block);
}

TEST(a_fine_slot_parts_round_parts_that_overlap) {
    kerf_shape *rod, *pair;
    assert_ok(kerf_shape_cylinder(0.5, 2, &rod, NULL));
    const kerf_part_def parts[2] = {{.shape = rod, .rotation = QUAT_IDENTITY},
                                    {rod, {0.8, 0, 0}, QUAT_IDENTITY, NULL, NULL}};
    assert_ok(kerf_shape_compound(parts, 2, &pair, NULL));
    double half = 2 * KERF_PI / 4 * (1 - 0.0005);
    assert_pieces(cut_with_blade(pair, grown(swipe(0, -2, 2), 0, 0.001), 1), 1e-6, half, half);
    kerf_shape_release(pair);
    kerf_shape_release(rod);
}

static void free_a_door(double wall_width) {
    kerf_shape *wall =
        test_mesh_shape(test_mesh_box(vec3(-wall_width / 2, -1, 0), vec3(wall_width / 2, wall_width / 2, 0.2)));
    const kerf_vec3 corners[5] = {{0, 0, 0}, {1, 0, 0}, {1, 2, 0}, {0, 2, 0}, {0, 0, 0}}, depth = {0, 0, 1};
    test_cut cut = {0};
    for (size_t i = 0; i < 4; i++) {
        kerf_blade stroke = blade_of(vec3_sub(corners[i], depth), vec3_add(corners[i], depth),
                                     vec3_add(corners[i + 1], depth), vec3_sub(corners[i + 1], depth));
        test_cut_free(&cut);
        cut = cut_with_blade(wall, grown(stroke, 0, 0.02), 1);
        assert_int_equal(cut.outcome, i < 3 ? KERF_CUT_CHANGED : KERF_CUT_PARTED);
        kerf_shape_release(wall);
        wall = i < 3 ? kerf_shape_retain(cut.pieces.items[0].shape) : NULL;
    }
    assert_int_equal(cut.pieces.count, 2);
    bool door_first = cut.pieces.items[0].shape->volume < 1;
    const kerf_piece *frame = &cut.pieces.items[door_first];
    assert_near(cut.pieces.items[!door_first].shape->volume, 0.98 * 1.98 * 0.2, EXACT);
    for (int i = 0; i < 25; i++) {
        int row = i / 5;
        kerf_vec3 in_the_door = vec3(0.01 + 0.245 * (i % 5), 0.01 + 0.495 * row, 0.1);
        assert_above(height_over_hulls(frame->shape, vec3_sub(in_the_door, frame->origin)), 0.005);
    }
    assert_below((double)frame->shape->convex_count, 32);
    test_cut_free(&cut);
}

TEST(four_strokes_free_a_door_that_fits_through_its_hole) {
    free_a_door(6);
    free_a_door(60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blade_grows_on_every_side_but_a_sharp_tip_stays_short),
        cmocka_unit_test(corners_may_cross_or_twist_but_not_lie_on_a_line),
        cmocka_unit_test(a_notch_in_a_blade_is_not_swept),
        cmocka_unit_test(only_the_prongs_that_are_swept_come_off),
        cmocka_unit_test(an_outline_that_parts_nothing_leaves_no_scar),
        cmocka_unit_test(a_rod_in_a_cup_has_an_outline_of_its_own),
        cmocka_unit_test(a_part_that_is_not_swept_holds_those_that_touch_it),
        cmocka_unit_test(a_blade_parts_a_seam_that_it_covers_unless_both_sides_are_hard),
        cmocka_unit_test(slots_add_up),
        cmocka_unit_test(a_fine_slot_parts_round_parts_that_overlap),
        cmocka_unit_test(four_strokes_free_a_door_that_fits_through_its_hole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
