/* Flat polygons as rings of linked nodes, and their triangulation by ear clipping.
 * Clipping an ear or bridging to a hole leaves the sum of the edges as it was. So whatever the polygon's shape, even if
 * it crosses itself, the triangles' border is exactly its own. */
#ifndef KERF_GEOMETRY_RING_H
#define KERF_GEOMETRY_RING_H

#include "geometry/mesh.h"

/* Coordinates run from 0 to this, so that every turn is exact in 64 bits. */
#define KERF_RING_GRID 536870912.0

/* Snapping to a plane can move a vertex about this many steps, so loops that should touch may cross by as much. */
#define KERF_RING_SLACK 512

typedef struct kerf_ring_node {
    int32_t x, y;
    uint32_t vertex;
    uint32_t previous, next;
} kerf_ring_node;

/* Positive for a turn to the left. */
static inline int64_t ring_turn(const kerf_ring_node *a, const kerf_ring_node *b, const kerf_ring_node *c) {
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
}

/* Joins a hole to the ring around it, from the hole's rightmost node, and uses the nodes `spare` and `spare + 1`.
 * Holes must be joined from right to left. */
void kerf_ring_bridge(kerf_ring_node *nodes, uint32_t outer, uint32_t hole, uint32_t spare);

/* Takes a counter-clockwise ring apart into triangles of its vertices, and adds them to `mesh`. */
void kerf_ring_clip(const kerf_ring_node *nodes, uint32_t start, uint32_t face, kerf_mesh *mesh, kerf_arena *scratch);

#endif
