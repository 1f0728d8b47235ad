/* What is kept for those who shoot: the bodies that their projectiles spare, and their weapons' bloom. */
#include "ballistics/ballistics.h"
#include "base/shared.h"
#include "math/float_mode.h"

/* Makes room for one more item at an index of a KERF_ARRAY. */
#define OPEN_GAP(array, at)                                                                                            \
    (kerf_array_reserve(array, (array).count + 1),                                                                     \
     memmove((array).items + (at) + 1, (array).items + (at), ((array).count++ - (at)) * sizeof *(array).items))

/* ---- Parties ---- */

/* A rope or a hand's grip makes no body a part of the shooter, and neither does the ground that it is fixed to. */
static bool is_gear(const kerf_dynamics *dynamics, const kerf_joint *joint, uint32_t other) {
    return other != KERF_NONE && dynamics->bodies.items[other].motion != KERF_STATIC &&
           joint->type != KERF_JOINT_DISTANCE && joint->type != KERF_JOINT_GRAB;
}

static bool is_listed(const kerf_keyed *members, size_t count, uint32_t slot) {
    for (size_t i = 0; i < count; i++)
        if (members[i].index == slot) return true;
    return false;
}

/* Outwards from the first member, and by the joints' ids, so that the limit always falls on the same bodies. */
static size_t add_gear(const kerf_dynamics *dynamics, kerf_keyed *members, kerf_arena *arena) {
    size_t count = 1;
    for (size_t next = 0; next < count && count <= KERF_MAX_SPARED; next++) {
        const kerf_indices *joints = &dynamics->bodies.items[members[next].index].joints;
        kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, joints->count);
        for (size_t i = 0; i < joints->count; i++)
            order[i] = (kerf_keyed){dynamics->joints.items[joints->items[i]].id, joints->items[i]};
        kerf_sort(order, joints->count, arena);
        for (size_t i = 0; i < joints->count && count <= KERF_MAX_SPARED; i++) {
            const kerf_joint *joint = &dynamics->joints.items[order[i].index];
            uint32_t other = kerf_joint_other(joint, members[next].index);
            if (is_gear(dynamics, joint, other) && !is_listed(members, count, other)) members[count++].index = other;
        }
    }
    return count;
}

static uint64_t party_key(const kerf_id *families, size_t count) {
    uint64_t key = 0;
    for (size_t i = 0; i < count; i++) key = kerf_hash_u64(key, families[i]) | 1;
    return key;
}

kerf_party kerf_party_of(const kerf_world *world, const kerf_fire_def *fire, kerf_arena *arena) {
    if (!fire->shooter && !fire->ignore_count) return (kerf_party){0};
    kerf_keyed *members = KERF_ARENA_NEW(arena, kerf_keyed, 1 + KERF_MAX_SPARED + fire->ignore_count);
    members[0].index = kerf_directory_slot(&world->directory, fire->shooter);
    size_t count = members[0].index == KERF_NONE ? 0 : add_gear(&world->dynamics, members, arena);
    for (size_t i = 0; i < fire->ignore_count; i++) {
        members[count].index = kerf_directory_slot(&world->directory, fire->ignore[i]);
        count += members[count].index != KERF_NONE;
    }
    for (size_t i = 0; i < count; i++) members[i].key = world->dynamics.bodies.items[members[i].index].family;
    kerf_sort(members, count, arena);
    kerf_party party = {.families = KERF_ARENA_NEW(arena, kerf_id, count)};
    for (size_t i = 0; i < count; i++)
        if (!i || members[i].key != members[i - 1].key) party.families[party.count++] = members[i].key;
    party.key = party_key(party.families, party.count);
    return party;
}

const kerf_party *kerf_party_find(const struct kerf_ballistics *ballistics, uint64_t key) {
    if (!key) return NULL;
    size_t at = KERF_PLACE_OF(ballistics->parties, kerf_party, key, key);
    return at < ballistics->parties.count && ballistics->parties.items[at].key == key ? &ballistics->parties.items[at]
                                                                                      : NULL;
}

