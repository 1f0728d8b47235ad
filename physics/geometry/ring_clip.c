/* Ear clipping (Meisters, 1975), with exact turns. */
#include "geometry/ring.h"

enum {
    BLOCKERS_PER_LEAF = 8,
    /* A ring that crosses itself runs out of ears again and again. Searches for the least harm stop after visiting
     * this many nodes. */
    SEARCH_BUDGET = 20000,
    SEARCH_BUDGET_PER_NODE = 8,
    /* The tree is no help in a tangle. After this many visits to it for each node, any corner that turns left is
       clipped. */
    VISITS_PER_NODE = 1024
};

/* Ears are taken in this order, each kind once none of the last is left. */
typedef enum ear_kind {
    SPIKE,     /* where the ring turns back on itself; rounding alone says whether its two edges cross */
    STOUT_EAR, /* thicker than the slack, with no node within the slack of it */
    CLEAR_EAR, /* of any thickness, with no node within the slack of its two old edges */
    ANY_EAR
} ear_kind;

typedef struct rectangle {
    int32_t low_x, low_y, high_x, high_y;
} rectangle;

typedef struct clipper {
    kerf_ring_node *nodes; /* a copy; a clipped one's `next` is KERF_NONE */
    uint32_t count, left, any;
    ear_kind kind;
    double inverted;

    /* The nodes that don't turn left, which alone can lie inside an ear. They are in the ring's order, so runs of them
     * lie close together; a complete binary tree, with its root at 1, bounds those runs. */
    uint32_t *blockers, blocker_count;
    rectangle *tree;
    uint32_t first_leaf;
    uint64_t visits;

    /* Nodes to try. One whose neighbour is clipped goes to the back, so that triangles grow evenly and a line
     * crosses few of them. */
    uint32_t *queue, *places;
    uint32_t head, tail;
} clipper;

/* An ear's edges, each as the points with a x + b y >= c. */
typedef struct ear {
    const kerf_ring_node *corners[3];
    int64_t a[3], b[3], c[3];
    rectangle bounds;
} ear;

static int64_t turn_at(const clipper *c, uint32_t node) {
    const kerf_ring_node *at = &c->nodes[node];
    return ring_turn(&c->nodes[at->previous], at, &c->nodes[at->next]);
}

/* The turn that a point makes with an edge when it is about the slack away from it. */
static int64_t slack_turn(const kerf_ring_node *from, const kerf_ring_node *to) {
    return (int64_t)KERF_RING_SLACK * (abs(to->x - from->x) + abs(to->y - from->y));
}

static bool is_spike(const kerf_ring_node *a, const kerf_ring_node *tip, const kerf_ring_node *b) {
    int64_t back = (int64_t)(a->x - tip->x) * (b->x - tip->x) + (int64_t)(a->y - tip->y) * (b->y - tip->y);
    return back > 0 && llabs(ring_turn(a, tip, b)) <= (slack_turn(a, tip) + slack_turn(tip, b)) / 64;
}

static rectangle around(const kerf_ring_node *node, int32_t margin) {
    return (rectangle){node->x - margin, node->y - margin, node->x + margin, node->y + margin};
}

static rectangle united(rectangle a, rectangle b) {
    return (rectangle){a.low_x < b.low_x ? a.low_x : b.low_x, a.low_y < b.low_y ? a.low_y : b.low_y,
                       a.high_x > b.high_x ? a.high_x : b.high_x, a.high_y > b.high_y ? a.high_y : b.high_y};
}

static bool overlap(const rectangle *a, const rectangle *b) {
    return (a->low_x <= b->high_x) & (b->low_x <= a->high_x) & (a->low_y <= b->high_y) & (b->low_y <= a->high_y);
}

static void index_blockers(clipper *c, kerf_arena *scratch) {
    c->blockers = KERF_ARENA_NEW(scratch, uint32_t, c->count);
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->nodes[i].next == KERF_NONE) continue;
        c->blockers[c->blocker_count] = i;
        const kerf_ring_node *tip = &c->nodes[i], *a = &c->nodes[tip->previous], *b = &c->nodes[tip->next];
        c->blocker_count += ring_turn(a, tip, b) <= slack_turn(a, b);
    }
    c->first_leaf = 1;
    while (c->first_leaf * BLOCKERS_PER_LEAF < c->blocker_count) c->first_leaf *= 2;
    c->tree = KERF_ARENA_NEW(scratch, rectangle, 2 * c->first_leaf);
    rectangle *leaves = c->tree + c->first_leaf;
    for (size_t i = 0; i < c->first_leaf; i++) leaves[i] = (rectangle){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < c->blocker_count; i++) {
        leaves[i / BLOCKERS_PER_LEAF] = united(leaves[i / BLOCKERS_PER_LEAF], around(&c->nodes[c->blockers[i]], 0));
    }
    for (size_t i = c->first_leaf - 1; i; i--) c->tree[i] = united(c->tree[2 * i], c->tree[2 * i + 1]);
}

