/* Makes solids of the fragments of one, and divides its cells among them. */
#ifndef KERF_CUTTING_SOLID_CUT_H
#define KERF_CUTTING_SOLID_CUT_H

#include "geometry/boolean.h"
#include "geometry/solid.h"

/* What made the fragments, in the model's frame. */
typedef struct kerf_division {
    kerf_plane plane;
    bool healed;                /* some outlines in the plane are not cut, so a fragment may lie on both sides */
    const kerf_mesh_tool *tool; /* in place of a plane; or NULL */
    bool afresh;                /* there is time to search for good cells, as when a model is loaded */
} kerf_division;

/* There is at least one fragment. */
void kerf_solids_of_fragments(const kerf_solid *parent, const kerf_division *asked, kerf_fragments fragments,
                              kerf_solid **solids, kerf_arena *scratch);

#endif
