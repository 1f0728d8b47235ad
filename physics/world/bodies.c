/* Making, changing, reading and removing bodies. */
#include "base/error.h"
#include "base/material.h"
#include "base/shared.h"
#include "cuts/limbs.h"
#include "history/history.h"
#include "math/float_mode.h"
#include "world/world.h"

#include <inttypes.h>

#define MAX_IMPULSE (KERF_MAX_MASS * KERF_MAX_SPEED)

kerf_body_def kerf_body_def_default(void) {
    return (kerf_body_def){.material = kerf_material_default(),
                           .rotation = QUAT_IDENTITY,
                           .layers = 1,
                           .collides_with = UINT32_MAX,
                           .cut_extend = true};
}

void kerf_identity_free(kerf_identity *identity) {
    kerf_shared_release(identity->name);
    kerf_shared_release(identity->data);
    kerf_shared_release(identity->anchors);
    *identity = (kerf_identity){0};
}

uint32_t kerf_world_adopt(kerf_world *world, const kerf_body *body, const kerf_identity *identity) {
    uint32_t slot = kerf_roster_add(&world->dynamics, body);
    kerf_array_resize(world->identities, world->dynamics.bodies.count);
    world->identities.items[slot] = *identity;
    kerf_directory_add(&world->directory, body->id, identity->name, slot);
    kerf_debris_add(world, slot);
    world->widest_cut_margin = real_max(world->widest_cut_margin, identity->cut_margin);
    return slot;
}

uint32_t kerf_world_give_birth(kerf_world *world, kerf_body *body, kerf_identity *identity, kerf_vec3 velocity,
                               kerf_vec3 spin) {
    body->id = ++world->last_id;
    if (!body->family) body->family = body->id;
    body->placed = true;
    body->moved_tick = world->dynamics.tick + 1;
    if (!identity->born_tick) identity->born_tick = body->moved_tick;
    identity->born_clock = world->dynamics.clock;
    kerf_course course = kerf_body_course(body);
    body->box = box_from_bounds(kerf_body_bounds(body, &course, 0));
    uint32_t slot = kerf_world_adopt(world, body, identity);
    kerf_roster_launch(&world->dynamics, slot, velocity, spin);
    return slot;
}

void kerf_world_drop(kerf_world *world, uint32_t slot, const char *reason) {
    KERF_EACH_EXTENSION (each, forget) (*each)->forget(world, slot);
    kerf_id id = world->dynamics.bodies.items[slot].id;
    kerf_identity *identity = &world->identities.items[slot];
    kerf_directory_remove(&world->directory, id, identity->name);
    kerf_debris_remove(world, slot);
    kerf_identity_free(identity);
    kerf_roster_remove(&world->dynamics, slot);
    if (reason) kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_REMOVED, .body = id, .reason = reason});
}

kerf_status kerf_world_find_body(const kerf_world *world, kerf_id id, const char *place, uint32_t *slot,
                                 kerf_error *error) {
    *slot = kerf_directory_slot(&world->directory, id);
    if (*slot == KERF_NONE) return kerf_fail(error, KERF_NOT_FOUND, place, "there is no body with the id %" PRIu64, id);
    return KERF_OK;
}

static kerf_status check_velocity(kerf_motion motion, const kerf_vec3 *velocity, double limit, const char *place,
                                  kerf_error *error) {
    if (!velocity) return KERF_OK;
    KERF_TRY(kerf_check_vector(*velocity, limit, place, error));
    if (motion != KERF_STATIC || vec3_is_zero(*velocity)) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, place, "a static body can't move; make it kinematic or dynamic");
}

/* Leaves the changed pose in `pose`. */
static kerf_status check_change(kerf_motion motion, const kerf_body_change *change, kerf_pose *pose,
                                kerf_error *error) {
    if (change->position) {
        pose->position = *change->position;
        KERF_TRY(kerf_check_vector(pose->position, KERF_MAX_COORDINATE, "position", error));
    }
    if (change->rotation) {
        pose->rotation = *change->rotation;
        KERF_TRY(kerf_check_rotation(&pose->rotation, "rotation", error));
    }
    KERF_TRY(check_velocity(motion, change->velocity, KERF_MAX_SPEED, "velocity", error));
    return check_velocity(motion, change->angular_velocity, KERF_MAX_ANGULAR_SPEED, "angular_velocity", error);
}

