#include "soft/making/survey.h"

#include "base/sort.h"

/* Along each side of a cell. Of its 64 sample points, 10 lie in each corner's tetrahedron and 24 in the middle one. */
enum { RAYS = 4, CORNER_POINTS = 10, MIDDLE_POINTS = 24 };

#define SEAM 1e-4 /* cells: shells this near each other touch, and a face this near a wall lies in it */

typedef struct crossing {
    double at; /* along the ray */
    uint32_t ray, triangle;
    int entering; /* 1 or -1 */
} crossing;

/* The rays along one axis. */
typedef struct volley {
    const kerf_mesh *mesh;
    const kerf_lattice *lattice;
    int axis, across[2];
    KERF_ARRAY(crossing) crossings;
    kerf_survey *survey;
} volley;

static double ray_coordinate(const kerf_lattice *lattice, int axis, uint32_t ray) {
    const double *wall = &lattice->walls[axis][ray / RAYS];
    return wall[0] + (wall[1] - wall[0]) * (ray % RAYS + 0.5) / RAYS;
}

/* Twice the area that an edge spans with a point. An edge that runs through the point counts as passing on one side,
 * and as much on the other when it is walked backwards, so that a ray meets one of its two triangles. */
static double side_of(const double from[2], const double to[2], const double point[2]) {
    double area = (from[0] - point[0]) * (to[1] - point[1]) - (from[1] - point[1]) * (to[0] - point[0]);
    if (area != 0) return area;
    return 1e-200 * (from[1] != to[1] ? from[1] - to[1] : to[0] - from[0]);
}

static void cross_triangle(volley *v, uint32_t index) {
    kerf_triangle triangle = mesh_triangle(v->mesh, index);
    kerf_bounds bounds = triangle_bounds(triangle);
    double flat[3][2];
    uint32_t first[2], last[2];
    for (int k = 0; k < 2; k++) {
        int axis = v->across[k];
        flat[0][k] = vec3_at(triangle.a, axis);
        flat[1][k] = vec3_at(triangle.b, axis);
        flat[2][k] = vec3_at(triangle.c, axis);
        double end = RAYS * v->lattice->cells[axis] - 1;
        first[k] =
            (uint32_t)real_clamp(RAYS * kerf_lattice_measure(v->lattice, axis, vec3_at(bounds.low, axis)), 0, end);
        last[k] =
            (uint32_t)real_clamp(RAYS * kerf_lattice_measure(v->lattice, axis, vec3_at(bounds.high, axis)), 0, end);
    }
    for (uint32_t j = first[1]; j <= last[1]; j++) {
        for (uint32_t i = first[0]; i <= last[0]; i++) {
            double point[2] = {ray_coordinate(v->lattice, v->across[0], i),
                               ray_coordinate(v->lattice, v->across[1], j)};
            double a = side_of(flat[1], flat[2], point), b = side_of(flat[2], flat[0], point),
                   c = side_of(flat[0], flat[1], point);
            if (!(a > 0 && b > 0 && c > 0) && !(a < 0 && b < 0 && c < 0)) continue;
            double at =
                a * vec3_at(triangle.a, v->axis) + b * vec3_at(triangle.b, v->axis) + c * vec3_at(triangle.c, v->axis);
            uint32_t ray = j * RAYS * v->lattice->cells[v->across[0]] + i;
            kerf_array_push(v->crossings, (crossing){at / (a + b + c), ray, index, a < 0 ? 1 : -1});
        }
    }
}

static double place_of(const volley *v, const crossing *at) {
    return real_clamp(kerf_lattice_measure(v->lattice, v->axis, at->at), 0, v->lattice->cells[v->axis]);
}

