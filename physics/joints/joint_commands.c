/* Making, changing, reading and removing joints. */
#include "base/error.h"
#include "base/memory.h"
#include "base/shared.h"
#include "joints/joints.h"
#include "kerf/soft.h"
#include "math/float_mode.h"
#include "soft/keeping/grabs.h"

#include <float.h>
#include <inttypes.h>

#define MAX_DAMPING_RATIO 1e6

kerf_joint_def kerf_joint_def_default(void) {
    return (kerf_joint_def){.axis = {1, 0, 0}, .suspension = {0, 1, 0}, .cut_radius = 0.05};
}

static kerf_status check_spring(const kerf_spring *spring, kerf_error *error) {
    KERF_TRY(kerf_check_range(spring->frequency, 0, KERF_MAX_FREQUENCY, "spring.frequency", error));
    KERF_TRY(kerf_check_range(spring->damping_ratio, 0, MAX_DAMPING_RATIO, "spring.damping_ratio", error));
    KERF_TRY(kerf_check_range(spring->stiffness, 0, KERF_MAX_JOINT_FORCE, "spring.stiffness", error));
    KERF_TRY(kerf_check_range(spring->damping, 0, KERF_MAX_JOINT_FORCE, "spring.damping", error));
    KERF_TRY(kerf_check_range(spring->target, -KERF_MAX_COORDINATE, KERF_MAX_COORDINATE, "spring.target", error));
    KERF_TRY(kerf_check_range(spring->max_force, 0, KERF_MAX_JOINT_FORCE, "spring.max_force", error));
    if (spring->frequency == 0 || spring->stiffness == 0) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "spring", "give a frequency or a stiffness, not both");
}

static kerf_status check_limits(const kerf_joint *joint, kerf_error *error) {
    double most = joint->type == KERF_JOINT_BALL ? KERF_PI + 1e-3 : KERF_MAX_COORDINATE;
    KERF_TRY(kerf_check_range(joint->cone, 0, KERF_PI + 1e-3, "cone", error));
    KERF_TRY(kerf_check_range(joint->low, joint->type == KERF_JOINT_DISTANCE ? 0 : -most, most, "limits", error));
    KERF_TRY(kerf_check_range(joint->high, -most, most, "limits", error));
    if (joint->low <= joint->high) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "limits", "the low one, %g, is above the high one, %g", joint->low,
                     joint->high);
}

static kerf_status check_fits_type(const kerf_joint *joint, kerf_error *error) {
    if (joint->cone != 0 && joint->type != KERF_JOINT_BALL)
        return kerf_fail(error, KERF_INVALID, "cone", "only a ball joint has one");
    if (joint->steer != 0 && joint->type != KERF_JOINT_WHEEL)
        return kerf_fail(error, KERF_INVALID, "steer", "only a wheel joint is steered");
    const char *control = joint->limited                     ? "limits"
                          : joint->motor.max_force > 0       ? "motor"
                          : kerf_spring_acts(&joint->spring) ? "spring"
                                                             : NULL;
    if (control && joint->type == KERF_JOINT_FIXED)
        return kerf_fail(error, KERF_INVALID, control, "a fixed joint has nothing that moves");
    return KERF_OK;
}

kerf_status kerf_joint_check(const kerf_joint *joint, kerf_error *error) {
    KERF_TRY(check_limits(joint, error));
    KERF_TRY(check_spring(&joint->spring, error));
    KERF_TRY(kerf_check_range(joint->steer, -2 * KERF_PI, 2 * KERF_PI, "steer", error));
    KERF_TRY(kerf_check_range(joint->motor.speed, -KERF_MAX_SPEED, KERF_MAX_SPEED, "motor.speed", error));
    KERF_TRY(kerf_check_range(joint->motor.max_force, 0, KERF_MAX_JOINT_FORCE, "motor.max_force", error));
    KERF_TRY(kerf_check_range(joint->break_force, 0, KERF_MAX_JOINT_FORCE, "break_force", error));
    KERF_TRY(kerf_check_range(joint->break_torque, 0, KERF_MAX_JOINT_FORCE, "break_torque", error));
    KERF_TRY(kerf_check_range(joint->hardness, 0, DBL_MAX, "hardness", error));
    KERF_TRY(kerf_check_range(joint->cut_radius, 0, KERF_MAX_CUT_MARGIN, "cut_radius", error));
    return check_fits_type(joint, error);
}

