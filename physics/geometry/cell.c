#include "geometry/cell.h"

#include "base/hash.h"
#include "base/memory.h"
#include "geometry/hull.h"

kerf_bounds kerf_convex_bounds(const kerf_convex *convex) {
    if (convex->kind == KERF_CONVEX_HULL) {
        kerf_bounds local = BOUNDS_EMPTY;
        for (size_t i = 0; i < convex->hull->vertex_count; i++) {
            local = bounds_with(local, vec3_widen(convex->hull->vertices[i]));
        }
        return (kerf_bounds){vec3_add(convex->center, local.low), vec3_add(convex->center, local.high)};
    }
    return kerf_round_bounds(convex, convex->center, convex->axis);
}

kerf_cell *kerf_cell_make(const kerf_fragment *region, bool whole, double tolerance, kerf_arena *scratch) {
    const kerf_mesh *mesh = &region->mesh;
    kerf_cell *cell = KERF_NEW(kerf_cell, 1);
    atomic_init(&cell->references, 1);
    if (!whole) cell->mesh = kerf_mesh_copy(mesh);
    cell->volume = region->volume;
    cell->hash = kerf_hash_f64(kerf_mesh_hash(0, &cell->mesh), tolerance);
    cell->bounds = region->bounds;
    cell->tolerance = tolerance;
    cell->convex = kerf_hull_of_points(mesh->vertices, mesh->vertex_count, tolerance, &cell->hull_volume, scratch);
    cell->hull_bounds = kerf_convex_bounds(&cell->convex);
    return cell;
}

kerf_cell *kerf_cell_of_box(kerf_vec3 half) {
    kerf_cell *cell = KERF_NEW(kerf_cell, 1);
    atomic_init(&cell->references, 1);
    cell->bounds = bounds_around(VEC3_ZERO, half);
    cell->convex = kerf_hull_of_box(half);
    cell->hull_bounds = kerf_convex_bounds(&cell->convex);
    return cell;
}

kerf_cell *kerf_cell_retain(kerf_cell *cell) {
    atomic_fetch_add_explicit(&cell->references, 1, memory_order_relaxed);
    return cell;
}

void kerf_cell_release(kerf_cell *cell) {
    if (atomic_fetch_sub_explicit(&cell->references, 1, memory_order_acq_rel) != 1) return;
    kerf_mesh_free(&cell->mesh);
    free((kerf_hull *)cell->convex.hull);
    free(cell);
}
