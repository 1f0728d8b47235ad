/* Changing, reading and removing soft bodies. */
#include "base/error.h"
#include "base/memory.h"
#include "math/float_mode.h"
#include "soft/keeping/keeper.h"

#include <inttypes.h>
#include <string.h>

#define MAX_IMPULSE (KERF_MAX_MASS * KERF_MAX_SPEED)
#define BLOW_RADIUS 3.0 /* grains beyond the nearest particle */

static kerf_status find_target(const kerf_world *world, kerf_id id, kerf_soft_entity **entity, kerf_error *error) {
    *entity = kerf_soft_entity_with(world, id);
    return *entity ? KERF_OK
                   : kerf_fail(error, KERF_NOT_FOUND, "target", "there is no soft body with the id %" PRIu64, id);
}

KERF_IN_FLOAT_MODE static kerf_status take_away(kerf_world *world, kerf_id id, kerf_error *error) {
    kerf_soft_entity *entity;
    KERF_TRY(find_target(world, id, &entity, error));
    kerf_soft_drop(world, entity, "command");
    return KERF_OK;
}

kerf_status kerf_soft_body_remove(kerf_world *world, kerf_id id, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, take_away(world, id, error));
}

static kerf_status move_particles(const kerf_world *world, kerf_soft_body *body, const bool *chosen, kerf_vec3 goal,
                                  kerf_error *error) {
    KERF_TRY(kerf_check_vector(goal, KERF_MAX_COORDINATE, "position", error));
    kerf_particle *particles = body->particles.items;
    kerf_vec3 moment = VEC3_ZERO;
    double mass = 0;
    bool all = true;
    for (size_t i = 0; i < body->particles.count; i++) {
        all &= chosen[i];
        mass += chosen[i] ? particles[i].mass : 0;
        moment = vec3_add_scaled(moment, vec3_widen(particles[i].position), chosen[i] ? particles[i].mass : 0);
    }
    kerf_vec3 shift = vec3_sub(vec3_sub(goal, body->origin), vec3_scale(moment, 1 / mass));
    if (all) body->origin = vec3_add(body->origin, shift);
    for (size_t i = 0; i < body->particles.count && !all; i++) {
        kerf_vec3 moved = vec3_add_scaled(vec3_widen(particles[i].position), shift, chosen[i]);
        if (vec3_largest(vec3_abs(moved)) > KERF_MAX_SOFT_SIZE)
            return kerf_fail(error, KERF_INVALID, "position", "lies over %g m from the rest of the body",
                             KERF_MAX_SOFT_SIZE);
        particles[i].position = vec3_narrow(moved);
    }
    for (size_t i = 0; i < body->holds.count; i++) {
        kerf_hold *hold = &body->holds.items[i];
        kerf_body_state holder;
        if (chosen[hold->particle] && kerf_body_get(world, hold->body, &holder))
            hold->point = vec3_add(hold->point, quat_unrotate(holder.rotation, shift));
    }
    return KERF_OK;
}

static void release(kerf_soft_body *body, const bool *chosen) {
    size_t kept = 0;
    for (size_t i = 0; i < body->holds.count; i++)
        if (!chosen[body->holds.items[i].particle]) body->holds.items[kept++] = body->holds.items[i];
    body->holds.count = kept;
}

static kerf_status change_body(const kerf_world *world, kerf_soft_body *body, const kerf_soft_body_change *change,
                               bool *chosen, kerf_error *error) {
    memset(chosen, true, body->particles.count * sizeof *chosen);
    if (change->selection && kerf_soft_select(body, change->selection, chosen, error) != KERF_OK) {
        kerf_error_within(error, "selection");
        return KERF_INVALID;
    }
    if (change->position) KERF_TRY(move_particles(world, body, chosen, *change->position, error));
    if (change->velocity) KERF_TRY(kerf_check_vector(*change->velocity, KERF_MAX_SPEED, "velocity", error));
    if (change->release) release(body, chosen);
    for (size_t i = 0; i < body->holds.count && !change->selection; i++)
        if (kerf_soft_pinned(body, i) != KERF_NONE) chosen[kerf_soft_pinned(body, i)] = false;
    for (size_t i = 0; change->velocity && i < body->particles.count; i++)
        if (chosen[i]) body->particles.items[i].velocity = kerf_soft_bounded_velocity(*change->velocity);
    KERF_TRY(kerf_soft_attach(world, body, change->attachments, change->attachment_count, error));
    if (!change->pressure) return KERF_OK;
    if (body->form != KERF_FORM_BALLOON)
        return kerf_fail(error, KERF_INVALID, "pressure", "only a whole balloon has one");
    body->material.pressure = *change->pressure;
    return kerf_soft_check_material(body->form, &body->material, error);
}

/* The change is tried on a copy of all that it can touch. */
KERF_IN_FLOAT_MODE static kerf_status set(kerf_world *world, kerf_id id, const kerf_soft_body_change *change,
                                          kerf_error *error) {
    kerf_soft_entity *entity;
    KERF_TRY(find_target(world, id, &entity, error));
    kerf_soft_body *body = &entity->body, trial = *body;
    KERF_SOFT_COPY(trial.particles, body->particles);
    KERF_SOFT_COPY(trial.holds, body->holds);
    bool *chosen = KERF_NEW(bool, body->particles.count);
    kerf_status status = change_body(world, &trial, change, chosen, error);
    free(chosen);
    kerf_soft_body *unwanted = status == KERF_OK ? body : &trial;
    kerf_array_free(unwanted->particles);
    kerf_array_free(unwanted->holds);
    KERF_TRY(status);
    *body = trial;
    if (change->release || change->attachment_count || change->pressure || (change->position && body->holds.count))
        kerf_soft_invalidate(world, body);
    if (change->position) {
        body->moved_tick = world->dynamics.tick + 1;
        kerf_soft_moved(world, body);
    }
    kerf_soft_wake(world, body);
    return KERF_OK;
}

