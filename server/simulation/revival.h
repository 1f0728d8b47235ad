/* Brings a simulation back to where its recording ends, whatever version made that. Any thread may do it. */
#ifndef KERF_SIMULATION_REVIVAL_H
#define KERF_SIMULATION_REVIVAL_H

#include "simulation/playback.h"

typedef struct kerf_revival {
    bool exact;        /* whether the world is the recorded one, bit for bit */
    uint32_t version;  /* of the simulation that made the last segment */
    size_t refused;    /* commands after the keyframe, if it is not exact */
    kerf_error damage; /* if its status is not KERF_OK, the world may be of an earlier tick than the last */
} kerf_revival;

/* Fills an empty simulation from a claimed recording. If that is sound, the simulation goes on recording in it, as
 * `def` says; if it is damaged, the simulation has no recorder. Fails if no world at all can be had from it.
 * `revival` starts zeroed, but for any damage that is known already. */
kerf_status kerf_simulation_revive(kerf_simulation *simulation, kerf_recording *recording, kerf_execution execution,
                                   const kerf_recorder_def *def, kerf_revival *revival, kerf_error *error);

#endif
