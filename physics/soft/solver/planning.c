/* Before the substeps: wakes what is near to anything awake, and sorts the soft bodies into groups. After them: puts
 * the calm groups to sleep. */
#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "soft/solver/group.h"
#include "soft/solver/pace.h"
#include "soft/solver/solver.h"

#define WORK_OF_A_CONTACT 16.0 /* links */
#define LEAST_STRIDE 0.03      /* metres that a fast body may always pass a soft one by in a round */

/* An awake soft body with a dynamic body, another soft body, or a kinematic body that moves. */
typedef struct kerf_soft_meeting {
    kerf_soft_model *model, *other;
    uint32_t slot; /* if there is no other */
    bool near;     /* and not only held */
} meeting;

static double top_speed_of(kerf_soft_model *model) {
    if (model->top_speed >= 0) return model->top_speed;
    model->top_speed = 0;
    for (size_t i = 0; i < model->body->particles.count; i++) {
        kerf_vec3 velocity = vec3_widen(model->body->particles.items[i].velocity);
        model->top_speed = float_max((float)vec3_largest(vec3_abs(velocity)), model->top_speed);
    }
    return model->top_speed;
}

/* How far from its particles it may touch something in this tick. */
static double reach_of(const kerf_dynamics *dynamics, kerf_soft_model *model) {
    double fall = vec3_length(dynamics->settings.gravity) * dynamics->tick_time;
    double travel = model->body->awake ? (1.25 * top_speed_of(model) + fall) * dynamics->tick_time : 0;
    return model->body->material.thickness + kerf_soft_margin(model) + travel;
}

static bool are_near(const kerf_soft_model *a, const kerf_soft_model *b, double reach) {
    for (uint32_t node = 1; node;) {
        bool near = kerf_soft_is_near(b, kerf_bounds_moved(box_bounds(a->tree.boxes[node]), a->body->origin), reach);
        if (near && node >= a->tree.leaf_count) return true;
        node = near ? 2 * node : kerf_node_after(node);
    }
    return false;
}

static void meet_rigid(kerf_world *world, kerf_soft_model *model, uint32_t slot, bool near) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    if (body->motion == KERF_DYNAMIC) kerf_wake(&world->dynamics, slot);
    if (kerf_body_is_awake(body))
        kerf_array_push(world->softs->solver->meetings, (meeting){.model = model, .slot = slot, .near = near});
}

/* Two soft bodies meet if either finds the other within twice its own reach, so the faster one does. */
static void look_around_soft(kerf_world *world, kerf_soft_model *model) {
    kerf_soft_solver *solver = world->softs->solver;
    const kerf_dynamics *dynamics = &world->dynamics;
    const kerf_soft_body *body = model->body;
    double reach = reach_of(dynamics, model);
    kerf_box around = box_from_bounds(bounds_grown(kerf_soft_bounds(body), 2 * reach));
    solver->near.count = 0;
    kerf_box_tree_query(&dynamics->trees[0], around, &solver->near);
    for (size_t i = 0; i < solver->near.count; i++) {
        const kerf_body *rigid = &dynamics->bodies.items[solver->near.items[i]];
        if (kerf_soft_meets(body, rigid) && kerf_soft_is_near(model, box_bounds(rigid->box), reach))
            meet_rigid(world, model, solver->near.items[i], true);
    }
    for (size_t i = 0; i < model->holder_count; i++) {
        uint32_t slot = kerf_directory_slot(&world->directory, model->holders[i]);
        if (slot != KERF_NONE) meet_rigid(world, model, slot, false);
    }
    solver->near.count = 0;
    kerf_box_tree_query(&solver->tree, around, &solver->near);
    for (size_t i = 0; i < solver->near.count; i++) {
        kerf_soft_model *other = solver->entries.items[solver->near.items[i]];
        if (other == model || !kerf_layers_meet(body, other->body->layers, other->body->collides_with)) continue;
        if (!are_near(model, other, 2 * reach)) continue;
        kerf_soft_rouse(solver, other);
        kerf_array_push(solver->meetings, (meeting){.model = model, .other = other});
    }
}

static void look_around_rigid(kerf_world *world, const kerf_body *rigid) {
    kerf_soft_solver *solver = world->softs->solver;
    solver->near.count = 0;
    kerf_box_tree_query(&solver->tree, rigid->box, &solver->near);
    for (size_t i = 0; i < solver->near.count; i++) {
        kerf_soft_model *model = solver->entries.items[solver->near.items[i]];
        if (!model->body->awake && kerf_soft_meets(model->body, rigid) &&
            kerf_soft_is_near(model, box_bounds(rigid->box), reach_of(&world->dynamics, model)))
            kerf_soft_rouse(solver, model);
    }
}

