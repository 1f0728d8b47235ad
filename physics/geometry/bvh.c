#include "geometry/bvh.h"

#include "base/memory.h"

#define LEAF 0x80000000U

/* Below this depth, items are halved by their count, so that no input makes the tree deep. */
enum { MAX_SPATIAL_DEPTH = 48 };

/* Nodes are stored depth first, so a branch's first child follows it. */
typedef struct kerf_bvh_node {
    kerf_box box;
    uint32_t link; /* LEAF and an item, or the node after all of a branch's descendants */
} kerf_bvh_node;

static kerf_box relative_box(kerf_bounds bounds, kerf_vec3 origin) {
    const kerf_vec3 limit = {1e30, 1e30, 1e30};
    kerf_vec3 low = vec3_min(vec3_max(vec3_sub(bounds.low, origin), vec3_negate(limit)), limit);
    kerf_vec3 high = vec3_min(vec3_max(vec3_sub(bounds.high, origin), vec3_negate(limit)), limit);
    return box_from_bounds((kerf_bounds){low, high});
}

static inline kerf_vec3 twice_center(const kerf_bvh_node *leaf) {
    return vec3_add(vec3_widen(leaf->box.low), vec3_widen(leaf->box.high));
}

/* Moves the leaves on one side of the middle of their longest extent to the front, and counts them. */
static size_t partition(kerf_bvh_node *leaves, size_t count) {
    kerf_bounds centers = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) centers = bounds_with(centers, twice_center(&leaves[i]));
    kerf_vec3 half = bounds_half(centers);
    int axis = half.x == vec3_largest(half) ? 0 : half.y == vec3_largest(half) ? 1 : 2;
    double middle = vec3_at(bounds_center(centers), axis);
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        if (vec3_at(twice_center(&leaves[i]), axis) >= middle) continue;
        kerf_bvh_node leaf = leaves[i];
        leaves[i] = leaves[front];
        leaves[front++] = leaf;
    }
    return front;
}

static void add_subtree(kerf_bvh *bvh, kerf_bvh_node *leaves, size_t count, int depth) {
    kerf_bvh_node *node = &bvh->nodes[bvh->node_count++];
    if (count == 1) {
        *node = *leaves;
        return;
    }
    size_t front = count > 2 && depth < MAX_SPATIAL_DEPTH ? partition(leaves, count) : 0;
    if (front == 0 || front == count) front = count / 2;
    add_subtree(bvh, leaves, front, depth + 1);
    const kerf_bvh_node *second = &bvh->nodes[bvh->node_count];
    add_subtree(bvh, leaves + front, count - front, depth + 1);
    *node = (kerf_bvh_node){box_union(node[1].box, second->box), (uint32_t)bvh->node_count};
}

kerf_bvh kerf_bvh_build(const kerf_bounds *items, size_t count, kerf_arena *scratch) {
    if (!count) return (kerf_bvh){0};
    kerf_bounds all = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) all = bounds_union(all, items[i]);
    kerf_bvh bvh = {KERF_NEW(kerf_bvh_node, 2 * count - 1), 0, bounds_center(all)};
    kerf_bvh_node *leaves = KERF_ARENA_NEW(scratch, kerf_bvh_node, count);
    for (size_t i = 0; i < count; i++) {
        leaves[i] = (kerf_bvh_node){relative_box(items[i], bvh.origin), LEAF | (uint32_t)i};
    }
    add_subtree(&bvh, leaves, count, 0);
    return bvh;
}

void kerf_bvh_free(kerf_bvh *bvh) {
    free(bvh->nodes);
    *bvh = (kerf_bvh){0};
}

void kerf_bvh_query(const kerf_bvh *bvh, kerf_bounds bounds, kerf_indices *found) {
    kerf_box box = relative_box(bounds, bvh->origin);
    for (size_t at = 0; at < bvh->node_count;) {
        const kerf_bvh_node *node = &bvh->nodes[at++];
        bool overlaps = box_overlap(&node->box, &box);
        if (node->link & LEAF) {
            if (overlaps) kerf_array_push(*found, node->link & ~LEAF);
        } else if (!overlaps) {
            at = node->link;
        }
    }
}

static double entry_of(const kerf_bvh *bvh, const kerf_beam *beam, uint32_t node) {
    kerf_bounds box = box_bounds(bvh->nodes[node].box);
    return beam_entry(beam, (kerf_bounds){vec3_add(box.low, bvh->origin), vec3_add(box.high, bvh->origin)});
}

static void trace(const kerf_bvh *bvh, uint32_t node, const kerf_beam *beam, kerf_beam_visit *visit, void *context) {
    if (bvh->nodes[node].link & LEAF) {
        visit(context, bvh->nodes[node].link & ~LEAF);
        return;
    }
    uint32_t link = bvh->nodes[node + 1].link, children[2] = {node + 1, link & LEAF ? node + 2 : link};
    double entries[2] = {entry_of(bvh, beam, children[0]), entry_of(bvh, beam, children[1])};
    size_t nearer = entries[1] < entries[0];
    if (entries[nearer] <= beam->length) trace(bvh, children[nearer], beam, visit, context);
    if (entries[1 - nearer] <= beam->length) trace(bvh, children[1 - nearer], beam, visit, context);
}

void kerf_bvh_trace(const kerf_bvh *bvh, const kerf_beam *beam, kerf_beam_visit *visit, void *context) {
    if (bvh->node_count && entry_of(bvh, beam, 0) <= beam->length) trace(bvh, 0, beam, visit, context);
}
