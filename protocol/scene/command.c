#include "scene/command.h"

#include "base/error.h"
#include "scene/target.h"
#include "world/world.h"

const char *kerf_body_change_given(const kerf_body_change *change) {
    if (change->position) return "position";
    if (change->rotation) return "rotation";
    if (change->velocity) return "velocity";
    return change->angular_velocity ? "angular_velocity" : change->motion ? "motion" : NULL;
}

static kerf_body_spec *spawned_body(const kerf_command *command) {
    return command->type == KERF_COMMAND_SPAWN ? command->spawn.body : NULL;
}

static bool spawns_soft_body(const kerf_command *command) {
    return command->type == KERF_COMMAND_SPAWN && command->spawn.soft_body;
}

static bool is_soft(const kerf_world *world, kerf_id id) {
    return kerf_soft_body_get(world, id, &(kerf_soft_body_state){0});
}

kerf_status kerf_command_prepare(kerf_command *command, const kerf_loader *loader, kerf_document *document,
                                 kerf_error *error) {
    if (command->type == KERF_COMMAND_BATCH) return kerf_batch_prepare(&command->batch, loader, document, error);
    if (command->type == KERF_COMMAND_JOIN || command->type == KERF_COMMAND_LEAVE)
        command->passage.players = loader->players;
    if (command->type == KERF_COMMAND_CARVE) return kerf_carve_spec_prepare(&command->carve, loader, document, error);
    kerf_body_spec *body = spawned_body(command);
    size_t warned = document->warnings.count;
    if (spawns_soft_body(command))
        return kerf_document_within(document, warned,
                                    kerf_soft_spec_prepare(command->spawn.soft_body, loader, document, error), error,
                                    "soft_body");
    if (!body) return KERF_OK;
    return kerf_document_within(document, warned, kerf_body_prepare(body, loader, document, error), error, "body");
}

bool kerf_command_is_slow(const kerf_command *command) {
    if (command->type == KERF_COMMAND_BATCH) return kerf_batch_is_slow(&command->batch);
    if (command->type == KERF_COMMAND_CARVE) return !kerf_shape_is_primitive(&command->carve.shape);
    if (spawns_soft_body(command)) return true;
    const kerf_body_spec *body = spawned_body(command);
    return body && !kerf_shape_is_primitive(&body->shape);
}

static kerf_status apply_spawn(const kerf_command *command, kerf_world *world, kerf_id *id, kerf_error *error) {
    const kerf_body_spec *body = command->spawn.body;
    const kerf_soft_spec *soft = command->spawn.soft_body;
    kerf_status status = body   ? kerf_body_spec_spawn(body, world, id, error)
                         : soft ? kerf_soft_spec_spawn(soft, world, id, error)
                                : kerf_joint_spec_spawn(command->spawn.joint, world, id, error);
    if (status != KERF_OK) kerf_error_within(error, "%s", body ? "body" : soft ? "soft_body" : "joint");
    return status;
}

static kerf_status apply_remove(kerf_world *world, kerf_id target, kerf_error *error) {
    bool joint = kerf_joint_get(world, target, &(kerf_joint_state){0});
    return (joint                    ? kerf_joint_remove
            : is_soft(world, target) ? kerf_soft_body_remove
                                     : kerf_body_remove)(world, target, error);
}

/* The search is slow, so it comes last. */
static bool removes_projectile(kerf_world *world, kerf_target target) {
    return target.id && kerf_projectile_count(world) &&
           kerf_target_entity(world, target, "", &(kerf_id){0}, NULL) != KERF_OK &&
           kerf_projectile_remove(world, target.id, NULL) == KERF_OK;
}

static kerf_status apply_set(const kerf_command *command, kerf_world *world, kerf_id target, kerf_error *error) {
    kerf_joint_state joint;
    bool is_joint = kerf_joint_get(world, target, &joint);
    const char *misfit =
        is_joint ? kerf_body_change_given(&command->set.body) : kerf_joint_controls_given(&command->set.joint);
    bool soft = is_soft(world, target);
    if (!misfit && !soft) misfit = kerf_soft_controls_given(&command->set.soft);
    if (misfit)
        return kerf_fail(error, KERF_INVALID, misfit, "the target is a %s, which has none",
                         is_joint ? "joint"
                         : soft   ? "soft body"
                                  : "body");
    if (soft) return kerf_soft_controls_apply(&command->set.soft, &command->set.body, world, target, error);
    if (is_joint) return kerf_joint_controls_apply(&command->set.joint, world, &joint, error);
    return kerf_body_set(world, target, &command->set.body, error);
}