static inline bool ear_meets(const ear *e, const rectangle *r) {
    if (!overlap(&e->bounds, r)) return false;
    bool meets = true;
    for (size_t k = 0; k < 3; k++) {
        meets &=
            e->a[k] * (e->a[k] > 0 ? r->high_x : r->low_x) + e->b[k] * (e->b[k] > 0 ? r->high_y : r->low_y) >= e->c[k];
    }
    return meets;
}

static bool is_blocked(clipper *c, const ear *e, size_t branch) {
    c->visits++;
    if (!ear_meets(e, &c->tree[branch])) return false;
    if (branch < c->first_leaf) return is_blocked(c, e, 2 * branch) || is_blocked(c, e, 2 * branch + 1);
    size_t first = (branch - c->first_leaf) * BLOCKERS_PER_LEAF;
    for (size_t i = first; i < first + BLOCKERS_PER_LEAF && i < c->blocker_count; i++) {
        const kerf_ring_node *p = &c->nodes[c->blockers[i]];
        bool inside = p->next != KERF_NONE;
        for (size_t k = 0; k < 3; k++) {
            inside &= (e->a[k] * p->x + e->b[k] * p->y >= e->c[k]) & !ring_same_place(p, e->corners[k]);
        }
        rectangle point = around(p, 0);
        if (inside && overlap(&e->bounds, &point)) return true;
    }
    return false;
}

static bool is_ear(clipper *c, uint32_t node) {
    const kerf_ring_node *tip = &c->nodes[node], *a = &c->nodes[tip->previous], *b = &c->nodes[tip->next];
    if (ring_same_place(a, tip) || ring_same_place(tip, b) || (c->kind == ANY_EAR && ring_same_place(a, b)))
        return true;
    if (c->kind == SPIKE) return is_spike(a, tip, b);
    if (ring_turn(a, tip, b) <= (c->kind == STOUT_EAR ? slack_turn(a, b) : 0)) return false;
    if (!c->blocker_count || c->visits > (uint64_t)VISITS_PER_NODE * c->count) return true;
    ear e = {.corners = {a, tip, b}, .bounds = around(tip, KERF_RING_SLACK)};
    for (size_t k = 0; k < 3; k++) {
        const kerf_ring_node *from = e.corners[k], *to = e.corners[(k + 1) % 3];
        bool slack = c->kind == STOUT_EAR || (c->kind == CLEAR_EAR && k < 2);
        e.a[k] = from->y - to->y;
        e.b[k] = to->x - from->x;
        e.c[k] = e.a[k] * from->x + e.b[k] * from->y - (slack ? slack_turn(from, to) : 0);
        e.bounds = united(e.bounds, around(from, KERF_RING_SLACK));
    }
    return !is_blocked(c, &e, 1);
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

double kerf_ring_clip(const kerf_ring_node *nodes, uint32_t start, bool spikes_first, uint32_t face, kerf_mesh *mesh,
                      kerf_arena *scratch) {
    clipper c = {.count = 1, .kind = SPIKE};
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
    if (spikes_first) enqueue_all(&c);
    clip_ears(&c, face, mesh);
    c.kind = STOUT_EAR;
    index_blockers(&c, scratch);

    /* Where a ring touches itself, clipping can make ears of far nodes, so each is tried again before giving up. */
    size_t budget = SEARCH_BUDGET + SEARCH_BUDGET_PER_NODE * (size_t)c.count;
    for (size_t spent = 0, tried_at = 0; c.left > 2;) {
        if (c.left != tried_at && spent < budget) {
            tried_at = c.left;
            enqueue_all(&c);
        } else if (c.kind != ANY_EAR) {
            c.kind++;
            enqueue_all(&c);
        } else {
            c.head = c.tail = 0;
            uint32_t node = spent < budget ? smallest_corner(&c) : c.any;
            c.inverted += real_max(-(double)turn_at(&c, node), 0);
            clip(&c, node, face, mesh);
        }
        if (spent < budget) spent += c.left;
        clip_ears(&c, face, mesh);
    }
    return c.inverted;
}
