/* Carves a shape with closed meshes. */
#ifndef KERF_CUTTING_CARVE_H
#define KERF_CUTTING_CARVE_H

#include "cutting/shape_cut.h"

typedef struct kerf_carving {
    kerf_mesh tool; /* in the shape's frame; its shells don't overlap */
    kerf_csg_op op;
    const kerf_material *material; /* of the parts with none of their own */
    double power;
    bool modelling; /* a new shape is being made: it stays in one piece, has no caps, and gets good cells */
} kerf_carving;

kerf_cut_result kerf_carve(const kerf_shape *shape, const kerf_carving *carving, kerf_arena *scratch);

/* The surface of all that is in either of two meshes, or `to` alone if that would pass a limit. */
kerf_mesh kerf_fuse_meshes(kerf_mesh to, kerf_mesh added, double hair, bool *failed, kerf_arena *arena);
/* The surface of a shape's solids together, where a pose puts it. */
kerf_mesh kerf_fuse_shape(const kerf_shape *shape, kerf_pose pose, bool *failed, kerf_arena *arena);

#endif
