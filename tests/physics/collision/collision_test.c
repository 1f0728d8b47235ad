/* Distances, patches and the tree of boxes, against brute force and plain geometry. */
#include "collision/box_tree.h"
#include "collision/contact.h"
#include "collision/triangle.h"
#include "support/check.h"
#include "support/worlds.h"

static kerf_shape *any_convex(random_stream *random) {
    for (;;) {
        kerf_shape *shape = any_shape(random, 1);
        if (shape->convex_count == 1) return shape;
        kerf_shape_release(shape);
    }
}

/* The distance is the widest gap along any axis. So it must be the gap along its own normal, and no other axis may
 * give more: at all if the two are apart, and nearby if they overlap. */
TEST(no_axis_separates_better_than_the_one_found) {
    random_stream random = {.seed = 1};
    int overlapping = 0;
    for (int trial = 0; trial < 3000; trial++) {
        kerf_shape *one = any_convex(&random), *other = any_convex(&random);
        kerf_placed placed_a = kerf_place(one, (kerf_pose){VEC3_ZERO, random_rotation(&random)});
        kerf_vec3 offset = random_vector(&random, -1.2, 1.2);
        kerf_placed placed_b = kerf_place(other, (kerf_pose){offset, random_rotation(&random)});
        kerf_collider a, b;
        kerf_collider_make(&a, &placed_a, 0);
        kerf_collider_make(&b, &placed_b, 0);
        kerf_separation found = kerf_separate(&a, &b, VEC3_ZERO, HUGE_VAL);
        assert_near(kerf_gap_along(&a, &b, found.normal), found.distance, 1e-4);
        overlapping += found.distance < 0;
        for (int k = 0; k < 20 && found.distance > -0.05; k++) {
            kerf_vec3 axis =
                vec3_add_scaled(found.normal, random_direction(&random), found.distance > 0 ? 0.05 * k : 0.002);
            assert_below(kerf_gap_along(&a, &b, vec3_normalize(axis)), found.distance + 1e-4);
        }
        kerf_shape_release(one);
        kerf_shape_release(other);
    }
    assert_between(overlapping, 300, 2700);
}

static kerf_placed anywhere_near(kerf_shape *shape, random_stream *random, double reach) {
    kerf_vec3 offset = random_vector(random, -reach, reach);
    return kerf_place(shape, (kerf_pose){offset, random_rotation(random)});
}

TEST(any_witness_leads_to_the_same_distance) {
    random_stream random = {.seed = 2};
    for (int trial = 0; trial < 1000; trial++) {
        kerf_shape *one = any_convex(&random), *other = any_convex(&random);
        kerf_placed placed_a = anywhere_near(one, &random, 1), placed_b = anywhere_near(other, &random, 2);
        kerf_collider a, b;
        kerf_collider_make(&a, &placed_a, 0);
        kerf_collider_make(&b, &placed_b, 0);
        kerf_witness witness = {.count = (uint8_t)(trial % 5)};
        for (size_t k = 0; k < 3; k++) {
            witness.of_a[k] = (uint8_t)random_between(&random, 0, trial % 7 ? 8 : 255);
            witness.of_b[k] = (uint8_t)random_between(&random, 0, 1 + trial % 8);
        }
        double distance = kerf_separate(&a, &b, VEC3_ZERO, HUGE_VAL).distance;
        for (int again = 0; again < 2 && distance > 0; again++)
            assert_near(kerf_separate_again(&a, &b, VEC3_ZERO, HUGE_VAL, &witness).distance, distance, 1e-5);
        kerf_shape_release(one);
        kerf_shape_release(other);
    }
}

