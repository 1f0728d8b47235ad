/* Each point of the surface is drawn to the planes of the samples nearest to it, which brings it onto an edge or a
 * corner where they differ (as in Ju, Losasso, Schaefer and Warren's dual contouring, 2002). The tetrahedra resist as a
 * rubber would, with the energy |F|²/2 + 1/J. That is convex in any one point, so each takes Newton steps in turn. */
#include "soft/making/fitting.h"

#include <string.h>

enum { ROUNDS = 14, SWEEPS = 2 };

#define FIRST_PULL 0.5 /* of the planes, against the rubber */
#define PULL_GROWTH 1.6
#define LAST_PULL 60.0
#define LEAST_VOLUME 0.25 /* of what a tetrahedron had in the lattice */
#define LONGEST_STEP 0.3  /* of the way at which one would be flat */
#define FACING (-0.2)     /* cosine: a sample that faces further away belongs to the other side of a thin part */
#define FAR 4.0           /* cells² */
#define MAX_SWELL 0.15    /* of a cell */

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
    const kerf_simplices *tetrahedra;
    const kerf_lattice *lattice;
    kerf_simplices surface;
    kerf_stars stars;
    kerf_vec3 *points;
    double *volumes;    /* in the lattice */
    double (*ties)[16]; /* for each tetrahedron, its volume times the products of its corners' gradients */
    skin_point *skin;   /* by point */
    uint32_t *on_skin;  /* by node: the point, if it is on the surface */
    double swell;       /* metres that curved faces are moved out, to make up for their chords */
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
        for (uint32_t k = 0; k < 4; k++) gradients[k] = volume_gradient(f->points, corners, k);
        f->volumes[i] = volume_of(f->points, corners);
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
    return vec3_dot(sample->normal, sample->point) + (sample->on_wall ? 0 : f->swell);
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

/* Returns the mean squared distance of the samples' planes from their points, in cells. */
static double share_samples(fitting *f, const kerf_survey *survey) {
    double misfit = 0;
    for (const kerf_sample *each = survey->samples.items; each < survey->samples.items + survey->samples.count;
         each++) {
        uint32_t index = claim(f, each);
        if (index == KERF_NONE) {
            misfit += 1;
            continue;
        }
        add_plane(f, &f->skin[index].planes, each);
        double away = offset_of(f, each) - vec3_dot(each->normal, f->points[index]);
        kerf_vec3 foot = kerf_lattice_locate(f->lattice, vec3_add_scaled(f->points[index], each->normal, away));
        misfit += real_min(vec3_length_squared(vec3_sub(foot, f->skin[index].place)), 1);
    }
    for (skin_point *point = f->skin; point < f->skin + f->tetrahedra->vertex_count; point++)
        if (point->nearest) add_plane(f, &point->planes, point->nearest);
    return misfit / (double)survey->samples.count;
}

static kerf_vec3 solve(mat3 a, kerf_vec3 b) {
    mat3 cofactors = {vec3_cross(a.y, a.z), vec3_cross(a.z, a.x), vec3_cross(a.x, a.y)};
    double determinant = vec3_dot(a.x, cofactors.x);
    return determinant > 0 ? vec3_scale(mat3_unapply(&cofactors, b), 1 / determinant) : VEC3_ZERO;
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
        double volume = vec3_dot(gradient, vec3_sub(at, f->points[corners[own ^ 1]]));
        double squeeze = f->volumes[tetrahedron] / volume;
        slope = vec3_add_scaled(slope, gradient, -squeeze * squeeze);
        curvature = mat3_add(curvature, mat3_scale(mat3_outer(gradient, gradient), 2 * squeeze * squeeze / volume));
        room[count] = real_clamp(volume - LEAST_VOLUME * f->volumes[tetrahedron], 0, LONGEST_STEP * volume);
    }
    const planes *goal = &f->skin[index].planes;
    double weight = goal->count > 0 ? pull * stiffness / goal->count : 0, share = 1;
    slope = vec3_add_scaled(slope, vec3_sub(mat3_apply(&goal->matrix, at), goal->goal), weight);
    curvature = mat3_add(mat3_add(curvature, mat3_diagonal(vec3_splat(stiffness))), mat3_scale(goal->matrix, weight));
    kerf_vec3 step = vec3_negate(solve(curvature, slope));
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

double kerf_fit_tetrahedra(const kerf_simplices *tetrahedra, const uint32_t *nodes, const kerf_lattice *lattice,
                           const kerf_survey *survey, double volume, kerf_vec3 *points, kerf_arena *arena) {
    fitting f = {.tetrahedra = tetrahedra, .lattice = lattice, .points = points};
    f.surface = kerf_tetrahedra_surface(tetrahedra, arena);
    f.stars = kerf_simplices_stars(tetrahedra, arena);
    f.volumes = KERF_ARENA_NEW(arena, double, tetrahedra->count);
    f.ties = kerf_arena_allocate(arena, tetrahedra->count, sizeof *f.ties);
    f.skin = KERF_ARENA_NEW(arena, skin_point, tetrahedra->vertex_count);
    f.on_skin = KERF_ARENA_NEW(arena, uint32_t, lattice_node_count(lattice));
    memset(f.on_skin, 0xff, lattice_node_count(lattice) * sizeof *f.on_skin);
    for (size_t i = 0; i < 3 * (size_t)f.surface.count; i++)
        f.on_skin[nodes[f.surface.corners[i]]] = f.surface.corners[i];
    measure_lattice(&f);

    double pull = FIRST_PULL, misfit = 0, max_swell = MAX_SWELL * smallest_cell(lattice);
    for (int round = 0; round < ROUNDS; round++) {
        double area = survey_skin(&f);
        if (round >= ROUNDS / 2)
            f.swell = real_clamp(f.swell + (volume - total_volume(&f)) / area, -max_swell, max_swell);
        misfit = share_samples(&f, survey);
        for (int sweep = 0; sweep < SWEEPS; sweep++)
            for (uint32_t i = 0; i < tetrahedra->vertex_count; i++) relax_point(&f, i, pull);
        pull = real_min(pull * PULL_GROWTH, LAST_PULL);
    }
    return sqrt(misfit);
}
