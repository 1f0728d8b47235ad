#include "geometry/bvh.h"

#include "base/memory.h"
#include "math/base_lanes.h"

#define LEAF 0x80000000U

/* Below this depth, items are halved by their count, so that no input makes the tree deep. */
enum { MAX_SPATIAL_DEPTH = 48 };

enum { BRANCHES = 4 };

/* The boxes of its branches, laid out for lanes. A branch that it lacks has an empty one. */
typedef struct kerf_bvh_node {
    float low[3][BRANCHES], high[3][BRANCHES];
    uint32_t links[BRANCHES]; /* LEAF and an item; a node; or 0 for nothing */
} kerf_bvh_node;

typedef struct leaf {
    kerf_box box;
    uint32_t item;
} leaf;

static kerf_box relative_box(kerf_bounds bounds, kerf_vec3 origin) {
    const kerf_vec3 limit = {1e30, 1e30, 1e30};
    kerf_vec3 low = vec3_min(vec3_max(vec3_sub(bounds.low, origin), vec3_negate(limit)), limit);
    kerf_vec3 high = vec3_min(vec3_max(vec3_sub(bounds.high, origin), vec3_negate(limit)), limit);
    return box_from_bounds((kerf_bounds){low, high});
}

static inline kerf_vec3 twice_center(const leaf *one) {
    return vec3_add(vec3_widen(one->box.low), vec3_widen(one->box.high));
}

/* Moves the leaves on one side of the middle of their longest extent to the front, and counts them. */
static size_t partition(leaf *leaves, size_t count) {
    kerf_bounds centers = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) centers = bounds_with(centers, twice_center(&leaves[i]));
    kerf_vec3 half = bounds_half(centers);
    int axis = half.x == vec3_largest(half) ? 0 : half.y == vec3_largest(half) ? 1 : 2;
    double middle = vec3_at(bounds_center(centers), axis);
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        if (vec3_at(twice_center(&leaves[i]), axis) >= middle) continue;
        leaf moved = leaves[i];
        leaves[i] = leaves[front];
        leaves[front++] = moved;
    }
    return front;
}

typedef struct range {
    leaf *leaves;
    size_t count;
    int depth;
} range;

/* Halves the largest range until there are enough, keeping them in order. Returns how many. */
static size_t divide(range ranges[BRANCHES]) {
    size_t count = 1;
    for (; count < BRANCHES; count++) {
        size_t largest = 0;
        for (size_t k = 1; k < count; k++) largest = ranges[k].count > ranges[largest].count ? k : largest;
        range whole = ranges[largest];
        if (whole.count == 1) break;
        size_t front = whole.count > 2 && whole.depth < MAX_SPATIAL_DEPTH ? partition(whole.leaves, whole.count) : 0;
        if (front == 0 || front == whole.count) front = whole.count / 2;
        for (size_t k = count; k > largest + 1; k--) ranges[k] = ranges[k - 1];
        ranges[largest] = (range){whole.leaves, front, whole.depth + 1};
        ranges[largest + 1] = (range){whole.leaves + front, whole.count - front, whole.depth + 1};
    }
    return count;
}

/* Returns the box around it. */
static kerf_box add_node(kerf_bvh *bvh, range whole) {
    static const kerf_box nothing = {{HUGE_VALF, HUGE_VALF, HUGE_VALF}, {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};
    kerf_bvh_node *node = &bvh->nodes[bvh->node_count++];
    range ranges[BRANCHES] = {whole};
    size_t count = divide(ranges);
    kerf_box all = nothing;
    for (size_t k = 0; k < BRANCHES; k++) {
        node->links[k] = k >= count             ? 0
                         : ranges[k].count == 1 ? LEAF | ranges[k].leaves->item
                                                : (uint32_t)bvh->node_count;
        kerf_box box = k >= count ? nothing : ranges[k].count == 1 ? ranges[k].leaves->box : add_node(bvh, ranges[k]);
        const float low[3] = {box.low.x, box.low.y, box.low.z}, high[3] = {box.high.x, box.high.y, box.high.z};
        for (size_t axis = 0; axis < 3; axis++) {
            node->low[axis][k] = low[axis];
            node->high[axis][k] = high[axis];
        }
        all = box_union(all, box);
    }
    return all;
}

/* Into room for as many nodes as there are items. */
static kerf_bvh build(const kerf_bounds *items, size_t count, kerf_bvh_node *nodes, kerf_arena *scratch) {
    kerf_bounds all = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) all = bounds_union(all, items[i]);
    kerf_bvh bvh = {nodes, 0, bounds_center(all)};
    leaf *leaves = KERF_ARENA_NEW(scratch, leaf, count);
    for (size_t i = 0; i < count; i++) leaves[i] = (leaf){relative_box(items[i], bvh.origin), (uint32_t)i};
    add_node(&bvh, (range){leaves, count, 0});
    return bvh;
}

