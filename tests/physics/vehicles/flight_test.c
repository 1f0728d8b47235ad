/* Wings in a wind tunnel, and aircraft in the air. */
#include "proving.h"

#define TUNNEL_SPEED 20.0

typedef struct coefficients {
    double lift, drag;
} coefficients;

/* From what the air does to a heavy body in one tick, with a wing of 8 m². */
static coefficients tunnel(double angle) {
    kerf_world *world = world_in_space();
    assert_ok(kerf_world_set_wind(world, vec3(0, 0, TUNNEL_SPEED), NULL));
    kerf_wing_def wing = kerf_wing_def_default();
    wing.span = 8;
    kerf_aero_def aero = {.wings = &wing, .wing_count = 1};
    kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
    def.mass = 1e6;
    def.rotation = turn_about(vec3(1, 0, 0), angle);
    def.aero = &aero;
    kerf_id model = add(world, def);
    run(world, 1);
    kerf_vec3 force = vec3_scale(state_of(world, model).velocity, 1e6 * 60);
    kerf_wing_state state = wing_of(world, model, 0);
    assert_near(state.angle_of_attack, angle, 1e-4);
    assert_near(state.lift, force.y, 0.5);
    assert_near(state.drag, force.z, 0.5);
    assert_int_equal(state.stalled, fabs(angle) > 0.26);
    kerf_world_destroy(world);
    double pressure = 0.5 * AIR * TUNNEL_SPEED * TUNNEL_SPEED * 8;
    return (coefficients){force.y / pressure, force.z / pressure};
}

TEST(lift_and_drag_follow_the_lifting_line_up_to_the_stall) {
    for (int step = -5; step <= 5; step++) {
        double angle = 0.05 * step, lift = angle * 2 * KERF_PI * 8 / (2 + sqrt(68));
        assert_near(tunnel(angle).lift, lift, 1e-3);
        assert_near(tunnel(angle).drag, 0.01 + lift * lift / (KERF_PI * 0.85 * 8), 1e-4);
    }
}

TEST(a_stalled_wing_is_a_flat_plate_all_the_way_round) {
    assert_below(tunnel(0.42).lift, 0.6 * tunnel(0.25).lift);
    assert_above(tunnel(0.42).drag, 3 * tunnel(0.25).drag);
    assert_near(tunnel(KERF_PI / 2).lift, 0, 1e-3);
    assert_near(tunnel(KERF_PI / 2).drag, 1.25, 0.05);
    coefficients previous = tunnel(3.14);
    for (int step = -314; step <= 314; step++) {
        coefficients now = tunnel(0.01 * step + 1e-3);
        assert_near(now.lift, previous.lift, 0.08);
        assert_near(now.drag, previous.drag, 0.04);
        assert_above(now.drag, 0.0099);
        previous = now;
    }
}

/* With the wing at the centre of mass nothing turns it, so its polar alone sets the path. */
TEST(a_glide_ratio_equals_lift_over_drag) {
    EACH_RATE(rate) {
        kerf_world *world = world_at_rate(rate);
        kerf_wing_def wing = kerf_wing_def_default();
        wing.span = 10;
        wing.lift_slope = 5;
        wing.camber = 0.5;
        kerf_aero_def aero = {.drag = 0.5, .area = 0.3, .wings = &wing, .wing_count = 1};
        kerf_body_def def = body_at(cube_shape(1), 0, 0, 0);
        def.mass = 100;
        def.velocity = vec3(0, 0, -15);
        def.aero = &aero;
        kerf_id glider = add(world, def);
        wait_for(world, 90);
        kerf_vec3 velocity = state_of(world, glider).velocity;
        double lift = 0.5 + 5 * atan(velocity.y / velocity.z),
               drag = 0.01 + 0.015 + lift * lift / (KERF_PI * 0.85 * 10);
        assert_near(velocity.z / velocity.y, lift / drag, 0.005 * lift / drag);
        assert_near(vec3_length(velocity), sqrt(2 * 100 * G / (AIR * 10 * hypot(lift, drag))), 0.02);
        kerf_world_destroy(world);
    }
}

