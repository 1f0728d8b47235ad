#include "geometry/split_choice.h"

#include "geometry/quickhull.h"

enum {
    SAMPLED_TRIANGLES = 400,
    SAMPLED_POINTS = 120,
    MAX_SUNKEN_FACES = 32,
    TRIED_SUNKEN_FACES = 4,
    TRIAL_HULL_VERTICES = 48
};

/* The hulls of a ring's halves are no smaller than its own, so a split also gains by making regions smaller. */
#define SIZE_WEIGHT 0.7
/* Of two splits that leave the same hulls, the one along a sunken face leaves simpler regions. */
#define SUNKEN_FACE_WEIGHT 1.0

/* A plane of the mesh that the hull stands out from. */
typedef struct sunken_face {
    kerf_plane plane;
    double area, depth;
} sunken_face;

/* Everything is relative to the hull's centre. */
typedef struct survey {
    kerf_vec3 *points; /* the hull's vertices, then some of the mesh's */
    size_t point_count, hull_count;
    kerf_triangle *triangles;
    size_t triangle_count;
    double area, length;
    kerf_vec3 long_axis;
    sunken_face sunken[MAX_SUNKEN_FACES];
    size_t sunken_count;
} survey;

static double reach(const survey *s, kerf_vec3 direction) {
    double furthest = -1e300;
    for (size_t i = 0; i < s->hull_count; i++) furthest = real_max(furthest, vec3_dot(s->points[i], direction));
    return furthest;
}

static double gap_volume(const sunken_face *face) { return face->area * face->depth; }

static void note_face(survey *s, kerf_triangle t, kerf_vec3 normal, double area) {
    sunken_face face = {{normal, vec3_dot(normal, t.a)}, area, 0};
    face.depth = reach(s, normal) - face.plane.offset;
    if (face.depth < 0.01 * s->length) return;
    sunken_face *least = s->sunken;
    for (sunken_face *known = s->sunken; known < s->sunken + s->sunken_count; known++) {
        if (vec3_dot(known->plane.normal, normal) > 1 - 1e-8 && fabs(known->depth - face.depth) < 1e-4 * s->length) {
            known->area += area;
            return;
        }
        if (gap_volume(known) < gap_volume(least)) least = known;
    }
    if (s->sunken_count < MAX_SUNKEN_FACES) {
        s->sunken[s->sunken_count++] = face;
    } else if (gap_volume(&face) > gap_volume(least)) {
        *least = face;
    }
}

/* Samples evenly by area, so that no large triangle is missed. */
static void sample_triangles(survey *s, const kerf_mesh *mesh, kerf_vec3 center, size_t limit, kerf_arena *scratch) {
    s->triangles = KERF_ARENA_NEW(scratch, kerf_triangle, limit + 1);
    s->area = kerf_mesh_area(mesh);
    double step = mesh->triangle_count <= limit ? 0 : s->area / (double)limit, passed = 0;
    for (size_t i = 0; i < mesh->triangle_count && s->triangle_count <= limit; i++) {
        kerf_triangle t = mesh_triangle(mesh, i);
        kerf_vec3 normal = triangle_normal(t);
        double area = vec3_length(normal) / 2;
        passed += area;
        if (passed < step || area <= 1e-9 * s->area) continue;
        passed = passed < 2 * step ? passed - step : 0;
        t = (kerf_triangle){vec3_sub(t.a, center), vec3_sub(t.b, center), vec3_sub(t.c, center)};
        s->triangles[s->triangle_count++] = t;
        note_face(s, t, vec3_scale(normal, 0.5 / area), area);
    }
}

static void take_survey(survey *s, const kerf_mesh *mesh, const kerf_convex *convex, size_t triangle_limit,
                        kerf_arena *scratch) {
    *s = (survey){.hull_count = convex->hull->vertex_count};
    s->points = KERF_ARENA_NEW(scratch, kerf_vec3, s->hull_count + SAMPLED_POINTS);
    for (size_t i = 0; i < s->hull_count; i++) s->points[s->point_count++] = vec3_widen(convex->hull->vertices[i]);
    kerf_cloud cloud = kerf_cloud_measure(s->points, s->point_count);
    s->length = cloud.size.x;
    s->long_axis = cloud.axes.x;
    uint64_t count = mesh->vertex_count < SAMPLED_POINTS ? mesh->vertex_count : SAMPLED_POINTS;
    for (uint64_t i = 0; i < count; i++) {
        /* A prime stride, since a mesh's vertices often come in rows. */
        s->points[s->point_count++] = vec3_sub(mesh->vertices[i * 2654435761U % mesh->vertex_count], convex->center);
    }
    sample_triangles(s, mesh, convex->center, triangle_limit, scratch);
}

