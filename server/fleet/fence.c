#include "fleet/fence.h"

#include "base/error.h"
#include "log.h"
#include "recording/chunk_writer.h"
#include "room/archive.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_BYTES = KERF_MAX_PATH_BYTES + 512, MAX_TRIES = 50, RETRY_MS = 10, ID_DIGITS = 16, STAMP_DIGITS = 20 };

static const char *write_path(char path[PATH_BYTES], const kerf_fence *fence, const char *name, const char *kind) {
    snprintf(path, PATH_BYTES, "%.*s/.fleet/%s%s", KERF_MAX_PATH_BYTES, fence->record, name, kind);
    return path;
}

void kerf_make_id(char id[KERF_MAX_ID_BYTES + 1]) {
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0) abort();
    snprintf(id, KERF_MAX_ID_BYTES + 1, "%016" PRIx64, bits);
}

/* ---- Locks ---- */

static bool is_at(int file, const char *path) {
    struct stat held, named;
    return fstat(file, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* A holder removes its file before it lets go, so a lock counts only on the file that still has the name. */
static kerf_status take(const char *path, int flags, int *lock, kerf_error *error) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        *lock = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | flags, 0666);
        if (*lock < 0) return kerf_fail(error, KERF_INVALID, "", "can't be opened: %s", strerror(errno));
        kerf_status status = kerf_recording_lock(*lock, error);
        if (status == KERF_OK && is_at(*lock, path)) return KERF_OK;
        close(*lock);
        *lock = -1;
        KERF_TRY(status);
    }
    return kerf_fail(error, KERF_CONFLICT, "", "is being replaced again and again");
}

/* For a lock that others take only for a moment. */
static kerf_status await(const char *path, int *lock, kerf_error *error) {
    kerf_status status = take(path, O_CREAT, lock, error);
    for (int tries = 0; status == KERF_CONFLICT && tries < MAX_TRIES; tries++) {
        uv_sleep(RETRY_MS);
        status = take(path, O_CREAT, lock, error);
    }
    return kerf_error_in_file(path, status, error);
}

kerf_status kerf_fence_lock(const kerf_fence *fence, const char *room, uint64_t stamp, int *lock, kerf_error *error) {
    *lock = -1;
    if (!fence->record) return KERF_OK;
    char path[PATH_BYTES];
    KERF_TRY(kerf_error_in_file(path, take(write_path(path, fence, room, ".room"), O_CREAT, lock, error), error));
    dprintf(*lock, "%0*" PRIu64 "\n", STAMP_DIGITS, stamp); /* on a full disk, the lock holds without it */
    return KERF_OK;
}

void kerf_fence_unlock(const kerf_fence *fence, const char *room, int *lock, bool for_good) {
    if (*lock < 0) return;
    char path[PATH_BYTES];
    if (for_good) unlink(write_path(path, fence, room, ".room"));
    close(*lock);
    *lock = -1;
}

/* ---- Nodes ---- */

bool kerf_fence_sees(const kerf_fence *fence, const char *node) {
    char path[PATH_BYTES];
    int lock;
    kerf_status status = take(write_path(path, fence, node, ".node"), 0, &lock, NULL);
    if (status == KERF_OK) close(lock);
    return status == KERF_CONFLICT;
}

/* Removes the files of dead nodes. */
static void look_around(kerf_fence *fence) {
    char path[PATH_BYTES];
    bool has_nodes = false, has_rooms = false;
    DIR *entries = opendir(write_path(path, fence, "", ""));
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        const char *kind = strrchr(entry->d_name, '.');
        has_rooms |= kind && strcmp(kind, ".room") == 0;
        if (!kind || strcmp(kind, ".node") != 0) continue;
        int lock;
        kerf_status status = take(write_path(path, fence, entry->d_name, ""), 0, &lock, NULL);
        has_nodes |= status == KERF_CONFLICT;
        if (status != KERF_OK) continue;
        unlink(path);
        close(lock);
    }
    if (entries) closedir(entries);
    fence->was_in_use = has_nodes && has_rooms;
}

static kerf_status identify(kerf_fence *fence, kerf_error *error) {
    char path[PATH_BYTES];
    int lock;
    KERF_TRY(await(write_path(path, fence, "id", ""), &lock, error));
    kerf_status status = KERF_OK;
    if (read(lock, fence->id, ID_DIGITS) != ID_DIGITS || strspn(fence->id, "0123456789abcdef") != ID_DIGITS) {
        kerf_make_id(fence->id);
        if (pwrite(lock, fence->id, ID_DIGITS, 0) != ID_DIGITS || fsync(lock) != 0)
            status = kerf_fail(error, KERF_INVALID, "", "can't be written: %s", strerror(errno));
    }
    close(lock);
    return kerf_error_in_file(path, status, error);
}

kerf_status kerf_fence_open(kerf_fence *fence, const char *record, const char *node, kerf_error *error) {
    *fence = (kerf_fence){.record = record, .presence = -1};
    if (!record) return KERF_OK;
    char path[PATH_BYTES];
    kerf_make_folders(write_path(path, fence, "", ""), true);
    KERF_TRY(identify(fence, error));
    look_around(fence);
    return await(write_path(path, fence, node, ".node"), &fence->presence, error);
}

void kerf_fence_close(kerf_fence *fence, const char *node) {
    if (!fence->record || fence->presence < 0) return;
    char path[PATH_BYTES];
    unlink(write_path(path, fence, node, ".node"));
    close(fence->presence);
    fence->presence = -1;
}

/* ---- Rooms ---- */

static uint64_t read_stamp(const kerf_fence *fence, const char *room) {
    char path[PATH_BYTES], digits[STAMP_DIGITS + 1] = "";
    int file = open(write_path(path, fence, room, ".room"), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return 0;
    bool whole = read(file, digits, STAMP_DIGITS) == STAMP_DIGITS;
    close(file);
    return whole ? strtoull(digits, NULL, 10) : 0;
}

void kerf_fence_survey(const kerf_fence *fence, uint64_t since, kerf_room_names *rooms) {
    kerf_archive_listing listing = {0};
    kerf_archive_list(fence->record, NULL, &listing, NULL);
    for (size_t i = 0; i < listing.count; i++) {
        const kerf_archived *file = &listing.items[i];
        if (i && strcmp(file->room, file[-1].room) == 0) continue;
        if ((since && read_stamp(fence, file->room) < since) || kerf_archive_is_closed(fence->record, file)) continue;
        memcpy(kerf_array_add(*rooms)->text, file->room, sizeof file->room);
    }
    kerf_array_free(listing);
}
