/* The mirror as it stood at a tick between its snapshots. */
#ifndef KERF_CLIENT_FRAME_H
#define KERF_CLIENT_FRAME_H

#include "base/arena.h"
#include "mirror.h"

/* In the arena. The body with the id `predicted`, if that is not 0, is put at `pose`. */
kerf_client_frame *kerf_frame_of(const kerf_mirror *mirror, double tick, kerf_id predicted, kerf_pose pose,
                                 kerf_arena *arena);

#endif
