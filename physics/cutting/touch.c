#include "cutting/touch.h"

/* Models are placed by hand, and saved with few digits. */
#define MARGIN_IN_HAIRS 50

enum { FEW_PAIRS = 64, MAX_DEPTH = 24, SMALL_MESH_VERTICES = 64, APPROACH_STEPS = 24 };

/* Those of a surface's triangles that may be in some region. */
typedef struct patch {
    const kerf_triangle *triangles;
    const kerf_bounds *bounds; /* grown by half the gap */
    uint32_t *members;
    size_t count;
} patch;

double kerf_touch_margin(const kerf_solid *solid) {
    return MARGIN_IN_HAIRS * solid->precision.hair + solid->precision.facet_error;
}

static bool apart_along(const kerf_triangle *a, const kerf_triangle *b, kerf_vec3 axis, double gap) {
    const kerf_vec3 points[6] = {a->a, a->b, a->c, b->a, b->b, b->c};
    double low[2] = {1e300, 1e300}, high[2] = {-1e300, -1e300};
    for (size_t i = 0; i < 6; i++) {
        double along = vec3_dot(vec3_sub(points[i], a->a), axis);
        low[i / 3] = real_min(low[i / 3], along);
        high[i / 3] = real_max(high[i / 3], along);
    }
    double space = real_max(low[0] - high[1], low[1] - high[0]);
    return space > 0 && space * space > gap * gap * vec3_length_squared(axis);
}

/* By separating axes, with those that lie in each triangle's plane, for when the two are parallel. */
static bool triangles_touch(const kerf_triangle *a, const kerf_triangle *b, double gap) {
    const kerf_vec3 of_a[4] = {triangle_normal(*a), vec3_sub(a->b, a->a), vec3_sub(a->c, a->b), vec3_sub(a->a, a->c)};
    const kerf_vec3 of_b[4] = {triangle_normal(*b), vec3_sub(b->b, b->a), vec3_sub(b->c, b->b), vec3_sub(b->a, b->c)};
    if (apart_along(a, b, of_a[0], gap) || apart_along(a, b, of_b[0], gap)) return false;
    for (size_t i = 1; i < 4; i++) {
        if (apart_along(a, b, vec3_cross(of_a[0], of_a[i]), gap)) return false;
        if (apart_along(a, b, vec3_cross(of_b[0], of_b[i]), gap)) return false;
        for (size_t k = 1; k < 4; k++) {
            if (apart_along(a, b, vec3_cross(of_a[i], of_b[k]), gap)) return false;
        }
    }
    return true;
}

/* Moves the members that overlap a region to the front, and returns just those. */
static patch within(patch p, kerf_bounds region) {
    size_t count = 0;
    for (size_t i = 0; i < p.count; i++) {
        uint32_t member = p.members[i];
        if (!bounds_overlap(p.bounds[member], region)) continue;
        p.members[i] = p.members[count];
        p.members[count++] = member;
    }
    p.count = count;
    return p;
}

static bool any_pair_touches(patch a, patch b, double gap) {
    for (const uint32_t *i = a.members; i < a.members + a.count; i++) {
        for (const uint32_t *k = b.members; k < b.members + b.count; k++) {
            if (!bounds_overlap(a.bounds[*i], b.bounds[*k])) continue;
            if (triangles_touch(&a.triangles[*i], &b.triangles[*k], gap)) return true;
        }
    }
    return false;
}

/* Halves the region while that thins the pairs out, and stops at the first touch. */
static bool patches_touch(patch a, patch b, kerf_bounds region, double gap, int depth, int idle_halvings) {
    uint64_t before = (uint64_t)a.count * b.count;
    a = within(a, region);
    b = within(b, region);
    uint64_t pairs = (uint64_t)a.count * b.count;
    idle_halvings += pairs > before / 4 * 3;
    if (pairs <= FEW_PAIRS || depth == MAX_DEPTH || idle_halvings > 4) return any_pair_touches(a, b, gap);
    kerf_vec3 half = bounds_half(region);
    double longest = vec3_largest(half);
    kerf_vec3 step = half.x == longest   ? vec3(longest, 0, 0)
                     : half.y == longest ? vec3(0, longest, 0)
                                         : vec3(0, 0, longest);
    kerf_bounds lower = {region.low, vec3_sub(region.high, step)}, upper = {vec3_add(region.low, step), region.high};
    return patches_touch(a, b, lower, gap, depth + 1, idle_halvings) ||
           patches_touch(a, b, upper, gap, depth + 1, idle_halvings);
}

