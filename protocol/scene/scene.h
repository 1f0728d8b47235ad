/* A scene: a world's settings, its first bodies and joints, and a script of commands. */
#ifndef KERF_SCENE_SCENE_H
#define KERF_SCENE_SCENE_H

#include "base/sort.h"
#include "scene/command.h"

#define KERF_SCENE_VERSION 1
#define KERF_MAX_SCENE_BYTES ((size_t)256 << 20)
#define KERF_MAX_SCENE_VALUES 20000000
#define KERF_MAX_SCRIPT_COMMANDS 1000000

typedef struct kerf_scene_spec {
    uint32_t version;
    const char *name, *json_schema; /* or NULL */
    kerf_world_def world;
    kerf_materials materials;
    kerf_weapons weapons;
    kerf_body_spec *bodies;
    size_t body_count;
    kerf_joint_spec *joints;
    size_t joint_count;
    kerf_soft_spec *soft_bodies;
    size_t soft_body_count;
    kerf_players *players; /* or NULL */
    kerf_command *script;
    size_t script_count;
} kerf_scene_spec;

/* A zeroed one is empty. */
typedef struct kerf_scene {
    kerf_document document;
    kerf_scene_spec spec;
    kerf_keyed *script_order; /* each command's tick and index, in the order in which they apply */
    kerf_loader loader;       /* with a cache of the scene's own */
} kerf_scene;

extern const kerf_schema kerf_scene_schema, kerf_debris_schema, kerf_air_schema;

/* Reads the scene in `scene->document`, and prepares its script. `meshes` must outlive the scene. */
kerf_status kerf_scene_read(kerf_scene *scene, kerf_mesh_source meshes, kerf_error *error);
/* Makes the world of tick 0. */
kerf_status kerf_scene_create_world(kerf_scene *scene, kerf_execution execution, kerf_world **world, kerf_error *error);
/* Call it after a failure too. */
void kerf_scene_free(kerf_scene *scene);

#endif
