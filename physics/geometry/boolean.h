/* Subtracts a closed mesh from another, or keeps what is in both, or in either. */
#ifndef KERF_GEOMETRY_BOOLEAN_H
#define KERF_GEOMETRY_BOOLEAN_H

#include "geometry/split.h"
#include "kerf/shape.h"

typedef struct kerf_mesh_tool {
    kerf_mesh mesh; /* with its faces numbered by kerf_number_flat_faces */
    kerf_csg_op op;
    bool patches; /* the surfaces that it leaves are patches, not caps */
} kerf_mesh_tool;

typedef enum kerf_boolean_outcome {
    KERF_BOOLEAN_SAME, /* the mesh is as it was, or differs by no more than a hair's depth */
    KERF_BOOLEAN_CHANGED,
    KERF_BOOLEAN_TOO_LARGE
} kerf_boolean_outcome;

/* Surfaces within `hair` of each other count as lying in each other. If the mesh has changed, `fragments` gets one
 * for each connected solid, in `arena`; there may be none. */
kerf_boolean_outcome kerf_mesh_boolean(const kerf_mesh *mesh, const kerf_mesh_tool *tool, double hair,
                                       kerf_fragments *fragments, kerf_arena *arena);

#endif
