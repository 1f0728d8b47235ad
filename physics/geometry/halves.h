/* Sorts and trims a closed mesh's triangles to the two sides of a plane, and finds the rims that this leaves open. */
#ifndef KERF_GEOMETRY_HALVES_H
#define KERF_GEOMETRY_HALVES_H

#include "geometry/outline.h"

enum { KERF_IN_FRONT = 1, KERF_BEHIND = 2, KERF_ON_PLANE = 4 };

/* What hangs together is told by owners. An owner is a vertex that is off the plane, or stands for a triangle that
 * lies in it. Vertices on the plane connect nothing, so parts that meet only there come apart. */
typedef struct kerf_half {
    kerf_mesh mesh;   /* with room for its caps */
    uint32_t *owners; /* for each triangle */
    kerf_link *rim;   /* the border that its caps must have */
    uint32_t *rim_owners;
    uint32_t rim_count;
    kerf_link *seams; /* pairs of owners whose triangles share an edge in the plane */
    uint32_t seam_count;
} kerf_half;

typedef struct kerf_halves {
    kerf_half sides[2]; /* in front and behind; they share their vertices: the old ones, then the crossings */
    uint8_t *places;    /* for each old vertex: KERF_IN_FRONT, KERF_BEHIND or KERF_ON_PLANE */
    uint32_t old_count, owner_count;
    bool clean; /* no vertex is on the plane, so each rim is the other one backwards */
} kerf_halves;

/* Returns false, and makes nothing, unless there are vertices further than `hair` to both sides. */
bool kerf_mesh_halve(const kerf_mesh *mesh, kerf_plane plane, double hair, kerf_halves *halves, kerf_arena *arena);

#endif
