/* Grabs of soft bodies: where they bring them, with what force, and what they outlast. */
#include "measures.h"

static const uint32_t first[] = {0};

static void grab(kerf_world *world, kerf_id body, kerf_vec3 point, kerf_vec3 goal, double max_force) {
    assert_ok(kerf_body_grab(world, &(kerf_grab_def){body, 0, &point, goal, max_force}, NULL));
}

static kerf_joint_state only_grab(const kerf_world *world) {
    kerf_joint_state state;
    assert_int_equal(kerf_joint_count(world), 1);
    assert_true(kerf_joint_next(world, &(size_t){0}, &state) && state.type == KERF_JOINT_GRAB);
    return state;
}

static double distance_to(const kerf_world *world, kerf_id id, kerf_vec3 point) {
    kerf_soft_hit hit;
    assert_true(kerf_soft_nearest(&kerf_soft_entity_with(world, id)->body, point, 100, &hit));
    return hit.distance;
}

/* Each has matter at (0.2, 0, 0), and is about 0.4 m across. */
static kerf_soft_body_def sample(int kind) {
    if (kind == 0) return sheet_at(0.4, 7, VEC3_ZERO);
    if (kind == 1) return rope_between(vec3(-0.2, 0, 0), vec3(0.2, 0, 0), 8);
    return kind == 2 ? jelly_at(cube_shape(0.4), 3, VEC3_ZERO) : balloon_at(cube_shape(0.4), 3, VEC3_ZERO);
}

TEST(each_kind_hangs_from_the_goal_by_its_weight_and_falls_when_let_go) {
    for (int kind = 0; kind < 4; kind++) {
        kerf_world *world = world_on_earth();
        kerf_id id = add_soft(world, sample(kind));
        kerf_vec3 goal = {1, 2, 0.5}, mean = VEC3_ZERO;
        grab(world, id, vec3(0.2, 0, 0), goal, 0);
        run(world, 120);
        for (int tick = 0; tick < 120; tick++) {
            run(world, 1);
            mean = vec3_add_scaled(mean, only_grab(world).force, 1.0 / 120);
        }
        assert_vec3_near(only_grab(world).anchor_b, goal, 0.002);
        assert_between(distance_to(world, id, goal), 0, 0.1);
        assert_near(mean.y / total_mass(world), 9.81, 0.5);
        assert_ok(kerf_body_release(world, id, 0, NULL));
        assert_int_equal(kerf_body_release(world, id, 0, NULL), KERF_NOT_FOUND);
        run(world, 60);
        assert_true(extent_of(soft_at(world, 0)).high.y < 0);
        kerf_world_destroy(world);
    }
}

TEST(a_weak_grab_gives_its_force_and_no_more) {
    for (int kind = 0; kind < 4; kind++) {
        kerf_world *world = empty_world();
        grab(world, add_soft(world, sample(kind)), vec3(0.2, 0, 0), vec3(500, 0, 0), 0.5);
        run(world, 30);
        assert_vec3_near(total_momentum(world), vec3(0.25, 0, 0), 0.002);
        kerf_world_destroy(world);
    }
}

TEST(a_holder_feels_the_pull_and_its_going_ends_it) {
    kerf_world *world = empty_world();
    kerf_body_def def = body_at(ball_shape(0.1), 2, 0, 0);
    def.mass = 3;
    kerf_id holder = add(world, def), sheet = add_soft(world, sample(0));
    assert_ok(kerf_body_grab(world, &(kerf_grab_def){.body = sheet, .holder = holder, .goal = {1, 0, 0}}, NULL));
    run(world, 90);
    kerf_body_state state;
    assert_true(kerf_body_get(world, holder, &state));
    assert_near(state.position.x, 1.75, 0.01);
    assert_near(only_grab(world).anchor_b.x, 0.75, 0.01);
    slit_along(world, vec3(1.75, 0, -1), vec3(1.75, 0, 1), kerf_cut_def_default());
    assert_true(kerf_body_get(world, only_grab(world).a, &state) && state.id != holder && state.center.x < 1.75);
    assert_ok(kerf_body_remove(world, state.id, NULL));
    assert_int_equal(kerf_joint_count(world), 0);
    kerf_world_destroy(world);
}

TEST(a_strong_hand_neither_stretches_a_pinned_rope_nor_drags_through_the_floor) {
    kerf_world *world = world_on_earth();
    kerf_body_def floor = body_at(box_shape(20, 0.1, 20), 0, -0.1, 0);
    floor.motion = KERF_STATIC;
    add(world, floor);
    kerf_soft_body_def rope = rope_between(vec3(0, 1, 5), vec3(1, 1, 5), 10);
    rope.pins = first;
    rope.pin_count = 1;
    grab(world, add_soft(world, rope), vec3(1, 1, 5), vec3(4, 1, 5), 1000);
    grab(world, add_soft(world, sheet_at(1, 9, vec3(0, 0.5, 0))), vec3(0, 0.5, 0), vec3(1, -3, 0), 1000);
    for (int tick = 0; tick < 90; tick++) {
        run(world, 1);
        assert_between(extent_of(soft_at(world, 0)).high.x, 0.95, 1.05);
        assert_between(extent_of(soft_at(world, 1)).low.y, -0.05, 0.6);
    }
    kerf_world_destroy(world);
}

