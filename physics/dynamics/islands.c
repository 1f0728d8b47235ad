#include "dynamics/islands.h"

#include "base/disjoint_sets.h"
#include "base/memory.h"
#include "base/sort.h"
#include "dynamics/survey.h"

enum {
    /* Small islands are packed until their bodies and contacts number this many: enough to fill the lanes, and few
     * enough to stay in a core's cache through all the substeps. */
    BATCH_WEIGHT = 1024,
    /* An island takes no more extra substeps than this many contacts would cost. */
    EXTRA_CONTACTS = 4096
};

#define BURDEN_RISE 4.0F /* in a tick, so that a single blow counts for nothing */
#define BURDEN_DECAY 0.97F

static const kerf_body *awake_body(const kerf_dynamics *dynamics, size_t index) {
    return &dynamics->bodies.items[dynamics->awake.items[index]];
}

/* Sums what was noted at each body into its island. */
static void total_islands(const kerf_dynamics *dynamics, kerf_plan *plan, kerf_survey *found) {
    for (uint32_t i = 0; i < dynamics->awake.count; i++) {
        uint32_t root = kerf_sets_root(found->parents, i);
        kerf_island *island = &plan->islands[root];
        kerf_prefetch_awake(dynamics, i, offsetof(kerf_body, burden), sizeof(float));
        const kerf_body *body = awake_body(dynamics, i);
        plan->seats[i] = (kerf_seat){root, body->motion == KERF_DYNAMIC ? 0 : KERF_NONE};
        island->body_count++;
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
        (float)(KERF_TOLERATED_SAG * KERF_CONTACT_STIFFNESS * kerf_mending_share(dynamics) / (substep * substep));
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

static void pack_islands(kerf_dynamics *dynamics, kerf_plan *plan, const kerf_survey *found) {
    size_t most = 2 * kerf_work_of(dynamics->awake.count, found->count, found->joint_count) / BATCH_WEIGHT +
                  KERF_MAX_MULTIPLE + 1 + dynamics->guests.count;
    plan->batches = KERF_ARENA_NEW(&dynamics->arena, kerf_batch, most);
    kerf_batch *filling[KERF_MAX_MULTIPLE + 1] = {0};
    for (uint32_t i = 0; i < dynamics->awake.count; i++) {
        kerf_island *island = &plan->islands[i];
        if (plan->seats[i].island != i || plan->seats[i].member == KERF_NONE) continue;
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

static void seat_members(kerf_dynamics *dynamics, kerf_plan *plan, const kerf_survey *found) {
    for (kerf_batch *batch = plan->batches; batch < plan->batches + plan->batch_count; batch++) {
        batch->members = KERF_ARENA_NEW(&dynamics->arena, kerf_member, batch->member_count);
        batch->restless = KERF_ARENA_ZEROED(&dynamics->arena, uint16_t, kerf_group_count(batch->member_count));
        batch->member_count = 0;
    }
    for (size_t i = 0; i < dynamics->awake.count; i++) {
        kerf_seat *seat = &plan->seats[i];
        if (seat->member == KERF_NONE) continue;
        kerf_batch *batch = &plan->batches[plan->islands[seat->island].batch];
        seat->member = (uint32_t)batch->member_count++;
        batch->members[seat->member] =
            (kerf_member){.slot = dynamics->awake.items[i], .awake_index = (uint32_t)i, .island = seat->island};
        if (found->watched[i]) kerf_member_watch(batch, seat->member);
    }
}

/* Cuts a batch's sorted contacts into stages. */
static void make_stages(kerf_batch *batch, const kerf_keyed *order, kerf_arena *arena) {
    size_t count = 0;
    for (size_t i = 0; i < batch->contact_count; i++)
        count += !i || (order[i].key ^ order[i - 1].key) >> KERF_KEY_STAGE_SHIFT;
    batch->stages = KERF_ARENA_NEW(arena, kerf_stage, count);
    for (size_t i = 0; i < batch->contact_count; i++) {
        if (!i || (order[i].key ^ order[i - 1].key) >> KERF_KEY_STAGE_SHIFT)
            batch->stages[batch->stage_count++] = (kerf_stage){
                .batch = batch, .contacts = &batch->contacts[i], .fixed = order[i].key >> KERF_KEY_FIXED_SHIFT & 1};
        batch->stages[batch->stage_count - 1].count++;
    }
}

static void deal_contacts(kerf_dynamics *dynamics, kerf_plan *plan, kerf_survey *found) {
    for (size_t i = 0; plan->batch_count > 1 && i < found->count; i++)
        found->order[i].key |= (uint64_t)plan->islands[plan->seats[found->contacts[i].owner].island].batch
                               << KERF_KEY_BATCH_SHIFT;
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
            batch->joint_stages[batch->joint_stage_count++] =
                (kerf_joint_stage){.batch = batch,
                                   .entries = &order[i],
                                   .rows = order[i].key & KERF_JOINT_KEY_ROWS,
                                   .controlled = order[i].key & KERF_JOINT_KEY_CONTROLLED,
                                   .fixed = order[i].key & KERF_JOINT_KEY_FIXED};
        batch->joint_stages[batch->joint_stage_count - 1].count++;
    }
}

static void deal_joints(kerf_dynamics *dynamics, kerf_plan *plan, kerf_survey *found) {
    for (kerf_keyed *joint = found->joints; joint < found->joints + found->joint_count; joint++) {
        uint64_t owner = joint->key >> KERF_JOINT_KEY_BATCH_SHIFT;
        joint->key ^= (owner ^ plan->islands[plan->seats[owner].island].batch) << KERF_JOINT_KEY_BATCH_SHIFT;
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
    kerf_survey found = kerf_survey_awake(dynamics, plan->islands);
    plan->seeds = found.seeds;
    plan->control_seeds = found.control_seeds;
    total_islands(dynamics, plan, &found);
    pack_islands(dynamics, plan, &found);
    deal_guests(dynamics, plan);
    seat_members(dynamics, plan, &found);
    deal_contacts(dynamics, plan, &found);
    deal_joints(dynamics, plan, &found);
    deal_drivers(dynamics, plan);
    return plan;
}
