/* Files for a test to make, in a folder of the program's own that goes when it ends. Needs _XOPEN_SOURCE=700. */
#ifndef KERF_TESTS_SCRATCH_H
#define KERF_TESTS_SCRATCH_H

#include "base/arena.h"
#include "support/check.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char scratch_folder[1024];
static kerf_arena scratch_arena; /* for whatever a test wants until the program ends */

static inline int scratch_remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static inline void scratch_remove(void) {
    nftw(scratch_folder, scratch_remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    kerf_arena_free(&scratch_arena);
}

/* The text holds until the program ends. */
__attribute__((format(printf, 1, 2))) static inline char *scratch_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = KERF_ARENA_NEW(&scratch_arena, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static inline const char *scratch_path(const char *name) {
    if (!scratch_folder[0]) {
        const char *base = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/kerf-test-XXXXXX", base ? base : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
        atexit(scratch_remove);
    }
    return scratch_text("%s/%s", scratch_folder, name);
}

/* Both return the file's path. */
static inline const char *scratch_write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(size ? fwrite(bytes, 1, size, file) : 0, size);
    assert_int_equal(fclose(file), 0);
    return path;
}

static inline const char *scratch_write(const char *name, const char *text) {
    return scratch_write_bytes(name, text, strlen(text));
}

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        if (!strstr(text, part)) fail_msg("\"%s\" does not contain \"%s\"", text, part);                               \
    } while (0)

#endif
