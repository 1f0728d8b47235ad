/* Reading pairs and joints takes most of the time, so the threads share that, and leave a short tie for each. One
 * thread then joins the bodies' sets. */
#include "dynamics/survey.h"

#include "base/disjoint_sets.h"
#include "base/memory.h"
#include "dynamics/joints/plain.h"

#include <stdatomic.h>

enum { CHUNK = 128, AHEAD = 6 /* how far ahead in a list memory is asked for */ };

#define JOINT_STRICTNESS 2 /* joints come in chains, whose sags add up */

/* What a pair or a joint is to its bodies. */
typedef struct tie {
    uint32_t owner, other; /* a dynamic one that is awake; the other if it is awake, or KERF_NONE */
    float load;
    uint8_t manifolds;
    bool fixed, driving, fast;
} tie;

typedef struct surveyor {
    kerf_dynamics *dynamics;
    kerf_survey found;
    tie *ties;
    atomic_size_t tie_count, contact_count, uncolored_count, brittle_count;
    uint32_t *uncolored;        /* pairs */
    uint32_t *brittle;          /* joints */
    const uint32_t *candidates; /* the joints to look at; NULL for all */
} surveyor;

static void set_contact(surveyor *s, size_t at, uint32_t pair, kerf_manifold *manifold, uint32_t stage) {
    const kerf_pair *ends = &s->dynamics->pairs.items[pair];
    const kerf_body *a = &s->dynamics->bodies.items[ends->a], *b = &s->dynamics->bodies.items[ends->b];
    uint64_t key = (uint64_t)kerf_pair_is_fixed(s->dynamics, ends) << KERF_KEY_FIXED_SHIFT |
                   (uint64_t)stage << KERF_KEY_STAGE_SHIFT | (KERF_PATCH_POINTS - manifold->count);
    s->found.order[at] = (kerf_keyed){key, (uint32_t)at};
    s->found.contacts[at] = (kerf_contact_entry){.manifold = manifold,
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
    const float thick = (float)(4 * KERF_TOLERATED_SAG);
    return body->inverse_mass *
           (body->form == KERF_ONE_CONVEX && body->give < thick ? float_min(thick / body->give, 10) : 1);
}

/* Also lists its contacts, from `*at` on. */
static tie read_pair(surveyor *s, uint32_t index, size_t *at) {
    kerf_pair *pair = &s->dynamics->pairs.items[index];
    const kerf_body *a = &s->dynamics->bodies.items[pair->a], *b = &s->dynamics->bodies.items[pair->b];
    bool fixed = kerf_pair_is_fixed(s->dynamics, pair), uncolored = false;
    bool b_owns = b->motion == KERF_DYNAMIC && kerf_body_is_awake(b);
    tie made = {(b_owns ? b : a)->awake_index, (b_owns ? a : b)->awake_index, .manifolds = pair->count, .fixed = fixed,
                .fast = pair->fast};
    if (!pair->count) return made;
    made.driving = fixed && made.other != KERF_NONE;
    for (uint32_t i = 0; i < pair->count; i++) {
        kerf_manifold *manifold = &kerf_pair_manifolds(pair)[i];
        for (uint32_t k = 0; k < manifold->count; k++) made.load += manifold->forces[k];
        uncolored |= pair->colors[i] == KERF_NO_COLOR;
        if (pair->colors[i] != KERF_NO_COLOR) set_contact(s, (*at)++, index, manifold, pair->colors[i]);
    }
    made.load *= float_max(strain_of(a), strain_of(b));
    if (uncolored) s->uncolored[s->uncolored_count++] = index;
    return made;
}

static void read_chunk_of_pairs(surveyor *s, size_t first, size_t end) {
    kerf_pair *pairs = s->dynamics->pairs.items;
    uint32_t tied[CHUNK] = {0};
    size_t count = 0, contacts = 0;
    for (size_t i = first; i < end; i++) {
        tied[count] = (uint32_t)i;
        count += pairs[i].count || pairs[i].linked;
        for (size_t k = 0; k < pairs[i].count; k++) contacts += pairs[i].colors[k] != KERF_NO_COLOR;
    }
    tie *ties = s->ties + atomic_fetch_add(&s->tie_count, count);
    size_t at = atomic_fetch_add(&s->contact_count, contacts);
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count && pairs[tied[i + AHEAD]].count)
            kerf_prefetch(kerf_pair_manifolds(&pairs[tied[i + AHEAD]]),
                          pairs[tied[i + AHEAD]].count * sizeof(kerf_manifold));
        ties[i] = read_pair(s, tied[i], &at);
    }
}

static void read_pairs(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    for (; first < end; first += CHUNK) read_chunk_of_pairs(context, first, end - first < CHUNK ? end : first + CHUNK);
}