kerf_status kerf_soft_body_set(kerf_world *world, kerf_id id, const kerf_soft_body_change *change, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, set(world, id, change, error));
}

/* A blow on one particle would tear it out, so it fades over those around the nearest. */
static void spread_blow(const kerf_soft_entity *entity, kerf_vec3 point, double *weights) {
    const kerf_soft_body *body = &entity->body;
    uint32_t nearest = 0;
    for (uint32_t i = 0; i < body->particles.count; i++) {
        weights[i] = vec3_distance(kerf_particle_place(body, i), point);
        if (weights[i] < weights[nearest]) nearest = i;
    }
    double radius = real_max((body->form == KERF_FORM_FRAME ? 0 : BLOW_RADIUS) * entity->grain, KERF_MIN_SIZE);
    kerf_vec3 middle = weights[nearest] < radius / 2 ? point : kerf_particle_place(body, nearest);
    for (uint32_t i = 0; i < body->particles.count; i++)
        weights[i] = real_max(1 - vec3_distance(kerf_particle_place(body, i), middle) / radius, 0);
}

KERF_IN_FLOAT_MODE static kerf_status strike(kerf_world *world, kerf_id id, kerf_vec3 impulse, const kerf_vec3 *point,
                                             kerf_error *error) {
    kerf_soft_entity *entity;
    KERF_TRY(find_target(world, id, &entity, error));
    KERF_TRY(kerf_check_vector(impulse, MAX_IMPULSE, "impulse", error));
    if (point) KERF_TRY(kerf_check_vector(*point, KERF_MAX_COORDINATE, "point", error));
    kerf_particle *particles = entity->body.particles.items;
    size_t count = entity->body.particles.count;
    double *weights = KERF_NEW(double, count), mass = 0;
    for (size_t i = 0; i < count; i++) weights[i] = 1;
    if (point) spread_blow(entity, *point, weights);
    for (size_t i = 0; i < count; i++) mass += weights[i] * particles[i].mass;
    for (size_t i = 0; i < entity->body.holds.count; i++)
        if (kerf_soft_pinned(&entity->body, i) != KERF_NONE) weights[kerf_soft_pinned(&entity->body, i)] = 0;
    for (size_t i = 0; i < count; i++)
        particles[i].velocity =
            kerf_soft_bounded_velocity(vec3_add_scaled(vec3_widen(particles[i].velocity), impulse, weights[i] / mass));
    free(weights);
    kerf_soft_wake(world, &entity->body);
    return KERF_OK;
}

kerf_status kerf_soft_body_impulse(kerf_world *world, kerf_id id, kerf_vec3 impulse, const kerf_vec3 *point,
                                   kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, strike(world, id, impulse, point, error));
}

static bool describe(const kerf_soft_entity *entity, kerf_soft_body_state *state) {
    if (!entity) return false;
    const kerf_soft_body *body = &entity->body;
    *state = (kerf_soft_body_state){.id = body->id,
                                    .name = entity->name,
                                    .type = (kerf_soft_type)body->form,
                                    .material = entity->material,
                                    .data = entity->data,
                                    .mass = entity->mass,
                                    .thickness = body->material.thickness,
                                    .awake = body->awake,
                                    .particle_count = body->particles.count,
                                    .triangles = (const uint32_t *)body->triangles.items,
                                    .triangle_count = body->triangles.count,
                                    .segments = entity->segment_ends.items,
                                    .segment_count = body->segments.count,
                                    .uvs = entity->uvs.count ? (const float *)entity->uvs.items : NULL,
                                    .revision = entity->revision,
                                    .moved_tick = body->moved_tick,
                                    .caps = body->caps.items,
                                    .cap_angles = entity->cap_angles.items,
                                    .cap_count = body->caps.count};
    return true;
}

kerf_id kerf_soft_body_find(const kerf_world *world, const char *name) {
    return kerf_directory_id(&kerf_keeper_of(world)->directory, name);
}

bool kerf_soft_body_get(const kerf_world *world, kerf_id id, kerf_soft_body_state *state) {
    return describe(kerf_soft_entity_with(world, id), state);
}

size_t kerf_soft_body_count(const kerf_world *world) { return world->softs->bodies.count; }

bool kerf_soft_body_next(const kerf_world *world, size_t *cursor, kerf_soft_body_state *state) {
    const kerf_soft_list *bodies = &world->softs->bodies;
    return *cursor < bodies->count && describe(kerf_entity_of(bodies->items[(*cursor)++]), state);
}

KERF_IN_FLOAT_MODE static bool read_particles(const kerf_soft_entity *entity, kerf_vec3 *positions,
                                              kerf_vec3 *velocities) {
    for (uint32_t i = 0; entity && i < entity->body.particles.count; i++) {
        if (positions) positions[i] = kerf_particle_place(&entity->body, i);
        if (velocities) velocities[i] = vec3_widen(entity->body.particles.items[i].velocity);
    }
    return entity != NULL;
}

bool kerf_soft_body_particles(const kerf_world *world, kerf_id id, kerf_vec3 *positions, kerf_vec3 *velocities) {
    KERF_RETURN_IN_FLOAT_MODE(bool, read_particles(kerf_soft_entity_with(world, id), positions, velocities));
}
