/* Drives a simulation from a recording, and compares it with what was recorded. */
#ifndef KERF_SIMULATION_PLAYBACK_H
#define KERF_SIMULATION_PLAYBACK_H

#include "recording/recording.h"
#include "simulation/simulation.h"

/* Sets an empty simulation up at the last keyframe that is not after `tick`, or else at the start of that tick's
 * segment. Fails with KERF_UNSUPPORTED if another version of the simulation made that. */
kerf_status kerf_playback_start(kerf_recording *recording, uint64_t tick, kerf_execution execution,
                                kerf_simulation *simulation, kerf_error *error);
/* Takes the next step, with the commands recorded for it. Fails with KERF_UNSUPPORTED at the end of its segment. */
kerf_status kerf_playback_tick(kerf_recording *recording, kerf_simulation *simulation, kerf_error *error);
/* Fails with KERF_CONFLICT if the world differs from the recording at its tick. With `keyframes`, one that lies at
 * this tick must hold all that the world does. */
kerf_status kerf_playback_compare(kerf_recording *recording, const kerf_simulation *simulation, bool keyframes,
                                  kerf_error *error);
/* The same for the world that the next segment starts from, if that is this version's and starts at this tick. Fails
 * with KERF_UNSUPPORTED if a segment of no ticks lies between them. */
kerf_status kerf_playback_compare_next(kerf_recording *recording, const kerf_simulation *simulation, kerf_error *error);

/* ---- The parts of those, which heed no version ---- */

kerf_status kerf_playback_read_scene(kerf_recording *recording, kerf_simulation *simulation, kerf_error *error);
/* Gives a simulation that has a scene its world. With `exact`, a save of another version is taken too, and that says
 * whether it was this one's. */
kerf_status kerf_playback_restore(kerf_recording *recording, kerf_chunk keyframe, kerf_execution execution,
                                  kerf_simulation *simulation, bool *exact, kerf_error *error);
/* With `refused`, a command that makes no sense is no failure, but counts there as one that the world refuses does. */
kerf_status kerf_playback_step(kerf_recording *recording, kerf_simulation *simulation, size_t *refused,
                               kerf_error *error);

#endif
