/* Parts a frame's beams. Each leaves a stub at either end, which takes a little of its node's mass. A panel goes with
 * any beam that runs along it. */
#ifndef KERF_SOFT_TOPOLOGY_BEAMS_H
#define KERF_SOFT_TOPOLOGY_BEAMS_H

#include "cutting/blade.h"
#include "soft/topology/draft.h"

/* These return false, and make nothing, if no beam parts. The blade is in the frame of the particles. */
bool kerf_frame_slice(const kerf_soft_body *frame, const kerf_blade *blade, double grain, kerf_arena *arena,
                      kerf_remake *made);
bool kerf_frame_break(const kerf_soft_body *frame, double grain, kerf_arena *arena, kerf_remake *made);

#endif
