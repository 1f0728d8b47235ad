/* Sets a simulation up from a scene's file or a built-in scene. */
#ifndef KERF_SIMULATION_STAGE_H
#define KERF_SIMULATION_STAGE_H

#include "scene/mesh_folder.h"
#include "simulation/screening.h"
#include "simulation/simulation.h"

/* A zeroed one is empty. Free it after a failure too. */
typedef struct kerf_stage {
    kerf_simulation simulation;
    char *folder; /* of the scene's file; NULL for a built-in scene */
    kerf_mesh_folder *meshes;
    kerf_bytes notes;               /* of the room that is to be opened on it */
    KERF_ARRAY(kerf_order) waiting; /* the commands that those say wait for their tick, prepared and in order */
    kerf_screening *screening;      /* or NULL; with one, the simulation is an empty one that never steps */
} kerf_stage;

/* `scene` is a path or, where no such file exists, a built-in scene's name. Its warnings are logged. */
kerf_status kerf_stage_open(kerf_stage *stage, const char *scene, kerf_execution execution, kerf_error *error);
/* The same for a room, where it may be a recording's path too. */
kerf_status kerf_stage_serve(kerf_stage *stage, const char *scene, kerf_execution execution, kerf_error *error);
/* As the first, from a scene's text, whose relative paths start from `stage->folder`. */
kerf_status kerf_stage_read(kerf_stage *stage, const void *text, size_t size, kerf_execution execution,
                            kerf_error *error);
void kerf_stage_free(kerf_stage *stage);
/* The same for one from the heap, which goes too. NULL is allowed. */
void kerf_stage_destroy(kerf_stage *stage);

/* Of its scene as written, with the meshes. */
uint64_t kerf_stage_digest(const kerf_stage *stage);
/* For a resumed stage: logs a warning unless the digest, which is that of `scene`, is its own. */
void kerf_stage_warn_if_changed(const kerf_stage *stage, uint64_t digest, const char *scene);

/* Fails with KERF_INVALID, and suggests the nearest built-in scene. */
kerf_status kerf_refuse_builtin(const char *name, kerf_error *error);

#endif
