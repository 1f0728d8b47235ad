/* The number of values in public enums. These grow from release to release, so a game is not given them. */
#ifndef KERF_BASE_COUNTS_H
#define KERF_BASE_COUNTS_H

#include "kerf/profile.h"

#define KERF_SIMD_COUNT (KERF_SIMD_NEON + 1)
#define KERF_PHASE_COUNT (KERF_PHASE_HISTORY + 1)

#endif
