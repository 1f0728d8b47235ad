/* Whole files, for programs with or without cmocka. */
#ifndef KERF_TESTS_FILES_H
#define KERF_TESTS_FILES_H

#include "base/bytes.h"

#include <stdio.h>

static inline FILE *must_open(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (file) return file;
    perror(path);
    abort();
}

/* It must not be empty. */
static inline kerf_bytes read_whole_file(const char *path) {
    FILE *file = must_open(path, "rb");
    kerf_bytes bytes = {0};
    uint8_t block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file));) kerf_write_bytes(&bytes, block, size);
    fclose(file);
    if (!bytes.items) abort();
    return bytes;
}

static inline void write_whole_file(const char *path, const kerf_bytes *bytes) {
    FILE *file = must_open(path, "wb");
    if (fwrite(bytes->items, 1, bytes->count, file) != bytes->count || fclose(file) != 0) abort();
}

#endif
