/* Joints that are solved in lanes, against the general solver and against geometry. */
#include "dynamics/joints/plain.h"
#include "support/check.h"
#include "support/figures.h"
#include "support/measures.h"
#include "world/world.h"

enum { CHAINS = 19 /* more than the widest lanes, and no multiple of any */, LINKS = 3 };

static const kerf_joint_type plain_types[] = {KERF_JOINT_BALL, KERF_JOINT_HINGE, KERF_JOINT_FIXED};

/* A bit each for limits, a cone and a motor. */
static kerf_joint_def controlled(kerf_joint_def def, unsigned controls) {
    if (controls & 1) def = limited(def, -0.05, 0.1);
    if (controls & 2 && def.type == KERF_JOINT_BALL) def.cone = 0.2;
    if (controls & 4) def.motor = (kerf_motor){.speed = 0.5, .max_force = 2};
    return def;
}

/* Each hangs from the world or from a static body. Bodies and joints take turns at the ids. */
static kerf_world *swinging_chains(kerf_execution execution) {
    random_stream random = {.seed = 5};
    kerf_world_def settings = kerf_world_def_default();
    kerf_world *world = NULL;
    assert_ok(kerf_world_create(&settings, execution, &world, NULL));
    kerf_id post = add(world, fixed_at(cube_shape(1), 300, 50, 0));
    for (int chain = 0; chain < CHAINS; chain++) {
        kerf_id above = chain % 2 ? post : 0;
        for (int link = 0; link < LINKS; link++) {
            /* A ball's inertia never turns, so some lanes and some whole blocks skip that. */
            kerf_shape *shape = chain % 4 == 1 ? ball_shape(0.25) : box_shape(0.5, 0.2, 0.3);
            kerf_body_def def = body_at(shape, 1000 + link + 0.5, 0, 5 * chain);
            def.rotation = random_rotation(&random);
            def.mass = random_between(&random, 1, 3);
            kerf_id id = add(world, def);
            kerf_joint_def joint = joint_at(plain_types[(chain + link) % 3], above, id, vec3(1000 + link, 0, 5 * chain),
                                            random_direction(&random));
            join(world, joint.type == KERF_JOINT_FIXED ? joint : controlled(joint, (unsigned)(chain / 3 + link) % 8));
            above = id;
        }
    }
    return world;
}

static size_t count_plain(const kerf_world *world) {
    const kerf_dynamics *dynamics = &world->dynamics;
    size_t count = 0;
    for (const kerf_joint *joint = dynamics->joints.items; joint < dynamics->joints.items + dynamics->joints.count;
         joint++)
        count +=
            kerf_plain_joint_rows(joint, joint->a.slot == KERF_NONE ? NULL : &dynamics->bodies.items[joint->a.slot],
                                  &dynamics->bodies.items[joint->b.slot]) != 0;
    return count;
}

TEST(both_solvers_move_a_chain_alike_and_report_the_same) {
    kerf_world *lanes = swinging_chains((kerf_execution){0}), *general = swinging_chains((kerf_execution){0});
    for (size_t i = 0; i < general->dynamics.bodies.count; i++) general->dynamics.bodies.items[i].plain_reach = -1;
    assert_int_equal(count_plain(lanes), CHAINS * LINKS);
    assert_int_equal(count_plain(general), 0);
    run(lanes, 25);
    run(general, 25);
    for (kerf_id body = 2; body < 2 + 2 * CHAINS * LINKS; body += 2) {
        assert_vec3_near(state_of(lanes, body).position, state_of(general, body).position, 1e-3);
        assert_vec3_near(state_of(lanes, body).angular_velocity, state_of(general, body).angular_velocity, 0.02);
        kerf_joint_state one = joint_state(lanes, body + 1), other = joint_state(general, body + 1);
        assert_near(one.coordinate, other.coordinate, 2e-3);
        assert_vec3_near(one.force, other.force, 0.5);
        /* The general solver counts what the force turns by in a substep as torque. */
        assert_vec3_near(one.torque, other.torque, 0.1 + 0.02 * vec3_length(one.force));
    }
    kerf_world_destroy(lanes);
    kerf_world_destroy(general);
}

TEST(the_width_of_the_lanes_changes_no_bit) {
    kerf_world *scalar = swinging_chains((kerf_execution){.simd = KERF_SIMD_SCALAR}),
               *widest = swinging_chains((kerf_execution){.threads = 2});
    run(scalar, 90);
    run(widest, 90);
    assert_true(kerf_world_hash(scalar) == kerf_world_hash(widest));
    kerf_world_destroy(scalar);
    kerf_world_destroy(widest);
}

TEST(a_free_hinge_counts_its_turns_at_over_half_a_turn_a_tick) {
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(cube_shape(0.1), 0, 0, 0);
    def.angular_velocity.z = 250;
    kerf_id hinge = join(world, joint_at(KERF_JOINT_HINGE, 0, add(world, def), VEC3_ZERO, vec3(0, 0, 1)));
    assert_int_equal(count_plain(world), 1);
    run(world, 60);
    assert_near(joint_state(world, hinge).coordinate, 250, 0.5);
    kerf_world_destroy(world);
}

TEST(a_speck_on_a_long_arm_is_left_to_doubles) {
    kerf_world *world = world_on_earth();
    join(world,
         joint_at(KERF_JOINT_BALL, 0, add(world, body_at(ball_shape(0.001), 5, 0, 0)), VEC3_ZERO, vec3(0, 0, 1)));
    assert_int_equal(count_plain(world), 0);
    run(world, 60);
    assert_near(vec3_length(state_of(world, 1).position), 5, 0.005);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_solvers_move_a_chain_alike_and_report_the_same),
        cmocka_unit_test(the_width_of_the_lanes_changes_no_bit),
        cmocka_unit_test(a_free_hinge_counts_its_turns_at_over_half_a_turn_a_tick),
        cmocka_unit_test(a_speck_on_a_long_arm_is_left_to_doubles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
