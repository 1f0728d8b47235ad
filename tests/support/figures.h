/* Short ways to make joints, and a ragdoll. All is built with exact arithmetic. */
#ifndef KERF_TESTS_FIGURES_H
#define KERF_TESTS_FIGURES_H

#include "support/worlds.h"

static inline kerf_joint_def joint_at(kerf_joint_type type, kerf_id a, kerf_id b, kerf_vec3 anchor, kerf_vec3 axis) {
    kerf_joint_def def = kerf_joint_def_default();
    def.type = type;
    def.a = a;
    def.b = b;
    def.anchor = anchor;
    def.axis = axis;
    return def;
}

static inline kerf_joint_def limited(kerf_joint_def def, double low, double high) {
    def.limited = true;
    def.low = low;
    def.high = high;
    return def;
}

static inline kerf_id join(kerf_world *world, kerf_joint_def def) {
    kerf_id id = 0;
    must(kerf_joint_spawn(world, &def, &id, NULL));
    return id;
}

static inline kerf_joint_state joint_state(const kerf_world *world, kerf_id id) {
    kerf_joint_state state = {0};
    must(kerf_joint_get(world, id, &state) ? KERF_OK : KERF_NOT_FOUND);
    return state;
}

typedef struct ragdoll {
    kerf_id torso, head;
    kerf_id upper[4], lower[4]; /* two arms, then two legs */
} ragdoll;

static inline void join_by_cone(kerf_world *world, kerf_id a, kerf_id b, kerf_vec3 anchor, double up, double cone) {
    kerf_joint_def def = limited(joint_at(KERF_JOINT_BALL, a, b, anchor, vec3(0, up, 0)), -0.5, 0.5);
    def.cone = cone;
    def.motor.max_force = 0.5;
    join(world, def);
}

/* Standing, with its feet at this point. */
static inline ragdoll add_ragdoll(kerf_world *world, kerf_vec3 feet) {
    ragdoll doll = {.torso = add(world, body_at(box_shape(0.36, 0.6, 0.2), feet.x, feet.y + 1.2, feet.z))};
    doll.head = add(world, body_at(ball_shape(0.11), feet.x, feet.y + 1.63, feet.z));
    join_by_cone(world, doll.torso, doll.head, vec3_add(feet, vec3(0, 1.5, 0)), 1, 0.6);
    for (size_t i = 0; i < 4; i++) {
        double length = i < 2 ? 0.3 : 0.45, radius = i < 2 ? 0.045 : 0.07;
        kerf_vec3 top = vec3_add(feet, vec3((i % 2 ? 1 : -1) * (i < 2 ? 0.25 : 0.1), i < 2 ? 1.45 : 0.9, 0));
        doll.upper[i] = add(world, body_at(capsule_shape(radius, length), top.x, top.y - 0.5 * length, top.z));
        doll.lower[i] = add(world, body_at(capsule_shape(radius, length), top.x, top.y - 1.5 * length, top.z));
        join_by_cone(world, doll.torso, doll.upper[i], top, -1, i < 2 ? 2 : 1.2);
        kerf_joint_def bend = joint_at(KERF_JOINT_HINGE, doll.upper[i], doll.lower[i],
                                       vec3(top.x, top.y - length, top.z), vec3(i < 2 ? -1 : 1, 0, 0));
        bend.motor.max_force = 0.5;
        join(world, limited(bend, 0, 2.3));
    }
    return doll;
}

#endif
