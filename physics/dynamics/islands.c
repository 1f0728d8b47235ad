#include "dynamics/islands.h"

#include "base/disjoint_sets.h"
#include "base/memory.h"
#include "base/sort.h"
#include "dynamics/joints/plain.h"

enum {
    /* Small islands are packed until their bodies and contacts number this many: enough to fill the lanes, and few
     * enough to stay in a core's cache through all the substeps. */
    BATCH_WEIGHT = 1024,
    /* An island takes no more extra substeps than this many contacts would cost. */
    EXTRA_CONTACTS = 4096,
    AHEAD = 6, /* how far ahead in a list memory is asked for */
    /* A contact's sort key: its batch, whether it has a fixed body, its stage, and its points, fewest last. */
    STAGE_SHIFT = 2,
    FIXED_SHIFT = 31,
    BATCH_SHIFT = 32,
    /* A joint's: its batch, its stage, whether it is plain and has a fixed end, and its rows if it is plain. */
    JOINT_ROWS = 7,
    JOINT_FIXED = 8,
    JOINT_STAGE_SHIFT = 4,
    JOINT_BATCH_SHIFT = 40
};

#define TOLERATED_SAG 0.003 /* metres by which a contact may give under its load */
#define JOINT_STRICTNESS 2  /* joints come in chains, whose sags add up */
#define BURDEN_RISE 4.0F    /* in a tick, so that a single blow counts for nothing */
#define BURDEN_DECAY 0.97F

/* Contacts as they are found. Their bodies are still awake indices, or KERF_NONE for those that never move. */
typedef struct survey {
    kerf_contact_entry *contacts;
    kerf_keyed *order;
    size_t count;
    uint32_t *uncolored; /* pairs */
    size_t uncolored_count;
    uint32_t *parents;
    float *loads;       /* by awake index */
    bool *watched;      /* by awake index: it is in a fast pair */
    kerf_keyed *joints; /* with the awake index of a dynamic one of its bodies where the batch will be */
    size_t joint_count;
} survey;

static const kerf_body *awake_body(const kerf_dynamics *dynamics, size_t index) {
    return &dynamics->bodies.items[dynamics->awake.items[index]];
}

static void add_contact(survey *found, uint32_t pair, kerf_manifold *manifold, const kerf_body *a, const kerf_body *b,
                        uint32_t stage) {
    bool fixed = a->motion != KERF_DYNAMIC || b->motion != KERF_DYNAMIC;
    uint64_t key =
        (uint64_t)fixed << FIXED_SHIFT | (uint64_t)stage << STAGE_SHIFT | (KERF_PATCH_POINTS - manifold->count);
    found->order[found->count] = (kerf_keyed){key, (uint32_t)found->count};
    found->contacts[found->count++] = (kerf_contact_entry){.manifold = manifold,
                                                           .a = a->awake_index,
                                                           .b = b->awake_index,
                                                           .owner = (b->motion == KERF_DYNAMIC ? b : a)->awake_index,
                                                           .point_count = (uint8_t)manifold->count,
                                                           .pair = pair,
                                                           .bouncy = manifold->restitution > 0,
                                                           .rolls = manifold->rolling_arm > 0};
}

/* The load that each newton counts for. A thin body tolerates less sag, down to a tenth. */
static float strain_of(const kerf_body *body) {
    double strictness = body->shape->convex_count == 1 ? real_clamp(TOLERATED_SAG / (0.25 * body->give), 1, 10) : 1;
    return body->inverse_mass * (float)strictness;
}

