#include "geometry/crossings.h"

#include "geometry/bvh.h"

/* Counted in pairs of triangles looked at. Meshes that lie in each other's way everywhere would take for ever. */
enum { SEARCH_WORK = 1 << 24, SEARCH_WORK_PER_TRIANGLE = 64, MAX_CROSSINGS = 1 << 21 };

/* Tells the side of a plane through three points that a fourth is on, with a bound on the rounding (Shewchuk, 1997). */
typedef struct gauge {
    kerf_vec3 origin, normal, doubt;
} gauge;

static gauge gauge_through(kerf_vec3 a, kerf_vec3 b, kerf_vec3 c) {
    kerf_vec3 u = vec3_sub(b, a), v = vec3_sub(c, a), p = vec3_abs(u), q = vec3_abs(v);
    kerf_vec3 sizes = vec3(p.y * q.z + p.z * q.y, p.z * q.x + p.x * q.z, p.x * q.y + p.y * q.x);
    return (gauge){a, vec3_cross(u, v), vec3_scale(sizes, 1e-15)};
}

/* 0 if the sign is not certain. */
static inline double height_over(const gauge *g, kerf_vec3 point) {
    kerf_vec3 way = vec3_sub(point, g->origin);
    double height = vec3_dot(g->normal, way);
    return fabs(height) > vec3_dot(g->doubt, vec3_abs(way)) ? height : 0;
}

/* A mesh's bounds, and its extent across its largest triangle, which is what tells for a slanted slab. */
typedef struct extent {
    kerf_bounds bounds;
    kerf_vec3 across;
    double low, high;
} extent;

static extent measure_extent(const kerf_mesh *mesh, bool slanted) {
    extent e = {.bounds = kerf_points_bounds(mesh->vertices, mesh->vertex_count)};
    for (size_t i = 0; slanted && i < mesh->triangle_count; i++) {
        kerf_vec3 normal = triangle_normal(mesh_triangle(mesh, i));
        if (vec3_length_squared(normal) > vec3_length_squared(e.across)) e.across = normal;
    }
    e.across = vec3_normalize(e.across);
    e.low = HUGE_VAL;
    e.high = -HUGE_VAL;
    double rounding = 1e-12 * bounds_longest(e.bounds);
    for (size_t i = 0; i < (slanted ? mesh->vertex_count : 1); i++) {
        double height = vec3_dot(e.across, vec3_sub(mesh->vertices[i], e.bounds.low));
        e.low = real_min(e.low, height - rounding);
        e.high = real_max(e.high, height + rounding);
    }
    return e;
}

static inline uint8_t sides_passed(const extent *e, kerf_vec3 p) {
    const kerf_bounds *b = &e->bounds;
    double height = vec3_dot(e->across, vec3_sub(p, b->low));
    return (uint8_t)((p.x < b->low.x) | (p.y < b->low.y) << 1 | (p.z < b->low.z) << 2 | (p.x > b->high.x) << 3 |
                     (p.y > b->high.y) << 4 | (p.z > b->high.z) << 5 | (height < e->low) << 6 |
                     (height > e->high) << 7);
}

static kerf_operand make_operand(const kerf_mesh *mesh, const kerf_mesh *other, kerf_arena *arena) {
    extent e = measure_extent(other, other->triangle_count <= mesh->triangle_count);
    kerf_operand o = {.mesh = mesh, .beyond = KERF_ARENA_NEW(arena, uint8_t, mesh->vertex_count)};
    for (size_t i = 0; i < mesh->vertex_count; i++) o.beyond[i] = sides_passed(&e, mesh->vertices[i]);
    o.near = kerf_mesh_reserve(0, mesh->triangle_count, arena);
    o.near.vertices = mesh->vertices;
    o.near.vertex_count = mesh->vertex_count;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles + 3 * i;
        if (!operand_is_far(&o, i)) mesh_add_triangle(&o.near, corners[0], corners[1], corners[2], mesh->faces[i]);
    }
    o.edges = kerf_mesh_edges(&o.near, arena);
    o.first_crossing = KERF_ARENA_NEW(arena, uint32_t, o.edges.count);
    for (size_t i = 0; i < o.edges.count; i++) o.first_crossing[i] = KERF_NONE;
    return o;
}

typedef struct search {
    kerf_crossings *found;
    int64_t work_left;
    bool in_doubt;
} search;

