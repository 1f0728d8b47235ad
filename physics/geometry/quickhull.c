#include "geometry/quickhull.h"

#include <string.h>

/* The cube's side. A determinant of three differences this long still fits in 63 bits. */
#define GRID 1048576.0
/* Rounding alone can put a point this many steps outside a facet. */
#define ROUNDING_STEPS 2.0

typedef struct grid_point {
    int32_t x, y, z;
    uint32_t next; /* in its facet's list */
} grid_point;

typedef struct facet {
    int64_t x, y, z, offset; /* its plane */
    uint32_t corners[3], neighbours[3];
    uint32_t outside, furthest; /* the head of its list of points, and the highest of them */
    bool gone;
} facet;

/* An edge between a facet that the new vertex sees and one that it doesn't. */
typedef struct horizon_edge {
    uint32_t from, to, hidden, made;
} horizon_edge;

typedef struct builder {
    grid_point *points;
    facet *facets;
    double *reach; /* for each facet, how far out its furthest point is; 0 if it has none */
    uint32_t facet_count;
    uint32_t *unused, unused_count;  /* places in `facets` */
    uint32_t *orphans, orphan_count; /* points that wait for a facet */
    uint32_t *claimed;
    horizon_edge *horizon;
    uint32_t *facet_from; /* for each point on the horizon, the new facet that starts there */
    double margin;
} builder;

/* The point furthest from a point, or from a line through it. */
static inline uint32_t furthest_from(const kerf_vec3 *points, size_t count, kerf_vec3 origin, const kerf_vec3 *line) {
    uint32_t best = 0;
    double greatest = -1;
    for (uint32_t i = 0; i < count; i++) {
        kerf_vec3 offset = vec3_sub(points[i], origin);
        double square = vec3_length_squared(line ? vec3_cross(offset, *line) : offset);
        if (square <= greatest) continue;
        greatest = square;
        best = i;
    }
    return best;
}

kerf_cloud kerf_cloud_measure(const kerf_vec3 *points, size_t count) {
    kerf_cloud cloud = {.points = points, .count = (uint32_t)count};
    cloud.corners[0] = furthest_from(points, count, points[0], NULL);
    kerf_vec3 origin = points[cloud.corners[0]];
    cloud.corners[1] = furthest_from(points, count, origin, NULL);
    kerf_vec3 x = vec3_normalize(vec3_sub(points[cloud.corners[1]], origin));
    if (vec3_length_squared(x) < 0.5) x = vec3(1, 0, 0);
    cloud.corners[2] = furthest_from(points, count, origin, &x);
    /* Twice, since what is left of a point on the line is all rounding. */
    kerf_vec3 y = vec3_reject(vec3_normalize(vec3_reject(vec3_sub(points[cloud.corners[2]], origin), x)), x);
    y = vec3_length_squared(y) < 0.5 ? vec3_perpendicular(x) : vec3_normalize(y);
    cloud.axes = (mat3){x, y, vec3_cross(x, y)};

    kerf_bounds box = BOUNDS_EMPTY;
    double highest = -1;
    for (uint32_t i = 0; i < count; i++) {
        kerf_vec3 local = mat3_unapply(&cloud.axes, vec3_sub(points[i], origin));
        box = bounds_with(box, local);
        if (fabs(local.z) <= highest) continue;
        highest = fabs(local.z);
        cloud.corners[3] = i;
    }
    cloud.middle = bounds_center(box);
    cloud.size = vec3_sub(box.high, box.low);
    return cloud;
}

static inline int64_t height(const facet *f, const grid_point *p) {
    return f->x * p->x + f->y * p->y + f->z * p->z - f->offset;
}

static uint32_t add_facet(builder *b, uint32_t first, uint32_t second, uint32_t third) {
    uint32_t index = b->unused_count ? b->unused[--b->unused_count] : b->facet_count++;
    const grid_point *p = &b->points[first], *q = &b->points[second], *r = &b->points[third];
    int64_t ux = q->x - p->x, uy = q->y - p->y, uz = q->z - p->z, vx = r->x - p->x, vy = r->y - p->y, vz = r->z - p->z;
    facet *f = &b->facets[index];
    f->x = uy * vz - uz * vy;
    f->y = uz * vx - ux * vz;
    f->z = ux * vy - uy * vx;
    f->offset = f->x * p->x + f->y * p->y + f->z * p->z;
    f->corners[0] = first;
    f->corners[1] = second;
    f->corners[2] = third;

    f->gone = false;
    b->reach[index] = 0;
    return index;
}

