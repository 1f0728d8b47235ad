#include "cutting/solid_cut.h"

#include "geometry/decompose.h"

/* These are parts of a piece's volume. With less empty room than the first, one hull serves for all of it. With more
 * than the second in a cell's hull, the cell is split. */
#define MERGING_EXCESS 0.02
#define SPLITTING_EXCESS 0.08

enum {
    MAX_MERGED_VERTICES = 160, /* a larger piece is seldom convex, and finding out is dear */
    SPLITS_PER_CUT = 4,
    SPLITS_PER_RESTART = 8
};

typedef struct piece {
    const kerf_fragment *fragment;
    kerf_cells cells;
    double covered; /* the volume of the cells that it has been dealt */
    bool complete;  /* it needs none of its parent's cells */
    size_t stuck;   /* a cell that could not be split, or SIZE_MAX */
} piece;

typedef struct dealer {
    kerf_fragments fragments;
    size_t front_count;
    piece *pieces;
    double hair;
    kerf_arena *scratch;
} dealer;

static void give_whole_cell(piece *p, kerf_arena *scratch) {
    for (size_t i = 0; i < p->cells.count; i++) kerf_cell_release(p->cells.items[i]);
    p->cells.count = 0;
    kerf_cell *cell = kerf_cell_of_region(p->fragment, true, bounds_longest(p->fragment->bounds), scratch);
    kerf_array_push(p->cells, cell);
}

/* A small piece that is nearly convex needs just one hull, however many cells its parent had there. */
static void try_one_hull(piece *p, bool parent_has_one, kerf_arena *scratch) {
    if (!parent_has_one && p->fragment->mesh.vertex_count > MAX_MERGED_VERTICES) return;
    give_whole_cell(p, scratch);
    double excess = cell_excess(p->cells.items[0]);
    p->complete = parent_has_one || excess <= MERGING_EXCESS * p->fragment->volume;
    if (!p->complete) kerf_cell_release(p->cells.items[--p->cells.count]);
}

/* Gives a region to the piece that it lies in: as `cell` if it is all of that, or else as a new one. */
static void deal_region(dealer *d, const kerf_fragment *region, kerf_cell *cell) {
    size_t first = region->in_front ? 0 : d->front_count;
    size_t count = region->in_front ? d->front_count : d->fragments.count - d->front_count;
    piece *p = &d->pieces[first + kerf_fragment_holding(d->fragments.items + first, count, region, d->hair)];
    if (p->complete) return;
    double size = bounds_longest(p->fragment->bounds);
    p->covered += region->volume;
    cell = cell ? kerf_cell_retain(cell) : kerf_cell_of_region(region, false, size, d->scratch);
    kerf_array_push(p->cells, cell);
}

static void deal_cell(dealer *d, kerf_cell *cell, kerf_plane plane) {
    double radius = vec3_dot(vec3_abs(plane.normal), bounds_half(cell->bounds));
    kerf_fragments regions = {0};
    if (fabs(plane_distance(plane, bounds_center(cell->bounds))) < radius) {
        regions = kerf_mesh_split(&cell->mesh, plane, d->hair, d->scratch);
    }
    for (size_t i = 0; i < regions.count; i++) deal_region(d, &regions.items[i], NULL);
    if (regions.count) return;
    kerf_fragment all = {cell->mesh, cell->bounds, cell->volume, plane_distance(plane, cell->convex.center) > 0};
    deal_region(d, &all, cell);
}

/* Splits the cells with the widest gaps under their hulls, among all of some pieces, a counted number of times. */
static void refine(piece *pieces, size_t count, size_t splits, double hair, kerf_arena *scratch) {
    for (; splits; splits--) {
        piece *worst = NULL;
        size_t worst_cell = 0;
        double widest = 0;
        for (piece *p = pieces; p < pieces + count; p++) {
            for (size_t i = 0; i < p->cells.count && p->cells.count < KERF_MAX_CELLS; i++) {
                const kerf_cell *cell = p->cells.items[i];
                double excess = cell_excess(cell), radius = cell->convex.outer_radius;
                if (i == p->stuck || excess <= SPLITTING_EXCESS * p->fragment->volume) continue;
                /* The room in a sliver's hull is there on purpose. */
                double gap = excess / (radius * radius);
                if (gap <= widest || cell->convex.inner_radius <= KERF_MIN_SIZE + 1e-4 * radius) continue;
                worst = p;
                worst_cell = i;
                widest = gap;
            }
        }
        if (!worst) return;
        if (!kerf_split_cell(&worst->cells, worst_cell, worst->fragment, hair, scratch)) worst->stuck = worst_cell;
    }
}

void kerf_solids_of_fragments(const kerf_solid *parent, kerf_plane plane, kerf_fragments fragments, kerf_solid **solids,
                              kerf_arena *scratch) {
    dealer d = {fragments, 0, KERF_ARENA_NEW(scratch, piece, fragments.count), parent->precision.hair, scratch};
    bool complete = true;
    for (size_t i = 0; i < fragments.count; i++) {
        d.pieces[i] = (piece){.fragment = &fragments.items[i], .stuck = SIZE_MAX};
        d.front_count += fragments.items[i].in_front;
        try_one_hull(&d.pieces[i], parent->cell_count <= 1, scratch);
        complete &= d.pieces[i].complete;
    }
    for (size_t i = 0; i < parent->cell_count && !complete; i++) deal_cell(&d, parent->cells[i], plane);
    for (piece *p = d.pieces; p < d.pieces + fragments.count; p++) {
        /* Where a surface crosses itself, or a piece is a hair thick, the cells may not add up to it. */
        if (p->complete || fabs(p->covered - p->fragment->volume) <= 0.01 * p->fragment->volume) continue;
        give_whole_cell(p, scratch);
        refine(p, 1, SPLITS_PER_RESTART, d.hair, scratch);
    }
    refine(d.pieces, fragments.count, SPLITS_PER_CUT, d.hair, scratch);
    for (size_t i = 0; i < fragments.count; i++) {
        kerf_cells *cells = &d.pieces[i].cells;
        solids[i] = kerf_solid_of_mesh(&fragments.items[i].mesh, parent->precision, cells->items, cells->count);
        kerf_array_free(*cells);
    }
}
