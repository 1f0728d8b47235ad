/* The versions that the library was built with. */
#include "kerf/types.h"

const char *kerf_version(void) { return KERF_VERSION; }

uint32_t kerf_simulation_version(void) { return KERF_SIMULATION_VERSION; }
