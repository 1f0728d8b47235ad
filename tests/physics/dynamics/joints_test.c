/* Joints, their limits, motors, springs and strength, against textbook values and at any mass. */
#include "support/check.h"
#include "support/figures.h"
#include "support/measures.h"

#define G 9.81

static const double masses[] = {0.001, 1, 1e6};
#define EACH_MASS(mass) for (const double *mass = masses; mass < masses + 3; mass++)

static kerf_id add_weighing(kerf_world *world, kerf_body_def def, double mass) {
    def.mass = mass;
    return add(world, def);
}

static double coordinate_of(const kerf_world *world, kerf_id joint) { return joint_state(world, joint).coordinate; }

/* The mean time between the moments at which the joint's coordinate, or else the body's x, falls through a level. */
static double period_of(kerf_world *world, kerf_id joint, kerf_id body, double level, int ticks) {
    double before = 0, first = 0, last = 0, count = 0;
    for (int tick = 0; tick < ticks; tick++) {
        kerf_world_step(world);
        double now = (joint ? coordinate_of(world, joint) : state_of(world, body).position.x) - level;
        if (before > 0 && now <= 0) {
            last = tick + before / (before - now);
            if (count++ == 0) first = last;
        }
        before = now;
    }
    return (last - first) / (count - 1) / 60;
}

TEST(a_pendulum_keeps_time_and_length_on_any_joint) {
    static const kerf_joint_type types[] = {KERF_JOINT_BALL, KERF_JOINT_HINGE, KERF_JOINT_DISTANCE};
    EACH_MASS (mass) {
        for (size_t i = 0; i < 3; i++) {
            kerf_world *world = world_on_earth();
            kerf_id bob = add_weighing(world, body_at(ball_shape(0.02), 2 * sin(0.1), -2 * cos(0.1), 0), *mass);
            kerf_joint_def def = joint_at(types[i], 0, bob, VEC3_ZERO, vec3(0, 0, 1));
            def.anchor_b = state_of(world, bob).position;
            join(world, def);
            assert_near(period_of(world, 0, bob, 0, 900), 2 * KERF_PI * sqrt(2 / G) * (1 + 0.01 / 16), 0.003);
            assert_near(vec3_length(state_of(world, bob).position), 2, 0.001);
            kerf_world_destroy(world);
        }
    }
}

TEST(a_wide_swing_keeps_its_energy) {
    kerf_world *world = world_on_earth();
    kerf_id rod = add_weighing(world, body_at(box_shape(2, 0.1, 0.1), 1, 0, 0), 1);
    join(world, joint_at(KERF_JOINT_HINGE, 0, rod, VEC3_ZERO, vec3(0, 0, 1)));
    run(world, 600);
    assert_near(totals_of(world).energy, 0, 0.03 * G);
    kerf_world_destroy(world);
}

TEST(a_chain_holds_a_heavy_load) {
    for (int ratio = 1; ratio <= 1000; ratio *= 10) {
        kerf_world *world = world_on_earth();
        kerf_id link = 0;
        for (int i = 1; i <= 20; i++) {
            kerf_id above = link;
            link = add_weighing(world, body_at(ball_shape(0.1), 0, -0.25 * i, 0), i == 20 ? ratio : 1);
            join(world, joint_at(KERF_JOINT_BALL, above, link, vec3(0, 0.125 - 0.25 * i, 0), vec3(0, 1, 0)));
        }
        assert_ok(kerf_body_impulse(world, link, vec3(ratio, 0, 0), NULL, NULL));
        run(world, 300);
        assert_near(vec3_distance(state_of(world, link).position, vec3(0, -0.125, 0)), 4.875, 0.025);
        kerf_world_destroy(world);
    }
}

