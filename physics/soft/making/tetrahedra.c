#include "soft/making/tetrahedra.h"

#include "base/error.h"
#include "geometry/shape.h"
#include "kerf/soft.h"
#include "soft/making/fitting.h"
#include "soft/making/whittle.h"

#define MAX_LATTICE_CELLS 2000000
#define FINER 0.75        /* of a cell's size, from one attempt to the next */
#define MAX_REFINEMENT 6  /* times the cells that were asked for */
#define GOOD_MISFIT 0.1   /* cells */
#define GOOD_VOLUME 0.02  /* share of the shape's */
#define SURVEY_ERROR 0.01 /* of a volume: a greater shortfall means that the shape's parts overlap */

typedef struct attempt {
    kerf_tetrahedra filled;
    bool close; /* it follows the shape */
} attempt;

static kerf_status refuse_size(kerf_error *error) {
    return kerf_fail(error, KERF_TOO_LARGE, "resolution", "gives this shape more than the limit of %d tetrahedra",
                     KERF_MAX_SOFT_ELEMENTS);
}

static void follow_survey(const kerf_lattice *lattice, const kerf_survey *survey, double volume, attempt *made,
                          kerf_arena *arena) {
    kerf_simplices *tetrahedra = &made->filled.simplices;
    const uint32_t *nodes = kerf_simplices_compact(tetrahedra, arena);
    kerf_vec3 *points = made->filled.points = KERF_ARENA_NEW(arena, kerf_vec3, tetrahedra->vertex_count);
    for (size_t i = 0; i < tetrahedra->vertex_count; i++) points[i] = kerf_lattice_node_position(lattice, nodes[i]);
    double misfit = survey->exact ? 0 : kerf_fit_tetrahedra(tetrahedra, nodes, lattice, survey, volume, points, arena);
    for (size_t i = 0; i < tetrahedra->count; i++) {
        const uint32_t *at = simplex_corners(tetrahedra, i);
        made->filled.volume_ratio +=
            tetrahedron_volume(points[at[0]], points[at[1]], points[at[2]], points[at[3]]) / volume;
    }
    made->close = misfit < GOOD_MISFIT && fabs(made->filled.volume_ratio - 1) < GOOD_VOLUME;
}

static kerf_status try_size(const kerf_shape *shape, const kerf_mesh *mesh, double cell_size, uint32_t least,
                            attempt *made, kerf_arena *arena, kerf_error *error) {
    *made = (attempt){0};
    kerf_lattice lattice = kerf_lattice_over(mesh, cell_size, least, arena);
    if ((double)lattice.cells[0] * lattice.cells[1] * lattice.cells[2] > MAX_LATTICE_CELLS) return refuse_size(error);
    kerf_survey survey = kerf_survey_solid(mesh, &lattice, arena);
    kerf_status status = KERF_OK;
    if (!survey.exact && least == 1) {
        status = try_size(shape, mesh, cell_size, 2, made, arena, error); /* one cell across can't be round */
    } else if (survey.samples.count) {
        made->filled.simplices = kerf_whittle(&lattice, survey.fullness, arena);
        bool several = shape->part_count > 1 || shape->parts->solid_count > 1;
        bool overlapping = several && survey.volume < (1 - SURVEY_ERROR) * shape->volume;
        if (made->filled.simplices.count > KERF_MAX_SOFT_ELEMENTS)
            status = refuse_size(error);
        else if (made->filled.simplices.count)
            follow_survey(&lattice, &survey, overlapping ? survey.volume : shape->volume, made, arena);
    }
    kerf_array_free(survey.samples);
    return status;
}

/* The cells along the longest side that give a shape about so many in all. */
static uint32_t resolution_for(kerf_vec3 size, double volume, double cells) {
    double fill = real_min(volume / (size.x * size.y * size.z), 1);
    uint32_t resolution = 2;
    for (; resolution < KERF_MAX_SOFT_RESOLUTION; resolution++) {
        kerf_vec3 counts = vec3_max(vec3_scale(size, resolution / vec3_largest(size)), vec3_splat(1));
        double all = counts.x * counts.y * counts.z;
        if (fill * all >= 0.99 * cells || all > 100 * cells) break;
    }
    return resolution;
}

static kerf_status fill_mesh(const kerf_shape *shape, const kerf_mesh *mesh, uint32_t resolution, double cells,
                             attempt *made, kerf_arena *arena, kerf_error *error) {
    kerf_bounds bounds = kerf_points_bounds(mesh->vertices, mesh->vertex_count);
    kerf_vec3 size = vec3_sub(bounds.high, bounds.low);
    double longest = vec3_largest(size);
    if (longest > KERF_MAX_SOFT_SIZE)
        return kerf_fail(error, KERF_TOO_LARGE, "shape", "is %g m across, and the limit is %g", longest,
                         KERF_MAX_SOFT_SIZE);
    uint32_t count = resolution ? resolution : resolution_for(size, shape->volume, cells);
    KERF_TRY(try_size(shape, mesh, longest / count, 1, made, arena, error));
    while (!resolution && !made->close) {
        count = (uint32_t)ceil(count / FINER);
        attempt finer;
        if (count > KERF_MAX_SOFT_RESOLUTION ||
            try_size(shape, mesh, longest / count, 1, &finer, arena, NULL) != KERF_OK ||
            finer.filled.simplices.count > MAX_REFINEMENT * KERF_CELL_TETRAHEDRA * cells)
            break;
        *made = finer;
    }
    if (made->filled.simplices.count) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "resolution", "is too low for a shape as thin as this");
}

kerf_status kerf_fill_with_tetrahedra(const kerf_shape *shape, uint32_t resolution, double cells, kerf_arena *arena,
                                      kerf_tetrahedra *filled, kerf_error *error) {
    if (!shape) return kerf_fail(error, KERF_INVALID, "shape", "is missing");
    if (!(shape->volume > 0)) return kerf_fail(error, KERF_INVALID, "shape", "must be closed, but its surface is open");
    KERF_TRY(kerf_check_range(resolution, 0, KERF_MAX_SOFT_RESOLUTION, "resolution", error));
    kerf_surface *surface = kerf_shape_surface(shape);
    kerf_mesh mesh = {.vertices = surface->vertices,
                      .triangles = surface->triangles,
                      .vertex_count = (uint32_t)surface->vertex_count,
                      .triangle_count = (uint32_t)surface->triangle_count};
    kerf_quat axes = kerf_snug_axes(&mesh);
    for (size_t i = 0; i < mesh.vertex_count; i++) mesh.vertices[i] = quat_unrotate(axes, mesh.vertices[i]);
    attempt made;
    kerf_status status = fill_mesh(shape, &mesh, resolution, cells, &made, arena, error);
    kerf_surface_free(surface);
    KERF_TRY(status);
    *filled = made.filled;
    for (size_t i = 0; i < filled->simplices.vertex_count; i++)
        filled->points[i] = quat_rotate(axes, filled->points[i]);
    return KERF_OK;
}
