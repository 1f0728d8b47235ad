/* What the importer will and won't open. */
#include "imported.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(only_an_ordinary_file_is_read) {
    assert_int_equal(try_import(scratch_path("missing.obj"), NULL).status, KERF_NOT_FOUND);
    assert_int_equal(mkdir(scratch_path("folder.obj"), 0700), 0);
    assert_refused(scratch_path("folder.obj"), "is a folder");
    assert_int_equal(mkfifo(scratch_path("pipe.stl"), 0600), 0);
    assert_refused(scratch_path("pipe.stl"), "is a pipe");
    assert_refused(scratch_write("empty.glb", ""), "is empty");
    assert_refused(scratch_write("pointer.glb", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
}

TEST(other_formats_are_refused_under_any_name) {
    const char *ply =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar int vertex_index\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    assert_refused(scratch_write("a.ply", ply), "must end in .obj, .stl, .gltf or .glb");
    assert_refused(scratch_write("a.obj", ply), "is not an OBJ statement");
    assert_refused(scratch_write("a.stl", ply), "an STL mesh");
    assert_refused(scratch_write("a.glb", ply), "is not glTF");
}

TEST(sizes_past_the_limits_are_refused) {
    const char *path = scratch_write("huge.stl", "");
    assert_int_equal(truncate(path, (off_t)KERF_MAX_MESH_FILE_BYTES + 1), 0);
    assert_int_equal(try_import(path, NULL).status, KERF_TOO_LARGE);

    kerf_bytes text = {0};
    kerf_write_bytes(&text, "v 0 0 0\nf", 9);
    for (int i = 0; i < 10001; i++) kerf_write_bytes(&text, " 1", 2);
    assert_refused(scratch_write_bytes("a.obj", text.items, text.count), "line 2: a face has more than 10000 corners");
    kerf_array_free(text);
}

static void *import_often(void *path) {
    kerf_arena arena = {0};
    kerf_mesh_def mesh = {0};
    bool sound = true;
    for (int i = 0; i < 10; i++)
        sound &= kerf_mesh_import(path, NULL, &arena, &mesh, NULL) == KERF_OK && mesh.triangle_count == 2;
    kerf_arena_free(&arena);
    return sound ? path : NULL;
}

TEST(threads_import_at_once) {
    void *path = (void *)scratch_write("square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"), *result = NULL;
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) assert_int_equal(pthread_create(&threads[i], NULL, import_often, path), 0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], &result);
        assert_ptr_equal(result, path);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_ordinary_file_is_read),
        cmocka_unit_test(other_formats_are_refused_under_any_name),
        cmocka_unit_test(sizes_past_the_limits_are_refused),
        cmocka_unit_test(threads_import_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
