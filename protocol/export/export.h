/* A world as a glTF 2.0 file, for other tools to open. */
#ifndef KERF_EXPORT_EXPORT_H
#define KERF_EXPORT_EXPORT_H

#include "kerf/world.h"

/* Whether a file can be expected to be written there: ask before a long run. */
kerf_status kerf_export_check(const char *path, kerf_error *error);
/* The world as it stands. A failure leaves whatever was at `path` as it was. */
kerf_status kerf_export_world(const kerf_world *world, const char *path, kerf_error *error);

#endif
