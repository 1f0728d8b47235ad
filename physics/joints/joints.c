/* How joints come and go with their bodies. */
#include "joints/joints.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/shared.h"
#include "base/sort.h"

static kerf_pose center_pose(const kerf_world *world, uint32_t slot) {
    if (slot == KERF_NONE) return POSE_IDENTITY;
    return (kerf_pose){world->dynamics.bodies.items[slot].center, world->dynamics.bodies.items[slot].rotation};
}

kerf_joint_end kerf_joint_end_at(const kerf_world *world, uint32_t slot, kerf_pose place) {
    kerf_pose local = pose_relative(center_pose(world, slot), place);
    return (kerf_joint_end){slot, local.position, local.rotation};
}

kerf_pose kerf_joint_end_place(const kerf_world *world, const kerf_joint_end *end) {
    return pose_multiply(center_pose(world, end->slot), (kerf_pose){end->anchor, end->frame});
}

/* Both bodies wake before the link is there, so that each wakes its own island. */
static uint32_t attach_joint(kerf_dynamics *dynamics, kerf_joint *joint) {
    joint->stage = kerf_joint_free_stage(dynamics, joint);
    kerf_joint_disturb(dynamics, joint);
    uint32_t index = kerf_joint_list_add(dynamics, joint);
    if (!joint->collide) kerf_joint_review_pair(dynamics, joint->a.slot, joint->b.slot);
    return index;
}

static kerf_joint detach_joint(kerf_dynamics *dynamics, uint32_t index) {
    kerf_joint joint = dynamics->joints.items[index];
    kerf_joint_disturb(dynamics, &joint);
    kerf_joint_list_remove(dynamics, index);
    if (!joint.collide) kerf_joint_review_pair(dynamics, joint.a.slot, joint.b.slot);
    return joint;
}

void kerf_joint_install(kerf_world *world, kerf_joint *joint) {
    kerf_directory_add(&world->joints->directory, joint->id, joint->name, attach_joint(&world->dynamics, joint));
}

void kerf_joint_drop(kerf_world *world, uint32_t index, const char *reason) {
    kerf_joint joint = detach_joint(&world->dynamics, index);
    kerf_directory_remove(&world->joints->directory, joint.id, joint.name);
    kerf_shared_release(joint.name);
    if (reason) kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_REMOVED, .body = joint.id, .reason = reason});
}

void kerf_joint_break(kerf_world *world, uint32_t index, const char *reason) {
    kerf_id id = world->dynamics.joints.items[index].id;
    kerf_joint_drop(world, index, NULL);
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_JOINT_BROKEN, .body = id, .reason = reason});
}

static kerf_keyed *in_order_of_id(kerf_dynamics *dynamics, const kerf_indices *joints) {
    kerf_keyed *sorted = KERF_ARENA_NEW(&dynamics->arena, kerf_keyed, joints->count);
    for (size_t i = 0; i < joints->count; i++)
        sorted[i] = (kerf_keyed){dynamics->joints.items[joints->items[i]].id, joints->items[i]};
    kerf_sort(sorted, joints->count, &dynamics->arena);
    return sorted;
}

static void forget(kerf_world *world, uint32_t slot) {
    const kerf_indices *joints = &world->dynamics.bodies.items[slot].joints;
    if (!joints->count) return;
    const kerf_keyed *sorted = in_order_of_id(&world->dynamics, joints);
    for (size_t i = 0, count = joints->count; i < count; i++) kerf_joint_drop(world, sorted[i].index, "body_gone");
}

static void pass_on(kerf_world *world, uint32_t index, const kerf_succession *succession) {
    kerf_joint joint = world->dynamics.joints.items[index];
    kerf_joint_end *end = joint.a.slot == succession->parent ? &joint.a : &joint.b;
    kerf_pose old_center = {succession->center, world->dynamics.bodies.items[succession->parent].rotation};
    kerf_pose place = pose_multiply(old_center, (kerf_pose){end->anchor, end->frame});
    /* A grab holds a body as a whole. */
    uint32_t holder = (joint.type == KERF_JOINT_GRAB ? kerf_succession_heir : kerf_succession_holder)(world, succession,
                                                                                                      place.position);
    if (holder == KERF_NONE) {
        if (joint.type != KERF_JOINT_GRAB) kerf_joint_break(world, index, succession->reason);
        return;
    }
    detach_joint(&world->dynamics, index);
    *end = kerf_joint_end_at(world, holder, place);
    /* The piece weighs less than the whole did. */
    memset(joint.forces, 0, sizeof joint.forces);
    memset(joint.spring_masses, 0, sizeof joint.spring_masses);
    /* It takes back the slot that it has just freed, so the directory holds. */
    attach_joint(&world->dynamics, &joint);
}

static void inherit(kerf_world *world, const kerf_succession *succession) {
    const kerf_indices *joints = &world->dynamics.bodies.items[succession->parent].joints;
    if (!joints->count) return;
    const kerf_keyed *sorted = in_order_of_id(&world->dynamics, joints);
    for (size_t i = 0, count = joints->count; i < count; i++) pass_on(world, sorted[i].index, succession);
}

static bool is_overloaded(const kerf_joint *joint) {
    return (joint->break_force > 0 && vec3_length(joint->force) > joint->break_force) ||
           (joint->break_torque > 0 && vec3_length(joint->torque) > joint->break_torque);
}

void kerf_break_joints(kerf_world *world) {
    kerf_dynamics *dynamics = &world->dynamics;
    kerf_indices *broken = &dynamics->brittle;
    size_t count = 0;
    for (size_t i = 0; i < broken->count; i++)
        if (is_overloaded(&dynamics->joints.items[broken->items[i]])) broken->items[count++] = broken->items[i];
    broken->count = count;
    const kerf_keyed *sorted = in_order_of_id(dynamics, broken);
    for (size_t i = 0; i < count; i++) kerf_joint_break(world, sorted[i].index, "overloaded");
    broken->count = 0;
}

static void start(kerf_world *world) { world->joints = KERF_NEW(struct kerf_joints, 1); }

static void stop(kerf_world *world) {
    for (size_t i = 0; i < world->dynamics.joints.count; i++) kerf_shared_release(world->dynamics.joints.items[i].name);
    kerf_directory_free(&world->joints->directory);
    free(world->joints);
}

static kerf_status check(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    if (!kerf_joint_find(world, def->name)) return KERF_OK;
    return kerf_fail(error, KERF_CONFLICT, "name", "a joint is named \"%s\"", def->name);
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_directory_copy(&to->joints->directory, &from->joints->directory);
}

const kerf_extension kerf_joint_extension = {.start = start,
                                             .stop = stop,
                                             .copy = copy,
                                             .check = check,
                                             .inherit = inherit,
                                             .reshape = inherit,
                                             .forget = forget,
                                             .write = kerf_joints_write,
                                             .read = kerf_joints_read};
