/* Puts an export on the disk: under another name beside its place, and in its place only once it is whole. */
#include "export/export.h"
#include "export/glb.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static kerf_status refuse(int cause, kerf_error *error) {
    return kerf_fail(error, KERF_INVALID, "", "can't be written: %s", strerror(cause));
}

/* A link is followed, not replaced. Free the result. */
static char *true_path(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : kerf_duplicate_text(path);
}

kerf_status kerf_export_check(const char *path, kerf_error *error) {
    const char *dot = strrchr(path, '.');
    if (!dot || strcasecmp(dot, ".glb") != 0)
        return kerf_fail(error, KERF_INVALID, "", "an export is binary glTF, so its name must end in .glb");
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) return refuse(errno, error);
    if (exists && !S_ISREG(facts.st_mode)) return kerf_fail(error, KERF_INVALID, "", "is not a regular file");
    char *target = true_path(path);
    int cause = access(dirname(target), W_OK | X_OK) == 0 ? 0 : errno;
    free(target);
    return cause ? refuse(cause, error) : KERF_OK;
}

static bool write_all(const kerf_bytes *bytes, FILE *file) {
    return !bytes->count || fwrite(bytes->items, 1, bytes->count, file) == bytes->count;
}

/* Returns 0, or the cause. */
static int replace(const char *target, const kerf_bytes *head, const kerf_bytes *buffer) {
    char draft[PATH_MAX + 32];
    const char *slash = strrchr(target, '/');
    snprintf(draft, sizeof draft, "%.*s.kerf-export-%ld", slash ? (int)(slash + 1 - target) : 0, target,
             (long)getpid());
    remove(draft); /* of a process that died, and had this one's id */
    FILE *file = fopen(draft, "wbx");
    if (!file) return errno;
    bool written = write_all(head, file) && write_all(buffer, file) && fflush(file) == 0 && fsync(fileno(file)) == 0;
    int cause = written ? 0 : errno;
    if (fclose(file) != 0 && !cause) cause = errno;
    if (!cause && rename(draft, target) != 0) cause = errno;
    if (cause) remove(draft);
    return cause;
}

kerf_status kerf_glb_save(const kerf_glb *glb, const char *extras, const char *path, kerf_error *error) {
    KERF_TRY(kerf_export_check(path, error));
    kerf_bytes head = {0};
    kerf_status status = kerf_glb_head(glb, extras, &head, error);
    char *target = true_path(path);
    int cause = status == KERF_OK ? replace(target, &head, &glb->buffer) : 0;
    free(target);
    kerf_array_free(head);
    return cause ? refuse(cause, error) : status;
}
