/* What acts on particles one by one, in lanes: their motion, damping, the air, a balloon's gas and the ground. Part of
 * kernels.c. */
#ifndef KERF_SOFT_SOLVER_PARTICLE_LANES_H
#define KERF_SOFT_SOLVER_PARTICLE_LANES_H

#include "soft/solver/row_lanes.h"

#define SKIN_FRICTION 0.02F /* of the drag */

#define EACH_FLOAT(i, first, end)                                                                                      \
    for (size_t i = (first)*KERF_BLOCK * KERF_ROW_FLOATS; i < (end)*KERF_BLOCK * KERF_ROW_FLOATS; i += LANE_COUNT)
#define EACH_RUN(i, first, end) for (size_t i = (first)*KERF_BLOCK; i < (end)*KERF_BLOCK; i += LANE_COUNT)

/* Only what the constraints did is taken from the positions, so rounding doesn't wear the pace down. */
LANES_INLINE lanes settled_pace(lanes shift, lanes start, lanes pace) { return pace + (shift - (start + pace)); }

static void advance(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_rows *rows = &pass->model->rows;
    float *shifts = (float *)rows->shifts, *starts = (float *)rows->starts, *paces = (float *)rows->paces;
    const float *falls = (const float *)rows->falls;
    const bool settled = pass->settled;
    EACH_FLOAT (i, first, end) {
        lanes shift = load(shifts + i), pace = load(paces + i);
        if (!settled) pace = settled_pace(shift, load(starts + i), pace);
        pace += load(falls + i);
        store(paces + i, pace);
        store(starts + i, shift);
        store(shifts + i, shift + pace);
    }
}

static void settle(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_rows *rows = &pass->model->rows;
    float *shifts = (float *)rows->shifts, *starts = (float *)rows->starts, *paces = (float *)rows->paces;
    float *bases = (float *)rows->bases, *places = (float *)rows->places;
    const bool settled = pass->settled;
    EACH_FLOAT (i, first, end) {
        if (!settled) store(paces + i, settled_pace(load(shifts + i), load(starts + i), load(paces + i)));
        store(places + i, load(bases + i) + load(shifts + i));
    }
}

LANES_INLINE size_t chunk_end(const kerf_soft_rows *rows, size_t chunk) {
    size_t end = (chunk + 1) * KERF_CHUNK_GROUPS;
    return end < rows->group_count ? end : rows->group_count;
}

/* From the pass's centre, at the start of the tick or of the step. */
LANES_INLINE lanes3 arm_of(const kerf_soft_pass *pass, size_t i, bool in_step) {
    lanes3 arm = lanes3_sub(load_run(pass->model->rows.bases + i).v, spread(pass->center));
    return in_step ? lanes3_add(arm, load_run(pass->model->rows.starts + i).v) : arm;
}

/* The means of position, movement and their cross product, then the second moments. The movement is the pace or, in a
 * step, what the constraints have added to it. */
LANES_INLINE void sum_moments(const kerf_soft_pass *pass, size_t first, size_t end, bool in_step) {
    const kerf_soft_rows *rows = &pass->model->rows;
    EACH_SLICE (kerf_sums, sums, at, pass->model->sums, first, end) {
        size_t chunk = (size_t)(sums - pass->model->sums);
        lanes3 totals[5];
        for (size_t k = 0; k < 5; k++) totals[k] = lanes3_splat(0, 0, 0);
        for (size_t group = chunk * KERF_CHUNK_GROUPS; group < chunk_end(rows, chunk); group++) {
            size_t i = group * KERF_BLOCK + at;
            lanes3 arm = arm_of(pass, i, in_step), moment = lanes3_scale(arm, load(rows->masses + i));
            lanes3 pace = load_run(rows->paces + i).v;
            if (in_step)
                pace = lanes3_sub(load_run(rows->shifts + i).v, lanes3_add(load_run(rows->starts + i).v, pace));
            totals[0] = lanes3_add(totals[0], moment);
            totals[1] = lanes3_add_scaled(totals[1], pace, load(rows->masses + i));
            totals[2] = lanes3_add(totals[2], lanes3_cross(moment, pace));
            totals[3] = lanes3_add(totals[3], lanes3_mul(moment, arm));
            totals[4] = lanes3_add(totals[4], lanes3_mul(moment, (lanes3){arm.y, arm.z, arm.x}));
        }
        for (size_t k = 0; k < 5; k++) store3(sums->of + 3 * k, at, totals[k]);
    }
}