TEST(a_grab_stays_with_its_matter_through_cuts_saves_and_rollbacks) {
    for (int kind = 0; kind < 4; kind++) {
        kerf_world *world = empty_world();
        kerf_id id = add_soft(world, sample(kind));
        grab(world, id, vec3(0.2, 0, 0), vec3(0.2, 0, 0), 0);
        slit_along(world, vec3(-0.1, 0, -1), vec3(-0.1, 0, 0), kerf_cut_def_default());
        slit_along(world, vec3(0.03, 0, -1), vec3(0.03, 0, 1), kerf_cut_def_default());
        kerf_id piece = only_grab(world).b;
        assert_int_not_equal(piece, id);
        assert_ok(kerf_body_grab(world, &(kerf_grab_def){.body = piece, .goal = {2, 0, 0}}, NULL));
        run(world, 5);
        kerf_world *twin = twin_of(world, (kerf_execution){.threads = 2});
        kerf_checkpoint *checkpoint = kerf_checkpoint_create();
        kerf_checkpoint_take(checkpoint, twin);
        assert_ok(kerf_joint_remove(twin, only_grab(twin).id, NULL));
        assert_true(kerf_world_hash(twin) != kerf_world_hash(world));
        run(twin, 3);
        kerf_world_roll_back(twin, checkpoint);
        run(world, 60);
        run(twin, 60);
        assert_same_saves(world, twin);
        assert_between(distance_to(world, piece, vec3(2, 0, 0)), 0, 0.1);
        assert_ok(kerf_soft_body_remove(world, piece, NULL));
        assert_int_equal(kerf_joint_count(world), 0);
        kerf_checkpoint_destroy(checkpoint);
        kerf_world_destroy(twin);
        kerf_world_destroy(world);
    }
}

TEST(a_grab_tears_a_piece_off_and_keeps_it) {
    kerf_world *world = empty_world();
    kerf_soft_body_def def = sheet_at(1, 9, VEC3_ZERO);
    def.attachments = &(kerf_attachment_def){.selection = {.center = {-0.5, 0, 0}, .size = {0.1, 1, 2}}};
    def.attachment_count = 1;
    def.stretch = 200;
    def.tear_strain = 0.2;
    kerf_id id = add_soft(world, def);
    grab(world, id, vec3(0.5, 0, 0), vec3(3, 0, 0), 500);
    run(world, 120);
    assert_int_not_equal(only_grab(world).b, id);
    assert_between(distance_to(world, only_grab(world).b, vec3(3, 0, 0)), 0, 0.15);
    kerf_world_destroy(world);
}

TEST(grabs_are_listed_among_the_joints_by_id_and_refuse_what_joints_do) {
    kerf_world *world = empty_world();
    kerf_id soft = add_soft(world, sample(1)), bodies[2];
    for (int i = 0; i < 2; i++) bodies[i] = add(world, body_at(ball_shape(0.1), 2 + i, 0, 0));
    for (int i = 0; i < 2; i++) {
        assert_ok(kerf_body_grab(world, &(kerf_grab_def){.body = soft, .holder = bodies[i]}, NULL));
        assert_ok(kerf_body_grab(world, &(kerf_grab_def){.body = bodies[i]}, NULL));
    }
    kerf_id last = bodies[1];
    kerf_joint_state state;
    for (size_t cursor = 0; kerf_joint_next(world, &cursor, &state);) assert_int_equal(state.id, ++last);
    assert_true(last == 7 && kerf_joint_count(world) == 4 && kerf_joint_get(world, 6, &state) && state.b == soft);
    assert_int_equal(kerf_joint_set(world, 6, &(kerf_joint_change){0}, NULL), KERF_INVALID);
    assert_int_equal(kerf_body_grab(world, &(kerf_grab_def){.body = soft, .holder = soft}, NULL), KERF_NOT_FOUND);
    assert_int_equal(kerf_body_grab(world, &(kerf_grab_def){.body = soft, .max_force = -1}, NULL), KERF_INVALID);
    assert_int_equal(kerf_body_grab(world, &(kerf_grab_def){.body = soft, .goal.x = NAN}, NULL), KERF_INVALID);
    kerf_world_destroy(world);
}

TEST(any_force_and_goal_leave_a_world_that_restores) {
    random_stream random = {.seed = 5};
    for (int round = 0; round < 12; round++) {
        kerf_world *world = world_on_earth();
        kerf_soft_body_def def = sample(round % 4);
        def.tear_strain = round % 3 * 0.3;
        kerf_id id = add_soft(world, def);
        double reach = pow(10, random_between(&random, -1, 6)), force = pow(10, random_between(&random, -3, 20));
        grab(world, id, vec3(0.2, 0, 0), vec3(reach, reach, 0), force);
        run(world, 15);
        if (kerf_joint_count(world)) assert_true(vec3_length(only_grab(world).force) <= force * 1.000001);
        kerf_world_destroy(restored(world));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_hangs_from_the_goal_by_its_weight_and_falls_when_let_go),
        cmocka_unit_test(a_weak_grab_gives_its_force_and_no_more),
        cmocka_unit_test(a_holder_feels_the_pull_and_its_going_ends_it),
        cmocka_unit_test(a_strong_hand_neither_stretches_a_pinned_rope_nor_drags_through_the_floor),
        cmocka_unit_test(a_grab_stays_with_its_matter_through_cuts_saves_and_rollbacks),
        cmocka_unit_test(a_grab_tears_a_piece_off_and_keeps_it),
        cmocka_unit_test(grabs_are_listed_among_the_joints_by_id_and_refuse_what_joints_do),
        cmocka_unit_test(any_force_and_goal_leave_a_world_that_restores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
