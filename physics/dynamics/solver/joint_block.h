/* A vector's worth of plain joints, and how their equalities follow the bodies. Part of kernels.c. */
#ifndef KERF_DYNAMICS_SOLVER_JOINT_BLOCK_H
#define KERF_DYNAMICS_SOLVER_JOINT_BLOCK_H

#include "dynamics/joints/ends.h"
#include "dynamics/joints/plain.h"
#include "dynamics/solver/contact_start.h"

enum { POINT_ROWS = KERF_PLAIN_BALL, MOST_ROWS = KERF_PLAIN_WELD };

typedef struct block_end {
    uint32_t velocity[LANE_COUNT], progress[LANE_COUNT]; /* where its rows are, in floats */
    lanes3 arm;
    lanes mobility, ease; /* its inverse mass, and that of its inertia if it is even */
    lanes3 spun;          /* the spin that the joint gave it in this substep */
} block_end;

/* Where a row's cells start. Its factors say how each row up to it changes its speed, as L D Lᵀ, with D's inverse last.
 */
#define ROW_AT(row) ((row) * ((row) + 5) / 2)
#define IMPULSE(row) cells[ROW_AT(row)]
#define ERROR(row) cells[ROW_AT(row) + 1]
#define FACTOR(row, earlier) cells[ROW_AT(row) + 2 + (earlier)]

/* What is read least comes first, so that a pass can leave it in memory. A block of balls ends with its last row. */
typedef struct joint_block {
    lanes_inertia inertias[2];       /* only of an end that is uneven in some lane */
    lanes_inertia first_inertias[2]; /* these three are of the tick's start */
    lanes3 first_arms[2], first_gap;
    lanes3 pulled; /* the sum of the point's impulses in this tick */
    block_end a, b;
    bool uneven[2];
    lanes stiff_error;
    lanes cells[ROW_AT(MOST_ROWS)];
    lanes3 axes[3]; /* of the rows after the point's */
    lanes3 twisted; /* the sum of their impulses in this tick */
    lanes4 frame[3];
} joint_block;

#define VELOCITY(end, at) lanes_gather_at((float *)batch->velocities + (at), (end).velocity)
#define SET_VELOCITY(end, at, row) lanes_scatter_at((float *)batch->velocities + (at), (end).velocity, row)
#define PROGRESS_OF(end, field) lanes_gather_at((float *)batch->progress + PROGRESS(field), (end).progress)

LANES_INLINE lanes part_of(lanes3 v, size_t k) { return k == 0 ? v.x : k == 1 ? v.y : v.z; }

LANES_INLINE lanes3 world_axis(size_t k) { return lanes3_splat((float)(k == 0), (float)(k == 1), (float)(k == 2)); }

/* The arm crossed with one of the world's axes. */
LANES_INLINE lanes3 lever_of(lanes3 arm, size_t k) {
    const lanes zero = lanes_splat(0);
    return k == 0   ? (lanes3){zero, arm.z, -arm.y}
           : k == 1 ? (lanes3){-arm.z, zero, arm.x}
                    : (lanes3){arm.y, -arm.x, zero};
}

LANES_INLINE lanes_inertia turned_inertia(const lanes_inertia *m, lanes4 q) {
    lanes3 twice = lanes3_add(q.v, q.v), square = lanes3_mul(twice, q.v), w = lanes3_scale(twice, q.w);
    lanes xy = twice.x * q.v.y, xz = twice.x * q.v.z, yz = twice.y * q.v.z;
    lanes3 x = {1 - square.y - square.z, xy - w.z, xz + w.y}, y = {xy + w.z, 1 - square.x - square.z, yz - w.x},
           z = {xz - w.y, yz + w.x, 1 - square.x - square.y};
    lanes3 of_x = inertia_apply(m, x), of_y = inertia_apply(m, y), of_z = inertia_apply(m, z);
    return (lanes_inertia){lanes3_dot(x, of_x), lanes3_dot(y, of_y), lanes3_dot(z, of_z),
                           lanes3_dot(x, of_y), lanes3_dot(x, of_z), lanes3_dot(y, of_z)};
}

/* Zero for the inertia of a ball or a cube, which no turn changes. */
LANES_INLINE lanes unevenness(const lanes_inertia *m) {
    lanes3 sides = {m->xx - m->yy, m->yy - m->zz, m->xy};
    return lanes_max(lanes_max(lanes_max(lanes_abs(sides.x), lanes_abs(sides.y)), lanes_abs(sides.z)),
                     lanes_max(lanes_abs(m->xz), lanes_abs(m->yz)));
}

LANES_INLINE lanes_inertia inertia_of(const joint_block *block, const block_end *end) {
    const lanes zero = lanes_splat(0);
    size_t which = end == &block->b;
    return block->uneven[which] ? block->inertias[which]
                                : (lanes_inertia){end->ease, end->ease, end->ease, zero, zero, zero};
}

LANES_INLINE lanes3 spin_of(const joint_block *block, const block_end *end, lanes3 moment) {
    lanes_inertia inertia = inertia_of(block, end);
    return inertia_apply(&inertia, moment);
}

