/* The lanes that every processor of the target has, for a file that is compiled only once. */
#ifndef KERF_MATH_BASE_LANES_H
#define KERF_MATH_BASE_LANES_H

#if defined(__x86_64__)
#define KERF_LANES_SSE2
#elif defined(__aarch64__)
#define KERF_LANES_NEON
#endif

#include "math/double_lanes.h"

#endif
