/* A bounding volume hierarchy over things that never move: a shape's convexes or triangles. */
#ifndef KERF_GEOMETRY_BVH_H
#define KERF_GEOMETRY_BVH_H

#include "base/arena.h"
#include "base/array.h"
#include "geometry/beam.h"

typedef KERF_ARRAY(uint32_t) kerf_indices;

typedef struct kerf_bvh {
    struct kerf_bvh_node *nodes;
    size_t node_count;
    kerf_vec3 origin; /* of the nodes' boxes */
} kerf_bvh;

/* The same bounds always give the same tree. */
kerf_bvh kerf_bvh_build(const kerf_bounds *items, size_t count, kerf_arena *scratch);
void kerf_bvh_free(kerf_bvh *bvh);
/* One that lives in the arena, and is not freed. */
kerf_bvh kerf_bvh_build_in(const kerf_bounds *items, size_t count, kerf_arena *arena);

/* Appends the items whose bounds may overlap `bounds`, in an order that depends on the tree alone. */
void kerf_bvh_query(const kerf_bvh *bvh, kerf_bounds bounds, kerf_indices *found);
/* Visits the items whose bounds the beam meets, the nearer branch first. */
void kerf_bvh_trace(const kerf_bvh *bvh, const kerf_beam *beam, kerf_beam_visit *visit, void *context);

#endif
