/* What both ends remember while they code a mesh. Triangles name vertices in a pool that starts as the parent's, and
 * grows. */
#ifndef KERF_PACKED_MESH_CODER_H
#define KERF_PACKED_MESH_CODER_H

#include "geometry/key_map.h"
#include "packed/mesh.h"
#include "packed/motion.h"

enum { KERF_RECENT_VERTICES = 16 };

typedef struct kerf_mesh_coder {
    kerf_bits bits;
    const kerf_packed_mesh *parent;
    KERF_ARRAY(kerf_packed_vertex) pool;
    uint32_t recent[KERF_RECENT_VERTICES]; /* the latest first */
    size_t recent_count;
    kerf_packed_vertex last_vertex;
    int64_t last_index, last_source;
    int64_t next; /* the parent's triangle that is expected to be kept, or to be a host */
    uint32_t place_level, uv_level, index_level, source_level;
    uint32_t share_level, edge_levels[3]; /* of errors in a place, a UV and weights that an edge has foretold */
    kerf_packed_triangle before[2];       /* the last two new ones, the latest first */

    /* A writer's. */
    const kerf_packed_mesh *mesh;
    uint32_t *pooled; /* for each of the mesh's vertices, or KERF_NONE */
    kerf_key_map by_place;
    uint32_t *first_use, *next_use; /* for each of the parent's vertices, a list of its triangles' corners */
} kerf_mesh_coder;

/* One that the parent doesn't have. A writer gives it with its mesh's indices; it comes back with the pool's. */
kerf_packed_triangle kerf_code_triangle(kerf_mesh_coder *c, kerf_packed_triangle triangle);

#endif