static patch place_surface(const kerf_placed_solid *placed, const kerf_mesh *own, kerf_bounds region, double gap,
                           kerf_arena *scratch) {
    kerf_mesh mesh = *own;
    mesh.vertices = KERF_ARENA_NEW(scratch, kerf_vec3, mesh.vertex_count);
    for (size_t i = 0; i < mesh.vertex_count; i++) mesh.vertices[i] = pose_apply(placed->pose, own->vertices[i]);
    kerf_triangle *triangles = KERF_ARENA_NEW(scratch, kerf_triangle, mesh.triangle_count);
    kerf_bounds *bounds = KERF_ARENA_NEW(scratch, kerf_bounds, mesh.triangle_count);
    patch p = {triangles, bounds, KERF_ARENA_NEW(scratch, uint32_t, mesh.triangle_count), 0};
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        triangles[p.count] = mesh_triangle(&mesh, i);
        bounds[p.count] = bounds_grown(triangle_bounds(triangles[p.count]), gap / 2);
        p.members[p.count] = (uint32_t)p.count;
        p.count += bounds_overlap(bounds[p.count], region);
    }
    return p;
}

static double distance_to(const kerf_placed_solid *placed, kerf_vec3 point) {
    return kerf_solid_distance(placed->solid, pose_unapply(placed->pose, point));
}

static bool is_inside(const kerf_placed_solid *outer, const kerf_mesh *outer_mesh, kerf_vec3 point) {
    return bounds_hold(outer->bounds, (kerf_bounds){point, point}) &&
           kerf_mesh_winding(outer_mesh, pose_unapply(outer->pose, point)) != 0;
}

static kerf_vec3 furthest_of(const kerf_placed_solid *placed, kerf_vec3 direction) {
    return pose_apply(placed->pose,
                      kerf_solid_furthest(placed->solid, quat_unrotate(placed->pose.rotation, direction)));
}

typedef enum verdict { HULLS_APART, HULLS_TOUCH, UNDECIDED } verdict;

/* A few steps towards the shortest way between two solids' convex hulls (Gilbert, 1966). */
static verdict compare_hulls(const kerf_placed_solid *a, const kerf_placed_solid *b, double gap) {
    kerf_vec3 way =
        vec3_sub(pose_apply(b->pose, b->solid->moments.center), pose_apply(a->pose, a->solid->moments.center));
    for (int step = 0; step < APPROACH_STEPS; step++) {
        double length = vec3_length(way);
        if (length <= gap) return HULLS_TOUCH;
        kerf_vec3 nearest = vec3_sub(furthest_of(b, vec3_negate(way)), furthest_of(a, way));
        if (vec3_dot(nearest, way) > gap * length) return HULLS_APART;
        kerf_vec3 change = vec3_sub(nearest, way);
        if (vec3_length_squared(change) == 0) break;
        way = vec3_add_scaled(way, change, real_clamp(-vec3_dot(way, change) / vec3_length_squared(change), 0, 1));
    }
    return UNDECIDED;
}

static bool within_gap(const kerf_placed_solid *a, const kerf_placed_solid *b, double gap, kerf_arena *scratch) {
    if (!bounds_overlap(a->bounds, b->bounds)) return false;
    if (a->solid->kind == KERF_SOLID_SPHERE) return distance_to(b, a->pose.position) <= a->solid->half.x + gap;
    if (b->solid->kind == KERF_SOLID_SPHERE) return distance_to(a, b->pose.position) <= b->solid->half.x + gap;

    if (a->solid->mesh.vertex_count <= SMALL_MESH_VERTICES && b->solid->mesh.vertex_count <= SMALL_MESH_VERTICES) {
        verdict hulls = compare_hulls(a, b, gap);
        if (hulls == HULLS_APART) return false;
        if (hulls == HULLS_TOUCH && a->solid->kind != KERF_SOLID_MESH && b->solid->kind != KERF_SOLID_MESH) return true;
    }

    kerf_mesh mesh_a = kerf_solid_mesh(a->solid, scratch), mesh_b = kerf_solid_mesh(b->solid, scratch);
    if (is_inside(a, &mesh_a, pose_apply(b->pose, mesh_b.vertices[0]))) return true;
    if (is_inside(b, &mesh_b, pose_apply(a->pose, mesh_a.vertices[0]))) return true;
    kerf_bounds shared = {vec3_max(a->bounds.low, b->bounds.low), vec3_min(a->bounds.high, b->bounds.high)};
    shared = bounds_grown(shared, gap / 2);
    patch near_a = place_surface(a, &mesh_a, shared, gap, scratch);
    patch near_b = place_surface(b, &mesh_b, shared, gap, scratch);
    return patches_touch(near_a, near_b, shared, gap, 0, 0);
}

bool kerf_solids_touch(const kerf_placed_solid *a, const kerf_placed_solid *b, kerf_arena *scratch) {
    return within_gap(a, b, kerf_touch_margin(a->solid) + kerf_touch_margin(b->solid), scratch);
}

bool kerf_solids_meet(const kerf_placed_solid *a, const kerf_placed_solid *b, kerf_arena *scratch) {
    return within_gap(a, b, 4 * (a->solid->precision.hair + b->solid->precision.hair), scratch);
}
