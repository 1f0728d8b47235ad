/* A scene or command as it was written, with the imported meshes that it names: what a recording stores of it. */
#ifndef KERF_SCENE_DOCUMENT_H
#define KERF_SCENE_DOCUMENT_H

#include "base/bytes.h"
#include "kerf/soft.h"
#include "wire/value.h"

#define KERF_MAX_PATH_BYTES 4095

/* The triangles of a file, as imported. It belongs to the source that opened it. */
typedef struct kerf_mesh_file {
    uint64_t id; /* a hash of the triangles */
    kerf_mesh_def mesh;
    kerf_arena arena;
} kerf_mesh_file;

/* Where the names of mesh files lead: to a folder, or into a recording. */
typedef struct kerf_mesh_source {
    kerf_status (*open)(void *context, const char *name, const kerf_mesh_file **file, kerf_error *error);
    void *context;
} kerf_mesh_source;

typedef struct kerf_mesh_use {
    const char *name;
    const kerf_mesh_file *file;
} kerf_mesh_use;

typedef struct kerf_built_soft_shape {
    kerf_soft_shape *shape;
    kerf_soft_type type;
    const kerf_shape *source; /* of a solid or a balloon */
    uint32_t resolution;
} kerf_built_soft_shape;

/* A zeroed one is empty. */
typedef struct kerf_document {
    kerf_arena arena;
    kerf_value value;
    KERF_ARRAY(kerf_mesh_use) meshes;
    KERF_ARRAY(kerf_mesh_file *) own_meshes;       /* those of them that no source holds */
    KERF_ARRAY(kerf_shape *) shapes;               /* a reference to each that was built for it */
    KERF_ARRAY(kerf_built_soft_shape) soft_shapes; /* likewise */
    KERF_ARRAY(kerf_error) warnings;               /* such as of the meshes that had to be repaired */
} kerf_document;

/* Puts an outer place before that of a failure, and of each warning from `first_warning` on. Returns `status`. */
kerf_status kerf_document_within(kerf_document *document, size_t first_warning, kerf_status status, kerf_error *error,
                                 const char *format, ...) __attribute__((format(printf, 5, 6)));

/* The mesh that a name stands for in this document. `source` is asked the first time, unless it is zeroed. */
kerf_status kerf_document_mesh(kerf_document *document, kerf_mesh_source source, const char *name,
                               const kerf_mesh_file **file, kerf_error *error);
/* Makes a document of another's value and meshes, and shares nothing with it. `copy` must be empty. */
kerf_status kerf_document_copy(const kerf_document *document, kerf_document *copy, kerf_error *error);
/* Its warnings as one text in its arena, each after its place; or NULL if it has none. */
const char *kerf_document_warning(kerf_document *document);
void kerf_document_free(kerf_document *document);

/* The vertices as doubles, then the triangles, each after their count; then a byte for the kind of UVs, and those. */
void kerf_mesh_write(kerf_bytes *out, const kerf_mesh_def *mesh);
/* An index past the vertices fails the reader. */
kerf_mesh_def kerf_mesh_read(kerf_reader *in, kerf_arena *arena);
/* Works out its `id`. */
void kerf_mesh_file_identify(kerf_mesh_file *file);
/* NULL is allowed. */
void kerf_mesh_file_free(kerf_mesh_file *file);

#endif
