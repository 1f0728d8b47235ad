#include "dynamics/solver/batch.h"

#include "dynamics/islands.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/solver/kernels.h"

enum { MEMBERS_PER_TASK = 256 };

static kerf_progress start_progress(const kerf_body *body) {
    return (kerf_progress){.unconstrained = {.linear = body->velocity, .angular = body->spin},
                           .turn = {0, 0, 0, 1},
                           .axes = {0, 0, 0, 1},
                           .moments = {1, 1, 1},
                           .linear_keep = 1,
                           .angular_keep = 1};
}

/* A body that nothing accelerates. */
static void load_steady(kerf_batch *batch, size_t index, const kerf_body *body) {
    batch->progress[index] = start_progress(body);
    batch->velocities[index] = batch->progress[index].unconstrained;
}

static void load_member(kerf_batch *batch, size_t index) {
    const kerf_body *body = kerf_member_body(batch, index);
    load_steady(batch, index, body);
    mat3 inverse = kerf_body_inverse_inertia(body, body->rotation);
    batch->mobilities[index].linear = vec3_narrow(kerf_body_mobility(body));
    batch->inertias[index] = (kerf_inertia){.xx = (float)inverse.x.x,
                                            .yy = (float)inverse.y.y,
                                            .zz = (float)inverse.z.z,
                                            .xy = (float)inverse.x.y,
                                            .xz = (float)inverse.x.z,
                                            .yz = (float)inverse.y.z};
    kerf_progress *progress = &batch->progress[index];
    /* What a locked axis bears includes the torque that would make the body precess. */
    if (body->lock < KERF_LOCK_RX && !kerf_body_is_even(body)) {
        vec3f moments = progress->moments = body->moments;
        quat_narrow(progress->axes, quat_multiply(body->rotation, body->axes));
        progress->coupling = (vec3f){(moments.y - moments.z) / moments.x, (moments.z - moments.x) / moments.y,
                                     (moments.x - moments.y) / moments.z};
    }
    progress->linear_keep = 1 / (1 + batch->substep * body->linear_damping);
    progress->angular_keep = 1 / (1 + batch->substep * body->angular_damping);
    batch->members[index].calm_speed = (float)(kerf_calm_reach(body) / batch->dynamics->tick_time);
    batch->members[index].spin_radius = body->spin_radius;
    batch->members[index].velocity = body->velocity;
    batch->members[index].spin = body->spin;
}

static void load_members(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    enum { AHEAD = 4 };
    kerf_batch *batch = context;
    for (size_t i = first; i < end; i++) {
        if (i + AHEAD < batch->member_count)
            kerf_prefetch(kerf_member_body(batch, i + AHEAD), offsetof(kerf_body, material));
        load_member(batch, i);
    }
}

/* The batch's index for one end of a contact. Each contact gets its own copy of a kinematic body, so that lanes and
 * threads can write to both ends without a thought. */
static uint32_t load_end(kerf_batch *batch, uint32_t awake_index) {
    if (awake_index == KERF_NONE) return KERF_NONE;
    if (batch->plan->seats[awake_index].member != KERF_NONE) return batch->plan->seats[awake_index].member;
    load_steady(batch, batch->moving_count, &batch->dynamics->bodies.items[batch->dynamics->awake.items[awake_index]]);
    return (uint32_t)batch->moving_count++;
}

static size_t count_kinematic_ends(const kerf_stage *stage) {
    size_t count = 0;
    for (size_t i = 0; stage->fixed && i < stage->count; i++)
        count += stage->contacts[i].a != KERF_NONE && stage->contacts[i].b != KERF_NONE;
    return count;
}

/* Returns the first of a stage's rows for bodies at rest. */
static size_t add_rest_rows(kerf_batch *batch, bool fixed, size_t count) {
    size_t first = batch->row_count;
    batch->row_count += 1 + (fixed ? count : 0);
    return first;
}

static void allocate_joints(kerf_joint_stage *stage) {
    const kerf_kernels *kernels = stage->batch->dynamics->kernels;
    if (!stage->rows) {
        kerf_joints_load(stage);
        return;
    }
    stage->block_count = (stage->count + kernels->width - 1) / kernels->width;
    stage->blocks =
        kerf_arena_allocate(kerf_batch_arena(stage->batch), stage->block_count, kernels->joint_block_size(stage));
    stage->first_rest = add_rest_rows(stage->batch, stage->fixed, stage->count);
}

