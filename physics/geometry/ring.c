#include "geometry/ring.h"

#include <string.h>

enum {
    MAX_SEARCHES = 1024, /* for the least harmful corner of a ring that has no ear */
    BLOCKERS_PER_SQUARE = 4
};

static bool same_place(const kerf_ring_node *a, const kerf_ring_node *b) { return a->x == b->x && a->y == b->y; }

/* Whether the way from a node to a point starts inside the ring. */
static bool opens_towards(const kerf_ring_node *nodes, const kerf_ring_node *node, const kerf_ring_node *point) {
    const kerf_ring_node *before = &nodes[node->previous], *after = &nodes[node->next];
    bool left_of_last = ring_turn(before, node, point) >= 0, left_of_next = ring_turn(node, after, point) >= 0;
    if (same_place(before, after)) return true; /* the end of a slit */
    return ring_turn(before, node, after) > 0 ? left_of_last && left_of_next : left_of_last || left_of_next;
}

/* The nearest rising edge that a ray from a point along +x meets, or KERF_NONE. */
static uint32_t edge_to_the_right(const kerf_ring_node *nodes, uint32_t start, const kerf_ring_node *point) {
    uint32_t best = KERF_NONE, at = start;
    double nearest = 1e300;
    do {
        const kerf_ring_node *from = &nodes[at], *to = &nodes[from->next];
        if (from->y <= point->y && point->y <= to->y && from->y < to->y) {
            double distance = (double)ring_turn(from, to, point) / (to->y - from->y);
            if (distance >= -KERF_RING_SLACK && distance < nearest) {
                nearest = distance;
                best = at;
            }
        }
        at = from->next;
    } while (at != start);
    return best;
}

/* A node that a hole's rightmost point sees (Eberly, "Triangulation by Ear Clipping"): of those between the ray and
 * one end of the edge that it meets, the one nearest to the ray in angle. */
static uint32_t visible_node(const kerf_ring_node *nodes, uint32_t start, const kerf_ring_node *point) {
    uint32_t edge = edge_to_the_right(nodes, start, point);
    if (edge == KERF_NONE) return start;
    const kerf_ring_node *from = &nodes[edge], *to = &nodes[from->next];
    bool upper = to->y == point->y || (from->y != point->y && to->x > from->x);
    uint32_t best = upper ? from->next : edge, at = start;
    int64_t way = upper ? 1 : -1;
    do {
        const kerf_ring_node *node = &nodes[at];
        if (node->x >= point->x && way * (node->y - point->y) >= 0 && ring_turn(from, to, node) >= 0) {
            int64_t nearer_the_ray = way * ring_turn(point, node, &nodes[best]);
            bool better = nearer_the_ray > 0 || (nearer_the_ray == 0 && node->x <= nodes[best].x);
            if (better && opens_towards(nodes, node, point)) best = at;
        }
        at = node->next;
    } while (at != start);
    return best;
}

/* A hole may pass through its rightmost point more than once, and only one of those corners opens to the right. */
static uint32_t outer_corner(const kerf_ring_node *nodes, uint32_t rightmost) {
    kerf_ring_node beyond = {.x = nodes[rightmost].x + 1, .y = nodes[rightmost].y};
    for (uint32_t at = nodes[rightmost].next; at != rightmost; at = nodes[at].next) {
        if (same_place(&nodes[at], &nodes[rightmost]) && opens_towards(nodes, &nodes[at], &beyond)) return at;
    }
    return rightmost;
}

void kerf_ring_bridge(kerf_ring_node *nodes, uint32_t outer, uint32_t hole, uint32_t spare) {
    hole = outer_corner(nodes, hole);
    uint32_t shore = visible_node(nodes, outer, &nodes[hole]), hole_again = spare, shore_again = spare + 1;
    nodes[hole_again] = nodes[hole];
    nodes[shore_again] = nodes[shore];
    nodes[nodes[hole].previous].next = hole_again;
    nodes[nodes[shore].next].previous = shore_again;
    nodes[shore].next = hole;
    nodes[hole].previous = shore;
    nodes[hole_again].next = shore_again;
    nodes[shore_again].previous = hole_again;
}

/* Ears are taken in this order, each kind once none of the last is left. */
typedef enum ear_kind {
    STOUT_EAR, /* thicker than the slack, with no node within the slack of it */
    CLEAR_EAR, /* of any thickness, with no node within the slack of its two old edges */
    ANY_EAR
} ear_kind;