/* A part that has been cut keeps its id and name for this. */
static kerf_status find_posed_part(const kerf_world *world, kerf_target target, kerf_id *id, kerf_error *error) {
    *id = target.name ? kerf_posed_part_find(world, target.name) : target.id;
    if (*id && !kerf_joint_get(world, *id, &(kerf_joint_state){0})) return KERF_OK;
    return kerf_target_body(world, target, "target", id, error);
}

static kerf_status apply_pose(const kerf_command *command, kerf_world *world, kerf_error *error) {
    kerf_pose_def pose = command->pose.def;
    kerf_posed_part *parts = KERF_NEW(kerf_posed_part, pose.part_count);
    kerf_status status = KERF_OK;
    for (size_t i = 0; i < pose.part_count && status == KERF_OK; i++) {
        parts[i] = command->pose.parts[i].part;
        status = find_posed_part(world, command->pose.parts[i].target, &parts[i].body, error);
        if (status != KERF_OK) kerf_error_within(error, "parts[%zu]", i);
    }
    pose.parts = parts;
    if (status == KERF_OK) status = kerf_world_pose(world, &pose, error);
    free(parts);
    return status;
}

static kerf_status apply_grab(const kerf_command *command, kerf_world *world, kerf_id target, kerf_error *error) {
    kerf_grab_def grab = command->grab.def;
    grab.body = target;
    KERF_TRY(kerf_target_body(world, command->grab.holder, "holder", &grab.holder, error));
    if (command->type == KERF_COMMAND_RELEASE) return kerf_body_release(world, target, grab.holder, error);
    return kerf_body_grab(world, &grab, error);
}

kerf_status kerf_command_apply(const kerf_command *command, kerf_world *world, kerf_id *id, kerf_error *error) {
    *id = 0;
    if (command->type == KERF_COMMAND_CUT) return kerf_cut_spec_apply(&command->cut, command->target, world, error);
    if (command->type == KERF_COMMAND_CARVE)
        return kerf_carve_spec_apply(&command->carve, command->target, world, error);
    if (command->type == KERF_COMMAND_FIRE)
        return kerf_fire_spec_apply(&command->fire, command->target, world, id, error);
    if (command->type == KERF_COMMAND_REMOVE && removes_projectile(world, command->target)) return KERF_OK;
    kerf_id target;
    bool joints_too = command->type == KERF_COMMAND_REMOVE || command->type == KERF_COMMAND_SET;
    bool soft_too = command->type == KERF_COMMAND_IMPULSE || command->type == KERF_COMMAND_GRAB ||
                    command->type == KERF_COMMAND_RELEASE;
    KERF_TRY((joints_too ? kerf_target_entity
              : soft_too ? kerf_target_any_body
                         : kerf_target_body)(world, command->target, "target", &target, error));
    switch (command->type) {
    case KERF_COMMAND_SPAWN: return apply_spawn(command, world, id, error);
    case KERF_COMMAND_REMOVE: return apply_remove(world, target, error);
    case KERF_COMMAND_SET: return apply_set(command, world, target, error);
    case KERF_COMMAND_IMPULSE:
        return (is_soft(world, target) ? kerf_soft_body_impulse : kerf_body_impulse)(
            world, target, command->impulse.amount, command->impulse.point, error);
    case KERF_COMMAND_EXPLODE:
        return kerf_world_explode(world, command->explode.position, &command->explode.blast, error);
    case KERF_COMMAND_FIRE:
    case KERF_COMMAND_CUT:
    case KERF_COMMAND_CARVE: return KERF_OK; /* they find their own targets, above */
    case KERF_COMMAND_MOVE: return kerf_character_move(world, target, &command->move, error);
    case KERF_COMMAND_DRIVE: return kerf_body_drive(world, target, &command->drive, error);
    case KERF_COMMAND_SET_WIND: return kerf_world_set_wind(world, command->wind, error);
    case KERF_COMMAND_SET_TIME_SCALE: return kerf_world_set_time_scale(world, command->time_scale, error);
    case KERF_COMMAND_POSE: return apply_pose(command, world, error);
    case KERF_COMMAND_BATCH: return kerf_batch_apply(&command->batch, world, error);
    case KERF_COMMAND_MESSAGE:
        kerf_world_raise(
            world,
            (kerf_event){.type = KERF_EVENT_MESSAGE, .part = command->message.from, .kind = command->message.data});
        return KERF_OK;
    case KERF_COMMAND_JOIN: return kerf_join_apply(&command->passage, world, id, error);
    case KERF_COMMAND_LEAVE: return kerf_leave_apply(&command->passage, world, error);
    case KERF_COMMAND_ADD_WEAPON: return kerf_weapon_spec_add(command->weapon.spec, command->weapon.name, world, error);
    case KERF_COMMAND_GRAB:
    case KERF_COMMAND_RELEASE: break;
    }
    return apply_grab(command, world, target, error);
}
