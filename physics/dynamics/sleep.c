/* Waking and sleeping. A sleeper is in no list that a step walks. */
#include "dynamics/islands.h"

#define ADRIFT 1e-4 /* m/s: an island that rests on nothing keeps any speed above this */

static void refile_pairs(kerf_dynamics *dynamics, const kerf_body *body) {
    for (size_t i = 0; i < body->links.count; i++) kerf_pair_refile(dynamics, body->links.items[i].pair);
}

void kerf_mark_awake(kerf_dynamics *dynamics, uint32_t slot) {
    kerf_body *body = &dynamics->bodies.items[slot];
    dynamics->resting_hash -= kerf_body_hash(body);
    body->awake_index = (uint32_t)dynamics->awake.count;
    kerf_array_push(dynamics->awake, slot);
    refile_pairs(dynamics, body);
}

void kerf_mark_asleep(kerf_dynamics *dynamics, uint32_t slot) {
    kerf_body *body = &dynamics->bodies.items[slot];
    uint32_t last = dynamics->awake.items[--dynamics->awake.count];
    dynamics->awake.items[body->awake_index] = last;
    dynamics->bodies.items[last].awake_index = body->awake_index;
    body->awake_index = KERF_NONE;
    body->velocity = body->spin = (vec3f){0};
    body->fast = false;
    body->calm_ticks = body->glide_ticks = 0;
    dynamics->resting_hash += kerf_body_hash(body);
    kerf_roster_news_add(&dynamics->news, slot | KERF_NEWS_ASLEEP);
    refile_pairs(dynamics, body);
}

static void rouse(kerf_dynamics *dynamics, uint32_t slot) {
    if (slot == KERF_NONE) return;
    const kerf_body *body = &dynamics->bodies.items[slot];
    if (body->motion == KERF_DYNAMIC && !kerf_body_is_awake(body)) kerf_mark_awake(dynamics, slot);
}

static void mark_touching(kerf_dynamics *dynamics, uint32_t slot) {
    const kerf_body *body = &dynamics->bodies.items[slot];
    for (size_t i = 0; i < body->links.count; i++)
        if (dynamics->pairs.items[body->links.items[i].pair].count) rouse(dynamics, body->links.items[i].other);
    for (size_t i = 0; i < body->joints.count; i++)
        rouse(dynamics, kerf_joint_other(&dynamics->joints.items[body->joints.items[i]], slot));
}

void kerf_wake_touching(kerf_dynamics *dynamics, uint32_t slot) {
    size_t next = dynamics->awake.count;
    mark_touching(dynamics, slot);
    while (next < dynamics->awake.count) mark_touching(dynamics, dynamics->awake.items[next++]);
}

void kerf_wake(kerf_dynamics *dynamics, uint32_t slot) {
    if (kerf_body_is_awake(&dynamics->bodies.items[slot])) return;
    kerf_mark_awake(dynamics, slot);
    kerf_wake_touching(dynamics, slot);
}

void kerf_wake_disturbed(kerf_dynamics *dynamics) {
    for (uint32_t w = 0; w < kerf_pool_size(dynamics->pool); w++) {
        kerf_indices *disturbed = &dynamics->workers[w].disturbed;
        while (disturbed->count) kerf_wake(dynamics, disturbed->items[--disturbed->count]);
    }
}

static bool is_restless(const kerf_dynamics *dynamics, const kerf_body *body, const kerf_island *island) {
    kerf_vec3 velocity = vec3_widen(body->velocity), spin = vec3_widen(body->spin);
    if (body->motion == KERF_KINEMATIC) return !vec3_is_zero(velocity) || !vec3_is_zero(spin);
    if (!dynamics->settings.sleep || island->driven || body->calm_ticks * dynamics->tick_time < KERF_SLEEP_DELAY)
        return true;
    return !island->grounded && vec3_length(velocity) + vec3_length(spin) * body->radius > ADRIFT;
}

static bool is_guest_restless(const kerf_guest *guest, bool grounded) {
    return guest->restless || (guest->adrift && !grounded);
}

static void hear_guests(const kerf_dynamics *dynamics, const kerf_plan *plan, bool *restless) {
    kerf_guest *const *guests = dynamics->guests.items;
    for (size_t i = 0; i < dynamics->guests.count; i++)
        if (guests[i]->slot_count) plan->islands[guests[i]->island].grounded |= guests[i]->grounded;
    for (size_t i = 0; i < dynamics->guests.count; i++)
        if (guests[i]->slot_count)
            restless[guests[i]->island] |= is_guest_restless(guests[i], plan->islands[guests[i]->island].grounded);
}

void kerf_put_islands_to_sleep(kerf_dynamics *dynamics, const kerf_plan *plan) {
    size_t count = dynamics->awake.count;
    bool *restless = KERF_ARENA_ZEROED(&dynamics->arena, bool, count);
    hear_guests(dynamics, plan, restless);
    for (size_t i = 0; i < count; i++) {
        uint32_t island = plan->seats[i].island;
        if (!restless[island])
            restless[island] =
                is_restless(dynamics, &dynamics->bodies.items[dynamics->awake.items[i]], &plan->islands[island]);
    }
    while (dynamics->guests.count) {
        kerf_guest *guest = dynamics->guests.items[--dynamics->guests.count];
        guest->sleeps = guest->slot_count ? !restless[guest->island] : !is_guest_restless(guest, guest->grounded);
    }
    /* From the end, since each one that leaves is replaced by the last. */
    for (size_t i = count; i--;)
        if (!restless[plan->seats[i].island]) kerf_mark_asleep(dynamics, dynamics->awake.items[i]);
}
