#include "simulation/crate.h"

#include "base/error.h"
#include "simulation/playback.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static kerf_status refuse_file(kerf_error *error) {
    return kerf_fail(error, KERF_UNAVAILABLE, "", "can't hold a checkpoint in memory: %s", strerror(errno));
}

/* A container may well have no folder that it can write to. */
static FILE *make_file(void) {
#ifdef MFD_CLOEXEC
    int descriptor = memfd_create("kerf-crate", MFD_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
    if (file) return file;
    if (descriptor >= 0) close(descriptor);
#endif
    return tmpfile();
}

static kerf_status fill(FILE *file, const kerf_simulation *simulation, const kerf_bytes *notes, kerf_bytes *crate,
                        kerf_error *error) {
    kerf_recorder_def def = {.file = fileno(file), .live = true, .notes = *notes};
    kerf_recorder *recorder;
    KERF_TRY(kerf_recorder_create(&def, &simulation->scene.document, simulation->world, &recorder, error));
    bool failed = kerf_recorder_look(recorder, error).failed;
    kerf_recorder_destroy(recorder);
    if (failed) return error->status;
    off_t size = lseek(def.file, 0, SEEK_END);
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0) return refuse_file(error);
    if ((size_t)size > KERF_MAX_CRATE_BYTES)
        return kerf_fail(error, KERF_TOO_LARGE, "", "is past the limit of %zu MiB for a room that passes between nodes",
                         KERF_MAX_CRATE_BYTES >> 20);
    kerf_array_resize(*crate, (size_t)size);
    if (fread(crate->items, 1, crate->count, file) == crate->count) return KERF_OK;
    kerf_array_free(*crate);
    return refuse_file(error);
}

kerf_status kerf_crate_pack(const kerf_simulation *simulation, const kerf_bytes *notes, kerf_bytes *crate,
                            kerf_error *error) {
    FILE *file = make_file();
    if (!file) return refuse_file(error);
    kerf_status status = fill(file, simulation, notes, crate, error);
    fclose(file);
    return status;
}

kerf_status kerf_crate_open(const void *crate, size_t size, kerf_recording **recording, kerf_bytes *notes,
                            kerf_error *error) {
    FILE *file = make_file();
    if (!file) return refuse_file(error);
    bool written = fwrite(crate, 1, size, file) == size && fflush(file) == 0;
    int descriptor = written ? fcntl(fileno(file), F_DUPFD_CLOEXEC, 0) : -1;
    kerf_status status = descriptor < 0 ? refuse_file(error) : kerf_recording_adopt(descriptor, recording, error);
    fclose(file);
    KERF_TRY(status);
    status = kerf_recording_check(*recording, error);
    if (status == KERF_OK) status = kerf_recording_notes(*recording, (*recording)->last_tick, notes, error);
    if (status != KERF_OK) kerf_recording_close(*recording);
    return status;
}

kerf_status kerf_crate_unpack(kerf_recording *recording, kerf_execution execution, kerf_simulation *simulation,
                              bool *exact, kerf_error *error) {
    KERF_TRY(kerf_playback_read_scene(recording, simulation, error));
    return kerf_playback_restore(recording, kerf_recording_keyframe(recording, recording->last_tick), execution,
                                 simulation, exact, error);
}