TEST(the_glider_settles_into_a_straight_glide_by_itself) {
    EACH_RATE(rate) {
        kerf_world *world = world_at_rate(rate);
        kerf_id glider = add_glider(world, VEC3_ZERO);
        wait_for(world, 100);
        /* The slow swing between speed and height dies away over minutes, so the path is a mean. */
        kerf_vec3 from = state_of(world, glider).position;
        wait_for(world, 100);
        kerf_vec3 velocity = vec3_scale(vec3_sub(state_of(world, glider).position, from), 0.01);
        double lift = 0, drag = 0.5 * AIR * 0.2 * 0.4 * vec3_length_squared(velocity);
        for (size_t i = 0; i < AIRCRAFT_WINGS; i++) {
            lift += wing_of(world, glider, i).lift;
            drag += wing_of(world, glider, i).drag;
        }
        assert_near(velocity.z / velocity.y, lift / drag, 0.02 * lift / drag);
        assert_between(lift / drag, 15, 25);
        assert_vec3_near(velocity, vec3(0, -1.2, -AIRCRAFT_SPEED), 1);
        kerf_world_destroy(world);
    }
}

static kerf_body_state after_input(kerf_drive_input input) {
    kerf_world *world = world_on_earth();
    kerf_id glider = add_glider(world, VEC3_ZERO);
    drive(world, glider, input);
    wait_for(world, 0.4);
    kerf_body_state state = state_of(world, glider);
    kerf_world_destroy(world);
    return state;
}

TEST(each_control_acts_in_its_sense) {
    kerf_body_state neutral = after_input((kerf_drive_input){0});
    for (int sign = -1; sign <= 1; sign += 2) {
        assert_above(
            sign * (after_input((kerf_drive_input){.pitch = sign}).angular_velocity.x - neutral.angular_velocity.x),
            0.2);
        assert_below(sign * after_input((kerf_drive_input){.roll = sign}).angular_velocity.z, -0.2);
        assert_below(sign * after_input((kerf_drive_input){.yaw = sign}).angular_velocity.y, -0.1);
    }
    assert_above(after_input((kerf_drive_input){.flaps = 1}).velocity.y, neutral.velocity.y + 0.5);
}

/* Strip theory: a rectangular wing's roll dies away at ρ V a S b² / 24 over the inertia. */
TEST(a_single_wing_damps_its_own_roll) {
    kerf_world *world = world_in_space();
    kerf_wing_def wing = kerf_wing_def_default();
    wing.span = 6;
    wing.lift_slope = 5;
    wing.drag = 0;
    kerf_aero_def aero = {.wings = &wing, .wing_count = 1};
    kerf_body_def def = body_at(cube_shape(2), 0, 0, 0);
    def.mass = 1500;
    def.velocity = vec3(0, 0, -20);
    def.angular_velocity = vec3(0, 0, 0.2);
    def.aero = &aero;
    kerf_id body = add(world, def);
    wait_for(world, 1);
    assert_near(state_of(world, body).angular_velocity.z, 0.2 * exp(-AIR * 20 * 5 * 6 * 36 / 24 / 1000), 0.001);
    kerf_world_destroy(world);
}

TEST(an_airplane_takes_off_climbs_and_glides_down_to_a_stop) {
    EACH_RATE(rate) {
        kerf_world *world = plain_at_rate(rate);
        kerf_id plane = add_airplane(world, vec3(0, 0, 2000));
        wait_for(world, 3);
        assert_false(state_of(world, plane).awake);
        assert_near(vehicle_of(world, plane).engine_speed, 0, 0);
        drive(world, plane, (kerf_drive_input){.throttle = 1, .pitch = 0.1});
        for (uint32_t tick = 0; tick < 15 * rate && (tick < rate || wheel_of(world, plane, 1).ground); tick++)
            run(world, 1);
        assert_int_equal(wheel_of(world, plane, 1).ground, 0);
        assert_near(wing_of(world, plane, LEFT_WING).lift * 2 / (AIRCRAFT_MASS * G), 1, 0.25);
        wait_for(world, 10);
        assert_above(state_of(world, plane).position.y, 20);
        drive(world, plane, (kerf_drive_input){.brake = 0.2});
        wait_for(world, 90);
        assert_false(state_of(world, plane).awake);
        assert_near(state_of(world, plane).position.y, AIRCRAFT_HEIGHT, 0.05);
        kerf_world_destroy(world);
    }
}

