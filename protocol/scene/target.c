#include "scene/target.h"

#include "base/error.h"
#include "kerf/joint.h"
#include "kerf/soft.h"

#include <inttypes.h>

kerf_status kerf_target_refuse(const kerf_suggestion *name, const char *noun, const char *place, kerf_error *error) {
    const char *likely = kerf_suggestion_likely(name);
    if (!likely) return kerf_fail(error, KERF_NOT_FOUND, place, "no %s is named \"%s\"", noun, name->word);
    return kerf_fail(error, KERF_NOT_FOUND, place, "no %s is named \"%.200s\"; did you mean \"%.200s\"?", noun,
                     name->word, likely);
}

static kerf_status refuse(const kerf_world *world, kerf_target target, bool joints, const char *place,
                          kerf_error *error) {
    const char *noun = joints && kerf_joint_count(world) ? "body or joint" : "body";
    if (!target.name) return kerf_fail(error, KERF_NOT_FOUND, place, "no %s has the id %" PRIu64, noun, target.id);
    kerf_suggestion name = {.word = target.name};
    kerf_body_state body;
    for (size_t cursor = 0, left = KERF_MAX_SUGGESTED_ENTITIES; left && kerf_body_next(world, &cursor, &body); left--)
        if (body.name) kerf_suggestion_consider(&name, body.name);
    kerf_soft_body_state soft;
    for (size_t cursor = 0, left = KERF_MAX_SUGGESTED_ENTITIES; left && kerf_soft_body_next(world, &cursor, &soft);
         left--)
        if (soft.name) kerf_suggestion_consider(&name, soft.name);
    kerf_joint_state joint;
    for (size_t cursor = 0, left = joints ? KERF_MAX_SUGGESTED_ENTITIES : 0;
         left && kerf_joint_next(world, &cursor, &joint); left--)
        if (joint.name) kerf_suggestion_consider(&name, joint.name);
    return kerf_target_refuse(&name, noun, place, error);
}

static kerf_status find(const kerf_world *world, kerf_target target, bool joints, const char *place, kerf_id *id,
                        kerf_error *error) {
    *id = target.name ? kerf_body_find(world, target.name) : target.id;
    if (*id ? kerf_body_get(world, *id, &(kerf_body_state){0}) : !target.name) return KERF_OK;
    if (target.name) *id = kerf_soft_body_find(world, target.name);
    if (kerf_soft_body_get(world, *id, &(kerf_soft_body_state){0})) return KERF_OK;
    if (target.name) *id = kerf_joint_find(world, target.name);
    if (!*id || !kerf_joint_get(world, *id, &(kerf_joint_state){0})) return refuse(world, target, joints, place, error);
    return joints ? KERF_OK : kerf_fail(error, KERF_INVALID, place, "must be a body, not a joint");
}

kerf_status kerf_target_body(const kerf_world *world, kerf_target target, const char *place, kerf_id *id,
                             kerf_error *error) {
    KERF_TRY(find(world, target, false, place, id, error));
    if (!kerf_soft_body_get(world, *id, &(kerf_soft_body_state){0})) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, place, "must be a rigid body, not a soft one");
}

kerf_status kerf_target_any_body(const kerf_world *world, kerf_target target, const char *place, kerf_id *id,
                                 kerf_error *error) {
    return find(world, target, false, place, id, error);
}

kerf_status kerf_target_entity(const kerf_world *world, kerf_target target, const char *place, kerf_id *id,
                               kerf_error *error) {
    return find(world, target, true, place, id, error);
}
