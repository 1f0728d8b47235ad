/* A cell: a nearly convex region of a solid, and the hull that it collides as.
 * Cells are immutable, and shared by a solid and those of its pieces that get them whole. */
#ifndef KERF_GEOMETRY_CELL_H
#define KERF_GEOMETRY_CELL_H

#include "geometry/convex.h"
#include "geometry/mesh.h"

#include <stdatomic.h>

typedef struct kerf_cell {
    atomic_uint references;
    uint64_t hash;
    kerf_mesh mesh;     /* the region's closed surface; empty if the region is its whole solid */
    kerf_bounds bounds; /* of the region */
    double volume;      /* of the region */
    double tolerance;   /* how far the hull was allowed to fall short of the region */
    double hull_volume;
    kerf_convex convex; /* in the model's frame */
    kerf_bounds hull_bounds;
} kerf_cell;

typedef KERF_ARRAY(kerf_cell *) kerf_cells;

/* The cell of a region, whose mesh it copies unless that is its whole solid's. */
kerf_cell *kerf_cell_make(const kerf_fragment *region, bool whole, double tolerance, kerf_arena *scratch);
kerf_cell *kerf_cell_of_box(kerf_vec3 half);
kerf_cell *kerf_cell_retain(kerf_cell *cell);
void kerf_cell_release(kerf_cell *cell);

static inline const kerf_mesh *cell_region(const kerf_cell *cell, const kerf_mesh *of_solid) {
    return cell->mesh.triangle_count ? &cell->mesh : of_solid;
}

/* The room in a cell's hull that is not solid. */
static inline double cell_excess(const kerf_cell *cell) { return cell->hull_volume - cell->volume; }

kerf_bounds kerf_convex_bounds(const kerf_convex *convex);

#endif