/* Each wing is a light body of its own, fixed to the fuselage. Returns the fuselage. */
static kerf_id add_jointed_glider(kerf_world *world, kerf_id parts[AIRCRAFT_WINGS], kerf_id joints[AIRCRAFT_WINGS]) {
    kerf_wing_def wings[AIRCRAFT_WINGS];
    plan_wings(wings);
    kerf_body_def def = body_at(box_shape(0.6, 0.6, 5), 0, 0, -0.14);
    def.velocity = vec3(0, 0, -AIRCRAFT_SPEED);
    def.mass = 250;
    kerf_id fuselage = add(world, def);
    for (size_t i = 0; i < AIRCRAFT_WINGS; i++) {
        kerf_aero_def aero = {.wings = &wings[i], .wing_count = 1, .controlled_by = fuselage};
        def.shape = i == FIN ? box_shape(0.05, 0.8, 0.7) : box_shape(wings[i].span, 0.05, wings[i].chord);
        def.mass = i < TAILPLANE ? 20 : 5;
        def.position = wings[i].position;
        def.aero = &aero;
        wings[i].position = VEC3_ZERO;
        kerf_joint_def joint = kerf_joint_def_default();
        joint.type = KERF_JOINT_FIXED;
        joint.a = i == FIN ? parts[TAILPLANE] : fuselage;
        joint.b = parts[i] = add(world, def);
        joint.anchor = vec3(0, 0, def.position.z);
        assert_ok(kerf_joint_spawn(world, &joint, &joints[i], NULL));
    }
    return fuselage;
}

TEST(an_aircraft_of_jointed_bodies_glides_and_obeys_while_its_joints_hold) {
    EACH_RATE(rate) {
        kerf_world *world = world_at_rate(rate);
        kerf_id parts[AIRCRAFT_WINGS], joints[AIRCRAFT_WINGS], fuselage = add_jointed_glider(world, parts, joints);
        wait_for(world, 30);
        kerf_body_state state = state_of(world, fuselage);
        assert_between(hypot(state.position.x, state.position.z) / -state.position.y, 14, 30);
        drive(world, fuselage, (kerf_drive_input){.roll = 1, .yaw = 0.5});
        wait_for(world, 0.5);
        state = state_of(world, fuselage);
        assert_below(quat_unrotate(state.rotation, state.angular_velocity).z, -0.2);
        assert_near(wing_of(world, parts[FIN], 0).deflection, -0.1, 1e-12);
        assert_ok(kerf_joint_remove(world, joints[TAILPLANE], NULL));
        assert_near(wing_of(world, parts[FIN], 0).deflection, 0, 0);
        assert_near(wing_of(world, parts[LEFT_WING], 0).deflection, 0.08, 1e-12);
        cut_with(world, pose_apply((kerf_pose){state.position, state.rotation}, vec3(0, 0, -2)),
                 quat_rotate(state.rotation, vec3(0, 0, 1)));
        assert_near(wing_of(world, parts[LEFT_WING], 0).deflection, 0.08, 1e-12);
        kerf_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lift_and_drag_follow_the_lifting_line_up_to_the_stall),
        cmocka_unit_test(a_stalled_wing_is_a_flat_plate_all_the_way_round),
        cmocka_unit_test(a_glide_ratio_equals_lift_over_drag),
        cmocka_unit_test(the_glider_settles_into_a_straight_glide_by_itself),
        cmocka_unit_test(each_control_acts_in_its_sense),
        cmocka_unit_test(a_single_wing_damps_its_own_roll),
        cmocka_unit_test(an_airplane_takes_off_climbs_and_glides_down_to_a_stop),
        cmocka_unit_test(an_aircraft_of_jointed_bodies_glides_and_obeys_while_its_joints_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
