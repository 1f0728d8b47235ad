/* Holds a recording's track to its replay, so that what a verified file shows is what happened. */
#ifndef KERF_COMPARISON_TRACK_AUDIT_H
#define KERF_COMPARISON_TRACK_AUDIT_H

#include "comparison/looks.h"
#include "recording/recording.h"
#include "track/reader.h"

/* A zeroed one has seen no tick. It must not move. */
typedef struct kerf_track_audit {
    kerf_track_reader reader;
    kerf_likenesses likenesses;
    bool opened;
    uint64_t untracked, first_untracked; /* how many ticks the track lacks, and the first */
} kerf_track_audit;

/* Call it at each tick of one segment, in order. Fails with KERF_CONFLICT if the track shows anything else. */
kerf_status kerf_track_audit_tick(kerf_track_audit *audit, kerf_recording *recording, const kerf_world *world,
                                  kerf_error *error);
void kerf_track_audit_free(kerf_track_audit *audit);

#endif
