/* The integration of bodies, in lanes. Part of kernels.c. */
#ifndef KERF_DYNAMICS_SOLVER_BODY_LANES_H
#define KERF_DYNAMICS_SOLVER_BODY_LANES_H

#include "base/memory.h"
#include "dynamics/solver/batch.h"
#include "math/double_lanes.h"

enum { LINEAR = LANES_ROW(kerf_twist, linear), ANGULAR = LANES_ROW(kerf_twist, angular) };

/* From a body's velocity to its rows in the other three arrays. */
static inline size_t to_steps(const kerf_batch *batch) {
    return batch->row_count * (sizeof(kerf_twist) / sizeof(float));
}
static inline size_t to_mobilities(const kerf_batch *batch) { return 2 * to_steps(batch); }
static inline size_t to_inertias(const kerf_batch *batch) { return 3 * to_steps(batch); }

typedef struct body_rows {
    float *velocity[LANE_COUNT], *progress[LANE_COUNT];
} body_rows;

LANES_INLINE body_rows rows_from(const kerf_batch *batch, size_t first) {
    body_rows rows;
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        rows.velocity[lane] = (float *)&batch->velocities[first + lane];
        rows.progress[lane] = (float *)&batch->progress[first + lane];
    }
    return rows;
}

#define PROGRESS(field) LANES_ROW(kerf_progress, field)

LANES_INLINE lanes3 precession(lanes3 spin, lanes3 coupling) {
    return lanes3_mul(coupling, (lanes3){spin.y * spin.z, spin.z * spin.x, spin.x * spin.y});
}

/* What a free body's spin changes by in a substep: Euler's equations by the implicit midpoint rule, which keeps both
 * energy and angular momentum. It converges only for slow turns, so a wilder spin takes a shorter step, and any energy
 * that is gained all the same is taken out. */
LANES_INLINE lanes3 gyroscopic_change(lanes4 axes, lanes3 moments, lanes3 coupling, lanes3 world_spin, float substep) {
    const lanes one = lanes_splat(1);
    lanes3 spin = lanes4_rotate((lanes4){axes.v, -axes.w}, world_spin), middle = spin;
    lanes half_step = 0.5F * substep / lanes_max(one, lanes_sqrt(lanes3_dot(spin, spin)) * substep);
    for (int round = 0; round < 3; round++) middle = lanes3_add_scaled(spin, precession(middle, coupling), half_step);
    lanes3 next = lanes3_add_scaled(spin, precession(middle, coupling), 2 * half_step);

    lanes before = lanes3_dot(moments, lanes3_mul(spin, spin)), after = lanes3_dot(moments, lanes3_mul(next, next));
    lanes_mask gained = lanes_less(before * 1.000001F + 1e-30F, after);
    next = lanes3_scale(next, lanes_sqrt(lanes_select(gained, before, one) / lanes_select(gained, after, one)));
    return lanes4_rotate(axes, lanes3_sub(next, spin));
}

/* The spin after that change. Balls and cubes have none. */
LANES_INLINE lanes3 precessed(const body_rows *rows, lanes3 moments, lanes3 coupling, lanes3 spin, float substep) {
    lanes strength = lanes3_dot(coupling, coupling);
    if (!lanes_below(lanes_splat(0), strength)) return spin;
    lanes4 axes =
        lanes4_multiply(lanes_gather(rows->progress, PROGRESS(turn)), lanes_gather(rows->progress, PROGRESS(axes)));
    return lanes3_select(lanes_less(lanes_splat(0), strength),
                         lanes3_add(spin, gyroscopic_change(axes, moments, coupling, spin, substep)), spin);
}

/* Nothing falls along an axis that it can't move along. */
LANES_INLINE lanes3 fall_of(const body_rows *rows, const kerf_batch *batch, vec3f gravity) {
    const lanes zero = lanes_splat(0);
    lanes3 mobility = lanes_gather(rows->velocity, to_mobilities(batch)).v;
    return (lanes3){lanes_select(lanes_less(zero, mobility.x), lanes_splat(gravity.x), zero),
                    lanes_select(lanes_less(zero, mobility.y), lanes_splat(gravity.y), zero),
                    lanes_select(lanes_less(zero, mobility.z), lanes_splat(gravity.z), zero)};
}

/* Adds gravity, damping and precession, and starts the contacts warm. Their directions hold through the tick, so all
 * that they gave a body in the last substep is given again at once, without a pass over them. */
