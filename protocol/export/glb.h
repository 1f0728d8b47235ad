/* Builds a binary glTF: its lists of JSON objects, which name each other by index, and its one buffer.
 * It knows nothing of worlds, so that anything with triangles can be added, at any time before it is saved. */
#ifndef KERF_EXPORT_GLB_H
#define KERF_EXPORT_GLB_H

#include "scene/lookup.h"
#include "wire/writer.h"

typedef enum kerf_glb_list {
    KERF_GLB_NODES,
    KERF_GLB_MESHES,
    KERF_GLB_MATERIALS,
    KERF_GLB_ACCESSORS,
    KERF_GLB_VIEWS,
    KERF_GLB_SAMPLERS, /* these two are of its one animation */
    KERF_GLB_CHANNELS,
    KERF_GLB_LIST_COUNT
} kerf_glb_list;

/* A zeroed one is empty. */
typedef struct kerf_glb {
    kerf_bytes lists[KERF_GLB_LIST_COUNT]; /* their items, with commas between */
    size_t counts[KERF_GLB_LIST_COUNT];
    KERF_ARRAY(size_t) roots; /* the scene's nodes */
    kerf_bytes buffer;
    kerf_lookup materials; /* their indices, by their JSON */
    kerf_arena arena;
} kerf_glb;

/* Opens a list's next object, and leaves its index. Close it with kerf_close before adding to that list again. */
kerf_writer kerf_glb_add(kerf_glb *glb, kerf_glb_list list, size_t *index);

/* glTF's numbers for what a view is bound as. */
typedef enum kerf_glb_use { KERF_GLB_ANIMATION, KERF_GLB_VERTICES = 34962, KERF_GLB_INDICES = 34963 } kerf_glb_use;

/* Each adds an accessor, and returns its index. `width` is from 1 to 4. */
size_t kerf_glb_floats(kerf_glb *glb, const float *numbers, size_t count, size_t width, kerf_glb_use use);
size_t kerf_glb_indices(kerf_glb *glb, const uint32_t *indices, size_t count);

/* Has a node's `path`, such as "rotation", follow the keys of two accessors: blended, or else in steps. */
void kerf_glb_animate(kerf_glb *glb, size_t node, const char *path, size_t times, size_t values, bool steps);

typedef struct kerf_glb_material {
    const char *name;
    double color[4]; /* sRGB, and alpha */
    bool double_sided;
    const kerf_value *extras; /* an object, or NULL */
} kerf_glb_material;

/* Equal ones share an index. */
size_t kerf_glb_add_material(kerf_glb *glb, const kerf_glb_material *material);

/* Some of a mesh's triangles, of one material. */
typedef struct kerf_glb_primitive {
    const uint32_t *triangles; /* indices of the mesh's */
    size_t triangle_count, material;
    bool flat; /* or else it is smooth, but for its creases */
    bool uvs_from_top;
    const char *part; /* or NULL */
} kerf_glb_primitive;

typedef struct kerf_glb_mesh {
    const char *name;
    const kerf_vec3 *vertices;
    const double *uvs; /* u and v for each vertex, or NULL */
    size_t vertex_count;
    kerf_vec3 origin; /* is taken from each vertex, before it is rounded to floats */
    const uint32_t *corners;
    const kerf_glb_primitive *primitives; /* at least one, and none empty */
    size_t primitive_count;
    const kerf_vec3 *const *targets; /* other places of all its vertices, to morph to */
    size_t target_count;
} kerf_glb_mesh;

/* Works out its normals too. Returns its index. */
size_t kerf_glb_add_mesh(kerf_glb *glb, const kerf_glb_mesh *mesh);

/* All of the file that comes before the buffer's bytes. `extras` is the scene's, as a JSON object. */
kerf_status kerf_glb_head(const kerf_glb *glb, const char *extras, kerf_bytes *head, kerf_error *error);
/* Writes the whole file, or nothing. */
kerf_status kerf_glb_save(const kerf_glb *glb, const char *extras, const char *path, kerf_error *error);
void kerf_glb_free(kerf_glb *glb);

#endif