/* Removes the face with the most room over it from the survey, which must have one. */
static sunken_face take_sunken_face(survey *s) {
    sunken_face *best = s->sunken;
    for (sunken_face *face = s->sunken; face < s->sunken + s->sunken_count; face++) {
        if (gap_volume(face) > gap_volume(best)) best = face;
    }
    sunken_face taken = *best;
    *best = s->sunken[--s->sunken_count];
    return taken;
}

static kerf_plane plane_across(const survey *s, kerf_vec3 direction, double fraction) {
    double low = -reach(s, vec3_negate(direction));
    return (kerf_plane){direction, low + fraction * (reach(s, direction) - low)};
}

/* Adds the points where the sampled triangles that reach in front of a plane meet it. */
static size_t add_crossings(const survey *s, kerf_plane plane, double hair, kerf_vec3 *points, size_t count) {
    for (const kerf_triangle *t = s->triangles; t < s->triangles + s->triangle_count; t++) {
        const kerf_vec3 corners[4] = {t->a, t->b, t->c, t->a};
        double heights[4];
        for (size_t k = 0; k < 4; k++) heights[k] = plane_distance(plane, corners[k]);
        for (size_t k = 0; k < 3; k++) {
            if (heights[k] <= hair || heights[k + 1] > hair) continue;
            double t_cross = real_min(heights[k] / (heights[k] - heights[k + 1]), 1);
            points[count++] = vec3_lerp(corners[k], corners[k + 1], t_cross);
        }
    }
    return count;
}

static double front_cost(const survey *s, kerf_plane plane, kerf_arena *trial) {
    kerf_arena_reset(trial);
    double hair = 1e-5 * s->length;
    kerf_vec3 *points = KERF_ARENA_NEW(trial, kerf_vec3, s->point_count + s->triangle_count);
    size_t count = 0;
    for (size_t i = 0; i < s->point_count; i++) {
        if (plane_distance(plane, s->points[i]) > hair) points[count++] = s->points[i];
    }
    if (!count) return 1e100;
    kerf_cloud cloud = kerf_cloud_measure(points, add_crossings(s, plane, hair, points, count));
    if (cloud_is_flat(&cloud)) return 0;
    double volume = kerf_quickhull(&cloud, TRIAL_HULL_VERTICES, 0.005, trial).volume;
    return volume * (1 + SIZE_WEIGHT * (cloud.size.x + cloud.size.y) / s->length);
}

typedef struct choice {
    kerf_plane plane;
    double cost;
    kerf_arena trial;
} choice;

static void try_plane(choice *best, const survey *s, kerf_plane plane, double bonus) {
    double cost = front_cost(s, plane, &best->trial) - bonus;
    cost += front_cost(s, (kerf_plane){vec3_negate(plane.normal), -plane.offset}, &best->trial);
    if (cost >= best->cost) return;
    best->plane = plane;
    best->cost = cost;
}

static kerf_plane in_model(kerf_plane plane, const kerf_convex *convex) {
    return (kerf_plane){plane.normal, plane.offset + vec3_dot(plane.normal, convex->center)};
}

kerf_plane kerf_best_split(const kerf_mesh *mesh, const kerf_convex *convex, kerf_arena *scratch) {
    static const double fractions[3] = {0.5, 0.28, 0.72};
    survey s;
    take_survey(&s, mesh, convex, SAMPLED_TRIANGLES, scratch);
    choice best = {plane_across(&s, s.long_axis, 0.5), 1e99, {0}};
    for (size_t i = 0; i < TRIED_SUNKEN_FACES && s.sunken_count; i++) {
        sunken_face face = take_sunken_face(&s);
        try_plane(&best, &s, face.plane, SUNKEN_FACE_WEIGHT * gap_volume(&face));
    }
    const kerf_vec3 directions[4] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, s.long_axis};
    for (size_t i = 0; i < 12; i++) try_plane(&best, &s, plane_across(&s, directions[i % 4], fractions[i / 4]), 0);
    kerf_arena_free(&best.trial);
    return in_model(best.plane, convex);
}

kerf_plane kerf_quick_split(const kerf_mesh *mesh, const kerf_convex *convex, kerf_arena *scratch) {
    survey s;
    take_survey(&s, mesh, convex, SAMPLED_TRIANGLES / 8, scratch);
    sunken_face face = s.sunken_count ? take_sunken_face(&s) : (sunken_face){0};
    return in_model(face.area > 0.02 * s.area ? face.plane : plane_across(&s, s.long_axis, 0.5), convex);
}
