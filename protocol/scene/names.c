#include "scene/names.h"

#include "base/error.h"
#include "scene/target.h"

#include <stdio.h>
#include <string.h>

/* For all suggestions together, so that a long script of strays is still checked quickly. */
enum { MAX_COMPARISONS = 2 * KERF_MAX_BODIES };

typedef struct roll {
    kerf_lookup known;
    KERF_ARRAY(const char *) names;
    size_t comparisons;
} roll;

static bool is_known(const roll *given, const char *name) {
    return kerf_lookup_find(&given->known, kerf_digest_of(name, strlen(name))) != NULL;
}

static void give(roll *given, const char *name) {
    if (!name || is_known(given, name)) return;
    kerf_lookup_add(&given->known, kerf_digest_of(name, strlen(name)), (void *)name);
    kerf_array_push(given->names, name);
}

static void free_roll(roll *given) {
    kerf_lookup_free(&given->known);
    kerf_array_free(given->names);
}

static kerf_status call(roll *given, kerf_target target, const char *noun, const char *place, kerf_error *error) {
    if (!target.name || is_known(given, target.name)) return KERF_OK;
    kerf_suggestion name = {.word = target.name};
    for (size_t i = 0; i < given->names.count && given->comparisons < MAX_COMPARISONS; i++, given->comparisons++)
        kerf_suggestion_consider(&name, given->names.items[i]);
    return kerf_target_refuse(&name, noun, place, error);
}

static kerf_status call_holders(roll *given, kerf_attachment_specs attachments, const char *outer, kerf_error *error) {
    for (size_t i = 0; i < attachments.count; i++) {
        char place[64];
        snprintf(place, sizeof place, "%sattachments[%zu].body", outer, i);
        KERF_TRY(call(given, attachments.items[i].body, "body", place, error));
    }
    return KERF_OK;
}

kerf_status kerf_scene_check_names(const kerf_scene *scene, kerf_error *error) {
    const kerf_scene_spec *spec = &scene->spec;
    for (size_t i = 0; spec->players && i < spec->players->weapon_count; i++) {
        const char *name = spec->players->weapons[i].name;
        kerf_status status = kerf_weapons_check_name(spec->weapons, name, error);
        if (status != KERF_OK && error) snprintf(error->place, sizeof error->place, "players.weapons.%.200s", name);
        KERF_TRY(status);
    }
    roll given = {0};
    kerf_status status = KERF_OK;
    for (size_t i = 0; i < spec->body_count && status == KERF_OK; i++) {
        const kerf_aero_spec *aero = spec->bodies[i].aero;
        if (aero) status = call(&given, aero->controlled_by, "earlier body", "aero.controlled_by", error);
        if (status != KERF_OK) kerf_error_within(error, "bodies[%zu]", i);
        give(&given, spec->bodies[i].def.name);
    }
    for (size_t i = 0; i < spec->joint_count && status == KERF_OK; i++) {
        status = call(&given, spec->joints[i].a, "body", "a", error);
        if (status == KERF_OK) status = call(&given, spec->joints[i].b, "body", "b", error);
        if (status != KERF_OK) kerf_error_within(error, "joints[%zu]", i);
    }
    for (size_t i = 0; i < spec->soft_body_count && status == KERF_OK; i++) {
        status = call_holders(&given, spec->soft_bodies[i].attachments, "", error);
        if (status != KERF_OK) kerf_error_within(error, "soft_bodies[%zu]", i);
    }
    free_roll(&given);
    return status;
}

static kerf_status call_command(roll *given, const kerf_command *command, kerf_error *error) {
    static const char noun[] = "earlier body or joint";
    KERF_TRY(call(given, command->target, noun, "target", error));
    if (command->type == KERF_COMMAND_CUT) return call(given, command->cut.cutter, noun, "cutter", error);
    if (command->type == KERF_COMMAND_CARVE) return call(given, command->carve.cutter, noun, "cutter", error);
    if (command->type == KERF_COMMAND_FIRE) return call(given, command->fire.shooter, noun, "shooter", error);
    if (command->type == KERF_COMMAND_GRAB || command->type == KERF_COMMAND_RELEASE)
        return call(given, command->grab.holder, noun, "holder", error);
    for (size_t i = 0; command->type == KERF_COMMAND_POSE && i < command->pose.def.part_count; i++) {
        char place[64];
        snprintf(place, sizeof place, "parts[%zu].target", i);
        KERF_TRY(call(given, command->pose.parts[i].target, noun, place, error));
    }
    if (command->type == KERF_COMMAND_SET) return call_holders(given, command->set.soft.attachments, "", error);
    if (command->type == KERF_COMMAND_JOIN) give(given, command->passage.player);
    for (size_t i = 0; command->type == KERF_COMMAND_BATCH && i < command->batch.count; i++) {
        if (call_command(given, &command->batch.commands[i], error) == KERF_OK) continue;
        kerf_error_within(error, "commands[%zu]", i);
        return KERF_NOT_FOUND;
    }
    if (command->type != KERF_COMMAND_SPAWN) return KERF_OK;
    if (command->spawn.soft_body) {
        give(given, command->spawn.soft_body->def.name);
        return call_holders(given, command->spawn.soft_body->attachments, "soft_body.", error);
    }

    const kerf_body_spec *body = command->spawn.body;
    const kerf_joint_spec *joint = command->spawn.joint;
    give(given, body ? body->def.name : joint->def.name);
    if (body)
        return body->aero ? call(given, body->aero->controlled_by, noun, "body.aero.controlled_by", error) : KERF_OK;
    KERF_TRY(call(given, joint->a, noun, "joint.a", error));
    return call(given, joint->b, noun, "joint.b", error);
}

void kerf_scene_find_strays(const kerf_scene *scene, void (*warn)(const void *context, const kerf_error *warning),
                            const void *context) {
    const kerf_scene_spec *spec = &scene->spec;
    roll given = {0};
    for (size_t i = 0; i < spec->body_count; i++) give(&given, spec->bodies[i].def.name);
    for (size_t i = 0; i < spec->joint_count; i++) give(&given, spec->joints[i].def.name);
    for (size_t i = 0; i < spec->soft_body_count; i++) give(&given, spec->soft_bodies[i].def.name);
    for (size_t i = 0; i < spec->script_count; i++) {
        uint32_t index = scene->script_order[i].index;
        kerf_error warning;
        if (call_command(&given, &spec->script[index], &warning) == KERF_OK) continue;
        kerf_error_within(&warning, "script[%u]", index);
        warn(context, &warning);
    }
    free_roll(&given);
}
