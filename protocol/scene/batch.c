/* A batch is applied behind a checkpoint, to roll back to if one of its commands fails. That costs time for every body
 * in the world, so it is left out where all are sure to succeed. */
#include "base/error.h"
#include "scene/command.h"
#include "scene/lookup.h"

kerf_status kerf_batch_check(const kerf_batch *batch, kerf_error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        const kerf_command *command = &batch->commands[i];
        if (command->type != KERF_COMMAND_BATCH && !command->tick) continue;
        if (command->tick)
            kerf_error_set(error, KERF_INVALID, "tick", "must be left out: the batch's own counts for all");
        else
            kerf_error_set(error, KERF_INVALID, "type", "a batch can't hold another");
        kerf_error_within(error, "commands[%zu]", i);
        return KERF_INVALID;
    }
    return KERF_OK;
}

kerf_status kerf_batch_prepare(kerf_batch *batch, const kerf_loader *loader, kerf_document *document,
                               kerf_error *error) {
    batch->ids = KERF_ARENA_ZEROED(&document->arena, uint64_t, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        size_t warned = document->warnings.count;
        kerf_status status = kerf_command_prepare(&batch->commands[i], loader, document, error);
        KERF_TRY(kerf_document_within(document, warned, status, error, "commands[%zu]", i));
    }
    return KERF_OK;
}

bool kerf_batch_is_slow(const kerf_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        if (kerf_command_is_slow(&batch->commands[i])) return true;
    return false;
}

/* ---- Telling in advance. A command that is not named here is never sure ---- */

typedef struct forecast {
    const kerf_world *world;
    kerf_world *nursery; /* an empty world, where the bodies to be spawned are tried; or NULL */
    kerf_lookup removed;
} forecast;

static kerf_digest key_of(kerf_id id) { return kerf_digest_of(&id, sizeof id); }

static bool find_body(const forecast *ahead, kerf_target target, kerf_body_state *body) {
    kerf_id id = target.name ? kerf_body_find(ahead->world, target.name) : target.id;
    return kerf_body_get(ahead->world, id, body) && !kerf_lookup_find(&ahead->removed, key_of(id));
}

static bool spawn_is_sure(forecast *ahead, const kerf_body_spec *body) {
    if (!body || body->aero || kerf_body_find(ahead->world, body->def.name)) return false;
    kerf_world_def settings = kerf_world_settings(ahead->world);
    if (!ahead->nursery && kerf_world_create(&settings, (kerf_execution){0}, &ahead->nursery, NULL) != KERF_OK)
        return false;
    return kerf_body_spec_spawn(body, ahead->nursery, NULL, NULL) == KERF_OK &&
           kerf_body_count(ahead->world) + kerf_body_count(ahead->nursery) <= KERF_MAX_BODIES;
}

static bool set_is_sure(const kerf_command *command, const kerf_body_state *body) {
    const kerf_body_change *change = &command->set.body;
    if (change->motion || kerf_joint_controls_given(&command->set.joint) ||
        kerf_soft_controls_given(&command->set.soft))
        return false;
    return body->motion != KERF_STATIC || (!change->velocity && !change->angular_velocity);
}

static bool is_sure(forecast *ahead, const kerf_command *command) {
    kerf_command_type type = command->type;
    if (type == KERF_COMMAND_MESSAGE || type == KERF_COMMAND_SET_WIND) return true;
    if (type == KERF_COMMAND_SPAWN) return spawn_is_sure(ahead, command->spawn.body);
    kerf_body_state body;
    if (!find_body(ahead, command->target, &body)) return false;
    switch (type) {
    case KERF_COMMAND_REMOVE: kerf_lookup_add(&ahead->removed, key_of(body.id), ahead); return true;
    case KERF_COMMAND_SET: return set_is_sure(command, &body);
    case KERF_COMMAND_IMPULSE: return body.motion == KERF_DYNAMIC;
    case KERF_COMMAND_MOVE: return kerf_character_get(ahead->world, body.id, &(kerf_character_state){0});
    case KERF_COMMAND_DRIVE: return kerf_body_controls(ahead->world, body.id, &(kerf_drive_input){0});
    default: return false;
    }
}

static bool all_are_sure(const kerf_batch *batch, const kerf_world *world) {
    forecast ahead = {.world = world};
    size_t sure = 0;
    while (sure < batch->count && is_sure(&ahead, &batch->commands[sure])) sure++;
    kerf_world_destroy(ahead.nursery);
    kerf_lookup_free(&ahead.removed);
    return sure == batch->count;
}

/* ---- Applying ---- */

static kerf_status apply_each(const kerf_batch *batch, kerf_world *world, kerf_error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        kerf_status status = kerf_command_apply(&batch->commands[i], world, &batch->ids[i], error);
        if (status == KERF_OK) continue;
        kerf_error_within(error, "commands[%zu]", i);
        return status;
    }
    return KERF_OK;
}

kerf_status kerf_batch_apply(const kerf_batch *batch, kerf_world *world, kerf_error *error) {
    if (batch->count <= 1 || all_are_sure(batch, world)) return apply_each(batch, world, error);
    kerf_checkpoint *before = kerf_checkpoint_create();
    kerf_checkpoint_take(before, world);
    kerf_status status = apply_each(batch, world, error);
    if (status != KERF_OK) kerf_world_roll_back(world, before);
    kerf_checkpoint_destroy(before);
    return status;
}
