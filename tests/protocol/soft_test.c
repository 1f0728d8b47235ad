/* Soft bodies in scenes, commands and recordings, and the built-in scenes that show them. */
#include "geometry/mesh.h"
#include "server/recorded.h"

#define SOFT(keys) "{'soft_bodies':[{" keys "}]}"
#define SHEET "'type':'cloth','size':[1,1],'resolution':[3,3]"
#define OPEN                                                                                                           \
    "'shape':{'type':'mesh','vertices':[[0,0,0],[1,0,0],[0,1,0],[0,0,1]],'triangles':[[0,2,1],[0,1,3],[0,3,2]]}"
#define NODES "'type':'frame','nodes':[[0,0,0],[1,0,0],[0,1,0]]"

static kerf_bounds extent_of(const kerf_world *world, kerf_id id) {
    kerf_soft_body_state body;
    assert_true(kerf_soft_body_get(world, id, &body));
    kerf_vec3 *positions = KERF_NEW(kerf_vec3, body.particle_count);
    kerf_soft_body_particles(world, id, positions, NULL);
    kerf_bounds bounds = kerf_points_bounds(positions, body.particle_count);
    free(positions);
    return bounds;
}

static kerf_bounds extent_called(const kerf_world *world, const char *name) {
    return extent_of(world, kerf_soft_body_find(world, name));
}

TEST(a_bad_soft_body_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {SOFT("'type':'clot'"), "soft_bodies[0].type", "cloth"},
        {SOFT("'type':'cloth'"), "soft_bodies[0]", "either a size"},
        {SOFT("'type':'cloth','size':[1,1],'resolution':[100000,100000]"), "soft_bodies[0].resolution",
         "past the limit"},
        {SOFT("'type':'cloth','size':[1,1],'resolution':[2.5,3]"), "soft_bodies[0].resolution", "whole"},
        {SOFT(SHEET ",'pins':[0,9]"), "soft_bodies[0].pins[1]", "0 to 8"},
        {SOFT(SHEET ",'pins':[-1]"), "soft_bodies[0].pins[0]", "from 0"},
        {SOFT(SHEET ",'mass':0"), "soft_bodies[0].mass", "must be from"},
        {SOFT(SHEET ",'pressure':1"), "soft_bodies[0].pressure", "key"},
        {SOFT(SHEET ",'attachments':[{'center':[0,5,0],'size':1}]"), "soft_bodies[0].attachments[0]", "no particle"},
        {SOFT(SHEET ",'attachments':[{'particles':[0],'body':'pole'}]"), "soft_bodies[0].attachments[0].body", "pole"},
        {SOFT("'type':'cloth','vertices':[[0,0,0],[1,0,0],[0,1,0]],'triangles':[[0,1,3]]"),
         "soft_bodies[0].triangles[0]", "0 to 2"},
        {SOFT("'type':'rope','from':[0,0,0],'to':[0,0,0]"), "soft_bodies[0].to", "length"},
        {SOFT("'type':'solid'," CUBE ",'youngs_modulus':-1"), "soft_bodies[0].youngs_modulus", "not -1"},
        {SOFT("'type':'solid'," CUBE ",'poisson':0.5"), "soft_bodies[0].poisson", "0.499"},
        {SOFT("'type':'solid'," CUBE ",'resolution':250"), "soft_bodies[0].resolution", "limit"},
        {SOFT("'type':'balloon'," OPEN), "soft_bodies[0].shape", "open"},
        {SOFT(NODES ",'beams':[[0,1],[1,3]]"), "soft_bodies[0].beams[1].nodes", "0 to 2"},
        {SOFT(NODES ",'beams':[[0,1]]"), "soft_bodies[0].beams", "node 2"},
        {SOFT(NODES ",'beams':[[0,1,5],[1,2,-5]]"), "soft_bodies[0].beams[1].stiffness", "-5"},
        {"{'bodies':[{'name':'a'," CUBE "}],'soft_bodies':[{'name':'a'," SHEET "}]}", "soft_bodies[0].name", "named"},
    };
    assert_refused(cases, KERF_COUNT_OF(cases));
}

TEST(a_stiffness_past_the_solvers_range_gets_a_warning) {
    for (int steel = 0; steel < 2; steel++) {
        kerf_stage stage;
        open_stage(&stage,
                   scratch_text(SOFT("'type':'solid','mass':1000,'youngs_modulus':%g," CUBE), steel ? 2e11 : 1e6));
        const kerf_document *document = &stage.simulation.scene.document;
        assert_int_equal(document->warnings.count, steel);
        if (steel) assert_string_equal(document->warnings.items[0].place, "soft_bodies[0].youngs_modulus");
        kerf_stage_free(&stage);
    }
}

TEST(cloth_from_a_file_is_welded_and_keeps_its_uvs) {
    scratch_write(
        "sail.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\nf 1/1 2/2 3/3\nf 4/2 5/4 3/3\n");
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, SOFT("'type':'cloth','file':'sail.obj','scale':2"));
    kerf_soft_body_state sail;
    kerf_vec3 positions[4];
    assert_true(kerf_soft_body_get(world, 1, &sail) && sail.particle_count == 4 && sail.uvs);
    kerf_soft_body_particles(world, 1, positions, NULL);
    for (size_t i = 0; i < 4; i++)
        assert_vec3_near(positions[i], vec3(2 * sail.uvs[2 * i], 2 * sail.uvs[2 * i + 1], 0), 1e-6);
    kerf_stage_free(&stage);
}

