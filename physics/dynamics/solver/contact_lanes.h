/* The contact solver, in lanes: Erin Catto's soft step ("Solver2D", 2024). Each substep solves every contact once as
 * a damped spring, moves the bodies, and solves it once more as rigid. Part of kernels.c. */
#ifndef KERF_DYNAMICS_SOLVER_CONTACT_LANES_H
#define KERF_DYNAMICS_SOLVER_CONTACT_LANES_H

#include "dynamics/solver/contact_start.h"

#define MAX_PUSH_SPEED 2.0F /* m/s at which overlapping bodies are moved apart */

/* A spring in the solver's terms. With stiffness k = (ωh)² and damping c = 2ζωh, a substep closes k / (k + c) of an
 * overlap, and forgets 1 / (1 + k + c) of its impulse. Under a heavy load that is stable only while k is below 2. */
typedef struct softness {
    float push, leak;
} softness;

/* Nothing can be pushed out through a fixed body, so it is harder, and is solved last. */
LANES_INLINE softness softness_of(const kerf_stage *stage) {
    const float damping = (float)KERF_CONTACT_DAMPING,
                stiffness = (float)KERF_CONTACT_STIFFNESS * (stage->fixed ? 1.5F : 1);
    const float share = (float)kerf_mending_share(stage->batch->dynamics);
    return (softness){share * stiffness / (stiffness + damping) / stage->batch->substep, 1 / (1 + stiffness + damping)};
}

/* Gauss-Seidel passes over a fixed number of points, so that all of it unrolls. An open gap may close within the
 * substep, but no further. */
LANES_INLINE void solve_counted_points(contact_block *block, block_bodies *bodies, size_t count, float rate,
                                       const softness *soft) {
    const lanes zero = lanes_splat(0);
    lanes_twist twist = relative_twist(block, bodies);
    lanes common = lanes3_dot(block->normal, twist.linear);
    lanes speeds[KERF_PATCH_POINTS], keeps[KERF_PATCH_POINTS], impulses[KERF_PATCH_POINTS];
    UNROLLED for (size_t k = 0; k < count; k++) {
        const block_point *point = &block->points[k];
        lanes speed = common + lanes3_dot(point->lever, twist.angular), bias = lanes_max(point->gap, zero) * rate;
        if (soft) {
            keeps[k] = lanes_select(lanes_less(zero, point->gap), lanes_splat(1), lanes_splat(1 - soft->leak));
            bias += lanes_max(lanes_min(point->gap, zero) * soft->push, lanes_splat(-MAX_PUSH_SPEED));
        }
        /* Relaxing looks into the next substep, so at any gap it would take the speed that a bounce there needs. */
        lanes_mask apart = lanes_less(lanes_splat(soft ? KERF_BOUNCE_GAP : 0), point->gap);
        bias = lanes_select(lanes_less(block->bounce_speed, lanes_select(apart, -speed, zero)), -speed, bias);
        speeds[k] = speed + bias;
        impulses[k] = point->impulse;
    }
    /* After one pass, a box that lands flat would skid and turn. */
    UNROLLED for (int pass = 0; pass < 2; pass++) {
        UNROLLED for (size_t k = 0; k < count; k++) {
            lanes impulse = impulses[k] - block->points[k].mass * speeds[k];
            impulse = lanes_max(soft ? impulse * keeps[k] : impulse, zero);
            UNROLLED for (size_t j = 0; j < count; j++) speeds[j] +=
                block->coupling[coupling_at(j, k)] * (impulse - impulses[k]);
            impulses[k] = impulse;
        }
    }
    lanes total = zero;
    lanes3 moment = lanes3_splat(0, 0, 0);
    UNROLLED for (size_t k = 0; k < count; k++) {
        lanes change = impulses[k] - block->points[k].impulse;
        block->points[k].impulse = impulses[k];
        total += change;
        moment = lanes3_add_scaled(moment, block->points[k].lever, change);
    }
    apply_wrench(block, bodies, lanes3_scale(block->normal, total), moment);
}

LANES_INLINE void solve_points(contact_block *block, block_bodies *bodies, float rate, const softness *soft) {
    switch (block->point_count) {
    case 1: solve_counted_points(block, bodies, 1, rate, soft); break;
    case 2: solve_counted_points(block, bodies, 2, rate, soft); break;
    case 3: solve_counted_points(block, bodies, 3, rate, soft); break;
    default: solve_counted_points(block, bodies, KERF_PATCH_POINTS, rate, soft); break;
    }
}

/* Returns the change of its impulse: exactly 0 in a lane with no resistance. */
LANES_INLINE lanes3 solve_rolling(block_rolling *rolling, lanes3 spin, lanes load) {
    lanes3 wanted = lanes3_sub(rolling->impulse, lanes3_scale(spin, rolling->mass)), before = rolling->impulse;
    lanes most = rolling->arm * load, length = lanes_sqrt(lanes3_dot(wanted, wanted));
    wanted = lanes3_scale(wanted, most / lanes_max(lanes_max(length, most), lanes_splat(1e-30F)));
    rolling->impulse = lanes3_select(lanes_less(lanes_splat(0), rolling->arm), wanted, lanes3_splat(0, 0, 0));
    return lanes3_sub(rolling->impulse, before);
}

