/* A working copy of a rope, a sheet or a solid, in doubles, in which elements are split, parted and merged. One set of
 * operations serves segments, triangles and tetrahedra. A facet is what two of them share: a point, an edge or a face.
 */
#ifndef KERF_SOFT_TOPOLOGY_DRAFT_H
#define KERF_SOFT_TOPOLOGY_DRAFT_H

#include "geometry/key_map.h"
#include "soft/topology/elements.h"

typedef struct kerf_draft_point {
    kerf_vec3 position, rest, velocity;
    kerf_uv uv;
    kerf_hold hold;
    bool held;
    int8_t lip;  /* 1 or -1 on the two sides of a fresh opening, else 0 */
    double side; /* its distance from the plane in hand; exactly 0 on it */
} kerf_draft_point;

typedef struct kerf_draft_element {
    uint32_t corners[4];
    uint32_t source; /* the body's element that it lies in */
    uint8_t severed; /* a bit for each corner: the facet opposite holds nothing of the other side */
    uint8_t skin;    /* the same, in a solid: that facet lies in the uncut body's surface */
    int8_t side;     /* 1 or -1, where that matters */
    bool reached;    /* by the cut in hand */
    bool touched;    /* its shape is new */
    bool gone;
} kerf_draft_element;

typedef struct kerf_draft {
    const kerf_soft_body *body;
    uint32_t order;
    double grain; /* the altitude that its elements should have */
    KERF_ARRAY(kerf_draft_point) points;
    KERF_ARRAY(kerf_draft_element) elements;
    kerf_arena *arena;
} kerf_draft;

/* What a cut or a tear leaves of a body, before it is sorted into pieces. */
typedef struct kerf_remake {
    kerf_soft_body body; /* its form, particles, holds and elements; there may be none */
    kerf_uvs uvs;
    double kept_share; /* of the mass */
    int8_t *lips;      /* for each particle, in an arena */
} kerf_remake;

/* ---- draft.c ---- */

kerf_draft kerf_draft_of(const kerf_soft_body *body, const kerf_uvs *uvs, double grain, kerf_arena *arena);
void kerf_draft_free(kerf_draft *draft);

/* Drops the elements that are gone, and lists the corners of the rest. */
kerf_simplices kerf_draft_simplices(kerf_draft *draft);
/* An element's corners at rest. */
void kerf_draft_rests(const kerf_draft *draft, const uint32_t *corners, kerf_vec3 points[4]);
/* The length, area or volume at rest of all that is not gone, and the mean velocity over it. */
double kerf_draft_measure(const kerf_draft *draft, kerf_vec3 *velocity);
/* Gives the particles this mass in all, and this mean velocity. */
kerf_remake kerf_draft_finish(kerf_draft *draft, bool mapped, double mass, kerf_vec3 velocity);

/* ---- splitting.c ---- */

static inline uint64_t edge_key(uint32_t a, uint32_t b) { return a < b ? pair_key(a, b) : pair_key(b, a); }

/* Adds the point that lies a share of the way from one to another. It is held if both are, by the same body. */
uint32_t kerf_draft_add_between(kerf_draft *draft, uint32_t from, uint32_t to, double share);
/* Splits every element around each edge that the map gives a new point for. */
void kerf_draft_split_edges(kerf_draft *draft, kerf_key_map *edges);
/* Distances below this are rounding. */
double kerf_draft_hair(const kerf_draft *draft);
/* Gives each point its side. Those that the plane would only shave off count as on it. */
void kerf_draft_measure_sides(kerf_draft *draft, kerf_plane plane);
/* Splits the reached elements until none has points on both sides. */
void kerf_draft_split_crossed(kerf_draft *draft);

/* ---- parting.c ---- */

/* Gives each element its side, and flags as severed each facet in the plane that lies between the two. Returns the
 * ring of each facet, as kerf_simplices_across does. */
const uint32_t *kerf_draft_sever_plane(kerf_draft *draft);
/* Gives each group of elements that still hangs together around a lip, or around a point of a severed facet, a copy of
 * that point. Returns whether any was copied. */
bool kerf_draft_part(kerf_draft *draft, const uint32_t *across);

/* ---- tidying.c ---- */

/* Merges points until the touched elements are about as thick as the grain, where the outline allows it. */
void kerf_draft_tidy(kerf_draft *draft);

#endif