/* Whether a segment whose ends are on two sides of a triangle's plane certainly goes through the triangle. */
static bool pierces(kerf_vec3 from, kerf_vec3 to, kerf_triangle t, bool rising) {
    const kerf_vec3 corners[4] = {t.a, t.b, t.c, t.a};
    for (size_t k = 0; k < 3; k++) {
        gauge g = gauge_through(from, to, corners[k]);
        double turn = height_over(&g, corners[k + 1]);
        if (rising ? turn <= 0 : turn >= 0) return false;
    }
    return true;
}

/* All the triangles on an edge get the same crossing. */
static uint32_t note_crossing(search *s, kerf_crossing crossing) {
    kerf_crossings *found = s->found;
    uint32_t *first = &found->operands[crossing.side].first_crossing[crossing.edge], at = *first;
    for (; at != KERF_NONE && found->crossings.items[at].triangle != crossing.triangle; s->work_left--)
        at = found->crossings.items[at].next;
    if (at == KERF_NONE) {
        crossing.next = *first;
        at = *first = (uint32_t)found->crossings.count;
        kerf_array_push(found->crossings, crossing);
    }
    found->crossings.items[at].uses++;
    return at;
}

/* Gives a join the ends that lie on the edges of one of its triangles, whose corners have these heights over the other.
 */
static void find_ends(search *s, kerf_join *join, uint32_t side, const double heights[3]) {
    const kerf_operand *own = &s->found->operands[side];
    kerf_triangle other = mesh_triangle(&s->found->operands[!side].near, join->triangles[!side]);
    for (uint32_t corner = 3 * join->triangles[side]; corner < 3 * join->triangles[side] + 3; corner++) {
        double start = heights[corner % 3], end = heights[(corner + 1) % 3];
        if (!(start > 0 && end < 0) && !(start < 0 && end > 0)) continue;
        uint32_t edge = own->edges.of_corner[corner], ends[2];
        operand_edge_ends(own, edge, ends);
        bool forwards = corner_direction(&own->near, corner) > 0;
        double low = forwards ? start : end, high = forwards ? end : start;
        if (own->beyond[ends[0]] & own->beyond[ends[1]]) continue;
        if (!pierces(own->near.vertices[ends[0]], own->near.vertices[ends[1]], other, low < 0)) continue;
        uint32_t *end_of_join = (start > 0) == (side == 0) ? &join->to : &join->from;
        s->in_doubt |= *end_of_join != KERF_NONE;
        *end_of_join = note_crossing(s, (kerf_crossing){.side = side,
                                                        .edge = edge,
                                                        .triangle = join->triangles[!side],
                                                        .step = low > 0 ? 1 : -1,
                                                        .along = low / (low - high)});
    }
}

static inline bool straddles(const gauge *g, const kerf_triangle *t, double heights[3]) {
    heights[0] = height_over(g, t->a);
    heights[1] = height_over(g, t->b);
    heights[2] = height_over(g, t->c);
    return !(heights[0] > 0 && heights[1] > 0 && heights[2] > 0) &&
           !(heights[0] < 0 && heights[1] < 0 && heights[2] < 0);
}

static void meet(search *s, kerf_join join, const kerf_triangle *first, const gauge *of_second) {
    kerf_crossings *found = s->found;
    double heights[2][3];
    if (!straddles(of_second, first, heights[0])) return;
    gauge of_first = gauge_through(first->a, first->b, first->c);
    kerf_triangle second = mesh_triangle(&found->operands[1].near, join.triangles[1]);
    if (!straddles(&of_first, &second, heights[1])) return;
    for (uint32_t side = 0; side < 2; side++) find_ends(s, &join, side, heights[side]);
    s->in_doubt |= (join.from == KERF_NONE) != (join.to == KERF_NONE);
    if (join.from == KERF_NONE || join.to == KERF_NONE) return;
    found->crossings.items[join.from].leaving = (uint32_t)found->joins.count;
    kerf_array_push(found->joins, join);
}

static void find_joins(search *s, kerf_arena *arena) {
    const kerf_mesh *first = &s->found->operands[0].near, *second = &s->found->operands[1].near;
    if (!first->triangle_count || !second->triangle_count) return;
    kerf_bounds *bounds = KERF_ARENA_NEW(arena, kerf_bounds, second->triangle_count);
    gauge *gauges = KERF_ARENA_NEW(arena, gauge, second->triangle_count);
    for (size_t i = 0; i < second->triangle_count; i++) {
        kerf_triangle t = mesh_triangle(second, i);
        bounds[i] = triangle_bounds(t);
        gauges[i] = gauge_through(t.a, t.b, t.c);
    }
    kerf_bvh tree = kerf_bvh_build(bounds, second->triangle_count, arena);
    kerf_indices near = {0};
    for (uint32_t i = 0; i < first->triangle_count && s->work_left >= 0 && !s->in_doubt; i++) {
        kerf_triangle t = mesh_triangle(first, i);
        near.count = 0;
        kerf_bvh_query(&tree, triangle_bounds(t), &near);
        for (size_t k = 0; k < near.count && s->work_left-- >= 0; k++)
            meet(s, (kerf_join){KERF_NONE, KERF_NONE, {i, near.items[k]}}, &t, &gauges[near.items[k]]);
        if (s->found->crossings.count > MAX_CROSSINGS) s->work_left = -1;
    }
    kerf_array_free(near);
    kerf_bvh_free(&tree);
}

