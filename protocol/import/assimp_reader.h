/* Runs Assimp on a tidied model, and places the meshes that it finds. */
#ifndef KERF_IMPORT_ASSIMP_READER_H
#define KERF_IMPORT_ASSIMP_READER_H

#include "base/arena.h"
#include "import/model.h"
#include "kerf/shape.h"

kerf_status kerf_assimp_read(const kerf_model *model, kerf_arena *arena, kerf_mesh_def *mesh, kerf_error *error);

#endif
