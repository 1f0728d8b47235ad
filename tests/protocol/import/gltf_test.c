/* glTF and GLB: buffers, node transforms, and what a file may reach. The JSON here has ' for ". */
#include "imported.h"

#include <sys/stat.h>
#include <unistd.h>

/* The tetrahedron's positions at a stride of 16, its indices as bytes, and a matrix that doubles sizes. */
#define BUFFER_BYTES 136
#define SIDE_BUFFER "'uri':'a.bin',"
#define DOCUMENT                                                                                                       \
    "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],\n"                            \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':0}]}],\n"                            \
    "'materials':[{'normalTexture':{'index':0}}],'textures':[{'source':0}],'images':[{'uri':'gone.png'}],\n"           \
    "'skins':[{'joints':[1],'inverseBindMatrices':2}],\n"                                                              \
    "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},\n"                                    \
    "{'bufferView':1,'componentType':5121,'count':12,'type':'SCALAR'},\n"                                              \
    "{'bufferView':1,'byteOffset':12,'componentType':5126,'count':1,'type':'MAT4'}],\n"                                \
    "'bufferViews':[{'buffer':0,'byteLength':60,'byteStride':16},{'buffer':0,'byteOffset':60,'byteLength':76}],\n"     \
    "'buffers':[{" SIDE_BUFFER "'byteLength':136}]}"

static kerf_bytes buffer;

static int write_buffer(void **unused_state __attribute__((unused))) {
    for (int i = 0; i < 15; i++) kerf_write_f32(&buffer, i % 4 == 3 ? NAN : (float)tetrahedron_vertices[i / 4][i % 4]);
    kerf_write_bytes(&buffer, tetrahedron_corners, 12);
    for (int i = 0; i < 16; i++) kerf_write_f32(&buffer, i == 15 ? 1.0F : i % 5 == 0 ? 2.0F : 0.0F);
    scratch_write_bytes("a.bin", buffer.items, buffer.count);
    return buffer.count != BUFFER_BYTES;
}

/* The document with one part replaced. */
static char *document_with(const char *part, const char *replacement) {
    const char *original = DOCUMENT, *at = strstr(original, part);
    assert_non_null(at);
    return scratch_json(scratch_text("%.*s%s%s", (int)(at - original), original, replacement, at + strlen(part)));
}

static const char *file_with(const char *part, const char *replacement) {
    return scratch_write("a.gltf", document_with(part, replacement));
}

static imported with_nodes(const char *nodes) { return import_file(file_with("{'mesh':0}", nodes)); }

static kerf_bytes glb(void) {
    const char *json = document_with(SIDE_BUFFER, "");
    uint32_t length = (uint32_t)strlen(json), padded = (length + 3) / 4 * 4;
    kerf_bytes bytes = {0};
    kerf_write_bytes(&bytes, "glTF\2\0\0", 8);
    kerf_write_u32(&bytes, 28 + padded + BUFFER_BYTES);
    kerf_write_u32(&bytes, padded);
    kerf_write_bytes(&bytes, scratch_text("JSON%s   ", json), 4 + padded);
    kerf_write_u32(&bytes, BUFFER_BYTES);
    kerf_write_bytes(&bytes, "BIN", 4);
    kerf_write_bytes(&bytes, buffer.items, buffer.count);
    return bytes;
}

TEST(a_side_buffer_is_found_by_its_escaped_or_plain_name) {
    assert_tetrahedron(scratch_write("b.GLTF", document_with("{", "\xEF\xBB\xBF{")));
    scratch_write_bytes("my part.bin", buffer.items, buffer.count);
    scratch_write_bytes("100%25.bin", buffer.items, buffer.count);
    assert_tetrahedron(file_with("a.bin", "my%20part.bin"));
    assert_tetrahedron(file_with("a.bin", ".\\\\my part.bin"));
    assert_tetrahedron(file_with("a.bin", "100%25.bin"));
}

