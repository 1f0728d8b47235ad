/* Cuts one solid, and its cells with it. */
#ifndef KERF_CUTTING_SOLID_CUT_H
#define KERF_CUTTING_SOLID_CUT_H

#include "geometry/solid.h"
#include "geometry/split.h"

/* Makes a solid of each fragment that a plane, in the model's frame, has split a solid's mesh into. */
void kerf_solids_of_fragments(const kerf_solid *parent, kerf_plane plane, kerf_fragments fragments, kerf_solid **solids,
                              kerf_arena *scratch);

#endif
