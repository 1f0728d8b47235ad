/* Reads a model's files, and keeps it inside its root. */
#include "import/mesh_file.h"

#include "base/error.h"
#include "import/mesh_import.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static kerf_status fail_to_read(int cause, kerf_error *error) {
    if (cause == ENOENT || cause == ENOTDIR) return kerf_fail(error, KERF_NOT_FOUND, "", "no such file");
    char text[128] = "";
    strerror_r(cause, text, sizeof text);
    return kerf_fail(error, KERF_INVALID, "", "can't be read: %s", text);
}

static kerf_status read_all(int file, size_t size, kerf_bytes *content, kerf_error *error) {
    kerf_array_reserve(*content, size + 1);
    while (content->count < size) {
        ssize_t got = read(file, content->items + content->count, size - content->count);
        if (got > 0) content->count += (size_t)got;
        if (got == 0) return kerf_fail(error, KERF_INVALID, "", "grew shorter while it was being read");
        if (got < 0 && errno != EINTR) return fail_to_read(errno, error);
    }
    return KERF_OK;
}

static kerf_status read_file(kerf_mesh_files *files, const char *path, kerf_bytes *content, kerf_error *error) {
    struct stat facts;
    if (stat(path, &facts) != 0) return fail_to_read(errno, error);
    if (S_ISDIR(facts.st_mode)) return kerf_fail(error, KERF_INVALID, "", "is a folder, not a file");
    if (!S_ISREG(facts.st_mode)) return kerf_fail(error, KERF_INVALID, "", "is a pipe, socket or device, not a file");
    if (facts.st_size == 0) return kerf_fail(error, KERF_INVALID, "", "is empty");
    if ((uint64_t)facts.st_size > KERF_MAX_MESH_FILE_BYTES - files->bytes_read)
        return kerf_fail(error, KERF_TOO_LARGE, "", "is too large: a model's files may take %zu MiB together",
                         KERF_MAX_MESH_FILE_BYTES >> 20);
    files->bytes_read += (size_t)facts.st_size;

    /* A pipe may have taken the file's place by now, and must not hold the thread. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) return fail_to_read(errno, error);
    kerf_status status = read_all(file, (size_t)facts.st_size, content, error);
    close(file);
    return status;
}

kerf_status kerf_mesh_file_read(kerf_mesh_files *files, kerf_bytes *content, kerf_error *error) {
    return read_file(files, files->path, content, error);
}

static bool resolves_inside(const char *path, const char *root, char resolved[PATH_MAX]) {
    char folder[PATH_MAX];
    if (!realpath(root, folder) || !realpath(path, resolved)) return false;
    size_t length = strlen(folder);
    return length == 1 || (strncmp(resolved, folder, length) == 0 && resolved[length] == '/');
}

kerf_status kerf_mesh_file_read_beside(kerf_mesh_files *files, const char *name, kerf_bytes *content,
                                       kerf_error *error) {
    if (files->alone) return kerf_fail(error, KERF_NOT_FOUND, "", "is a file of its own; embed it, or send a .glb");
    const char *slash = strrchr(files->path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash - files->path) + 1 : 0;
    char path[PATH_MAX], resolved[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s%s", folder_length, files->path, name) >= (int)sizeof path)
        return fail_to_read(ENAMETOOLONG, error);
    if (!files->root) return read_file(files, path, content, error);
    /* One answer for both, so that a client can't learn what lies outside. */
    if (!resolves_inside(path, files->root, resolved))
        return kerf_fail(error, KERF_NOT_FOUND, "", "no such file inside the assets folder");
    return read_file(files, resolved, content, error);
}