static void survey_pair(kerf_dynamics *dynamics, uint32_t index, survey *found, kerf_island *islands) {
    kerf_pair *pair = &dynamics->pairs.items[index];
    const kerf_body *a = &dynamics->bodies.items[pair->a], *b = &dynamics->bodies.items[pair->b];
    bool fixed = kerf_pair_is_fixed(dynamics, pair), both_awake = kerf_body_is_awake(a) && kerf_body_is_awake(b);
    if (pair->fast && kerf_body_is_awake(a)) found->watched[a->awake_index] = true;
    if (pair->fast && kerf_body_is_awake(b)) found->watched[b->awake_index] = true;
    if (!fixed && both_awake) kerf_sets_join(found->parents, a->awake_index, b->awake_index);
    if (!pair->count) return;

    uint32_t owner = b->motion == KERF_DYNAMIC ? b->awake_index : a->awake_index;
    islands[owner].contact_count += pair->count;
    islands[owner].grounded |= fixed;
    islands[owner].driven |= fixed && both_awake;
    bool uncolored = false;
    float force = 0;
    for (uint32_t i = 0; i < pair->count; i++) {
        kerf_manifold *manifold = &kerf_pair_manifolds(pair)[i];
        for (uint32_t k = 0; k < manifold->count; k++) force += manifold->forces[k];
        uncolored |= pair->colors[i] == KERF_NO_COLOR;
        if (pair->colors[i] != KERF_NO_COLOR) add_contact(found, index, manifold, a, b, pair->colors[i]);
    }
    found->loads[owner] = float_max(found->loads[owner], force * float_max(strain_of(a), strain_of(b)));
    if (uncolored) found->uncolored[found->uncolored_count++] = index;
}

/* Past its colours, a body's contacts take further stages, one after another. */
static void stage_uncolored(kerf_dynamics *dynamics, survey *found) {
    if (!found->uncolored_count) return;
    kerf_pairs_sort(dynamics, found->uncolored, found->uncolored_count, &dynamics->arena);
    uint32_t *used = KERF_ARENA_ZEROED(&dynamics->arena, uint32_t, dynamics->awake.count);
    for (size_t i = 0; i < found->uncolored_count; i++) {
        kerf_pair *pair = &dynamics->pairs.items[found->uncolored[i]];
        const kerf_body *a = &dynamics->bodies.items[pair->a], *b = &dynamics->bodies.items[pair->b];
        uint32_t one = (a->motion == KERF_DYNAMIC ? a : b)->awake_index,
                 other = (b->motion == KERF_DYNAMIC ? b : a)->awake_index;
        for (uint32_t k = 0; k < pair->count; k++) {
            if (pair->colors[k] != KERF_NO_COLOR) continue;
            uint32_t stage = used[one] > used[other] ? used[one] : used[other];
            used[one] = used[other] = stage + 1;
            add_contact(found, found->uncolored[i], &kerf_pair_manifolds(pair)[k], a, b, KERF_COLOR_COUNT + stage);
        }
    }
}

/* Each joint is found from its b or, if that isn't dynamic, from its a. */
static void survey_joint(kerf_dynamics *dynamics, uint32_t index, uint32_t owner, survey *found, kerf_island *islands) {
    const kerf_joint *joint = &dynamics->joints.items[index];
    uint32_t slot = dynamics->awake.items[owner], other_slot = kerf_joint_other(joint, slot);
    const kerf_body *body = &dynamics->bodies.items[slot],
                    *other = other_slot == KERF_NONE ? NULL : &dynamics->bodies.items[other_slot];
    bool fixed = !other || other->motion != KERF_DYNAMIC;
    if (!fixed && joint->b.slot != slot) return;
    if (!fixed) kerf_sets_join(found->parents, owner, other->awake_index);
    islands[owner].joint_count++;
    islands[owner].grounded |= fixed;
    islands[owner].driven |=
        (fixed && other && kerf_body_is_awake(other)) || (joint->motor.max_force > 0 && joint->motor.speed != 0);
    double load = vec3_length(joint->force) + vec3_length(joint->torque) / body->radius;
    load *= JOINT_STRICTNESS * float_max(body->inverse_mass, other ? other->inverse_mass : 0);
    if (joint->type != KERF_JOINT_GRAB)
        found->loads[owner] = float_max(found->loads[owner], (float)real_min(load, KERF_MAX_FORCE));
    uint64_t kind =
        joint->b.slot == slot ? kerf_plain_joint_rows(joint, other, body) : kerf_plain_joint_rows(joint, body, other);
    if (kind && fixed) kind |= JOINT_FIXED;
    found->joints[found->joint_count++] =
        (kerf_keyed){(uint64_t)owner << JOINT_BATCH_SHIFT | (uint64_t)joint->stage << JOINT_STAGE_SHIFT | kind, index};
    if (joint->break_force > 0 || joint->break_torque > 0) kerf_array_push(dynamics->brittle, index);
}

