/* Plain joints in lanes, by the method of joints/joint_solver.c: each is solved exactly, as one block of equalities.
 * The number of rows is made a constant, so that the algebra unrolls. Part of kernels.c. */
#ifndef KERF_DYNAMICS_SOLVER_JOINT_LANES_H
#define KERF_DYNAMICS_SOLVER_JOINT_LANES_H

#include "dynamics/solver/joint_controls.h"

#define SEED(field) LANES_ROW(kerf_joint_seed, field)
#define YIELD(field) LANES_ROW(kerf_joint_yield, field)

static inline size_t joint_block_size(const kerf_joint_stage *stage) {
    if (stage->controlled) return sizeof(joint_block) + sizeof(control_block);
    return stage->rows > POINT_ROWS ? sizeof(joint_block) : offsetof(joint_block, IMPULSE(POINT_ROWS));
}

LANES_INLINE char *joint_block_bytes(const kerf_joint_stage *stage, size_t index) {
    return (char *)stage->blocks + index * joint_block_size(stage);
}

LANES_INLINE joint_block *joint_block_at(const kerf_joint_stage *stage, size_t index) {
    return (joint_block *)(void *)joint_block_bytes(stage, index);
}

/* Asks for a later block, from an offset on. It is likely to need its inertias if this one does. */
static inline void prefetch_later_block(const kerf_joint_stage *stage, size_t index, size_t from) {
    enum { BLOCKS_AHEAD = 2 };
    if (index + BLOCKS_AHEAD >= stage->block_count) return;
    const joint_block *block = joint_block_at(stage, index), *later = joint_block_at(stage, index + BLOCKS_AHEAD);
    if (block->uneven[0] || block->uneven[1])
        kerf_prefetch(later, from < offsetof(joint_block, a) ? from : sizeof later->inertias);
    kerf_prefetch((const char *)later + from, joint_block_size(stage) - from);
}

#define WITH_CONSTANT_ROWS(function, stage, block)                                                                     \
    ((stage)->rows == KERF_PLAIN_BALL    ? function(stage, block, KERF_PLAIN_BALL)                                     \
     : (stage)->rows == KERF_PLAIN_HINGE ? function(stage, block, KERF_PLAIN_HINGE)                                    \
                                         : function(stage, block, KERF_PLAIN_WELD))

/* Lays the rows out for where the bodies now are. */
static __attribute__((noinline)) void refresh_block(const kerf_joint_stage *stage, joint_block *block) {
    const kerf_batch *batch = stage->batch;
    lanes4 turn_a = PROGRESS_OF(block->a, turn), turn_b = PROGRESS_OF(block->b, turn);
    lanes3 moved_a = follow_end(batch, block, 0, turn_a), moved_b = follow_end(batch, block, 1, turn_b);
    lanes3 gap = lanes3_add(block->first_gap, lanes3_sub(moved_b, moved_a));
    UNROLLED for (size_t k = 0; k < POINT_ROWS; k++) block->ERROR(k) = part_of(gap, k);
    lay_out_turning(block, stage->rows, turn_a, turn_b);
    WITH_CONSTANT_ROWS(factor_rows, stage, block);
    if (stage->controlled) refresh_controls(block, stage->rows, turn_a, turn_b);
}

typedef struct row_values {
    lanes of[MOST_ROWS];
} row_values;

LANES_INLINE row_values impulses_of(const joint_block *block, size_t rows) {
    row_values impulses;
    UNROLLED for (size_t i = 0; i < MOST_ROWS; i++) impulses.of[i] = i < rows ? block->IMPULSE(i) : lanes_splat(0);
    return impulses;
}

LANES_INLINE lanes3 pull_of(const lanes *impulses) { return (lanes3){impulses[0], impulses[1], impulses[2]}; }

LANES_INLINE lanes3 twist_of(const joint_block *block, size_t rows, const lanes *impulses) {
    lanes3 sum = lanes3_scale(block->axes[0], impulses[POINT_ROWS]);
    UNROLLED for (size_t i = POINT_ROWS + 1; i < rows; i++) sum =
        lanes3_add_scaled(sum, block->axes[i - POINT_ROWS], impulses[i]);
    return sum;
}

/* The spin that the rows' impulses give an end, were it b. */
LANES_INLINE lanes3 spin_from(const joint_block *block, const block_end *end, size_t rows, const lanes *impulses) {
    lanes3 moment = lanes3_cross(end->arm, pull_of(impulses));
    return spin_of(block, end, rows > POINT_ROWS ? lanes3_add(moment, twist_of(block, rows, impulses)) : moment);
}

