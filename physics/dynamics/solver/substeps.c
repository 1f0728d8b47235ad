/* Runs each batch through its substeps, and writes the outcome back to the bodies. */
#include "dynamics/islands.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/solver/kernels.h"

enum {
    /* A batch with more bodies and contacts than this is shared between the threads, stage by stage. A smaller one
     * is given to one thread. */
    SHARED_WEIGHT = 2560,
    CONTACTS_PER_TASK = 64,
    JOINTS_PER_TASK = 16,
    GROUPS_PER_TASK = 16,
    BODIES_PER_TASK = 256
};

#define NOISE_SPEED 2e-4
#define CALM_SPEED 0.03 /* m/s, of a body's fastest point; less for a small body */

/* Joints go first, so that contacts have the last word. */
static void run_stages(kerf_batch *batch, kerf_task *for_joints, kerf_pass_kernels kernels) {
    size_t grain = CONTACTS_PER_TASK / batch->dynamics->kernels->width;
    for (kerf_joint_stage *stage = batch->joint_stages; stage < batch->joint_stages + batch->joint_stage_count;
         stage++) {
        if (stage->rows)
            kerf_pool_run(batch->pool, stage->block_count, grain, kernels.joints, stage);
        else
            kerf_pool_run(batch->pool, stage->count, JOINTS_PER_TASK, for_joints, stage);
    }
    for (kerf_stage *stage = batch->stages; stage < batch->stages + batch->stage_count; stage++)
        kerf_pool_run(batch->pool, stage->block_count, grain, kernels.contacts, stage);
}

static void run_bodies(kerf_batch *batch, kerf_task *kernel) {
    kerf_pool_run(batch->pool, batch->padded_count / KERF_BODY_GROUP, GROUPS_PER_TASK, kernel, batch);
}

/* Other batches read the bodies as they stood at the start of the tick, so the outcome waits in the plan. */
static void keep_outcomes(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_batch *batch = context;
    for (size_t i = first; i < end; i++) {
        const kerf_progress *progress = &batch->progress[i];
        batch->plan->outcomes[batch->members[i].awake_index] =
            (kerf_outcome){.velocity = batch->velocities[i].linear,
                           .spin = batch->velocities[i].angular,
                           .shift = progress->total.linear,
                           .turn = {progress->turn[0], progress->turn[1], progress->turn[2], progress->turn[3]}};
    }
}

static void run_batch(kerf_batch *batch, kerf_pool *pool, uint32_t worker) {
    const kerf_kernels *kernels = batch->dynamics->kernels;
    batch->pool = pool;
    batch->worker = worker;
    kerf_batch_load(batch);
    for (uint32_t substep = 1; substep <= batch->substeps; substep++) {
        for (kerf_guest *guest = batch->guests; guest; guest = guest->next) guest->ready(guest, batch);
        run_bodies(batch, kernels->integrate_velocities);
        if (substep == 1) run_stages(batch, kerf_joints_start, kernels->start);
        kerf_run_drivers(batch);
        for (kerf_guest *guest = batch->guests; guest; guest = guest->next) guest->advance(guest, batch);
        kerf_bounce(batch, false);
        run_stages(batch, kerf_joints_solve, kernels->solve);
        run_bodies(batch, kernels->find_off_course);
        kerf_sweep_fast_bodies(batch);
        kerf_bounce(batch, true);
        run_bodies(batch, kernels->integrate_positions);
        batch->elapsed = batch->dynamics->tick_time * substep / batch->substeps;
        run_stages(batch, kerf_joints_relax, substep < batch->substeps ? kernels->relax : kernels->finish);
    }
    for (kerf_guest *guest = batch->guests; guest; guest = guest->next) guest->ready(guest, batch);
    kerf_pool_run(pool, batch->member_count, BODIES_PER_TASK, keep_outcomes, batch);
    kerf_arena_reset(kerf_batch_arena(batch));
}

static bool is_shared(const kerf_batch *batch) { return kerf_batch_work(batch) > SHARED_WEIGHT; }