static void wake_attached(kerf_world *world) {
    kerf_soft_solver *solver = world->softs->solver;
    for (size_t i = 0; i < solver->attached.count; i++) {
        kerf_soft_model *model = solver->attached.items[i];
        for (size_t k = 0; k < model->holder_count && !model->body->awake; k++) {
            uint32_t slot = kerf_directory_slot(&world->directory, model->holders[k]);
            if (slot != KERF_NONE && kerf_body_is_awake(&world->dynamics.bodies.items[slot]))
                kerf_soft_rouse(solver, model);
        }
    }
}

static kerf_soft_model *model_held_by(const kerf_world *world, const kerf_soft_grab *grab) {
    return world->softs->bodies.items[kerf_soft_list_place(&world->softs->bodies, grab->body)]->model;
}

static const kerf_body *holder_of(const kerf_world *world, const kerf_soft_grab *grab) {
    return grab->holder ? &world->dynamics.bodies.items[kerf_directory_slot(&world->directory, grab->holder)] : NULL;
}

/* A grabbed body looks as far around as if it had the speed that it is about to get. */
static void meet_holders(kerf_world *world) {
    for (size_t i = 0; i < world->softs->grabs.count; i++) {
        const kerf_soft_grab *grab = &world->softs->grabs.items[i];
        kerf_soft_model *model = model_held_by(world, grab);
        const kerf_body *holder = holder_of(world, grab);
        kerf_soft_rouse(world->softs->solver, model);
        model->top_speed = (float)real_max(top_speed_of(model), kerf_pull_speed(grab, model->body, holder));
        if (holder) meet_rigid(world, model, (uint32_t)(holder - world->dynamics.bodies.items), false);
    }
}

/* Goes on until no more wake, so the order in which they do changes nothing. */
static void find_meetings(kerf_world *world) {
    kerf_soft_solver *solver = world->softs->solver;
    const kerf_dynamics *dynamics = &world->dynamics;
    solver->meetings.count = 0;
    meet_holders(world);
    for (size_t soft = 0, rigid = 0; soft < solver->awake.count || rigid < dynamics->awake.count;) {
        while (soft < solver->awake.count) look_around_soft(world, solver->awake.items[soft++]);
        if (solver->awake.count == solver->tree.leaf_count) return;
        while (rigid < dynamics->awake.count)
            look_around_rigid(world, &dynamics->bodies.items[dynamics->awake.items[rigid++]]);
        wake_attached(world);
    }
}

typedef struct sorting {
    kerf_world *world;
    kerf_arena *arena;
    uint32_t *parents;          /* the awake soft bodies, by id; then the awake rigid ones */
    kerf_soft_member **members; /* by awake index */
} sorting;

static void order_by_id(kerf_soft_solver *solver, kerf_arena *arena) {
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, solver->awake.count);
    for (size_t i = 0; i < solver->awake.count; i++)
        order[i] = (kerf_keyed){solver->awake.items[i]->body->id, solver->awake.items[i]->entry};
    kerf_sort(order, solver->awake.count, arena);
    for (uint32_t i = 0; i < solver->awake.count; i++)
        (solver->awake.items[i] = solver->entries.items[order[i].index])->awake_index = i;
}

static const kerf_body *mover_in(const kerf_world *world, const meeting *met) {
    const kerf_body *body = met->other ? NULL : &world->dynamics.bodies.items[met->slot];
    return body && body->motion == KERF_DYNAMIC ? body : NULL;
}

static void make_groups(sorting *s) {
    kerf_soft_solver *solver = s->world->softs->solver;
    uint32_t count = (uint32_t)solver->awake.count;
    for (const meeting *met = solver->meetings.items;
         met != NULL && met < solver->meetings.items + solver->meetings.count; met++) {
        const kerf_body *mover = mover_in(s->world, met);
        if (mover || met->other)
            kerf_sets_join(s->parents, met->model->awake_index,
                           mover ? count + mover->awake_index : met->other->awake_index);
    }
    uint32_t *sizes = KERF_ARENA_ZEROED(s->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) sizes[kerf_sets_root(s->parents, i)]++;
    solver->groups = KERF_ARENA_NEW(s->arena, kerf_soft_group, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = kerf_sets_root(s->parents, i);
        kerf_soft_group *group = root == i ? &solver->groups[solver->group_count++] : s->members[root]->group;
        if (root == i)
            *group = (kerf_soft_group){.guest = {.ready = kerf_group_ready, .advance = kerf_group_advance},
                                       .world = s->world,
                                       .kernels = solver->kernels,
                                       .members = KERF_ARENA_NEW(s->arena, kerf_soft_member, sizes[i])};
        s->members[i] = &group->members[group->member_count++];
        *s->members[i] = (kerf_soft_member){.pass = {.model = solver->awake.items[i]}, .group = group, .threat = -1};
    }
}