typedef struct clipper {
    kerf_ring_node *nodes; /* a copy; a clipped one's `next` is KERF_NONE */
    uint32_t count, left, any;
    ear_kind kind;

    /* The nodes that don't turn left, which alone can lie inside an ear, sorted into a grid of squares. */
    uint32_t *blockers, *square_starts;
    int32_t low_x, low_y, high_x, high_y;
    uint32_t columns, shift_x, shift_y;

    /* Nodes to try. One whose neighbour is clipped goes to the back, so that triangles grow evenly and a line
     * crosses few of them. */
    uint32_t *queue, *places;
    uint32_t head, tail;
} clipper;

static int64_t turn_at(const clipper *c, uint32_t node) {
    const kerf_ring_node *at = &c->nodes[node];
    return ring_turn(&c->nodes[at->previous], at, &c->nodes[at->next]);
}

/* The turn that a point makes with an edge when it is about the slack away from it. */
static int64_t slack_turn(const kerf_ring_node *from, const kerf_ring_node *to) {
    return (int64_t)KERF_RING_SLACK * (abs(to->x - from->x) + abs(to->y - from->y));
}

static int32_t least(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t greatest(int32_t a, int32_t b) { return a > b ? a : b; }

static uint32_t square_of(const clipper *c, int32_t x, int32_t y) {
    return ((uint32_t)(y - c->low_y) >> c->shift_y) * c->columns + ((uint32_t)(x - c->low_x) >> c->shift_x);
}

static void index_blockers(clipper *c, kerf_arena *scratch) {
    uint32_t *found = KERF_ARENA_NEW(scratch, uint32_t, c->count), count = 0;
    c->low_x = c->low_y = INT32_MAX;
    for (uint32_t i = 0; i < c->count; i++) {
        const kerf_ring_node *node = &c->nodes[i];
        if (turn_at(c, i) > slack_turn(&c->nodes[node->previous], &c->nodes[node->next])) continue;
        found[count++] = i;
        c->low_x = least(c->low_x, node->x);
        c->low_y = least(c->low_y, node->y);
        c->high_x = greatest(c->high_x, node->x);
        c->high_y = greatest(c->high_y, node->y);
    }
    if (!count) return;
    c->columns = 1;
    while (c->columns * c->columns * BLOCKERS_PER_SQUARE < count) c->columns *= 2;
    while ((uint32_t)(c->high_x - c->low_x) >> c->shift_x >= c->columns) c->shift_x++;
    while ((uint32_t)(c->high_y - c->low_y) >> c->shift_y >= c->columns) c->shift_y++;
    uint32_t squares = c->columns * c->columns;
    c->square_starts = KERF_ARENA_ZEROED(scratch, uint32_t, squares + 1);
    c->blockers = KERF_ARENA_NEW(scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++) c->square_starts[square_of(c, c->nodes[found[i]].x, c->nodes[found[i]].y)]++;
    for (size_t i = 0; i < squares; i++) c->square_starts[i + 1] += c->square_starts[i];
    for (size_t i = 0; i < count; i++) {
        c->blockers[--c->square_starts[square_of(c, c->nodes[found[i]].x, c->nodes[found[i]].y)]] = found[i];
    }
}

static bool is_blocked(const clipper *c, const kerf_ring_node *a, const kerf_ring_node *tip, const kerf_ring_node *b,
                       int64_t margin) {
    int32_t low_x = greatest(least(a->x, least(tip->x, b->x)) - KERF_RING_SLACK, c->low_x);
    int32_t low_y = greatest(least(a->y, least(tip->y, b->y)) - KERF_RING_SLACK, c->low_y);
    int32_t high_x = least(greatest(a->x, greatest(tip->x, b->x)) + KERF_RING_SLACK, c->high_x);
    int32_t high_y = least(greatest(a->y, greatest(tip->y, b->y)) + KERF_RING_SLACK, c->high_y);
    if (low_x > high_x || low_y > high_y) return false;
    int64_t before = c->kind == ANY_EAR ? 0 : slack_turn(a, tip), after = c->kind == ANY_EAR ? 0 : slack_turn(tip, b);
    uint32_t first = square_of(c, low_x, low_y), width = square_of(c, high_x, low_y) - first + 1;
    for (uint32_t last = square_of(c, low_x, high_y); first <= last; first += c->columns) {
        for (size_t i = c->square_starts[first]; i < c->square_starts[first + width]; i++) {
            const kerf_ring_node *p = &c->nodes[c->blockers[i]];
            bool inside =
                (ring_turn(b, a, p) >= -margin) & (ring_turn(a, tip, p) >= -before) & (ring_turn(tip, b, p) >= -after);
            if (!inside || p->next == KERF_NONE || p->x < low_x || p->x > high_x || p->y < low_y || p->y > high_y)
                continue;
            if (!same_place(p, a) && !same_place(p, tip) && !same_place(p, b)) return true;
        }
    }
    return false;
}

static bool is_ear(const clipper *c, uint32_t node) {
    const kerf_ring_node *tip = &c->nodes[node], *a = &c->nodes[tip->previous], *b = &c->nodes[tip->next];
    if (same_place(a, tip) || same_place(tip, b) || (c->kind == ANY_EAR && same_place(a, b))) return true;
    int64_t margin = c->kind == STOUT_EAR ? slack_turn(a, b) : 0;
    return ring_turn(a, tip, b) > margin && !(c->blockers && is_blocked(c, a, tip, b, margin));
}

static void enqueue(clipper *c, uint32_t node) {
    c->places[node] = c->tail;
    c->queue[c->tail++] = node;
}

static void enqueue_all(clipper *c) {
    c->head = c->tail = 0;
    for (uint32_t i = 0, node = c->any; i < c->left; i++, node = c->nodes[node].next) enqueue(c, node);
}

static void clip(clipper *c, uint32_t node, uint32_t face, kerf_mesh *mesh) {
    kerf_ring_node *tip = &c->nodes[node], *a = &c->nodes[tip->previous], *b = &c->nodes[tip->next];
    if (a->vertex != tip->vertex && tip->vertex != b->vertex && b->vertex != a->vertex) {
        mesh_add_triangle(mesh, a->vertex, tip->vertex, b->vertex, face);
    }
    a->next = tip->next;
    b->previous = tip->previous;
    enqueue(c, tip->previous);
    enqueue(c, tip->next);
    c->any = tip->next;
    tip->next = KERF_NONE;
    c->left--;
}

static void clip_ears(clipper *c, uint32_t face, kerf_mesh *mesh) {
    for (; c->head < c->tail && c->left > 2; c->head++) {
        uint32_t node = c->queue[c->head];
        if (c->places[node] == c->head && c->nodes[node].next != KERF_NONE && is_ear(c, node))
            clip(c, node, face, mesh);
    }
}

static uint32_t smallest_corner(const clipper *c) {
    uint32_t best = c->any;
    int64_t smallest = INT64_MAX;
    for (uint32_t i = 0, node = c->any; i < c->left; i++, node = c->nodes[node].next) {
        int64_t turn = turn_at(c, node), size = turn < 0 ? -turn : turn;
        if (size >= smallest) continue;
        smallest = size;
        best = node;
    }
    return best;
}

void kerf_ring_clip(const kerf_ring_node *nodes, uint32_t start, uint32_t face, kerf_mesh *mesh, kerf_arena *scratch) {
    clipper c = {.count = 1, .kind = STOUT_EAR};
    for (uint32_t at = nodes[start].next; at != start; at = nodes[at].next) c.count++;
    c.left = c.count;
    c.nodes = KERF_ARENA_NEW(scratch, kerf_ring_node, c.count);
    for (uint32_t i = 0, at = start; i < c.count; i++, at = nodes[at].next) {
        c.nodes[i] = nodes[at];
        c.nodes[i].previous = (i ? i : c.count) - 1;
        c.nodes[i].next = i + 1 < c.count ? i + 1 : 0;
    }
    c.places = KERF_ARENA_NEW(scratch, uint32_t, c.count);
    c.queue = KERF_ARENA_NEW(scratch, uint32_t, 3 * c.count);
    index_blockers(&c, scratch);

    /* Where a ring touches itself, clipping can make ears of far nodes, so each is tried again before giving up. */
    for (size_t searches = 0, tried_at = 0; c.left > 2;) {
        if (c.left != tried_at && searches < MAX_SEARCHES) {
            tried_at = c.left;
            enqueue_all(&c);
        } else if (c.kind != ANY_EAR) {
            c.kind++;
            enqueue_all(&c);
        } else {
            c.head = c.tail = 0;
            clip(&c, searches < MAX_SEARCHES ? smallest_corner(&c) : c.any, face, mesh);
        }
        searches++;
        clip_ears(&c, face, mesh);
    }
}
