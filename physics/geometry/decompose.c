#include "geometry/decompose.h"

#include "geometry/quickhull.h"
#include "geometry/split_choice.h"

/* A cell is split while the empty room in its hull is more than this part of the solid's volume. */
#define ALLOWED_EXCESS 0.007
/* How far hulls may fall short, as parts of the solid's longest side. One hull alone can afford more vertices. */
#define CELL_SHORTFALL 0.007
#define WHOLE_SHORTFALL 0.002
#define GREATEST_SHORTFALL 0.02 /* metres: small things must not sink into a vast floor */

/* Splitting also stops when the cells have this many times their solid's triangles, beyond an allowance. */
enum { GREATEST_GROWTH = 4, SPARE_TRIANGLES = 8192 };
enum { MEASURING_HULL_VERTICES = 512 };

kerf_cell *kerf_cell_of_region(const kerf_fragment *region, bool whole, double size, kerf_arena *scratch) {
    double shortfall = (whole ? WHOLE_SHORTFALL : CELL_SHORTFALL) * size;
    return kerf_cell_make(region, whole, real_min(shortfall, GREATEST_SHORTFALL), scratch);
}

bool kerf_split_cell_along(kerf_cells *cells, size_t index, kerf_plane plane, const kerf_fragment *solid, double hair,
                           kerf_arena *scratch) {
    kerf_cell *cell = cells->items[index];
    kerf_fragments parts = kerf_mesh_split(cell_region(cell, &solid->mesh), plane, hair, scratch);
    if (!fragments_are_parted(parts) || cells->count + parts.count > KERF_GREATEST_CELL_COUNT) return false;
    for (size_t i = 0; i < parts.count; i++) {
        kerf_cell *part = kerf_cell_of_region(&parts.items[i], false, bounds_longest(solid->bounds), scratch);
        *(i ? kerf_array_add(*cells) : &cells->items[index]) = part;
    }
    kerf_cell_release(cell);
    return true;
}

bool kerf_split_cell(kerf_cells *cells, size_t index, const kerf_fragment *solid, double hair, kerf_arena *scratch) {
    const kerf_cell *cell = cells->items[index];
    kerf_plane plane = kerf_quick_split(cell_region(cell, &solid->mesh), &cell->convex, scratch);
    return kerf_split_cell_along(cells, index, plane, solid, hair, scratch);
}

/* A cell's own hull is too coarse to judge by: what it misses of a bulge would hide a dent. */
static double true_excess(const kerf_cell *cell, const kerf_fragment *solid, kerf_arena *scratch) {
    const kerf_mesh *mesh = cell_region(cell, &solid->mesh);
    kerf_cloud cloud = kerf_cloud_measure(mesh->vertices, mesh->vertex_count);
    if (cloud_is_flat(&cloud)) return 0;
    return kerf_quickhull(&cloud, MEASURING_HULL_VERTICES, 5e-4, scratch).volume - cell->volume;
}

static bool has_room(const kerf_cells *cells, const kerf_fragment *solid, double share) {
    size_t triangle_count = 0;
    for (size_t i = 0; i < cells->count; i++) triangle_count += cells->items[i]->mesh.triangle_count;
    return (double)cells->count < KERF_MAX_CELLS * sqrt(share) &&
           triangle_count < GREATEST_GROWTH * (size_t)solid->mesh.triangle_count + SPARE_TRIANGLES;
}

kerf_cells kerf_decompose(const kerf_fragment *solid, double share, double hair) {
    kerf_arena scratch = {0};
    kerf_cells cells = {0};
    kerf_cell *whole = kerf_cell_of_region(solid, true, bounds_longest(solid->bounds), &scratch);
    kerf_array_push(cells, whole);
    double excesses[KERF_GREATEST_CELL_COUNT] = {true_excess(whole, solid, &scratch)};
    double allowed = ALLOWED_EXCESS * solid->volume / sqrt(share);
    while (has_room(&cells, solid, share)) {
        size_t worst = 0, old_count = cells.count;
        for (size_t i = 1; i < cells.count; i++) worst = excesses[i] > excesses[worst] ? i : worst;
        if (excesses[worst] <= allowed) break;
        kerf_arena_reset(&scratch);
        const kerf_cell *cell = cells.items[worst];
        kerf_plane plane = kerf_best_split(cell_region(cell, &solid->mesh), &cell->convex, &scratch);
        bool split = kerf_split_cell_along(&cells, worst, plane, solid, hair, &scratch) ||
                     kerf_split_cell(&cells, worst, solid, hair, &scratch);
        excesses[worst] = split ? true_excess(cells.items[worst], solid, &scratch) : 0;
        for (size_t i = old_count; i < cells.count; i++) excesses[i] = true_excess(cells.items[i], solid, &scratch);
    }
    kerf_arena_free(&scratch);
    return cells;
}