/* While most bodies are awake, this finds the same joints sooner, in the order of memory. */
static void survey_all_joints(kerf_dynamics *dynamics, survey *found, kerf_island *islands) {
    const kerf_body *bodies = dynamics->bodies.items;
    for (uint32_t i = 0; i < dynamics->joints.count; i++) {
        const kerf_joint *joint = &dynamics->joints.items[i];
        if (i + AHEAD < dynamics->joints.count) kerf_prefetch(joint + AHEAD, offsetof(kerf_joint, forces));
        if (!joint->id) continue;
        uint32_t slot = bodies[joint->b.slot].motion == KERF_DYNAMIC ? joint->b.slot : joint->a.slot;
        if (slot != KERF_NONE && bodies[slot].motion == KERF_DYNAMIC && kerf_body_is_awake(&bodies[slot]))
            survey_joint(dynamics, i, bodies[slot].awake_index, found, islands);
    }
}

static void survey_joints(kerf_dynamics *dynamics, survey *found, kerf_island *islands) {
    found->joints = KERF_ARENA_NEW(&dynamics->arena, kerf_keyed, dynamics->joints.count);
    if (2 * dynamics->awake.count >= dynamics->bodies.count) {
        survey_all_joints(dynamics, found, islands);
        return;
    }
    for (uint32_t owner = 0; dynamics->joints.count && owner < dynamics->awake.count; owner++) {
        const kerf_body *body = awake_body(dynamics, owner);
        for (size_t i = 0; i < body->joints.count && body->motion == KERF_DYNAMIC; i++)
            survey_joint(dynamics, body->joints.items[i], owner, found, islands);
    }
}

static void survey_footholds(kerf_dynamics *dynamics, survey *found, kerf_island *islands) {
    while (dynamics->footholds.count) {
        kerf_foothold hold = dynamics->footholds.items[--dynamics->footholds.count];
        const kerf_body *ground = &dynamics->bodies.items[hold.ground];
        uint32_t owner = dynamics->bodies.items[hold.slot].awake_index;
        bool fixed = ground->motion != KERF_DYNAMIC;
        if (!fixed) kerf_sets_join(found->parents, owner, ground->awake_index);
        islands[owner].grounded |= fixed;
        islands[owner].driven |= fixed && kerf_body_is_awake(ground);
    }
}

static void survey_guests(const kerf_dynamics *dynamics, survey *found, kerf_island *islands) {
    for (size_t i = 0; i < dynamics->guests.count; i++) {
        kerf_guest *guest = dynamics->guests.items[i];
        guest->island = guest->slot_count ? dynamics->bodies.items[guest->slots[0]].awake_index : KERF_NONE;
        if (guest->slot_count) islands[guest->island].guest_work += guest->work;
        for (size_t k = 1; k < guest->slot_count; k++)
            kerf_sets_join(found->parents, guest->island, dynamics->bodies.items[guest->slots[k]].awake_index);
    }
}

