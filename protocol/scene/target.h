/* Finds the bodies and joints that commands name. */
#ifndef KERF_SCENE_TARGET_H
#define KERF_SCENE_TARGET_H

#include "kerf/world.h"
#include "schema/schema.h"
#include "schema/suggest.h"

/* Of a world's bodies, and of its joints: so many are searched for a similar name, so that a refusal stays quick. */
#define KERF_MAX_SUGGESTED_ENTITIES 256

/* A target that was left out gives 0. */
kerf_status kerf_target_body(const kerf_world *world, kerf_target target, const char *place, kerf_id *id,
                             kerf_error *error);
/* The same for a rigid or a soft body. */
kerf_status kerf_target_any_body(const kerf_world *world, kerf_target target, const char *place, kerf_id *id,
                                 kerf_error *error);
/* And for either, or a joint. */
kerf_status kerf_target_entity(const kerf_world *world, kerf_target target, const char *place, kerf_id *id,
                               kerf_error *error);

/* Fails with KERF_NOT_FOUND: `no body is named "dor"; did you mean "door"?`. */
kerf_status kerf_target_refuse(const kerf_suggestion *name, const char *noun, const char *place, kerf_error *error);

#endif
