/* Turns manifolds into blocks at the start of a tick, and back at its end. Part of kernels.c. */
#ifndef KERF_DYNAMICS_SOLVER_CONTACT_START_H
#define KERF_DYNAMICS_SOLVER_CONTACT_START_H

#include "dynamics/solver/contact_block.h"

#define MANIFOLD(field) LANES_ROW(kerf_manifold, field)

#define BEARING_BAND 0.005F /* metres above the deepest point within which another shares in the friction */

/* One row of a manifold, with a vector for each point. */
typedef struct point_row {
    lanes of[KERF_PATCH_POINTS];
} point_row;

LANES_INLINE point_row gather_points(float *const *manifolds, size_t at) {
    lanes4 row = lanes_gather(manifolds, at);
    return (point_row){{row.v.x, row.v.y, row.v.z, row.w}};
}

LANES_INLINE lanes_inertia gather_inertia(float *const *rows, const kerf_batch *batch) {
    lanes4 first = lanes_gather(rows, to_inertias(batch)),
           second = lanes_gather(rows, to_inertias(batch) + LANES_ROW(kerf_inertia, xz));
    return (lanes_inertia){first.v.x, first.v.y, first.v.z, first.w, second.v.x, second.v.y};
}

/* The speed along one direction for each unit of impulse along another, through the centres. */
LANES_INLINE lanes mobility_between(const contact_block *block, lanes3 one, lanes3 other) {
    return lanes3_dot(one, lanes3_mul(lanes3_add(block->mobility_a, block->mobility_b), other));
}

/* Locks can leave a direction with no response at all. It counts as having this much, so that nothing divides by it. */
LANES_INLINE lanes least_response(const contact_block *block) {
    lanes3 sum = lanes3_add(block->mobility_a, block->mobility_b);
    return (sum.x + sum.y + sum.z) * 1e-5F;
}

LANES_INLINE lanes inverse_or_zero(lanes x) {
    lanes_mask sound = lanes_less(lanes_splat(0), x);
    return lanes_select(sound, 1 / lanes_select(sound, x, lanes_splat(1)), lanes_splat(0));
}

/* How a unit wrench turns the two bodies. */
typedef struct response {
    lanes3 lever_a, lever_b, turn_a, turn_b;
} response;

LANES_INLINE response respond(const contact_block *block, lanes3 lever_a, lanes3 lever_b) {
    return (response){lever_a, lever_b, inertia_apply(&block->inertia_a, lever_a),
                      inertia_apply(&block->inertia_b, lever_b)};
}

LANES_INLINE lanes coupling_of(const response *one, const response *other) {
    return lanes3_dot(one->lever_a, other->turn_a) + lanes3_dot(one->lever_b, other->turn_b);
}

/* Fills in the points, and returns their positions in `places`. */
LANES_INLINE void start_points(contact_block *block, float *const *manifolds, lanes counts, float substep,
                               lanes3 *places) {
    point_row x = gather_points(manifolds, MANIFOLD(x)), y = gather_points(manifolds, MANIFOLD(y)),
              z = gather_points(manifolds, MANIFOLD(z));
    point_row gaps = gather_points(manifolds, MANIFOLD(gaps)), forces = gather_points(manifolds, MANIFOLD(forces));
    lanes masses = mobility_between(block, block->normal, block->normal);
    lanes3 offset_lever = lanes3_cross(block->offset, block->normal);
    response responses[KERF_PATCH_POINTS];
    for (size_t k = 0; k < block->point_count; k++) {
        block_point *point = &block->points[k];
        lanes_mask present = lanes_less(lanes_splat((float)k), counts);
        places[k] = (lanes3){x.of[k], y.of[k], z.of[k]};
        point->lever = lanes3_cross(places[k], block->normal);
        responses[k] = respond(block, lanes3_add(point->lever, offset_lever), point->lever);
        lanes own = masses + lanes_max(coupling_of(&responses[k], &responses[k]), least_response(block));
        point->mass = inverse_or_zero(lanes_select(present, own, lanes_splat(0)));
        point->gap = lanes_select(present, gaps.of[k], lanes_splat(1e9F));
        point->impulse = lanes_select(present, forces.of[k] * substep, lanes_splat(0));
        block->coupling[coupling_at(k, k)] = own;
        for (size_t j = 0; j < k; j++)
            block->coupling[coupling_at(j, k)] = masses + coupling_of(&responses[k], &responses[j]);
    }
}

LANES_INLINE lanes3 find_friction_center(contact_block *block, const lanes3 *places) {
    lanes deepest = block->points[0].gap, total = lanes_splat(0);
    for (size_t k = 1; k < block->point_count; k++) deepest = lanes_min(block->points[k].gap, deepest);
    lanes3 sum = lanes3_splat(0, 0, 0);
    for (size_t k = 0; k < block->point_count; k++) {
        lanes weight = lanes_max(1 - (block->points[k].gap - deepest) * (1 / BEARING_BAND), lanes_splat(0));
        sum = lanes3_add_scaled(sum, places[k], weight);
        total += weight;
    }
    lanes3 center = lanes3_scale(sum, 1 / total);
    for (size_t k = 0; k < block->point_count; k++) {
        lanes3 arm = lanes3_sub(places[k], center);
        block->points[k].arm = lanes_sqrt(lanes3_dot(arm, arm));
    }
    return center;
}

