/* The files that are built into the program. CMakeLists.txt lists them. */
#ifndef KERF_HTTP_FILES_H
#define KERF_HTTP_FILES_H

#include <stddef.h>

typedef struct kerf_served_file {
    const char *path, *type;
    const unsigned char *bytes;
    size_t size;
} kerf_served_file;

/* It ends with one that has no path. */
extern const kerf_served_file kerf_served_files[];

#endif
