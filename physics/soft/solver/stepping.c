/* A group's small steps (Macklin and others, "Small Steps in Physics Simulation", 2019). Each moves the particles by
 * their paces, and then solves every constraint once. */
#include "dynamics/solver/batch.h"
#include "soft/contact/contacts.h"
#include "soft/solver/pace.h"

enum { MAX_ROUNDS = 32, MAX_LAYER_PASSES = 6, STEPS_FOR_A_ROUND = 4 };

#define ROUND_RATE 240.0    /* rounds a second, unless the steps are few or something is fast */
#define SHARED_WORK 20000.0 /* links: a larger body is shared between the threads, and a smaller is one's alone */
#define AIR_PRESSURE 101325.0
#define LOOKAHEAD 1.5F /* rounds of travel that the trees' boxes hold */

typedef void member_task(kerf_soft_member *member);

typedef struct round_robin {
    kerf_soft_group *group;
    member_task *task;
} round_robin;

static void run_small_members(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const round_robin *job = context;
    for (size_t i = first; i < end; i++)
        if (!job->group->members[i].pool) job->task(&job->group->members[i]);
}

static void each_member(kerf_soft_group *group, member_task *task) {
    for (size_t i = 0; group->pool && i < group->member_count; i++)
        if (group->members[i].pool) task(&group->members[i]);
    kerf_pool_run(group->pool, group->member_count, 1, run_small_members, &(round_robin){group, task});
}

/* The members' own steps are for a tick at the time scale 1. All take as many as the one that asks for most. */
static void choose_pace(kerf_soft_group *group, const kerf_batch *batch) {
    const kerf_dynamics *dynamics = batch->dynamics;
    double asked = 0, work = 0, scale = dynamics->settings.time_scale;
    for (size_t i = 0; i < group->member_count; i++) {
        asked = real_max(asked, kerf_body_of(&group->members[i])->steps);
        work += group->members[i].pass.model->gauge.work;
    }
    double affordable = kerf_affordable_steps(work, &dynamics->settings);
    double haste = real_min(real_min(group->haste, MAX_ROUNDS), affordable / 16);
    double steps = real_clamp(real_max(real_min(asked, affordable) * scale, 2 * haste), 1, 4 * KERF_SOFT_MAX_STEPS);
    group->steps_in_substep = (uint32_t)ceil(steps / batch->substeps - 1e-9);
    group->step_count = group->steps_in_substep * batch->substeps;
    group->step = dynamics->tick_time / group->step_count;
    double rounds = real_min(ROUND_RATE * dynamics->tick_time, (double)group->step_count / STEPS_FOR_A_ROUND);
    group->steps_in_round = (uint32_t)ceil(group->step_count / ceil(real_max(real_max(rounds, haste), 1) - 1e-9));
    group->pool = batch->pool;
    for (size_t i = 0; i < group->member_count; i++)
        group->members[i].pool = group->members[i].pass.model->gauge.work > SHARED_WORK ? batch->pool : NULL;
}

static void look_ahead(kerf_soft_member *member) {
    const kerf_soft_group *group = member->group;
    member->pass.round_steps = (float)(group->round_end - group->round_start);
    kerf_run_groups(member, group->kernels->settle);
    member->pass.settled = true;
    kerf_grips_aim(member);
    kerf_pulls_aim(member);
    kerf_run_groups(member, group->kernels->feel_air);
    kerf_fit_tree(member, LOOKAHEAD * member->pass.round_steps);
}

static void search_boughs(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_soft_member *member = context;
    for (size_t i = first; i < end; i++) {
        kerf_bough *bough = &member->pass.model->tree.boughs[i];
        kerf_find_rigid_contacts(member, bough);
        kerf_find_mutual_contacts(member, bough);
        kerf_arena_reset(&bough->scratch);
    }
}

static void find_contacts(kerf_soft_member *member) {
    kerf_pool_run(member->pool, member->pass.model->tree.bough_count, 1, search_boughs, member);
}

/* The gas keeps its pressure times its volume, so its excess is the air's pressure times the share that it lacks of
 * the volume at which it would have none. */
static void press_gas(kerf_soft_member *member) {
    const kerf_soft_kernels *kernels = member->group->kernels;
    const kerf_soft_model *model = member->pass.model;
    double sums[2];
    kerf_run_groups(member, kernels->start_gas);
    kerf_run_colors(member, &model->gas_faces, kernels->gather_gas);
    kerf_run_sums(member, kernels->sum_gas, sums, 2);
    double volume = sums[0] / 18, mobility = sums[1] / 36, step = member->group->step;
    double slack_volume =
        model->rest_volume * (1 + member->pass.pressure_share * model->body->material.pressure / AIR_PRESSURE);
    double give = real_max(volume, 0.1 * model->rest_volume) / (AIR_PRESSURE * step * step);
    double lack = real_clamp(slack_volume - volume, -model->rest_volume, 10 * model->rest_volume);
    member->pass.inflation = (float)(lack / real_max(give + 0.5 * mobility, mobility) / 6);
    kerf_run_groups(member, kernels->inflate);
}