static kerf_status check_kind(const kerf_body_def *def, kerf_error *error) {
    if (!def->shape) return kerf_fail(error, KERF_INVALID, "shape", "a body needs a shape");
    if ((unsigned)def->motion > KERF_KINEMATIC) return kerf_fail(error, KERF_INVALID, "motion", "is not a kerf_motion");
    if ((unsigned)def->cuttable > KERF_CUTTABLE_ALWAYS)
        return kerf_fail(error, KERF_INVALID, "cuttable", "is not a kerf_cuttable");
    if (!def->shape->convex_count && (def->motion == KERF_DYNAMIC || def->cuttable == KERF_CUTTABLE_ALWAYS))
        return kerf_fail(error, KERF_INVALID, "shape", "level geometry can't be dynamic or cuttable");
    KERF_TRY(kerf_material_check(&def->material, error));
    if (def->mass != 0) return kerf_check_range(def->mass, KERF_MIN_MASS, KERF_MAX_MASS, "mass", error);
    double mass = def->motion == KERF_DYNAMIC ? kerf_shape_mass(def->shape, def->material.density).mass : 0;
    if (mass <= KERF_MAX_MASS) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "shape", "at this density it weighs %g kg, and the limit is %g", mass,
                     KERF_MAX_MASS);
}

static kerf_status check_identity(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    KERF_TRY(kerf_check_text(def->name, KERF_MAX_NAME_BYTES, "name", error));
    KERF_TRY(kerf_check_text(def->data, KERF_MAX_TEXT_BYTES, "data", error));
    if (def->name && !def->name[0]) return kerf_fail(error, KERF_INVALID, "name", "must not be empty");
    if (kerf_body_find(world, def->name))
        return kerf_fail(error, KERF_CONFLICT, "name", "another body is named \"%s\"", def->name);
    KERF_TRY(kerf_check_range(def->cut_margin, -KERF_MAX_CUT_MARGIN, KERF_MAX_CUT_MARGIN, "cut_margin", error));
    if (def->anchor_count > KERF_MAX_ANCHORS)
        return kerf_fail(error, KERF_TOO_LARGE, "anchors", "the limit is %d", KERF_MAX_ANCHORS);
    for (size_t i = 0; i < def->anchor_count; i++) {
        if (kerf_check_vector(def->anchors[i], KERF_MAX_COORDINATE, "", error) == KERF_OK) continue;
        kerf_error_within(error, "anchors[%zu]", i);
        return KERF_INVALID;
    }
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status spawn(kerf_world *world, const kerf_body_def *def, kerf_id *id,
                                            kerf_error *error) {
    if (world->directory.count >= KERF_MAX_BODIES)
        return kerf_fail(error, KERF_TOO_LARGE, "", "a world holds at most %d bodies", KERF_MAX_BODIES);
    kerf_pose pose = POSE_IDENTITY;
    KERF_TRY(check_kind(def, error));
    KERF_TRY(check_change(
        def->motion, &(kerf_body_change){&def->position, &def->rotation, &def->velocity, &def->angular_velocity, NULL},
        &pose, error));
    KERF_TRY(kerf_check_range(def->linear_damping, 0, KERF_MAX_DAMPING, "linear_damping", error));
    KERF_TRY(kerf_check_range(def->angular_damping, 0, KERF_MAX_DAMPING, "angular_damping", error));
    KERF_TRY(check_identity(world, def, error));
    KERF_TRY(kerf_check_range(def->lock, 0, KERF_ALL_LOCKS, "lock", error));
    KERF_EACH_EXTENSION (each, check) KERF_TRY((*each)->check(world, def, error));

    kerf_body body = {.motion = def->motion,
                      .shape = kerf_shape_retain(def->shape),
                      .mass = def->mass,
                      .material = kerf_material_copy(&def->material),
                      .linear_damping = (float)def->linear_damping,
                      .angular_damping = (float)def->angular_damping,
                      .lock = (uint8_t)def->lock,
                      .sensor = def->sensor,
                      .layers = def->layers,
                      .collides_with = def->collides_with};
    kerf_body_measure(&body);
    kerf_body_put(&body, pose);
    kerf_identity identity = {.name = kerf_shared_text(def->name),
                              .data = kerf_shared_text(def->data),
                              .anchors = kerf_shared_copy(def->anchors, def->anchor_count, sizeof *def->anchors),
                              .anchor_count = def->anchor_count,
                              .cut_margin = def->cut_margin,
                              .cut_extend = def->cut_extend,
                              .cuttable = def->cuttable == KERF_CUTTABLE_IF_DYNAMIC
                                              ? def->motion == KERF_DYNAMIC && !def->sensor
                                              : def->cuttable == KERF_CUTTABLE_ALWAYS};
    uint32_t slot = kerf_world_give_birth(world, &body, &identity, def->velocity, def->angular_velocity);
    KERF_EACH_EXTENSION (each, attach) (*each)->attach(world, slot, def);
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_SPAWNED, .body = body.id});
    if (id) *id = body.id;
    return KERF_OK;
}

kerf_status kerf_body_spawn(kerf_world *world, const kerf_body_def *def, kerf_id *id, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, spawn(world, def, id, error));
}