LANES_INLINE void push_ends(const kerf_batch *batch, joint_block *block, size_t rows, const lanes *impulses,
                            block_bodies *bodies) {
    add_spins(block, spin_from(block, &block->a, rows, impulses), spin_from(block, &block->b, rows, impulses), bodies);
    bodies->linear_a.v = lanes3_sub(bodies->linear_a.v, lanes3_scale(pull_of(impulses), block->a.mobility));
    bodies->linear_b.v = lanes3_add(bodies->linear_b.v, lanes3_scale(pull_of(impulses), block->b.mobility));
    SET_VELOCITY(block->a, LINEAR, bodies->linear_a);
    SET_VELOCITY(block->b, LINEAR, bodies->linear_b);
    SET_VELOCITY(block->a, ANGULAR, bodies->angular_a);
    SET_VELOCITY(block->b, ANGULAR, bodies->angular_b);
}

/* Each row's speed. */
LANES_INLINE void measure_rows(const joint_block *block, size_t rows, const block_bodies *bodies, lanes *speeds) {
    lanes3 of_a = lanes3_add(bodies->linear_a.v, lanes3_cross(bodies->angular_a.v, block->a.arm));
    lanes3 of_b = lanes3_add(bodies->linear_b.v, lanes3_cross(bodies->angular_b.v, block->b.arm));
    lanes3 point = lanes3_sub(of_b, of_a), spin = lanes3_sub(bodies->angular_b.v, bodies->angular_a.v);
    UNROLLED for (size_t i = 0; i < rows; i++) speeds[i] =
        i < POINT_ROWS ? part_of(point, i) : lanes3_dot(spin, block->axes[i - POINT_ROWS]);
}

/* Takes the speeds to 0, and then forgets all but `keep` of the impulses. */
LANES_INLINE void hold_rows(const kerf_batch *batch, joint_block *block, size_t rows, lanes *speeds, float keep,
                            block_bodies *bodies) {
    UNROLLED for (size_t i = 1; i < rows; i++) UNROLLED for (size_t e = 0; e < i; e++) speeds[i] -=
        block->FACTOR(i, e) * speeds[e];
    lanes changes[MOST_ROWS];
    UNROLLED for (size_t back = 0; back < rows; back++) {
        size_t e = rows - 1 - back;
        speeds[e] *= block->FACTOR(e, e);
        UNROLLED for (size_t i = e + 1; i < rows; i++) speeds[e] -= block->FACTOR(i, e) * speeds[i];
        lanes impulse = keep * (block->IMPULSE(e) - speeds[e]);
        changes[e] = impulse - block->IMPULSE(e);
        block->IMPULSE(e) = impulse;
    }
    push_ends(batch, block, rows, changes, bodies);
}

/* How an anchor accelerates while nothing acts on its body. The warm start may be far off, so it is left out. */
LANES_INLINE lanes3 swerve_of(const kerf_batch *batch, const block_end *end, float substep) {
    const float most = (float)KERF_JOINT_MAX_TURN / substep;
    lanes3 spin = PROGRESS_OF(*end, unconstrained.angular).v;
    return lanes3_select(lanes_less(lanes3_dot(spin, spin), lanes_splat(most * most)),
                         lanes3_cross(spin, lanes3_cross(spin, end->arm)), lanes3_splat(0, 0, 0));
}

LANES_INLINE void solve_joint_block(const kerf_joint_stage *stage, joint_block *block, size_t rows) {
    const kerf_batch *batch = stage->batch;
    const float substep = batch->substep;
    /* The bodies have been given last substep's spin again. This makes it what the rows give as they now lie. */
    block_bodies bodies = gather_ends(batch, block);
    lanes3 spin_a = spin_from(block, &block->a, rows, impulses_of(block, rows).of),
           spin_b = spin_from(block, &block->b, rows, impulses_of(block, rows).of);
    bodies.angular_a.v = lanes3_sub(bodies.angular_a.v, lanes3_sub(spin_a, block->a.spun));
    bodies.angular_b.v = lanes3_add(bodies.angular_b.v, lanes3_sub(spin_b, block->b.spun));
    block->a.spun = spin_a;
    block->b.spun = spin_b;
    if (stage->controlled) turn_ends(block, controls_of(block)->torque, &bodies);

    lanes speeds[MOST_ROWS];
    measure_rows(block, rows, &bodies, speeds);
    lanes3 swerve = lanes3_sub(swerve_of(batch, &block->b, substep), swerve_of(batch, &block->a, substep));
    UNROLLED for (size_t i = 0; i < rows; i++) {
        speeds[i] += mending_speed(batch, block, block->ERROR(i));
        if (i < POINT_ROWS) speeds[i] += part_of(swerve, i) * (0.5F * substep);
    }
    if (stage->controlled) solve_controls(batch, block, rows, true, speeds, &bodies);
    hold_rows(batch, block, rows, speeds, (float)KERF_JOINT_KEEP, &bodies);
}

