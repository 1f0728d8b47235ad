#include "scene/command.h"

#include "base/error.h"

#include <inttypes.h>

static kerf_status within_body(kerf_status status, kerf_error *error) {
    if (status != KERF_OK) kerf_error_within(error, "body");
    return status;
}

kerf_status kerf_command_prepare(const kerf_command *command, const kerf_loader *loader, kerf_document *document,
                                 kerf_error *error) {
    if (command->type != KERF_COMMAND_SPAWN) return KERF_OK;
    return within_body(kerf_body_prepare(command->body, loader, document, error), error);
}

bool kerf_command_is_slow(const kerf_command *command) {
    return command->type == KERF_COMMAND_SPAWN && !kerf_shape_is_primitive(&command->body->shape);
}

/* A command with no target gives 0. */
static kerf_status find_target(const kerf_world *world, kerf_target target, kerf_id *id, kerf_error *error) {
    *id = target.name ? kerf_body_find(world, target.name) : target.id;
    if (target.name && !*id) return kerf_fail(error, KERF_NOT_FOUND, "target", "no body is named \"%s\"", target.name);
    if (*id && !kerf_body_get(world, *id, &(kerf_body_state){0}))
        return kerf_fail(error, KERF_NOT_FOUND, "target", "no body has the id %" PRIu64, *id);
    return KERF_OK;
}

kerf_status kerf_command_apply(const kerf_command *command, kerf_world *world, kerf_id *id, kerf_error *error) {
    *id = 0;
    kerf_id target;
    KERF_TRY(find_target(world, command->target, &target, error));
    switch (command->type) {
    case KERF_COMMAND_SPAWN: return within_body(kerf_body_spawn(world, &command->body->def, id, error), error);
    case KERF_COMMAND_REMOVE: return kerf_body_remove(world, target, error);
    case KERF_COMMAND_SET: return kerf_body_set(world, target, &command->change, error);
    case KERF_COMMAND_IMPULSE:
        return kerf_body_impulse(world, target, command->impulse.amount, command->impulse.point, error);
    case KERF_COMMAND_CUT: break;
    }
    kerf_cut_def cut = command->cut;
    cut.target = target;
    return kerf_world_cut(world, &cut, error);
}
