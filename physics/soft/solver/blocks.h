/* Particles and elements as the kernels read them. A block holds sixteen elements on every instruction set, and
 * narrower lanes take it in slices. Each block starts with its particles, as offsets in floats into the rows. */
#ifndef KERF_SOFT_SOLVER_BLOCKS_H
#define KERF_SOFT_SOLVER_BLOCKS_H

#include "math/vector.h"

#define KERF_BLOCK 16

/* Sums over particles are taken in chunks of this many groups, whatever the threads. */
#define KERF_CHUNK_GROUPS 64

typedef struct kerf_row {
    vec3f v;
    float w;
} kerf_row;

#define KERF_ROW_FLOATS 4

/* The solver moves offsets from where the tick began, which keep the digits that a small step needs. After the
 * particles, padded to whole groups of KERF_BLOCK, come spare rows for empty lanes. */
typedef struct kerf_soft_rows {
    size_t count, group_count;
    kerf_row *bases;  /* the position at the start of the tick, and the inverse mass: 0 if it is held fast */
    kerf_row *shifts; /* the movement since, and the inverse mass */
    kerf_row *starts; /* the same, before this small step */
    kerf_row *paces;  /* the velocity, times a small step, and 0 */
    kerf_row *falls;  /* what gravity and the air add to that in each, and 0 */
    kerf_row *places; /* the position when it was last asked for, and twice the inverse mass */
    float *masses;    /* as shares of the whole */
} kerf_soft_rows;

/* The blocks of one colour share no particle. */
typedef struct kerf_colored {
    void *blocks;
    size_t block_count;
    uint32_t *ends; /* of each colour, in blocks */
    size_t color_count;
} kerf_colored;

/* Keeps two particles at a distance. */
typedef struct kerf_link_block {
    uint32_t ends[2][KERF_BLOCK];
    float span[3][KERF_BLOCK]; /* between them at the start of the tick */
    float length[KERF_BLOCK];  /* that it pulls towards */
    float gain[KERF_BLOCK];    /* kg: its pull for each metre of stretch, times a small step squared */
} kerf_link_block;

/* The rest of a block of links, kept apart so that the steps stream through less. */
typedef struct kerf_link_notes {
    float yield[KERF_BLOCK]; /* metres of stretch that spring back */
    float rest[KERF_BLOCK], compliance[KERF_BLOCK], tension[KERF_BLOCK];
    float stretch[KERF_BLOCK]; /* past its rest, at the end of the tick */
    float lag[KERF_BLOCK];     /* the part of that which more steps would take away */
    uint32_t element[KERF_BLOCK];
} kerf_link_notes;

/* Keeps a weighted sum of four particles, which measures their curvature, at a length. */
typedef struct kerf_hinge_block {
    uint32_t corners[4][KERF_BLOCK]; /* the first may repeat another, with a weight of 0 */
    float weights[4][KERF_BLOCK];
    float bend[3][KERF_BLOCK]; /* at the start of the tick */
    float rest[KERF_BLOCK], gain[KERF_BLOCK], stiffness[KERF_BLOCK];
} kerf_hinge_block;

/* The greatest squared angle that a tetrahedron swings through in the longest step that its body takes. */
#define KERF_TETRAHEDRON_LIMIT 0.7F

typedef struct kerf_tetrahedron_block {
    uint32_t corners[4][KERF_BLOCK];
    float gradients[3][3][KERF_BLOCK];
    float deformation[3][3][KERF_BLOCK]; /* by columns: at the start of the tick, and then at its end */
    float turn[4][KERF_BLOCK];
    float plastic[6][KERF_BLOCK];
    float shear[KERF_BLOCK], bulk[KERF_BLOCK]; /* the moduli in use, times its volume and a small step squared */
    float mobility[KERF_BLOCK], volume[KERF_BLOCK];
    float strain[KERF_BLOCK]; /* at the end of the tick: no less than the greatest */
    uint32_t element[KERF_BLOCK];
} kerf_tetrahedron_block;

typedef struct kerf_face_block {
    uint32_t corners[3][KERF_BLOCK];
} kerf_face_block;

/* For a group of particles. The normal at each is (first - second) × (third - fourth) of its neighbours, and a rope's
 * direction is the first of those. */
typedef struct kerf_wing_block {
    uint32_t neighbors[4][KERF_BLOCK];
    float area[KERF_BLOCK];
} kerf_wing_block;

/* For a group of particles: keeps each within its distance, along the material, from a held one. */
typedef struct kerf_tether_block {
    uint32_t anchors[KERF_BLOCK];
    float span[3][KERF_BLOCK];
    float length[KERF_BLOCK], rest[KERF_BLOCK];
} kerf_tether_block;

/* Keeps particles on one side of planes that they can't move. */
typedef struct kerf_ground_block {
    uint32_t particles[KERF_BLOCK];
    float normal[3][KERF_BLOCK];
    float slide[3][KERF_BLOCK]; /* the plane's movement in a small step */
    float offset[KERF_BLOCK];   /* the gap at the start of the round, less the particle's shift along the normal */
    float parting[KERF_BLOCK];  /* the most that it pushes a particle off in a step */
    float friction[KERF_BLOCK];
} kerf_ground_block;

enum { KERF_SUM_COUNT = 15 };

/* Each lane of a block has its own sum. */
typedef struct kerf_sums {
    float of[KERF_SUM_COUNT][KERF_BLOCK];
} kerf_sums;

static inline kerf_vec3 kerf_row_vector(const kerf_row *rows, uint32_t index) { return vec3_widen(rows[index].v); }

static inline void kerf_lane_put(float (*vector)[KERF_BLOCK], size_t lane, kerf_vec3 value) {
    vector[0][lane] = (float)value.x;
    vector[1][lane] = (float)value.y;
    vector[2][lane] = (float)value.z;
}

#endif