LANES_INLINE void warm_joints(const kerf_joint_stage *stage, joint_block *block, size_t rows) {
    const kerf_batch *batch = stage->batch;
    block_bodies bodies = gather_ends(batch, block);
    if (stage->controlled) turn_ends(block, controls_of(block)->torque, &bodies);
    push_ends(batch, block, rows, impulses_of(block, rows).of, &bodies);
}

LANES_INLINE void relax_joint_block(const kerf_joint_stage *stage, joint_block *block, size_t rows) {
    const kerf_batch *batch = stage->batch;
    block_bodies bodies = gather_ends(batch, block);
    lanes speeds[MOST_ROWS];
    measure_rows(block, rows, &bodies, speeds);
    if (stage->controlled) solve_controls(batch, block, rows, false, speeds, &bodies);
    hold_rows(batch, block, rows, speeds, 1, &bodies);
    block->pulled = lanes3_add(block->pulled, pull_of(impulses_of(block, rows).of));
    if (rows > POINT_ROWS)
        block->twisted = lanes3_add(block->twisted, twist_of(block, rows, impulses_of(block, rows).of));
    if (stage->controlled) block->twisted = lanes3_add(block->twisted, controls_of(block)->torque);
}

LANES_INLINE kerf_joint *joint_of(const kerf_joint_stage *stage, size_t i) {
    return &stage->batch->dynamics->joints.items[stage->entries[i].index];
}

/* Joints lie all over memory, so a block asks for those that come this much later while it works. */
enum { JOINTS_AHEAD = 16 };

LANES_INLINE void bind_end(const kerf_batch *batch, block_end *end, size_t lane, uint32_t awake_index, size_t rest) {
    uint32_t member = awake_index == KERF_NONE ? KERF_NONE : batch->plan->seats[awake_index].member;
    end->velocity[lane] = (uint32_t)((member == KERF_NONE ? rest : member) * (sizeof(kerf_twist) / sizeof(float)));
    end->progress[lane] =
        (uint32_t)((member == KERF_NONE ? batch->padded_count : member) * (sizeof(kerf_progress) / sizeof(float)));
}

static void start_end(const kerf_batch *batch, joint_block *block, size_t which, lanes3 arm) {
    block_end *end = which ? &block->b : &block->a;
    float *rows[LANE_COUNT];
    for (size_t lane = 0; lane < LANE_COUNT; lane++) rows[lane] = (float *)batch->velocities + end->velocity[lane];
    block->first_arms[which] = arm;
    lanes_inertia inertia = gather_inertia(rows, batch);
    end->ease = inertia.xx;
    block->uneven[which] = lanes_below(lanes_splat(0), unevenness(&inertia));
    if (block->uneven[which]) block->inertias[which] = block->first_inertias[which] = inertia;
    end->mobility = lanes_gather(rows, to_mobilities(batch)).v.x;
    end->spun = lanes3_splat(0, 0, 0);
}