TEST(joined_bodies_keep_their_momentum) {
    random_stream random = {.seed = 1};
    for (int trial = 0; trial < 36; trial++) {
        kerf_world *world = world_in_space();
        for (int i = 0; i < 2; i++) {
            kerf_body_def def = body_at(any_shape(&random, 0.5), i, 0, 0);
            def.velocity = random_vector(&random, -1, 1);
            def.angular_velocity = random_vector(&random, -2, 2);
            add(world, def);
        }
        kerf_joint_def def = joint_at((kerf_joint_type)(trial % 6), 1, 2, vec3(0.5, 0.1, 0), vec3(1, 0.3, 0.2));
        def.anchor_b = vec3(1, 0, 0.2);
        totals before = totals_of(world);
        kerf_joint_state joint = joint_state(world, join(world, def));
        run(world, 120);
        assert_vec3_near(totals_of(world).momentum, before.momentum, 1e-5 * before.mass);
        assert_vec3_near(totals_of(world).angular_momentum, before.angular_momentum, 0.01 * before.mass);
        assert_below(totals_of(world).energy, 1.01 * before.energy);
        joint = joint_state(world, joint.id);
        if (def.type != KERF_JOINT_SLIDER)
            assert_near(vec3_distance(joint.anchor_a, joint.anchor_b),
                        joint.type == KERF_JOINT_DISTANCE ? sqrt(0.3) : 0, 0.002);
        kerf_world_destroy(world);
    }
}

TEST(swinging_chains_of_any_joint_gain_no_energy) {
    for (uint64_t trial = 0; trial < 6 * 4 * 3; trial++) {
        random_stream random = {.seed = trial};
        kerf_world *world = world_on_earth();
        kerf_joint_type type = (kerf_joint_type)(trial % 6);
        uint64_t variant = type == KERF_JOINT_FIXED ? 0 : trial / 6 % 4;
        kerf_vec3 anchor = VEC3_ZERO;
        for (kerf_id above = 0, links = 0; links <= trial / 24; links++) {
            kerf_vec3 arm = vec3_scale(random_direction(&random), 0.3), size = random_vector(&random, 0.1, 0.5),
                      center = vec3_add(anchor, arm);
            kerf_body_def def = body_at(box_shape(size.x, size.y, size.z), center.x, center.y, center.z);
            def.collides_with = 0;
            def.lock = variant == 3 ? KERF_LOCK_Z | KERF_LOCK_RX | KERF_LOCK_RY : 0;
            kerf_vec3 axis = variant == 3 && type == KERF_JOINT_HINGE ? vec3(0, 0, 1) : random_direction(&random);
            kerf_joint_def joint = joint_at(type, above, add(world, def), anchor, axis);
            joint.anchor_b = center;
            joint.spring.frequency = variant == 2 ? 3 : 0;
            if (variant == 1 || type == KERF_JOINT_SLIDER)
                joint = limited(joint, type == KERF_JOINT_DISTANCE ? 0 : -0.5, 0.5);
            join(world, joint);
            above = joint.b;
            anchor = vec3_add(center, arm);
        }
        totals start = totals_of(world);
        for (int round = 0; round < 30; round++) {
            run(world, 10);
            assert_below(totals_of(world).energy, start.energy + 0.05 * start.mass * G);
        }
        kerf_world_destroy(world);
    }
}

TEST(a_motor_drives_a_door_through_whole_turns_to_its_limit) {
    EACH_MASS (mass) {
        kerf_world *world = world_on_earth();
        kerf_id door = add_weighing(world, body_at(box_shape(1, 2, 0.05), 0.5, 0, 0), *mass);
        kerf_joint_def def = joint_at(KERF_JOINT_HINGE, 0, door, VEC3_ZERO, vec3(0, 1, 0));
        def.motor = (kerf_motor){4, *mass};
        kerf_id hinge = join(world, limited(def, -1, 8));
        run(world, 30);
        assert_near(state_of(world, door).angular_velocity.y, 0.5 * 3, 0.01); /* the torque over m L² / 3 */
        run(world, 90);
        assert_near(state_of(world, door).angular_velocity.y, 4, 0.005);
        run(world, 90);
        assert_near(coordinate_of(world, hinge), 8, 0.002);
        assert_ok(kerf_joint_set(world, hinge, &(kerf_joint_change){.motor = &(kerf_motor){-9, 50 * *mass}}, NULL));
        run(world, 90);
        assert_near(coordinate_of(world, hinge), -1, 0.005);
        kerf_world_destroy(world);
    }
}