TEST(a_triangles_short_cuts_find_the_distance_or_show_a_clear_path) {
    const double margin = 0.05;
    random_stream random = {.seed = 3};
    int touching = 0, clear = 0;
    for (int trial = 0; trial < 2000; trial++) {
        kerf_shape *shape = any_convex(&random);
        kerf_placed placed = anywhere_near(shape, &random, 1);
        kerf_collider b, a = {.core = KERF_CORE_TRIANGLE};
        kerf_collider_make(&b, &placed, 0);
        for (size_t k = 0; k < 3; k++) a.corners[k] = random_vector(&random, -1, 1);
        a.center = a.corners[0];
        a.axis = vec3_normalize(triangle_normal((kerf_triangle){a.corners[0], a.corners[1], a.corners[2]}));
        kerf_vec3 side = vec3_dot(a.axis, vec3_sub(b.center, a.center)) < 0 ? vec3_negate(a.axis) : a.axis;
        kerf_vec3 path = random_vector(&random, -0.2, 0.2);
        kerf_separation found;
        kerf_witness witness;
        bool settled = kerf_triangle_separates(&a, &b, side, &(kerf_leeway){path, margin, 1}, &found, &witness);
        double distance = kerf_separate(&a, &b, side, HUGE_VAL).distance;
        if (!settled && distance > 0)
            assert_near(kerf_separate_again(&a, &b, side, HUGE_VAL, &witness).distance, distance, 1e-5);
        if (settled && found.distance + real_min(vec3_dot(path, found.normal), 0) > margin) {
            clear++;
            b.center = vec3_add_scaled(b.center, path, random_between(&random, 0, 1));
            assert_above(kerf_separate(&a, &b, side, HUGE_VAL).distance, margin - 1e-5);
        } else if (settled && distance > -0.02) {
            touching++;
            assert_near(found.distance, distance, 1e-5);
        }
        kerf_shape_release(shape);
    }
    assert_above(touching, 20);
    assert_above(clear, 50);
}

TEST(a_turned_convex_touches_each_side_of_its_bounds) {
    random_stream random = {.seed = 4};
    for (int trial = 0; trial < 300; trial++) {
        kerf_shape *shape = any_convex(&random);
        kerf_placed placed = anywhere_near(shape, &random, 100), frame = kerf_place(shape, POSE_IDENTITY);
        kerf_collider collider;
        kerf_collider_make(&collider, &placed, 0);
        const kerf_bounds both[] = {kerf_turned_convex_bounds(shape->convexes, &placed.rotation, placed.origin),
                                    kerf_collider_bounds_in(&collider, &frame)};
        for (int k = 0; k < 6; k++) {
            kerf_vec3 axis = vec3(k % 3 == 0, k % 3 == 1, k % 3 == 2);
            assert_near(vec3_dot(both[k / 3].high, axis),
                        vec3_dot(kerf_support(&collider, axis), axis) + collider.rounding, 1e-5);
            assert_near(vec3_dot(both[k / 3].low, axis),
                        vec3_dot(kerf_support(&collider, vec3_negate(axis)), axis) - collider.rounding, 1e-5);
        }
        kerf_shape_release(shape);
    }
}

static kerf_patch patch_between(kerf_shape *a, kerf_shape *b, kerf_pose pose) {
    kerf_collision_scratch scratch = {0};
    kerf_contact contact;
    kerf_contact_find(&(kerf_contact_query){.a = kerf_place(a, POSE_IDENTITY),
                                            .b = kerf_place(b, pose),
                                            .leeway = {.margin = 0.02, .reach = 0.02}},
                      &scratch, &contact);
    assert_int_equal(contact.count, 1);
    kerf_collision_scratch_free(&scratch);
    kerf_shape_release(a);
    kerf_shape_release(b);
    return contact.patches[0];
}

static void expect_patch(kerf_patch patch, uint32_t count, double gap) {
    assert_vec3_near(patch.normal, vec3(0, 1, 0), 1e-5);
    assert_int_equal(patch.count, count);
    for (uint32_t k = 0; k < count; k++) assert_near(patch.points[k].gap, gap, 1e-6);
}

