#include "cutting/solid_cut.h"

#include "cutting/wounds.h"

/* With more empty room than this part of a piece's volume in its hull, a cell is split. */
#define SPLITTING_EXCESS 0.08
/* A piece that is carved free must fit its hole: no hull may have room for this part of it. Crumbs don't count. */
#define FITTING_EXCESS 0.005
#define FITTING_CLEARANCE 0.005 /* of its longest side: how far a hull may reach into the hole */
#define CRUMB_SHARE 1e-4

enum {
    MAX_MERGED_VERTICES = 160, /* a larger piece is seldom convex, and finding out is dear */
    SPLITS_PER_CUT = 4,
    SPLITS_PER_RESTART = 8,
    SPLITS_PER_WOUND = 8,
    SPLITS_PER_GAPING_WOUND = 32,
    SPLITS_PER_PARTING = 64,
    /* Wounds leave cells to spare for the stroke that frees a piece. */
    CELLS_FOR_WOUNDS = KERF_MAX_CELLS / 2,
    CELLS_FOR_MODELLING = 3 * KERF_MAX_CELLS / 2,
    CELLS_FOR_GAPING_WOUNDS = 2 * KERF_MAX_CELLS,
    CELLS_FOR_PARTING = 3 * KERF_MAX_CELLS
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
    const kerf_division *division;
    kerf_bounds reach; /* of the tool */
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
    p->complete = parent_has_one || excess <= kerf_harmless_excess(p->fragment);
    if (!p->complete) kerf_cell_release(p->cells.items[--p->cells.count]);
}

/* The piece that a region lies in, or NULL. */
static piece *find_home(const dealer *d, const kerf_fragment *region) {
    size_t first = 0, count = d->fragments.count;
    if (!d->division->tool && !d->division->healed) {
        first = region->in_front ? 0 : d->front_count;
        count = region->in_front ? d->front_count : count - d->front_count;
        return &d->pieces[first + kerf_fragment_holding(d->fragments.items + first, count, region, d->hair)];
    }
    piece *p = &d->pieces[kerf_fragment_holding(d->fragments.items, count, region, 8 * d->hair)];
    return bounds_hold(bounds_grown(p->fragment->bounds, 32 * d->hair), region->bounds) ? p : NULL;
}

/* Gives a region to a piece: as `cell` if it is all of that, or else as a new one. */
static void deal_region(dealer *d, piece *p, const kerf_fragment *region, kerf_cell *cell) {
    if (!p || p->complete) return;
    double size = bounds_longest(p->fragment->bounds);
    p->covered += region->volume;
    cell = cell ? kerf_cell_retain(cell) : kerf_cell_of_region(region, false, size, d->scratch);
    kerf_array_push(p->cells, cell);
}

/* These two return false if the region stays whole. */
static bool split_region(const dealer *d, const kerf_fragment *region, kerf_fragments *parts) {
    kerf_plane plane = d->division->plane;
    double radius = vec3_dot(vec3_abs(plane.normal), bounds_half(region->bounds));
    if (fabs(plane_distance(plane, bounds_center(region->bounds))) >= radius) return false;
    *parts = kerf_mesh_split(&region->mesh, plane, d->hair, d->scratch);
    if (!d->division->healed) return parts->count;
    for (size_t i = 1; i < parts->count; i++)
        if (find_home(d, &parts->items[i]) != find_home(d, parts->items)) return true;
    return false;
}

/* What a union adds gets a cell of its own, so the old ones make room for it. */
static bool carve_region(const dealer *d, const kerf_fragment *region, kerf_fragments *parts) {
    kerf_mesh_tool tool = *d->division->tool;
    if (tool.op == KERF_CSG_UNION) tool.op = KERF_CSG_SUBTRACT;
    if (!bounds_overlap(region->bounds, d->reach)) return tool.op == KERF_CSG_INTERSECT;
    return kerf_mesh_boolean(&region->mesh, &tool, d->hair, parts, d->scratch) == KERF_BOOLEAN_CHANGED;
}

static void deal(dealer *d, const kerf_fragment *region, kerf_cell *cell) {
    kerf_fragments parts = {0};
    bool divided = d->division->tool ? carve_region(d, region, &parts) : split_region(d, region, &parts);
    for (size_t i = 0; divided && i < parts.count; i++)
        deal_region(d, find_home(d, &parts.items[i]), &parts.items[i], NULL);
    if (!divided) deal_region(d, find_home(d, region), region, cell);
}

