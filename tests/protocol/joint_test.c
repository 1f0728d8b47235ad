/* Joints, grabs and poses, as scenes and commands give them. */
#include "scene/names.h"
#include "support/staging.h"

#define PAIR                                                                                                           \
    "'bodies':[{'name':'post','motion':'static'," CUBE "},{'name':'door','mass':10,'position':[2,0,0]," CUBE "}]"
#define JOINED(joint) "{" PAIR ",'joints':[{" joint "}]}"

static kerf_joint_state joint_with_id(const kerf_world *world, kerf_id id) {
    kerf_joint_state joint;
    assert_true(kerf_joint_get(world, id, &joint));
    return joint;
}

TEST(the_tables_defaults_are_the_physics_librarys) {
    kerf_stage stage;
    open_stage(&stage, "{" PAIR ",'joints':[{'type':'ball','b':2}],'script':[{'type':'pose','parts':[{'target':2}]}]}");
    kerf_joint_def joint = stage.simulation.scene.spec.joints[0].def, usual = kerf_joint_def_default();
    assert_true(vec3_distance(joint.axis, usual.axis) == 0 && vec3_distance(joint.suspension, usual.suspension) == 0);
    assert_true(joint.cone == usual.cone && joint.limited == usual.limited && joint.collide == usual.collide);
    assert_true(joint.break_force == usual.break_force && joint.break_torque == usual.break_torque);
    assert_memory_equal(&joint.motor, &usual.motor, sizeof usual.motor);
    assert_memory_equal(&joint.spring, &usual.spring, sizeof usual.spring);
    kerf_pose_def pose = stage.simulation.scene.spec.script[0].pose.def, plain = kerf_pose_def_default();
    assert_true(pose.ticks == plain.ticks && pose.frequency == plain.frequency && pose.max_force == plain.max_force);
    assert_memory_equal(&pose.rotation, &plain.rotation, sizeof plain.rotation);
    kerf_stage_free(&stage);
}

TEST(joints_follow_the_bodies_and_are_anchored_at_their_centres) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, "{" PAIR ",'joints':[{'type':'fixed','b':'door'},{'type':'distance','a':1,'b':2},"
                           "{'name':'rope','type':'distance','b':2,'anchor':[2,5,0],'anchor_b':[2,0.5,0]}]}");
    assert_true(joint_with_id(world, 3).a == 0 && joint_with_id(world, 3).b == 2 && kerf_event_count(world) == 0);
    assert_vec3_near(joint_with_id(world, 3).anchor_a, vec3(2, 0, 0), 1e-9);
    assert_near(joint_with_id(world, 4).coordinate, 2, 1e-9);
    assert_near(joint_with_id(world, kerf_joint_find(world, "rope")).coordinate, 4.5, 1e-9);
    kerf_stage_free(&stage);
}

TEST(a_bad_joint_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {JOINED("'b':2"), "joints[0].type", "required"},
        {JOINED("'type':'hnige','b':2"), "joints[0].type", "did you mean \"hinge\""},
        {JOINED("'type':'ball','a':1"), "joints[0].b", "required"},
        {JOINED("'type':'ball','b':'dor'"), "joints[0].b", "did you mean \"door\""},
        {JOINED("'type':'ball','a':9,'b':2"), "joints[0].a", "no body has the id 9"},
        {JOINED("'type':'ball','a':2,'b':2"), "joints[0].b", "itself"},
        {JOINED("'type':'ball','b':2},{'type':'ball','b':3"), "joints[1].b", "not a joint"},
        {JOINED("'type':'ball','b':2,'name':'post'"), "joints[0].name", "\"post\""},
        {JOINED("'type':'hinge','b':2,'axis':[0,0,0]"), "joints[0].axis", "zero"},
        {JOINED("'type':'hinge','b':2,'limits':[1,-1]"), "joints[0].limits", "above"},
        {JOINED("'type':'hinge','b':2,'limits':[1]"), "joints[0].limits", "two numbers"},
        {JOINED("'type':'hinge','b':2,'cone':1"), "joints[0].cone", "ball"},
        {JOINED("'type':'hinge','b':2,'anchor_b':[0,0,0]"), "joints[0].anchor_b", "distance"},
        {JOINED("'type':'hinge','b':2,'motor':{'speed':1}"), "joints[0].motor.max_force", "required"},
        {JOINED("'type':'distance','b':2"), "joints[0].anchor", "required"},
        {"{'script':[{'type':'spawn'}]}", "script[0]", "either a body or a joint"},
        {"{'script':[{'type':'spawn','joint':{'type':'slider','b':1,'axis':[0,0,0]}}]}", "script[0].joint.axis",
         "zero"},
        {"{'script':[{'type':'set','target':1,'position':[0,0,0],'steer':1}]}", "script[0].steer", "for a joint"},
        {"{'bodies':[{" BALL ",'lock':['x','rw']}]}", "bodies[0].lock[1]", "\"rx\""},
    };
    assert_refused(cases, KERF_COUNT_OF(cases));
}