TEST(patches_have_the_points_that_geometry_gives) {
    kerf_quat lying = turn_about(vec3(0, 0, 1), KERF_PI / 2), on_edge = turn_about(vec3(0, 0, 1), KERF_PI / 4);
    for (int step = -1; step <= 1; step++) {
        double gap = 0.01 * step;
        kerf_vec3 above = {0.2, 1 + gap, 0.1};
        expect_patch(patch_between(cube_shape(1), cube_shape(1), (kerf_pose){above, turn_about(vec3(0, 1, 0), 0.5)}), 4,
                     gap);
        expect_patch(patch_between(box_shape(1e5, 1, 1e5), cylinder_shape(0.3, 1), (kerf_pose){above, QUAT_IDENTITY}),
                     4, gap);
        expect_patch(patch_between(box_shape(1e5, 1, 1e5), cylinder_shape(0.5, 1), (kerf_pose){above, lying}), 2, gap);
        expect_patch(patch_between(cube_shape(1), capsule_shape(0.5, 4), (kerf_pose){above, lying}), 2, gap);
        expect_patch(patch_between(cube_shape(1), ball_shape(0.5), (kerf_pose){above, lying}), 1, gap);
        expect_patch(patch_between(cube_shape(1), cube_shape(sqrt(0.5)), (kerf_pose){above, on_edge}), 2, gap);
        expect_patch(patch_between(box_shape(9, 1, 9), dumbbell_shape(1.25), (kerf_pose){above, QUAT_IDENTITY}), 2,
                     gap);
    }
}

static kerf_box random_box(random_stream *random) {
    kerf_vec3 center = random_vector(random, -20, 20);
    return box_from_bounds(bounds_around(center, random_vector(random, 0, 3)));
}

TEST(the_tree_finds_what_a_scan_finds) {
    enum { BOXES = 400 };
    random_stream random = {.seed = 2};
    kerf_box_tree tree = {0};
    kerf_arena arena = {0};
    kerf_indices found = {0};
    kerf_box_move boxes[BOXES];
    for (uint32_t i = 0; i < BOXES; i++) {
        boxes[i].box = random_box(&random);
        boxes[i].leaf = kerf_box_tree_insert(&tree, boxes[i].box, i);
    }
    for (int round = 0; round < 500; round++) {
        uint32_t replaced = random_below(&random, BOXES), moved = random_below(&random, round % 10 ? 10 : BOXES);
        kerf_box_tree_remove(&tree, boxes[replaced].leaf);
        boxes[replaced].leaf = kerf_box_tree_insert(&tree, boxes[replaced].box, replaced);
        for (uint32_t i = 0; i < moved; i++) boxes[i].box = random_box(&random);
        kerf_box_tree_move(&tree, boxes, moved, &arena);

        kerf_box probe = random_box(&random);
        size_t overlaps = found.count = 0;
        kerf_box_tree_query(&tree, probe, &found);
        for (size_t i = 0; i < BOXES; i++) overlaps += box_overlap(&probe, &boxes[i].box);
        assert_int_equal(found.count, overlaps);
        for (size_t i = 0; i < found.count; i++) assert_true(box_overlap(&probe, &boxes[found.items[i]].box));
    }
    kerf_array_free(found);
    kerf_arena_free(&arena);
    kerf_box_tree_free(&tree);
}

TEST(the_tree_stays_shallow_when_boxes_come_in_a_row_or_all_alike) {
    for (int spacing = 0; spacing < 2; spacing++) {
        kerf_box_tree tree = {0};
        for (uint32_t i = 0; i < 20000; i++)
            kerf_box_tree_insert(&tree,
                                 box_from_bounds(bounds_around(vec3((double)i * spacing, 0, 0), vec3_splat(0.4))), i);
        assert_below(tree.nodes.items[tree.root].height, 40);
        kerf_box_tree_free(&tree);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_axis_separates_better_than_the_one_found),
        cmocka_unit_test(any_witness_leads_to_the_same_distance),
        cmocka_unit_test(a_triangles_short_cuts_find_the_distance_or_show_a_clear_path),
        cmocka_unit_test(a_turned_convex_touches_each_side_of_its_bounds),
        cmocka_unit_test(patches_have_the_points_that_geometry_gives),
        cmocka_unit_test(the_tree_finds_what_a_scan_finds),
        cmocka_unit_test(the_tree_stays_shallow_when_boxes_come_in_a_row_or_all_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