TEST(a_spring_has_its_frequency_or_its_stiffness) {
    EACH_MASS (mass) {
        kerf_world *world = world_on_earth();
        kerf_id door = add_weighing(world, body_at(box_shape(1, 2, 0.05), 0.5, 0, 0), *mass);
        kerf_id load = add_weighing(world, body_at(cube_shape(1), 5, 0, 0), *mass);
        kerf_joint_def hinge = joint_at(KERF_JOINT_HINGE, 0, door, VEC3_ZERO, vec3(0, 1, 0));
        kerf_joint_def slider = joint_at(KERF_JOINT_SLIDER, 0, load, vec3(5, 0, 0), vec3(0, 1, 0));
        hinge.spring = (kerf_spring){.frequency = 2, .target = 0.3};
        slider.spring = (kerf_spring){.stiffness = 100 * *mass, .damping = 20 * *mass};
        kerf_id swinging = join(world, hinge), sagging = join(world, slider);
        assert_near(period_of(world, swinging, 0, 0.3, 300), 0.5, 0.002);
        assert_near(coordinate_of(world, sagging), -G / 100, 0.001);
        kerf_world_destroy(world);
    }
}

TEST(a_rope_is_slack_until_it_is_taut) {
    kerf_world *world = world_on_earth();
    kerf_id load = add(world, body_at(cube_shape(0.3), 0, -1, 0));
    kerf_joint_def def = joint_at(KERF_JOINT_DISTANCE, 0, load, VEC3_ZERO, vec3(1, 0, 0));
    def.anchor_b = vec3(0, -1, 0);
    kerf_id rope = join(world, limited(def, 0, 3));
    run(world, 30);
    assert_near(state_of(world, load).velocity.y, -G / 2, 1e-4);
    run(world, 90);
    assert_near(coordinate_of(world, rope), 3, 0.001);
    assert_near(joint_state(world, rope).force.y, 27 * G, 0.1);
    assert_false(state_of(world, load).awake);
    kerf_world_destroy(world);
}

TEST(a_ball_joint_keeps_to_its_cone_and_twist) {
    random_stream random = {.seed = 2};
    kerf_world *world = world_in_space();
    kerf_id limb = add_weighing(world, body_at(capsule_shape(0.06, 0.5), 0, -0.25, 0), 1);
    kerf_joint_def def = joint_at(KERF_JOINT_BALL, 0, limb, VEC3_ZERO, vec3(0, -1, 0));
    def.cone = 0.7;
    kerf_id shoulder = join(world, limited(def, -0.2, 0.5));
    double widest = 0, most = 0, least = 0;
    for (int tick = 0; tick < 1200; tick++) {
        kerf_vec3 spin = random_vector(&random, -8, 8);
        if (tick % 20 == 0) assert_ok(kerf_body_set(world, limb, &(kerf_body_change){.angular_velocity = &spin}, NULL));
        kerf_world_step(world);
        widest = real_max(widest, acos(quat_rotate(state_of(world, limb).rotation, vec3(0, 1, 0)).y));
        most = real_max(most, coordinate_of(world, shoulder));
        least = real_min(least, coordinate_of(world, shoulder));
    }
    assert_near(widest, 0.7, 0.01);
    assert_near(most, 0.5, 0.01);
    assert_near(least, -0.2, 0.01);
    kerf_world_destroy(world);
}

TEST(a_fixed_joint_holds_a_beam_level_and_reports_its_moment) {
    kerf_world *world = world_on_earth();
    kerf_id beam = add_weighing(world, body_at(box_shape(4, 0.2, 0.2), 2, 0, 0), 10);
    kerf_id weld = join(world, joint_at(KERF_JOINT_FIXED, 0, beam, VEC3_ZERO, vec3(1, 0, 0)));
    run(world, 60);
    assert_vec3_near(state_of(world, beam).position, vec3(2, 0, 0), 0.001);
    assert_vec3_near(joint_state(world, weld).force, vec3(0, 10 * G, 0), 0.1);
    assert_vec3_near(joint_state(world, weld).torque, vec3(0, 0, 20 * G), 0.2);
    kerf_world_destroy(world);
}