kerf_status kerf_body_remove(kerf_world *world, kerf_id id, kerf_error *error) {
    uint32_t slot;
    KERF_TRY(kerf_world_find_slot(world, id, &slot, error));
    kerf_world_drop(world, slot, "command");
    return KERF_OK;
}

static kerf_status check_new_motion(const kerf_body *body, kerf_motion motion, kerf_error *error) {
    if (motion == body->motion) return KERF_OK;
    if (body->motion == KERF_STATIC || (motion != KERF_DYNAMIC && motion != KERF_KINEMATIC))
        return kerf_fail(error, KERF_INVALID, "motion", "can change only between dynamic and kinematic");
    if (!body->shape->convex_count) return kerf_fail(error, KERF_INVALID, "motion", "level geometry can't be dynamic");
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status set(kerf_world *world, kerf_id id, const kerf_body_change *change,
                                          kerf_error *error) {
    uint32_t slot;
    KERF_TRY(kerf_world_find_slot(world, id, &slot, error));
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    kerf_pose pose = kerf_body_pose(body);
    KERF_TRY(check_change(body->motion, change, &pose, error));
    if (change->motion) KERF_TRY(check_new_motion(body, *change->motion, error));
    if (change->motion && *change->motion != body->motion) {
        if (body->motion == KERF_KINEMATIC) kerf_loosen_stumps(world, slot);
        kerf_roster_change_motion(&world->dynamics, slot, *change->motion);
    }
    if (change->position || change->rotation) {
        kerf_history_watch(world, slot);
        kerf_roster_place(&world->dynamics, slot, pose);
    }
    if (change->velocity || change->angular_velocity)
        kerf_roster_launch(&world->dynamics, slot, change->velocity ? *change->velocity : vec3_widen(body->velocity),
                           change->angular_velocity ? *change->angular_velocity : vec3_widen(body->spin));
    return KERF_OK;
}

kerf_status kerf_body_set(kerf_world *world, kerf_id id, const kerf_body_change *change, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, set(world, id, change, error));
}

KERF_IN_FLOAT_MODE static kerf_status push(kerf_world *world, kerf_id id, kerf_vec3 impulse, const kerf_vec3 *point,
                                           kerf_error *error) {
    uint32_t slot;
    KERF_TRY(kerf_world_find_slot(world, id, &slot, error));
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    if (body->motion != KERF_DYNAMIC)
        return kerf_fail(error, KERF_INVALID, "target", "only a dynamic body takes an impulse");
    KERF_TRY(kerf_check_vector(impulse, MAX_IMPULSE, "impulse", error));
    if (point) KERF_TRY(kerf_check_vector(*point, KERF_MAX_COORDINATE, "point", error));

    kerf_vec3 moment = point ? vec3_cross(vec3_sub(*point, body->center), impulse) : VEC3_ZERO;
    mat3 inverse_inertia = kerf_body_inverse_inertia(body, body->rotation);
    kerf_roster_launch(&world->dynamics, slot,
                       vec3_add(vec3_widen(body->velocity), vec3_mul(kerf_body_mobility(body), impulse)),
                       vec3_add(vec3_widen(body->spin), mat3_apply(&inverse_inertia, moment)));
    return KERF_OK;
}

kerf_status kerf_body_impulse(kerf_world *world, kerf_id id, kerf_vec3 impulse, const kerf_vec3 *point,
                              kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, push(world, id, impulse, point, error));
}

bool kerf_body_read(const kerf_world *world, uint32_t slot, kerf_body_state *state) {
    if (slot == KERF_NONE) return false;
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    const kerf_identity *identity = &world->identities.items[slot];
    *state = (kerf_body_state){.id = body->id,
                               .name = identity->name,
                               .motion = body->motion,
                               .shape = body->shape,
                               .material = body->material,
                               .data = identity->data,
                               .position = body->position,
                               .rotation = body->rotation,
                               .velocity = vec3_widen(body->velocity),
                               .angular_velocity = vec3_widen(body->spin),
                               .center = body->center,
                               .mass = body->mass,
                               .volume = body->shape->volume,
                               .awake = kerf_body_is_awake(body),
                               .sensor = body->sensor,
                               .moved_tick = body->moved_tick};
    return true;
}

kerf_id kerf_body_find(const kerf_world *world, const char *name) { return kerf_directory_id(&world->directory, name); }

size_t kerf_body_count(const kerf_world *world) { return world->directory.count; }

bool kerf_body_get(const kerf_world *world, kerf_id id, kerf_body_state *state) {
    return kerf_body_read(world, kerf_directory_slot(&world->directory, id), state);
}

bool kerf_body_next(const kerf_world *world, size_t *cursor, kerf_body_state *state) {
    return kerf_body_read(world, kerf_directory_next(&world->directory, cursor), state);
}
