/* Solids and balloons. A balloon is the skin of a solid, which gives any shape even triangles. */
#include "base/error.h"
#include "math/float_mode.h"
#include "soft/making/soft_shape.h"
#include "soft/making/tetrahedra.h"

/* What a shape gets when no resolution is given. */
enum { SOLID_CELLS = 216, BALLOON_CELLS = 300 };

static kerf_soft_shape *solid_of(const kerf_tetrahedra *filled, const kerf_simplices *surface) {
    kerf_soft_shape *shape = kerf_soft_shape_start(KERF_FORM_SOLID, filled->points, filled->simplices.vertex_count);
    kerf_soft_set_triangles(&shape->body, surface->corners, surface->count);
    for (size_t i = 0; i < filled->simplices.count; i++) {
        const uint32_t *at = simplex_corners(&filled->simplices, i);
        kerf_array_push(shape->body.tetrahedra, (kerf_tetrahedron){.particles = {at[0], at[1], at[2], at[3]}});
    }
    return shape;
}

static kerf_soft_shape *balloon_of(const kerf_tetrahedra *filled, kerf_simplices *surface, kerf_arena *arena) {
    const uint32_t *origins = kerf_simplices_compact(surface, arena);
    kerf_vec3 *points = KERF_ARENA_NEW(arena, kerf_vec3, surface->vertex_count);
    for (size_t i = 0; i < surface->vertex_count; i++) points[i] = filled->points[origins[i]];
    kerf_soft_shape *shape = kerf_soft_shape_start(KERF_FORM_BALLOON, points, surface->vertex_count);
    kerf_soft_set_triangles(&shape->body, surface->corners, surface->count);
    return shape;
}

KERF_IN_FLOAT_MODE static kerf_status make(const kerf_shape *closed, uint32_t resolution, bool hollow,
                                           kerf_soft_shape **shape, kerf_error *error) {
    kerf_arena arena = {0};
    kerf_tetrahedra filled;
    kerf_status status =
        kerf_fill_with_tetrahedra(closed, resolution, hollow ? BALLOON_CELLS : SOLID_CELLS, &arena, &filled, error);
    if (status == KERF_OK && filled.simplices.vertex_count > KERF_MAX_PARTICLES)
        status = kerf_fail(error, KERF_TOO_LARGE, "resolution", "makes %u particles, past the limit of %d",
                           filled.simplices.vertex_count, KERF_MAX_PARTICLES);
    if (status == KERF_OK) {
        kerf_simplices surface = kerf_tetrahedra_surface(&filled.simplices, &arena);
        *shape = hollow ? balloon_of(&filled, &surface, &arena) : solid_of(&filled, &surface);
        (*shape)->volume_ratio = filled.volume_ratio;
        kerf_soft_spread_mass(&(*shape)->body, 1);
    }
    kerf_arena_free(&arena);
    return status;
}

kerf_status kerf_soft_shape_solid(const kerf_shape *closed, uint32_t resolution, kerf_soft_shape **shape,
                                  kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, make(closed, resolution, false, shape, error));
}

kerf_status kerf_soft_shape_balloon(const kerf_shape *closed, uint32_t resolution, kerf_soft_shape **shape,
                                    kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, make(closed, resolution, true, shape, error));
}