TEST(a_cart_on_wheel_joints_sags_drives_and_steers) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id cart = add_weighing(world, body_at(box_shape(1.2, 0.3, 2.4), 0, 0.6, 0), 400), wheels[4];
    for (int i = 0; i < 4; i++) {
        kerf_vec3 hub = {i % 2 ? 0.8 : -0.8, 0.3, i < 2 ? 1 : -1};
        kerf_joint_def def =
            joint_at(KERF_JOINT_WHEEL, cart, add_weighing(world, body_at(ball_shape(0.3), hub.x, hub.y, hub.z), 20),
                     hub, vec3(1, 0, 0));
        def.spring = (kerf_spring){.stiffness = 20000, .damping = 2000};
        def.motor = (kerf_motor){5, i < 2 ? 0 : 200};
        wheels[i] = join(world, limited(def, -0.2, 0.2));
    }
    run(world, 240);
    assert_near(state_of(world, cart).velocity.z, 5 * 0.3, 0.01);
    assert_near(coordinate_of(world, wheels[0]) + coordinate_of(world, wheels[2]), 2 * 100 * G / 20000, 0.002);
    for (int i = 0; i < 2; i++)
        assert_ok(kerf_joint_set(world, wheels[i], &(kerf_joint_change){.steer = &(double){0.2}}, NULL));
    for (int i = 2; i < 4; i++)
        assert_ok(
            kerf_joint_set(world, wheels[i], &(kerf_joint_change){.motor = &(kerf_motor){5, i == 2 ? 200 : 0}}, NULL));
    run(world, 120);
    kerf_body_state state = state_of(world, cart);
    assert_near(vec3_length(state.velocity) / state.angular_velocity.y, 2 / tan(0.2), 1);
    kerf_world_destroy(world);
}

TEST(a_joint_breaks_only_past_its_strength) {
    for (int trial = 0; trial < 4; trial++) {
        kerf_world *world = world_on_earth();
        kerf_id beam = add_weighing(world, body_at(box_shape(4, 0.2, 0.2), 2, 0, 0), 10);
        kerf_joint_def def = joint_at(KERF_JOINT_FIXED, 0, beam, VEC3_ZERO, vec3(1, 0, 0));
        bool holds = trial % 2;
        *(trial < 2 ? &def.break_force : &def.break_torque) = (trial < 2 ? 10 : 20) * G * (holds ? 1.05 : 0.95);
        kerf_id weld = join(world, def);
        size_t breaks = 0;
        for (int tick = 0; tick < 60; tick++) {
            kerf_world_step(world);
            for (size_t i = 0; i < kerf_event_count(world); i++)
                breaks +=
                    kerf_event_at(world, i).type == KERF_EVENT_JOINT_BROKEN && kerf_event_at(world, i).body == weld;
        }
        assert_int_equal(breaks, !holds);
        assert_int_equal(state_of(world, beam).position.y > -1, holds);
        kerf_world_destroy(world);
    }
}

TEST(joined_bodies_collide_only_when_asked_or_parted) {
    for (int collide = 0; collide < 2; collide++) {
        kerf_world *world = world_on_earth();
        kerf_id floor = add(world, floor_def()), box = add(world, body_at(cube_shape(1), 0, 0.5, 0));
        run(world, 60);
        kerf_joint_def def = joint_at(KERF_JOINT_SLIDER, floor, box, VEC3_ZERO, vec3(0, 1, 0));
        def.collide = collide;
        kerf_id slider = join(world, limited(def, -0.2, 1));
        run(world, 90);
        assert_near(state_of(world, box).position.y, collide ? 0.5 : 0.3, 0.002);
        assert_ok(kerf_joint_remove(world, slider, NULL));
        run(world, 90);
        assert_near(state_of(world, box).position.y, 0.5, 0.002);
        kerf_world_destroy(world);
    }
}

