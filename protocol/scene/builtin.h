/* The scenes that come with the program. Each is made as JSON, and read like any other. */
#ifndef KERF_SCENE_BUILTIN_H
#define KERF_SCENE_BUILTIN_H

#include "wire/writer.h"

#define KERF_DEFAULT_SCENE "demo"

typedef struct kerf_builtin {
    const char *name, *meaning;
    void (*put_members)(kerf_writer *writer);
} kerf_builtin;

/* Ends with a NULL name. */
extern const kerf_builtin kerf_builtins[];

/* Appends the JSON of the scene with this name. False if there is none. */
bool kerf_builtin_write(const char *name, kerf_bytes *json);

#endif