static kerf_status find_bodies(const kerf_world *world, const kerf_joint_def *def, uint32_t slots[2],
                               kerf_error *error) {
    slots[0] = KERF_NONE;
    if (def->a) KERF_TRY(kerf_world_find_body(world, def->a, "a", &slots[0], error));
    KERF_TRY(kerf_world_find_body(world, def->b, "b", &slots[1], error));
    if (slots[0] == slots[1]) return kerf_fail(error, KERF_INVALID, "b", "a body can't be joined to itself");
    return KERF_OK;
}

static kerf_status check_name(const kerf_world *world, const char *name, kerf_error *error) {
    KERF_TRY(kerf_check_text(name, KERF_MAX_NAME_BYTES, "name", error));
    if (name && !name[0]) return kerf_fail(error, KERF_INVALID, "name", "must not be empty");
    if (!kerf_body_find(world, name) && !kerf_joint_find(world, name) && !kerf_soft_body_find(world, name))
        return KERF_OK;
    return kerf_fail(error, KERF_CONFLICT, "name", "another body or joint is named \"%s\"", name);
}

/* The shortest turn from x to a unit axis. */
static kerf_quat frame_along(kerf_vec3 axis) {
    return axis.x < -1 + 1e-12 ? (kerf_quat){0, 1, 0, 0} : quat_normalize((kerf_quat){0, -axis.z, axis.y, 1 + axis.x});
}

static kerf_status place_ends(const kerf_world *world, const kerf_joint_def *def, kerf_joint *joint,
                              kerf_error *error) {
    uint32_t slots[2];
    kerf_vec3 axis = def->axis, suspension = def->suspension;
    kerf_vec3 anchor_b = def->type == KERF_JOINT_DISTANCE ? def->anchor_b : def->anchor;
    KERF_TRY(find_bodies(world, def, slots, error));
    KERF_TRY(kerf_check_vector(def->anchor, KERF_MAX_COORDINATE, "anchor", error));
    KERF_TRY(kerf_check_vector(anchor_b, KERF_MAX_COORDINATE, "anchor_b", error));
    KERF_TRY(kerf_check_direction(&axis, "axis", error));
    kerf_quat frame = frame_along(axis);
    joint->a = kerf_joint_end_at(world, slots[0], (kerf_pose){def->anchor, frame});
    joint->b = kerf_joint_end_at(world, slots[1], (kerf_pose){anchor_b, frame});
    joint->coordinate = joint->length = vec3_distance(def->anchor, anchor_b);
    joint->suspension = vec3(0, 1, 0);
    if (def->type != KERF_JOINT_WHEEL) return KERF_OK;

    KERF_TRY(kerf_check_direction(&suspension, "suspension", error));
    if (fabs(vec3_dot(suspension, axis)) > 0.999)
        return kerf_fail(error, KERF_INVALID, "suspension", "must not lie along the axle, which is `axis`");
    joint->suspension = quat_unrotate(frame, suspension);
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status spawn(kerf_world *world, const kerf_joint_def *def, kerf_id *id,
                                            kerf_error *error) {
    if ((unsigned)def->type > KERF_JOINT_WHEEL)
        return kerf_fail(error, KERF_INVALID, "type", "is not a joint that can be spawned");
    KERF_TRY(kerf_joints_check_room(world, error));
    kerf_joint joint = {.type = def->type,
                        .limited = def->limited,
                        .collide = def->collide,
                        .low = def->limited ? def->low : 0,
                        .high = def->limited ? def->high : 0,
                        .cone = def->cone,
                        .steer = def->steer,
                        .posture = QUAT_IDENTITY,
                        .motor = def->motor,
                        .spring = def->spring,
                        .break_force = def->break_force,
                        .break_torque = def->break_torque,
                        .hardness = def->hardness,
                        .cut_radius = def->cut_radius};
    KERF_TRY(place_ends(world, def, &joint, error));
    KERF_TRY(kerf_joint_check(&joint, error));
    KERF_TRY(check_name(world, def->name, error));
    joint.name = kerf_shared_text(def->name);
    joint.id = ++world->last_id;
    kerf_joint_install(world, &joint);
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_SPAWNED, .body = joint.id});
    if (id) *id = joint.id;
    return KERF_OK;
}

kerf_status kerf_joint_spawn(kerf_world *world, const kerf_joint_def *def, kerf_id *id, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, spawn(world, def, id, error));
}

kerf_status kerf_joints_check_room(const kerf_world *world, kerf_error *error) {
    if (kerf_joint_count(world) < KERF_MAX_JOINTS) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "", "a world holds at most %d joints", KERF_MAX_JOINTS);
}

static kerf_status find_index(const kerf_world *world, kerf_id id, uint32_t *index, kerf_error *error) {
    *index = kerf_directory_slot(&world->joints->directory, id);
    return *index != KERF_NONE
               ? KERF_OK
               : kerf_fail(error, KERF_NOT_FOUND, "target", "there is no joint with the id %" PRIu64, id);
}