static void sum_motion(const kerf_soft_pass *pass, size_t first, size_t end) { sum_moments(pass, first, end, false); }
static void sum_twist(const kerf_soft_pass *pass, size_t first, size_t end) { sum_moments(pass, first, end, true); }

LANES_INLINE lanes3 rigid_motion(const kerf_soft_pass *pass, lanes3 arm) {
    return lanes3_add(spread(pass->drift), lanes3_cross(spread(pass->twirl), arm));
}

static void untwist(const kerf_soft_pass *pass, size_t first, size_t end) {
    kerf_row *shifts = pass->model->rows.shifts;
    EACH_RUN (i, first, end) {
        lanes4 shift = load_run(shifts + i);
        lanes3 straight = lanes3_sub(shift.v, rigid_motion(pass, arm_of(pass, i, true)));
        store_run(shifts + i, (lanes4){lanes3_select(is_positive(shift.w), straight, shift.v), shift.w});
    }
}

LANES_INLINE lanes greatest_size(lanes3 v, lanes so_far) {
    return lanes_max(lanes_max(lanes_max(v.x, -v.x), lanes_max(v.y, -v.y)), lanes_max(lanes_max(v.z, -v.z), so_far));
}

/* The greatest place, shift and pace along any axis, and a sum that is finite if they all are. */
static void find_extremes(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_rows *rows = &pass->model->rows;
    EACH_SLICE (kerf_sums, sums, at, pass->model->sums, first, end) {
        size_t chunk = (size_t)(sums - pass->model->sums);
        lanes3 most = lanes3_splat(0, 0, 0);
        lanes sum = lanes_splat(0);
        for (size_t group = chunk * KERF_CHUNK_GROUPS; group < chunk_end(rows, chunk); group++) {
            size_t i = group * KERF_BLOCK + at;
            lanes3 shift = load_run(rows->shifts + i).v, pace = load_run(rows->paces + i).v;
            most = (lanes3){greatest_size(load_run(rows->places + i).v, most.x), greatest_size(shift, most.y),
                            greatest_size(pace, most.z)};
            sum += lanes3_dot(shift, shift) + lanes3_dot(pace, pace);
        }
        store3(sums->of, at, most);
        store(sums->of[3] + at, sum);
    }
}

static void damp(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_rows *rows = &pass->model->rows;
    EACH_RUN (i, first, end) {
        lanes4 base = load_run(rows->bases + i), pace = load_run(rows->paces + i);
        lanes3 rigid = rigid_motion(pass, lanes3_sub(base.v, spread(pass->center)));
        lanes share = only_if(is_positive(base.w), lanes_splat(pass->damping));
        pace.v = lanes3_add_scaled(pace.v, lanes3_sub(rigid, pace.v), share);
        store_run(rows->paces + i, pace);
    }
}

/* The part of the flow that meets the surface, or the rope, squarely. */
LANES_INLINE lanes3 flow_across(const kerf_soft_model *model, size_t i, lanes3 flow) {
    const kerf_wing_block *wing = &model->wings[i / KERF_BLOCK];
    kerf_row *places = model->rows.places;
    size_t at = i % KERF_BLOCK;
    lanes3 axis = lanes3_sub(gather(places, wing->neighbors[0] + at).v, gather(places, wing->neighbors[1] + at).v);
    bool flat = model->body->triangles.count;
    if (flat)
        axis = lanes3_cross(
            axis, lanes3_sub(gather(places, wing->neighbors[2] + at).v, gather(places, wing->neighbors[3] + at).v));
    lanes3 along = lanes3_scale(axis, lanes3_dot(axis, flow) / at_least(lanes3_dot(axis, axis), 1e-24F));
    return flat ? along : lanes3_sub(flow, along);
}

/* Sets what gravity and the air give through the coming round. The air never takes more than the whole flow. */
static void feel_air(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_model *model = pass->model;
    const float drag = (float)model->body->material.drag, lift = (float)model->body->material.lift;
    const float most = 1 / pass->round_steps;
    EACH_RUN (i, first, end) {
        lanes mobility = load_run(model->rows.bases + i).w;
        lanes3 fall = spread(pass->fall);
        if (pass->air > 0) {
            lanes3 flow = lanes3_sub(spread(pass->wind), load_run(model->rows.paces + i).v);
            lanes3 across = flow_across(model, i, flow);
            lanes square = lanes3_dot(flow, flow), square_across = lanes3_dot(across, across);
            lanes attached = at_least(1 - square_across / at_least(square, 1e-24F), 0.01F);
            for (int twice = 0; twice < 4; twice++) attached *= attached;
            lanes exposure = load(model->wings[i / KERF_BLOCK].area + i % KERF_BLOCK) * mobility * pass->air;
            lanes speed = lanes_sqrt(square), facing = model->body->triangles.count ? speed : lanes_sqrt(square_across);
            lanes pressing = at_most(exposure * facing * (drag + (lift - drag) * attached), most);
            lanes rubbing = at_most(exposure * speed * (SKIN_FRICTION * drag), most);
            fall = lanes3_add_scaled(lanes3_add_scaled(fall, across, pressing - rubbing), flow, rubbing);
        }
        fall = lanes3_select(is_positive(mobility), fall, lanes3_splat(0, 0, 0));
        store_run(model->rows.falls + i, (lanes4){fall, lanes_splat(0)});
    }
}