/* Each group's movers, and each member's neighbours, by rising id and each once. */
static void list_company(sorting *s) {
    const kerf_soft_solver *solver = s->world->softs->solver;
    kerf_keyed *movers = KERF_ARENA_NEW(s->arena, kerf_keyed, solver->meetings.count);
    kerf_keyed *pairs = KERF_ARENA_NEW(s->arena, kerf_keyed, 2 * solver->meetings.count);
    size_t mover_count = 0, pair_count = 0;
    for (uint32_t i = 0; i < solver->meetings.count; i++) {
        const meeting *met = &solver->meetings.items[i];
        if (mover_in(s->world, met)) movers[mover_count++] = (kerf_keyed){mover_in(s->world, met)->id, i};
        if (!met->other) continue;
        pairs[pair_count++] = (kerf_keyed){(uint64_t)met->model->awake_index << 32 | met->other->awake_index, i};
        pairs[pair_count++] = (kerf_keyed){(uint64_t)met->other->awake_index << 32 | met->model->awake_index, i};
    }
    kerf_sort(pairs, pair_count, s->arena);
    kerf_soft_member **neighbors = KERF_ARENA_NEW(s->arena, kerf_soft_member *, pair_count);
    for (size_t i = 0; i < pair_count; i++) {
        kerf_soft_member *member = s->members[pairs[i].key >> 32];
        if (i && pairs[i].key == pairs[i - 1].key) continue;
        if (!member->neighbor_count++) member->neighbors = neighbors;
        *neighbors++ = s->members[(uint32_t)pairs[i].key];
    }

    kerf_sort(movers, mover_count, s->arena);
    for (size_t i = 0; i < mover_count; i++)
        movers[i].key = kerf_sets_root(s->parents, solver->meetings.items[movers[i].index].model->awake_index);
    kerf_sort(movers, mover_count, s->arena);
    kerf_mover *mover = KERF_ARENA_NEW(s->arena, kerf_mover, mover_count);
    uint32_t *slot = KERF_ARENA_NEW(s->arena, uint32_t, mover_count);
    for (size_t i = 0; i < mover_count; i++) {
        const meeting *met = &solver->meetings.items[movers[i].index];
        kerf_soft_group *group = s->members[movers[i].key]->group;
        if (i && slot[-1] == met->slot) continue;
        if (!group->mover_count) {
            group->movers = mover;
            group->guest.slots = slot;
        }
        group->guest.slot_count = ++group->mover_count;
        *mover++ = (kerf_mover){.body = mover_in(s->world, met)};
        *slot++ = met->slot;
    }
}

static kerf_vec3 first_velocity(const kerf_soft_model *model) {
    return vec3_widen(model->body->particles.items[0].velocity);
}

/* What so much mass bears with as it is stopped within a part of the body's size. */
static void threaten(kerf_soft_member *member, double mass, double speed) {
    double gravity = vec3_length(member->group->world->dynamics.settings.gravity);
    double stopping = speed * speed / (0.25 * member->pass.model->gauge.extent + KERF_MIN_SIZE);
    member->threat = real_max(member->threat, mass * (gravity + stopping));
}

static void weigh_meeting(const sorting *s, const meeting *met) {
    const kerf_dynamics *dynamics = &s->world->dynamics;
    kerf_soft_model *model = met->model;
    kerf_soft_member *member = s->members[model->awake_index];
    double speed;
    if (met->other) {
        speed = vec3_distance(first_velocity(model), first_velocity(met->other));
        threaten(member, met->other->gauge.mass, speed);
        threaten(s->members[met->other->awake_index], model->gauge.mass, speed);
    } else {
        const kerf_body *body = &dynamics->bodies.items[met->slot];
        bool only_holder = !model->pinned && model->holder_count == 1 && model->holders[0] == body->id;
        speed = vec3_distance(vec3_widen(body->velocity), first_velocity(model));
        member->driven |= body->motion == KERF_KINEMATIC;
        if (body->motion == KERF_DYNAMIC && !only_holder) threaten(member, body->mass, speed);
        if (!met->near || only_holder) return;
        speed += vec3_length(vec3_widen(body->spin)) * real_min(body->spin_radius, model->gauge.extent);
    }
    double stride = real_max(0.25 * model->gauge.spacing, LEAST_STRIDE);
    member->group->haste = real_max(member->group->haste, speed * dynamics->tick_time / stride);
    member->group->stir = real_max(member->group->stir, speed);
}

