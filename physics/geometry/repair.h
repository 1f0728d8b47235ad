/* Makes solids of a welded mesh, as artists and CAD tools really leave them. */
#ifndef KERF_GEOMETRY_REPAIR_H
#define KERF_GEOMETRY_REPAIR_H

#include "geometry/split.h"
#include "kerf/shape.h"

/* Leaves one solid in `arena` for each shell, closed and right side out, with the cavities that it holds.
 * Changes `mesh`, and counts its work in `repairs`. `thickness` is kerf_mesh_def's. */
kerf_status kerf_repair(kerf_mesh *mesh, double hair, double thickness, kerf_fragments *solids, kerf_repairs *repairs,
                        kerf_arena *arena, kerf_error *error);

#endif
