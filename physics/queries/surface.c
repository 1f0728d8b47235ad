#include "queries/surface.h"

#include "base/memory.h"

/* A mesh with no more triangles gets no tree. */
enum { FEW_TRIANGLES = 24 };

/* Threads that get here together build equal trees, and the first to finish wins. */
static const kerf_bvh *tree_of(const kerf_solid *solid) {
    _Atomic(kerf_bvh *) *shared = &((kerf_solid *)solid)->tree;
    kerf_bvh *known = atomic_load_explicit(shared, memory_order_acquire);
    if (known) return known;
    kerf_arena scratch = {0};
    kerf_bounds *bounds = KERF_ARENA_NEW(&scratch, kerf_bounds, solid->mesh.triangle_count);
    for (size_t i = 0; i < solid->mesh.triangle_count; i++) bounds[i] = triangle_bounds(mesh_triangle(&solid->mesh, i));
    kerf_bvh *built = KERF_NEW(kerf_bvh, 1);
    *built = kerf_bvh_build(bounds, solid->mesh.triangle_count, &scratch);
    kerf_arena_free(&scratch);
    if (atomic_compare_exchange_strong(shared, &known, built)) return built;
    kerf_bvh_free(built);
    free(built);
    return known;
}

void kerf_solid_trace(const kerf_solid *solid, const kerf_beam *beam, kerf_beam_visit *visit, void *context) {
    if (solid->mesh.triangle_count > FEW_TRIANGLES) {
        kerf_bvh_trace(tree_of(solid), beam, visit, context);
        return;
    }
    for (uint32_t i = 0; i < solid->mesh.triangle_count; i++) visit(context, i);
}

typedef struct wrapping {
    const kerf_mesh *mesh;
    kerf_vec3 point;
    int winding;
} wrapping;

static void add_winding(void *context, uint32_t triangle) {
    wrapping *w = context;
    kerf_mesh one = {
        .vertices = w->mesh->vertices, .triangles = w->mesh->triangles + 3 * (size_t)triangle, .triangle_count = 1};
    w->winding += kerf_mesh_winding(&one, w->point);
}

/* The winding number counts the triangles that lie along +x. */
bool kerf_solid_holds(const kerf_solid *solid, kerf_vec3 point) {
    kerf_bounds spot = {point, point};
    if (!bounds_hold(solid->bounds, spot)) return false;
    wrapping w = {&solid->mesh, point, 0};
    kerf_beam beam = beam_of(spot, vec3(1, 0, 0), solid->bounds.high.x - point.x);
    kerf_solid_trace(solid, &beam, add_winding, &w);
    return w.winding != 0;
}
