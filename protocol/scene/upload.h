/* Mesh files that come as bytes inside a scene or a command. */
#ifndef KERF_SCENE_UPLOAD_H
#define KERF_SCENE_UPLOAD_H

#include "scene/document.h"

/* Imports `content`, a part of the document's value, as the mesh that `name` stands for in it. It then makes `content`
 * null, so that a recording holds the triangles alone and a replay runs no importer. A null is passed over. */
kerf_status kerf_upload_take(kerf_document *document, const char *name, kerf_value *content, kerf_error *error);

#endif
