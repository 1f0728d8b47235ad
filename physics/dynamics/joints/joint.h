/* A joint as the step sees it. */
#ifndef KERF_DYNAMICS_JOINTS_JOINT_H
#define KERF_DYNAMICS_JOINTS_JOINT_H

#include "kerf/joint.h"
#include "math/angles.h"

/* Where each of a joint's rows keeps its force from one tick to the next. The first four take three places each. */
enum {
    KERF_FORCE_LINEAR = 0,
    KERF_FORCE_ANGULAR = 3,
    KERF_FORCE_MOTOR = 6,
    KERF_FORCE_SPRING = 9,
    KERF_FORCE_LOW = 12,
    KERF_FORCE_HIGH,
    KERF_FORCE_CONE,
    KERF_JOINT_FORCES
};

/* Where a joint sits on a body, from its centre of mass and in its own axes; or where it sits in the world. */
typedef struct kerf_joint_end {
    uint32_t slot; /* KERF_NONE for the world */
    kerf_vec3 anchor;
    kerf_quat frame; /* its x is the joint's axis */
} kerf_joint_end;

typedef struct kerf_joint {
    /* What every step reads of every joint comes first. */
    kerf_id id; /* 0 in a free slot */
    kerf_joint_type type;
    uint32_t stage; /* no two joints of one stage share a body that can move */
    bool limited, collide;
    double cone, break_force, break_torque;
    kerf_motor motor;
    kerf_spring spring;
    kerf_joint_end a, b;
    kerf_vec3 force, torque; /* on b, at its anchor, over the last tick */
    double forces[KERF_JOINT_FORCES];

    double coordinate;
    double low, high, steer;
    double length;           /* a distance joint's, as it was made */
    kerf_vec3 suspension;    /* a wheel's, in a's joint frame */
    kerf_quat posture;       /* where a ball's spring rests: b's joint frame in a's, before the twist of its target */
    double spring_masses[3]; /* for each of its spring's rows; 0 until the next step finds it */
    double hardness, cut_radius;
    char *name; /* a shared block, or NULL */
} kerf_joint;

/* The slot at the end that isn't this one. */
static inline uint32_t kerf_joint_other(const kerf_joint *joint, uint32_t slot) {
    return joint->a.slot == slot ? joint->b.slot : joint->a.slot;
}

static inline bool kerf_spring_acts(const kerf_spring *spring) {
    return spring->frequency > 0 || spring->stiffness > 0 || spring->damping > 0;
}

/* The twist about x of one joint frame in another. */
static inline double kerf_twist_angle(kerf_quat relative) {
    return kerf_wrap_angle(2 * kerf_atan2(relative.x, relative.w));
}

#endif