/* Past its colours, a body's contacts take further stages, one after another. */
static void stage_uncolored(surveyor *s) {
    kerf_dynamics *dynamics = s->dynamics;
    size_t count = s->uncolored_count;
    if (!count) return;
    kerf_pairs_sort(dynamics, s->uncolored, count, &dynamics->arena);
    uint32_t *used = KERF_ARENA_ZEROED(&dynamics->arena, uint32_t, dynamics->awake.count);
    for (size_t i = 0; i < count; i++) {
        kerf_pair *pair = &dynamics->pairs.items[s->uncolored[i]];
        const kerf_body *a = &dynamics->bodies.items[pair->a], *b = &dynamics->bodies.items[pair->b];
        uint32_t one = (a->motion == KERF_DYNAMIC ? a : b)->awake_index,
                 other = (b->motion == KERF_DYNAMIC ? b : a)->awake_index;
        for (uint32_t k = 0; k < pair->count; k++) {
            if (pair->colors[k] != KERF_NO_COLOR) continue;
            uint32_t stage = used[one] > used[other] ? used[one] : used[other];
            used[one] = used[other] = stage + 1;
            set_contact(s, s->contact_count++, s->uncolored[i], &kerf_pair_manifolds(pair)[k],
                        KERF_COLOR_COUNT + stage);
        }
    }
}

/* A joint belongs to its b or, if that isn't dynamic, to its a. KERF_NONE if neither is. */
static uint32_t owner_of(const kerf_dynamics *dynamics, const kerf_joint *joint) {
    const kerf_body *bodies = dynamics->bodies.items;
    if (bodies[joint->b.slot].motion == KERF_DYNAMIC) return joint->b.slot;
    return joint->a.slot != KERF_NONE && bodies[joint->a.slot].motion == KERF_DYNAMIC ? joint->a.slot : KERF_NONE;
}

/* Leaves a tie with no owner for a joint that is not in this step. */
static void read_joint(surveyor *s, uint32_t index, tie *made, kerf_keyed *keyed) {
    const kerf_joint *joint = &s->dynamics->joints.items[index];
    const kerf_body *bodies = s->dynamics->bodies.items;
    uint32_t slot = joint->id ? owner_of(s->dynamics, joint) : KERF_NONE;
    made->owner = slot == KERF_NONE ? KERF_NONE : bodies[slot].awake_index;
    if (made->owner == KERF_NONE) return;
    const kerf_body *a = joint->a.slot == KERF_NONE ? NULL : &bodies[joint->a.slot], *b = &bodies[joint->b.slot];
    const kerf_body *other = slot == joint->b.slot ? a : b;
    *made =
        (tie){made->owner, other ? other->awake_index : KERF_NONE, .fixed = !other || other->motion != KERF_DYNAMIC};
    made->driving =
        (made->fixed && made->other != KERF_NONE) || (joint->motor.max_force > 0 && joint->motor.speed != 0);
    double load = vec3_length(joint->force);
    if (!vec3_is_zero(joint->torque)) load += vec3_length(joint->torque) / bodies[slot].radius;
    load *= JOINT_STRICTNESS * float_max(b->inverse_mass, a ? a->inverse_mass : 0);
    if (joint->type != KERF_JOINT_GRAB) made->load = (float)real_min(load, KERF_MAX_FORCE);

    uint64_t kind = kerf_plain_joint_rows(joint, a, b);
    if (kind) kerf_plain_joint_load(joint, a, b, &s->found.seeds[index]);
    if (kind && kerf_joint_is_controlled(joint)) {
        kerf_plain_controls_load(joint, a, b, &s->found.control_seeds[index]);
        kind |= KERF_JOINT_KEY_CONTROLLED;
    }
    if (kind && made->fixed) kind |= KERF_JOINT_KEY_FIXED;
    *keyed = (kerf_keyed){(uint64_t)made->owner << KERF_JOINT_KEY_BATCH_SHIFT |
                              (uint64_t)joint->stage << KERF_JOINT_KEY_STAGE_SHIFT | kind,
                          index};
    if (joint->break_force > 0 || joint->break_torque > 0) s->brittle[s->brittle_count++] = index;
}

static void read_joints(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    surveyor *s = context;
    for (size_t i = first; i < end; i++) {
        if (!s->candidates && i + AHEAD < s->dynamics->joints.count)
            kerf_prefetch(&s->dynamics->joints.items[i + AHEAD], offsetof(kerf_joint, forces[KERF_FORCE_MOTOR + 3]));
        read_joint(s, s->candidates ? s->candidates[i] : (uint32_t)i, &s->ties[i], &s->found.joints[i]);
    }
}

