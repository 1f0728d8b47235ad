/* Exports, as Assimp reads them. */
#include "export/export.h"
#include "support/staging.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define MELON                                                                                                          \
    "{'gravity':[0,0,0],'materials':{'melon':{'color':'#008000','cap':'flesh'},'flesh':{'color':[1,0,0,0.5]}},"        \
    "'bodies':[{'name':'m "                                                                                            \
    "\\\"é\\\"','material':'melon','data':{'points':7},'position':[1,2,3],'rotation':[0,0,1,1]," BALL                  \
    "}],'script':[{'type':'cut','point':[1.1,2,3],'normal':[1,0,0]}]}"

/* Its last state alone. */
static kerf_status export_world(const kerf_world *world, const char *path, kerf_error *error) {
    kerf_export *film = kerf_export_create((kerf_export_limits){KERF_EXPORT_KEY_BYTES, KERF_MAX_EXPORT_BYTES});
    kerf_export_add_world(film, world);
    kerf_status status = kerf_export_save(film, path, &(kerf_export_outcome){0}, error);
    kerf_export_destroy(film);
    return status;
}

static const char *exported(const char *scene) {
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, scene);
    run_until(&stage, 1);
    assert_ok(export_world(world, scratch_path("out.glb"), NULL));
    kerf_stage_free(&stage);
    return scratch_path("out.glb");
}

static const struct aiScene *read_back(const char *path) {
    const struct aiScene *scene = aiImportFile(path, 0x400 /* aiProcess_ValidateDataStructure */);
    if (!scene) fail_msg("%s", aiGetErrorString());
    return scene;
}

static kerf_value json_of(const char *path) {
    size_t size;
    const uint8_t *bytes = (const uint8_t *)scratch_read(path, &size);
    kerf_reader in = {.bytes = bytes, .size = size, .at = 8};
    assert_int_equal(kerf_read_u32(&in), size);
    uint32_t length = kerf_read_u32(&in);
    assert_int_equal((length | size) % 4, 0);
    kerf_value json;
    assert_ok(kerf_decode(KERF_FORMAT_JSON, bytes + 20, length, SIZE_MAX, &scratch_arena, &json, NULL));
    return json;
}

static const char *item_of(const kerf_value *json, const char *list, size_t index) {
    return kerf_value_to_json(kerf_value_at(kerf_value_get(json, list), index), &scratch_arena);
}

static kerf_vec3 widened(struct aiVector3D v) { return vec3(v.x, v.y, v.z); }

static kerf_vec3 placed(const struct aiNode *node, struct aiVector3D point) {
    aiTransformVecByMatrix4(&point, &node->mTransformation);
    return widened(point);
}

static void assert_color(const struct aiScene *scene, const struct aiMesh *mesh, const char *name, kerf_vec3 color) {
    struct aiString found;
    struct aiColor4D rgb;
    assert_int_equal(aiGetMaterialString(scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &found), 0);
    assert_string_equal(found.data, name);
    assert_int_equal(aiGetMaterialColor(scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_COLOR_DIFFUSE, &rgb), 0);
    assert_vec3_near(vec3(rgb.r, rgb.g, rgb.b), color, 1e-4);
}

static double volume_of(const struct aiMesh *mesh) {
    double volume = 0;
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *c = mesh->mFaces[i].mIndices;
        const struct aiVector3D *at = mesh->mVertices;
        volume += vec3_dot(widened(at[c[0]]), vec3_cross(widened(at[c[1]]), widened(at[c[2]]))) / 6;
    }
    return volume;
}

TEST(a_cut_ball_is_smooth_with_flat_caps_of_their_own_material) {
    const struct aiScene *scene = read_back(exported(MELON));
    assert_int_equal(scene->mRootNode->mNumChildren, 2);
    double volume = 0;
    for (size_t k = 0; k < 2; k++) {
        const struct aiNode *node = scene->mRootNode->mChildren[k];
        assert_int_equal(node->mNumMeshes, 2);
        const struct aiMesh *rind = scene->mMeshes[node->mMeshes[0]], *cap = scene->mMeshes[node->mMeshes[1]];
        assert_color(scene, rind, "melon", vec3(0, 0.21586, 0)); /* sRGB's 128 */
        assert_color(scene, cap, "flesh", vec3(1, 0, 0));
        assert_true(rind->mTextureCoords[0] && cap->mTextureCoords[0]);
        kerf_vec3 origin = placed(node, (struct aiVector3D){0});
        for (size_t i = 0; i < rind->mNumVertices; i++) {
            kerf_vec3 out = vec3_scale(vec3_sub(placed(node, rind->mVertices[i]), vec3(1, 2, 3)), 2);
            assert_vec3_near(vec3_sub(placed(node, rind->mNormals[i]), origin), out, 0.14); /* half a facet */
        }
        for (size_t i = 0; i < cap->mNumVertices; i++) {
            assert_near(placed(node, cap->mVertices[i]).x, 1.1, 1e-6);
            assert_vec3_near(vec3_sub(placed(node, cap->mNormals[i]), origin), vec3(origin.x < 1 ? 1 : -1, 0, 0), 1e-5);
        }
        assert_below(rind->mNumVertices, 0.7 * rind->mNumFaces); /* they are shared */
        volume += volume_of(rind) + volume_of(cap);
    }
    assert_near(volume, KERF_PI / 6, 1e-6);
    aiReleaseImport(scene);
}