static void run_small_batches(void *context, size_t first, size_t end, uint32_t worker) {
    const kerf_plan *plan = context;
    for (size_t i = first; i < end; i++)
        if (!is_shared(&plan->batches[i])) run_batch(&plan->batches[i], NULL, worker);
}

/* A body that has not moved keeps every bit of its pose. */
static void move_body(kerf_body *body, kerf_vec3 shift, kerf_quat turn, uint64_t tick) {
    bool turned = !vec3_is_zero(quat_vector(turn));
    if (!turned && vec3_is_zero(shift)) return;
    if (turned) body->rotation = quat_normalize(quat_multiply(turn, body->rotation));
    body->center = vec3_add(body->center, shift);
    body->position = vec3_sub(body->center, quat_rotate(body->rotation, body->local_center));
    body->moved_tick = tick + 1;
}

static double speed_of(const kerf_body *body) {
    return vec3_length(vec3_widen(body->velocity)) + vec3_length(vec3_widen(body->spin)) * body->radius;
}

static void finish_dynamic(const kerf_dynamics *dynamics, kerf_body *body, const kerf_outcome *outcome) {
    kerf_vec3 shift = vec3_widen(outcome->shift), velocity = vec3_widen(outcome->velocity),
              spin = vec3_widen(outcome->spin);
    kerf_quat turn = quat_widen(outcome->turn);
    /* Floats can overflow where sizes and masses at both ends of their ranges meet. Such a body stands still instead.
     */
    double squares = vec3_length_squared(velocity) + vec3_length_squared(spin);
    if (vec3_length(shift) < 100 * KERF_MAX_SPEED * dynamics->tick_time && fabs(quat_dot(turn, turn) - 1) < 0.5 &&
        squares < 1e60) {
        move_body(body, shift, turn, dynamics->tick);
    } else {
        shift = velocity = spin = VEC3_ZERO;
    }
    double before = speed_of(body);
    kerf_body_set_velocity(body, velocity, spin);
    /* How it has moved counts for more than its velocity: one that is being pushed out of an overlap has none, and one
     * that is wedged keeps a little that takes it nowhere. */
    double moved = vec3_length(shift) + 2 * vec3_length(quat_vector(turn)) * body->radius;
    double speed = speed_of(body);
    bool calm = real_max(moved / dynamics->tick_time, 0.25 * speed) < CALM_SPEED * real_clamp(4 * body->radius, 0.2, 1);
    /* What keeps gaining speed is starting to topple or roll, however slow it is so far. */
    bool gaining = speed > real_max(before, NOISE_SPEED);
    body->calm_ticks = calm ? body->calm_ticks + (!gaining && body->calm_ticks < UINT32_MAX) : 0;
}

static void finish_bodies(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_plan *plan = context;
    const kerf_dynamics *dynamics = plan->dynamics;
    for (size_t i = first; i < end; i++) {
        kerf_prefetch_awake(dynamics, i, 0, offsetof(kerf_body, axes));
        kerf_body *body = &dynamics->bodies.items[dynamics->awake.items[i]];
        if (body->motion == KERF_DYNAMIC) {
            finish_dynamic(dynamics, body, &plan->outcomes[i]);
            body->burden = plan->islands[plan->seats[i].island].burden;
            body->multiple = plan->islands[plan->seats[i].island].multiple;
        } else {
            kerf_quat turn = quat_from_turn(vec3_scale(vec3_widen(body->spin), dynamics->tick_time));
            move_body(body, vec3_scale(vec3_widen(body->velocity), dynamics->tick_time), turn, dynamics->tick);
            if (body->glide_ticks && !--body->glide_ticks) body->velocity = body->spin = (vec3f){0};
        }
    }
}

void kerf_run_substeps(kerf_dynamics *dynamics, kerf_plan *plan) {
    for (size_t i = 0; i < plan->batch_count; i++)
        if (is_shared(&plan->batches[i])) run_batch(&plan->batches[i], dynamics->pool, 0);
    kerf_pool_run(dynamics->pool, plan->batch_count, 1, run_small_batches, plan);
    kerf_pool_run(dynamics->pool, dynamics->awake.count, BODIES_PER_TASK, finish_bodies, plan);
}