LANES_INLINE lanes3 perpendicular(lanes3 n) {
    const lanes zero = lanes_splat(0);
    lanes3 across =
        lanes3_select(lanes_less(lanes_splat(0.33F), n.x * n.x), (lanes3){n.y, -n.x, zero}, (lanes3){zero, n.z, -n.y});
    return lanes3_scale(across, 1 / lanes_sqrt(lanes3_dot(across, across)));
}

LANES_INLINE void start_friction(contact_block *block, lanes4 forces, float substep) {
    block_friction *friction = &block->friction;
    lanes3 u = friction->tangent = perpendicular(block->normal), v = lanes3_cross(block->normal, u);
    lanes3 from_a = lanes3_add(friction->center, block->offset);
    response along_u = respond(block, lanes3_cross(from_a, u), lanes3_cross(friction->center, u));
    response along_v = respond(block, lanes3_cross(from_a, v), lanes3_cross(friction->center, v));
    response twist = respond(block, block->normal, block->normal);

    lanes uu = mobility_between(block, u, u) + lanes_max(coupling_of(&along_u, &along_u), lanes_splat(0));
    lanes vv = mobility_between(block, v, v) + lanes_max(coupling_of(&along_v, &along_v), lanes_splat(0));
    lanes uv = mobility_between(block, u, v) + coupling_of(&along_u, &along_v);
    /* The margin keeps the determinant clear of zero and of rounding. */
    lanes margin = (uu + vv) * 1e-5F + least_response(block);
    uu += margin;
    vv += margin;
    lanes inverse = inverse_or_zero(uu * vv - uv * uv);
    friction->mass_uu = vv * inverse;
    friction->mass_uv = -uv * inverse;
    friction->mass_vv = uu * inverse;
    friction->sliding_mass = inverse_or_zero(lanes_max(uu, vv) + lanes_max(uv, -uv));
    friction->twist_mass = inverse_or_zero(coupling_of(&twist, &twist));
    friction->twist_on_u = coupling_of(&along_u, &twist);
    friction->twist_on_v = coupling_of(&along_v, &twist);
    friction->impulse_u = lanes3_dot(forces.v, u) * substep;
    friction->impulse_v = lanes3_dot(forces.v, v) * substep;
    friction->twist_impulse = forces.w * substep;
}

LANES_INLINE void start_rolling(contact_block *block, lanes4 row, float substep) {
    const lanes_inertia *a = &block->inertia_a, *b = &block->inertia_b;
    block->rolling = (block_rolling){lanes3_scale(row.v, lanes_splat(substep)), row.w,
                                     inverse_or_zero(a->xx + a->yy + a->zz + b->xx + b->yy + b->zz)};
}

LANES_INLINE lanes3 friction_impulse(const contact_block *block, lanes u, lanes v) {
    lanes3 tangent = block->friction.tangent;
    return lanes3_add_scaled(lanes3_scale(tangent, u), lanes3_cross(block->normal, tangent), v);
}

LANES_INLINE void warm_start(const contact_block *block) {
    const block_friction *friction = &block->friction;
    lanes3 sliding = friction_impulse(block, friction->impulse_u, friction->impulse_v);
    lanes3 moment = lanes3_add_scaled(lanes3_cross(friction->center, sliding), block->normal, friction->twist_impulse);
    if (block->rolls) moment = lanes3_add(moment, block->rolling.impulse);
    lanes total = lanes_splat(0);
    for (size_t k = 0; k < block->point_count; k++) {
        total += block->points[k].impulse;
        moment = lanes3_add_scaled(moment, block->points[k].lever, block->points[k].impulse);
    }
    block_bodies bodies = gather_bodies(block, 0);
    apply_wrench(block, &bodies, lanes3_add_scaled(sliding, block->normal, total), moment);
    scatter_bodies(block, &bodies);
}

/* Points the lanes at their bodies and manifolds. An empty lane reads the first one's manifold, between two bodies at
 * rest. Returns each lane's number of points. */
LANES_INLINE lanes bind_block(const kerf_stage *stage, size_t index, contact_block *block, float **manifolds) {
    kerf_twist *velocities = stage->batch->velocities;
    const kerf_contact_entry *contacts = &stage->contacts[index * LANE_COUNT];
    size_t rest = stage->first_rest + 1 + index * LANE_COUNT, left = stage->count - index * LANE_COUNT;
    lanes_each counts;
    block->rolls = false;
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        const kerf_contact_entry *contact = &contacts[lane < left ? lane : 0];
        size_t a = contact->a != KERF_NONE ? contact->a : rest + lane,
               b = contact->b != KERF_NONE ? contact->b : rest + lane;
        block->a[lane] = (float *)&velocities[lane < left ? a : stage->first_rest];
        block->b[lane] = (float *)&velocities[lane < left ? b : stage->first_rest];
        manifolds[lane] = (float *)contact->manifold;
        block->rolls |= contact->rolls;
        counts.each[lane] = (float)contact->point_count;
    }
    block->point_count = contacts[0].point_count;
    return counts.all;
}

