#include "collision/box_tree.h"

#include <assert.h>

enum {
    MAX_HEIGHT = 192,
    MAX_IMBALANCE = 3,    /* between two siblings' heights, before a rotation */
    MAX_SPLIT_DEPTH = 40, /* below it a rebuild splits by count, so that clustered boxes stay within the height */
    REBUILD_SHARE = 8     /* going over the whole tree pays once one leaf in this many moves */
};

#define MOST_SPRAWL 1.1 /* by which its branches may grow before it is built anew */

static float surface(kerf_box box) {
    float x = box.high.x - box.low.x, y = box.high.y - box.low.y, z = box.high.z - box.low.z;
    return x * y + y * z + z * x;
}

static uint32_t take_node(kerf_box_tree *tree) {
    if (tree->spare.count) return tree->spare.items[--tree->spare.count];
    kerf_array_push(tree->nodes, (kerf_box_node){0});
    return (uint32_t)tree->nodes.count - 1;
}

static void join(kerf_box_node *nodes, uint32_t parent, uint32_t left, uint32_t right) {
    kerf_box_node *node = &nodes[parent];
    node->box = box_union(nodes[left].box, nodes[right].box);
    node->children[0] = left;
    node->children[1] = right;
    node->height = 1 + (nodes[left].height > nodes[right].height ? nodes[left].height : nodes[right].height);
    nodes[left].parent = nodes[right].parent = parent;
}

static void replace_child(kerf_box_tree *tree, uint32_t parent, uint32_t old, uint32_t with) {
    kerf_box_node *nodes = tree->nodes.items;
    nodes[with].parent = parent;
    if (parent == KERF_NONE)
        tree->root = with;
    else
        nodes[parent].children[nodes[parent].children[1] == old] = with;
}

/* Refits a node and all above it. Where one child has grown much taller, its taller half trades places with the other.
 */
static void refit_upwards(kerf_box_tree *tree, uint32_t index) {
    kerf_box_node *nodes = tree->nodes.items;
    for (; index != KERF_NONE; index = nodes[index].parent) {
        const uint32_t *children = nodes[index].children;
        size_t side = nodes[children[1]].height > nodes[children[0]].height;
        uint32_t tall = children[side], low = children[1 - side];
        if (nodes[tall].height > nodes[low].height + MAX_IMBALANCE) {
            const uint32_t *halves = nodes[tall].children;
            size_t half = nodes[halves[1]].height > nodes[halves[0]].height;
            uint32_t raised = halves[half];
            join(nodes, tall, halves[1 - half], low);
            low = raised;
        }
        join(nodes, index, tall, low);
    }
}

/* Walks down while that promises to add less surface than pairing with the node itself. */
static uint32_t find_sibling(const kerf_box_tree *tree, kerf_box box) {
    const kerf_box_node *nodes = tree->nodes.items;
    uint32_t index = tree->root;
    while (nodes[index].height) {
        float costs[2];
        for (size_t k = 0; k < 2; k++) {
            const kerf_box_node *child = &nodes[nodes[index].children[k]];
            costs[k] = surface(box_union(child->box, box)) - (child->height ? surface(child->box) : 0);
        }
        bool shallow = nodes[index].height <= MAX_IMBALANCE;
        if (shallow && surface(nodes[index].box) < float_min(costs[0], costs[1])) break;
        index = nodes[index].children[costs[1] < costs[0]];
    }
    return index;
}

static void attach(kerf_box_tree *tree, uint32_t leaf) {
    if (!tree->leaf_count++) {
        replace_child(tree, KERF_NONE, KERF_NONE, leaf);
        return;
    }
    uint32_t parent = take_node(tree), sibling = find_sibling(tree, tree->nodes.items[leaf].box);
    replace_child(tree, tree->nodes.items[sibling].parent, sibling, parent);
    join(tree->nodes.items, parent, sibling, leaf);
    refit_upwards(tree, parent);
}

static void detach(kerf_box_tree *tree, uint32_t leaf) {
    if (!--tree->leaf_count) return;
    const kerf_box_node *nodes = tree->nodes.items;
    uint32_t parent = nodes[leaf].parent, above = nodes[parent].parent;
    replace_child(tree, above, parent, nodes[parent].children[nodes[parent].children[0] == leaf]);
    kerf_array_push(tree->spare, parent);
    refit_upwards(tree, above);
}

uint32_t kerf_box_tree_insert(kerf_box_tree *tree, kerf_box box, uint32_t item) {
    uint32_t leaf = take_node(tree);
    tree->nodes.items[leaf] = (kerf_box_node){.box = box, .children = {KERF_NONE, item}};
    attach(tree, leaf);
    return leaf;
}

void kerf_box_tree_remove(kerf_box_tree *tree, uint32_t leaf) {
    detach(tree, leaf);
    kerf_array_push(tree->spare, leaf);
}

typedef struct spot {
    float place[3]; /* twice the box's centre */
    uint32_t leaf;
} spot;

/* Parts the spots at the middle of their longest extent, and returns how many come first. */
static size_t partition(spot *spots, size_t count) {
    float low[3], high[3];
    for (size_t k = 0; k < 3; k++) low[k] = high[k] = spots[0].place[k];
    for (size_t i = 1; i < count; i++) {
        for (size_t k = 0; k < 3; k++) {
            low[k] = float_min(low[k], spots[i].place[k]);
            high[k] = float_max(high[k], spots[i].place[k]);
        }
    }
    size_t axis = high[1] - low[1] > high[0] - low[0], first = 0;
    if (high[2] - low[2] > high[axis] - low[axis]) axis = 2;
    float middle = 0.5F * (low[axis] + high[axis]);
    for (size_t i = 0; i < count; i++) {
        spot next = spots[i];
        spots[i] = spots[first];
        spots[first] = next;
        first += next.place[axis] < middle;
    }
    return first && first < count ? first : count / 2;
}