static void find_grips(const sorting *s, kerf_soft_member *member) {
    const kerf_soft_body *body = kerf_body_of(member);
    member->grips = KERF_ARENA_ZEROED(s->arena, kerf_grip, body->holds.count);
    member->stay_excess = KERF_ARENA_NEW(s->arena, double, member->pass.model->stay_count);
    for (size_t i = 0; i < body->holds.count; i++) {
        kerf_id id = body->holds.items[i].body;
        uint32_t slot = id ? kerf_directory_slot(&s->world->directory, id) : KERF_NONE;
        if (slot == KERF_NONE) continue;
        member->grips[i].body = &s->world->dynamics.bodies.items[slot];
        member->grips[i].mover = kerf_mover_find(member->group, id);
    }
}

static void find_pulls(const sorting *s) {
    for (size_t i = s->world->softs->grabs.count; i--;) {
        kerf_soft_grab *grab = &s->world->softs->grabs.items[i];
        kerf_soft_member *member = s->members[model_held_by(s->world, grab)->awake_index];
        kerf_pull *pull = KERF_ARENA_NEW(s->arena, kerf_pull, 1);
        *pull = (kerf_pull){.grab = grab,
                            .holder = holder_of(s->world, grab),
                            .mover = kerf_mover_find(member->group, grab->holder),
                            .next = member->pulls};
        member->pulls = pull;
        member->driven = true;
        member->threat = real_max(member->threat, vec3_length(grab->force));
        member->group->stir = real_max(member->group->stir, member->pass.model->top_speed);
        grab->force = VEC3_ZERO;
    }
}

void kerf_plan_soft_bodies(kerf_world *world) {
    kerf_soft_solver *solver = world->softs->solver;
    kerf_dynamics *dynamics = &world->dynamics;
    solver->group_count = world->softs->stepped.count = 0;
    if (solver->tree.leaf_count) find_meetings(world);
    if (!solver->awake.count) return;
    order_by_id(solver, &dynamics->arena);
    sorting s = {world, &dynamics->arena, kerf_sets_make(&dynamics->arena, solver->awake.count + dynamics->awake.count),
                 KERF_ARENA_NEW(&dynamics->arena, kerf_soft_member *, solver->awake.count)};
    make_groups(&s);
    list_company(&s);
    for (size_t i = 0; i < solver->meetings.count; i++) weigh_meeting(&s, &solver->meetings.items[i]);
    find_pulls(&s);
    for (size_t i = 0; i < solver->awake.count; i++) {
        kerf_soft_model *model = solver->awake.items[i];
        kerf_soft_group *group = s.members[i]->group;
        find_grips(&s, s.members[i]);
        kerf_choose_steps(model, &dynamics->settings, s.members[i]->threat);
        group->guest.work += 1 + (size_t)(model->gauge.work / WORK_OF_A_CONTACT);
        group->stir = real_max(group->stir, 0.5 * model->top_speed);
        kerf_array_push(world->softs->stepped, model->body);
    }
    for (size_t i = 0; i < solver->group_count; i++) kerf_array_push(dynamics->guests, &solver->groups[i].guest);
}

void kerf_finish_soft_bodies(kerf_world *world) {
    if (!world->softs->solver->group_count) return;
    kerf_soft_solver *solver = world->softs->solver;
    kerf_arena *arena = &world->dynamics.arena;
    kerf_box_move *moves = KERF_ARENA_NEW(arena, kerf_box_move, solver->awake.count);
    size_t count = 0;
    for (const kerf_soft_group *group = solver->groups; group < solver->groups + solver->group_count; group++)
        for (size_t i = 0; i < group->member_count; i++) {
            kerf_soft_model *model = group->members[i].pass.model;
            moves[count++] = (kerf_box_move){model->leaf, kerf_soft_box(model)};
            model->body->overstrains.count = 0;
            if (model->tearable && !group->members[i].failed) kerf_list_overstrains(model, arena);
            if (group->guest.sleeps) kerf_soft_lull(solver, model);
        }
    kerf_box_tree_move(&solver->tree, moves, count, arena);
}