/* While most bodies are awake, it is quicker to look at every joint, in the order of memory. Returns how many to. */
static size_t choose_candidates(surveyor *s) {
    kerf_dynamics *dynamics = s->dynamics;
    if (!dynamics->joints.count || 2 * dynamics->awake.count >= dynamics->bodies.count) return dynamics->joints.count;
    uint32_t *candidates = KERF_ARENA_NEW(&dynamics->arena, uint32_t, dynamics->joints.count);
    size_t count = 0;
    for (size_t i = 0; i < dynamics->awake.count; i++) {
        const kerf_indices *joints = &dynamics->bodies.items[dynamics->awake.items[i]].joints;
        for (size_t k = 0; k < joints->count; k++)
            if (owner_of(dynamics, &dynamics->joints.items[joints->items[k]]) == dynamics->awake.items[i])
                candidates[count++] = joints->items[k];
    }
    s->candidates = candidates;
    return count;
}

/* For a tie that bears on its owner. */
static void note_tie(kerf_survey *found, const tie *made, kerf_island *islands) {
    islands[made->owner].grounded |= made->fixed;
    islands[made->owner].driven |= made->driving;
    found->loads[made->owner] = float_max(found->loads[made->owner], made->load);
}

static void survey_pairs(surveyor *s, kerf_island *islands) {
    kerf_dynamics *dynamics = s->dynamics;
    kerf_survey *found = &s->found;
    s->ties = KERF_ARENA_NEW(&dynamics->arena, tie, dynamics->active_count);
    s->uncolored = KERF_ARENA_NEW(&dynamics->arena, uint32_t, dynamics->active_count);
    kerf_pool_run(dynamics->pool, dynamics->active_count, CHUNK, read_pairs, s);
    stage_uncolored(s);
    found->count = s->contact_count;
    for (const tie *made = s->ties, *end = made + s->tie_count; made < end; made++) {
        if (made->fast && made->owner != KERF_NONE) found->watched[made->owner] = true;
        if (made->fast && made->other != KERF_NONE) found->watched[made->other] = true;
        if (!made->fixed && made->owner != KERF_NONE && made->other != KERF_NONE)
            kerf_sets_join(found->parents, made->owner, made->other);
        if (!made->manifolds) continue;
        islands[made->owner].contact_count += made->manifolds;
        note_tie(found, made, islands);
    }
}

static void survey_joints(surveyor *s, kerf_island *islands) {
    kerf_dynamics *dynamics = s->dynamics;
    kerf_survey *found = &s->found;
    size_t count = choose_candidates(s);
    s->ties = KERF_ARENA_NEW(&dynamics->arena, tie, count);
    s->brittle = KERF_ARENA_NEW(&dynamics->arena, uint32_t, count);
    found->joints = KERF_ARENA_NEW(&dynamics->arena, kerf_keyed, count);
    found->seeds = KERF_ARENA_NEW(&dynamics->arena, kerf_joint_seed, dynamics->joints.count);
    found->control_seeds = KERF_ARENA_NEW(&dynamics->arena, kerf_control_seed, dynamics->joints.count);
    kerf_pool_run(dynamics->pool, count, CHUNK, read_joints, s);
    for (size_t i = 0; i < count; i++) {
        const tie *made = &s->ties[i];
        if (made->owner == KERF_NONE) continue;
        if (!made->fixed) kerf_sets_join(found->parents, made->owner, made->other);
        islands[made->owner].joint_count++;
        note_tie(found, made, islands);
        found->joints[found->joint_count++] = found->joints[i];
    }
    for (size_t i = 0, brittle = s->brittle_count; i < brittle; i++) kerf_array_push(dynamics->brittle, s->brittle[i]);
}

static void survey_footholds(kerf_dynamics *dynamics, kerf_survey *found, kerf_island *islands) {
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

static void survey_guests(const kerf_dynamics *dynamics, kerf_survey *found, kerf_island *islands) {
    for (size_t i = 0; i < dynamics->guests.count; i++) {
        kerf_guest *guest = dynamics->guests.items[i];
        guest->island = guest->slot_count ? dynamics->bodies.items[guest->slots[0]].awake_index : KERF_NONE;
        if (guest->slot_count) islands[guest->island].guest_work += guest->work;
        for (size_t k = 1; k < guest->slot_count; k++)
            kerf_sets_join(found->parents, guest->island, dynamics->bodies.items[guest->slots[k]].awake_index);
    }
}

kerf_survey kerf_survey_awake(kerf_dynamics *dynamics, kerf_island *islands) {
    kerf_arena *arena = &dynamics->arena;
    size_t awake = dynamics->awake.count;
    surveyor s = {.dynamics = dynamics,
                  .found = {.contacts = KERF_ARENA_NEW(arena, kerf_contact_entry, dynamics->manifold_count),
                            .order = KERF_ARENA_NEW(arena, kerf_keyed, dynamics->manifold_count),
                            .parents = kerf_sets_make(arena, awake),
                            .loads = KERF_ARENA_ZEROED(arena, float, awake),
                            .watched = KERF_ARENA_ZEROED(arena, bool, awake)}};
    survey_pairs(&s, islands);
    survey_joints(&s, islands);
    survey_footholds(dynamics, &s.found, islands);
    survey_guests(dynamics, &s.found, islands);
    return s.found;
}