static void add_sample(volley *v, const crossing *at, const uint32_t ray[2]) {
    double point[3];
    point[v->axis] = at->at;
    for (int k = 0; k < 2; k++) point[v->across[k]] = ray_coordinate(v->lattice, v->across[k], ray[k]);
    kerf_sample sample = {.point = vec3(point[0], point[1], point[2]),
                          .normal = vec3_normalize(triangle_normal(mesh_triangle(v->mesh, at->triangle)))};
    if (vec3_at(sample.normal, v->axis) * (v->survey->samples.count % 2 ? 1 : -1) < 0)
        sample.normal = vec3_negate(sample.normal);
    sample.place = kerf_lattice_locate(v->lattice, sample.point);
    double place = vec3_at(sample.place, v->axis);
    sample.on_wall = fabs(place - floor(place + 0.5)) < SEAM && fabs(vec3_at(sample.normal, v->axis)) > 1 - SEAM * SEAM;
    v->survey->exact &= sample.on_wall;
    kerf_array_push(v->survey->samples, sample);
}

/* Counts a stretch of one ray that lies inside. */
static void add_stretch(volley *v, const crossing *enter, const crossing *leave) {
    uint32_t width = RAYS * v->lattice->cells[v->across[0]], ray[2] = {enter->ray % width, enter->ray / width};
    double from = RAYS * place_of(v, enter), to = RAYS * place_of(v, leave), place[3], volume = leave->at - enter->at;
    if (to - from < SEAM) return;
    for (int k = 0; k < 2; k++) {
        const double *wall = &v->lattice->walls[v->across[k]][ray[k] / RAYS];
        place[v->across[k]] = (ray[k] + 0.5) / RAYS;
        volume *= (wall[1] - wall[0]) / RAYS;
    }
    v->survey->volume += volume / 3;
    for (uint32_t step = (uint32_t)from; step < to; step++) {
        double inside = real_min(to, step + 1) - real_max(from, step);
        if (inside < RAYS * SEAM) continue;
        place[v->axis] = (step + 0.5) / RAYS;
        uint32_t tetrahedron = kerf_lattice_tetrahedron_at(v->lattice, place);
        bool middle = tetrahedron % KERF_CELL_TETRAHEDRA == KERF_CELL_TETRAHEDRA - 1;
        v->survey->fullness[tetrahedron] += (float)(inside / (3 * (middle ? MIDDLE_POINTS : CORNER_POINTS)));
    }
    add_sample(v, enter, ray);
    add_sample(v, leave, ray);
}

static void follow_rays(volley *v, kerf_arena *arena) {
    size_t count = v->crossings.count;
    const crossing *all = v->crossings.items, *enter = NULL;
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (kerf_keyed){kerf_sort_key(all[i].at), i};
    kerf_sort(order, count, arena);
    for (size_t i = 0; i < count; i++) order[i].key = all[order[i].index].ray;
    kerf_sort(order, count, arena);
    int winding = 0;
    for (size_t i = 0; i < count; i++) {
        const crossing *at = &all[order[i].index];
        const crossing *next = i + 1 < count && order[i + 1].key == at->ray ? &all[order[i + 1].index] : NULL;
        if (!enter) enter = at;
        winding += at->entering;
        if (next && (winding || place_of(v, next) - place_of(v, at) < SEAM)) continue;
        if (!winding) add_stretch(v, enter, at);
        enter = NULL;
        winding = 0;
    }
}

kerf_survey kerf_survey_solid(const kerf_mesh *mesh, const kerf_lattice *lattice, kerf_arena *arena) {
    kerf_survey survey = {
        .fullness = KERF_ARENA_ZEROED(arena, float, lattice_cell_count(lattice) * KERF_CELL_TETRAHEDRA), .exact = true};
    for (int axis = 0; axis < 3; axis++) {
        volley v = {mesh, lattice, axis, {(axis + 1) % 3, (axis + 2) % 3}, .survey = &survey};
        for (uint32_t i = 0; i < mesh->triangle_count; i++) cross_triangle(&v, i);
        follow_rays(&v, arena);
        kerf_array_free(v.crossings);
    }
    return survey;
}
