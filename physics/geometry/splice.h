/* Builds one closed surface from what an operation keeps of two that cross. */
#ifndef KERF_GEOMETRY_SPLICE_H
#define KERF_GEOMETRY_SPLICE_H

#include "geometry/crossings.h"
#include "kerf/shape.h"

typedef struct kerf_splice {
    kerf_mesh mesh;         /* its vertices are the first mesh's, then the second's, then one for each crossing */
    uint32_t first_trimmed; /* the triangles before this are the first mesh's own */
    uint32_t first_added;   /* those from this on lie in the second mesh, and have its faces */
} kerf_splice;

kerf_splice kerf_splice_meshes(const kerf_crossings *found, kerf_csg_op op, kerf_arena *arena);

#endif
