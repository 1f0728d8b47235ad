/* Numbers the edges of a mesh, so that triangles can find their neighbours. */
#ifndef KERF_GEOMETRY_EDGES_H
#define KERF_GEOMETRY_EDGES_H

#include "geometry/mesh.h"

typedef struct kerf_edge {
    uint32_t uses;       /* by how many triangles */
    int32_t surplus;     /* how many more of them walk it from its lower vertex than to it */
    uint32_t corners[2]; /* where the first two of them start it */
} kerf_edge;

typedef struct kerf_edges {
    kerf_edge *items;
    uint32_t count;
    uint32_t *of_corner; /* the edge from each corner to the next */
} kerf_edges;

kerf_edges kerf_mesh_edges(const kerf_mesh *mesh, kerf_arena *arena);

bool kerf_edges_are_closed(const kerf_edges *edges);

/* What the edge from a corner adds to its surplus. */
static inline int32_t corner_direction(const kerf_mesh *mesh, uint32_t corner) {
    return mesh->triangles[corner] < mesh->triangles[next_corner(corner)] ? 1 : -1;
}

/* The corner of the one other triangle on the edge from a corner, or KERF_NONE. */
static inline uint32_t opposite_corner(const kerf_edges *edges, uint32_t corner) {
    const kerf_edge *edge = &edges->items[edges->of_corner[corner]];
    return edge->uses == 2 ? edge->corners[edge->corners[0] == corner] : KERF_NONE;
}

#endif
