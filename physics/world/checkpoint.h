/* What checkpoints offer beside their public calls. */
#ifndef KERF_WORLD_CHECKPOINT_H
#define KERF_WORLD_CHECKPOINT_H

#include "kerf/world.h"

/* Most of the first take's time goes into getting memory. This does that ahead, a bit at a time, up to a share from 0
 * to 1 of what the world needs. The checkpoint is then good only to be taken or destroyed. */
void kerf_checkpoint_prepare(kerf_checkpoint *checkpoint, const kerf_world *world, double share);

#endif
