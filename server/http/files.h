/* The files that are built into the program. The build lists them: see CMakeLists.txt. */
#ifndef KERF_HTTP_FILES_H
#define KERF_HTTP_FILES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct kerf_served_bytes {
    const unsigned char *bytes;
    size_t size;
} kerf_served_bytes;

typedef struct kerf_served_file {
    const char *path, *type;
    kerf_served_bytes plain, gzip; /* the second may be empty */
    bool lasting;                  /* whether its path holds a hash of it, so that it may be kept for ever */
} kerf_served_file;

/* It ends with one that has no path. */
extern const kerf_served_file kerf_served_files[];

#endif