static void start_gas(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_rows *rows = &pass->model->rows;
    EACH_FLOAT (i, first, end) {
        store((float *)rows->places + i, load((float *)rows->bases + i) + load((float *)rows->shifts + i));
        store((float *)pass->model->gas_gradients + i, lanes_splat(0));
    }
}

/* Each particle gets six times the volume's gradient. */
static void gather_gas(const kerf_soft_pass *pass, size_t first, size_t end) {
    kerf_row *places = pass->model->rows.places, *gradients = pass->model->gas_gradients;
    EACH_SLICE (kerf_face_block, block, at, pass->model->gas_faces.blocks, first, end) {
        lanes3 corner = gather(places, block->corners[0] + at).v;
        lanes3 normal = lanes3_cross(lanes3_sub(gather(places, block->corners[1] + at).v, corner),
                                     lanes3_sub(gather(places, block->corners[2] + at).v, corner));
        for (size_t k = 0; k < 3; k++) {
            lanes4 sum = gather(gradients, block->corners[k] + at);
            scatter(gradients, block->corners[k] + at, (lanes4){lanes3_add(sum.v, normal), sum.w});
        }
    }
}

/* Eighteen times the volume, and thirty-six times what it gives to a pressure. */
static void sum_gas(const kerf_soft_pass *pass, size_t first, size_t end) {
    const kerf_soft_rows *rows = &pass->model->rows;
    EACH_SLICE (kerf_sums, sums, at, pass->model->sums, first, end) {
        size_t chunk = (size_t)(sums - pass->model->sums);
        lanes volume = lanes_splat(0), mobility = volume;
        for (size_t group = chunk * KERF_CHUNK_GROUPS; group < chunk_end(rows, chunk); group++) {
            lanes4 place = load_run(rows->places + group * KERF_BLOCK + at);
            lanes3 gradient = load_run(pass->model->gas_gradients + group * KERF_BLOCK + at).v;
            volume += lanes3_dot(lanes3_sub(place.v, spread(pass->center)), gradient);
            mobility += 0.5F * place.w * lanes3_dot(gradient, gradient);
        }
        store(sums->of[0] + at, volume);
        store(sums->of[1] + at, mobility);
    }
}

static void inflate(const kerf_soft_pass *pass, size_t first, size_t end) {
    kerf_row *shifts = pass->model->rows.shifts;
    EACH_RUN (i, first, end) {
        lanes3 gradient = load_run(pass->model->gas_gradients + i).v;
        store_run(shifts + i, pushed(load_run(shifts + i), gradient, lanes_splat(pass->inflation)));
    }
}

static void solve_ground(const kerf_soft_pass *pass, const kerf_ground_block *blocks, size_t count) {
    const kerf_soft_rows *rows = &pass->model->rows;
    const float done = pass->steps_done;
    EACH_SLICE (const kerf_ground_block, block, at, blocks, 0, count) {
        lanes4 particle = gather(rows->shifts, block->particles + at);
        lanes3 normal = LOAD3(block->normal, at), slide = LOAD3(block->slide, at);
        lanes gap =
            lanes3_dot(normal, lanes3_add_scaled(particle.v, slide, lanes_splat(-done))) + load(block->offset + at);

        lanes3 slip = lanes3_sub(lanes3_sub(particle.v, gather(rows->starts, block->particles + at).v), slide);
        lanes rise = lanes3_dot(slip, normal), push = at_least(lanes_min(-gap, load(block->parting + at) - rise), 0);
        slip = lanes3_add_scaled(slip, normal, -rise);
        lanes grip = at_most(load(block->friction + at) * push / at_least(length_of(slip), TINY), 1);
        particle.v = lanes3_add_scaled(lanes3_add_scaled(particle.v, normal, push), slip, -grip);
        scatter(rows->shifts, block->particles + at, particle);
    }
}

#endif