TEST(a_joint_follows_its_piece_and_goes_with_its_body) {
    kerf_world *world = world_on_earth();
    kerf_id hook = add(world, fixed_at(cube_shape(0.1), 0, 0, 0)),
            rod = add(world, body_at(box_shape(0.2, 2, 0.2), 0, -1.2, 0));
    kerf_id joint = join(world, joint_at(KERF_JOINT_BALL, hook, rod, vec3(0, -0.2, 0), vec3(0, 1, 0)));
    run(world, 60);
    cut_with(world, vec3(0, -1.2, 0), vec3(0, 1, 0));
    run(world, 60);
    kerf_id held = joint_state(world, joint).b;
    assert_near(state_of(world, held).center.y, -0.7, 0.002);
    assert_false(state_of(world, held).awake);
    assert_ok(kerf_body_remove(world, hook, NULL));
    run(world, 1);
    assert_true(kerf_event_at(world, 0).body == joint && kerf_joint_count(world) == 0);
    assert_string_equal(kerf_event_at(world, 0).reason, "body_gone");
    assert_near(state_of(world, held).velocity.y, -G / 60, 1e-4);
    kerf_world_destroy(world);
}

#define EXPECT_REFUSED(field, value, status, where)                                                                    \
    do {                                                                                                               \
        kerf_joint_def bad = good;                                                                                     \
        kerf_error error;                                                                                              \
        bad.field = value;                                                                                             \
        assert_int_equal(kerf_joint_spawn(world, &bad, NULL, &error), status);                                         \
        assert_string_equal(error.place, where);                                                                       \
    } while (0)

TEST(a_bad_joint_is_refused_with_its_place) {
    kerf_world *world = world_on_earth();
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.name = "crate";
    kerf_id box = add(world, def);
    kerf_joint_def good = limited(joint_at(KERF_JOINT_HINGE, 0, box, VEC3_ZERO, vec3(0, 1, 0)), -1, 1);
    EXPECT_REFUSED(a, 9, KERF_NOT_FOUND, "a");
    EXPECT_REFUSED(a, box, KERF_INVALID, "b");
    EXPECT_REFUSED(axis.y, 0, KERF_INVALID, "axis");
    EXPECT_REFUSED(anchor.x, NAN, KERF_INVALID, "anchor");
    EXPECT_REFUSED(low, 2, KERF_INVALID, "limits");
    EXPECT_REFUSED(cone, 1, KERF_INVALID, "cone");
    EXPECT_REFUSED(motor.max_force, -1, KERF_INVALID, "motor.max_force");
    EXPECT_REFUSED(type, KERF_JOINT_FIXED, KERF_INVALID, "limits");
    EXPECT_REFUSED(type, KERF_JOINT_WHEEL, KERF_INVALID, "suspension");
    EXPECT_REFUSED(name, "crate", KERF_CONFLICT, "name");
    assert_int_equal(join(world, good), 2);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_keeps_time_and_length_on_any_joint),
        cmocka_unit_test(a_wide_swing_keeps_its_energy),
        cmocka_unit_test(a_chain_holds_a_heavy_load),
        cmocka_unit_test(joined_bodies_keep_their_momentum),
        cmocka_unit_test(swinging_chains_of_any_joint_gain_no_energy),
        cmocka_unit_test(a_motor_drives_a_door_through_whole_turns_to_its_limit),
        cmocka_unit_test(a_spring_has_its_frequency_or_its_stiffness),
        cmocka_unit_test(a_rope_is_slack_until_it_is_taut),
        cmocka_unit_test(a_ball_joint_keeps_to_its_cone_and_twist),
        cmocka_unit_test(a_fixed_joint_holds_a_beam_level_and_reports_its_moment),
        cmocka_unit_test(a_cart_on_wheel_joints_sags_drives_and_steers),
        cmocka_unit_test(a_joint_breaks_only_past_its_strength),
        cmocka_unit_test(joined_bodies_collide_only_when_asked_or_parted),
        cmocka_unit_test(a_joint_follows_its_piece_and_goes_with_its_body),
        cmocka_unit_test(a_bad_joint_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