kerf_bvh kerf_bvh_build(const kerf_bounds *items, size_t count, kerf_arena *scratch) {
    if (!count) return (kerf_bvh){0};
    kerf_bvh bvh = build(items, count, kerf_reallocate(NULL, count, sizeof *bvh.nodes), scratch);
    bvh.nodes = kerf_reallocate(bvh.nodes, bvh.node_count, sizeof *bvh.nodes);
    return bvh;
}

kerf_bvh kerf_bvh_build_in(const kerf_bounds *items, size_t count, kerf_arena *arena) {
    return count ? build(items, count, KERF_ARENA_NEW(arena, kerf_bvh_node, count), arena) : (kerf_bvh){0};
}

void kerf_bvh_free(kerf_bvh *bvh) {
    free(bvh->nodes);
    *bvh = (kerf_bvh){0};
}

typedef struct query {
    const kerf_bvh_node *nodes;
    lanes low[3], high[3];
    kerf_indices *found;
} query;

static void query_node(const query *q, const kerf_bvh_node *node) {
    unsigned missed = 0;
    for (size_t k = 0; k < BRANCHES; k += LANE_COUNT)
        for (size_t axis = 0; axis < 3; axis++)
            missed |= (lanes_below(q->high[axis], lanes_load(&node->low[axis][k])) |
                       lanes_below(lanes_load(&node->high[axis][k]), q->low[axis]))
                      << k;
    for (unsigned met = ~missed & ((1U << BRANCHES) - 1); met; met &= met - 1) {
        uint32_t link = node->links[__builtin_ctz(met)];
        if (link & LEAF)
            kerf_array_push(*q->found, link & ~LEAF);
        else if (link)
            query_node(q, &q->nodes[link]);
    }
}

void kerf_bvh_query(const kerf_bvh *bvh, kerf_bounds bounds, kerf_indices *found) {
    if (!bvh->node_count) return;
    kerf_box box = relative_box(bounds, bvh->origin);
    query q = {bvh->nodes,
               {lanes_splat(box.low.x), lanes_splat(box.low.y), lanes_splat(box.low.z)},
               {lanes_splat(box.high.x), lanes_splat(box.high.y), lanes_splat(box.high.z)},
               found};
    query_node(&q, bvh->nodes);
}

static double entry_of(const kerf_bvh *bvh, const kerf_beam *beam, const kerf_bvh_node *node, size_t k) {
    kerf_vec3 low = vec3(node->low[0][k], node->low[1][k], node->low[2][k]),
              high = vec3(node->high[0][k], node->high[1][k], node->high[2][k]);
    return beam_entry(beam, (kerf_bounds){vec3_add(low, bvh->origin), vec3_add(high, bvh->origin)});
}

static void trace(const kerf_bvh *bvh, const kerf_bvh_node *node, const kerf_beam *beam, kerf_beam_visit *visit,
                  void *context) {
    double entries[BRANCHES];
    uint32_t links[BRANCHES];
    size_t count = 0;
    for (size_t k = 0; k < BRANCHES && node->links[k]; k++) {
        double entry = entry_of(bvh, beam, node, k);
        if (!(entry <= beam->length)) continue;
        size_t at = count++;
        for (; at && entries[at - 1] > entry; at--) {
            entries[at] = entries[at - 1];
            links[at] = links[at - 1];
        }
        entries[at] = entry;
        links[at] = node->links[k];
    }
    for (size_t k = 0; k < count && entries[k] <= beam->length; k++) {
        if (links[k] & LEAF)
            visit(context, links[k] & ~LEAF);
        else
            trace(bvh, &bvh->nodes[links[k]], beam, visit, context);
    }
}

void kerf_bvh_trace(const kerf_bvh *bvh, const kerf_beam *beam, kerf_beam_visit *visit, void *context) {
    if (bvh->node_count) trace(bvh, bvh->nodes, beam, visit, context);
}
