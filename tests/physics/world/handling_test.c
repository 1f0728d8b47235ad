/* What a game does with bodies besides joining them: ragdolls, posing, grabbing, locks and contact events. */
#include "support/check.h"
#include "support/figures.h"
#include "support/measures.h"

#define G 9.81

static void set_motion(kerf_world *world, kerf_id id, kerf_motion motion) {
    assert_ok(kerf_body_set(world, id, &(kerf_body_change){.motion = &motion}, NULL));
}

TEST(a_ragdoll_takes_a_blow_in_one_piece_and_comes_to_rest) {
    random_stream random = {.seed = 1};
    for (int trial = 0; trial < 10; trial++) {
        kerf_world *world = world_on_earth();
        add(world, floor_def());
        ragdoll doll = add_ragdoll(world, vec3(0, 1, 0));
        kerf_vec3 blow = random_vector(&random, -60 * trial - 10, 60 * trial + 10);
        assert_ok(kerf_body_impulse(world, doll.torso, blow, &(kerf_vec3){0.1, 2.4, 0}, NULL));
        for (int tick = 0; tick < 900; tick++) {
            kerf_world_step(world);
            kerf_joint_state joint;
            for (size_t cursor = 0; kerf_joint_next(world, &cursor, &joint);)
                assert_vec3_near(joint.anchor_a, joint.anchor_b, 0.04);
        }
        assert_below(state_of(world, doll.head).position.y, 0.9);
        assert_int_equal(totals_of(world).awake, 0);
        kerf_world_destroy(world);
    }
}

TEST(a_hit_box_glides_to_its_pose_and_stops) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(capsule_shape(0.1, 0.5), 0, 0, 0);
    def.motion = KERF_KINEMATIC;
    kerf_posed_part part = {add(world, def), {1, 0, 0}, turn_about(vec3(1, 0, 0), 1)};
    kerf_pose_def pose = kerf_pose_def_default();
    pose.position = vec3(0, 2, 0);
    pose.rotation = turn_about(vec3(0, 1, 0), KERF_PI / 2);
    pose.parts = &part;
    pose.part_count = 1;
    pose.ticks = 4;
    assert_ok(kerf_world_pose(world, &pose, NULL));
    run(world, 2);
    assert_vec3_near(state_of(world, part.body).position, vec3(0, 1, -0.5), 1e-6);
    run(world, 20);
    assert_vec3_near(state_of(world, part.body).position, vec3(0, 2, -1), 1e-6);
    assert_near(quat_dot(state_of(world, part.body).rotation, quat_multiply(pose.rotation, part.rotation)), 1, 1e-9);
    assert_false(state_of(world, part.body).awake);

    set_motion(world, part.body, KERF_DYNAMIC);
    run(world, 60);
    assert_near(state_of(world, part.body).velocity.y, -G, 1e-3);
    kerf_world_destroy(world);
}

TEST(motors_hold_a_pose_as_far_as_their_force_allows) {
    for (int weak = 0; weak < 2; weak++) {
        kerf_world *world = world_on_earth();
        ragdoll doll = add_ragdoll(world, VEC3_ZERO);
        set_motion(world, doll.torso, KERF_KINEMATIC);
        const kerf_posed_part parts[] = {{.body = doll.upper[0], .rotation = turn_about(vec3(1, 0, 0), -1.5)},
                                         {.body = doll.lower[0], .rotation = turn_about(vec3(1, 0, 0), -2.5)}};
        kerf_pose_def pose = kerf_pose_def_default();
        pose.parts = parts;
        pose.part_count = 2;
        pose.max_force = weak ? 2 : 0;
        assert_ok(kerf_world_pose(world, &pose, NULL));
        run(world, 120);
        for (size_t i = 0; i < 2; i++) {
            double off =
                2 * acos(real_min(fabs(quat_dot(state_of(world, parts[i].body).rotation, parts[i].rotation)), 1));
            assert_between(off, weak ? 0.5 : 0, weak ? KERF_PI : 0.08);
        }
        kerf_world_destroy(world);
    }
}

TEST(a_grab_brings_a_body_to_its_goal_with_a_limited_force) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id crate = add(world, body_at(cube_shape(0.5), 0, 0.25, 0));
    run(world, 60);
    kerf_grab_def grab = {.body = crate, .goal = {0, 5, 0}, .max_force = 0.9 * 125 * G};
    assert_ok(kerf_body_grab(world, &grab, NULL));
    run(world, 60);
    assert_near(state_of(world, crate).position.y, 0.25, 0.001);
    grab.max_force = 2 * 125 * G;
    assert_ok(kerf_body_grab(world, &grab, NULL));
    run(world, 20);
    assert_near(state_of(world, crate).velocity.y, G / 3, 0.05);
    for (int tick = 0; tick < 120; tick++) {
        kerf_world_step(world);
        assert_below(state_of(world, crate).position.y, 5.01);
    }
    assert_vec3_near(state_of(world, crate).position, grab.goal, 0.002);
    assert_ok(kerf_body_release(world, crate, 0, NULL));
    assert_int_equal(kerf_body_release(world, crate, 0, NULL), KERF_NOT_FOUND);
    run(world, 30);
    assert_near(state_of(world, crate).velocity.y, -G / 2, 0.01);
    kerf_world_destroy(world);
}

