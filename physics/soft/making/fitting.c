/* Each point of the surface is drawn to the planes of the samples nearest to it, which brings it onto an edge or a
 * corner where they differ (as in Ju, Losasso, Schaefer and Warren's dual contouring, 2002). The tetrahedra resist as a
 * rubber would, with an energy like |F|²/2 + 1/J that has its pole above J = 0. That is convex in any one point, so
 * each takes Newton steps in turn. */
#include "soft/making/fitting.h"

#include <string.h>

enum { ROUNDS = 9, WARM_ROUNDS = 4, SWEEPS = 2 };

#define FIRST_PULL 0.25 /* of the planes, against the rubber */
#define PULL_GROWTH 1.9
#define LAST_PULL 40.0
#define LEAST_VOLUME 0.2 /* of what a tetrahedron had in the lattice */
#define LONGEST_STEP 0.5 /* of the way to that */
#define FACING (-0.2)    /* cosine: a sample that faces further away belongs to the other side of a thin part */
#define FAR 4.0          /* cells² */
#define MAX_SWELL 0.15   /* of a cell */

/* The sum of squared distances from planes, but for a constant: p · matrix p - 2 p · goal. */
typedef struct planes {
    mat3 matrix;
    kerf_vec3 goal;
    double count;
} planes;

typedef struct skin_point {
    kerf_vec3 normal, place;
    planes planes;
    const kerf_sample *nearest;
    double distance;
} skin_point;

typedef struct fitting {
    kerf_fit *fit;
    const kerf_simplices *tetrahedra;
    const kerf_lattice *lattice;
    kerf_simplices surface;
    kerf_stars stars;
    kerf_vec3 *points;
    double *volumes;    /* in the lattice */
    double (*ties)[16]; /* for each tetrahedron, its volume times the products of its corners' gradients */
    skin_point *skin;   /* by point */
    uint32_t *on_skin;  /* by node: the point, if it is on the surface */
} fitting;

/* Of a tetrahedron's volume, as one corner moves. */
static kerf_vec3 volume_gradient(const kerf_vec3 *points, const uint32_t *corners, uint32_t corner) {
    const uint8_t *face = kerf_tetrahedron_faces[corner];
    kerf_triangle base = {points[corners[face[0]]], points[corners[face[1]]], points[corners[face[2]]]};
    return vec3_scale(triangle_normal(base), -1.0 / 6);
}

static double volume_of(const kerf_vec3 *points, const uint32_t *corners) {
    return tetrahedron_volume(points[corners[0]], points[corners[1]], points[corners[2]], points[corners[3]]);
}

static void measure_lattice(fitting *f) {
    for (size_t i = 0; i < f->tetrahedra->count; i++) {
        const uint32_t *corners = simplex_corners(f->tetrahedra, i);
        kerf_vec3 gradients[4];
        for (uint32_t k = 0; k < 4; k++) gradients[k] = volume_gradient(f->fit->homes, corners, k);
        f->volumes[i] = volume_of(f->fit->homes, corners);
        for (size_t k = 0; k < 16; k++) f->ties[i][k] = vec3_dot(gradients[k / 4], gradients[k % 4]) / f->volumes[i];
    }
}

/* Returns the surface's area. */
static double survey_skin(fitting *f) {
    double area = 0;
    memset(f->skin, 0, f->tetrahedra->vertex_count * sizeof *f->skin);
    for (size_t i = 0; i < f->surface.count; i++) {
        const uint32_t *at = simplex_corners(&f->surface, i);
        kerf_vec3 normal = triangle_normal((kerf_triangle){f->points[at[0]], f->points[at[1]], f->points[at[2]]});
        area += vec3_length(normal) / 2;
        for (size_t k = 0; k < 3; k++) f->skin[at[k]].normal = vec3_add(f->skin[at[k]].normal, normal);
    }
    for (size_t i = 0; i < f->tetrahedra->vertex_count; i++) {
        f->skin[i].normal = vec3_normalize(f->skin[i].normal);
        f->skin[i].place = kerf_lattice_locate(f->lattice, f->points[i]);
        f->skin[i].distance = FAR;
    }
    return area;
}

