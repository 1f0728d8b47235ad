#include "scene/joint.h"

#include "base/error.h"
#include "scene/shape.h"
#include "scene/target.h"

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_joint_spec, __VA_ARGS__)
#define AMOUNT(object, member, ...)                                                                                    \
    KERF_MEMBER_ROW(NUMBER, object, member, __VA_ARGS__, .presence = KERF_BOXED, .otherwise = "0")

static const kerf_field motor[] = {
    AMOUNT(kerf_motor_spec, speed, "Of `b` against `a`, in m/s or rad/s", .low = -KERF_MAX_SPEED,
           .high = KERF_MAX_SPEED),
    AMOUNT(kerf_motor_spec, max_force, "N, or N·m about an axis; 0 switches it off. With no speed, it is friction",
           .high = KERF_MAX_JOINT_FORCE),
};

const kerf_schema kerf_motor_schema = {.name = "motor", .size = sizeof(kerf_motor_spec), KERF_FIELDS(motor)};

static const kerf_field spring[] = {
    AMOUNT(kerf_spring_spec, frequency, "Hz, which acts the same at any mass", .high = KERF_MAX_FREQUENCY),
    AMOUNT(kerf_spring_spec, damping_ratio, "1 is critical", .high = 1e6),
    AMOUNT(kerf_spring_spec, stiffness, "In place of a frequency: N/m, or N·m/rad", .high = KERF_MAX_JOINT_FORCE),
    AMOUNT(kerf_spring_spec, damping, "N·s/m, or N·m·s/rad", .high = KERF_MAX_JOINT_FORCE),
    AMOUNT(kerf_spring_spec, target, "Where it rests, from where the joint was made", .low = -KERF_MAX_COORDINATE,
           .high = KERF_MAX_COORDINATE),
    AMOUNT(kerf_spring_spec, max_force, "0 is no limit", .high = KERF_MAX_JOINT_FORCE),
};

const kerf_schema kerf_spring_schema = {.name = "spring", .size = sizeof(kerf_spring_spec), KERF_FIELDS(spring)};

static const kerf_field fields[] = {
    KERF_NAME_ROW(kerf_joint_spec, def.name, "Unique among bodies and joints"),
    ROW("type", CHOICE, def.type, "See above", .presence = KERF_REQUIRED, .choices = KERF_WORDS(KERF_JOINT_NAMES)),
    ROW("a", TARGET, a, "The first body", .presence = KERF_OPTIONAL, .otherwise = "the world"),
    ROW("b", TARGET, b, "The second body", .presence = KERF_REQUIRED),
    ROW("anchor", VECTOR, anchor, "In the world, as the joint is made", .presence = KERF_BOXED,
        .otherwise = "the centre of mass of `b`; for a distance joint, of `a`", .high = KERF_MAX_COORDINATE),
    ROW("anchor_b", VECTOR, anchor_b, "A distance joint's end on `b`, in the world", .presence = KERF_BOXED,
        .otherwise = "the centre of mass of `b`", .high = KERF_MAX_COORDINATE),
    ROW("axis", DIRECTION, def.axis, "In the world; a wheel's axle", .fallback = {1, 0, 0}),
    ROW("suspension", DIRECTION, def.suspension, "The way that a wheel travels, and the axis that it is steered about",
        .fallback = {0, 1, 0}),
    ROW("cone", NUMBER, def.cone, "How far a ball joint's axis may swing; 0 is no limit", .high = 3.1416),
    KERF_JOINT_CONTROL_ROWS(kerf_joint_spec, controls, "none"),
    ROW("break_force", NUMBER, def.break_force, "N past which it breaks; 0 is never", .high = KERF_MAX_JOINT_FORCE),
    ROW("break_torque", NUMBER, def.break_torque, "N·m past which it breaks; 0 is never", .high = KERF_MAX_JOINT_FORCE),
    ROW("collide", BOOL, def.collide, "Whether the two bodies still collide with each other"),
    ROW("hardness", NUMBER, def.hardness, "A cut or carve with this much `power` severs it; 0 is never", .high = 1e15),
    ROW("cut_radius", NUMBER, def.cut_radius, "Metres from the joint within which one meets it", .fallback = {0.05},
        .high = KERF_MAX_CUT_MARGIN),
};

