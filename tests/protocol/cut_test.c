/* Cuts, carves and csg shapes, as scenes and commands give them. */
#include "support/staging.h"

#define SCRIPT(command) "{'script':[" command "]}"
#define SHAPE(shape) "{'bodies':[{'shape':" shape "}]}"
#define BOX "{'type':'box','size':2}"

TEST(a_bad_cut_carve_or_csg_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {SCRIPT("{'type':'cut'}"), "script[0].point", "required"},
        {SCRIPT("{'type':'cut','point':[0,0,0]}"), "script[0].normal", "required"},
        {SCRIPT("{'type':'cut','normal':[1,0,0],'blade':[[0,0,0],[1,0,0],[0,1,0]]}"), "script[0].normal", "no plane"},
        {SCRIPT("{'type':'cut','blade':[[0,0,0],[1,0,0],[0,1,0]],'width':-1}"), "script[0].width", "-1"},
        {SCRIPT("{'type':'cut','blade':[[0,0,0],[1,0,0],[0,1,0]],'seen_tick':0.5}"), "script[0].seen_tick", "whole"},
        {SCRIPT("{'type':'cut','blade':[[0,0,0],[1,0,0],[3,0,0]]}"), "script[0].blade", "one line"},
        {SCRIPT("{'type':'carve'}"), "script[0].shape", "required"},
        {SCRIPT("{'type':'carve','op':'union','shape':" BOX "}"), "script[0].target", "required"},
        {SCRIPT("{'type':'carve','op':'substract','shape':" BOX "}"), "script[0].op", "subtract"},
        {SCRIPT("{'type':'carve','shape':{'type':'mesh','file':'gone.obj'}}"), "script[0].shape.file", "gone.obj"},
        {SCRIPT("{'type':'set_time_scale','time_scale':0}"), "script[0].time_scale", "0.01"},
        {SHAPE("{'type':'csg','a':" BOX "}"), "bodies[0].shape.b", "required"},
        {SHAPE("{'type':'csg','a':" BOX ",'b':{'type':'sphere','radius':0}}"), "bodies[0].shape.b.radius", "0"},
        {SHAPE("{'type':'csg','a':" BOX ",'b':{'type':'box','size':1,'postion':[0,0,0]}}"), "bodies[0].shape.b.postion",
         "position"},
        {SHAPE("{'type':'csg','a':" BOX ",'b':{'shape':{'type':'sphere'}}}"), "bodies[0].shape.b.shape.radius",
         "required"},
        {SHAPE("{'type':'csg','a':" BOX ",'b':{'size':1}}"), "bodies[0].shape.b.type", "required"},
        {SHAPE("{'type':'csg','a':" BOX ",'b':" BOX "}"), "bodies[0].shape.op", "nothing"},
        {SHAPE("{'type':'csg','a':" BOX ",'b':{'type':'heightfield','heights':[[0,0],[0,0]],'size':[9,9]}}"),
         "bodies[0].shape.b", "level"},
        {"{'bodies':[{" BALL ",'hazards':[{'part':'line'}]}]}", "bodies[0].hazards[0].part", "line"},
        {"{'history':11}", "history", "10"},
    };
    assert_refused(cases, KERF_COUNT_OF(cases));
}

TEST(csg_shapes_nest_and_their_operands_are_placed) {
    kerf_stage stage;
    const kerf_world *world = open_stage(
        &stage,
        "{'bodies':[{'shape':{'type':'csg','op':'union','a':{'type':'csg','position':[0,1,0],'a':" BOX
        ",'b':{'type':'box','size':[9,1,1],'rotation':[0,0,1,1]}},'b':{'type':'box','size':2,'position':[2,1,0]}}},"
        "{'motion':'static','shape':{'type':'csg','op':'intersect','a':" BOX
        ",'b':{'type':'box','size':2,'position':[1,1,1]}}},"
        "{'motion':'static','shape':{'type':'csg','a':" BOX ",'b':{'type':'box','size':2,'position':[1,1,1]}}}]}");
    assert_near(body_with_id(world, 1).volume, 6 + 8, 1e-9);
    assert_vec3_near(body_with_id(world, 1).center, vec3(2.0 * 8 / 14, 1, 0), 1e-9);
    assert_near(body_with_id(world, 2).volume, 1, 1e-9);
    assert_near(body_with_id(world, 3).volume, 7, 1e-9);
    kerf_stage_free(&stage);
}

TEST(a_csg_operand_may_be_written_as_a_compounds_part) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, SHAPE("{'type':'csg','a':{'shape':" BOX "},'b':{'shape':" BOX ",'position':[1,1,1]}}"));
    assert_near(body_with_id(world, 1).volume, 7, 1e-9);
    kerf_stage_free(&stage);
}

TEST(a_name_stands_for_all_the_pieces_only_of_a_body_that_was_seen_whole) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, "{'gravity':[0,0,0],'bodies':[{'name':'a','velocity':[0,60,0]," CUBE "}]}");
    kerf_simulation *simulation = &stage.simulation;
    assert_true(step_with(simulation, "{'type':'cut','point':[0.25,0,0],'normal':[1,0,0]}"));
    assert_true(step_with(simulation, "{'type':'cut','target':'a','point':[0,0,0.25],'normal':[0,0,1]}"));
    assert_int_equal(kerf_body_count(world), 3);
    assert_true(step_with(simulation, "{'type':'cut','target':'a','point':[0,0,0],'normal':[0,1,0],'seen_tick':0}"));
    assert_int_equal(kerf_body_count(world), 6);
    assert_false(step_with(simulation, "{'type':'cut','target':1,'point':[0,0,0],'normal':[1,0,0]}"));
    assert_false(step_with(simulation, "{'type':'cut','point':[0,0,0],'normal':[1,0,0],'seen_tick':5}"));
    assert_true(step_with(simulation, "{'type':'carve','target':1,'seen_tick':0,'shape':" BOX "}"));
    assert_int_equal(kerf_body_count(world), 0);
    kerf_stage_free(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_cut_carve_or_csg_is_refused_with_its_place_and_cause),
        cmocka_unit_test(csg_shapes_nest_and_their_operands_are_placed),
        cmocka_unit_test(a_csg_operand_may_be_written_as_a_compounds_part),
        cmocka_unit_test(a_name_stands_for_all_the_pieces_only_of_a_body_that_was_seen_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
