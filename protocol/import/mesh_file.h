/* The only way from the importer to the disk: ordinary files, read whole, within one budget of bytes. */
#ifndef KERF_IMPORT_MESH_FILE_H
#define KERF_IMPORT_MESH_FILE_H

#include "base/bytes.h"

typedef struct kerf_mesh_files {
    const char *path; /* of the model */
    const char *root; /* the folder that holds all that it may name, or NULL */
    size_t bytes_read;
    bool alone; /* whether the model came as bytes, so that no file lies beside it */
} kerf_mesh_files;

/* Both fill in `content`, which the caller frees even after a failure. */
kerf_status kerf_mesh_file_read(kerf_mesh_files *files, kerf_bytes *content, kerf_error *error);
/* Reads a file that the model names, relative to its own folder. */
kerf_status kerf_mesh_file_read_beside(kerf_mesh_files *files, const char *name, kerf_bytes *content,
                                       kerf_error *error);

#endif
