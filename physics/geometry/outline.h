/* Fills a flat outline, given as loose edges, with triangles. */
#ifndef KERF_GEOMETRY_OUTLINE_H
#define KERF_GEOMETRY_OUTLINE_H

#include "geometry/mesh.h"

typedef struct kerf_link {
    uint32_t from, to;
} kerf_link;

typedef struct kerf_filling {
    kerf_mesh mesh; /* on the caller's vertices; each triangle's face is its region */
    uint32_t region_count;
    uint32_t *regions; /* for each link, the one that it borders: a loop with its holes */
} kerf_filling;

/* As many links must leave each vertex as reach it. Seen from where `normal` points, the inside is on their left.
 * The triangles' border is exactly the links, even if those cross; there are at most two for each link. */
kerf_filling kerf_fill_outline(kerf_vec3 *vertices, const kerf_link *links, uint32_t count, kerf_vec3 normal,
                               kerf_arena *arena);

#endif
