/* UVs from OBJ and glTF files, and the order of their triangles. */
#include "imported.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

/* The UV of each corner in turn, as text; or "none". */
static const char *uvs_of(const char *path) {
    kerf_arena arena = {0};
    kerf_mesh_def mesh = {0};
    assert_ok(kerf_mesh_import(path, NULL, &arena, &mesh, NULL));
    const char *text = !mesh.uvs ? "none" : mesh.uvs_from_top ? "from top:" : "";
    for (size_t i = 0; mesh.uvs && i < 3 * mesh.triangle_count; i++) {
        const double *uv = mesh.uvs + 2 * (size_t)mesh.triangles[i];
        text = scratch_text("%s%.6g,%.6g ", text, uv[0], uv[1]);
    }
    kerf_arena_free(&arena);
    return text;
}

TEST(an_objs_corners_keep_their_uvs_however_they_are_written) {
    static const char *const cases[][2] = {
        {"vt 1 2\nvt 3 4 9\nvt 5\nvt 0,5 -7\nf 1/1 2/2/1 3/-2 4/4\n", "1,2 3,4 5,0 1,2 5,0 0.5,-7 "},
        {"f 1/2 2/1 3/2\nvt 1 2\nvt 3 4\n", "3,4 1,2 3,4 "},
        {"vt 1 2\nvt 3 4\nf 1/1 2/1 3/1\nf 1/2 2/2\nf 1/2 3/2 4/2\n", "1,2 1,2 1,2 3,4 3,4 3,4 "},
        {"vt nan 2\nvt 1e20 1.#QNAN\nvt 5 6\nf 1/1 2/2 3/3\n", "0,2 0,0 5,6 "},
        {"vt 1 2\nf 1/1 2/9 3/ 4//1\n", "1,2 0,0 0,0 1,2 0,0 0,0 "},
        {"f 1/1 2/2 3/3\n", "none"},
        {"vt 1 2\nf 1 2 3\n", "none"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++)
        assert_string_equal(uvs_of(scratch_write("a.obj", scratch_text(SQUARE "%s", cases[i][0]))), cases[i][1]);
}

/* One triangle. Its buffer holds positions as floats and as shorts, then UVs as floats and as bytes. */
static const char *gltf_with(const char *nodes, int positions, const char *uvs) {
    kerf_bytes buffer = {0};
    for (int i = 0; i < 9; i++) kerf_write_f32(&buffer, i == 3 || i == 7 ? 1.0F : 0.0F);
    kerf_write_bytes(&buffer, (uint8_t[24]){[6] = 0xff, [7] = 0x7f, [14] = 0x01, [15] = 0x80}, 24);
    for (int i = 0; i < 6; i++) kerf_write_f32(&buffer, 0.125F * (float)i);
    kerf_write_bytes(&buffer, (uint8_t[]){0, 51, 102, 153, 204, 255}, 6);
    scratch_write_bytes("a.bin", buffer.items, buffer.count);
    kerf_array_free(buffer);
    return scratch_write(
        "a.gltf", scratch_json(scratch_text(
                      "{'asset':{'version':'2.0'},'nodes':[%s],'meshes':[{'primitives':[{'attributes':{'POSITION':%d,'"
                      "TEXCOORD_0':2}}]},"
                      "{'primitives':[{'attributes':{'POSITION':0}}]}],'accessors':[{'bufferView':0,'componentType':"
                      "5126,'count':3,'type':'VEC3'},"
                      "{'bufferView':0,'byteOffset':36,'componentType':5122,'normalized':true,'count':3,'type':'VEC3'},"
                      "{'bufferView':0,'type':'VEC2',%s}],'bufferViews':[{'buffer':0,'byteLength':90}],"
                      "'buffers':[{'uri':'a.bin','byteLength':90}]}",
                      nodes, positions, uvs)));
}

#define FLOAT_UVS "'byteOffset':60,'componentType':5126,'count':3"

TEST(a_gltfs_uvs_are_read_as_floats_or_quantised) {
    assert_string_equal(uvs_of(gltf_with("{'mesh':0}", 0, FLOAT_UVS)), "from top:0,0.125 0.25,0.375 0.5,0.625 ");
    const char *path = gltf_with("{'mesh':0}", 1, "'byteOffset':84,'componentType':5121,'normalized':true,'count':3");
    assert_string_equal(uvs_of(path), "from top:0,0.2 0.4,0.6 0.8,1 ");
    assert_vec3_near(import_file(path).bounds.low, vec3(0, -1, 0), 0);
    assert_vec3_near(import_file(path).bounds.high, vec3(1, 0, 0), 0);
    assert_string_equal(uvs_of(gltf_with("{'mesh':0}", 0, "'byteOffset':60,'componentType':5126,'count':2")), "none");
    assert_string_equal(uvs_of(gltf_with("{'mesh':0}", 0, FLOAT_UVS ",'sparse':{}")), "none");
}

TEST(nodes_count_depth_first_and_a_mirrored_one_swaps_two_corners) {
    const char *nodes = "{'mesh':0,'children':[2]},{'mesh':1},{'mesh':0,'scale':[-1,1,1]}";
    assert_string_equal(uvs_of(gltf_with(nodes, 0, FLOAT_UVS)),
                        "from top:0,0.125 0.25,0.375 0.5,0.625 0,0.125 0.5,0.625 0.25,0.375 0,0 0,0 0,0 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_objs_corners_keep_their_uvs_however_they_are_written),
        cmocka_unit_test(a_gltfs_uvs_are_read_as_floats_or_quantised),
        cmocka_unit_test(nodes_count_depth_first_and_a_mirrored_one_swaps_two_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