static double offset_of(const fitting *f, const kerf_sample *sample) {
    return vec3_dot(sample->normal, sample->point) + (sample->on_wall ? 0 : f->fit->swell);
}

static void add_plane(const fitting *f, planes *sum, const kerf_sample *sample) {
    sum->matrix = mat3_add(sum->matrix, mat3_outer(sample->normal, sample->normal));
    sum->goal = vec3_add_scaled(sum->goal, sample->normal, offset_of(f, sample));
    sum->count++;
}

/* The point of the surface that is nearest to a sample, or KERF_NONE. Each point notes its own nearest sample too. */
static uint32_t claim(fitting *f, const kerf_sample *sample) {
    uint32_t low[3], high[3], best = KERF_NONE;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (uint32_t)real_max(vec3_at(sample->place, axis) - 1, 0);
        high[axis] = (uint32_t)real_min(vec3_at(sample->place, axis) + 2, f->lattice->cells[axis]);
    }
    double least = FAR;
    for (uint32_t z = low[2]; z <= high[2]; z++) {
        for (uint32_t y = low[1]; y <= high[1]; y++) {
            for (uint32_t x = low[0]; x <= high[0]; x++) {
                uint32_t index = f->on_skin[lattice_node(f->lattice, x, y, z)];
                if (index == KERF_NONE || vec3_dot(f->skin[index].normal, sample->normal) < FACING) continue;
                skin_point *point = &f->skin[index];
                double distance = vec3_length_squared(vec3_sub(point->place, sample->place));
                if (distance < point->distance) point->nearest = sample;
                point->distance = real_min(distance, point->distance);
                best = distance < least ? index : best;
                least = real_min(distance, least);
            }
        }
    }
    return best;
}

/* Of a point from a sample's plane, in cells², and at most 1. */
static double misfit_of(const fitting *f, uint32_t index, const kerf_sample *sample) {
    if (index == KERF_NONE || !sample) return 1;
    double away = offset_of(f, sample) - vec3_dot(sample->normal, f->points[index]);
    kerf_vec3 foot = kerf_lattice_locate(f->lattice, vec3_add_scaled(f->points[index], sample->normal, away));
    return real_min(vec3_length_squared(vec3_sub(foot, f->skin[index].place)), 1);
}

/* With `judge`, returns the mean misfit, of the samples and of the surface's points alike. */
static double share_samples(fitting *f, const kerf_survey *survey, bool judge) {
    double of_samples = 0, of_points = 0, points = 0;
    for (size_t i = 0; i < survey->samples.count; i++) {
        const kerf_sample *sample = &survey->samples.items[i];
        uint32_t index = claim(f, sample);
        if (index != KERF_NONE) add_plane(f, &f->skin[index].planes, sample);
        if (judge) of_samples += misfit_of(f, index, sample);
    }
    for (uint32_t i = 0; i < f->tetrahedra->vertex_count; i++) {
        skin_point *point = &f->skin[i];
        if (point->nearest) add_plane(f, &point->planes, point->nearest);
        f->fit->misfits[i] = -1;
        if (!judge || f->on_skin[f->fit->nodes[i]] == KERF_NONE) continue;
        of_points += f->fit->misfits[i] = misfit_of(f, i, point->nearest);
        points++;
    }
    return judge ? (of_samples / (double)survey->samples.count + of_points / real_max(points, 1)) / 2 : 0;
}

