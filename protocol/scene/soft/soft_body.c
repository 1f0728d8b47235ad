/* Spawns and changes soft bodies, once the rigid bodies that they name are found. */
#include "scene/soft/soft_body.h"

#include "base/error.h"
#include "scene/target.h"

static const uint32_t *indices_of(kerf_number_list list, kerf_arena *arena) {
    uint32_t *indices = KERF_ARENA_NEW(arena, uint32_t, list.count);
    for (size_t i = 0; i < list.count; i++) indices[i] = (uint32_t)list.items[i];
    return indices;
}

static kerf_selection selection_of(const kerf_selection_spec *spec, kerf_arena *arena) {
    return (kerf_selection){indices_of(spec->particles, arena), spec->particles.count, spec->center, spec->size};
}

static kerf_status find_attachments(kerf_attachment_specs specs, const kerf_world *world, kerf_arena *arena,
                                    const kerf_attachment_def **found, kerf_error *error) {
    kerf_attachment_def *defs = KERF_ARENA_NEW(arena, kerf_attachment_def, specs.count);
    *found = defs;
    for (size_t i = 0; i < specs.count; i++) {
        defs[i].selection = selection_of(&specs.items[i].selection, arena);
        kerf_status status = kerf_target_body(world, specs.items[i].body, "body", &defs[i].body, error);
        if (status == KERF_OK) continue;
        kerf_error_within(error, "attachments[%zu]", i);
        return status;
    }
    return KERF_OK;
}

kerf_status kerf_soft_spec_spawn(const kerf_soft_spec *spec, kerf_world *world, kerf_id *id, kerf_error *error) {
    kerf_arena arena = {0};
    kerf_soft_body_def def = spec->def;
    def.pins = indices_of(spec->pins, &arena);
    def.pin_count = spec->pins.count;
    def.attachment_count = spec->attachments.count;
    kerf_status status = find_attachments(spec->attachments, world, &arena, &def.attachments, error);
    if (status == KERF_OK) status = kerf_soft_body_spawn(world, &def, id, error);
    kerf_arena_free(&arena);
    return status;
}

const char *kerf_soft_controls_given(const kerf_soft_controls *controls) {
    if (controls->release) return "release";
    if (controls->attachments.count) return "attachments";
    return controls->pressure ? "pressure" : controls->selection ? "selection" : NULL;
}

kerf_status kerf_soft_controls_apply(const kerf_soft_controls *controls, const kerf_body_change *motion,
                                     kerf_world *world, kerf_id id, kerf_error *error) {
    const char *misfit = motion->rotation ? "rotation" : motion->angular_velocity ? "angular_velocity" : "motion";
    if (motion->rotation || motion->angular_velocity || motion->motion)
        return kerf_fail(error, KERF_INVALID, misfit, "the target is a soft body, which has none");
    kerf_arena arena = {0};
    kerf_selection selection = controls->selection ? selection_of(controls->selection, &arena) : (kerf_selection){0};
    kerf_soft_body_change change = {.selection = controls->selection ? &selection : NULL,
                                    .position = motion->position,
                                    .velocity = motion->velocity,
                                    .release = controls->release,
                                    .attachment_count = controls->attachments.count,
                                    .pressure = controls->pressure};
    kerf_status status = find_attachments(controls->attachments, world, &arena, &change.attachments, error);
    if (status == KERF_OK) status = kerf_soft_body_set(world, id, &change, error);
    kerf_arena_free(&arena);
    return status;
}
