/* A glTF 2.0 document while it is checked. Only what the default scene's surfaces need is ever looked at. */
#ifndef KERF_IMPORT_GLTF_H
#define KERF_IMPORT_GLTF_H

#include "base/arena.h"
#include "import/model.h"

#include <cJSON.h>

#define KERF_MAX_GLTF_NODE_DEPTH 512
#define KERF_MAX_GLTF_JSON_VALUES 20000000 /* the parser takes some 80 bytes for each */
#define KERF_GLTF_MAX_STRIDE 252

#define KERF_GLTF_BYTE 5120
#define KERF_GLTF_UNSIGNED_BYTE 5121
#define KERF_GLTF_SHORT 5122
#define KERF_GLTF_UNSIGNED_SHORT 5123
#define KERF_GLTF_UNSIGNED_INT 5125
#define KERF_GLTF_FLOAT 5126

/* One of the document's top-level arrays. cJSON would take linear time to index it. */
typedef struct kerf_gltf_list {
    const char *name;
    const cJSON **items;
    size_t count;
    size_t *marks; /* for each item: 0 until it is used, then what its user keeps there */
} kerf_gltf_list;

/* A checked accessor: every element lies inside its buffer. */
typedef struct kerf_gltf_accessor {
    size_t buffer; /* in the model */
    size_t offset, stride, count, component_type;
    const uint8_t *bytes; /* of the first element */
} kerf_gltf_accessor;

typedef struct kerf_gltf {
    const cJSON *root;
    kerf_gltf_list scenes, nodes, meshes, skins, accessors, views, buffers;
    kerf_reader binary_chunk; /* of a GLB file */
    kerf_mesh_files *files;
    kerf_model *model;
    kerf_arena arena;
    kerf_error *error;
} kerf_gltf;

/* A node that shows a mesh. */
typedef struct kerf_gltf_instance {
    size_t mesh;
    kerf_affine transform;
} kerf_gltf_instance;

typedef KERF_ARRAY(kerf_gltf_instance) kerf_gltf_instances;

/* ---- gltf_json.c: in these, `list` and `index` name the item that an error is about ---- */

kerf_gltf_list kerf_gltf_list_of(kerf_gltf *gltf, const char *name);
/* NULL where it is missing, or `object` is. */
const cJSON *kerf_gltf_member(const cJSON *object, const char *key);
void kerf_gltf_complain(const kerf_gltf *gltf, const kerf_gltf_list *list, size_t index, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
#define kerf_gltf_fail(...) (kerf_gltf_complain(__VA_ARGS__), KERF_INVALID)
/* Whether the value is a whole number below `limit`. */
bool kerf_gltf_whole(const cJSON *value, size_t limit, size_t *number);
/* Reads a member of an item as a size. A missing one leaves `*size` as it is. */
kerf_status kerf_gltf_size(const kerf_gltf *gltf, const kerf_gltf_list *list, size_t index, const char *key,
                           size_t *size);
/* Reads a value of an item as an index into `target`. */
kerf_status kerf_gltf_link(const kerf_gltf *gltf, const kerf_gltf_list *list, size_t index, const cJSON *value,
                           const kerf_gltf_list *target, size_t *linked);

/* ---- gltf_buffers.c ---- */

/* Checks an accessor that must have `components` to an element, and loads its buffer. */
kerf_status kerf_gltf_accessor_open(kerf_gltf *gltf, size_t index, const char *type, size_t components,
                                    kerf_gltf_accessor *accessor);
/* Gives an open accessor of whole numbers a buffer of its own, of floats. */
void kerf_gltf_widen(kerf_gltf *gltf, kerf_gltf_accessor *accessor, size_t components, bool normalized);

/* ---- gltf_nodes.c ---- */

kerf_status kerf_gltf_find_instances(kerf_gltf *gltf, kerf_gltf_instances *instances);

#endif