static void relax_point(fitting *f, uint32_t index, double pull) {
    kerf_vec3 at = f->points[index], slope = VEC3_ZERO, gradients[KERF_MAX_LATTICE_STAR];
    mat3 curvature = {0};
    double stiffness = 0, room[KERF_MAX_LATTICE_STAR];
    uint32_t count = 0;
    for (uint32_t i = f->stars.starts[index]; i < f->stars.starts[index + 1]; i++, count++) {
        uint32_t tetrahedron = f->stars.items[i];
        const uint32_t *corners = simplex_corners(f->tetrahedra, tetrahedron),
                       own = corner_holding(corners, 4, index) % 4;
        const double *ties = &f->ties[tetrahedron][4 * (size_t)own];
        for (size_t k = 0; k < 4; k++) slope = vec3_add_scaled(slope, vec3_sub(f->points[corners[k]], at), ties[k]);
        stiffness += ties[own];
        kerf_vec3 gradient = gradients[count] = volume_gradient(f->points, corners, own);
        double spare =
            vec3_dot(gradient, vec3_sub(at, f->points[corners[own ^ 1]])) - LEAST_VOLUME * f->volumes[tetrahedron];
        double squeeze = (1 - LEAST_VOLUME) * f->volumes[tetrahedron] / spare;
        slope = vec3_add_scaled(slope, gradient, -squeeze * squeeze);
        curvature = mat3_add(curvature, mat3_scale(mat3_outer(gradient, gradient), 2 * squeeze * squeeze / spare));
        room[count] = LONGEST_STEP * spare;
    }
    const planes *goal = &f->skin[index].planes;
    double weight = goal->count > 0 ? pull * stiffness / goal->count : 0, share = 1;
    slope = vec3_add_scaled(slope, vec3_sub(mat3_apply(&goal->matrix, at), goal->goal), weight);
    curvature = mat3_add(mat3_add(curvature, mat3_diagonal(vec3_splat(stiffness))), mat3_scale(goal->matrix, weight));
    kerf_vec3 step = vec3_negate(mat3_solve(curvature, slope));
    for (uint32_t i = 0; i < count; i++) {
        double loss = -vec3_dot(gradients[i], step);
        if (loss * share > room[i]) share = room[i] / loss;
    }
    f->points[index] = vec3_add_scaled(at, step, share);
}

static double total_volume(const fitting *f) {
    double volume = 0;
    for (size_t i = 0; i < f->tetrahedra->count; i++) volume += volume_of(f->points, simplex_corners(f->tetrahedra, i));
    return volume;
}

static double smallest_cell(const kerf_lattice *lattice) {
    double least = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++)
        least = real_min(least,
                         (lattice->walls[axis][lattice->cells[axis]] - lattice->walls[axis][0]) / lattice->cells[axis]);
    return least;
}

void kerf_fit_tetrahedra(kerf_fit *fit, const kerf_simplices *tetrahedra, kerf_arena *arena) {
    const kerf_lattice *lattice = fit->lattice;
    fitting f = {.fit = fit, .tetrahedra = tetrahedra, .lattice = lattice, .points = fit->points};
    f.surface = kerf_tetrahedra_surface(tetrahedra, arena);
    f.stars = kerf_simplices_stars(tetrahedra, arena);
    f.volumes = KERF_ARENA_NEW(arena, double, tetrahedra->count);
    f.ties = kerf_arena_allocate(arena, tetrahedra->count, sizeof *f.ties);
    f.skin = KERF_ARENA_NEW(arena, skin_point, tetrahedra->vertex_count);
    f.on_skin = KERF_ARENA_NEW(arena, uint32_t, lattice_node_count(lattice));
    memset(f.on_skin, 0xff, lattice_node_count(lattice) * sizeof *f.on_skin);
    for (size_t i = 0; i < 3 * (size_t)f.surface.count; i++)
        f.on_skin[fit->nodes[f.surface.corners[i]]] = f.surface.corners[i];
    measure_lattice(&f);

    double pull = FIRST_PULL, max_swell = MAX_SWELL * smallest_cell(lattice);
    for (int round = 0; round <= ROUNDS; round++) {
        pull = real_min(pull * PULL_GROWTH, LAST_PULL);
        if (fit->warm && round < ROUNDS - WARM_ROUNDS) continue;
        double area = survey_skin(&f),
               lack = round > ROUNDS - WARM_ROUNDS && round < ROUNDS ? fit->volume - total_volume(&f) : 0;
        fit->swell = real_clamp(fit->swell + lack / area, -max_swell, max_swell);
        fit->misfit = sqrt(share_samples(&f, fit->survey, round == ROUNDS));
        for (int sweep = 0; sweep < SWEEPS && round < ROUNDS; sweep++)
            for (uint32_t i = 0; i < tetrahedra->vertex_count; i++) relax_point(&f, i, pull);
    }
    fit->warm = true;
}
