#include "room/archive.h"

#include "base/error.h"
#include "base/pool.h"
#include "log.h"
#include "recording/chunk_writer.h"
#include "simulation/crate.h"
#include "simulation/revival.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#define EXTENSION ".kerf"
#define CLOSED_MARK ".closed"

enum { MAX_NUMBER = 999999999, MAX_TRIES = 1000, PATH_BYTES = 2 * KERF_MAX_PATH_BYTES, STOPPING_THREADS = 16 };
enum { RECENT_FILES = 16 };

/* ---- Names ---- */

static void write_name(char *name, size_t size, const kerf_archived *file) {
    char suffix[16] = "";
    if (file->number > 1) snprintf(suffix, sizeof suffix, ".%u", file->number);
    snprintf(name, size, "%s%s" EXTENSION, file->room, suffix);
}

static const char *write_path(char path[PATH_BYTES], const char *folder, const kerf_archived *file) {
    int length = snprintf(path, PATH_BYTES, "%.*s/", KERF_MAX_PATH_BYTES, folder);
    write_name(path + length, PATH_BYTES - (size_t)length, file);
    return path;
}

/* Only a name that the server would have given counts. */
static bool read_name(const char *name, kerf_archived *file) {
    size_t length = strspn(name, KERF_ROOM_NAME_CHARACTERS);
    if (!length || length > KERF_MAX_ROOM_NAME_BYTES || name[length] != '.') return false;
    unsigned long number = strtoul(name + length + 1, NULL, 10);
    if (number > MAX_NUMBER) return false;
    *file = (kerf_archived){.number = number ? (uint32_t)number : 1};
    memcpy(file->room, name, length);
    char expected[2 * KERF_MAX_ROOM_NAME_BYTES];
    write_name(expected, sizeof expected, file);
    return strcmp(name, expected) == 0;
}

static int compare_files(const void *first, const void *second) {
    const kerf_archived *a = first, *b = second;
    int order = strcmp(a->room, b->room);
    return order ? order : (a->number < b->number) - (a->number > b->number);
}

kerf_status kerf_archive_list(const char *folder, const char *room, kerf_archive_listing *listing, kerf_error *error) {
    DIR *entries = opendir(folder);
    if (!entries && errno == ENOENT) return KERF_OK;
    if (!entries) return kerf_fail(error, KERF_INVALID, "", "can't list the recordings: %s", strerror(errno));
    kerf_archived file;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (read_name(entry->d_name, &file) && (!room || strcmp(room, file.room) == 0)) kerf_array_push(*listing, file);
    closedir(entries);
    if (listing->count) qsort(listing->items, listing->count, sizeof file, compare_files);
    return KERF_OK;
}

static const char *write_mark_path(char mark[PATH_BYTES], const char *path) {
    snprintf(mark, PATH_BYTES, "%.*s" CLOSED_MARK, PATH_BYTES - (int)sizeof CLOSED_MARK, path);
    return mark;
}

static bool is_marked_closed(const char *path) {
    char mark[PATH_BYTES];
    return access(write_mark_path(mark, path), F_OK) == 0;
}

/* ---- Recording ---- */

void kerf_archive_mark_closed(const char *path) {
    char mark[PATH_BYTES];
    int file = open(write_mark_path(mark, path), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0)
        close(file);
    else
        kerf_log(KERF_LOG_WARNING, "%s: %s; --resume may bring its room back", mark, strerror(errno));
}

kerf_status kerf_archive_give_up(const char *folder, const char *room, kerf_error *error) {
    kerf_archive_listing listing = {0};
    if (folder) KERF_TRY(kerf_error_in_file(folder, kerf_archive_list(folder, room, &listing, error), error));
    char path[PATH_BYTES];
    if (listing.count) kerf_archive_mark_closed(write_path(path, folder, &listing.items[0]));
    kerf_array_free(listing);
    return KERF_OK;
}

void kerf_make_folders(const char *folder, bool sync) {
    char *path = kerf_duplicate_text(folder);
    size_t length = strlen(path);
    for (size_t end = 1; end <= length; end++) {
        if (folder[end] && folder[end] != '/') continue;
        path[end] = '\0';
        if (mkdir(path, 0777) == 0 && sync) kerf_sync_entry(path);
        path[end] = folder[end];
    }
    free(path);
}

static kerf_recorder_def define_recorder(const kerf_lobby_settings *settings, const char *path) {
    return (kerf_recorder_def){.path = path, .sync = settings->def.sync, .live = true};
}

