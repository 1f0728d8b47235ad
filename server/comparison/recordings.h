/* Finds the first tick at which two recordings differ. Hashes say where, so that only a few ticks are simulated. */
#ifndef KERF_COMPARISON_RECORDINGS_H
#define KERF_COMPARISON_RECORDINGS_H

#include "comparison/states.h"
#include "recording/recording.h"

/* A zeroed one is empty. Free its arena. */
typedef struct kerf_verdict {
    kerf_difference difference; /* its `field` is NULL if they are the same */
    uint64_t tick;              /* of the difference; or the last that was compared */
    uint64_t seen_tick;         /* of its values: later, if it was too small for the tracks to show at first */
    bool from_tracks;           /* whether the values, or the finding of none, rest on the tracks */
    int culprit;                /* after a failure: the recording that it is about, 0 or 1 */
    kerf_arena arena;
} kerf_verdict;

/* It shows its progress. */
kerf_status kerf_compare_recordings(kerf_recording *const recordings[2], kerf_execution execution,
                                    kerf_verdict *verdict, kerf_error *error);

#endif