/* Moves the orphans that are outside a facet to its list. */
static void claim_orphans(builder *b, uint32_t index) {
    facet *f = &b->facets[index];
    f->outside = KERF_NONE;
    if (!b->orphan_count) return;
    const facet plane = {.x = f->x, .y = f->y, .z = f->z, .offset = f->offset};
    uint32_t *orphans = b->orphans, *claimed = b->claimed, left = 0, taken = 0;
    double length = vec3_length(vec3((double)f->x, (double)f->y, (double)f->z));
    int64_t margin = (int64_t)(b->margin * length), greatest = 0; /* a point no higher than the margin is let go */
    /* Without a branch: whether a point is outside is a coin toss. */
    for (uint32_t i = 0, count = b->orphan_count; i < count; i++) {
        uint32_t point = orphans[i], outside = height(&plane, &b->points[point]) > margin;
        orphans[left] = claimed[taken] = point;
        taken += outside;
        left += 1 - outside;
    }
    b->orphan_count = left;
    if (!taken) return;
    uint32_t head = KERF_NONE, furthest = 0;
    for (uint32_t i = 0; i < taken; i++) {
        grid_point *p = &b->points[claimed[i]];
        int64_t above = height(&plane, p);
        p->next = head;
        head = claimed[i];
        furthest = above > greatest ? head : furthest;
        greatest = above > greatest ? above : greatest;
    }
    f->outside = head;
    f->furthest = furthest;
    b->reach[index] = (double)greatest / length;
}

static void round_points(builder *b, const kerf_cloud *cloud) {
    kerf_vec3 origin = cloud->points[cloud->corners[0]];
    kerf_vec3 scale = vec3(GRID / cloud->size.x, GRID / cloud->size.y, GRID / cloud->size.z);
    for (uint32_t i = 0; i < cloud->count; i++) {
        kerf_vec3 local = vec3_sub(mat3_unapply(&cloud->axes, vec3_sub(cloud->points[i], origin)), cloud->middle);
        kerf_vec3 positive = vec3_add(vec3_mul(local, scale), vec3_splat(GRID + 0.5));
        const int32_t shift = (int32_t)GRID;
        b->points[i] =
            (grid_point){(int32_t)positive.x - shift, (int32_t)positive.y - shift, (int32_t)positive.z - shift, 0};
        b->orphans[i] = i;
    }
    b->orphan_count = cloud->count;
}

static void start_tetrahedron(builder *b, const kerf_cloud *cloud) {
    static const uint8_t corners[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}};
    static const uint8_t neighbours[4][3] = {{3, 2, 1}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};
    const uint32_t *c = cloud->corners;
    bool above = b->points[c[3]].z > b->points[c[0]].z;
    const uint32_t order[4] = {c[0], above ? c[1] : c[2], above ? c[2] : c[1], c[3]};

    for (uint32_t i = 0; i < 4; i++) {
        add_facet(b, order[corners[i][0]], order[corners[i][1]], order[corners[i][2]]);
        for (size_t k = 0; k < 3; k++) b->facets[i].neighbours[k] = neighbours[i][k];
        claim_orphans(b, i);
    }
}

/* Removes the facets that a point sees, starting from one. Their points become the orphans. Returns the horizon's
 * length. */
static uint32_t remove_visible(builder *b, uint32_t start, const grid_point *eye) {
    b->orphan_count = 0;
    uint32_t edge_count = 0, at = b->unused_count;
    b->facets[start].gone = true;
    b->unused[b->unused_count++] = start;
    for (; at < b->unused_count; at++) {
        facet *f = &b->facets[b->unused[at]];
        b->reach[b->unused[at]] = 0;
        for (uint32_t point = f->outside; point != KERF_NONE; point = b->points[point].next) {
            b->orphans[b->orphan_count++] = point;
        }
        for (size_t k = 0; k < 3; k++) {
            facet *other = &b->facets[f->neighbours[k]];
            if (other->gone) continue;
            if (height(other, eye) > 0) {
                other->gone = true;
                b->unused[b->unused_count++] = f->neighbours[k];
            } else {
                b->horizon[edge_count++] = (horizon_edge){f->corners[k], f->corners[(k + 1) % 3], f->neighbours[k], 0};
            }
        }
    }
    return edge_count;
}