static void integrate_velocities(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_batch *batch = context;
    const lanes4 nothing = {lanes3_splat(0, 0, 0), lanes_splat(0)};
    const vec3f gravity = vec3_narrow(vec3_scale(batch->dynamics->settings.gravity, batch->substep));
    for (size_t i = first * KERF_BODY_GROUP; i < end * KERF_BODY_GROUP; i += LANE_COUNT) {
        body_rows rows = rows_from(batch, i);
        lanes3 linear = lanes_gather(rows.velocity, LINEAR).v, angular = lanes_gather(rows.velocity, ANGULAR).v;
        lanes3 kick = lanes3_sub(linear, lanes_gather(rows.progress, PROGRESS(unconstrained.linear)).v);
        lanes3 twirl = lanes3_sub(angular, lanes_gather(rows.progress, PROGRESS(unconstrained.angular)).v);

        lanes4 moments = lanes_gather(rows.progress, PROGRESS(moments));
        lanes4 coupling = lanes_gather(rows.progress, PROGRESS(coupling));
        linear = lanes3_scale(lanes3_add(linear, fall_of(&rows, batch, gravity)), moments.w);
        angular = lanes3_scale(precessed(&rows, moments.v, coupling.v, angular, batch->substep), coupling.w);
        lanes_scatter(rows.progress, PROGRESS(unconstrained.linear), (lanes4){linear, nothing.w});
        lanes_scatter(rows.progress, PROGRESS(unconstrained.angular), (lanes4){angular, nothing.w});

        /* Adding 0 turns -0 into 0. From there no sum can make -0, so the zero impulse of an empty lane or point
         * leaves every bit as skipping it would. */
        linear = lanes3_add(lanes3_add(linear, kick), nothing.v);
        angular = lanes3_add(lanes3_add(angular, twirl), nothing.v);
        lanes_scatter(rows.velocity, LINEAR, (lanes4){linear, lanes_splat(1)});
        lanes_scatter(rows.velocity, ANGULAR, (lanes4){angular, nothing.w});
        for (size_t lane = 0; lane < LANE_COUNT; lane++) batch->steps[i + lane] = (kerf_twist){0};
    }
}

LANES_INLINE lanes distance_between(lanes3 a, lanes3 b) {
    lanes3 difference = lanes3_sub(a, b);
    return lanes_sqrt(lanes3_dot(difference, difference));
}

/* Pairs were judged by the velocities at the start of the tick. That holds for a body that keeps near to its own. */
static void find_off_course(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_batch *batch = context;
    for (size_t i = first * KERF_BODY_GROUP; i < end * KERF_BODY_GROUP && i < batch->member_count; i += LANE_COUNT) {
        body_rows rows = rows_from(batch, i);
        float *members[LANE_COUNT];
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            members[lane] = (float *)&batch->members[i + lane < batch->member_count ? i + lane : i];
        lanes4 velocity = lanes_gather(members, LANES_ROW(kerf_member, velocity)),
               spin = lanes_gather(members, LANES_ROW(kerf_member, spin));
        lanes change = distance_between(lanes_gather(rows.velocity, LINEAR).v, velocity.v) +
                       distance_between(lanes_gather(rows.velocity, ANGULAR).v, spin.v) * spin.w;
        for (unsigned off = lanes_below(velocity.w, change); off; off &= off - 1) {
            size_t member = i + (size_t)__builtin_ctz(off);
            if (member < batch->member_count) kerf_member_leave_course(batch, member);
        }
    }
}

/* The same rotation as quat_from_turn. */
LANES_INLINE lanes4 rotation_from_turn(lanes3 turn) {
    lanes square = lanes3_dot(turn, turn), eighth = square * (1.0F / 64);
    lanes k = 0.125F * (1 + eighth * (1.0F / 3 + eighth * (2.0F / 15))), w = lanes_splat(1);
    for (int twice = 0; twice < 2; twice++) {
        lanes along = k * k * square, scale = 1 / (w * w + along);
        k = 2 * w * k * scale;
        w = (w * w - along) * scale;
    }
    return (lanes4){lanes3_scale(turn, k), w};
}

LANES_INLINE void accumulate(const body_rows *rows, size_t to_step, size_t total, lanes3 movement) {
    lanes4 step = lanes_gather(rows->velocity, to_step), sum = lanes_gather(rows->progress, total);
    step.v = lanes3_add(step.v, movement);
    sum.v = lanes3_add(sum.v, step.v);
    lanes_scatter(rows->velocity, to_step, step);
    lanes_scatter(rows->progress, total, sum);
}

static void integrate_positions(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_batch *batch = context;
    for (size_t i = first * KERF_BODY_GROUP; i < end * KERF_BODY_GROUP; i += LANE_COUNT) {
        body_rows rows = rows_from(batch, i);
        lanes4 linear = lanes_gather(rows.velocity, LINEAR);
        lanes time = linear.w * batch->substep;
        lanes3 turn = lanes3_scale(lanes_gather(rows.velocity, ANGULAR).v, time);
        accumulate(&rows, to_steps(batch) + LINEAR, PROGRESS(total.linear), lanes3_scale(linear.v, time));
        accumulate(&rows, to_steps(batch) + ANGULAR, PROGRESS(total.angular), turn);
        lanes4 turned = lanes4_multiply(rotation_from_turn(turn), lanes_gather(rows.progress, PROGRESS(turn)));
        lanes_scatter(rows.progress, PROGRESS(turn), turned);
    }
}

#endif
