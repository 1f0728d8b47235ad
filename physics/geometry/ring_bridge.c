/* Joins holes to the ring around them (Eberly, "Triangulation by Ear Clipping"). */
#include "geometry/ring.h"

typedef struct strip_entry {
    uint32_t node, older;
} strip_entry;

/* The ring's edges by the horizontal strips that they pass through, so that a hole need not search them all. An entry
 * names an edge by its first node; it does no harm if a bridge has since moved that edge. */
typedef struct bridger {
    kerf_ring_node *nodes;
    uint32_t *newest; /* for each strip */
    KERF_ARRAY(strip_entry) entries;
    uint32_t shift;
} bridger;

static uint32_t strip_of(const bridger *b, int32_t y) { return (uint32_t)y >> b->shift; }

static void enter_edge(bridger *b, uint32_t node) {
    int32_t from = b->nodes[node].y, to = b->nodes[b->nodes[node].next].y;
    /* A ray only meets rising edges; of the others, just the node counts. */
    for (uint32_t strip = strip_of(b, from); strip <= strip_of(b, to > from ? to : from); strip++) {
        kerf_array_push(b->entries, (strip_entry){node, b->newest[strip]});
        b->newest[strip] = (uint32_t)b->entries.count - 1;
    }
}

static void enter_ring(bridger *b, uint32_t start) {
    enter_edge(b, start);
    for (uint32_t at = b->nodes[start].next; at != start; at = b->nodes[at].next) enter_edge(b, at);
}

/* Whether the way from a node to a point starts inside the ring. */
static bool opens_towards(const kerf_ring_node *nodes, const kerf_ring_node *node, const kerf_ring_node *point) {
    const kerf_ring_node *before = &nodes[node->previous], *after = &nodes[node->next];
    if (ring_same_place(before, after)) return true; /* the end of a slit */
    bool left_of_last = ring_turn(before, node, point) >= 0, left_of_next = ring_turn(node, after, point) >= 0;
    return ring_turn(before, node, after) > 0 ? left_of_last && left_of_next : left_of_last || left_of_next;
}

/* The nearest rising edge that a ray from a point along +x meets, or KERF_NONE. */
static uint32_t edge_to_the_right(const bridger *b, const kerf_ring_node *point) {
    uint32_t best = KERF_NONE;
    double nearest = 1e300;
    for (uint32_t at = b->newest[strip_of(b, point->y)]; at != KERF_NONE; at = b->entries.items[at].older) {
        const kerf_ring_node *from = &b->nodes[b->entries.items[at].node], *to = &b->nodes[from->next];
        if (from->y > point->y || point->y > to->y || from->y == to->y) continue;
        double distance = (double)ring_turn(from, to, point) / (to->y - from->y);
        if (distance < -KERF_RING_SLACK || distance >= nearest) continue;
        nearest = distance;
        best = b->entries.items[at].node;
    }
    return best;
}

/* A node that a point sees: of those between its ray and one end of the edge that the ray meets, the one nearest to the
 * ray in angle. */
static uint32_t visible_node(const bridger *b, uint32_t edge, const kerf_ring_node *point) {
    const kerf_ring_node *nodes = b->nodes, *from = &nodes[edge], *to = &nodes[from->next];
    bool upper = to->y == point->y || (from->y != point->y && to->x > from->x);
    uint32_t best = upper ? from->next : edge, last = strip_of(b, upper ? to->y : point->y);
    int64_t way = upper ? 1 : -1;
    for (uint32_t strip = strip_of(b, upper ? point->y : from->y); strip <= last; strip++) {
        for (uint32_t at = b->newest[strip]; at != KERF_NONE; at = b->entries.items[at].older) {
            const kerf_ring_node *node = &nodes[b->entries.items[at].node];
            if (node->x < point->x || way * (node->y - point->y) < 0 || ring_turn(from, to, node) < 0) continue;
            int64_t nearer_the_ray = way * ring_turn(point, node, &nodes[best]);
            bool better = nearer_the_ray > 0 || (nearer_the_ray == 0 && node->x <= nodes[best].x);
            if (better && opens_towards(nodes, node, point)) best = b->entries.items[at].node;
        }
    }
    return best;
}

/* A hole may pass through its rightmost point more than once, and only one of those corners opens to the right. */
static uint32_t outer_corner(const kerf_ring_node *nodes, uint32_t rightmost) {
    kerf_ring_node beyond = {.x = nodes[rightmost].x + 1, .y = nodes[rightmost].y};
    for (uint32_t at = nodes[rightmost].next; at != rightmost; at = nodes[at].next) {
        if (ring_same_place(&nodes[at], &nodes[rightmost]) && opens_towards(nodes, &nodes[at], &beyond)) return at;
    }
    return rightmost;
}

static void bridge(bridger *b, uint32_t shore, uint32_t hole, uint32_t spare) {
    kerf_ring_node *nodes = b->nodes;
    uint32_t hole_again = spare, shore_again = spare + 1;
    enter_ring(b, hole);
    nodes[hole_again] = nodes[hole];
    nodes[shore_again] = nodes[shore];
    nodes[nodes[hole].previous].next = hole_again;
    nodes[nodes[shore].next].previous = shore_again;
    nodes[shore].next = hole;
    nodes[hole].previous = shore;
    nodes[hole_again].next = shore_again;
    nodes[shore_again].previous = hole_again;
    enter_edge(b, shore);
    enter_edge(b, hole_again);
    enter_edge(b, shore_again);
}

void kerf_ring_join_holes(kerf_ring_node *nodes, uint32_t outer, const kerf_keyed *holes, size_t count, uint32_t spare,
                          kerf_arena *scratch) {
    bridger b = {.nodes = nodes, .shift = KERF_RING_BITS};
    for (size_t served = 1; served < count && b.shift > KERF_RING_BITS - 10; served *= 3) b.shift--;
    size_t strip_count = ((size_t)1 << (KERF_RING_BITS - b.shift)) + 1;
    b.newest = memset(KERF_ARENA_NEW(scratch, uint32_t, strip_count), 0xff, strip_count * sizeof *b.newest);
    kerf_array_reserve(b.entries, 8 * count + 1);
    enter_ring(&b, outer);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t hole = outer_corner(nodes, holes[i].index), edge = edge_to_the_right(&b, &nodes[hole]);
        bridge(&b, edge == KERF_NONE ? outer : visible_node(&b, edge, &nodes[hole]), hole, spare + 2 * i);
    }
    kerf_array_free(b.entries);
}