TEST(an_embedded_buffer_is_decoded) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[2 * BUFFER_BYTES] = {0};
    for (size_t bit = 0; bit < 8 * buffer.count; bit += 6) {
        unsigned pair = (unsigned)buffer.items[bit / 8] << 8;
        if (bit / 8 + 1 < buffer.count) pair |= buffer.items[bit / 8 + 1];
        text[bit / 6] = alphabet[pair >> (10 - bit % 8) & 63];
    }
    assert_tetrahedron(file_with("a.bin", scratch_text("data:application/octet-stream;base64,%s==", text)));
}

TEST(a_glb_is_read_whole_or_not_at_all) {
    kerf_bytes bytes = glb();
    assert_tetrahedron(scratch_write_bytes("a.GLB", bytes.items, bytes.count));
    assert_tetrahedron(scratch_write_bytes("misnamed.gltf", bytes.items, bytes.count));
    for (size_t size = 1; size < bytes.count; size += 7)
        assert_refused(scratch_write_bytes("a.glb", bytes.items, size), "cut short");
    assert_damage_is_survived("a.glb", bytes.items, bytes.count);
    kerf_array_free(bytes);
}

TEST(transforms_apply_from_the_leaf_to_the_root) {
    imported mesh = with_nodes("{'translation':[10,0,0],'rotation':[0,0,0.7071068,0.7071068],'children':[1]},"
                               "{'mesh':0,'scale':[2,3,4],'translation':[1,0,0]}");
    assert_near(mesh.volume, 4, 1e-12);
    assert_vec3_near(mesh.bounds.low, vec3(7, 1, 0), 1e-12);
    assert_vec3_near(mesh.bounds.high, vec3(10, 3, 4), 1e-12);
    mesh = with_nodes("{'mesh':0,'matrix':[0,2,0,0, -3,0,0,0, 0,0,4,0, 10,1,0,1]}");
    assert_vec3_near(mesh.bounds.low, vec3(7, 1, 0), 1e-12);
    assert_vec3_near(mesh.bounds.high, vec3(10, 3, 4), 1e-12);
}

TEST(a_mirrored_instance_still_faces_outwards) {
    imported mesh = with_nodes("{'mesh':0,'children':[1]},{'mesh':0,'scale':[-2,1,1],'children':[2]},"
                               "{'mesh':0,'scale':[1,-2,1]},{'mesh':0,'name':'not in the scene'}");
    assert_int_equal(mesh.triangle_count, 12);
    assert_near(mesh.volume, (1.0 + 2 + 4) / 6, 1e-12);
}

TEST(a_far_node_loses_nothing) {
    imported mesh = with_nodes("{'mesh':0,'translation':[12345678.9,0,0]}");
    assert_near(mesh.bounds.low.x, 12345678.9, 0);
}

TEST(a_skinned_mesh_follows_its_joint_and_not_its_node) {
    imported mesh = with_nodes("{'children':[1,2]},{'translation':[0,5,0]},{'mesh':0,'skin':0,'scale':[9,9,9]}");
    assert_vec3_near(mesh.bounds.low, vec3(0, 5, 0), 0);
    assert_vec3_near(mesh.bounds.high, vec3(2, 7, 2), 0);
}

TEST(a_file_needs_no_scene_and_no_nodes) {
    assert_tetrahedron(file_with("'scene':0,", ""));
    assert_tetrahedron(file_with("'scene':0,'scenes':[{'nodes':[0]}],", ""));
    assert_tetrahedron(file_with("'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],", ""));
}

TEST(strips_and_fans_become_triangles_and_lines_are_left_out) {
    assert_near(import_file(file_with("'indices':1", "'mode':5")).area, 0.5 + sqrt(3) / 2, 1e-12);
    assert_near(import_file(file_with("'indices':1", "'mode':6")).area, 1, 1e-12);
    assert_tetrahedron(file_with("'primitives':[", "'primitives':[{'mode':1,'attributes':{'POSITION':0}},"));
}