kerf_status kerf_archive_record(const kerf_lobby_settings *settings, const char *room, kerf_stage *stage,
                                kerf_error *error) {
    const char *folder = settings->def.record;
    if (!folder) return KERF_OK;
    if (strlen(folder) > KERF_MAX_PATH_BYTES) return kerf_fail(error, KERF_TOO_LARGE, "", "%s", strerror(ENAMETOOLONG));
    kerf_make_folders(folder, settings->def.sync);
    kerf_archive_listing listing = {0};
    kerf_archive_list(folder, room, &listing, NULL);
    kerf_archived file = {.number = listing.count ? listing.items[0].number : 0};
    kerf_array_free(listing);
    snprintf(file.room, sizeof file.room, "%s", room);

    char path[PATH_BYTES];
    kerf_recorder_def def = define_recorder(settings, path);
    def.notes = stage->notes;
    kerf_status status = kerf_fail(error, KERF_CONFLICT, "", "the recordings of \"%s\" have run out of numbers", room);
    for (int tries = 0; status == KERF_CONFLICT && tries < MAX_TRIES && file.number++ < MAX_NUMBER; tries++) {
        write_path(path, folder, &file);
        status = kerf_simulation_record_as(&stage->simulation, &def, error);
    }
    char mark[PATH_BYTES];
    if (status == KERF_OK) unlink(write_mark_path(mark, path)); /* of an earlier file, which has been deleted */
    error->status = status;
    return status;
}

