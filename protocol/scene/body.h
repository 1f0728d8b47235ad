/* Bodies as scenes and `spawn` describe them. */
#ifndef KERF_SCENE_BODY_H
#define KERF_SCENE_BODY_H

#include "scene/equipment.h"
#include "scene/shape.h"

typedef struct kerf_body_spec {
    kerf_body_def def; /* whole, but for `aero`, once kerf_body_prepare has run */
    kerf_shape_spec shape;
    const kerf_material_spec *material;
    const bool *cuttable;
    const kerf_aero_spec *aero;
} kerf_body_spec;

extern const kerf_schema kerf_body_schema, kerf_hazard_schema;
extern const char *const kerf_motion_names[];

/* Builds the body's shape and finds its material. It touches no world, so any thread may do it. */
kerf_status kerf_body_prepare(kerf_body_spec *spec, const kerf_loader *loader, kerf_document *document,
                              kerf_error *error);
/* Adds a prepared body. `id` may be NULL. */
kerf_status kerf_body_spec_spawn(const kerf_body_spec *spec, kerf_world *world, kerf_id *id, kerf_error *error);

#endif