static survey survey_pairs(kerf_dynamics *dynamics, kerf_island *islands) {
    kerf_arena *arena = &dynamics->arena;
    size_t awake = dynamics->awake.count;
    survey found = {.contacts = KERF_ARENA_NEW(arena, kerf_contact_entry, dynamics->manifold_count),
                    .order = KERF_ARENA_NEW(arena, kerf_keyed, dynamics->manifold_count),
                    .uncolored = KERF_ARENA_NEW(arena, uint32_t, dynamics->active_count),
                    .parents = kerf_sets_make(arena, awake),
                    .loads = KERF_ARENA_ZEROED(arena, float, awake),
                    .watched = KERF_ARENA_ZEROED(arena, bool, awake)};
    for (uint32_t i = 0; i < dynamics->active_count; i++)
        if (dynamics->pairs.items[i].count || dynamics->pairs.items[i].linked)
            survey_pair(dynamics, i, &found, islands);
    stage_uncolored(dynamics, &found);
    return found;
}

/* Sums what was noted at each body into its island. */
static void total_islands(const kerf_dynamics *dynamics, kerf_plan *plan, survey *found) {
    for (uint32_t i = 0; i < dynamics->awake.count; i++) {
        uint32_t root = kerf_sets_root(found->parents, i);
        kerf_island *island = &plan->islands[root];
        plan->seats[i] = (kerf_seat){root, KERF_NONE};
        island->body_count++;
        const kerf_body *body = awake_body(dynamics, i);
        island->burden = float_max(island->burden, body->burden);
        if (body->multiple > island->multiple) island->multiple = body->multiple;
        if (root == i) continue;
        island->contact_count += plan->islands[i].contact_count;
        island->joint_count += plan->islands[i].joint_count;
        island->guest_work += plan->islands[i].guest_work;
        island->grounded |= plan->islands[i].grounded;
        island->driven |= plan->islands[i].driven;
        found->loads[root] = float_max(found->loads[root], found->loads[i]);
    }
}

/* A contact's stiffness is bounded by the lighter body's mass over the substep squared, so a heavy load would sink into
 * a light support. An island under such a load takes a multiple of the substeps, and stiffens by its square. */
static void choose_multiple(const kerf_dynamics *dynamics, kerf_island *island, float load) {
    double substep = dynamics->tick_time / dynamics->settings.substeps;
    float bearable =
        (float)(TOLERATED_SAG * KERF_CONTACT_STIFFNESS * kerf_mending_share(dynamics) / (substep * substep));
    float rising = float_min(load, float_max(BURDEN_RISE * island->burden, bearable));
    float burden =
        float_min(float_max(BURDEN_DECAY * island->burden, rising), bearable * KERF_MAX_MULTIPLE * KERF_MAX_MULTIPLE);
    island->burden = burden < 0.25F * bearable ? 0 : burden;

    /* Each change jolts the island, so it gives substeps back only once it could do with far fewer. */
    uint32_t multiple = 1;
    for (; multiple < KERF_MAX_MULTIPLE &&
           multiple * kerf_work_of(0, island->contact_count, island->joint_count) <= EXTRA_CONTACTS;
         multiple++)
        if (burden <= bearable * (float)(multiple * multiple) * (multiple < island->multiple ? 0.4F : 1)) break;
    island->multiple = (uint8_t)multiple;
}

static void pack_islands(kerf_dynamics *dynamics, kerf_plan *plan, const survey *found) {
    size_t most = 2 * kerf_work_of(dynamics->awake.count, found->count, found->joint_count) / BATCH_WEIGHT +
                  KERF_MAX_MULTIPLE + 1 + dynamics->guests.count;
    plan->batches = KERF_ARENA_NEW(&dynamics->arena, kerf_batch, most);
    kerf_batch *filling[KERF_MAX_MULTIPLE + 1] = {0};
    for (uint32_t i = 0; i < dynamics->awake.count; i++) {
        kerf_island *island = &plan->islands[i];
        if (plan->seats[i].island != i || awake_body(dynamics, i)->motion != KERF_DYNAMIC) continue;
        choose_multiple(dynamics, island, found->loads[i]);
        uint32_t multiple = island->multiple;
        bool alone = island->guest_work ||
                     kerf_work_of(island->body_count, island->contact_count, island->joint_count) >= BATCH_WEIGHT;
        kerf_batch *batch = filling[multiple];
        if (alone || !batch || kerf_batch_work(batch) >= BATCH_WEIGHT) {
            batch = &plan->batches[plan->batch_count++];
            *batch =
                (kerf_batch){.dynamics = dynamics, .plan = plan, .substeps = multiple * dynamics->settings.substeps};
            if (!alone) filling[multiple] = batch;
        }
        island->batch = (uint32_t)(batch - plan->batches);
        batch->member_count += island->body_count;
        batch->contact_count += island->contact_count;
        batch->joint_count += island->joint_count;
    }
}