static uint32_t build(kerf_box_tree *tree, spot *spots, size_t count, int depth) {
    if (count == 1) return spots[0].leaf;
    size_t first = count > 2 && depth < MAX_SPLIT_DEPTH ? partition(spots, count) : count / 2;
    uint32_t left = build(tree, spots, first, depth + 1);
    uint32_t right = build(tree, spots + first, count - first, depth + 1);
    uint32_t parent = take_node(tree);
    join(tree->nodes.items, parent, left, right);
    return parent;
}

/* Lists the leaves below a node, and frees the rest. Returns the end of the list. */
static spot *take_apart(kerf_box_tree *tree, uint32_t index, spot *spots) {
    const kerf_box_node *node = &tree->nodes.items[index];
    if (node->height) {
        kerf_array_push(tree->spare, index);
        return take_apart(tree, node->children[1], take_apart(tree, node->children[0], spots));
    }
    kerf_box box = node->box;
    *spots = (spot){{box.low.x + box.high.x, box.low.y + box.high.y, box.low.z + box.high.z}, index};
    return spots + 1;
}

/* Fits the branches to their leaves again. Returns the sum of their girths, which a search's cost grows with. */
static double refit(kerf_box_node *nodes, uint32_t index) {
    kerf_box_node *node = &nodes[index];
    if (!node->height) return 0;
    __builtin_prefetch(&nodes[node->children[1]]);
    double below = refit(nodes, node->children[0]);
    below += refit(nodes, node->children[1]);
    node->box = box_union(nodes[node->children[0]].box, nodes[node->children[1]].box);
    return below + box_girth(node->box);
}

void kerf_box_tree_move(kerf_box_tree *tree, const kerf_box_move *moves, size_t count, kerf_arena *scratch) {
    bool rebuild = count > REBUILD_SHARE && count * REBUILD_SHARE > tree->leaf_count;
    for (size_t i = 0; i < count; i++) {
        if (!rebuild) detach(tree, moves[i].leaf);
        tree->nodes.items[moves[i].leaf].box = moves[i].box;
        if (!rebuild) attach(tree, moves[i].leaf);
    }
    if (!rebuild || refit(tree->nodes.items, tree->root) < MOST_SPRAWL * tree->built_girth) return;
    spot *spots = KERF_ARENA_NEW(scratch, spot, tree->leaf_count);
    take_apart(tree, tree->root, spots);
    replace_child(tree, KERF_NONE, KERF_NONE, build(tree, spots, tree->leaf_count, 0));
    tree->built_girth = refit(tree->nodes.items, tree->root);
}

void kerf_box_tree_query(const kerf_box_tree *tree, kerf_box box, kerf_indices *found) {
    const kerf_box_node *nodes = tree->nodes.items;
    if (!tree->leaf_count || !box_overlap(&nodes[tree->root].box, &box)) return;
    assert(nodes[tree->root].height < MAX_HEIGHT);
    uint32_t waiting[MAX_HEIGHT + 1];
    waiting[0] = tree->root;
    for (size_t count = 1; count;) {
        const kerf_box_node *node = &nodes[waiting[--count]];
        if (!node->height) {
            kerf_array_push(*found, node->children[1]);
            continue;
        }
        for (size_t k = 0; k < 2; k++) {
            waiting[count] = node->children[k];
            count += box_overlap(&nodes[node->children[k]].box, &box);
        }
    }
}

static void trace(const kerf_box_node *nodes, uint32_t index, const kerf_beam *beam, kerf_beam_visit *visit,
                  void *context) {
    const uint32_t *children = nodes[index].children;
    if (!nodes[index].height) {
        visit(context, children[1]);
        return;
    }
    double entries[2];
    for (size_t k = 0; k < 2; k++) entries[k] = beam_entry(beam, box_bounds(nodes[children[k]].box));
    size_t nearer = entries[1] < entries[0];
    if (entries[nearer] <= beam->length) trace(nodes, children[nearer], beam, visit, context);
    if (entries[1 - nearer] <= beam->length) trace(nodes, children[1 - nearer], beam, visit, context);
}

void kerf_box_tree_trace(const kerf_box_tree *tree, const kerf_beam *beam, kerf_beam_visit *visit, void *context) {
    if (tree->leaf_count && beam_meets(beam, box_bounds(tree->nodes.items[tree->root].box)))
        trace(tree->nodes.items, tree->root, beam, visit, context);
}

void kerf_box_tree_copy(kerf_box_tree *to, const kerf_box_tree *from) {
    kerf_array_copy(to->nodes, from->nodes);
    kerf_array_copy(to->spare, from->spare);
    to->built_girth = from->built_girth;
    to->root = from->root;
    to->leaf_count = from->leaf_count;
}

void kerf_box_tree_clear(kerf_box_tree *tree) { tree->nodes.count = tree->spare.count = tree->leaf_count = 0; }

void kerf_box_tree_free(kerf_box_tree *tree) {
    kerf_array_free(tree->nodes);
    kerf_array_free(tree->spare);
    tree->leaf_count = 0;
}
