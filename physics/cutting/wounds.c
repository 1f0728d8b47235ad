#include "cutting/wounds.h"

#include "geometry/key_map.h"

#define HARMLESS_SHARE 0.02   /* of the volume */
#define HARMLESS_BREADTH 0.02 /* of the longest side: a hole through a sheet */
#define TELLING_SHARE 0.06    /* of the sunken area: a face with this much is split along */
#define GAPING_BREADTH 0.1    /* metres, or ... */
#define GAPING_SHARE 0.05     /* ... of the longest side: a wound is gaping if its tool is as broad as either */
#define GAPING_EXCESS 0.04    /* of a gaping wound's volume: a round hole is left 8 sides */
#define SAME_CURVE 0.92       /* the cosine between neighbouring facets of one curved wall */

double kerf_harmless_excess(const kerf_fragment *solid) {
    double thickness = 2 * solid->volume / kerf_mesh_area(&solid->mesh);
    double breadth = real_max(thickness, HARMLESS_BREADTH * bounds_longest(solid->bounds));
    return real_min(HARMLESS_SHARE * solid->volume, thickness * breadth * breadth);
}

double kerf_gaping_excess(const kerf_mesh *tool, double removed, kerf_bounds solid) {
    double least = real_min(GAPING_BREADTH, GAPING_SHARE * bounds_longest(solid));
    if (4 * kerf_mesh_fragment(tool, false).volume < least * kerf_mesh_area(tool)) return HUGE_VAL;
    return GAPING_EXCESS * real_max(removed, least * least * least / 4);
}

/* A flat face that a tool has left, relative to the hull's centre. */
typedef struct wall {
    kerf_vec3 normal, moment; /* summed over its triangles, each by twice its area */
    double area;
} wall;

static wall *find_walls(const kerf_mesh *mesh, kerf_vec3 center, uint32_t *count, kerf_arena *scratch) {
    wall *walls = KERF_ARENA_NEW(scratch, wall, mesh->triangle_count);
    kerf_key_map numbers = key_map_make(mesh->triangle_count, scratch);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (mesh->faces[i] < KERF_FIRST_PATCH) continue;
        uint32_t *number = key_map_at(&numbers, mesh->faces[i]);
        if (*number == KERF_NONE) walls[ *number = (*count)++] = (wall){0};
        kerf_triangle t = mesh_triangle(mesh, i);
        kerf_vec3 normal = triangle_normal(t);
        kerf_vec3 middle =
            vec3_add_scaled(vec3_sub(t.a, center), vec3_add(vec3_sub(t.b, t.a), vec3_sub(t.c, t.a)), 1.0 / 3);
        wall *w = &walls[*number];
        *w = (wall){vec3_add(w->normal, normal), vec3_add_scaled(w->moment, middle, vec3_length(normal)),
                    w->area + vec3_length(normal)};
    }
    return walls;
}

static kerf_plane plane_through(const wall *w, kerf_vec3 normal) {
    normal = vec3_normalize(normal);
    return (kerf_plane){normal, vec3_dot(normal, w->moment) / w->area};
}

static double depth_under(const kerf_hull *hull, kerf_plane plane) {
    double depth = 0;
    for (size_t i = 0; i < hull->vertex_count; i++)
        depth = real_max(depth, plane_distance(plane, vec3_widen(hull->vertices[i])));
    return depth;
}

static bool is_facet(const wall *of, const wall *walls, size_t count) {
    kerf_vec3 normal = vec3_normalize(of->normal);
    double beside = 0;
    for (const wall *w = walls; w < walls + count; w++) {
        double cosine = vec3_dot(normal, vec3_normalize(w->normal));
        if (cosine > SAME_CURVE && cosine < 1 - 1e-6) beside += w->area;
    }
    return beside > of->area / 2;
}

/* The way in which the walls' normals differ most. */
static kerf_vec3 across_curve(const wall *walls, size_t count, const wall *all, bool squarely) {
    kerf_vec3 mean = vec3_scale(all->normal, 1 / all->area), across = VEC3_ZERO;
    squarely &= vec3_length(mean) > 0.1;
    for (const wall *w = walls; w < walls + count; w++) {
        kerf_vec3 normal = vec3_normalize(w->normal);
        kerf_vec3 swerve = squarely ? vec3_reject(normal, vec3_normalize(mean)) : vec3_sub(normal, mean);
        if (vec3_length_squared(swerve) > vec3_length_squared(across)) across = swerve;
    }
    return across;
}

/* A flat wound is split along its largest wall, which is exact. A round one is halved, across its curve. */
static bool choose_plane(const kerf_mesh *mesh, const kerf_convex *convex, bool evenly, kerf_plane *plane,
                         kerf_arena *scratch) {
    uint32_t count = 0, sunken = 0;
    wall *walls = find_walls(mesh, convex->center, &count, scratch), all = {0}, best = {0};
    double greatest = 0;
    for (const wall *w = walls; w < walls + count; w++) {
        double depth = w->area > 0 ? depth_under(convex->hull, plane_through(w, w->normal)) : 0;
        if (depth <= 1e-4 * convex->outer_radius) continue;
        all = (wall){vec3_add(all.normal, w->normal), vec3_add(all.moment, w->moment), all.area + w->area};
        if (w->area * depth > greatest) best = *w;
        greatest = real_max(greatest, w->area * depth);
        walls[sunken++] = *w;
    }
    if (!sunken) return false;
    bool curved = best.area < TELLING_SHARE * all.area || (evenly && is_facet(&best, walls, sunken));
    kerf_vec3 across = curved ? across_curve(walls, sunken, &all, evenly) : VEC3_ZERO;
    *plane = vec3_is_zero(across) ? plane_through(&best, best.normal) : plane_through(&all, across);
    plane->offset += vec3_dot(plane->normal, convex->center);
    return true;
}

void kerf_open_wounds(kerf_cells *cells, const kerf_fragment *solid, kerf_wound_care *care, double hair,
                      kerf_arena *scratch) {
    bool settled[KERF_GREATEST_CELL_COUNT] = {false};
    while (care->splits && cells->count < care->cell_limit) {
        size_t worst = SIZE_MAX;
        double most = care->allowed;
        for (size_t i = 0; i < cells->count; i++) {
            const kerf_cell *cell = cells->items[i];
            if (settled[i] || cell_excess(cell) <= most || !bounds_overlap(cell->bounds, care->where)) continue;
            most = cell_excess(cell);
            worst = i;
        }
        if (worst == SIZE_MAX) return;
        const kerf_cell *cell = cells->items[worst];
        kerf_plane plane;
        settled[worst] = !choose_plane(cell_region(cell, &solid->mesh), &cell->convex, care->evenly, &plane, scratch);
        if (settled[worst]) continue;
        settled[worst] = !kerf_split_cell_along(cells, worst, plane, solid, hair, scratch);
        care->splits--;
    }
}
