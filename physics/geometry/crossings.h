/* Finds where two closed meshes pass through each other, and how often each wraps the other's vertices. */
#ifndef KERF_GEOMETRY_CROSSINGS_H
#define KERF_GEOMETRY_CROSSINGS_H

#include "base/array.h"
#include "geometry/edges.h"

/* One of the two meshes. */
typedef struct kerf_operand {
    const kerf_mesh *mesh;
    uint8_t *beyond;          /* for each vertex, a bit for each side of the other mesh's bounds that it lies past */
    kerf_mesh near;           /* its triangles that may meet the other mesh, on the same vertices */
    kerf_edges edges;         /* of those */
    uint32_t *first_crossing; /* for each edge, or KERF_NONE */
    int32_t *windings;        /* for each vertex */
} kerf_operand;

/* An edge of one mesh goes through a near triangle of the other. */
typedef struct kerf_crossing {
    uint32_t side; /* the edge's mesh */
    uint32_t edge, triangle;
    int32_t step;     /* of the winding, on the way from the edge's lower vertex: 1 going in */
    double along;     /* the fraction of that way */
    uint32_t next;    /* on the same edge, or KERF_NONE */
    uint32_t uses;    /* by joins */
    uint32_t leaving; /* a join that starts here */
} kerf_crossing;

/* Where a near triangle of each mesh meets the other's. Seen from outside the first, the second's inside is on its
 * left.
 */
typedef struct kerf_join {
    uint32_t from, to; /* crossings */
    uint32_t triangles[2];
} kerf_join;

typedef struct kerf_crossings {
    kerf_operand operands[2];
    KERF_ARRAY(kerf_crossing) crossings;
    KERF_ARRAY(kerf_join) joins;
} kerf_crossings;

typedef enum kerf_crossings_outcome {
    KERF_CROSSINGS_FOUND,
    KERF_CROSSINGS_IN_DOUBT, /* an edge passes another, or a vertex a triangle, within rounding: move a mesh a little */
    KERF_CROSSINGS_TOO_MANY
} kerf_crossings_outcome;

/* Whatever the outcome, give the result back with kerf_crossings_free. */
kerf_crossings_outcome kerf_find_crossings(const kerf_mesh *first, const kerf_mesh *second, kerf_crossings *found,
                                           kerf_arena *arena);
void kerf_crossings_free(kerf_crossings *found);

static inline bool operand_is_far(const kerf_operand *operand, size_t triangle) {
    const uint32_t *corners = operand->mesh->triangles + 3 * triangle;
    return operand->beyond[corners[0]] & operand->beyond[corners[1]] & operand->beyond[corners[2]];
}

/* The lower and the higher vertex. */
static inline void operand_edge_ends(const kerf_operand *operand, uint32_t edge, uint32_t ends[2]) {
    uint32_t corner = operand->edges.items[edge].corners[0];
    bool rising = corner_direction(&operand->near, corner) > 0;
    ends[!rising] = operand->near.triangles[corner];
    ends[rising] = operand->near.triangles[next_corner(corner)];
}

#endif