TEST(a_fault_is_named_with_its_place) {
    static const char *const cases[][3] = {
        {"'count':4", "'count':3", "accessors[1]: vertex 3 is out of range"},
        {"'count':4", "'count':5", "accessors[0]: reaches past the end"},
        {"'count':4", "'count':-4", "accessors[0]: count must be a whole number"},
        {"'count':12", "'count':11", "11 corners don't make whole triangles"},
        {"'count':4", "'count':4,'sparse':{}", "sparse storage is not supported"},
        {"5126", "5124", "componentType is none of glTF's"},
        {"5121", "5120", "indices must be unsigned"},
        {"'byteStride':16", "'byteStride':12", "NaN"},
        {"'byteStride':16", "'byteStride':4", "byteStride must be from 12"},
        {"'byteStride':16", "'extensions':{'EXT_meshopt_compression':{}}", "meshopt"},
        {"'byteOffset':60", "'byteOffset':61", "bufferViews[1]: reaches past"},
        {"'byteLength':136", "'byteLength':140", "buffers[0]: is cut short: it has 136 of 140 bytes"},
        {"a.bin", "gone.bin", "buffers[0]: \"gone.bin\": no such file"},
        {"a.bin", ".", "is a folder"},
        {"a.bin", "data:;base64,*", "not in base64"},
        {"a.bin", "file:///a.bin", "not URLs"},
        {"'mesh':0", "'mesh':1", "nodes[0]: its index into meshes is missing or out of range"},
        {"'mesh':0", "'mesh':0,'children':[0]", "its own ancestor"},
        {"'mesh':0", "'mesh':0,'scale':[1,1e999,1]", "scale must be finite"},
        {"'mesh':0", "'mesh':0,'rotation':[0,0,0,0]", "rotation"},
        {"'mesh':0", "'camera':0", "has no faces"},
        {"'scene':0", "'scene':1", "scene is out of range"},
        {"'2.0'", "'1.0'", "is not glTF 2"},
        {"'asset'", "'other'", "is not glTF"},
        {"'skins':", "'skins'", "line 4"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) assert_refused(file_with(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_chain_of_nodes_has_a_limit) {
    const char *nodes = "";
    for (int i = 1; i < 600; i++) nodes = scratch_text("%s{'children':[%d]},", nodes, i);
    assert_refused(file_with("{'mesh':0}", scratch_text("%s{'mesh':0}", nodes)), "nodes deep");
}

TEST(buffers_outside_the_root_are_out_of_reach) {
    const char *root = scratch_path("a");
    assert_int_equal(mkdir(root, 0700), 0);
    assert_int_equal(symlink("../a.bin", scratch_path("a/link.bin")), 0);
    const char *const names[] = {"../a.bin", "%2E%2E/a.bin", "link.bin", scratch_path("a.bin"), "../gone.bin"};
    for (size_t i = 0; i < KERF_COUNT_OF(names); i++) {
        kerf_error error = try_import(scratch_write("a/a.gltf", document_with("a.bin", names[i])), root);
        assert_contains(error.message, "no such file inside the assets folder");
    }
    const char *path = scratch_write("a/a.gltf", document_with("a.bin", "../a.bin"));
    assert_int_equal(import_within(path, scratch_path("")).triangle_count, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_side_buffer_is_found_by_its_escaped_or_plain_name),
        cmocka_unit_test(an_embedded_buffer_is_decoded),
        cmocka_unit_test(a_glb_is_read_whole_or_not_at_all),
        cmocka_unit_test(transforms_apply_from_the_leaf_to_the_root),
        cmocka_unit_test(a_mirrored_instance_still_faces_outwards),
        cmocka_unit_test(a_far_node_loses_nothing),
        cmocka_unit_test(a_skinned_mesh_follows_its_joint_and_not_its_node),
        cmocka_unit_test(a_file_needs_no_scene_and_no_nodes),
        cmocka_unit_test(strips_and_fans_become_triangles_and_lines_are_left_out),
        cmocka_unit_test(a_fault_is_named_with_its_place),
        cmocka_unit_test(a_chain_of_nodes_has_a_limit),
        cmocka_unit_test(buffers_outside_the_root_are_out_of_reach),
    };
    int failures = cmocka_run_group_tests(tests, write_buffer, NULL);
    kerf_array_free(buffer);
    return failures;
}
