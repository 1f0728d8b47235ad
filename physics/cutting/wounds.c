#include "cutting/wounds.h"

#include "geometry/key_map.h"

#define HARMLESS_SHARE 0.02   /* of the volume */
#define HARMLESS_BREADTH 0.02 /* of the longest side: a hole through a sheet */
#define TELLING_SHARE 0.06    /* of the sunken area: a face with this much is split along */
#define GAPING_BREADTH 0.1    /* metres, or ... */
#define GAPING_SHARE 0.05     /* ... of the longest side: a wound is gaping if its tool is as broad as either */
#define GAPING_CLEARANCE 0.08 /* of that breadth: a round hole is left 8 sides */
#define SAME_CURVE 0.92       /* the cosine between neighbouring facets of one curved wall */

double kerf_harmless_excess(const kerf_fragment *solid) {
    double thickness = 2 * solid->volume / kerf_mesh_area(&solid->mesh);
    double breadth = real_max(thickness, HARMLESS_BREADTH * bounds_longest(solid->bounds));
    return real_min(HARMLESS_SHARE * solid->volume, thickness * breadth * breadth);
}

double kerf_gaping_clearance(const kerf_mesh *tool, kerf_bounds solid) {
    double breadth = 4 * kerf_mesh_fragment(tool, false).volume / kerf_mesh_area(tool);
    bool gaping = breadth >= real_min(GAPING_BREADTH, GAPING_SHARE * bounds_longest(solid));
    return gaping ? GAPING_CLEARANCE * breadth : HUGE_VAL;
}

/* A flat face that a tool has left, relative to the hull's centre. */
typedef struct wall {
    kerf_vec3 normal, moment; /* summed over its triangles, each by twice its area */
    double area;
} wall;

static wall *find_walls(const kerf_mesh *mesh, uint32_t first, kerf_vec3 center, uint32_t *count, kerf_arena *scratch) {
    wall *walls = KERF_ARENA_NEW(scratch, wall, mesh->triangle_count);
    kerf_key_map numbers = key_map_make(mesh->triangle_count, scratch);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (mesh->faces[i] < first) continue;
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
static bool choose_plane(const kerf_mesh *mesh, const kerf_convex *convex, const kerf_wound_care *care,
                         kerf_plane *plane, kerf_arena *scratch) {
    uint32_t count = 0, sunken = 0;
    wall *walls = find_walls(mesh, care->first_wall, convex->center, &count, scratch), all = {0}, best = {0};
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
    bool curved = best.area < TELLING_SHARE * all.area || (care->evenly && is_facet(&best, walls, sunken));
    kerf_vec3 across = curved ? across_curve(walls, sunken, &all, care->evenly) : VEC3_ZERO;
    *plane = vec3_is_zero(across) ? plane_through(&best, best.normal) : plane_through(&all, across);
    plane->offset += vec3_dot(plane->normal, convex->center);
    return true;
}

static double way_out(const kerf_hull *hull, kerf_vec3 from, kerf_vec3 direction) {
    double way = HUGE_VAL;
    for (const kerf_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        kerf_vec3 normal = vec3_widen(face->normal);
        double rate = vec3_dot(normal, direction);
        if (rate > 0.01) way = real_min(way, ((double)face->offset - vec3_dot(normal, from)) / rate);
    }
    return way < HUGE_VAL ? real_max(way, 0) : 0;
}

/* How far a cell's hull covers wounds up: over 1 is more than is allowed. Its excess alone can't tell, since the
 * model's own dents add to that, and what the hull misses of a bulge takes from it. */
static double cover_of(const kerf_cell *cell, const kerf_mesh *solid, const kerf_wound_care *care,
                       kerf_arena *scratch) {
    bool small = care->clearance == HUGE_VAL && cell_excess(cell) <= care->allowed;
    if (small || !bounds_overlap(cell->bounds, care->where)) return 0;
    uint32_t count = 0;
    const wall *walls = find_walls(cell_region(cell, solid), care->first_wall, cell->convex.center, &count, scratch);
    double volume = 0, depth = 0;
    for (const wall *w = walls; w < walls + count; w++) {
        if (!(w->area > 0)) continue;
        double way = way_out(cell->convex.hull, vec3_scale(w->moment, 1 / w->area), vec3_normalize(w->normal));
        volume += w->area / 2 * way;
        depth = real_max(depth, way);
    }
    return real_max(volume / care->allowed, depth / care->clearance);
}

void kerf_open_wounds(kerf_cells *cells, const kerf_fragment *solid, kerf_wound_care *care, double hair,
                      kerf_arena *scratch) {
    double covers[KERF_GREATEST_CELL_COUNT];
    for (size_t known = 0; care->splits && cells->count < care->cell_limit;) {
        for (; known < cells->count; known++)
            covers[known] = cover_of(cells->items[known], &solid->mesh, care, scratch);
        size_t worst = 0;
        for (size_t i = 1; i < known; i++) worst = covers[i] > covers[worst] ? i : worst;
        if (!known || !(covers[worst] > 1)) return;
        const kerf_cell *cell = cells->items[worst];
        kerf_plane plane;
        covers[worst] = 0;
        if (!choose_plane(cell_region(cell, &solid->mesh), &cell->convex, care, &plane, scratch)) continue;
        care->splits--;
        if (kerf_split_cell_along(cells, worst, plane, solid, hair, scratch))
            covers[worst] = cover_of(cells->items[worst], &solid->mesh, care, scratch);
    }
}
