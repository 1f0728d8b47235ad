/* Flat polygons as rings of linked nodes, and their triangulation by ear clipping.
 * Clipping an ear or bridging to a hole leaves the sum of the edges as it was. So whatever the polygon's shape, even if
 * it crosses itself, the triangles' border is exactly its own. */
#ifndef KERF_GEOMETRY_RING_H
#define KERF_GEOMETRY_RING_H

#include "base/sort.h"
#include "geometry/mesh.h"

/* Coordinates run from 0 to 2 to this power, so that every turn is exact in 64 bits. */
#define KERF_RING_BITS 29

/* Snapping to a plane can move a vertex about this many steps, so loops that should touch may cross by as much. */
#define KERF_RING_SLACK 512

typedef struct kerf_ring_node {
    int32_t x, y;
    uint32_t vertex;
    uint32_t previous, next;
} kerf_ring_node;

static inline bool ring_same_place(const kerf_ring_node *a, const kerf_ring_node *b) {
    return (a->x == b->x) & (a->y == b->y);
}

/* Positive for a turn to the left. */
static inline int64_t ring_turn(const kerf_ring_node *a, const kerf_ring_node *b, const kerf_ring_node *c) {
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
}

/* Joins holes to the ring around them. Each hole's index is its rightmost node, and they must be in order from right to
 * left. Each takes two more nodes, from `spare` on. */
void kerf_ring_join_holes(kerf_ring_node *nodes, uint32_t outer, const kerf_keyed *holes, size_t count, uint32_t spare,
                          kerf_arena *scratch);

/* Takes a counter-clockwise ring apart into triangles of its vertices, and adds them to `mesh`. Returns twice the
 * area of those that face the wrong way. */
double kerf_ring_clip(const kerf_ring_node *nodes, uint32_t start, bool spikes_first, uint32_t face, kerf_mesh *mesh,
                      kerf_arena *scratch);

#endif