static void seat_members(kerf_dynamics *dynamics, kerf_plan *plan, const survey *found) {
    for (kerf_batch *batch = plan->batches; batch < plan->batches + plan->batch_count; batch++) {
        batch->members = KERF_ARENA_NEW(&dynamics->arena, kerf_member, batch->member_count);
        batch->member_count = 0;
    }
    for (size_t i = 0; i < dynamics->awake.count; i++) {
        if (awake_body(dynamics, i)->motion != KERF_DYNAMIC) continue;
        kerf_seat *seat = &plan->seats[i];
        kerf_batch *batch = &plan->batches[plan->islands[seat->island].batch];
        seat->member = (uint32_t)batch->member_count++;
        batch->members[seat->member] = (kerf_member){.slot = dynamics->awake.items[i],
                                                     .awake_index = (uint32_t)i,
                                                     .island = seat->island,
                                                     .watched = found->watched[i]};
    }
}

/* Cuts a batch's sorted contacts into stages. */
static void make_stages(kerf_batch *batch, const kerf_keyed *order, kerf_arena *arena) {
    size_t count = 0;
    for (size_t i = 0; i < batch->contact_count; i++) count += !i || (order[i].key ^ order[i - 1].key) >> STAGE_SHIFT;
    batch->stages = KERF_ARENA_NEW(arena, kerf_stage, count);
    for (size_t i = 0; i < batch->contact_count; i++) {
        if (!i || (order[i].key ^ order[i - 1].key) >> STAGE_SHIFT)
            batch->stages[batch->stage_count++] =
                (kerf_stage){.batch = batch, .contacts = &batch->contacts[i], .fixed = order[i].key >> FIXED_SHIFT & 1};
        batch->stages[batch->stage_count - 1].count++;
    }
}

static void deal_contacts(kerf_dynamics *dynamics, kerf_plan *plan, survey *found) {
    for (size_t i = 0; plan->batch_count > 1 && i < found->count; i++)
        found->order[i].key |= (uint64_t)plan->islands[plan->seats[found->contacts[i].owner].island].batch
                               << BATCH_SHIFT;
    kerf_sort(found->order, found->count, &dynamics->arena);
    const kerf_keyed *order = found->order;
    for (kerf_batch *batch = plan->batches; batch < plan->batches + plan->batch_count; batch++) {
        batch->contacts = KERF_ARENA_NEW(&dynamics->arena, kerf_contact_entry, batch->contact_count);
        for (size_t i = 0; i < batch->contact_count; i++) batch->contacts[i] = found->contacts[order[i].index];
        make_stages(batch, order, &dynamics->arena);
        order += batch->contact_count;
    }
}

static void make_joint_stages(kerf_batch *batch, const kerf_keyed *order, kerf_arena *arena) {
    size_t count = 0;
    for (size_t i = 0; i < batch->joint_count; i++) count += !i || order[i].key != order[i - 1].key;
    batch->joint_stages = KERF_ARENA_NEW(arena, kerf_joint_stage, count);
    for (size_t i = 0; i < batch->joint_count; i++) {
        if (!i || order[i].key != order[i - 1].key)
            batch->joint_stages[batch->joint_stage_count++] = (kerf_joint_stage){.batch = batch,
                                                                                 .entries = &order[i],
                                                                                 .rows = order[i].key & JOINT_ROWS,
                                                                                 .fixed = order[i].key & JOINT_FIXED};
        batch->joint_stages[batch->joint_stage_count - 1].count++;
    }
}

