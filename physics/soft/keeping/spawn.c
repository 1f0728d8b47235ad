/* Makes a soft body from its definition. */
#include "base/error.h"
#include "base/material.h"
#include "base/memory.h"
#include "base/shared.h"
#include "kerf/joint.h"
#include "math/float_mode.h"
#include "soft/keeping/keeper.h"
#include "soft/making/soft_shape.h"

#define CLOTH_BENDING 1e-4 /* N·m for each kg/m² */

kerf_soft_body_def kerf_soft_body_def_default(void) {
    return (kerf_soft_body_def){.rotation = QUAT_IDENTITY,
                                .mass = 1,
                                .material = kerf_material_default(),
                                .thickness = 0.01,
                                .cuttable = true,
                                .layers = 1,
                                .collides_with = UINT32_MAX,
                                .bending = KERF_SUITABLE,
                                .poisson = 0.3,
                                .damping = KERF_SUITABLE,
                                .drag = KERF_SUITABLE,
                                .lift = KERF_SUITABLE};
}

static double given_or(double value, double suitable) { return value == KERF_SUITABLE ? suitable : value; }

static kerf_soft_material material_of(const kerf_soft_body_def *def) {
    static const double drags[] = {
        [KERF_FORM_CLOTH] = 1.28, [KERF_FORM_BALLOON] = 0.7, [KERF_FORM_ROPE] = 1.2, [KERF_FORM_FRAME] = 0};
    const kerf_soft_body *body = &def->shape->body;
    bool limp = body->form == KERF_FORM_CLOTH || body->form == KERF_FORM_ROPE;
    double bending = kerf_soft_order(body) == 3 ? CLOTH_BENDING * def->mass / kerf_soft_measure(body) : 0;
    double drag = given_or(def->drag, drags[body->form]);
    return (kerf_soft_material){.thickness = def->thickness,
                                .friction = def->material.friction,
                                .damping = given_or(def->damping, limp ? 1 : 4),
                                .stretch = def->stretch,
                                .shear = def->shear,
                                .bending = given_or(def->bending, real_min(bending, KERF_MAX_STIFFNESS)),
                                .youngs_modulus = def->youngs_modulus,
                                .poisson = def->poisson,
                                .yield_strain = def->yield_strain,
                                .tear_strain = def->tear_strain,
                                .pressure = def->pressure,
                                .drag = drag,
                                .lift = given_or(def->lift, drag)};
}

kerf_status kerf_soft_check_material(kerf_soft_form form, const kerf_soft_material *material, kerf_error *error) {
    KERF_TRY(kerf_check_range(material->thickness, KERF_MIN_SIZE, KERF_MAX_SOFT_THICKNESS, "thickness", error));
    KERF_TRY(kerf_check_range(material->friction, 0, KERF_MAX_FRICTION, "material.friction", error));
    KERF_TRY(kerf_check_range(material->damping, 0, KERF_MAX_DAMPING, "damping", error));
    KERF_TRY(kerf_check_range(material->stretch, 0, KERF_MAX_STIFFNESS, "stretch", error));
    KERF_TRY(kerf_check_range(material->shear, 0, KERF_MAX_STIFFNESS, "shear", error));
    KERF_TRY(kerf_check_range(material->bending, 0, KERF_MAX_STIFFNESS, "bending", error));
    KERF_TRY(kerf_check_range(material->youngs_modulus, form == KERF_FORM_SOLID ? KERF_MIN_MODULUS : 0,
                              KERF_MAX_STIFFNESS, "youngs_modulus", error));
    KERF_TRY(kerf_check_range(material->poisson, 0, KERF_MAX_POISSON, "poisson", error));
    KERF_TRY(kerf_check_range(material->yield_strain, 0, KERF_MAX_STRAIN, "yield_strain", error));
    KERF_TRY(kerf_check_range(material->tear_strain, 0, KERF_MAX_STRAIN, "tear_strain", error));
    KERF_TRY(kerf_check_range(material->pressure, 0, KERF_MAX_STIFFNESS, "pressure", error));
    KERF_TRY(kerf_check_range(material->drag, 0, KERF_MAX_AIR_COEFFICIENT, "drag", error));
    return kerf_check_range(material->lift, 0, KERF_MAX_AIR_COEFFICIENT, "lift", error);
}

/* Leaves the rotation with unit length. */
static kerf_status check_def(const kerf_soft_body_def *def, kerf_quat *rotation, kerf_error *error) {
    if (!def->shape) return kerf_fail(error, KERF_INVALID, "shape", "a soft body needs a shape");
    KERF_TRY(kerf_check_vector(def->position, KERF_MAX_COORDINATE, "position", error));
    KERF_TRY(kerf_check_rotation(rotation, "rotation", error));
    KERF_TRY(kerf_check_vector(def->velocity, KERF_MAX_SPEED, "velocity", error));
    KERF_TRY(kerf_check_vector(def->angular_velocity, KERF_MAX_ANGULAR_SPEED, "angular_velocity", error));
    KERF_TRY(kerf_check_range(def->mass, KERF_MIN_MASS, KERF_MAX_MASS, "mass", error));
    KERF_TRY(kerf_material_check(&def->material, error));
    KERF_TRY(kerf_check_text(def->data, KERF_MAX_TEXT_BYTES, "data", error));
    kerf_soft_material material = material_of(def);
    return kerf_soft_check_material(def->shape->body.form, &material, error);
}

