/* Soft bodies as scenes, `spawn` and `set` describe them. */
#ifndef KERF_SCENE_SOFT_SOFT_BODY_H
#define KERF_SCENE_SOFT_SOFT_BODY_H

#include "kerf/soft.h"
#include "scene/shape.h"

/* By kerf_soft_type. */
#define KERF_SOFT_NAMES "cloth", "balloon", "rope", "solid", "frame"

/* Whole numbers, once the schema has checked them. */
typedef struct kerf_number_list {
    const double *items;
    size_t count;
} kerf_number_list;

typedef struct kerf_selection_spec {
    kerf_number_list particles;
    kerf_vec3 center, size;
} kerf_selection_spec;

typedef struct kerf_attachment_spec {
    kerf_selection_spec selection;
    kerf_target body;
} kerf_attachment_spec;

typedef struct kerf_attachment_specs {
    const kerf_attachment_spec *items;
    size_t count;
} kerf_attachment_specs;

typedef struct kerf_soft_spec {
    kerf_soft_type type;
    kerf_soft_body_def def; /* whole, but for its pins and attachments, once kerf_soft_spec_prepare has run */
    const kerf_material_spec *material;
    const double *bending, *damping, *drag, *lift; /* or NULL */
    kerf_number_list pins;
    kerf_attachment_specs attachments;

    const double *size, *counts; /* a grid's, or NULL */
    kerf_shape_spec shape;       /* a solid's or a balloon's. Cloth and frames keep their points and triangles in it */
    uint32_t resolution;         /* or a rope's segments */
    kerf_vec3 from, to;
    double length, stiffness;
    kerf_grid uvs, beams;
    kerf_number_list weights;
} kerf_soft_spec;

/* What `set` can do to a soft body alone. */
typedef struct kerf_soft_controls {
    const kerf_selection_spec *selection;
    bool release;
    kerf_attachment_specs attachments;
    const double *pressure;
} kerf_soft_controls;

extern const kerf_schema kerf_soft_body_schema, kerf_selection_schema, kerf_attachment_schema;

#define KERF_ATTACHMENTS_ROW(object, member, meaning)                                                                  \
    KERF_COUNTED_ROW("attachments", LIST, object, member.items, member.count, meaning, .presence = KERF_OPTIONAL,      \
                     .high = KERF_MAX_ATTACHMENTS, .schema = &kerf_attachment_schema)

/* The rows of a kerf_soft_controls. */
#define KERF_SOFT_CONTROL_ROWS(object, member)                                                                         \
    KERF_ROW("selection", OBJECT, object, member.selection,                                                            \
             "The particles of a soft body that `position`, `velocity` and `release` act on", .presence = KERF_BOXED,  \
             .otherwise = "all", .schema = &kerf_selection_schema),                                                    \
        KERF_ROW("release", BOOL, object, member.release, "Frees them of pins and attachments"),                       \
        KERF_ATTACHMENTS_ROW(object, member.attachments, "A soft body's new ones, which are made last"),               \
        KERF_ROW("pressure", NUMBER, object, member.pressure, "A balloon's", .presence = KERF_BOXED,                   \
                 .otherwise = "unchanged", .high = KERF_MAX_STIFFNESS)

/* Builds the body's shape, which may take long, and finds its material. It touches no world. */
kerf_status kerf_soft_spec_prepare(kerf_soft_spec *spec, const kerf_loader *loader, kerf_document *document,
                                   kerf_error *error);
/* Adds a prepared body. `id` may be NULL. */
kerf_status kerf_soft_spec_spawn(const kerf_soft_spec *spec, kerf_world *world, kerf_id *id, kerf_error *error);

/* The key of the first that is given, or NULL. */
const char *kerf_soft_controls_given(const kerf_soft_controls *controls);
/* Takes a position and a velocity from `motion`, and refuses its other members. */
kerf_status kerf_soft_controls_apply(const kerf_soft_controls *controls, const kerf_body_change *motion,
                                     kerf_world *world, kerf_id id, kerf_error *error);

#endif