static void deal_joints(kerf_dynamics *dynamics, kerf_plan *plan, survey *found) {
    for (kerf_keyed *joint = found->joints; joint < found->joints + found->joint_count; joint++) {
        uint64_t owner = joint->key >> JOINT_BATCH_SHIFT;
        joint->key ^= (owner ^ plan->islands[plan->seats[owner].island].batch) << JOINT_BATCH_SHIFT;
    }
    kerf_sort(found->joints, found->joint_count, &dynamics->arena);
    const kerf_keyed *next = found->joints;
    for (kerf_batch *batch = plan->batches; batch < plan->batches + plan->batch_count; next += batch++->joint_count)
        make_joint_stages(batch, next, &dynamics->arena);
}

static kerf_batch *batch_of(const kerf_plan *plan, uint32_t slot) {
    const kerf_body *body = &plan->dynamics->bodies.items[slot];
    if (body->motion != KERF_DYNAMIC || !kerf_body_is_awake(body)) return NULL;
    return &plan->batches[plan->islands[plan->seats[body->awake_index].island].batch];
}

static void deal_drivers(kerf_dynamics *dynamics, kerf_plan *plan) {
    const kerf_driver *drivers = dynamics->drivers.items;
    for (size_t i = 0; i < dynamics->drivers.count; i++) {
        kerf_batch *batch = batch_of(plan, drivers[i].slot);
        if (batch) batch->driver_count++;
    }
    for (kerf_batch *batch = plan->batches; batch < plan->batches + plan->batch_count; batch++) {
        batch->drivers = KERF_ARENA_NEW(&dynamics->arena, kerf_driver, batch->driver_count);
        batch->driver_count = 0;
    }
    for (size_t i = 0; i < dynamics->drivers.count; i++) {
        kerf_batch *batch = batch_of(plan, drivers[i].slot);
        if (batch) batch->drivers[batch->driver_count++] = drivers[i];
    }
    dynamics->drivers.count = 0;
}

/* A guest with no bodies gets a batch of its own. */
static void deal_guests(kerf_dynamics *dynamics, kerf_plan *plan) {
    kerf_guest *const *guests = dynamics->guests.items;
    for (size_t i = dynamics->guests.count; i--;) {
        kerf_batch *batch = guests[i]->slot_count ? batch_of(plan, guests[i]->slots[0]) : NULL;
        if (batch) {
            guests[i]->island = plan->seats[guests[i]->island].island;
        } else {
            batch = &plan->batches[plan->batch_count++];
            *batch = (kerf_batch){.dynamics = dynamics, .plan = plan, .substeps = dynamics->settings.substeps};
        }
        guests[i]->next = batch->guests;
        batch->guests = guests[i];
        batch->guest_work += guests[i]->work;
    }
}

kerf_plan *kerf_plan_islands(kerf_dynamics *dynamics) {
    kerf_plan *plan = KERF_ARENA_ZEROED(&dynamics->arena, kerf_plan, 1);
    plan->dynamics = dynamics;
    plan->outcomes = KERF_ARENA_NEW(&dynamics->arena, kerf_outcome, dynamics->awake.count);
    plan->seats = KERF_ARENA_NEW(&dynamics->arena, kerf_seat, dynamics->awake.count);
    plan->islands = KERF_ARENA_ZEROED(&dynamics->arena, kerf_island, dynamics->awake.count);
    survey found = survey_pairs(dynamics, plan->islands);
    survey_joints(dynamics, &found, plan->islands);
    survey_footholds(dynamics, &found, plan->islands);
    survey_guests(dynamics, &found, plan->islands);
    total_islands(dynamics, plan, &found);
    pack_islands(dynamics, plan, &found);
    deal_guests(dynamics, plan);
    seat_members(dynamics, plan, &found);
    deal_contacts(dynamics, plan, &found);
    deal_joints(dynamics, plan, &found);
    deal_drivers(dynamics, plan);
    return plan;
}
