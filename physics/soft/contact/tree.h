/* A soft body's tree of boxes. Its form comes from the rest positions, and only the boxes follow the particles. */
#ifndef KERF_SOFT_CONTACT_TREE_H
#define KERF_SOFT_CONTACT_TREE_H

#include "soft/soft_body.h"
#include "soft/solver/blocks.h"

#define KERF_LEAF_PARTICLES 16

struct kerf_soft_model;
struct kerf_seams;

/* A triangle or, with its last particle repeated, a segment. */
typedef struct kerf_soft_face {
    uint32_t particles[3];
    uint32_t corners[3]; /* the same, among its leaf's */
    uint32_t element;
    uint32_t sharp; /* a bit for the edge from each corner that is a border or a crease, on one of its faces */
} kerf_soft_face;

/* Each particle that collides, and each face, belongs to one leaf. After its own, a leaf lists the other particles
 * that its faces use. */
typedef struct kerf_soft_leaf {
    const uint32_t *particles;
    const kerf_soft_face *faces;
    uint32_t own_count, particle_count, face_count;
    float face_radius; /* at rest, of its widest face */
} kerf_soft_leaf;

/* A subtree: what one thread finds contacts for, with those of the present round. */
typedef struct kerf_bough {
    uint32_t node, first_leaf, end_leaf;
    bool grounded;
    KERF_ARRAY(kerf_ground_block) ground;
    KERF_ARRAY(struct kerf_rigid_contact) rigid;
    KERF_ARRAY(struct kerf_mutual_contact) mutual;
    kerf_arena scratch;
    kerf_indices near, elements;
} kerf_bough;

/* Node 1 is the root, node n has 2n and 2n + 1 below it, and leaf i is node `leaf_count` + i. */
typedef struct kerf_soft_tree {
    kerf_box *boxes; /* from the body's origin, without its thickness */
    kerf_soft_leaf *leaves;
    kerf_bough *boughs;
    uint32_t leaf_count, bough_count;
} kerf_soft_tree;

void kerf_soft_tree_build(struct kerf_soft_model *model, const struct kerf_seams *seams, kerf_arena *scratch);
void kerf_soft_tree_free(kerf_soft_tree *tree);

/* Fits one bough to the rows' places, and to where so many paces would take them. */
void kerf_bough_fit(kerf_soft_tree *tree, size_t bough, const kerf_soft_rows *rows, float paces);
/* Fits the nodes above the boughs. */
void kerf_crown_fit(kerf_soft_tree *tree);

/* A walk through the leaves whose boxes overlap a box, in rising order. Start `*node` at 1. NULL at the end. */
const kerf_soft_leaf *kerf_next_leaf(const kerf_soft_tree *tree, const kerf_box *box, uint32_t *node);

/* The node that follows the whole of this one; 0 after the last. */
static inline uint32_t kerf_node_after(uint32_t node) {
    while (node & 1) node >>= 1;
    return node ? node + 1 : 0;
}

static inline const kerf_box *kerf_leaf_box(const kerf_soft_tree *tree, const kerf_soft_leaf *leaf) {
    return &tree->boxes[tree->leaf_count + (size_t)(leaf - tree->leaves)];
}

static inline bool kerf_face_is_segment(const kerf_soft_face *face) { return face->particles[1] == face->particles[2]; }

static inline kerf_bounds kerf_bounds_moved(kerf_bounds bounds, kerf_vec3 shift) {
    return (kerf_bounds){vec3_add(bounds.low, shift), vec3_add(bounds.high, shift)};
}

#endif