static void solve_within(kerf_soft_member *member) {
    const kerf_soft_group *group = member->group;
    const kerf_soft_model *model = member->pass.model;
    member->pass.steps_done = (float)(group->done + 1 - group->round_start);
    kerf_run_groups(member, group->kernels->advance);
    member->pass.settled = false;
    if (model->gas_faces.block_count) press_gas(member);
    if (group->done % (uint32_t)member->pass.hinge_period == 0)
        kerf_run_colors(member, &model->hinges, group->kernels->solve_hinges);
    kerf_run_colors(member, &model->tetrahedra, group->kernels->solve_tetrahedra);
    kerf_run_colors(member, &model->links, group->kernels->solve_links);
    if (member->pass.tether_pull > 0) kerf_run_groups(member, group->kernels->solve_tethers);
    kerf_untwist(member);
}

static void ground_boughs(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const kerf_soft_member *member = context;
    for (size_t i = first; i < end; i++) {
        const kerf_bough *bough = &member->pass.model->tree.boughs[i];
        if (bough->ground.count)
            member->group->kernels->solve_ground(&member->pass, bough->ground.items, bough->ground.count);
    }
}

static void solve_ground(kerf_soft_member *member) {
    kerf_pool_run(member->pool, member->pass.model->tree.bough_count, 4, ground_boughs, member);
}

/* Layers that land on each other hand their speed down one pass at a time, and must not cross meanwhile. */
static void part_layers(kerf_soft_group *group) {
    for (int pass = 1;; pass++) {
        bool sunk = false;
        for (size_t i = 0; i < group->member_count; i++) sunk |= kerf_solve_mutual_contacts(&group->members[i]);
        if (!sunk || pass == MAX_LAYER_PASSES) return;
        each_member(group, solve_ground);
    }
}

/* What can't move has the last word. */
static void take_step(kerf_soft_group *group) {
    if (group->done == group->round_end) {
        uint32_t left = group->step_count - group->done;
        group->round_start = group->done;
        group->round_end += left < group->steps_in_round ? left : group->steps_in_round;
        each_member(group, look_ahead);
        each_member(group, find_contacts);
    }
    for (size_t i = 0; i < group->mover_count; i++) {
        kerf_mover *mover = &group->movers[i];
        mover->shift = vec3_add(mover->shift, mover->pace = vec3_add(mover->pace, mover->fall));
        mover->turn = vec3_add(mover->turn, mover->twirl = vec3_add(mover->twirl, mover->wind_up));
    }
    each_member(group, solve_within);
    for (size_t i = 0; i < group->member_count; i++)
        if (group->members[i].pulls) kerf_pulls_solve(&group->members[i]);
    part_layers(group);
    for (size_t i = 0; i < group->member_count; i++) {
        kerf_grips_solve(&group->members[i]);
        kerf_solve_rigid_contacts(&group->members[i]);
    }
    each_member(group, solve_ground);
    group->done++;
}

static void finish(kerf_soft_group *group) {
    const kerf_dynamics *dynamics = &group->world->dynamics;
    each_member(group, kerf_member_store);
    for (const kerf_soft_member *member = group->members; member < group->members + group->member_count; member++) {
        group->guest.grounded |= member->grounded;
        group->guest.adrift |= member->adrift;
        group->guest.restless |= !dynamics->settings.sleep || member->driven ||
                                 kerf_body_of(member)->calm_ticks * dynamics->tick_time < KERF_SLEEP_DELAY;
    }
}

void kerf_group_ready(kerf_guest *guest, kerf_batch *batch) {
    kerf_soft_group *group = (kerf_soft_group *)guest;
    bool carries = group->done && group->mover_count;
    if (!group->done) {
        choose_pace(group, batch);
        each_member(group, kerf_member_load);
    }
    for (size_t i = 0; carries && i < group->member_count; i++) kerf_note_borne_particles(&group->members[i]);
    for (size_t i = 0; i < group->mover_count; i++) kerf_mover_ready(&group->movers[i], batch, group->step);
    for (size_t i = 0; carries && i < group->member_count; i++) kerf_carry_borne_particles(&group->members[i]);
    if (group->done == group->step_count) finish(group);
}

void kerf_group_advance(kerf_guest *guest, kerf_batch *batch) {
    kerf_soft_group *group = (kerf_soft_group *)guest;
    for (size_t i = 0; i < group->mover_count; i++) kerf_mover_aim(&group->movers[i], batch, group);
    for (uint32_t step = 0; step < group->steps_in_substep; step++) take_step(group);
    for (size_t i = 0; i < group->mover_count; i++) kerf_mover_hand_back(&group->movers[i], batch, group);
}
