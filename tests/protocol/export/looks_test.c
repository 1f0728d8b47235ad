/* The looks that caps get, and the UVs and sources of a state's meshes. */
#include "messages/mesh.h"
#include "support/staging.h"

#define MATERIALS                                                                                                      \
    "'materials':{'oak':{'axis':[0,0,2],'cap':'planks','cap_by_angle':[{'max_angle':0.3,'cap':{'map':'rings.png'}},"   \
    "{'max_angle':0.785398,'cap':[1,0,0]}]},'planks':{'color':'#123'},'bone':{'cap':'marrow'},'plain':{}}"
#define TETRAHEDRON                                                                                                    \
    "'type':'mesh','vertices':[[0,0,0],[1,0,0],[0,1,0],[0,0,1]],'triangles':[[0,2,1],[0,1,3],[0,3,2],[1,2,3]]"

/* As JSON: one key of the mesh of the body called "a", after the script. */
static const char *drawn(const char *body, const char *script, const char *key) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, scratch_text("{" MATERIALS ",'bodies':[{'name':'a',%s}],'script':[%s]}", body, script));
    run_until(&stage, 1);
    kerf_body_state state = body_called(world, "a");
    kerf_bytes bytes = {0};
    kerf_writer writer = kerf_writer_start(&bytes, KERF_FORMAT_MSGPACK);
    kerf_open_map(&writer);
    kerf_put_mesh(&writer, state.shape, &state.material);
    kerf_close(&writer);
    kerf_value mesh;
    assert_ok(kerf_decode(KERF_FORMAT_MSGPACK, bytes.items, bytes.count, SIZE_MAX, &scratch_arena, &mesh, NULL));
    const char *json = kerf_value_to_json(kerf_value_get(&mesh, key), &scratch_arena);
    kerf_array_free(bytes);
    kerf_stage_free(&stage);
    return json;
}

static const char *cut_across(const char *normal) {
    return scratch_text("{'type':'cut','point':[0.1,0.1,0.1],'normal':%s}", normal);
}

TEST(a_caps_look_goes_by_its_angle_to_the_bodys_axis) {
    static const char *const cases[][3] = {{"'material':'oak'", "[0,0.2,-1]", "'cap':true,'look':{'map':'rings.png'}}"},
                                           {"'material':'oak'", "[1,0,1]", "'look':{'color':[1,0,0]}"},
                                           {"'material':'oak'", "[1,0,0.9]", "'look':{'name':'planks','color':'#123'}"},
                                           {"'material':'oak','rotation':[0,1,0,1]", "[1,0,0]", "rings.png"},
                                           {"'material':'bone'", "[1,0,0]", "'look':{'name':'marrow'}"},
                                           {"'material':{'cap':'#abc'}", "[1,0,0]", "'look':{'color':'#abc'}"},
                                           {"'material':'plain'", "[1,0,0]", "'cap':true}"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        const char *groups = drawn(scratch_text("%s," CUBE, cases[i][0]), cut_across(cases[i][1]), "groups");
        assert_contains(groups, scratch_json(cases[i][2]));
    }
}

TEST(caps_that_look_alike_are_one_group) {
    const char *script = scratch_text("%s,%s,%s", cut_across("[1,0,0]"), cut_across("[0,0,1]"), cut_across("[0,1,0]"));
    const char *groups = drawn("'material':'oak'," CUBE, script, "groups");
    assert_true(strstr(groups, "rings.png") < strstr(groups, "planks"));
    assert_null(strstr(strstr(groups, "planks") + 1, "planks"));
}

TEST(a_part_brings_its_own_material_and_cap) {
    const char *groups = drawn("'material':'bone','shape':{'type':'compound','parts':[{'name':'shin'," CUBE "},"
                               "{'name':'peg','material':'oak','position':[1,0,0]," CUBE "}]}",
                               cut_across("[0,0,1]"), "groups");
    assert_contains(groups, scratch_json("'part':'shin','cap':true,'look':{'name':'marrow'}"));
    assert_contains(groups, scratch_json("'part':'peg','material':{'density':1000,"));
    assert_contains(groups, scratch_json("'cap':true,'look':{'map':'rings.png'}"));
}

TEST(an_inline_mesh_has_its_uvs_and_names_its_triangles) {
    const char *body = "'shape':{" TETRAHEDRON ",'uvs':[[0,0.1],[1,0],[0,1],[2,-2]]}";
    assert_string_equal(drawn(body, "", "vertices"), "[[0,0,0],[0,1,0],[1,0,0],[0,0,1]]");
    assert_string_equal(drawn(body, "", "uvs"), "[[0,0.1],[0,1],[1,0],[2,-2]]");
    assert_string_equal(drawn(body, "", "sources"), "[0,1,2,3]");
    assert_string_equal(drawn(body, "", "barycentrics"), "[null,null,null,null]");
    const char *top_off = "{'type':'cut','point':[0,0,0.75],'normal':[0,0,1]}";
    assert_contains(drawn(body, top_off, "uvs"), "[1.5,-1.475]");
    assert_contains(drawn(body, top_off, "barycentrics"), "[0.25,0,0.75]");
    assert_contains(drawn(body, top_off, "sources"), ",-1]");
    assert_string_equal(drawn(body, top_off, "caps"), "[7]");
}

TEST(a_fault_is_named_with_its_place) {
    static const char *const cases[][3] = {
        {"{'bodies':[{'shape':{" TETRAHEDRON ",'uvs':[[0,0]]}}]}", "bodies[0].shape.uvs", "each of the 4 vertices"},
        {"{'bodies':[{'shape':{" TETRAHEDRON ",'uvs':[[0],[0],[0],[0]]}}]}", "bodies[0].shape.uvs[0]", "[u, v]"},
        {"{'bodies':[{'shape':{'type':'mesh','file':'a.obj','uvs':[[0,0]]}}]}", "bodies[0].shape.uvs", "its own"},
        {"{'bodies':[{'shape':{" TETRAHEDRON ",'thickness':-1}}]}", "bodies[0].shape.thickness", "must be from"},
        {"{'materials':{'a':{'axis':[0,0,0]}}}", "materials.a.axis", "zero"},
        {"{'materials':{'a':{'cap_by_angle':[{'max_angle':45,'cap':'b'}]}}}", "materials.a.cap_by_angle[0].max_angle",
         "to 1.6"},
        {"{'materials':{'a':{'cap_by_angle':[{'max_angle':1,'cap':'b'},{'max_angle':0.5,'cap':'c'}]}}}",
         "materials.a.cap_by_angle[1].max_angle", "larger than the one before"}};
    assert_refused(cases, KERF_COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_caps_look_goes_by_its_angle_to_the_bodys_axis),
        cmocka_unit_test(caps_that_look_alike_are_one_group),
        cmocka_unit_test(a_part_brings_its_own_material_and_cap),
        cmocka_unit_test(an_inline_mesh_has_its_uvs_and_names_its_triangles),
        cmocka_unit_test(a_fault_is_named_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
