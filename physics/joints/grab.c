/* A grab is a joint whose first anchor is the goal. One of a soft body only looks so: soft/keeping has those. */
#include "base/error.h"
#include "joints/joints.h"
#include "math/float_mode.h"
#include "soft/keeping/grabs.h"
#include "soft/keeping/keeper.h"

/* Leaves KERF_NONE in `index` if this holder isn't holding the body. */
static kerf_status find_grab(const kerf_world *world, kerf_id body, kerf_id holder, uint32_t slots[2], uint32_t *index,
                             kerf_error *error) {
    slots[0] = *index = KERF_NONE;
    KERF_TRY(kerf_world_find_body(world, body, "target", &slots[1], error));
    if (holder) KERF_TRY(kerf_world_find_body(world, holder, "holder", &slots[0], error));
    const kerf_joint *joints = world->dynamics.joints.items;
    const kerf_indices *held = &world->dynamics.bodies.items[slots[1]].joints;
    for (size_t i = 0; i < held->count; i++) {
        const kerf_joint *joint = &joints[held->items[i]];
        if (joint->type == KERF_JOINT_GRAB && joint->a.slot == slots[0] && joint->b.slot == slots[1])
            *index = held->items[i];
    }
    return KERF_OK;
}

static kerf_status check_numbers(const kerf_grab_def *grab, kerf_error *error) {
    if (grab->point) KERF_TRY(kerf_check_vector(*grab->point, KERF_MAX_COORDINATE, "point", error));
    KERF_TRY(kerf_check_vector(grab->goal, KERF_MAX_COORDINATE, "goal", error));
    return kerf_check_range(grab->max_force, 0, KERF_MAX_JOINT_FORCE, "max_force", error);
}

static kerf_status grab_soft_body(kerf_world *world, const kerf_grab_def *grab, kerf_error *error) {
    if (grab->holder) KERF_TRY(kerf_world_find_body(world, grab->holder, "holder", &(uint32_t){0}, error));
    KERF_TRY(check_numbers(grab, error));
    if (!kerf_soft_grab_by(world, grab->body, grab->holder)) KERF_TRY(kerf_joints_check_room(world, error));
    return kerf_soft_grab_take(world, grab, error);
}

KERF_IN_FLOAT_MODE static kerf_status grab_body(kerf_world *world, const kerf_grab_def *grab, kerf_error *error) {
    if (kerf_soft_entity_with(world, grab->body)) return grab_soft_body(world, grab, error);
    uint32_t slots[2], index;
    KERF_TRY(find_grab(world, grab->body, grab->holder, slots, &index, error));
    const kerf_body *body = &world->dynamics.bodies.items[slots[1]];
    if (body->motion != KERF_DYNAMIC)
        return kerf_fail(error, KERF_INVALID, "target", "only a dynamic body can be grabbed");
    if (slots[0] == slots[1]) return kerf_fail(error, KERF_INVALID, "holder", "a body can't hold itself");
    KERF_TRY(check_numbers(grab, error));
    if (index == KERF_NONE) KERF_TRY(kerf_joints_check_room(world, error));

    kerf_joint fresh = {.type = KERF_JOINT_GRAB, .collide = true, .posture = QUAT_IDENTITY};
    kerf_joint *joint = index == KERF_NONE ? &fresh : &world->dynamics.joints.items[index];
    joint->a = kerf_joint_end_at(world, slots[0], (kerf_pose){grab->goal, QUAT_IDENTITY});
    /* Its frame lies along the principal axes, which its spin is damped about. */
    if (grab->point || joint == &fresh)
        joint->b = kerf_joint_end_at(
            world, slots[1],
            (kerf_pose){grab->point ? *grab->point : body->center, quat_multiply(body->rotation, body->axes)});
    joint->motor.max_force = grab->max_force > 0 ? grab->max_force : KERF_USUAL_PULL / body->inverse_mass;
    if (joint == &fresh) {
        fresh.id = ++world->last_id;
        kerf_joint_install(world, &fresh);
        kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_SPAWNED, .body = fresh.id});
    } else {
        kerf_joint_disturb(&world->dynamics, joint);
    }
    return KERF_OK;
}

kerf_status kerf_body_grab(kerf_world *world, const kerf_grab_def *grab, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, grab_body(world, grab, error));
}

kerf_status kerf_body_release(kerf_world *world, kerf_id body, kerf_id holder, kerf_error *error) {
    const kerf_soft_grab *soft = kerf_soft_grab_by(world, body, holder);
    if (soft) return kerf_joint_remove(world, soft->id, error);
    uint32_t slots[2], index = KERF_NONE;
    if (!kerf_soft_entity_with(world, body)) KERF_TRY(find_grab(world, body, holder, slots, &index, error));
    if (index == KERF_NONE)
        return kerf_fail(error, KERF_NOT_FOUND, "target", "it isn't being held%s", holder ? " by that holder" : "");
    kerf_joint_drop(world, index, "command");
    return KERF_OK;
}
