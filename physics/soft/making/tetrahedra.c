#include "soft/making/tetrahedra.h"

#include "base/error.h"
#include "geometry/shape.h"
#include "kerf/soft.h"
#include "soft/making/fitting.h"
#include "soft/making/notches.h"
#include "soft/making/whittle.h"

#define MAX_LATTICE_CELLS 2000000
#define MAX_PEELINGS 8
#define PEELING_WORK 200000 /* tetrahedra, times peelings */
#define NUDGED 0.05         /* cells by which a crushed one may hold a point away */
#define ASTRAY 0.2          /* and any other */
#define CRUSHED 0.5         /* of its volume */
#define NEARLY_EMPTY 1e-3F
#define FINER 0.75        /* of a cell's size, from one attempt to the next */
#define MAX_REFINEMENT 4  /* times the cells that were asked for */
#define GOOD_MISFIT 0.1   /* cells */
#define GOOD_VOLUME 0.02  /* share of the shape's */
#define SURVEY_ERROR 0.01 /* of a volume: a greater shortfall means that the shape's parts overlap */

typedef struct attempt {
    kerf_tetrahedra filled;
    double misfit; /* cells */
} attempt;

static kerf_status refuse_size(kerf_error *error) {
    return kerf_fail(error, KERF_TOO_LARGE, "resolution", "gives this shape more than the limit of %d tetrahedra",
                     KERF_MAX_SOFT_ELEMENTS);
}

static bool is_close(const attempt *made) {
    return made->misfit < GOOD_MISFIT && fabs(made->filled.volume_ratio - 1) < GOOD_VOLUME;
}

static double volume_among(const kerf_vec3 *points, const uint32_t *at) {
    return tetrahedron_volume(points[at[0]], points[at[1]], points[at[2]], points[at[3]]);
}

/* A tetrahedron with all its corners on the surface keeps that from lying flat. One
 * that holds a point away counts as nearly empty from then on. Returns whether there was any new one. */
static bool condemn_spikes(const kerf_fit *fit, const kerf_simplices *tetrahedra, float *fullness) {
    bool any = false;
    for (size_t i = 0; i < tetrahedra->count; i++) {
        const uint32_t *at = simplex_corners(tetrahedra, i);
        double least = 1, most = 0;
        kerf_vec3 middle = VEC3_ZERO;
        for (size_t k = 0; k < 4; k++) {
            least = real_min(least, fit->misfits[at[k]]);
            most = real_max(most, fit->misfits[at[k]]);
            middle = vec3_add_scaled(middle, fit->homes[at[k]], 0.25);
        }
        bool crushed = volume_among(fit->points, at) < CRUSHED * volume_among(fit->homes, at);
        if (least < 0 || sqrt(most) < (crushed ? NUDGED : ASTRAY)) continue;
        kerf_vec3 place = kerf_lattice_locate(fit->lattice, middle);
        float *own = &fullness[kerf_lattice_tetrahedron_at(fit->lattice, (double[]){place.x, place.y, place.z})];
        any |= *own > NEARLY_EMPTY;
        *own = float_min(*own, NEARLY_EMPTY);
    }
    return any;
}

/* Fits the points, and takes off what stands in the way, a few times over. */
static void fit_and_peel(kerf_fit *fit, kerf_block *block, kerf_simplices *tetrahedra, kerf_arena *arena) {
    uint32_t count = tetrahedra->vertex_count,
             *numbers = KERF_ARENA_NEW(arena, uint32_t, lattice_node_count(fit->lattice));
    for (uint32_t i = 0; i < count; i++) numbers[fit->nodes[i]] = i;
    fit->misfits = KERF_ARENA_NEW(arena, double, count);
    kerf_arena scratch = {0};
    for (uint32_t peelings = 0;; peelings++) {
        kerf_fit_tetrahedra(fit, tetrahedra, &scratch);
        if (peelings == MAX_PEELINGS || peelings * tetrahedra->count > PEELING_WORK ||
            !condemn_spikes(fit, tetrahedra, block->fullness))
            break;
        kerf_simplices left = kerf_whittle(block, &scratch);
        if (!left.count || left.count == tetrahedra->count) break;
        tetrahedra->count = left.count;
        for (size_t i = 0; i < 4 * (size_t)left.count; i++) tetrahedra->corners[i] = numbers[left.corners[i]];
        kerf_arena_reset(&scratch);
    }
    kerf_arena_free(&scratch);
}

