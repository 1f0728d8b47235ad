/* A tree of boxes that come, move and go. Its form depends on its history, so callers never rely on the order of
 * what it finds. */
#ifndef KERF_COLLISION_BOX_TREE_H
#define KERF_COLLISION_BOX_TREE_H

#include "geometry/bvh.h"

typedef struct kerf_box_node {
    kerf_box box;
    uint32_t children[2]; /* a leaf has KERF_NONE, then its item */
    uint32_t parent;
    uint32_t height; /* 0 for a leaf */
} kerf_box_node;

/* A zeroed one is empty. */
typedef struct kerf_box_tree {
    KERF_ARRAY(kerf_box_node) nodes;
    kerf_indices spare;
    uint32_t root;
    size_t leaf_count;
    double built_girth; /* of all its branches, when it was last built whole */
} kerf_box_tree;

typedef struct kerf_box_move {
    uint32_t leaf;
    kerf_box box;
} kerf_box_move;

/* Returns the leaf, which names the box until it is removed. */
uint32_t kerf_box_tree_insert(kerf_box_tree *tree, kerf_box box, uint32_t item);
void kerf_box_tree_remove(kerf_box_tree *tree, uint32_t leaf);
/* Moves a few leaves one by one. For many it fits the branches again, or builds them anew if they have sprawled. */
void kerf_box_tree_move(kerf_box_tree *tree, const kerf_box_move *moves, size_t count, kerf_arena *scratch);
/* Appends the items whose boxes overlap this one. */
void kerf_box_tree_query(const kerf_box_tree *tree, kerf_box box, kerf_indices *found);
/* Visits the items whose boxes a beam meets, the nearer branch first. */
void kerf_box_tree_trace(const kerf_box_tree *tree, const kerf_beam *beam, kerf_beam_visit *visit, void *context);
void kerf_box_tree_copy(kerf_box_tree *to, const kerf_box_tree *from);
/* Keeps the storage. */
void kerf_box_tree_clear(kerf_box_tree *tree);
void kerf_box_tree_free(kerf_box_tree *tree);

#endif