TEST(a_motor_or_spring_given_in_part_keeps_its_other_values) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, JOINED("'name':'axle','type':'hinge','b':2,'motor':{'speed':1,'max_force':500}"));
    kerf_simulation *simulation = &stage.simulation;
    assert_true(step_with(simulation, "{'type':'set','target':'axle','motor':{'speed':-2}}"));
    run_until(&stage, 30);
    assert_near(body_with_id(world, 2).angular_velocity.x, -2, 0.01);
    assert_true(step_with(
        simulation, "{'type':'set','target':3,'motor':{'max_force':0},'spring':{'stiffness':9,'damping_ratio':1}}"));
    assert_true(joint_with_id(world, 3).motor.speed == -2 && joint_with_id(world, 3).motor.max_force == 0);
    assert_true(step_with(simulation, "{'type':'set','target':3,'spring':{'frequency':3}}"));
    assert_true(step_with(simulation, "{'type':'set','target':3,'spring':{'target':0.5}}"));
    run_until(&stage, 150);
    assert_near(joint_with_id(world, 3).coordinate, 0.5, 0.01);
    assert_true(step_with(simulation, "{'type':'set','target':3,'limits':[-0.2,0.2]}"));
    run_until(&stage, 240);
    assert_near(joint_with_id(world, 3).coordinate, 0.2, 0.02);
    kerf_stage_free(&stage);
}

TEST(a_command_for_the_other_kind_of_entity_is_refused) {
    kerf_stage stage;
    open_stage(
        &stage,
        "{" PAIR
        ",'joints':[{'name':'axle','type':'hinge','b':2}],'script':[{'type':'set','target':3,'velocity':[1,0,0]},"
        "{'type':'set','target':2,'steer':1},{'type':'impulse','target':'axle','impulse':[1,0,0]},{'type':'remove','"
        "target':'axel'}]}");
    step_with(&stage.simulation, NULL);
    static const char *const causes[] = {"is a joint", "is a body", "not a joint", "did you mean \"axle\""};
    assert_int_equal(stage.simulation.refusals.count, KERF_COUNT_OF(causes));
    for (size_t i = 0; i < KERF_COUNT_OF(causes); i++)
        assert_contains(stage.simulation.refusals.items[i].message, causes[i]);
    kerf_stage_free(&stage);
}

TEST(a_spawned_joint_holds_a_body_until_it_is_removed) {
    kerf_stage stage;
    const kerf_world *world = open_stage(
        &stage, "{" PAIR ",'script':[{'type':'spawn','joint':{'name':'weld','type':'fixed','a':'post','b':'door'}},"
                "{'tick':60,'type':'remove','target':'weld'}]}");
    run_until(&stage, 60);
    assert_near(body_with_id(world, 2).position.y, 0, 0.005);
    run_until(&stage, 120);
    assert_near(body_with_id(world, 2).velocity.y, -9.81, 0.01);
    kerf_stage_free(&stage);
}