/* The fit has made up for the notches' volume elsewhere, so it is run once more without that. */
static void fill_notches(kerf_fit *fit, const kerf_mesh *mesh, kerf_simplices *tetrahedra, kerf_arena *arena) {
    kerf_simplices filled = kerf_fill_notches(tetrahedra, fit->points, mesh, arena);
    if (filled.count == tetrahedra->count) return;
    for (size_t i = tetrahedra->count; i < filled.count; i++)
        fit->volume -= volume_among(fit->points, simplex_corners(&filled, i));
    kerf_fit_tetrahedra(fit, tetrahedra, arena);
    for (int pass = 0; pass < 2; pass++) *tetrahedra = kerf_fill_notches(tetrahedra, fit->points, mesh, arena);
}

static kerf_status follow_survey(const kerf_mesh *mesh, const kerf_lattice *lattice, kerf_survey *survey, double volume,
                                 attempt *made, kerf_arena *arena, kerf_error *error) {
    kerf_block block = kerf_block_start(lattice, survey->fullness, arena);
    kerf_simplices *tetrahedra = &made->filled.simplices;
    *tetrahedra = kerf_whittle(&block, arena);
    if (tetrahedra->count > KERF_MAX_SOFT_ELEMENTS) return refuse_size(error);
    kerf_fit fit = {lattice, survey, volume, .nodes = kerf_simplices_compact(tetrahedra, arena)};
    kerf_vec3 *homes = KERF_ARENA_NEW(arena, kerf_vec3, tetrahedra->vertex_count);
    kerf_vec3 *points = KERF_ARENA_NEW(arena, kerf_vec3, tetrahedra->vertex_count);
    for (size_t i = 0; i < tetrahedra->vertex_count; i++)
        points[i] = homes[i] = kerf_lattice_node_position(lattice, fit.nodes[i]);
    fit.homes = homes;
    made->filled.points = fit.points = points;
    if (!survey->exact && tetrahedra->count) {
        fit_and_peel(&fit, &block, tetrahedra, arena);
        fill_notches(&fit, mesh, tetrahedra, arena);
    }
    const uint32_t *origins = kerf_simplices_compact(tetrahedra, arena);
    for (size_t i = 0; i < tetrahedra->vertex_count; i++) points[i] = points[origins[i]];
    for (size_t i = 0; i < tetrahedra->count; i++)
        made->filled.volume_ratio += volume_among(points, simplex_corners(tetrahedra, i)) / volume;
    made->misfit = fit.misfit;
    return KERF_OK;
}

static kerf_status try_size(const kerf_shape *shape, const kerf_mesh *mesh, double cell_size, uint32_t least,
                            attempt *made, kerf_arena *arena, kerf_error *error) {
    *made = (attempt){.misfit = HUGE_VAL};
    kerf_lattice lattice = kerf_lattice_over(mesh, cell_size, least, arena);
    if ((double)lattice.cells[0] * lattice.cells[1] * lattice.cells[2] > MAX_LATTICE_CELLS) return refuse_size(error);
    kerf_survey survey = kerf_survey_solid(mesh, &lattice, arena);
    bool several = shape->part_count > 1 || shape->parts->solid_count > 1;
    double volume = several && survey.volume < (1 - SURVEY_ERROR) * shape->volume ? survey.volume : shape->volume;
    kerf_status status = KERF_OK;
    if (!survey.exact && least == 1)
        status = try_size(shape, mesh, cell_size, 2, made, arena, error); /* one cell across can't be round */
    else if (survey.samples.count)
        status = follow_survey(mesh, &lattice, &survey, volume, made, arena, error);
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
    double wanted = KERF_CELL_TETRAHEDRA * cells;
    attempt other;
    /* Thin walls take more cells than their volume tells. */
    while (!resolution && is_close(made) && made->filled.simplices.count > wanted / (FINER * FINER) && count > 2) {
        count = (uint32_t)(count * FINER);
        if (try_size(shape, mesh, longest / count, 1, &other, arena, NULL) != KERF_OK || !is_close(&other)) break;
        *made = other;
    }
    while (!resolution && !is_close(made) && (count = (uint32_t)ceil(count / FINER)) <= KERF_MAX_SOFT_RESOLUTION) {
        if (try_size(shape, mesh, longest / count, 1, &other, arena, NULL) != KERF_OK ||
            other.filled.simplices.count > MAX_REFINEMENT * wanted)
            break;
        *made = other;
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
