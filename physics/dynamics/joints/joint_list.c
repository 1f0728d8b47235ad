/* The list of joints, and each body's links into it. */
#include "dynamics/dynamics.h"

enum { REUSED_STAGES = 64 };

static kerf_body *end_body(const kerf_dynamics *dynamics, const kerf_joint_end *end) {
    return end->slot == KERF_NONE ? NULL : &dynamics->bodies.items[end->slot];
}

/* The solver never writes to a static body, so any number of joints of one stage may share it. A kinematic one counts,
 * since it may become dynamic. */
static size_t rivals_at(const kerf_body *body) { return body && body->motion != KERF_STATIC ? body->joints.count : 0; }

bool kerf_joint_stage_is_free(const kerf_dynamics *dynamics, const kerf_joint *joint) {
    const kerf_body *ends[2] = {end_body(dynamics, &joint->a), end_body(dynamics, &joint->b)};
    for (size_t k = 0; k < 2; k++)
        for (size_t i = 0; i < rivals_at(ends[k]); i++)
            if (dynamics->joints.items[ends[k]->joints.items[i]].stage == joint->stage) return false;
    return true;
}

uint32_t kerf_joint_free_stage(const kerf_dynamics *dynamics, const kerf_joint *joint) {
    const kerf_body *ends[2] = {end_body(dynamics, &joint->a), end_body(dynamics, &joint->b)};
    uint64_t taken = 0;
    uint32_t above_all = 0;
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < rivals_at(ends[k]); i++) {
            uint32_t stage = dynamics->joints.items[ends[k]->joints.items[i]].stage;
            if (stage < REUSED_STAGES) taken |= (uint64_t)1 << stage;
            if (stage >= above_all) above_all = stage + 1;
        }
    }
    return ~taken ? (uint32_t)__builtin_ctzll(~taken) : above_all;
}

uint32_t kerf_joint_list_add(kerf_dynamics *dynamics, const kerf_joint *joint) {
    uint32_t index = (uint32_t)dynamics->joints.count;
    if (dynamics->free_joints.count)
        index = dynamics->free_joints.items[--dynamics->free_joints.count];
    else
        kerf_array_resize(dynamics->joints, (size_t)index + 1);
    dynamics->joints.items[index] = *joint;
    if (joint->a.slot != KERF_NONE) kerf_array_push(end_body(dynamics, &joint->a)->joints, index);
    kerf_array_push(end_body(dynamics, &joint->b)->joints, index);
    return index;
}

static void unlink_joint(kerf_body *body, uint32_t index) {
    for (size_t i = body ? body->joints.count : 0; i--;) {
        if (body->joints.items[i] != index) continue;
        body->joints.items[i] = body->joints.items[--body->joints.count];
        return;
    }
}

void kerf_joint_list_remove(kerf_dynamics *dynamics, uint32_t index) {
    kerf_joint *joint = &dynamics->joints.items[index];
    unlink_joint(end_body(dynamics, &joint->a), index);
    unlink_joint(end_body(dynamics, &joint->b), index);
    *joint = (kerf_joint){0};
    kerf_array_push(dynamics->free_joints, index);
}

bool kerf_may_pair(const kerf_dynamics *dynamics, uint32_t slot, uint32_t other_slot) {
    const kerf_body *body = &dynamics->bodies.items[slot], *other = &dynamics->bodies.items[other_slot];
    if (!kerf_bodies_collide(body, other)) return false;
    bool fewer = body->joints.count <= other->joints.count;
    const kerf_indices *joints = fewer ? &body->joints : &other->joints;
    for (size_t i = 0; i < joints->count; i++) {
        const kerf_joint *joint = &dynamics->joints.items[joints->items[i]];
        if (!joint->collide && kerf_joint_other(joint, fewer ? slot : other_slot) == (fewer ? other_slot : slot))
            return false;
    }
    return true;
}

void kerf_joint_disturb(kerf_dynamics *dynamics, const kerf_joint *joint) {
    const uint32_t slots[2] = {joint->a.slot, joint->b.slot};
    for (size_t k = 0; k < 2; k++) {
        if (slots[k] == KERF_NONE || dynamics->bodies.items[slots[k]].motion != KERF_DYNAMIC) continue;
        kerf_wake(dynamics, slots[k]);
        dynamics->bodies.items[slots[k]].calm_ticks = 0;
    }
}

void kerf_joint_review_pair(kerf_dynamics *dynamics, uint32_t a, uint32_t b) {
    if (a == KERF_NONE) return;
    uint32_t pair = kerf_pair_find(dynamics, a, b);
    if (kerf_may_pair(dynamics, a, b))
        kerf_roster_look_again(dynamics, dynamics->bodies.items[b].motion == KERF_DYNAMIC ? b : a);
    else if (pair != KERF_NONE)
        kerf_pair_remove(dynamics, pair);
}
