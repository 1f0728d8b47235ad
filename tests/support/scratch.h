/* Files for a test to make, in a folder of the program's own that goes when it ends. Needs _XOPEN_SOURCE=700. */
#ifndef KERF_TESTS_SCRATCH_H
#define KERF_TESTS_SCRATCH_H

#include "base/arena.h"
#include "support/check.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Weak, so that all the files of one test program share them. */
__attribute__((weak)) char scratch_folder[1024];
__attribute__((weak)) kerf_arena scratch_arena; /* for whatever a test wants until the program ends */

static inline int scratch_remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static inline void scratch_remove(void) { nftw(scratch_folder, scratch_remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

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

/* Turns each ' into ", so that a test's JSON needs no backslashes. */
static inline char *scratch_json(const char *text) {
    char *json = scratch_text("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    return json;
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

/* The file's content, with a zero after it. `size` may be NULL. */
static inline char *scratch_read(const char *path, size_t *size) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    char *content = KERF_ARENA_ZEROED(&scratch_arena, char, (size_t)facts.st_size + 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(content, 1, (size_t)facts.st_size, file), facts.st_size);
    fclose(file);
    if (size) *size = (size_t)facts.st_size;
    return content;
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "", part);
    _fail(file, line);
}

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

#endif
