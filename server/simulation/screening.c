#include "simulation/screening.h"

#include "base/error.h"
#include "log.h"
#include "recording/container.h"
#include "track/showing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool kerf_is_recording(const char *path) {
    struct stat facts;
    const char *dot = strrchr(path, '.');
    if (dot && strcasecmp(dot, ".kerf") == 0) return true;
    /* What is read from a pipe would be lost to the scene's reader. */
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    uint8_t start[KERF_FILE_HEADER_BYTES];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return kerf_container_recognizes(start, size);
}

/* A scene that can't be read spoils nothing else. */
static char *scene_name_of(kerf_recording *recording) {
    kerf_document scene = {0};
    kerf_error unwanted;
    bool read = kerf_recording_scene(recording, &scene, &unwanted) == KERF_OK;
    char *name = read ? kerf_duplicate_text(kerf_value_text(kerf_value_get(&scene.value, "name"))) : NULL;
    kerf_document_free(&scene);
    return name;
}

static kerf_status start(kerf_screening *screening, kerf_error *error) {
    KERF_TRY(kerf_recording_open(screening->path, &screening->recording, error));
    kerf_recording *recording = screening->recording;
    KERF_TRY(kerf_track_open_at(&screening->reader, recording, 0, error));
    const kerf_track_source *source = &screening->reader.source;
    kerf_segment segment;
    KERF_TRY(kerf_recording_segment(recording, source->last_tick, &segment, error));
    bool sound = recording->damage.status == KERF_OK;
    screening->facts = (kerf_played_recording){source->first_tick, source->last_tick, segment.simulation,
                                               sound && recording->finished};
    screening->scene = scene_name_of(recording);
    if (!sound) kerf_log_failure(KERF_LOG_WARNING, screening->path, &recording->damage);
    if (!screening->facts.finished)
        kerf_log(KERF_LOG_WARNING, "%s: is cut short or still being written; it plays to tick %" PRIu64,
                 screening->path, source->last_tick);
    return KERF_OK;
}

kerf_status kerf_screening_open(const char *path, kerf_screening **result, kerf_error *error) {
    kerf_screening *screening = KERF_NEW(kerf_screening, 1);
    screening->path = kerf_duplicate_text(path);
    kerf_status status = start(screening, error);
    if (status == KERF_OK)
        *result = screening;
    else
        kerf_screening_close(screening);
    return status;
}

void kerf_screening_close(kerf_screening *screening) {
    if (!screening) return;
    kerf_track_close(&screening->reader);
    kerf_track_clouds_free(&screening->clouds);
    kerf_recording_close(screening->recording);
    free(screening->path);
    free(screening->scene);
    free(screening);
}

static kerf_status undo_failure(kerf_screening *screening, uint64_t tick, kerf_status status) {
    kerf_error unwanted;
    if (status != KERF_OK) kerf_track_seek(&screening->reader, tick, &unwanted);
    return status;
}

kerf_status kerf_screening_seek(kerf_screening *screening, uint64_t tick, kerf_error *error) {
    uint64_t before = kerf_screening_tick(screening);
    return undo_failure(screening, before, kerf_track_seek(&screening->reader, tick, error));
}

kerf_status kerf_screening_advance(kerf_screening *screening, kerf_error *error) {
    uint64_t before = kerf_screening_tick(screening);
    return undo_failure(screening, before, kerf_track_advance(&screening->reader, error));
}

kerf_status kerf_screening_write_state(kerf_screening *screening, kerf_bytes *out, kerf_format format,
                                       const kerf_value *req, bool meshes, size_t max_bytes, kerf_error *error) {
    uint64_t hash;
    KERF_TRY(kerf_recording_hash(screening->recording, kerf_screening_tick(screening), &hash, error));
    return kerf_write_track_state(out, format, req, &screening->reader, hash, meshes, max_bytes, error);
}