kerf_status kerf_joint_remove(kerf_world *world, kerf_id id, kerf_error *error) {
    kerf_soft_grab *soft = kerf_soft_grab_with(world, id);
    if (soft) {
        kerf_soft_grab_drop(world, soft, "command");
        return KERF_OK;
    }
    uint32_t index;
    KERF_TRY(find_index(world, id, &index, error));
    kerf_joint_drop(world, index, "command");
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status set(kerf_world *world, kerf_id id, const kerf_joint_change *change,
                                          kerf_error *error) {
    uint32_t index = KERF_NONE;
    if (!kerf_soft_grab_with(world, id)) KERF_TRY(find_index(world, id, &index, error));
    if (index == KERF_NONE || world->dynamics.joints.items[index].type == KERF_JOINT_GRAB)
        return kerf_fail(error, KERF_INVALID, "target", "a grab is changed by grabbing again");
    kerf_joint changed = world->dynamics.joints.items[index];
    if (change->motor) changed.motor = *change->motor;
    if (change->spring) changed.spring = *change->spring;
    if (change->spring) changed.posture = QUAT_IDENTITY;
    if (change->steer) changed.steer = *change->steer;
    if (change->limits) {
        changed.limited = true;
        changed.low = change->limits[0];
        changed.high = change->limits[1];
    }
    KERF_TRY(kerf_joint_check(&changed, error));
    world->dynamics.joints.items[index] = changed;
    kerf_joint_disturb(&world->dynamics, &changed);
    return KERF_OK;
}

kerf_status kerf_joint_set(kerf_world *world, kerf_id id, const kerf_joint_change *change, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, set(world, id, change, error));
}

KERF_IN_FLOAT_MODE static bool describe(const kerf_world *world, uint32_t index, kerf_joint_state *state) {
    if (index == KERF_NONE) return false;
    const kerf_joint *joint = &world->dynamics.joints.items[index];
    const kerf_body *bodies = world->dynamics.bodies.items;
    kerf_pose a = kerf_joint_end_place(world, &joint->a), b = kerf_joint_end_place(world, &joint->b);
    *state = (kerf_joint_state){.id = joint->id,
                                .name = joint->name,
                                .type = joint->type,
                                .a = joint->a.slot == KERF_NONE ? 0 : bodies[joint->a.slot].id,
                                .b = bodies[joint->b.slot].id,
                                .anchor_a = a.position,
                                .anchor_b = b.position,
                                .coordinate = joint->coordinate,
                                .motor = joint->motor,
                                .spring = joint->spring,
                                .force = joint->force,
                                .torque = joint->torque};
    /* The step works a ball's twist out only if something depends on it. */
    if (joint->type == KERF_JOINT_BALL) state->coordinate = kerf_twist_angle(pose_relative(a, b).rotation);
    return true;
}

kerf_id kerf_joint_find(const kerf_world *world, const char *name) {
    return kerf_directory_id(&world->joints->directory, name);
}

KERF_IN_FLOAT_MODE static bool describe_soft(const kerf_world *world, const kerf_soft_grab *grab,
                                             kerf_joint_state *state) {
    *state = kerf_soft_grab_state(world, grab);
    return true;
}

size_t kerf_joint_count(const kerf_world *world) { return world->joints->directory.count + world->softs->grabs.count; }

bool kerf_joint_get(const kerf_world *world, kerf_id id, kerf_joint_state *state) {
    uint32_t index = kerf_directory_slot(&world->joints->directory, id);
    const kerf_soft_grab *soft = index == KERF_NONE ? kerf_soft_grab_with(world, id) : NULL;
    KERF_RETURN_IN_FLOAT_MODE(bool, soft ? describe_soft(world, soft, state) : describe(world, index, state));
}

/* Merges two lists. The cursor's digits are the places in each. */
bool kerf_joint_next(const kerf_world *world, size_t *cursor, kerf_joint_state *state) {
    size_t base = world->softs->grabs.count + 1, listed = *cursor / base, grabbed = *cursor % base;
    uint32_t index = kerf_directory_next(&world->joints->directory, &listed);
    const kerf_soft_grab *soft = grabbed + 1 < base ? &world->softs->grabs.items[grabbed] : NULL;
    if (soft && index != KERF_NONE && world->dynamics.joints.items[index].id < soft->id) soft = NULL;
    *cursor = soft ? *cursor + 1 : listed * base + grabbed;
    KERF_RETURN_IN_FLOAT_MODE(bool, soft ? describe_soft(world, soft, state) : describe(world, index, state));
}