TEST(a_holder_carries_what_it_holds) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(ball_shape(0.3), 0, 0, 0);
    def.motion = KERF_KINEMATIC;
    def.velocity.x = 2;
    kerf_id hand = add(world, def), crate = add(world, body_at(cube_shape(0.5), 0, 0, 2));
    assert_ok(kerf_body_grab(world, &(kerf_grab_def){crate, hand, &(kerf_vec3){0.25, 0, 2}, {0, 0, 1}, 0}, NULL));
    run(world, 240);
    assert_vec3_near(state_of(world, crate).position, vec3(8, -0.25, 1), 0.01);
    kerf_world_destroy(world);
}

TEST(locked_bodies_keep_to_their_plane_and_still_roll) {
    random_stream random = {.seed = 2};
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    for (int i = 0; i < 30; i++) {
        kerf_body_def def =
            body_at(i ? any_shape(&random, 0.5) : ball_shape(0.5), i ? 0.4 * (i % 3) : 40, 0.5 + 1.1 * i, 0.01 * i);
        def.lock = KERF_LOCK_Z | KERF_LOCK_RX | KERF_LOCK_RY;
        def.rotation = random_rotation(&random);
        def.velocity = vec3(i ? 0 : 7, i % 4 == 1 ? -60 : 0, 3);
        def.material.restitution = i % 2 * 0.4;
        add(world, def);
    }
    run(world, 25);
    assert_near(state_of(world, 2).velocity.x, 7 * 5.0 / 7, 0.01);
    run(world, 215);
    for (int i = 0; i < 30; i++) {
        kerf_body_state body = state_of(world, (kerf_id)i + 2);
        assert_near(body.center.z, 0.01 * i + quat_rotate(body.rotation, kerf_shape_mass(body.shape, 1).center).z,
                    1e-9);
        assert_true(body.velocity.z == 0 && body.angular_velocity.x == 0 && body.angular_velocity.y == 0);
        assert_above(lowest_point(body), -0.01);
    }
    kerf_world_destroy(world);
}

TEST(rolling_resistance_stops_a_ball_where_it_should) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_body_def def = body_at(ball_shape(0.25), 0, 0.25, 0);
    def.velocity.x = 2;
    def.angular_velocity.z = -8;
    def.material.rolling_resistance = 0.05;
    kerf_id ball = add(world, def);
    run(world, 480);
    assert_near(state_of(world, ball).position.x, 1.4 * 2 * 2 / (2 * 0.05 * G), 0.03);
    assert_false(state_of(world, ball).awake);
    kerf_world_destroy(world);
}

TEST(a_blow_raises_one_contact_event_and_a_steady_load_none) {
    for (int trial = 0; trial < 6; trial++) {
        kerf_world_def settings = kerf_world_def_default();
        settings.contact_threshold = 300;
        kerf_world *world = world_from(settings);
        kerf_body_def def = body_at(trial % 2 ? cube_shape(1) : ball_shape(0.5), 3, 0.5, 4);
        double speed = trial < 2 ? 0 : trial < 4 ? 5 : 100;
        def.mass = 1000;
        def.position.y += speed / 100;
        def.velocity.y = -speed;
        kerf_id floor = add(world, floor_def()), body = add(world, def);
        int count = 0;
        for (int tick = 0; tick < 90; tick++) {
            kerf_world_step(world);
            for (size_t i = 0; i < kerf_event_count(world); i++) {
                kerf_event event = kerf_event_at(world, i);
                if (event.type != KERF_EVENT_CONTACT) continue;
                count++;
                assert_true(event.body == floor && event.other == body);
                assert_vec3_near(event.point, vec3(3, 0, 4), 0.01);
                assert_vec3_near(event.normal, vec3(0, 1, 0), 1e-6);
                assert_near(event.impulse, 1000 * speed, 200);
            }
        }
        assert_int_equal(count, speed > 0);
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ragdoll_takes_a_blow_in_one_piece_and_comes_to_rest),
        cmocka_unit_test(a_hit_box_glides_to_its_pose_and_stops),
        cmocka_unit_test(motors_hold_a_pose_as_far_as_their_force_allows),
        cmocka_unit_test(a_grab_brings_a_body_to_its_goal_with_a_limited_force),
        cmocka_unit_test(a_holder_carries_what_it_holds),
        cmocka_unit_test(locked_bodies_keep_to_their_plane_and_still_roll),
        cmocka_unit_test(rolling_resistance_stops_a_ball_where_it_should),
        cmocka_unit_test(a_blow_raises_one_contact_event_and_a_steady_load_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
