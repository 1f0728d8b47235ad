#include "geometry/outline.h"

#include "base/sort.h"
#include "geometry/key_map.h"
#include "geometry/ring.h"

enum { MAX_NODES_IN_ONE_PLACE = 8 };

/* Where an outline touches itself, rounding may make it cross. These are tried in turn while its triangles overlap. */
typedef enum remedy { NO_REMEDY, BLUNT_CORNERS, SPIKES_FIRST, REMEDY_COUNT } remedy;

typedef struct loop {
    uint32_t rightmost;
    uint32_t outer; /* the loop that it is a hole in, or itself */
    uint32_t region;
    double area;
    int32_t low_x, low_y, high_x, high_y;
} loop;

/* Node i is the start of link i. */
typedef struct outline {
    kerf_ring_node *nodes;
    uint32_t node_count;
    uint32_t *loop_of;
    loop *loops;
    uint32_t loop_count;
} outline;

/* Leaves out the axis nearest to the normal, so that what is in line along an axis stays exactly so. */
static void project(outline *o, const kerf_vec3 *vertices, const kerf_link *links, kerf_vec3 normal) {
    kerf_vec3 size = vec3_abs(normal);
    int axis = size.x == vec3_largest(size) ? 0 : size.y == vec3_largest(size) ? 1 : 2;
    int u = (axis + (vec3_at(normal, axis) > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < o->node_count; i++) bounds = bounds_with(bounds, vertices[links[i].from]);
    double scale = (1 << KERF_RING_BITS) / real_max(bounds_longest(bounds), 1e-100);
    for (size_t i = 0; i < o->node_count; i++) {
        kerf_vec3 point = vec3_scale(vec3_sub(vertices[links[i].from], bounds.low), scale);
        o->nodes[i] = (kerf_ring_node){(int32_t)vec3_at(point, u), (int32_t)vec3_at(point, v), links[i].from, 0, 0};
    }
}

/* Ranks the ways on from a corner: 0 for left, 1 for straight, 2 for right, and 3 for back. */
static int bearing(const kerf_ring_node *from, const kerf_ring_node *corner, const kerf_ring_node *to) {
    int64_t turn = ring_turn(from, corner, to);
    if (turn) return turn > 0 ? 0 : 2;
    int64_t onwards = (int64_t)(corner->x - from->x) * (to->x - corner->x);
    return onwards + (int64_t)(corner->y - from->y) * (to->y - corner->y) > 0 ? 1 : 3;
}

static bool turns_further_left(const kerf_ring_node *from, const kerf_ring_node *corner, const kerf_ring_node *one,
                               const kerf_ring_node *other) {
    int own = bearing(from, corner, one), others = bearing(from, corner, other);
    return own != others ? own < others : ring_turn(corner, other, one) > 0;
}

/* Where several links leave a vertex, the sharpest left turn keeps apart the regions that only touch there. */
static void chain(outline *o, const kerf_link *links, kerf_arena *arena) {
    kerf_key_map firsts = key_map_make(o->node_count, arena);
    uint32_t *heads = KERF_ARENA_NEW(arena, uint32_t, o->node_count); /* by a vertex's first link */
    uint32_t *siblings = KERF_ARENA_NEW(arena, uint32_t, o->node_count);
    uint32_t *ends = KERF_ARENA_NEW(arena, uint32_t, o->node_count);
    for (uint32_t i = 0; i < o->node_count; i++) {
        uint32_t *first = key_map_at(&firsts, links[i].from);
        siblings[i] = *first == KERF_NONE ? KERF_NONE : heads[*first];
        if (*first == KERF_NONE) *first = i;
        heads[*first] = i;
    }
    for (uint32_t i = 0; i < o->node_count; i++) ends[i] = *key_map_at(&firsts, links[i].to);
    kerf_ring_node *nodes = o->nodes;
    for (uint32_t i = 0; i < o->node_count; i++) {
        uint32_t *best = &heads[ends[i]];
        for (uint32_t *way = &siblings[*best]; *way != KERF_NONE; way = &siblings[*way]) {
            if (turns_further_left(&nodes[i], &nodes[ends[i]], &nodes[ends[*way]], &nodes[ends[*best]])) best = way;
        }
        nodes[i].next = *best;
        nodes[*best].previous = i;
        *best = siblings[*best];
    }
}

static void find_loops(outline *o) {
    memset(o->loop_of, 0xff, o->node_count * sizeof *o->loop_of);
    for (uint32_t start = 0; start < o->node_count; start++) {
        if (o->loop_of[start] != KERF_NONE) continue;
        const kerf_ring_node *first = &o->nodes[start];
        loop l = {start, o->loop_count, 0, 0, first->x, first->y, first->x, first->y};
        for (uint32_t at = start; o->loop_of[at] == KERF_NONE; at = o->nodes[at].next) {
            const kerf_ring_node *node = &o->nodes[at];
            o->loop_of[at] = o->loop_count;
            l.area += (double)ring_turn(first, node, &o->nodes[node->next]);
            if (node->x > l.high_x) l.rightmost = at;
            l.low_x = node->x < l.low_x ? node->x : l.low_x;
            l.low_y = node->y < l.low_y ? node->y : l.low_y;
            l.high_x = node->x > l.high_x ? node->x : l.high_x;
            l.high_y = node->y > l.high_y ? node->y : l.high_y;
        }
        o->loops[o->loop_count++] = l;
    }
}

static bool surrounds(const outline *o, const loop *outer, const loop *hole) {
    if (hole->low_x < outer->low_x - KERF_RING_SLACK || hole->high_x > outer->high_x + KERF_RING_SLACK) return false;
    if (hole->low_y < outer->low_y - KERF_RING_SLACK || hole->high_y > outer->high_y + KERF_RING_SLACK) return false;
    /* The middle of an edge, since a corner may touch the loop. */
    const kerf_ring_node *corner = &o->nodes[hole->rightmost], *after = &o->nodes[corner->next];
    kerf_ring_node point = {.x = (corner->x + after->x) / 2, .y = (corner->y + after->y) / 2};
    int winding = 0;
    uint32_t at = outer->rightmost;
    do {
        const kerf_ring_node *from = &o->nodes[at], *to = &o->nodes[from->next];
        if (from->y <= point.y && to->y > point.y) winding += ring_turn(from, to, &point) >= 0;
        if (from->y > point.y && to->y <= point.y) winding -= ring_turn(from, to, &point) < 0;
        at = from->next;
    } while (at != outer->rightmost);
    return winding != 0;
}

static uint32_t smallest_around(const outline *o, const uint32_t *outers, size_t count, uint32_t hole) {
    uint32_t best = hole;
    double smallest = 1e300;
    for (size_t i = 0; i < count; i++) {
        const loop *outer = &o->loops[outers[i]];
        if (outer->area < -o->loops[hole].area || outer->area >= smallest) continue;
        if (!surrounds(o, outer, &o->loops[hole])) continue;
        smallest = outer->area;
        best = outers[i];
    }
    return best;
}

/* Bridges each hole to the smallest loop around it. A slit is a hole too. */
static void join_holes(outline *o, kerf_arena *arena) {
    kerf_keyed *holes = KERF_ARENA_NEW(arena, kerf_keyed, o->loop_count);
    uint32_t *outers = KERF_ARENA_NEW(arena, uint32_t, o->loop_count);
    size_t hole_count = 0, outer_count = 0;
    for (uint32_t i = 0; i < o->loop_count; i++) {
        if (o->loops[i].area > 0) outers[outer_count++] = i;
    }
    for (uint32_t i = 0; i < o->loop_count; i++) {
        loop *l = &o->loops[i];
        if (l->area <= 0) l->outer = smallest_around(o, outers, outer_count, i);
        if (l->outer != i) holes[hole_count++] = (kerf_keyed){pair_key(l->outer, ~(uint32_t)l->high_x), l->rightmost};
    }
    kerf_sort(holes, hole_count, arena);
    for (size_t first = 0, end = 0; first < hole_count; first = end) {
        uint64_t outer = holes[first].key >> 32;
        while (end < hole_count && holes[end].key >> 32 == outer) end++;
        kerf_ring_join_holes(o->nodes, o->loops[outer].rightmost, holes + first, end - first, o->node_count, arena);
        o->node_count += 2 * (uint32_t)(end - first);
    }
}

/* A hole in nothing comes of a surface that crosses itself. Its triangles face the other way. */
static void mirror(outline *o, const loop *l) {
    uint32_t at = l->rightmost;
    do {
        o->nodes[at].x = l->high_x - o->nodes[at].x;
        at = o->nodes[at].next;
    } while (at != l->rightmost);
}

/* The way from a node to the first one that is elsewhere, of unit length. */
static kerf_vec3 way_from(const kerf_ring_node *nodes, uint32_t node, bool onwards) {
    const kerf_ring_node *at = &nodes[node];
    for (int step = 0; step < MAX_NODES_IN_ONE_PLACE; step++) {
        at = &nodes[onwards ? at->next : at->previous];
        int32_t x = at->x - nodes[node].x, y = at->y - nodes[node].y;
        if (abs(x) + abs(y) > 4) return vec3_normalize(vec3(x, y, 0));
    }
    return VEC3_ZERO;
}

/* Draws each corner back into its own angle, so that loops which touch in different vertices no longer do. */
static void blunt_corners(outline *o, kerf_arena *arena) {
    kerf_ring_node *blunt = KERF_ARENA_NEW(arena, kerf_ring_node, 2 * (size_t)o->node_count);
    for (uint32_t i = 0; i < o->node_count; i++) {
        kerf_vec3 inwards = vec3_add(way_from(o->nodes, i, false), way_from(o->nodes, i, true));
        inwards = vec3_scale(inwards, KERF_RING_SLACK / real_max(vec3_length(inwards), 0.01));
        blunt[i] = o->nodes[i];
        blunt[i].x += (int32_t)inwards.x;
        blunt[i].y += (int32_t)inwards.y;
    }
    o->nodes = blunt;
}

/* `inverted` gets twice the area that faces the wrong way, in steps of the grid. */
static kerf_filling fill(kerf_vec3 *vertices, const kerf_link *links, uint32_t count, kerf_vec3 normal, remedy r,
                         double *inverted, kerf_arena *arena) {
    kerf_filling filling = {.mesh = kerf_mesh_reserve(0, 2 * (size_t)count, arena)};
    filling.mesh.vertices = vertices;
    filling.regions = KERF_ARENA_NEW(arena, uint32_t, count);
    outline o = {.nodes = KERF_ARENA_NEW(arena, kerf_ring_node, 2 * (size_t)count), .node_count = count};
    o.loop_of = filling.regions;
    o.loops = KERF_ARENA_NEW(arena, loop, count / 2);
    project(&o, vertices, links, normal);
    chain(&o, links, arena);
    if (r == BLUNT_CORNERS) blunt_corners(&o, arena);
    find_loops(&o);
    if (o.loop_count > 1) join_holes(&o, arena);
    *inverted = 0;
    for (uint32_t i = 0; i < o.loop_count; i++) {
        loop *l = &o.loops[i];
        if (l->outer != i) continue;
        l->region = filling.region_count++;
        if (l->area < 0) mirror(&o, l);
        *inverted += real_max(-l->area, 0) +
                     kerf_ring_clip(o.nodes, l->rightmost, r == SPIKES_FIRST, l->region, &filling.mesh, arena);
    }
    for (size_t i = 0; i < count; i++) filling.regions[i] = o.loops[o.loops[o.loop_of[i]].outer].region;
    return filling;
}

kerf_filling kerf_fill_outline(kerf_vec3 *vertices, const kerf_link *links, uint32_t count, kerf_vec3 normal,
                               kerf_arena *arena) {
    const double needles = (double)(4 * KERF_RING_SLACK) * (1 << KERF_RING_BITS);
    double least;
    kerf_filling best = fill(vertices, links, count, normal, NO_REMEDY, &least, arena);
    for (remedy r = BLUNT_CORNERS; r < REMEDY_COUNT && least > needles; r++) {
        double inverted;
        kerf_filling other = fill(vertices, links, count, normal, r, &inverted, arena);
        if (inverted >= least / 2) continue;
        best = other;
        least = inverted;
    }
    return best;
}
