#include "ballistics/sieve.h"

/* Below this depth, groups are halved by their count, so that no input makes the tree deep. */
enum { MAX_SPATIAL_DEPTH = 16 };

typedef struct leaf {
    kerf_box box;
    uint32_t item;
} leaf;

typedef struct group {
    leaf *leaves;
    size_t count;
    kerf_box box;
} group;

typedef struct builder {
    kerf_sieve_node *nodes;
    uint32_t count;
} builder;

static group group_of(leaf *leaves, size_t count) {
    group made = {leaves, count, leaves[0].box};
    for (size_t i = 1; i < count; i++) made.box = box_union(made.box, leaves[i].box);
    return made;
}

static float along(vec3f v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

/* Moves to the front the leaves whose high side, plus `sign` times their low side, is above a limit. */
static size_t partition(const group *g, int axis, float sign, float limit) {
    size_t front = 0;
    for (size_t i = 0; i < g->count; i++) {
        leaf next = g->leaves[i];
        g->leaves[i] = g->leaves[front];
        g->leaves[front] = next;
        front += along(next.box.high, axis) + sign * along(next.box.low, axis) > limit;
    }
    return front < g->count ? front : 0;
}

/* A floor would swell every box above it, so what spans most of a group is set apart first. */
static size_t first_half(const group *g, int depth) {
    if (depth >= MAX_SPATIAL_DEPTH) return g->count / 2;
    kerf_vec3 half = bounds_half(box_bounds(g->box));
    int axis = half.x == vec3_largest(half) ? 0 : half.y == vec3_largest(half) ? 1 : 2;
    float low = along(g->box.low, axis), high = along(g->box.high, axis);
    size_t front = partition(g, axis, -1, 0.6F * (high - low));
    if (!front) front = partition(g, axis, 1, low + high);
    return front ? front : g->count / 2;
}

/* A group that fits in one node is left whole, unless there is room here for all of its leaves. */
static size_t split(group *groups, int depth) {
    size_t count = 1;
    while (count < KERF_SIEVE_WIDTH) {
        group *largest = groups;
        for (group *g = groups; g < groups + count; g++) largest = g->count > largest->count ? g : largest;
        if (largest->count <= KERF_SIEVE_WIDTH) break;
        size_t front = first_half(largest, depth);
        groups[count++] = group_of(largest->leaves + front, largest->count - front);
        *largest = group_of(largest->leaves, front);
    }
    for (size_t i = 0; i < count; i++) {
        if (count + groups[i].count - 1 > KERF_SIEVE_WIDTH) continue;
        while (groups[i].count > 1) groups[count++] = group_of(groups[i].leaves + --groups[i].count, 1);
        groups[i].box = groups[i].leaves->box;
    }
    return count;
}

static void set_child(kerf_sieve_node *node, size_t k, kerf_box box, uint32_t child) {
    for (int axis = 0; axis < 3; axis++) {
        node->sides[axis][0][k] = along(box.low, axis);
        node->sides[axis][1][k] = along(box.high, axis);
    }
    node->children[k] = child;
}

static uint32_t add_node(builder *b, leaf *leaves, size_t leaf_count, int depth) {
    const kerf_box nothing = {{1e18F, 1e18F, 1e18F}, {-1e18F, -1e18F, -1e18F}};
    uint32_t index = b->count++;
    for (size_t k = 0; k < KERF_SIEVE_WIDTH; k++) set_child(&b->nodes[index], k, nothing, 0);
    if (!leaf_count) return index;
    group groups[KERF_SIEVE_WIDTH] = {group_of(leaves, leaf_count)};
    for (size_t k = 0, count = split(groups, depth); k < count; k++) {
        const group *g = &groups[k];
        uint32_t child = g->count > 1 ? add_node(b, g->leaves, g->count, depth + 1) : KERF_SIEVE_LEAF | g->leaves->item;
        set_child(&b->nodes[index], k, g->box, child);
    }
    return index;
}

kerf_sieve kerf_sieve_build(const kerf_sieve_item *items, size_t count, kerf_arena *arena) {
    kerf_vec3 origin = VEC3_ZERO;
    for (size_t i = 0; i < count; i++)
        origin = vec3_add_scaled(origin, bounds_center(items[i].bounds), 1 / (double)count);
    leaf *leaves = KERF_ARENA_NEW(arena, leaf, count);
    for (size_t i = 0; i < count; i++) {
        kerf_bounds bounds = {vec3_sub(items[i].bounds.low, origin), vec3_sub(items[i].bounds.high, origin)};
        leaves[i] = (leaf){box_from_bounds(bounds), items[i].item};
    }
    /* Every node but the root has at least two children. */
    builder b = {KERF_ARENA_NEW(arena, kerf_sieve_node, count + 1), 0};
    add_node(&b, leaves, count, 0);
    return (kerf_sieve){origin, b.nodes};
}
