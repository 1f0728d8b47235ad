/* A recording as a room plays it: from its track, so with any version of the simulation. */
#ifndef KERF_SIMULATION_SCREENING_H
#define KERF_SIMULATION_SCREENING_H

#include "recording/recording.h"
#include "track/clouds.h"

typedef struct kerf_screening {
    /* Fixed. */
    char *path, *scene; /* the second is its name, or NULL */
    kerf_played_recording facts;

    kerf_recording *recording;
    kerf_track_reader reader;
    kerf_track_clouds clouds;
} kerf_screening;

/* Whether a file is, or is named as, a recording. */
bool kerf_is_recording(const char *path);

/* Leaves it at the first tick. It logs a warning if the file is cut short or damaged. */
kerf_status kerf_screening_open(const char *path, kerf_screening **result, kerf_error *error);
/* NULL is allowed. */
void kerf_screening_close(kerf_screening *screening);

static inline uint64_t kerf_screening_tick(const kerf_screening *screening) {
    return screening->reader.picture.time.tick;
}

/* After a failure of either, it is back at the tick that it was at. */
kerf_status kerf_screening_seek(kerf_screening *screening, uint64_t tick, kerf_error *error);
kerf_status kerf_screening_advance(kerf_screening *screening, kerf_error *error);

/* As kerf_write_state. */
kerf_status kerf_screening_write_state(kerf_screening *screening, kerf_bytes *out, kerf_format format,
                                       const kerf_value *req, bool meshes, size_t max_bytes, kerf_error *error);

#endif
