/* Reads OBJ, STL and glTF files into plain triangles. */
#ifndef KERF_PROTOCOL_MESH_IMPORT_H
#define KERF_PROTOCOL_MESH_IMPORT_H

#include "base/arena.h"
#include "base/bytes.h"
#include "kerf/shape.h"

#define KERF_MAX_MESH_FILE_BYTES ((size_t)512 << 20) /* a file and those that it names, together */

/* Fills in the vertices, UVs and triangles of `mesh`, which live in `arena`: every node's, with its transform applied.
 * Files that it names (a glTF's buffers) must lie inside the folder `root`; NULL allows any. The message of a failure
 * gives the cause, and the caller adds the file's name. Any thread may call it. */
kerf_status kerf_mesh_import(const char *path, const char *root, kerf_arena *arena, kerf_mesh_def *mesh,
                             kerf_error *error);
/* The same for a file's bytes, which it takes over. The name gives the format, and the disk is never read. */
kerf_status kerf_mesh_import_bytes(const char *name, kerf_bytes content, kerf_arena *arena, kerf_mesh_def *mesh,
                                   kerf_error *error);

#endif
