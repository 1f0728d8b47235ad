/* Kerf's release. The libraries, the program and the SDKs share the number, which the build reads from here.
 *
 * Source that builds against one release builds against the later ones, if it allows for these:
 * - A struct may gain fields at its end. Start it from its `_default` function or, where it has none, from zeros.
 * - An enum may gain values at its end. Skip those that you don't know.
 * - A KERF_MAX_ may rise, and a KERF_MIN_ fall.
 * Layouts are not kept: compile against the headers of the libraries that you link. */
#ifndef KERF_VERSION_H
#define KERF_VERSION_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_VERSION "0.1.0"
#define KERF_VERSION_MAJOR 0
#define KERF_VERSION_MINOR 1
#define KERF_VERSION_PATCH 0

/* For #if. */
#define KERF_VERSION_AT_LEAST(major, minor, patch)                                                                     \
    (KERF_VERSION_MAJOR * 1000000 + KERF_VERSION_MINOR * 1000 + KERF_VERSION_PATCH >=                                  \
     (major)*1000000 + (minor)*1000 + (patch))

/* The KERF_VERSION and KERF_SIMULATION_VERSION of the library that was linked. */
const char *kerf_version(void);
uint32_t kerf_simulation_version(void);

#ifdef __cplusplus
}
#endif

#endif
