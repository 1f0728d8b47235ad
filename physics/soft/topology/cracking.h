/* What too much strain does to a draft. */
#ifndef KERF_SOFT_TOPOLOGY_CRACKING_H
#define KERF_SOFT_TOPOLOGY_CRACKING_H

#include "soft/topology/draft.h"

/* Opens a fresh draft around the worst of its body's overstrains, across the pull. False if nothing changes. */
bool kerf_draft_crack(kerf_draft *draft);

/* The one with the greatest excess. The body has at least one. */
const kerf_overstrain *kerf_worst_overstrain(const kerf_soft_body *body);

#endif
