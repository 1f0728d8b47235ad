/* The `cut` and `carve` commands. */
#ifndef KERF_SCENE_CUTS_H
#define KERF_SCENE_CUTS_H

#include "kerf/cut.h"
#include "scene/shape.h"

typedef struct kerf_cut_spec {
    kerf_cut_def def;
    const kerf_vec3 *point, *normal;
    kerf_target cutter;
} kerf_cut_spec;

typedef struct kerf_carve_spec {
    kerf_carve_def def; /* with its shape, once the command is prepared */
    kerf_shape_spec shape;
    kerf_target cutter;
} kerf_carve_spec;

#define KERF_SEEN_TICK_ROW(object, member)                                                                             \
    KERF_ROW("seen_tick", U64, object, member, "It lands as the bodies stood then, within the scene's `history`",      \
             .presence = KERF_BOXED, .otherwise = "now", .high = KERF_MAX_EXACT_INTEGER)

/* The rules that span fields. */
kerf_status kerf_cut_spec_check(const kerf_cut_spec *spec, kerf_error *error);
kerf_status kerf_carve_spec_check(const kerf_carve_spec *spec, kerf_target target, kerf_error *error);

kerf_status kerf_carve_spec_prepare(kerf_carve_spec *spec, const kerf_loader *loader, kerf_document *document,
                                    kerf_error *error);

kerf_status kerf_cut_spec_apply(const kerf_cut_spec *spec, kerf_target target, kerf_world *world, kerf_error *error);
kerf_status kerf_carve_spec_apply(const kerf_carve_spec *spec, kerf_target target, kerf_world *world,
                                  kerf_error *error);

#endif
