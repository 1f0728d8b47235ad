/* Drives a simulation from a recording, and compares it with what was recorded. */
#ifndef KERF_SIMULATION_PLAYBACK_H
#define KERF_SIMULATION_PLAYBACK_H

#include "recording/recording.h"
#include "simulation/simulation.h"

/* Sets an empty simulation up at the last keyframe that is not after `tick`, or else at tick 0. The recording must
 * outlive it. */
kerf_status kerf_playback_start(kerf_recording *recording, uint64_t tick, kerf_execution execution,
                                kerf_simulation *simulation, kerf_error *error);
/* Takes the next step, with the commands recorded for it. The simulation must be before the recording's last tick. */
kerf_status kerf_playback_tick(kerf_recording *recording, kerf_simulation *simulation, kerf_error *error);
/* Fails with KERF_CONFLICT if the world differs from the recording at its tick. With `keyframes`, one that lies at
 * this tick is restored and compared too. */
kerf_status kerf_playback_compare(kerf_recording *recording, const kerf_world *world, bool keyframes,
                                  kerf_error *error);

#endif
