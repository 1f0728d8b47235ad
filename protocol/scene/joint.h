/* Joints as scenes, `spawn` and `set` describe them. */
#ifndef KERF_SCENE_JOINT_H
#define KERF_SCENE_JOINT_H

#include "kerf/joint.h"
#include "schema/schema.h"

/* In these three, NULL is a value left out. */
typedef struct kerf_motor_spec {
    const double *speed, *max_force;
} kerf_motor_spec;

typedef struct kerf_spring_spec {
    const double *frequency, *damping_ratio, *stiffness, *damping, *target, *max_force;
} kerf_spring_spec;

/* What can be changed once a joint is made. */
typedef struct kerf_joint_controls {
    const double *limits, *steer;
    const kerf_motor_spec *motor;
    const kerf_spring_spec *spring;
} kerf_joint_controls;

typedef struct kerf_joint_spec {
    kerf_joint_def def; /* without what the members below stand for */
    kerf_target a, b;
    const kerf_vec3 *anchor, *anchor_b;
    kerf_joint_controls controls;
} kerf_joint_spec;

extern const kerf_schema kerf_joint_schema, kerf_motor_schema, kerf_spring_schema;

/* By kerf_joint_type, as far as they can be spawned. */
#define KERF_JOINT_NAMES "ball", "hinge", "slider", "fixed", "distance", "wheel"

/* The rows of a kerf_joint_controls. `unset` is what the docs give as their default. */
#define KERF_JOINT_CONTROL_ROWS(object, member, unset)                                                                 \
    KERF_ROW("limits", PAIR, object, member.limits, "The lowest and highest value of a joint's coordinate",            \
             .presence = KERF_BOXED, .otherwise = unset, .low = -KERF_MAX_COORDINATE, .high = KERF_MAX_COORDINATE),    \
        KERF_ROW("motor", OBJECT, object, member.motor, "Drives the coordinate", .presence = KERF_BOXED,               \
                 .otherwise = unset, .schema = &kerf_motor_schema),                                                    \
        KERF_ROW("spring", OBJECT, object, member.spring, "Pulls it towards a target", .presence = KERF_BOXED,         \
                 .otherwise = unset, .schema = &kerf_spring_schema),                                                   \
        KERF_ROW("steer", NUMBER, object, member.steer, "A wheel joint's angle about its `suspension`",                \
                 .presence = KERF_BOXED, .otherwise = unset, .low = -6.28, .high = 6.28)

/* The key of the first that is given, or NULL. */
const char *kerf_joint_controls_given(const kerf_joint_controls *controls);
kerf_status kerf_joint_controls_check(const kerf_joint_controls *controls, kerf_error *error);
/* What a motor or a spring leaves out stays as it is. */
kerf_status kerf_joint_controls_apply(const kerf_joint_controls *controls, kerf_world *world,
                                      const kerf_joint_state *joint, kerf_error *error);

/* Finds the joint's bodies and anchors, and adds it. `id` may be NULL. */
kerf_status kerf_joint_spec_spawn(const kerf_joint_spec *spec, kerf_world *world, kerf_id *id, kerf_error *error);

#endif