TEST(a_grabbed_body_goes_to_its_goal_and_falls_when_released) {
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, "{" PAIR "}");
    assert_true(step_with(&stage.simulation, "{'type':'grab','target':'door','holder':'post','goal':[3,2,0]}"));
    run_until(&stage, 120);
    assert_vec3_near(body_with_id(world, 2).position, vec3(3, 2, 0), 0.05);
    assert_false(step_with(&stage.simulation, "{'type':'release','target':'door'}"));
    assert_true(step_with(&stage.simulation, "{'type':'release','target':'door','holder':1}"));
    run_until(&stage, 181);
    assert_near(body_with_id(world, 2).velocity.y, -9.81, 0.05);
    kerf_stage_free(&stage);
}

TEST(a_body_made_kinematic_is_posed_in_its_figures_frame) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, "{" PAIR ",'script':[{'type':'set','target':'door','motion':'kinematic'},"
                           "{'type':'pose','position':[0,5,0],'rotation':[0,1,0,1],'ticks':10,'parts':[{'target':'door'"
                           ",'position':[1,0,0]}]}]}");
    run_until(&stage, 20);
    assert_vec3_near(body_with_id(world, 2).position, vec3(0, 5, -1), 1e-3);
    kerf_stage_free(&stage);
}

TEST(a_locked_body_stays_in_its_plane) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, "{'gravity':[0,0,0],'bodies':[{'mass':1,'lock':['z','rx','ry']," CUBE "}]}");
    assert_true(step_with(&stage.simulation, "{'type':'impulse','target':1,'impulse':[1,0,1],'point':[0,0.5,0.5]}"));
    assert_vec3_near(body_with_id(world, 1).velocity, vec3(1, 0, 0), 1e-5);
    assert_vec3_near(body_with_id(world, 1).angular_velocity, vec3(0, 0, -3), 1e-3);
    kerf_stage_free(&stage);
}

static void note_stray(const void *context, const kerf_error *warning) {
    const char **notes = (const char **)context;
    *notes = scratch_text("%s%s: %s\n", *notes, warning->place, warning->message);
}

TEST(every_name_in_a_script_is_checked_without_running_it) {
    kerf_stage stage;
    open_stage(&stage,
               "{" PAIR ",'joints':[{'name':'axle','type':'hinge','b':2}],'script':[{'type':'remove','target':'axle'},"
               "{'type':'spawn','joint':{'name':'weld','type':'fixed','b':'dor'}},{'type':'remove','target':'weld'},"
               "{'type':'pose','parts':[{'target':'door'},{'target':'elbow'}]},{'type':'release','target':2,'holder':'"
               "crane'}]}");
    const char *notes = "";
    kerf_scene_find_strays(&stage.simulation.scene, note_stray, &notes);
    assert_string_equal(
        notes, scratch_json("script[1].joint.b: no earlier body or joint is named 'dor'; did you mean 'door'?\n"
                            "script[3].parts[1].target: no earlier body or joint is named 'elbow'\n"
                            "script[4].holder: no earlier body or joint is named 'crane'\n"));
    kerf_stage_free(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_defaults_are_the_physics_librarys),
        cmocka_unit_test(joints_follow_the_bodies_and_are_anchored_at_their_centres),
        cmocka_unit_test(a_bad_joint_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_motor_or_spring_given_in_part_keeps_its_other_values),
        cmocka_unit_test(a_command_for_the_other_kind_of_entity_is_refused),
        cmocka_unit_test(a_spawned_joint_holds_a_body_until_it_is_removed),
        cmocka_unit_test(a_grabbed_body_goes_to_its_goal_and_falls_when_released),
        cmocka_unit_test(a_body_made_kinematic_is_posed_in_its_figures_frame),
        cmocka_unit_test(a_locked_body_stays_in_its_plane),
        cmocka_unit_test(every_name_in_a_script_is_checked_without_running_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
