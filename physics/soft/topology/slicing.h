/* What a blade does to a draft. */
#ifndef KERF_SOFT_TOPOLOGY_SLICING_H
#define KERF_SOFT_TOPOLOGY_SLICING_H

#include "cutting/blade.h"
#include "soft/topology/draft.h"

/* The blade is in the frame of the points. One with a width takes out all that it reaches. One without parts a rope
 * or a sheet as far as it reaches, and a solid wherever it covers a whole cross-section. False if nothing changes. */
bool kerf_draft_slice(kerf_draft *draft, const kerf_blade *blade);

#endif