LANES_INLINE void solve_friction(contact_block *block, block_bodies *bodies, float ahead) {
    block_friction *friction = &block->friction;
    lanes grip = lanes_splat(0), twist_grip = grip;
    for (size_t k = 0; k < block->point_count; k++) {
        grip += block->points[k].impulse;
        twist_grip += block->points[k].impulse * block->points[k].arm;
    }
    block->borne += grip;
    if (block->rolls) {
        lanes3 spin = lanes3_sub(bodies->angular_b.v, bodies->angular_a.v);
        apply_moment(block, bodies, solve_rolling(&block->rolling, spin, grip));
    }
    grip *= friction->coefficient;
    twist_grip *= friction->coefficient;

    lanes_twist twist = relative_twist(block, bodies);
    lanes twisting = friction->twist_impulse - friction->twist_mass * lanes3_dot(block->normal, twist.angular);
    twisting = lanes_max(lanes_min(twisting, twist_grip), -twist_grip);
    lanes twist_change = twisting - friction->twist_impulse;
    friction->twist_impulse = twisting;

    lanes3 slip = lanes3_add(twist.linear, lanes3_cross(twist.angular, friction->center));
    /* What rides on a turning body follows an arc. The levers are those of the tick's start, so this turns the speed
     * on to the chord of the coming substep, less what the warm start adds. */
    lanes shared = lanes3_dot(block->normal, bodies->angular_a.v) * lanes3_dot(block->normal, bodies->angular_b.v);
    slip = lanes3_add_scaled(slip, block->offset, shared * ahead);
    lanes slip_u = lanes3_dot(slip, friction->tangent) + friction->twist_on_u * twist_change;
    lanes slip_v =
        lanes3_dot(slip, lanes3_cross(block->normal, friction->tangent)) + friction->twist_on_v * twist_change;
    lanes stuck_u = friction->impulse_u - (friction->mass_uu * slip_u + friction->mass_uv * slip_v);
    lanes stuck_v = friction->impulse_v - (friction->mass_uv * slip_u + friction->mass_vv * slip_v);
    lanes sliding_u = friction->impulse_u - friction->sliding_mass * slip_u;
    lanes sliding_v = friction->impulse_v - friction->sliding_mass * slip_v;
    lanes length = lanes_sqrt(sliding_u * sliding_u + sliding_v * sliding_v);
    lanes share = grip / lanes_max(lanes_max(length, grip), lanes_splat(1e-30F));
    lanes_mask sticks = lanes_less(stuck_u * stuck_u + stuck_v * stuck_v, grip * grip);
    lanes u = lanes_select(sticks, stuck_u, sliding_u * share), v = lanes_select(sticks, stuck_v, sliding_v * share);

    lanes3 impulse = friction_impulse(block, u - friction->impulse_u, v - friction->impulse_v);
    friction->impulse_u = u;
    friction->impulse_v = v;
    apply_wrench(block, bodies, impulse,
                 lanes3_add_scaled(lanes3_cross(friction->center, impulse), block->normal, twist_change));
}

/* Gaps follow the bodies' steps to first order. That is exact for whatever rolls, whose contact stays beneath it. */
LANES_INLINE void advance_gaps(contact_block *block, const kerf_batch *batch) {
    block_bodies steps = gather_bodies(block, to_steps(batch));
    lanes_twist step = relative_twist(block, &steps);
    lanes common = lanes3_dot(block->normal, step.linear);
    for (size_t k = 0; k < block->point_count; k++)
        block->points[k].gap += common + lanes3_dot(block->points[k].lever, step.angular);
}

static void solve_contacts(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_stage *stage = context;
    const softness soft = softness_of(stage);
    const float rate = 1 / stage->batch->substep;
    for (size_t i = first; i < end; i++) {
        contact_block *block = (contact_block *)stage->blocks + i;
        block_bodies bodies = gather_bodies(block, 0);
        solve_points(block, &bodies, rate, &soft);
        scatter_bodies(block, &bodies);
    }
}

static void relax_contacts(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_stage *stage = context;
    const float rate = 1 / stage->batch->substep;
    for (size_t i = first; i < end; i++) {
        contact_block *block = (contact_block *)stage->blocks + i;
        advance_gaps(block, stage->batch);
        block_bodies bodies = gather_bodies(block, 0);
        solve_points(block, &bodies, rate, NULL);
        solve_friction(block, &bodies, (float)stage->batch->elapsed - 0.5F * stage->batch->substep);
        scatter_bodies(block, &bodies);
    }
}

static void finish_contacts(void *context, size_t first, size_t end, uint32_t worker) {
    for (size_t i = first; i < end; i++) {
        prefetch_manifolds(context, i);
        relax_contacts(context, i, i + 1, worker);
        store_block(context, i);
    }
}

#endif