static void allocate(kerf_batch *batch) {
    kerf_arena *arena = kerf_batch_arena(batch);
    const kerf_kernels *kernels = batch->dynamics->kernels;
    size_t moving = batch->member_count;
    for (size_t i = 0; i < batch->stage_count; i++) moving += count_kinematic_ends(&batch->stages[i]);
    batch->row_count = batch->padded_count = kerf_group_count(moving) * KERF_BODY_GROUP;
    for (kerf_stage *stage = batch->stages; stage < batch->stages + batch->stage_count; stage++) {
        stage->block_count = (stage->count + kernels->width - 1) / kernels->width;
        stage->blocks = kerf_arena_allocate(arena, stage->block_count, kernels->block_size);
        stage->first_rest = add_rest_rows(batch, stage->fixed, stage->count);
    }
    for (size_t i = 0; i < batch->joint_stage_count; i++) allocate_joints(&batch->joint_stages[i]);
    _Static_assert(sizeof(kerf_twist) == sizeof(kerf_inertia), "the four arrays share one stride");
    batch->velocities = KERF_ARENA_ZEROED(arena, kerf_twist, 4 * batch->row_count);
    batch->steps = batch->velocities + batch->row_count;
    batch->mobilities = batch->steps + batch->row_count;
    batch->inertias = (kerf_inertia *)(batch->mobilities + batch->row_count);
    batch->progress = KERF_ARENA_NEW(arena, kerf_progress, batch->padded_count + 1);
    batch->bouncy = KERF_ARENA_NEW(arena, kerf_contact_entry, batch->contact_count);
    batch->swept = KERF_ARENA_NEW(arena, uint32_t, batch->member_count);
}

void kerf_batch_load(kerf_batch *batch) {
    batch->substep = (float)(batch->dynamics->tick_time / batch->substeps);
    batch->bounce_threshold =
        (float)real_max(3 * vec3_length(batch->dynamics->settings.gravity) * batch->dynamics->tick_time, 0.05);
    allocate(batch);
    kerf_pool_run(batch->pool, batch->member_count, MEMBERS_PER_TASK, load_members, batch);
    batch->moving_count = batch->member_count;
    for (kerf_contact_entry *contact = batch->contacts; contact < batch->contacts + batch->contact_count; contact++) {
        contact->a = load_end(batch, contact->a);
        contact->b = load_end(batch, contact->b);
        if (contact->bouncy) batch->bouncy[batch->bouncy_count++] = *contact;
    }
    static const kerf_body nothing;
    for (size_t i = batch->moving_count; i < batch->padded_count; i++) load_steady(batch, i, &nothing);
    batch->progress[batch->padded_count] = start_progress(&nothing);
}

kerf_course kerf_member_course(const kerf_batch *batch, uint32_t member, const kerf_twist *velocity) {
    kerf_course course = kerf_body_course(kerf_member_body(batch, member));
    kerf_member_line(batch, member, velocity, &course);
    course.rotation = quat_normalize(quat_multiply(quat_widen(batch->progress[member].turn), course.rotation));
    course.spin = vec3_scale(vec3_widen(velocity->angular), batch->velocities[member].moving);
    return course;
}

/* The added zero turns -0 into 0, as the kernels need. */
static void add_to(vec3f *sum, kerf_vec3 change, double k) {
    vec3f changed = vec3_narrow(vec3_add_scaled(vec3_widen(*sum), change, k));
    *sum = (vec3f){changed.x + 0.0F, changed.y + 0.0F, changed.z + 0.0F};
}

void kerf_member_accelerate(kerf_batch *batch, uint32_t member, kerf_vec3 linear, kerf_vec3 angular) {
    add_to(&batch->velocities[member].linear, linear, 1);
    add_to(&batch->velocities[member].angular, angular, 1);
    add_to(&batch->progress[member].unconstrained.linear, linear, 1);
    add_to(&batch->progress[member].unconstrained.angular, angular, 1);
}

void kerf_member_displace(kerf_batch *batch, uint32_t member, kerf_vec3 shift, kerf_vec3 turn) {
    kerf_progress *progress = &batch->progress[member];
    add_to(&batch->steps[member].linear, shift, 1);
    add_to(&batch->steps[member].angular, turn, 1);
    quat_narrow(progress->turn, quat_multiply(quat_from_turn(turn), quat_widen(progress->turn)));
}

void kerf_member_redirect(kerf_batch *batch, uint32_t member, const kerf_course *old, kerf_vec3 velocity,
                          kerf_vec3 spin, double time) {
    kerf_progress *progress = &batch->progress[member];
    kerf_vec3 linear = vec3_sub(velocity, old->velocity), angular = vec3_sub(spin, old->spin);
    add_to(&batch->steps[member].linear, linear, -time);
    add_to(&batch->steps[member].angular, angular, -time);
    kerf_quat detour =
        quat_multiply(quat_from_turn(vec3_scale(spin, -time)), quat_from_turn(vec3_scale(old->spin, time)));
    quat_narrow(progress->turn, quat_multiply(detour, quat_widen(progress->turn)));
    batch->members[member].version++;
    kerf_member_leave_course(batch, member);
    /* One that is being stopped keeps its velocity for later. */
    if (batch->velocities[member].moving != 0) kerf_member_accelerate(batch, member, linear, angular);
}