static void deal_cells(dealer *d, const kerf_solid *parent) {
    if (parent->cell_count <= 1) {
        kerf_mesh mesh = kerf_solid_mesh(parent, d->scratch);
        kerf_fragment all = kerf_mesh_fragment(&mesh, false);
        deal(d, &all, NULL);
    }
    for (size_t i = 0; parent->cell_count > 1 && i < parent->cell_count; i++) {
        kerf_cell *cell = parent->cells[i];
        bool in_front = plane_distance(d->division->plane, cell->convex.center) > 0;
        deal(d, &(kerf_fragment){cell->mesh, cell->bounds, cell->volume, in_front}, cell);
    }
    const kerf_mesh_tool *tool = d->division->tool;
    if (!tool || tool->op != KERF_CSG_UNION) return;
    kerf_fragment added = kerf_mesh_fragment(&tool->mesh, false);
    deal_region(d, find_home(d, &added), &added, NULL);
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

/* Cells that are made afresh may cover the work of earlier tools too, which is patches. Later, those are part of the
 * model, and a curved hull's must not use up the splits that would free a door. */
static kerf_wound_care care_for(const dealer *d, bool parted, double clearance) {
    kerf_wound_care care = {d->reach, 0, clearance, CELLS_FOR_WOUNDS, SPLITS_PER_WOUND, KERF_FIRST_CAP, !parted};
    if (d->division->afresh) {
        care.where = bounds_around(VEC3_ZERO, vec3_splat(1e30));
        care.first_wall = KERF_FIRST_PATCH;
        care.cell_limit = care.splits = CELLS_FOR_MODELLING;
    } else if (parted || clearance < HUGE_VAL) {
        care.cell_limit = parted ? CELLS_FOR_PARTING : CELLS_FOR_GAPING_WOUNDS;
        care.splits = parted ? SPLITS_PER_PARTING : SPLITS_PER_GAPING_WOUND;
    }
    return care;
}

static void open_wounds(dealer *d, double clearance) {
    const kerf_fragment *fragments = d->fragments.items;
    size_t count = d->fragments.count, largest = 0;
    for (size_t i = 1; i < count; i++) largest = fragments[i].volume > fragments[largest].volume ? i : largest;
    double next = 0;
    kerf_bounds freed = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) {
        if (i == largest || fragments[i].volume <= CRUMB_SHARE * fragments[largest].volume) continue;
        next = real_max(next, fragments[i].volume);
        freed = bounds_union(freed, fragments[i].bounds);
    }
    bool parted = next > 0;
    if (parted) clearance = real_min(clearance, FITTING_CLEARANCE * bounds_longest(freed));
    kerf_wound_care care = care_for(d, parted, clearance);
    /* A door may stick in the slots of earlier strokes. */
    care.where = bounds_union(care.where, freed);
    for (size_t i = 0; i < count; i++) {
        piece *p = &d->pieces[(largest + i) % count];
        care.allowed = real_min(kerf_harmless_excess(p->fragment), parted ? FITTING_EXCESS * next : HUGE_VAL);
        kerf_open_wounds(&p->cells, p->fragment, &care, d->hair, d->scratch);
    }
}

static void hand_down_cells(dealer *d, const kerf_solid *parent) {
    bool adds = d->division->tool && d->division->tool->op == KERF_CSG_UNION, complete = true;
    for (piece *p = d->pieces; p < d->pieces + d->fragments.count; p++) {
        /* One hull over the bulk of a wounded solid would fill its old wounds in again. */
        bool bulk = d->division->tool && 2 * p->fragment->volume > parent->moments.volume;
        if (!bulk || parent->cell_count <= 1) try_one_hull(p, parent->cell_count <= 1 && !adds, d->scratch);
        complete &= p->complete;
    }
    if (!complete) deal_cells(d, parent);
    for (piece *p = d->pieces; p < d->pieces + d->fragments.count; p++) {
        /* Where a surface crosses itself, or a piece is a hair thick, the cells may not add up to it. */
        bool adds_up = fabs(p->covered - p->fragment->volume) <= 0.01 * p->fragment->volume;
        if (p->complete || (adds_up && p->cells.count <= KERF_GREATEST_CELL_COUNT)) continue;
        give_whole_cell(p, d->scratch);
        refine(p, 1, SPLITS_PER_RESTART, d->hair, d->scratch);
    }
}

/* Wounds that swallow older ones leave more cells than a simple shape needs, and it is quick to find new ones. */
static bool is_cluttered(const kerf_solid *parent, kerf_fragments fragments) {
    size_t triangle_count = 0;
    for (size_t i = 0; i < fragments.count; i++) triangle_count += fragments.items[i].mesh.triangle_count;
    return parent->cell_count > CELLS_FOR_WOUNDS && parent->cell_count > triangle_count;
}

void kerf_solids_of_fragments(const kerf_solid *parent, const kerf_division *asked, kerf_fragments fragments,
                              kerf_solid **solids, kerf_arena *scratch) {
    kerf_division chosen = *asked;
    chosen.afresh |= asked->tool && asked->tool->op == KERF_CSG_SUBTRACT && is_cluttered(parent, fragments);
    const kerf_division *division = &chosen;
    const kerf_mesh_tool *tool = division->tool;
    dealer d = {.fragments = fragments, .division = division, .hair = parent->precision.hair, .scratch = scratch};
    if (tool) d.reach = bounds_grown(kerf_points_bounds(tool->mesh.vertices, tool->mesh.vertex_count), d.hair);
    d.pieces = KERF_ARENA_NEW(scratch, piece, fragments.count);
    double volume = 0;
    for (size_t i = 0; i < fragments.count; i++) {
        d.pieces[i] = (piece){.fragment = &fragments.items[i], .stuck = SIZE_MAX};
        d.front_count += fragments.items[i].in_front;
        volume += fragments.items[i].volume;
    }
    for (size_t i = 0; division->afresh && i < fragments.count; i++)
        d.pieces[i].cells = kerf_decompose(&fragments.items[i], fragments.items[i].volume / volume, d.hair);
    if (!division->afresh) hand_down_cells(&d, parent);
    if (tool && tool->op == KERF_CSG_INTERSECT) open_wounds(&d, HUGE_VAL);
    if (tool && tool->op == KERF_CSG_SUBTRACT) open_wounds(&d, kerf_gaping_clearance(&tool->mesh, parent->bounds));
    if (!tool || tool->op != KERF_CSG_UNION) refine(d.pieces, fragments.count, SPLITS_PER_CUT, d.hair, scratch);
    for (size_t i = 0; i < fragments.count; i++) {
        kerf_cells *cells = &d.pieces[i].cells;
        kerf_precision precision = parent->precision;
        /* A union may make a solid much larger. */
        if (tool) precision.hair = real_max(precision.hair, kerf_hair_for(fragments.items[i].bounds) / 2);
        solids[i] = kerf_solid_of_mesh(&fragments.items[i].mesh, precision, cells->items, cells->count);
        kerf_array_free(*cells);
    }
}