/* Manifolds lie all over memory, so a block asks for those that come later while it works. */
LANES_INLINE void prefetch_manifolds(const kerf_stage *stage, size_t index) {
    enum { AHEAD = 16 };
    for (size_t i = index * LANE_COUNT + AHEAD; i < (index + 1) * LANE_COUNT + AHEAD && i < stage->count; i++) {
        __builtin_prefetch(&stage->contacts[i].manifold->normal);
        __builtin_prefetch(&stage->contacts[i].manifold->z);
        __builtin_prefetch(&stage->contacts[i].manifold->twist_torque);
    }
}

static void start_contacts(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_stage *stage = context;
    const kerf_batch *batch = stage->batch;
    for (size_t i = first; i < end; i++) {
        contact_block *block = (contact_block *)stage->blocks + i;
        float *manifolds[LANE_COUNT];
        prefetch_manifolds(stage, i);
        lanes counts = bind_block(stage, i, block, manifolds);
        lanes4 normal = lanes_gather(manifolds, MANIFOLD(normal));
        block->normal = normal.v;
        lanes4 offset = lanes_gather(manifolds, MANIFOLD(offset));
        block->offset = offset.v;
        block->bounce_speed = lanes_select(lanes_less(lanes_splat(0), offset.w), lanes_splat(batch->bounce_threshold),
                                           lanes_splat(HUGE_VALF));
        block->mobility_a = lanes_gather(block->a, to_mobilities(batch)).v;
        block->mobility_b = lanes_gather(block->b, to_mobilities(batch)).v;
        block->inertia_a = gather_inertia(block->a, batch);
        block->inertia_b = gather_inertia(block->b, batch);
        lanes3 places[KERF_PATCH_POINTS];
        start_points(block, manifolds, counts, batch->substep, places);
        block->friction.coefficient = normal.w;
        block->friction.center = find_friction_center(block, places);
        start_friction(block, lanes_gather(manifolds, MANIFOLD(friction_force)), batch->substep);
        if (block->rolls) start_rolling(block, lanes_gather(manifolds, MANIFOLD(rolling_torque)), batch->substep);
        block->borne = lanes_splat(0);
        warm_start(block);
    }
}

/* A value that has overflowed is dropped, and -0, whose sign could depend on other lanes' points, becomes 0. */
LANES_INLINE lanes storable(lanes x, float limit) {
    return lanes_select(lanes_less(x * (1 / limit) * (x * (1 / limit)), lanes_splat(1)), x + 0.0F, lanes_splat(0));
}

LANES_INLINE lanes3 storable_force(lanes3 v) {
    return (lanes3){storable(v.x, KERF_MAX_FORCE), storable(v.y, KERF_MAX_FORCE), storable(v.z, KERF_MAX_FORCE)};
}

LANES_INLINE void store_block(const kerf_stage *stage, size_t index) {
    const contact_block *block = (const contact_block *)stage->blocks + index;
    kerf_manifold unused;
    float *manifolds[LANE_COUNT];
    for (size_t lane = 0, i = index * LANE_COUNT; lane < LANE_COUNT; lane++, i++)
        manifolds[lane] = (float *)(i < stage->count ? stage->contacts[i].manifold : &unused);

    lanes rate = lanes_splat(1 / stage->batch->substep), gaps[KERF_PATCH_POINTS], forces[KERF_PATCH_POINTS];
    for (size_t k = 0; k < KERF_PATCH_POINTS; k++) {
        gaps[k] = k < block->point_count ? storable(block->points[k].gap, KERF_MAX_COORDINATE) : lanes_splat(0);
        forces[k] = k < block->point_count ? storable(block->points[k].impulse * rate, KERF_MAX_FORCE) : lanes_splat(0);
    }
    const block_friction *friction = &block->friction;
    lanes3 sliding = friction_impulse(block, friction->impulse_u * rate, friction->impulse_v * rate);
    lanes4 friction_row = {storable_force(sliding), storable(friction->twist_impulse * rate, KERF_MAX_FORCE)};
    lanes_scatter(manifolds, MANIFOLD(gaps), (lanes4){{gaps[0], gaps[1], gaps[2]}, gaps[3]});
    lanes_scatter(manifolds, MANIFOLD(forces), (lanes4){{forces[0], forces[1], forces[2]}, forces[3]});
    lanes_scatter(manifolds, MANIFOLD(friction_force), friction_row);
    if (block->rolls)
        lanes_scatter(manifolds, MANIFOLD(rolling_torque),
                      (lanes4){storable_force(lanes3_scale(block->rolling.impulse, rate)), block->rolling.arm});
    lanes_each borne = {.all = storable(block->borne, KERF_MAX_FORCE)};
    for (size_t lane = 0; lane < LANE_COUNT; lane++) manifolds[lane][MANIFOLD(impulse)] = borne.each[lane];
}

#endif
