/* Bodies as scenes and `spawn` describe them. */
#ifndef KERF_SCENE_BODY_H
#define KERF_SCENE_BODY_H

#include "kerf/world.h"
#include "scene/shape.h"

typedef struct kerf_body_spec {
    kerf_body_def def; /* whole once kerf_body_prepare has run */
    kerf_shape_spec shape;
    const kerf_material_spec *material;
    const bool *cuttable;
} kerf_body_spec;

extern const kerf_schema kerf_body_schema;
extern const char *const kerf_motion_names[];

/* Builds the body's shape and finds its material. It touches no world, so any thread may do it. */
kerf_status kerf_body_prepare(kerf_body_spec *spec, const kerf_loader *loader, kerf_document *document,
                              kerf_error *error);

#endif
