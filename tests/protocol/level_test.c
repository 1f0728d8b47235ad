/* Levels from heightfields and glTF files, and what users are told of their meshes. */
#include "support/staging.h"

#define FIELD(members) "{'bodies':[{'motion':'static','shape':{'type':'heightfield'," members "}}]}"

TEST(a_heightfields_rows_run_along_z_and_its_holes_let_bodies_through) {
    kerf_stage stage;
    const kerf_world *world = open_stage(
        &stage, "{'bodies':[{'motion':'static','shape':{'type':'heightfield','size':[8,12],"
                "'heights':[[0,0,0],[0,0,0],[2,2,2],[2,2,2]],'holes':[[2,0]]}},"
                "{'position':[-2,4,-4]," CUBE "},{'position':[2,4,4]," CUBE "},{'position':[-2,4,4]," CUBE "}]}");
    run_until(&stage, 120);
    assert_near(body_with_id(world, 2).position.y, 0.5, 0.01);
    assert_near(body_with_id(world, 3).position.y, 2.5, 0.01);
    assert_below(body_with_id(world, 4).position.y, -10);
    kerf_stage_free(&stage);
}

TEST(heightfields_that_differ_in_one_height_are_not_shared) {
    kerf_stage stage;
    const kerf_world *world = open_stage(
        &stage, "{'bodies':[{'motion':'static','shape':{'type':'heightfield','size':[1,1],'heights':[[0,0],[0,0]]}},"
                "{'motion':'static','shape':{'type':'heightfield','size':[1,1],'heights':[[0,0],[0,1]]}}]}");
    assert_ptr_not_equal(body_with_id(world, 1).shape, body_with_id(world, 2).shape);
    kerf_stage_free(&stage);
}

TEST(a_bad_level_or_hull_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {FIELD("'size':[1,1],'heights':[0,0,0,0]"), "bodies[0].shape.heights[0]", "a list of numbers"},
        {FIELD("'size':[1,1],'heights':[[0,0],[0]]"), "bodies[0].shape.heights[1]", "first row holds 2"},
        {FIELD("'size':[1,1],'heights':[[0,0],[0,null]]"), "bodies[0].shape.heights[1][1]", "a number"},
        {FIELD("'size':[1,1],'heights':[[0,0],[1e7,0]]"), "bodies[0].shape.heights[1][0]", "500000"},
        {FIELD("'size':[1,1],'heights':[[],[]]"), "bodies[0].shape.heights[0]", "at least 2"},
        {FIELD("'size':[1,1,1],'heights':[[0,0],[0,0]]"), "bodies[0].shape.size", "two numbers"},
        {FIELD("'size':[1,1],'heights':[[0,0,0],[0,0,0]],'holes':[[0,2]]"), "bodies[0].shape.holes[0][1]", "0 to 1"},
        {"{'bodies':[{'shape':{'type':'heightfield','size':[1,1],'heights':[[0,0],[0,0]]}}]}", "bodies[0].shape",
         "dynamic"},
        {"{'bodies':[{'shape':{'type':'hull','points':[[0,0,0],[1,0,0],[0,0,1],[1,0,1]]}}]}", "bodies[0].shape.points",
         "plane"},
    };
    assert_refused(cases, KERF_COUNT_OF(cases));
}

enum { TILES = 300, TILES_IN_A_ROW = 20 };

/* One square, upright in its own x-y plane, for every node. Each lays it flat, doubles it and gives it a place and a
 * height of its own; their root turns them all a quarter about y, and lifts them by 10. */
static void write_tiled_level(void) {
    static const float square[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};
    scratch_write_bytes("square.bin", square, sizeof square);
    const char *nodes = "", *children = "";
    for (int i = 0; i < TILES; i++) {
        nodes = scratch_text(
            "%s,{'mesh':0,'translation':[%d,%g,%d],'rotation':[-0.70710678,0,0,0.70710678],'scale':[2,2,2]}", nodes,
            5 * (i % TILES_IN_A_ROW), 0.01 * i, 5 * (i / TILES_IN_A_ROW));
        children = scratch_text("%s%s%d", children, i ? "," : "", i + 1);
    }
    scratch_write(
        "level.gltf",
        scratch_json(scratch_text(
            "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],"
            "'nodes':[{'matrix':[0,0,-1,0,0,1,0,0,1,0,0,0,0,10,0,1],'children':[%s]}%s],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'buffers':[{'uri':'square.bin','byteLength':72}]"
            ","
            "'bufferViews':[{'buffer':0,'byteLength':72}],'accessors':[{'bufferView':0,'componentType':5126,'count':6,"
            "'type':'VEC3','min':[-1,-1,0],'max':[1,1,0]}]}",
            children, nodes)));
}

/* Near a corner, which only the doubled square reaches. */
static kerf_vec3 spot_on_tile(int index) {
    int row = index / TILES_IN_A_ROW, column = index % TILES_IN_A_ROW;
    return vec3(5 * row + 1.6, 10 + 0.01 * index, -5 * column + 1.6);
}

TEST(bodies_rest_on_a_gltf_level_of_many_nodes_where_its_transforms_put_them) {
    write_tiled_level();
    const char *bodies = "{'motion':'static','shape':{'type':'mesh','file':'level.gltf'}}";
    for (int i = 0; i < TILES; i += 13) {
        kerf_vec3 spot = spot_on_tile(i);
        bodies = scratch_text("%s,{'position':[%g,%g,%g],%s}", bodies, spot.x, spot.y + 2, spot.z, i % 2 ? BALL : CUBE);
    }
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, scratch_text("{'bodies':[%s]}", bodies));
    assert_int_equal(stage.simulation.scene.document.warnings.count, 0);
    run_until(&stage, 180);
    kerf_id id = 2;
    for (int i = 0; i < TILES; i += 13, id++) {
        assert_vec3_near(body_with_id(world, id).position, vec3_add(spot_on_tile(i), vec3(0, 0.5, 0)), 0.02);
        assert_false(body_with_id(world, id).awake);
    }
    kerf_stage_free(&stage);
}

TEST(a_repaired_mesh_is_warned_of_once_with_its_place) {
    scratch_write("open.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n");
    kerf_stage stage;
    open_stage(&stage, "{'bodies':[{" WEDGE "},{'shape':{'type':'compound','parts':[{" BALL "},"
                       "{'shape':{'type':'mesh','file':'open.obj'}}]}},{'shape':{'type':'mesh','file':'open.obj'}}]}");
    const kerf_document *document = &stage.simulation.scene.document;
    assert_int_equal(document->warnings.count, 1);
    assert_string_equal(document->warnings.items[0].place, "bodies[1].shape.parts[1].shape");
    assert_string_equal(document->warnings.items[0].message, "open.obj was repaired (holes patched: 1)");
    kerf_stage_free(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heightfields_rows_run_along_z_and_its_holes_let_bodies_through),
        cmocka_unit_test(heightfields_that_differ_in_one_height_are_not_shared),
        cmocka_unit_test(a_bad_level_or_hull_is_refused_with_its_place_and_cause),
        cmocka_unit_test(bodies_rest_on_a_gltf_level_of_many_nodes_where_its_transforms_put_them),
        cmocka_unit_test(a_repaired_mesh_is_warned_of_once_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