const char *kerf_joint_controls_given(const kerf_joint_controls *controls) {
    if (controls->limits) return "limits";
    return controls->motor ? "motor" : controls->spring ? "spring" : controls->steer ? "steer" : NULL;
}

kerf_status kerf_joint_controls_check(const kerf_joint_controls *controls, kerf_error *error) {
    const double *limits = controls->limits;
    if (!limits || limits[0] <= limits[1]) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "limits", "the low one, %g, is above the high one, %g", limits[0], limits[1]);
}

static kerf_status check_joint(const void *object, kerf_error *error) {
    const kerf_joint_spec *spec = object;
    const kerf_motor_spec *drive = spec->controls.motor;
    bool distance = spec->def.type == KERF_JOINT_DISTANCE;
    if (spec->anchor_b && !distance) return kerf_fail(error, KERF_INVALID, "anchor_b", "only a distance joint has one");
    if (distance && !spec->anchor && !spec->a.id && !spec->a.name)
        return kerf_fail(error, KERF_INVALID, "anchor", "is required for a distance joint to the world");
    if (drive && drive->speed && *drive->speed != 0 && !drive->max_force)
        return kerf_fail(error, KERF_INVALID, "motor.max_force", "is required for a motor with a speed");
    return kerf_joint_controls_check(&spec->controls, error);
}

const kerf_schema kerf_joint_schema = {
    .name = "joint", .size = sizeof(kerf_joint_spec), KERF_FIELDS(fields), .check = check_joint};

static double given_or(const double *given, double otherwise) { return given ? *given : otherwise; }

static kerf_motor changed_motor(kerf_motor old, const kerf_motor_spec *spec) {
    return spec ? (kerf_motor){given_or(spec->speed, old.speed), given_or(spec->max_force, old.max_force)} : old;
}

/* A frequency takes the place of a stiffness, and the other way round. */
static kerf_spring changed_spring(kerf_spring old, const kerf_spring_spec *spec) {
    if (!spec) return old;
    return (kerf_spring){.frequency = given_or(spec->frequency, spec->stiffness ? 0 : old.frequency),
                         .damping_ratio = given_or(spec->damping_ratio, old.damping_ratio),
                         .stiffness = given_or(spec->stiffness, spec->frequency ? 0 : old.stiffness),
                         .damping = given_or(spec->damping, old.damping),
                         .target = given_or(spec->target, old.target),
                         .max_force = given_or(spec->max_force, old.max_force)};
}

kerf_status kerf_joint_controls_apply(const kerf_joint_controls *controls, kerf_world *world,
                                      const kerf_joint_state *joint, kerf_error *error) {
    kerf_motor new_motor = changed_motor(joint->motor, controls->motor);
    kerf_spring new_spring = changed_spring(joint->spring, controls->spring);
    kerf_joint_change change = {.motor = controls->motor ? &new_motor : NULL,
                                .spring = controls->spring ? &new_spring : NULL,
                                .limits = controls->limits,
                                .steer = controls->steer};
    return kerf_joint_set(world, joint->id, &change, error);
}

static kerf_vec3 anchor_or_center(const kerf_vec3 *anchor, const kerf_world *world, kerf_id id) {
    if (anchor) return *anchor;
    kerf_body_state body = {0};
    kerf_body_get(world, id, &body);
    return body.center;
}

kerf_status kerf_joint_spec_spawn(const kerf_joint_spec *spec, kerf_world *world, kerf_id *id, kerf_error *error) {
    const kerf_joint_controls *controls = &spec->controls;
    kerf_joint_def def = spec->def;
    KERF_TRY(kerf_target_body(world, spec->a, "a", &def.a, error));
    KERF_TRY(kerf_target_body(world, spec->b, "b", &def.b, error));
    def.anchor = anchor_or_center(spec->anchor, world, def.type == KERF_JOINT_DISTANCE ? def.a : def.b);
    def.anchor_b = anchor_or_center(spec->anchor_b, world, def.b);
    def.motor = changed_motor(def.motor, controls->motor);
    def.spring = changed_spring(def.spring, controls->spring);
    def.steer = given_or(controls->steer, 0);
    if (controls->limits) {
        def.limited = true;
        def.low = controls->limits[0];
        def.high = controls->limits[1];
    }
    return kerf_joint_spawn(world, &def, id, error);
}