static void add_vertex(builder *b, uint32_t start) {
    uint32_t eye = b->facets[start].furthest;
    uint32_t edge_count = remove_visible(b, start, &b->points[eye]);
    for (horizon_edge *edge = b->horizon; edge < b->horizon + edge_count; edge++) {
        edge->made = add_facet(b, edge->from, edge->to, eye);
        b->facet_from[edge->from] = edge->made;
        b->facets[edge->made].neighbours[0] = edge->hidden;
        facet *hidden = &b->facets[edge->hidden];
        hidden->neighbours[(hidden->corners[1] == edge->to) + 2 * (hidden->corners[2] == edge->to)] = edge->made;
    }
    for (const horizon_edge *edge = b->horizon; edge < b->horizon + edge_count; edge++) {
        uint32_t next = b->facet_from[edge->to];
        b->facets[edge->made].neighbours[1] = next;
        b->facets[next].neighbours[2] = edge->made;
        claim_orphans(b, edge->made);
    }
}

static void add_furthest_vertices(builder *b, uint32_t max_vertices) {
    for (uint32_t vertices = 4; vertices < max_vertices; vertices++) {
        uint32_t best = 0;
        double furthest = 0;
        for (uint32_t i = 0; i < b->facet_count; i++) {
            best = b->reach[i] > furthest ? i : best;
            furthest = real_max(furthest, b->reach[i]);
        }
        if (furthest == 0) return;
        add_vertex(b, best);
    }
}

/* With no limit the order is free, and the search for the furthest can be saved. */
static void add_all_vertices(builder *b) {
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = 0, count = b->facet_count; i < count; i++) {
            if (b->reach[i] == 0) continue;
            add_vertex(b, i);
            grew = true;
        }
    }
}

static kerf_polytope collect(const builder *b, const kerf_cloud *cloud, kerf_arena *arena) {
    kerf_polytope polytope = {KERF_ARENA_NEW(arena, kerf_facet, b->facet_count), 0, 0};
    uint32_t *renamed = KERF_ARENA_NEW(arena, uint32_t, b->facet_count);
    for (uint32_t i = 0; i < b->facet_count; i++) renamed[i] = b->facets[i].gone ? KERF_NONE : polytope.facet_count++;
    kerf_vec3 step = vec3_scale(cloud->size, 1 / GRID);
    kerf_vec3 step_areas = vec3(step.y * step.z, step.z * step.x, step.x * step.y);
    for (uint32_t i = 0; i < b->facet_count; i++) {
        const facet *f = &b->facets[i];
        if (f->gone) continue;
        kerf_facet *out = &polytope.facets[renamed[i]];
        memcpy(out->corners, f->corners, sizeof f->corners);
        for (size_t k = 0; k < 3; k++) out->neighbours[k] = renamed[f->neighbours[k]];
        out->normal = mat3_apply(&cloud->axes, vec3_mul(vec3((double)f->x, (double)f->y, (double)f->z), step_areas));
        polytope.volume += (double)f->offset;
    }
    polytope.volume *= step.x * step_areas.x / 6;
    return polytope;
}

kerf_polytope kerf_quickhull(const kerf_cloud *cloud, uint32_t max_vertices, double tolerance, kerf_arena *arena) {
    size_t vertex_room = max_vertices < cloud->count ? max_vertices : cloud->count;
    builder b = {.margin = real_max(ROUNDING_STEPS, GRID * tolerance)};
    b.points = KERF_ARENA_NEW(arena, grid_point, cloud->count);
    b.orphans = KERF_ARENA_NEW(arena, uint32_t, cloud->count);
    b.claimed = KERF_ARENA_NEW(arena, uint32_t, cloud->count);
    b.facet_from = KERF_ARENA_NEW(arena, uint32_t, cloud->count);
    b.facets = KERF_ARENA_NEW(arena, facet, 2 * vertex_room);
    b.reach = KERF_ARENA_NEW(arena, double, 2 * vertex_room);
    b.unused = KERF_ARENA_NEW(arena, uint32_t, 2 * vertex_room);
    b.horizon = KERF_ARENA_NEW(arena, horizon_edge, vertex_room);
    round_points(&b, cloud);
    start_tetrahedron(&b, cloud);
    if (max_vertices < cloud->count) {
        add_furthest_vertices(&b, max_vertices);
    } else {
        add_all_vertices(&b);
    }
    return collect(&b, cloud, arena);
}
