/* From a path to triangles: read the file, tidy it by its format, and hand it to Assimp. */
#include "import/mesh_import.h"

#include "import/assimp_reader.h"

#include <string.h>
#include <strings.h>

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static kerf_status read_model(kerf_mesh_files *files, kerf_bytes *content, kerf_model *model, kerf_error *error) {
    static const char pointer[] = "version https://git-lfs";
    if (!files->alone) KERF_TRY(kerf_mesh_file_read(files, content, error));
    if (!content->count) return kerf_fail(error, KERF_INVALID, "", "is empty");
    if (content->count >= sizeof pointer && memcmp(content->items, pointer, sizeof pointer - 1) == 0)
        return kerf_fail(error, KERF_INVALID, "", "is a Git LFS pointer, not the mesh itself: run git lfs pull");
    if (has_extension(files->path, ".obj")) return kerf_tidy_obj(content, model, error);
    if (has_extension(files->path, ".stl")) return kerf_tidy_stl(content, model, error);
    if (has_extension(files->path, ".gltf") || has_extension(files->path, ".glb"))
        return kerf_tidy_gltf(content, files, model, error);
    return kerf_fail(error, KERF_UNSUPPORTED, "", "is not a mesh file: its name must end in .obj, .stl, .gltf or .glb");
}

static kerf_status import(kerf_mesh_files files, kerf_bytes content, kerf_arena *arena, kerf_mesh_def *mesh,
                          kerf_error *error) {
    kerf_model model = {0};
    kerf_status status = read_model(&files, &content, &model, error);
    kerf_array_free(content);
    if (status == KERF_OK && model.triangle_count == 0) status = kerf_fail(error, KERF_INVALID, "", "has no faces");
    if (status == KERF_OK) status = kerf_assimp_read(&model, arena, mesh, error);
    kerf_model_free(&model);
    return status;
}

kerf_status kerf_mesh_import(const char *path, const char *root, kerf_arena *arena, kerf_mesh_def *mesh,
                             kerf_error *error) {
    return import((kerf_mesh_files){.path = path, .root = root}, (kerf_bytes){0}, arena, mesh, error);
}

kerf_status kerf_mesh_import_bytes(const char *name, kerf_bytes content, kerf_arena *arena, kerf_mesh_def *mesh,
                                   kerf_error *error) {
    kerf_array_reserve(content, content.count + 1); /* as a file that is read has */
    return import((kerf_mesh_files){.path = name, .alone = true}, content, arena, mesh, error);
}