void kerf_party_keep(struct kerf_ballistics *ballistics, const kerf_party *party) {
    if (!party->key) return;
    size_t at = KERF_PLACE_OF(ballistics->parties, kerf_party, key, party->key);
    if (kerf_party_find(ballistics, party->key)) {
        ballistics->parties.items[at].left = real_max(ballistics->parties.items[at].left, party->left);
        return;
    }
    OPEN_GAP(ballistics->parties, at);
    ballistics->parties.items[at] = *party;
    ballistics->parties.items[at].families = kerf_shared_copy(party->families, party->count, sizeof(kerf_id));
}

/* ---- Bloom ---- */

static uint64_t heat_key(const kerf_weapon *weapon, kerf_id shooter) {
    return shooter * KERF_MAX_WEAPONS + weapon->index;
}

static kerf_heat *heat_of(const struct kerf_ballistics *ballistics, uint64_t key) {
    size_t at = KERF_PLACE_OF(ballistics->heats, kerf_heat, key, key);
    return at < ballistics->heats.count && ballistics->heats.items[at].key == key ? &ballistics->heats.items[at] : NULL;
}

double kerf_cone_of(const struct kerf_ballistics *ballistics, const kerf_weapon *weapon, kerf_id shooter) {
    const kerf_heat *heat = heat_of(ballistics, heat_key(weapon, shooter));
    return heat ? real_min(weapon->def.spread + heat->bloom, KERF_PI) : weapon->def.spread;
}

KERF_IN_FLOAT_MODE static double cone(const kerf_world *world, const char *name, kerf_id shooter) {
    const kerf_weapon *weapon = kerf_weapon_named(world, name);
    return weapon ? kerf_cone_of(world->ballistics, weapon, shooter) : 0;
}

double kerf_weapon_cone(const kerf_world *world, const char *weapon, kerf_id shooter) {
    KERF_RETURN_IN_FLOAT_MODE(double, cone(world, weapon, shooter));
}

void kerf_add_bloom(struct kerf_ballistics *ballistics, const kerf_weapon *weapon, kerf_id shooter) {
    const kerf_bloom *bloom = &weapon->def.bloom;
    if (bloom->per_shot == 0) return;
    uint64_t key = heat_key(weapon, shooter);
    size_t at = KERF_PLACE_OF(ballistics->heats, kerf_heat, key, key);
    if (!heat_of(ballistics, key)) {
        OPEN_GAP(ballistics->heats, at);
        ballistics->heats.items[at] = (kerf_heat){key, 0};
    }
    ballistics->heats.items[at].bloom = real_min(ballistics->heats.items[at].bloom + bloom->per_shot, bloom->max);
}

void kerf_forget_bloom(struct kerf_ballistics *ballistics, kerf_id shooter) {
    size_t at = KERF_PLACE_OF(ballistics->heats, kerf_heat, key, shooter * KERF_MAX_WEAPONS);
    for (; at < ballistics->heats.count && ballistics->heats.items[at].key / KERF_MAX_WEAPONS == shooter; at++)
        ballistics->heats.items[at].bloom = 0;
}

void kerf_age_shooters(struct kerf_ballistics *ballistics, double seconds) {
    size_t kept = 0;
    for (size_t i = 0; i < ballistics->heats.count; i++) {
        kerf_heat heat = ballistics->heats.items[i];
        heat.bloom -= ballistics->weapons.items[heat.key % KERF_MAX_WEAPONS]->def.bloom.recovery * seconds;
        if (heat.bloom > 0) ballistics->heats.items[kept++] = heat;
    }
    ballistics->heats.count = kept;
    kept = 0;
    for (size_t i = 0; i < ballistics->parties.count; i++) {
        kerf_party party = ballistics->parties.items[i];
        party.left -= seconds;
        if (party.left > 0 && ballistics->projectile_count)
            ballistics->parties.items[kept++] = party;
        else
            kerf_shared_release(party.families);
    }
    ballistics->parties.count = kept;
}