kerf_status kerf_soft_check_name(const kerf_world *world, const char *name, kerf_error *error) {
    KERF_TRY(kerf_check_text(name, KERF_MAX_NAME_BYTES, "name", error));
    if (name && !name[0]) return kerf_fail(error, KERF_INVALID, "name", "must not be empty");
    if (kerf_body_find(world, name) || kerf_soft_body_find(world, name))
        return kerf_fail(error, KERF_CONFLICT, "name", "another body is named \"%s\"", name);
    return kerf_joint_find(world, name) ? kerf_fail(error, KERF_CONFLICT, "name", "a joint is named \"%s\"", name)
                                        : KERF_OK;
}

static void place_particles(kerf_soft_body *body, const kerf_soft_body_def *def, kerf_quat rotation) {
    kerf_particle *first = body->particles.items, *end = first + body->particles.count;
    kerf_vec3 center = VEC3_ZERO;
    for (kerf_particle *each = first; each < end; each++) {
        each->position = vec3_narrow(quat_rotate(rotation, vec3_widen(each->position)));
        center = vec3_add_scaled(center, vec3_widen(each->position), each->mass);
        each->mass = (float)real_max(each->mass * def->mass, KERF_LEAST_PARTICLE_MASS);
    }
    for (kerf_particle *each = first; each < end; each++) {
        kerf_vec3 swing = vec3_cross(def->angular_velocity, vec3_sub(vec3_widen(each->position), center));
        each->velocity = kerf_soft_bounded_velocity(vec3_add(def->velocity, swing));
    }
    for (size_t i = 0; i < body->tetrahedra.count; i++) quat_narrow(body->tetrahedra.items[i].turn, rotation);
}

/* All but its id and its holds. */
static kerf_status make_entity(const kerf_soft_body_def *def, kerf_soft_entity **entity, kerf_error *error) {
    kerf_quat rotation = def->rotation;
    KERF_TRY(check_def(def, &rotation, error));
    const kerf_soft_shape *shape = def->shape;
    kerf_soft_entity *made = *entity = KERF_NEW(kerf_soft_entity, 1);
    *made = (kerf_soft_entity){.body = {.form = shape->body.form,
                                        .material = material_of(def),
                                        .layers = def->layers,
                                        .collides_with = def->collides_with,
                                        .self_collision = def->self_collision,
                                        .origin = pose_apply((kerf_pose){def->position, rotation}, shape->body.origin)},
                               .name = kerf_shared_text(def->name),
                               .data = kerf_shared_text(def->data),
                               .material = kerf_material_copy(&def->material),
                               .mass = def->mass,
                               .grain = kerf_soft_grain(&shape->body),
                               .cuttable = def->cuttable};
    kerf_soft_copy_arrays(&made->body, &shape->body);
    for (size_t i = 0; i < shape->uvs.count; i++) kerf_array_push(made->uvs, shape->uvs.items[i]);
    place_particles(&made->body, def, rotation);
    return KERF_OK;
}

static kerf_status pin(const kerf_world *world, kerf_soft_body *body, const kerf_soft_body_def *def,
                       kerf_error *error) {
    if (!def->pin_count) return KERF_OK;
    bool *chosen = KERF_NEW(bool, body->particles.count);
    kerf_status status = kerf_soft_choose(body, def->pins, def->pin_count, "pins", chosen, error);
    if (status == KERF_OK) kerf_soft_hold(world, body, chosen, 0);
    free(chosen);
    return status;
}

KERF_IN_FLOAT_MODE static kerf_status spawn(kerf_world *world, const kerf_soft_body_def *def, kerf_id *id,
                                            kerf_error *error) {
    KERF_TRY(kerf_soft_check_name(world, def->name, error));
    if (!kerf_soft_has_room(world, 1, def->shape ? def->shape->body.particles.count : 0))
        return kerf_fail(error, KERF_TOO_LARGE, "", "a world holds at most %d soft bodies, with %d particles in all",
                         KERF_MAX_SOFT_BODIES, KERF_MAX_WORLD_PARTICLES);
    kerf_soft_entity *entity;
    KERF_TRY(make_entity(def, &entity, error));
    kerf_status status = pin(world, &entity->body, def, error);
    if (status == KERF_OK)
        status = kerf_soft_attach(world, &entity->body, def->attachments, def->attachment_count, error);
    if (status != KERF_OK) {
        kerf_soft_entity_free(entity);
        return status;
    }
    kerf_soft_give_birth(world, entity);
    kerf_soft_wake_near(world, kerf_soft_bounds(&entity->body));
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_SPAWNED, .body = entity->body.id});
    if (id) *id = entity->body.id;
    return KERF_OK;
}

kerf_status kerf_soft_body_spawn(kerf_world *world, const kerf_soft_body_def *def, kerf_id *id, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, spawn(world, def, id, error));
}

KERF_IN_FLOAT_MODE static kerf_status assess(const kerf_soft_body_def *def, const kerf_world_def *settings,
                                             double *share, kerf_error *error) {
    kerf_soft_entity *entity;
    KERF_TRY(kerf_world_check_settings(settings, error));
    KERF_TRY(make_entity(def, &entity, error));
    *share = kerf_soft_stiffness_share(&entity->body, settings);
    kerf_soft_entity_free(entity);
    return KERF_OK;
}

kerf_status kerf_soft_body_stiffness_share(const kerf_soft_body_def *def, const kerf_world_def *settings, double *share,
                                           kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, assess(def, settings, share, error));
}
