/* Segments, triangles and tetrahedra alike, as lists of corners: which of them meet, and where they end. */
#ifndef KERF_SOFT_TOPOLOGY_SIMPLICES_H
#define KERF_SOFT_TOPOLOGY_SIMPLICES_H

#include "base/arena.h"
#include "math/vector.h"

/* Corners are numbered through the whole list. A corner also names the facet that lies opposite it. */
typedef struct kerf_simplices {
    uint32_t *corners; /* `order` vertex indices each */
    uint32_t count, order;
    uint32_t vertex_count;
} kerf_simplices;

static inline uint32_t *simplex_corners(const kerf_simplices *simplices, size_t index) {
    return simplices->corners + index * simplices->order;
}

/* The simplex that a corner belongs to, and which of its corners it is. Constants divide faster. */
static inline uint32_t simplex_of(uint32_t corner, uint32_t order) {
    return order == 4 ? corner / 4 : order == 3 ? corner / 3 : corner / 2;
}

static inline uint32_t place_in_simplex(uint32_t corner, uint32_t order) {
    return corner - simplex_of(corner, order) * order;
}

/* Where a vertex stands among `order` corners; `order` if it doesn't. */
static inline uint32_t corner_holding(const uint32_t *corners, uint32_t order, uint32_t vertex) {
    uint32_t at = 0;
    while (at < order && corners[at] != vertex) at++;
    return at;
}

/* The simplices around vertex v are items[starts[v]] up to items[starts[v + 1]], in order. */
typedef struct kerf_stars {
    uint32_t *starts, *items;
} kerf_stars;

kerf_stars kerf_simplices_stars(const kerf_simplices *simplices, kerf_arena *arena);

/* For each corner, the next that lies opposite the same facet, in a ring: itself if the facet is on the border. */
uint32_t *kerf_simplices_across(const kerf_simplices *simplices, kerf_arena *arena);

/* The corners of the face of a tetrahedron that lies opposite each corner, counter-clockwise from outside. */
extern const uint8_t kerf_tetrahedron_faces[4][3];

/* The faces that only one tetrahedron has. */
kerf_simplices kerf_tetrahedra_surface(const kerf_simplices *tetrahedra, kerf_arena *arena);

/* Numbers the vertices that are used from 0, in their old order. Returns the old index of each. */
uint32_t *kerf_simplices_compact(kerf_simplices *simplices, kerf_arena *arena);

/* Positive if the last lies on the side from which the first three run counter-clockwise. */
static inline double tetrahedron_volume(kerf_vec3 a, kerf_vec3 b, kerf_vec3 c, kerf_vec3 d) {
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), vec3_sub(d, a)) / 6;
}

/* A length, an area or a signed volume. */
double kerf_simplex_measure(const kerf_vec3 *points, uint32_t order);
/* The least distance of a corner from the facet opposite: what limits a solver's step. Signed as the measure is. */
double kerf_simplex_altitude(const kerf_vec3 *points, uint32_t order);

#endif
