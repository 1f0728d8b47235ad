#include "scene/mesh_folder.h"

#include "base/error.h"
#include "base/memory.h"
#include "import/mesh_import.h"
#include "scene/lookup.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct kerf_mesh_folder {
    char *path; /* absolute, without links */
    bool confined;
    pthread_mutex_t import_lock; /* held for long, so a file that is known already must not wait for it */
    pthread_mutex_t lock;
    kerf_lookup files; /* by their real paths */
};

kerf_status kerf_mesh_folder_create(const char *path, bool confined, kerf_mesh_folder **folder, kerf_error *error) {
    struct stat facts;
    if (path && stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode))
        return kerf_fail(error, KERF_INVALID, "", "is not a folder");
    char *real = path ? realpath(path, NULL) : NULL;
    if (path && !real) return kerf_fail(error, KERF_NOT_FOUND, "", "%s", strerror(errno));
    *folder = KERF_NEW(kerf_mesh_folder, 1);
    (*folder)->path = real;
    (*folder)->confined = confined;
    pthread_mutex_init(&(*folder)->lock, NULL);
    pthread_mutex_init(&(*folder)->import_lock, NULL);
    return KERF_OK;
}

void kerf_mesh_folder_destroy(kerf_mesh_folder *folder) {
    if (!folder) return;
    for (size_t i = 0; i < folder->files.capacity; i++) kerf_mesh_file_free(folder->files.slots[i].value);
    kerf_lookup_free(&folder->files);
    pthread_mutex_destroy(&folder->lock);
    pthread_mutex_destroy(&folder->import_lock);
    free(folder->path);
    free(folder);
}

static bool lies_inside(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (length == 1 || path[length] == '/');
}

/* A client gets one answer for what is missing and what is outside, so that it can't probe the disk. */
static kerf_status identify(const kerf_mesh_folder *folder, const char *path, kerf_digest *key, kerf_error *error) {
    char *real = realpath(path, NULL);
    struct stat facts;
    kerf_status status = KERF_OK;
    if (folder->confined && !(real && lies_inside(real, folder->path)))
        status = kerf_fail(error, KERF_NOT_FOUND, "", "no such file inside the assets folder");
    else if (!real || stat(real, &facts) != 0)
        status = kerf_fail(error, KERF_NOT_FOUND, "", "can't open %s: %s", path, strerror(errno));
    else if (!S_ISREG(facts.st_mode))
        status = kerf_fail(error, KERF_INVALID, "", "is not a regular file");
    else
        *key = kerf_digest_of(real, strlen(real));
    free(real);
    return status;
}

static kerf_status import(kerf_mesh_folder *folder, const char *path, kerf_digest key, const kerf_mesh_file **result,
                          kerf_error *error) {
    kerf_mesh_file *file = KERF_NEW(kerf_mesh_file, 1);
    kerf_status status =
        kerf_mesh_import(path, folder->confined ? folder->path : NULL, &file->arena, &file->mesh, error);
    if (status != KERF_OK) {
        kerf_mesh_file_free(file);
        return status;
    }
    kerf_mesh_file_identify(file);
    pthread_mutex_lock(&folder->lock);
    kerf_lookup_add(&folder->files, key, file);
    pthread_mutex_unlock(&folder->lock);
    *result = file;
    return KERF_OK;
}

static const kerf_mesh_file *find(kerf_mesh_folder *folder, kerf_digest key) {
    pthread_mutex_lock(&folder->lock);
    const kerf_mesh_file *file = kerf_lookup_find(&folder->files, key);
    pthread_mutex_unlock(&folder->lock);
    return file;
}

static kerf_status find_or_import(kerf_mesh_folder *folder, const char *name, const kerf_mesh_file **file,
                                  kerf_error *error) {
    if (!folder->path) return kerf_fail(error, KERF_NOT_FOUND, "", "the server has no assets folder (see --assets)");
    char path[2 * (KERF_MAX_PATH_BYTES + 1)];
    size_t start = name[0] == '/' ? 0 : strlen(folder->path) + 1;
    snprintf(path, sizeof path, "%s%s%s", start ? folder->path : "", start ? "/" : "", name);
    /* Scenes made on Windows part their folders with backslashes. */
    for (char *at = strchr(path + start, '\\'); at; at = strchr(at, '\\')) *at = '/';

    kerf_digest key = {0};
    KERF_TRY(identify(folder, path, &key, error));
    *file = find(folder, key);
    if (*file) return KERF_OK;
    pthread_mutex_lock(&folder->import_lock);
    *file = find(folder, key);
    kerf_status status = *file ? KERF_OK : import(folder, path, key, file, error);
    pthread_mutex_unlock(&folder->import_lock);
    return status;
}

static kerf_status open_mesh(void *folder, const char *name, const kerf_mesh_file **file, kerf_error *error) {
    kerf_error cause = {0};
    kerf_status status = find_or_import(folder, name, file, &cause);
    if (status == KERF_OK) return KERF_OK;
    return kerf_fail(error, status, "", "%.200s: %s%s%s", name, cause.place, cause.place[0] ? ": " : "", cause.message);
}

kerf_mesh_source kerf_mesh_folder_source(kerf_mesh_folder *folder) { return (kerf_mesh_source){open_mesh, folder}; }
