/* A room packed to travel: a recording of no steps, in memory. It holds the scene, its meshes, the world and notes. */
#ifndef KERF_SIMULATION_CRATE_H
#define KERF_SIMULATION_CRATE_H

#include "simulation/simulation.h"

#define KERF_MAX_CRATE_BYTES ((size_t)256 << 20)

/* Fills an empty crate. Fails with KERF_TOO_LARGE past the limit. */
kerf_status kerf_crate_pack(const kerf_simulation *simulation, const kerf_bytes *notes, kerf_bytes *crate,
                            kerf_error *error);

/* Unpacking takes two steps, since the notes say how the world is to be run. Close the recording afterwards. */
kerf_status kerf_crate_open(const void *crate, size_t size, kerf_recording **recording, kerf_bytes *notes,
                            kerf_error *error);
/* Fills an empty simulation. It is not `exact` if another version packed it. */
kerf_status kerf_crate_unpack(kerf_recording *recording, kerf_execution execution, kerf_simulation *simulation,
                              bool *exact, kerf_error *error);

#endif
