/* Assimp sees a file system that holds the model's document and buffers, and nothing else. */
#include "import/assimp_reader.h"

#include "base/memory.h"
#include "import/polygon.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <pthread.h>
#include <string.h>

typedef struct memory_file {
    struct aiFile file;
    const kerf_bytes *content;
    size_t at;
} memory_file;

static size_t file_read(struct aiFile *file, char *into, size_t size, size_t count) {
    memory_file *self = (memory_file *)file;
    size_t available = size ? (self->content->count - self->at) / size : 0;
    if (count > available) count = available;
    memcpy(into, self->content->items + self->at, size * count);
    self->at += size * count;
    return count;
}

static size_t file_tell(struct aiFile *file) { return ((memory_file *)file)->at; }

static size_t file_size(struct aiFile *file) { return ((memory_file *)file)->content->count; }

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    size_t at = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file_tell(file) : file_size(file));
    if (at > file_size(file)) return aiReturn_FAILURE;
    ((memory_file *)file)->at = at;
    return aiReturn_SUCCESS;
}

static const kerf_bytes *find_content(const kerf_model *model, const char *name) {
    if (strcmp(name, model->name) == 0) return &model->document;
    char *end = NULL;
    size_t index = strtoul(name, &end, 10);
    return end != name && !*end && index < model->buffers.count ? &model->buffers.items[index] : NULL;
}

static struct aiFile *file_open(struct aiFileIO *system, const char *name, const char *mode) {
    const kerf_bytes *content = find_content((const void *)system->UserData, name);
    if (!content || mode[0] != 'r') return NULL;
    memory_file *self = KERF_NEW(memory_file, 1);
    self->file =
        (struct aiFile){.ReadProc = file_read, .TellProc = file_tell, .FileSizeProc = file_size, .SeekProc = file_seek};
    self->content = content;
    return &self->file;
}

static void file_close(struct aiFileIO *system, struct aiFile *file) {
    (void)system;
    free(file);
}

static const struct aiScene *import_scene(const kerf_model *model, kerf_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Assimp's C API keeps its error in a global */
    struct aiFileIO system = {file_open, file_close, (aiUserData)model};
    pthread_mutex_lock(&lock);
    const struct aiScene *scene = aiImportFileEx(model->name, 0, &system);
    if (!scene) kerf_error_set(error, KERF_INVALID, "", "can't be read as a mesh: %s", aiGetErrorString());
    pthread_mutex_unlock(&lock);
    return scene;
}

/* Whether Assimp found just what the check of the file did. */
static bool matches_scene(const kerf_model *model, const struct aiScene *scene) {
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < model->placements.count; i++) {
        const kerf_placement *placement = &model->placements.items[i];
        if (placement->mesh >= scene->mNumMeshes) return false;
        const struct aiMesh *source = scene->mMeshes[placement->mesh];
        if (source->mNumFaces != placement->face_count) return false;
        vertices += source->mNumVertices;
        for (size_t k = 0; k < source->mNumFaces; k++) {
            if (source->mFaces[k].mNumIndices < 3) return false;
            triangles += source->mFaces[k].mNumIndices - 2;
        }
    }
    return vertices == model->vertex_count && triangles == model->triangle_count;
}

static bool mirrors(const mat3 *linear) {
    kerf_vec3 x = mat3_apply(linear, vec3(1, 0, 0)), y = mat3_apply(linear, vec3(0, 1, 0));
    return vec3_dot(vec3_cross(x, y), mat3_apply(linear, vec3(0, 0, 1))) < 0;
}

typedef struct mesh_builder {
    kerf_vec3 *vertices;
    uint32_t *triangles;
    double *uvs; /* or NULL */
    size_t vertex_count, triangle_count;
    kerf_arena scratch;
} mesh_builder;

static kerf_status add_corners(mesh_builder *built, uint32_t *corners, bool mirrored, kerf_error *error) {
    for (int k = 0; k < 3; k++) {
        corners[k] += (uint32_t)built->vertex_count;
        kerf_vec3 size = vec3_abs(built->vertices[corners[k]]);
        if (!(size.x + size.y + size.z <= 3 * KERF_MAX_MESH_COORDINATE))
            return kerf_fail(error, KERF_INVALID, "", "triangle %zu has a coordinate that is NaN, infinite or huge",
                             built->triangle_count + 1);
    }
    uint32_t second = corners[1];
    corners[1] = mirrored ? corners[2] : second;
    corners[2] = mirrored ? second : corners[2];
    built->triangle_count++;
    return KERF_OK;
}