TEST(commands_reach_soft_bodies_and_replay) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, "{'gravity':[0,0,0],'air':{'density':0},'bodies':[{'name':'box'," CUBE "}]}");
    kerf_simulation *simulation = &stage.simulation;
    assert_ok(kerf_simulation_record(simulation, scratch_path("soft.kerf"), true, NULL));
    assert_true(
        step_with(simulation, "{'type':'spawn','soft_body':{'name':'a','position':[0,5,0],'pins':[0]," SHEET "}}"));
    assert_true(step_with(simulation, "{'type':'set','target':'a','position':[9,0,0],'release':true}"));
    assert_true(step_with(simulation, "{'type':'impulse','target':'a','impulse':[0,60,0]}"));
    assert_vec3_near(bounds_center(extent_called(world, "a")), vec3(9, 1, 0), 1e-3);
    assert_false(step_with(simulation, "{'type':'set','target':'a','rotation':[0,1,0,0]}"));
    assert_false(step_with(simulation, "{'type':'set','target':'box','release':true}"));
    assert_false(step_with(simulation, "{'type':'release','target':'a'}"));
    assert_false(step_with(simulation, "{'type':'grab','target':'box','holder':'a','goal':[0,0,0]}"));
    assert_true(step_with(simulation, "{'type':'grab','target':'a','goal':[9,6,0],'max_force':5}"));
    assert_true(step_with(simulation, "{'type':'release','target':'a'}"));
    assert_true(step_with(simulation, "{'type':'grab','target':'a','goal':[9,6,0],'max_force':5}"));
    assert_false(step_with(simulation, "{'type':'carve','target':'a'," CUBE "}"));
    assert_true(step_with(simulation, "{'type':'cut','target':'a','point':[9.2,0,0],'normal':[1,0,0],'seen_tick':3}"));
    assert_true(step_with(simulation, "{'type':'remove','target':'a'}"));
    assert_int_equal(kerf_soft_body_count(world), 1);
    run_until(&stage, 610);
    uint64_t hash = kerf_world_hash(world);
    kerf_stage_free(&stage);
    for (uint64_t from = 0; from <= 600; from += 600) {
        played result = verify(scratch_path("soft.kerf"), from);
        assert_true(result.status == KERF_OK && result.first == from && result.hash == hash);
    }
}

static const kerf_world *open_builtin(kerf_stage *stage, const char *name, uint64_t tick) {
    *stage = (kerf_stage){0};
    assert_ok(kerf_stage_open(stage, name, (kerf_execution){0}, NULL));
    assert_int_equal(stage->simulation.scene.document.warnings.count, 0);
    run_until(stage, tick);
    return stage->simulation.world;
}

TEST(the_flag_stands_out_in_the_wind) {
    kerf_stage stage;
    kerf_bounds flag = extent_called(open_builtin(&stage, "flag", 180), "flag");
    assert_true(flag.high.x > 1.5 && flag.low.y > 4.2);
    kerf_stage_free(&stage);
}

TEST(the_curtains_hem_falls_in_two_pieces) {
    kerf_stage stage;
    const kerf_world *world = open_builtin(&stage, "curtain", 330);
    assert_int_equal(kerf_soft_body_count(world), 3);
    kerf_soft_body_state piece;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &piece);)
        assert_true(piece.name ? extent_of(world, piece.id).low.y > 0.9 : extent_of(world, piece.id).high.y < 0.6);
    kerf_stage_free(&stage);
}

TEST(the_jelly_is_sliced_in_eight) {
    kerf_stage stage;
    assert_int_equal(kerf_soft_body_count(open_builtin(&stage, "jelly", 272)), 8);
    kerf_stage_free(&stage);
}

TEST(the_guard_rail_stops_the_car_and_stays_bent) {
    kerf_stage stage;
    const kerf_world *world = open_builtin(&stage, "guard_rail", 220);
    assert_above(body_called(world, "car").position.z, 2.5);
    assert_between(extent_called(world, "rail").low.z, -1.6, -0.4);
    kerf_stage_free(&stage);
}

TEST(the_log_bridge_sags_under_its_load) {
    kerf_stage stage;
    const kerf_world *world = open_builtin(&stage, "log_bridge", 120);
    double unloaded = extent_called(world, "near_log").low.y;
    run_until(&stage, 240);
    assert_between(unloaded - extent_called(world, "near_log").low.y, 0.03, 0.5);
    assert_above(body_called(world, "load").position.y, 2.3);
    kerf_stage_free(&stage);
}

TEST(the_wing_droops_and_then_bends_up) {
    kerf_stage stage;
    const kerf_world *world = open_builtin(&stage, "wing", 120);
    assert_below(extent_called(world, "wing").low.y, 1.75);
    run_until(&stage, 300);
    assert_above(extent_called(world, "wing").high.y, 2.5);
    kerf_stage_free(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_soft_body_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_stiffness_past_the_solvers_range_gets_a_warning),
        cmocka_unit_test(cloth_from_a_file_is_welded_and_keeps_its_uvs),
        cmocka_unit_test(commands_reach_soft_bodies_and_replay),
        cmocka_unit_test(the_flag_stands_out_in_the_wind),
        cmocka_unit_test(the_curtains_hem_falls_in_two_pieces),
        cmocka_unit_test(the_jelly_is_sliced_in_eight),
        cmocka_unit_test(the_guard_rail_stops_the_car_and_stays_bent),
        cmocka_unit_test(the_log_bridge_sags_under_its_load),
        cmocka_unit_test(the_wing_droops_and_then_bends_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