/* Vertices whose windings are known relative to each other. The last one stands for all that is outside. */
typedef struct ladder {
    uint32_t *parents;
    int32_t *rises; /* over the parent */
} ladder;

static uint32_t climb(const ladder *l, uint32_t vertex, int32_t *rise) {
    for (*rise = 0; l->parents[vertex] != vertex; vertex = l->parents[vertex]) {
        uint32_t parent = l->parents[vertex];
        l->rises[vertex] += l->rises[parent];
        l->parents[vertex] = l->parents[parent];
        *rise += l->rises[vertex];
    }
    return vertex;
}

/* Returns false if that is at odds with what is known. A root is the highest of its set. */
static bool relate(const ladder *l, uint32_t from, uint32_t to, int32_t step) {
    int32_t of_from, of_to;
    from = climb(l, from, &of_from);
    to = climb(l, to, &of_to);
    step += of_from - of_to;
    if (from == to) return step == 0;
    l->parents[from < to ? from : to] = from < to ? to : from;
    l->rises[from < to ? from : to] = from < to ? -step : step;
    return true;
}

/* Windings follow from the crossings along edges. Only a surface that never leaves the other's bounds needs a ray. */
static bool find_windings(const kerf_crossings *found, kerf_operand *o, const kerf_mesh *other, search *s,
                          kerf_arena *arena) {
    uint32_t outside = o->mesh->vertex_count;
    ladder l = {KERF_ARENA_NEW(arena, uint32_t, outside + 1), KERF_ARENA_ZEROED(arena, int32_t, outside + 1)};
    for (uint32_t i = 0; i <= outside; i++) l.parents[i] = i < outside && !o->beyond[i] ? i : outside;
    for (uint32_t edge = 0; edge < o->edges.count; edge++) {
        uint32_t ends[2];
        int32_t step = 0;
        for (uint32_t at = o->first_crossing[edge]; at != KERF_NONE; at = found->crossings.items[at].next) {
            if (found->crossings.items[at].uses != o->edges.items[edge].uses) return false;
            step += found->crossings.items[at].step;
        }
        operand_edge_ends(o, edge, ends);
        if (!relate(&l, ends[0], ends[1], step)) return false;
    }
    o->windings = KERF_ARENA_ZEROED(arena, int32_t, outside);
    for (size_t i = 0; i < 3 * (size_t)o->near.triangle_count && s->work_left >= 0; i++) {
        uint32_t vertex = o->near.triangles[i], root = climb(&l, vertex, &o->windings[vertex]);
        if (root == outside) continue;
        s->work_left -= other->triangle_count / 16;
        o->windings[vertex] = kerf_mesh_winding(other, o->mesh->vertices[vertex]);
        relate(&l, outside, vertex, o->windings[vertex]);
    }
    return true;
}

kerf_crossings_outcome kerf_find_crossings(const kerf_mesh *first, const kerf_mesh *second, kerf_crossings *found,
                                           kerf_arena *arena) {
    *found = (kerf_crossings){0};
    found->operands[0] = make_operand(first, second, arena);
    found->operands[1] = make_operand(second, first, arena);
    int64_t triangle_count = (int64_t)first->triangle_count + second->triangle_count;
    search s = {found, SEARCH_WORK + SEARCH_WORK_PER_TRIANGLE * triangle_count, false};
    find_joins(&s, arena);
    for (size_t side = 0; side < 2 && s.work_left >= 0 && !s.in_doubt; side++)
        s.in_doubt = !find_windings(found, &found->operands[side], side ? first : second, &s, arena);
    if (s.work_left < 0) return KERF_CROSSINGS_TOO_MANY;
    return s.in_doubt ? KERF_CROSSINGS_IN_DOUBT : KERF_CROSSINGS_FOUND;
}

void kerf_crossings_free(kerf_crossings *found) {
    kerf_array_free(found->crossings);
    kerf_array_free(found->joins);
}