TEST(a_node_has_its_bodys_name_and_data) {
    kerf_value json = json_of(exported(MELON));
    const char *nodes = scratch_text("%s%s", item_of(&json, "nodes", 0), item_of(&json, "nodes", 1));
    assert_contains(nodes, "\"name\":\"m \\\"é\\\"\"");
    assert_contains(nodes, "\"name\":\"body ");
    assert_contains(item_of(&json, "nodes", 1), scratch_json("'data':{'points':7}"));
    assert_contains(item_of(&json, "materials", 1), "BLEND");
    assert_contains(item_of(&json, "scenes", 0), "\"tick\":1");
}

TEST(bodies_that_look_alike_share_a_mesh_and_a_box_keeps_its_edges) {
    const char *path = exported("{'bodies':[{" CUBE "},{'position':[3,0,0]," CUBE "},"
                                "{'position':[6,0,0],'material':{'color':'#f00'}," CUBE "}]}");
    const struct aiScene *scene = read_back(path);
    assert_int_equal(scene->mNumMeshes, 2);
    assert_int_equal(scene->mMeshes[0]->mNumVertices, 24);
    for (size_t i = 0; i < 24; i++)
        assert_near(vec3_largest(vec3_abs(widened(scene->mMeshes[0]->mNormals[i]))), 1, 1e-6);
    aiReleaseImport(scene);
}

TEST(a_model_far_from_its_origin_keeps_its_shape_and_its_uvs_run_as_gltfs_do) {
    scratch_write("far.obj", "v 1e7 0 0\nv 10000000.01 0 0\nv 1e7 0.01 0\nv 1e7 0 0.01\nvt 0.125 0.25\n"
                             "f 1/1 3/1 2/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\n");
    const char *path = exported("{'gravity':[0,0,0],'bodies':[{'shape':{'type':'mesh','file':'far.obj'}}]}");
    const struct aiScene *scene = read_back(path);
    assert_near(volume_of(scene->mMeshes[0]), 1e-6 / 6, 1e-12);
    aiReleaseImport(scene);
    kerf_value json = json_of(path);
    assert_contains(item_of(&json, "nodes", 0), "[10000000.00");
    assert_contains(item_of(&json, "accessors", 2), "[0.125,0.75]");
}

TEST(an_empty_world_has_no_empty_lists) {
    kerf_value json = json_of(exported("{}"));
    assert_null(strstr(kerf_value_to_json(&json, &scratch_arena), "[]"));
    assert_null(kerf_value_get(&json, "buffers"));
}

TEST(a_failure_says_why_and_leaves_the_old_file) {
    kerf_error error;
    assert_int_equal(mkdir(scratch_path("folder.glb"), 0700), 0);
    const char *const cases[][2] = {
        {"a.gltf", "must end in .glb"}, {"gone/a.glb", "No such"}, {"folder.glb", "regular"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        assert_int_equal(kerf_export_check(scratch_path(cases[i][0]), &error), KERF_INVALID);
        assert_contains(error.message, cases[i][1]);
    }
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, MELON);
    const char *path = scratch_write("old.GLB", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max});
    kerf_status status = export_world(world, path, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, KERF_INVALID);
    assert_contains(error.message, "can't be written");
    assert_string_equal(scratch_read(path, NULL), "old");
    glob_t drafts;
    assert_int_equal(glob(scratch_path(".kerf*"), 0, NULL, &drafts), GLOB_NOMATCH);

    assert_int_equal(symlink(path, scratch_path("link.glb")), 0);
    assert_ok(export_world(world, scratch_path("link.glb"), NULL));
    assert_memory_equal(scratch_read(path, NULL), "glTF", 4);
    kerf_stage_free(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_ball_is_smooth_with_flat_caps_of_their_own_material),
        cmocka_unit_test(a_node_has_its_bodys_name_and_data),
        cmocka_unit_test(bodies_that_look_alike_share_a_mesh_and_a_box_keeps_its_edges),
        cmocka_unit_test(a_model_far_from_its_origin_keeps_its_shape_and_its_uvs_run_as_gltfs_do),
        cmocka_unit_test(an_empty_world_has_no_empty_lists),
        cmocka_unit_test(a_failure_says_why_and_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
