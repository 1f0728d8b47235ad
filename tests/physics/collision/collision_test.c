/* Distances, patches and the tree of boxes, against brute force and plain geometry. */
#include "collision/box_tree.h"
#include "collision/contact.h"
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

static kerf_patch patch_between(kerf_shape *a, kerf_shape *b, kerf_pose pose) {
    kerf_collision_scratch scratch = {0};
    kerf_contact contact;
    kerf_contact_find(
        &(kerf_contact_query){
            .a = kerf_place(a, POSE_IDENTITY), .b = kerf_place(b, pose), .margin = 0.02, .reach = 0.02},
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
        cmocka_unit_test(patches_have_the_points_that_geometry_gives),
        cmocka_unit_test(the_tree_finds_what_a_scan_finds),
        cmocka_unit_test(the_tree_stays_shallow_when_boxes_come_in_a_row_or_all_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
