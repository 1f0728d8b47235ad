/* Pins and attachments. */
#include "base/error.h"
#include "base/memory.h"
#include "soft/keeping/grabs.h"
#include "soft/keeping/keeper.h"

#include <string.h>

/* Of a body's size. A particle on a box's side is inside it, however its position was rounded. */
#define ROUNDING 1e-6

static size_t select_inside(const kerf_soft_body *body, kerf_bounds box, bool *chosen) {
    double reach = 0;
    for (size_t i = 0; i < body->particles.count; i++)
        reach = real_max(reach, vec3_largest(vec3_abs(vec3_widen(body->particles.items[i].position))));
    box = bounds_grown(box, ROUNDING * reach);
    size_t count = 0;
    for (uint32_t i = 0; i < body->particles.count; i++) {
        kerf_vec3 place = kerf_particle_place(body, i);
        count += chosen[i] = bounds_overlap(box, (kerf_bounds){place, place});
    }
    return count;
}

kerf_status kerf_soft_choose(const kerf_soft_body *body, const uint32_t *particles, size_t count, const char *place,
                             bool *chosen, kerf_error *error) {
    if (count && !particles) return kerf_fail(error, KERF_INVALID, place, "is missing");
    for (size_t i = 0; i < count; i++) {
        if (particles[i] >= body->particles.count) {
            kerf_error_set(error, KERF_INVALID, "", "names particle %u, but the particles are 0 to %zu", particles[i],
                           body->particles.count - 1);
            kerf_error_within(error, "%s[%zu]", place, i);
            return KERF_INVALID;
        }
        chosen[particles[i]] = true;
    }
    return KERF_OK;
}

kerf_status kerf_soft_select(const kerf_soft_body *body, const kerf_selection *selection, bool *chosen,
                             kerf_error *error) {
    KERF_TRY(kerf_check_vector(selection->center, KERF_MAX_COORDINATE, "center", error));
    for (int axis = 0; axis < 3; axis++)
        KERF_TRY(kerf_check_range(vec3_at(selection->size, axis), 0, KERF_MAX_COORDINATE, "size", error));
    memset(chosen, 0, body->particles.count * sizeof *chosen);
    bool boxed = !vec3_is_zero(selection->size);
    size_t inside =
        boxed ? select_inside(body, bounds_around(selection->center, vec3_scale(selection->size, 0.5)), chosen) : 0;
    KERF_TRY(kerf_soft_choose(body, selection->particles, selection->particle_count, "particles", chosen, error));
    if (inside || selection->particle_count) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "", "%s",
                     boxed ? "no particle lies in this box" : "needs particles, or a box");
}

static kerf_hold hold_at(const kerf_world *world, const kerf_soft_body *body, uint32_t particle, uint32_t slot) {
    if (slot == KERF_NONE) return (kerf_hold){.particle = particle};
    const kerf_body *holder = &world->dynamics.bodies.items[slot];
    return (kerf_hold){particle, holder->id, pose_unapply(kerf_body_pose(holder), kerf_particle_place(body, particle))};
}

void kerf_soft_hold(const kerf_world *world, kerf_soft_body *body, const bool *chosen, kerf_id holder) {
    uint32_t slot = kerf_directory_slot(&world->directory, holder);
    kerf_hold *old = body->holds.items;
    size_t next = 0, old_count = body->holds.count;
    memset(&body->holds, 0, sizeof body->holds);
    for (uint32_t i = 0; i < body->particles.count; i++) {
        const kerf_hold *before = next < old_count && old[next].particle == i ? &old[next++] : NULL;
        if (chosen[i] && !holder) body->particles.items[i].velocity = (vec3f){0};
        if (chosen[i])
            kerf_array_push(body->holds, hold_at(world, body, i, slot));
        else if (before)
            kerf_array_push(body->holds, *before);
    }
    free(old);
}

kerf_status kerf_soft_attach(const kerf_world *world, kerf_soft_body *body, const kerf_attachment_def *attachments,
                             size_t count, kerf_error *error) {
    if (count > KERF_MAX_ATTACHMENTS)
        return kerf_fail(error, KERF_TOO_LARGE, "attachments", "the limit is %d", KERF_MAX_ATTACHMENTS);
    if (count && !attachments) return kerf_fail(error, KERF_INVALID, "attachments", "is missing");
    bool *chosen = KERF_NEW(bool, body->particles.count);
    kerf_status status = KERF_OK;
    for (size_t i = 0; i < count && status == KERF_OK; i++) {
        uint32_t slot;
        if (attachments[i].body) status = kerf_world_find_body(world, attachments[i].body, "body", &slot, error);
        if (status == KERF_OK) status = kerf_soft_select(body, &attachments[i].selection, chosen, error);
        if (status == KERF_OK)
            kerf_soft_hold(world, body, chosen, attachments[i].body);
        else
            kerf_error_within(error, "attachments[%zu]", i);
    }
    free(chosen);
    return status;
}

/* With no succession, or no heir, the holds on the body end. */
static void move_holds(kerf_world *world, uint32_t slot, const kerf_succession *succession) {
    const kerf_body *bodies = world->dynamics.bodies.items, *parent = &bodies[slot];
    for (size_t i = 0; i < world->softs->bodies.count; i++) {
        kerf_soft_body *body = world->softs->bodies.items[i];
        size_t kept = 0;
        bool changed = false;
        for (size_t k = 0; k < body->holds.count; k++) {
            kerf_hold hold = body->holds.items[k];
            if (hold.body == parent->id) {
                changed = true;
                kerf_vec3 point = pose_apply(kerf_body_pose(parent), hold.point);
                uint32_t heir = succession ? kerf_succession_holder(world, succession, point) : KERF_NONE;
                if (heir == KERF_NONE) continue;
                hold = (kerf_hold){hold.particle, bodies[heir].id, pose_unapply(kerf_body_pose(&bodies[heir]), point)};
            }
            body->holds.items[kept++] = hold;
        }
        body->holds.count = kept;
        if (changed) kerf_soft_invalidate(world, body);
    }
}

void kerf_soft_pass_holds(kerf_world *world, const kerf_succession *succession) {
    move_holds(world, succession->parent, succession);
    kerf_soft_grabs_follow_holder(world, succession);
}

void kerf_soft_drop_holds(kerf_world *world, uint32_t slot) {
    move_holds(world, slot, NULL);
    kerf_soft_grabs_forget(world, world->dynamics.bodies.items[slot].id);
}
