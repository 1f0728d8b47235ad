/* Mesh files on disk, each imported once. Any thread may open them. */
#ifndef KERF_SCENE_MESH_FOLDER_H
#define KERF_SCENE_MESH_FOLDER_H

#include "scene/document.h"

typedef struct kerf_mesh_folder kerf_mesh_folder;

/* Relative names start from `path`. A `confined` folder opens nothing outside itself, by `..` or by a link.
 * With a NULL path it opens nothing at all. */
kerf_status kerf_mesh_folder_create(const char *path, bool confined, kerf_mesh_folder **folder, kerf_error *error);
/* Frees its meshes too. NULL is allowed. */
void kerf_mesh_folder_destroy(kerf_mesh_folder *folder);

kerf_mesh_source kerf_mesh_folder_source(kerf_mesh_folder *folder);

#endif