/* Turns the arm and the inertia with the body. Returns how far the anchor has moved in this tick. */
static inline lanes3 follow_end(const kerf_batch *batch, joint_block *block, size_t which, lanes4 turn) {
    block_end *end = which ? &block->b : &block->a;
    lanes3 twice = lanes3_scale(lanes3_cross(turn.v, block->first_arms[which]), lanes_splat(2));
    lanes3 swing = lanes3_add_scaled(lanes3_cross(turn.v, twice), twice, turn.w);
    end->arm = lanes3_add(block->first_arms[which], swing);
    if (batch->elapsed > 0 && block->uneven[which]) {
        /* No turn at all gives an even lane the same bits as it has in an even block. */
        lanes_mask uneven = lanes_less(lanes_splat(0), unevenness(&block->first_inertias[which]));
        turn.v = lanes3_select(uneven, turn.v, lanes3_splat(0, 0, 0));
        block->inertias[which] = turned_inertia(&block->first_inertias[which], turn);
    }
    return lanes3_add(PROGRESS_OF(*end, total.linear).v, swing);
}

LANES_INLINE void lay_out_turning(joint_block *block, size_t rows, lanes4 turn_a, lanes4 turn_b) {
    if (rows == KERF_PLAIN_HINGE) {
        lanes3 axle = lanes4_rotate(turn_b, block->frame[2].v);
        block->axes[0] = lanes4_rotate(turn_a, block->frame[0].v);
        block->axes[1] = lanes4_rotate(turn_a, block->frame[1].v);
        block->ERROR(POINT_ROWS) = -lanes3_dot(axle, block->axes[1]);
        block->ERROR(POINT_ROWS + 1) = lanes3_dot(axle, block->axes[0]);
    } else if (rows == KERF_PLAIN_WELD) {
        lanes4 off = lanes4_multiply(lanes4_multiply(turn_b, block->frame[0]), (lanes4){turn_a.v, -turn_a.w});
        lanes scale = lanes_select(lanes_less(off.w, lanes_splat(0)), lanes_splat(-2), lanes_splat(2));
        UNROLLED for (size_t k = 0; k < 3; k++) {
            block->axes[k] = world_axis(k);
            block->ERROR(POINT_ROWS + k) = part_of(off.v, k) * scale;
        }
    }
}

/* The spin that a row's unit impulse gives an end, were it b. */
LANES_INLINE lanes3 turn_from_row(const joint_block *block, const block_end *end, size_t row) {
    return spin_of(block, end, row < POINT_ROWS ? lever_of(end->arm, row) : block->axes[row - POINT_ROWS]);
}

LANES_INLINE void factor_rows(const kerf_joint_stage *stage, joint_block *block, size_t rows) {
    (void)stage;
    lanes k[MOST_ROWS * (MOST_ROWS + 1) / 2];
    UNROLLED for (size_t i = 0; i < rows; i++) {
        lanes3 turn_a = turn_from_row(block, &block->a, i), turn_b = turn_from_row(block, &block->b, i);
        lanes3 at_point = lanes3_add(lanes3_cross(turn_a, block->a.arm), lanes3_cross(turn_b, block->b.arm));
        UNROLLED for (size_t j = 0; j <= i; j++) k[coupling_at(i, j)] =
            j < POINT_ROWS ? part_of(at_point, j) : lanes3_dot(lanes3_add(turn_a, turn_b), block->axes[j - POINT_ROWS]);
        if (i < POINT_ROWS) k[coupling_at(i, i)] += block->a.mobility + block->b.mobility;
    }
    UNROLLED for (size_t e = 0; e < rows; e++) {
        lanes pivot = block->FACTOR(e, e) = inverse_or_zero(k[coupling_at(e, e)]);
        UNROLLED for (size_t i = e + 1; i < rows; i++) {
            lanes factor = block->FACTOR(i, e) = k[coupling_at(i, e)] * pivot;
            UNROLLED for (size_t j = e + 1; j <= i; j++) k[coupling_at(i, j)] -= factor * k[coupling_at(j, e)];
        }
    }
}

static inline block_bodies gather_ends(const kerf_batch *batch, const joint_block *block) {
    return (block_bodies){VELOCITY(block->a, LINEAR), VELOCITY(block->a, ANGULAR), VELOCITY(block->b, LINEAR),
                          VELOCITY(block->b, ANGULAR)};
}

LANES_INLINE void add_spins(joint_block *block, lanes3 spin_a, lanes3 spin_b, block_bodies *bodies) {
    block->a.spun = lanes3_add(block->a.spun, spin_a);
    block->b.spun = lanes3_add(block->b.spun, spin_b);
    bodies->angular_a.v = lanes3_sub(bodies->angular_a.v, spin_a);
    bodies->angular_b.v = lanes3_add(bodies->angular_b.v, spin_b);
}

LANES_INLINE lanes within(lanes x, lanes limit) { return lanes_max(lanes_min(x, limit), -limit); }

LANES_INLINE lanes mending_speed(const kerf_batch *batch, const joint_block *block, lanes error) {
    const float push = (float)(kerf_mending_share(batch->dynamics) * KERF_JOINT_PUSH) / batch->substep;
    lanes stiff = within(error, block->stiff_error);
    return push *
           within(stiff + (float)KERF_JOINT_SLOW_SHARE * (error - stiff), lanes_splat((float)KERF_JOINT_MAX_ERROR));
}

#endif
