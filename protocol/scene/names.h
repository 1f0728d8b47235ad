/* Finds the names that a scene uses but does not give, without running it. */
#ifndef KERF_SCENE_NAMES_H
#define KERF_SCENE_NAMES_H

#include "scene/scene.h"

/* Fails with KERF_NOT_FOUND if one of the scene's joints names a body that it lacks, or a body one that is not before
 * it. */
kerf_status kerf_scene_check_names(const kerf_scene *scene, kerf_error *error);
/* Calls `warn` for each name in the script that neither the scene nor its script has given by then. A client may. */
void kerf_scene_find_strays(const kerf_scene *scene, void (*warn)(const void *context, const kerf_error *warning),
                            const void *context);

#endif