/* An empty lane has the first one's joint, between two bodies at rest. */
static void load_joint_block(const kerf_joint_stage *stage, size_t index, joint_block *block) {
    const kerf_batch *batch = stage->batch;
    const size_t rows = stage->rows;
    float *seeds[LANE_COUNT], *control_seeds[LANE_COUNT];
    for (size_t lane = 0, i = index * LANE_COUNT; lane < LANE_COUNT; lane++, i++) {
        if (i + JOINTS_AHEAD < stage->count)
            __builtin_prefetch(&batch->plan->seeds[stage->entries[i + JOINTS_AHEAD].index]);
        bool filled = i < stage->count;
        kerf_joint_seed *seed = &batch->plan->seeds[stage->entries[filled ? i : index * LANE_COUNT].index];
        seeds[lane] = (float *)seed;
        control_seeds[lane] = (float *)&batch->plan->control_seeds[seed - batch->plan->seeds];
        size_t rest = stage->first_rest + (filled ? 1 + i : 0);
        bind_end(batch, &block->a, lane, filled ? seed->a : KERF_NONE, rest);
        bind_end(batch, &block->b, lane, filled ? seed->b : KERF_NONE, rest);
    }
    lanes4 arm_a = lanes_gather(seeds, SEED(arm_a));
    start_end(batch, block, 0, arm_a.v);
    start_end(batch, block, 1, lanes_gather(seeds, SEED(arm_b)).v);
    block->stiff_error = (float)KERF_JOINT_STIFF_ERROR + arm_a.w * (float)kerf_joint_stretchiness(batch);
    block->first_gap = lanes_gather(seeds, SEED(gap)).v;
    block->pulled = lanes3_splat(0, 0, 0);
    if (rows > POINT_ROWS || stage->controlled) block->twisted = block->pulled;
    if (stage->controlled) load_controls(controls_of(block), control_seeds, batch->substep);
    size_t frame_rows = rows == KERF_PLAIN_HINGE ? 3 : rows == KERF_PLAIN_WELD;
    for (size_t k = 0; k < frame_rows; k++) block->frame[k] = lanes_gather(seeds, SEED(frame) + 4 * k);
    for (size_t first = 0; first < rows; first += 3) {
        lanes3 forces = lanes_gather(seeds, SEED(forces) + first / 3 * 4).v;
        UNROLLED for (size_t k = 0; k < 3; k++) block->IMPULSE(first + k) = part_of(forces, k) * batch->substep;
    }
}

LANES_INLINE lanes4 force_row(lanes3 impulse, float rate) {
    return (lanes4){storable_force(lanes3_scale(impulse, lanes_splat(rate))), lanes_splat(0)};
}

static void store_joint_block(const kerf_joint_stage *stage, size_t index) {
    joint_block *block = joint_block_at(stage, index);
    const float rate = 1 / stage->batch->substep, tick_rate = (float)(1 / stage->batch->dynamics->tick_time);
    kerf_joint_yield yields[LANE_COUNT];
    float *out[LANE_COUNT];
    for (size_t lane = 0; lane < LANE_COUNT; lane++) out[lane] = (float *)&yields[lane];
    for (size_t first = 0; first < stage->rows; first += 3) {
        lanes3 impulse = {block->IMPULSE(first), block->IMPULSE(first + 1), block->IMPULSE(first + 2)};
        lanes_scatter(out, YIELD(forces) + first / 3 * 4, force_row(impulse, rate));
    }
    for (size_t first = 0; stage->controlled && first < CONTROL_ROWS; first += 3) {
        const control_row *rows = &controls_of(block)->rows[first];
        lanes3 impulse = {rows[0].impulse, rows[1].impulse, rows[2].impulse};
        lanes_scatter(out, YIELD(controls) + first / 3 * 4, force_row(impulse, rate));
    }
    lanes_scatter(out, YIELD(force), force_row(block->pulled, tick_rate));
    lanes_scatter(
        out, YIELD(torque),
        force_row(stage->rows > POINT_ROWS || stage->controlled ? block->twisted : lanes3_splat(0, 0, 0), tick_rate));
    for (size_t lane = 0, i = index * LANE_COUNT; lane < LANE_COUNT && i < stage->count; lane++, i++) {
        if (i + JOINTS_AHEAD < stage->count) kerf_prefetch(&joint_of(stage, i + JOINTS_AHEAD)->force, 128);
        kerf_plain_joint_store(stage, joint_of(stage, i), &yields[lane]);
    }
}

static void start_joints(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_joint_stage *stage = context;
    for (size_t i = first; i < end; i++) {
        joint_block *block = joint_block_at(stage, i);
        load_joint_block(stage, i, block);
        prefetch_later_block(stage, i, offsetof(joint_block, first_arms));
        refresh_block(stage, block);
        WITH_CONSTANT_ROWS(warm_joints, stage, block);
    }
}

static void solve_joints(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_joint_stage *stage = context;
    for (size_t i = first; i < end; i++) {
        prefetch_later_block(stage, i, offsetof(joint_block, a));
        WITH_CONSTANT_ROWS(solve_joint_block, stage, joint_block_at(stage, i));
    }
}

static __attribute__((noinline)) void relax_joints(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_joint_stage *stage = context;
    for (size_t i = first; i < end; i++) {
        joint_block *block = joint_block_at(stage, i);
        prefetch_later_block(stage, i, offsetof(joint_block, first_arms));
        refresh_block(stage, block);
        WITH_CONSTANT_ROWS(relax_joint_block, stage, block);
    }
}

static void finish_joints(void *context, size_t first, size_t end, uint32_t worker) {
    for (size_t i = first; i < end; i++) {
        relax_joints(context, i, i + 1, worker);
        store_joint_block(context, i);
    }
}

#endif