static kerf_status place(mesh_builder *built, const struct aiMesh *source, const kerf_affine *transform,
                         kerf_error *error) {
    kerf_vec3 *vertices = built->vertices + built->vertex_count;
    for (size_t i = 0; i < source->mNumVertices; i++) {
        struct aiVector3D point = source->mVertices[i];
        vertices[i] = affine_apply(transform, vec3(point.x, point.y, point.z));
    }
    bool mirrored = mirrors(&transform->linear);
    for (size_t i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        uint32_t *triangles = built->triangles + 3 * built->triangle_count;
        kerf_arena_reset(&built->scratch);
        if (face->mNumIndices == 3)
            memcpy(triangles, face->mIndices, 3 * sizeof *triangles);
        else
            kerf_polygon_triangulate(vertices, face->mIndices, face->mNumIndices, &built->scratch, triangles);
        for (size_t k = 0; k + 2 < face->mNumIndices; k++)
            KERF_TRY(add_corners(built, triangles + 3 * k, mirrored, error));
    }
    /* A glTF may hold vertices that no face uses, with any bits in them. */
    for (size_t i = 0; i < source->mNumVertices; i++)
        if (!isfinite(vertices[i].x + vertices[i].y + vertices[i].z)) vertices[i] = transform->offset;
    built->vertex_count += source->mNumVertices;
    return KERF_OK;
}

/* Leaves them for the vertices that are placed next. */
static void place_uvs(mesh_builder *built, const kerf_model *model, const struct aiMesh *source) {
    double *uvs = built->uvs + 2 * built->vertex_count;
    const double *corner = model->corner_uvs.items;
    for (size_t i = 0; corner && i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        for (size_t k = 0; k < face->mNumIndices; k++, corner += 2)
            memcpy(uvs + 2 * (size_t)face->mIndices[k], corner, 2 * sizeof *uvs);
    }
    /* Assimp turns a glTF's v over. */
    for (size_t i = 0; source->mTextureCoords[0] && i < source->mNumVertices; i++) {
        uvs[2 * i] = usable_uv(source->mTextureCoords[0][i].x);
        uvs[2 * i + 1] = usable_uv(1.0 - source->mTextureCoords[0][i].y);
    }
}

static kerf_status place_all(const kerf_model *model, const struct aiScene *scene, kerf_arena *arena,
                             kerf_mesh_def *mesh, kerf_error *error) {
    if (!matches_scene(model, scene))
        return kerf_fail(error, KERF_INVALID, "", "can't be read as a mesh: Assimp finds other faces than it holds");
    mesh_builder built = {.vertices = KERF_ARENA_NEW(arena, kerf_vec3, model->vertex_count),
                          .triangles = KERF_ARENA_NEW(arena, uint32_t, 3 * model->triangle_count)};
    if (model->has_uvs) built.uvs = KERF_ARENA_ZEROED(arena, double, 2 * model->vertex_count);
    kerf_status status = KERF_OK;
    for (size_t i = 0; i < model->placements.count && status == KERF_OK; i++) {
        const kerf_placement *placement = &model->placements.items[i];
        if (built.uvs) place_uvs(&built, model, scene->mMeshes[placement->mesh]);
        status = place(&built, scene->mMeshes[placement->mesh], &placement->transform, error);
    }
    kerf_arena_free(&built.scratch);
    if (status != KERF_OK) return status;
    mesh->vertices = built.vertices;
    mesh->vertex_count = built.vertex_count;
    mesh->uvs = built.uvs;
    mesh->uvs_from_top = model->uvs_from_top;
    mesh->triangles = built.triangles;
    mesh->triangle_count = built.triangle_count;
    return KERF_OK;
}

kerf_status kerf_assimp_read(const kerf_model *model, kerf_arena *arena, kerf_mesh_def *mesh, kerf_error *error) {
    const struct aiScene *scene = import_scene(model, error);
    if (!scene) return KERF_INVALID;
    kerf_status status = place_all(model, scene, arena, mesh, error);
    aiReleaseImport(scene);
    return status;
}
