/* A model on its way from a user's file to Assimp.
 *
 * Assimp drops what it can't read without a word, keeps floats, and opens whatever a file names. So it never sees the
 * user's file: each format is checked, and written again in memory with nothing but its geometry and UVs. */
#ifndef KERF_IMPORT_MODEL_H
#define KERF_IMPORT_MODEL_H

#include "base/bytes.h"
#include "base/error.h"
#include "import/mesh_file.h"
#include "math/matrix.h"

#define KERF_MAX_MESH_COORDINATE 1e30 /* in the file's own units */
#define KERF_MAX_FACE_CORNERS 10000

typedef struct kerf_affine {
    mat3 linear;
    kerf_vec3 offset;
} kerf_affine;

/* One use of one of the meshes that Assimp finds in the document. */
typedef struct kerf_placement {
    size_t mesh;
    size_t face_count; /* that the mesh must have */
    kerf_affine transform;
} kerf_placement;

typedef struct kerf_model {
    const char *name; /* of the document: its extension picks Assimp's importer */
    kerf_bytes document;
    KERF_ARRAY(kerf_bytes) buffers; /* the document names each by its index */
    KERF_ARRAY(kerf_placement) placements;
    size_t triangle_count, vertex_count; /* of all the placements */
    bool has_uvs, uvs_from_top;
    /* u and v for each corner of each face in turn, where they go around Assimp. Else the document holds them. */
    KERF_ARRAY(double) corner_uvs;
} kerf_model;

/* Each checks a file's content, which it may change, and fills in a zeroed model. */
kerf_status kerf_tidy_obj(kerf_bytes *content, kerf_model *model, kerf_error *error);
kerf_status kerf_tidy_stl(kerf_bytes *content, kerf_model *model, kerf_error *error);
kerf_status kerf_tidy_gltf(kerf_bytes *content, kerf_mesh_files *files, kerf_model *model, kerf_error *error);

/* Adds to the model's totals. Fails past the limits of a shape. */
kerf_status kerf_model_count(kerf_model *model, size_t triangles, size_t vertices, kerf_error *error);
/* Adds a short text to a document. */
void kerf_model_print(kerf_bytes *document, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Moves the points to where floats hold them best, and returns the way back. They become whole numbers, which read
 * from text without error. */
kerf_affine kerf_model_recentre(kerf_vec3 *points, size_t count);
void kerf_model_free(kerf_model *model);

/* Exporters write NaN for the UVs of faces that they can't unwrap, which is no reason to refuse a solid. */
static inline double usable_uv(double coordinate) { return fabs(coordinate) <= KERF_MAX_COORDINATE ? coordinate : 0; }

static inline kerf_vec3 affine_apply(const kerf_affine *transform, kerf_vec3 point) {
    return vec3_add(mat3_apply(&transform->linear, point), transform->offset);
}

static inline kerf_affine affine_multiply(const kerf_affine *outer, const kerf_affine *inner) {
    return (kerf_affine){mat3_multiply(outer->linear, inner->linear), affine_apply(outer, inner->offset)};
}

static inline kerf_affine affine_identity(void) { return (kerf_affine){mat3_diagonal(vec3_splat(1)), vec3_splat(0)}; }

#endif