void kerf_archive_warn_of_rivals(const char *folder) {
    kerf_archive_listing listing = {0};
    kerf_archive_list(folder, KERF_DEFAULT_ROOM, &listing, NULL);
    for (size_t i = 0; i < listing.count && i < RECENT_FILES; i++) {
        char path[PATH_BYTES];
        int file = open(write_path(path, folder, &listing.items[i]), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (file < 0) continue;
        if (kerf_recording_lock(file, NULL) == KERF_CONFLICT)
            kerf_log(KERF_LOG_WARNING,
                     "%s: is being written by another process; give each server a folder of its own, since --resume "
                     "brings back only the newest file of each room",
                     path);
        close(file);
    }
    kerf_array_free(listing);
}

/* ---- Resuming ---- */

static void report_revival(const char *room, const char *path, const kerf_revival *revival, uint64_t tick) {
    kerf_log_topic topic = {.event = "room_resumed", .room = room};
    if (revival->damage.status != KERF_OK)
        kerf_log_about(KERF_LOG_ERROR, topic,
                       "%s: %s: %s; it is kept, and the room goes on in a new file from tick %" PRIu64, path,
                       revival->damage.place, revival->damage.message, tick);
    else if (revival->exact)
        kerf_log_about(KERF_LOG_NOTE, topic, "resumed %s at tick %" PRIu64, path, tick);
    else
        kerf_log_about(KERF_LOG_WARNING, topic,
                       "resumed %s at tick %" PRIu64 " in a new segment, since version %d of the simulation can't "
                       "repeat what version %u recorded; of the commands after its keyframe, %zu were refused",
                       path, tick, KERF_SIMULATION_VERSION, revival->version, revival->refused);
}

static kerf_execution execution_of(const kerf_lobby_settings *settings, const char *room, const kerf_stage *stage) {
    kerf_execution execution = settings->def.execution;
    uint32_t threads = kerf_memoir_clock(&stage->notes).threads;
    if (strcmp(room, KERF_DEFAULT_ROOM) != 0 && threads < execution.threads) execution.threads = threads;
    return execution;
}

static kerf_status revive(const kerf_lobby_settings *settings, const char *room, const char *path,
                          kerf_recording *recording, kerf_stage *stage, kerf_error *error) {
    kerf_revival revival = {0};
    kerf_recording_notes(recording, recording->last_tick, &stage->notes, &revival.damage);
    kerf_execution execution = execution_of(settings, room, stage);
    kerf_recorder_def def = define_recorder(settings, path);
    KERF_TRY(kerf_simulation_revive(&stage->simulation, recording, execution, &def, &revival, error));
    uint64_t tick = kerf_world_tick(stage->simulation.world);
    report_revival(room, path, &revival, tick);
    if (stage->simulation.recorder) return KERF_OK;
    kerf_recording_notes(recording, tick, &stage->notes, NULL);
    kerf_memoir_revoke_keys(&stage->notes);
    return kerf_archive_record(settings, room, stage, error);
}

/* A finished file may well have been made read-only. */
static bool was_closed(const char *path) {
    kerf_recording *recording = NULL;
    bool closed = kerf_recording_open(path, &recording, NULL) == KERF_OK && recording->final;
    kerf_recording_close(recording);
    return closed;
}

static kerf_status resume_file(const kerf_lobby_settings *settings, const char *room, const char *path,
                               kerf_stage **result, kerf_error *error) {
    if (is_marked_closed(path)) return KERF_OK;
    kerf_recording *recording = NULL;
    kerf_status status = kerf_recording_claim(path, &recording, error);
    if (status != KERF_OK) return status == KERF_FORBIDDEN && was_closed(path) ? KERF_OK : status;
    if (!recording->final) {
        kerf_stage *stage = KERF_NEW(kerf_stage, 1);
        status = revive(settings, room, path, recording, stage, error);
        if (status == KERF_OK) kerf_memoir_prepare(stage, settings->assets);
        if (status == KERF_OK)
            *result = stage;
        else
            kerf_stage_destroy(stage);
    }
    kerf_recording_close(recording);
    return status == KERF_NOT_FOUND ? KERF_INVALID : status; /* what it lacks is not the file */
}

kerf_status kerf_archive_resume(const kerf_lobby_settings *settings, const kerf_archived *files, size_t count,
                                kerf_stage **stage, kerf_error *error) {
    *stage = NULL;
    for (const kerf_archived *file = files; file < files + count; file++) {
        char path[PATH_BYTES];
        kerf_status status =
            resume_file(settings, file->room, write_path(path, settings->def.record, file), stage, error);
        if (status == KERF_NOT_FOUND) {
            kerf_log(KERF_LOG_WARNING, "%s: %s; it is left as it is", path, error->message);
        } else if (status == KERF_CORRUPT) {
            kerf_log_about(KERF_LOG_ERROR, (kerf_log_topic){.event = "room_lost", .room = file->room},
                           "%s: %s: %s; it is kept, but the room can't be resumed", path, error->place, error->message);
            break;
        } else {
            return kerf_error_in_file(path, status, error);
        }
    }
    return KERF_OK;
}

bool kerf_archive_is_closed(const char *folder, const kerf_archived *file) {
    char path[PATH_BYTES];
    return is_marked_closed(write_path(path, folder, file)) || was_closed(path);
}

kerf_status kerf_archive_unpack(const kerf_lobby_settings *settings, const char *room, const void *crate, size_t size,
                                kerf_stage *stage, kerf_error *error) {
    kerf_recording *recording = NULL;
    bool exact = true;
    KERF_TRY(kerf_crate_open(crate, size, &recording, &stage->notes, error));
    kerf_status status =
        kerf_crate_unpack(recording, execution_of(settings, room, stage), &stage->simulation, &exact, error);
    kerf_recording_close(recording);
    KERF_TRY(status);
    if (!exact)
        kerf_log_about(KERF_LOG_WARNING, (kerf_log_topic){.event = "room_resumed", .room = room},
                       "the room comes from another version of the simulation, so its hashes start anew");
    kerf_memoir_prepare(stage, settings->assets);
    return kerf_error_in_file(settings->def.record, kerf_archive_record(settings, room, stage, error), error);
}

/* ---- All rooms ---- */

typedef struct resumption {
    const kerf_lobby_settings *settings;
    const kerf_archived *files;
    size_t count;
    kerf_stage *stage;
    kerf_status status;
    kerf_error error;
} resumption;

static void resume_some(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    for (resumption *each = (resumption *)context + first; first++ < end; each++)
        each->status = kerf_archive_resume(each->settings, each->files, each->count, &each->stage, &each->error);
}

static void share_out(size_t count, uint32_t threads, kerf_task *task, void *context) {
    kerf_pool *pool = kerf_pool_create(count < threads ? (uint32_t)count : threads);
    kerf_pool_run(pool, count, 1, task, context);
    kerf_pool_destroy(pool);
}

kerf_status kerf_archive_resume_all(kerf_lobby *lobby, kerf_error *error) {
    const kerf_service_def *def = &lobby->settings.def;
    kerf_archive_listing listing = {0};
    KERF_TRY(kerf_error_in_file(def->record, kerf_archive_list(def->record, NULL, &listing, error), error));
    KERF_ARRAY(resumption) rooms = {0};
    for (size_t i = 0; i < listing.count; i++) {
        if (kerf_lobby_find(lobby, listing.items[i].room)) continue;
        if (!rooms.count || strcmp(listing.items[i].room, listing.items[i - 1].room) != 0)
            kerf_array_push(rooms, (resumption){.settings = &lobby->settings, .files = &listing.items[i]});
        rooms.items[rooms.count - 1].count++;
    }
    if (rooms.count)
        share_out(rooms.count, def->workers ? def->workers : uv_available_parallelism(), resume_some, rooms.items);
    kerf_status status = KERF_OK;
    for (size_t i = 0; i < rooms.count && status == KERF_OK; i++)
        if ((status = rooms.items[i].status) != KERF_OK) *error = rooms.items[i].error;
    for (size_t i = 0; i < rooms.count; i++) {
        const resumption *each = &rooms.items[i];
        if (each->stage && status == KERF_OK)
            kerf_lobby_open(lobby, each->files->room, each->stage, def->paused);
        else
            kerf_stage_destroy(each->stage);
    }
    kerf_array_free(rooms);
    kerf_array_free(listing);
    return status;
}

static void stop_some(void *rooms, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    for (size_t i = first; i < end; i++)
        kerf_simulation_stop_recording(((kerf_room **)rooms)[i]->turn.simulation, false);
}

void kerf_archive_stop_all(kerf_lobby *lobby) {
    if (lobby->settings.def.record && lobby->rooms.count)
        share_out(lobby->rooms.count, STOPPING_THREADS, stop_some, lobby->rooms.items);
}
