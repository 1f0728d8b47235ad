/* Shapes as scenes describe them, and building them. */
#ifndef KERF_SCENE_SHAPE_H
#define KERF_SCENE_SHAPE_H

#include "scene/document.h"
#include "scene/material.h"
#include "scene/shape_cache.h"

typedef enum kerf_shape_spec_type {
    KERF_SPEC_BOX,
    KERF_SPEC_SPHERE,
    KERF_SPEC_CAPSULE,
    KERF_SPEC_CYLINDER,
    KERF_SPEC_HULL,
    KERF_SPEC_MESH,
    KERF_SPEC_HEIGHTFIELD,
    KERF_SPEC_COMPOUND,
    KERF_SPEC_CSG
} kerf_shape_spec_type;

typedef struct kerf_shape_spec {
    kerf_shape_spec_type type;
    kerf_vec3 size; /* a box's, or a mesh's scale */
    double radius, height;
    kerf_mesh_def mesh; /* a hull's points too */
    const char *file;
    kerf_value *content; /* of that file, or NULL */
    double fit;
    kerf_grid uvs, heights, holes;
    double span[2]; /* a heightfield's size */
    struct kerf_part_spec *parts;
    size_t part_count;
    kerf_csg_op op;
    const struct kerf_part_spec *operands[2];
} kerf_shape_spec;

typedef struct kerf_part_spec {
    kerf_shape_spec shape;
    kerf_part_def def;
    const kerf_material_spec *material;
} kerf_part_spec;

/* What turning a description into shapes and materials draws on. */
typedef struct kerf_loader {
    kerf_shape_cache *cache;
    kerf_mesh_source meshes;
    kerf_materials materials;
    kerf_world_def settings;            /* to judge a soft body's stiffness by */
    const struct kerf_players *players; /* or NULL */
} kerf_loader;

extern const kerf_schema kerf_shape_schema, kerf_part_schema;
extern const char *const kerf_csg_op_names[];

/* Rows that bodies and parts share. */
#define KERF_POSITION_ROW(object, member, ...)                                                                         \
    KERF_ROW("position", VECTOR, object, member, __VA_ARGS__, .high = KERF_MAX_COORDINATE)
#define KERF_NAME_ROW(object, member, meaning)                                                                         \
    KERF_ROW("name", TEXT, object, member, meaning, .presence = KERF_OPTIONAL, .high = KERF_MAX_NAME_BYTES)

/* Builds the shape, or finds an equal one. The document keeps the reference. `level` is kerf_mesh_def's. */
kerf_status kerf_shape_build(const kerf_shape_spec *spec, bool level, const kerf_loader *loader,
                             kerf_document *document, const kerf_shape **shape, kerf_error *error);

/* Whether building it takes no time to speak of. */
bool kerf_shape_is_primitive(const kerf_shape_spec *spec);

#endif
