/* Splits a closed mesh along a plane into closed meshes. */
#ifndef KERF_GEOMETRY_SPLIT_H
#define KERF_GEOMETRY_SPLIT_H

#include "geometry/mesh.h"

typedef struct kerf_fragments {
    kerf_fragment *items;
    size_t count;
} kerf_fragments;

/* The mesh must be one connected solid. Vertices within `hair` of the plane count as on it. The fragments live in
 * `arena`, those in front first; there are none if the plane misses the mesh, and they may all be on one side
 * if it only grazes it. */
kerf_fragments kerf_mesh_split(const kerf_mesh *mesh, kerf_plane plane, double hair, kerf_arena *arena);

static inline bool fragments_are_parted(kerf_fragments fragments) {
    return fragments.count && fragments.items[0].in_front != fragments.items[fragments.count - 1].in_front;
}

/* Makes a fragment of each closed surface that faces outwards, with those that face inwards as its cavities. What has
 * no volume is dropped. Returns how many. */
size_t kerf_fragments_of_shells(const kerf_mesh *shells, size_t count, bool in_front, double hair, kerf_fragment *out,
                                kerf_arena *arena);

/* Which of some fragments that don't overlap holds a closed mesh, given that one does. */
size_t kerf_fragment_holding(const kerf_fragment *fragments, size_t count, const kerf_fragment *inner, double hair);

/* Makes each cavity part of the solid that `homes` names for it. */
void kerf_add_cavities(kerf_fragments solids, kerf_fragments cavities, const size_t *homes, kerf_arena *arena);

#endif
