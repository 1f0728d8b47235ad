/* Plain joints: balls, hinges and welds with no spring. Chains, buildings and ragdolls have them by the thousand, so
 * they are solved in lanes (solver/joint_lanes.h). This is their way in and out. */
#ifndef KERF_DYNAMICS_JOINTS_PLAIN_H
#define KERF_DYNAMICS_JOINTS_PLAIN_H

#include "dynamics/solver/batch.h"

/* A plain joint is known by its number of rows. The first three hold its point. */
enum { KERF_PLAIN_BALL = 3, KERF_PLAIN_HINGE = 5, KERF_PLAIN_WELD = 6 };

/* A plain joint at the start of a tick, in the world's axes and in rows of four floats. A ball needs only the first
 * cache line. */
typedef struct kerf_joint_seed {
    vec3f arm_a;        /* from a's centre to its anchor; zero if a never moves */
    float acceleration; /* that its force gave its bodies against each other */
    vec3f arm_b;
    uint32_t a; /* an awake index, or KERF_NONE for an end that never moves */
    vec3f gap;  /* from a's anchor to b's */
    uint32_t b;
    float forces[2][4]; /* of the point's rows, and of the others */
    float frame[3][4];  /* a hinge's y and z axes on a, and its x axis on b; or how far a weld is turned */
    float unused[4];    /* so that each starts a line */
} kerf_joint_seed;

/* The same for its limits and its motor, if it has any. A limit that it lacks is out of reach. */
typedef struct kerf_control_seed {
    float frame_a[4], frame_b[4];
    float low, high, cone, twist;
    vec3f motor_forces;
    float speed;
    vec3f limit_forces;
    float max_force;
} kerf_control_seed;

/* Radians: past this, a float is too coarse for a hinge's limit. */
#define KERF_PLAIN_ANGLE 64

/* A plain joint at the end of a tick. */
typedef struct kerf_joint_yield {
    float forces[2][4];
    float controls[2][4];      /* the forces of its motor, and of its limits */
    float force[4], torque[4]; /* on b, over the tick */
} kerf_joint_yield;

static inline bool kerf_is_plain_end(const kerf_body *body, const kerf_joint_end *end) {
    return !body || body->motion == KERF_STATIC ||
           (!body->lock && vec3_length_squared(end->anchor) < body->plain_reach);
}

static inline bool kerf_joint_is_controlled(const kerf_joint *joint) {
    return joint->limited || joint->cone > 0 || joint->motor.max_force > 0;
}

/* One of the three kinds, or 0 for a joint that needs the general solver. `a` is NULL for the world. */
static inline uint32_t kerf_plain_joint_rows(const kerf_joint *joint, const kerf_body *a, const kerf_body *b) {
    static const uint8_t rows[KERF_JOINT_GRAB + 1] = {[KERF_JOINT_BALL] = KERF_PLAIN_BALL,
                                                      [KERF_JOINT_HINGE] = KERF_PLAIN_HINGE,
                                                      [KERF_JOINT_FIXED] = KERF_PLAIN_WELD};
    if (kerf_spring_acts(&joint->spring) || (joint->type == KERF_JOINT_FIXED && kerf_joint_is_controlled(joint)))
        return 0;
    if (joint->limited && fabs(joint->coordinate) > KERF_PLAIN_ANGLE) return 0;
    return kerf_is_plain_end(a, &joint->a) && kerf_is_plain_end(b, &joint->b) ? rows[joint->type] : 0;
}

void kerf_plain_joint_load(const kerf_joint *joint, const kerf_body *body_a, const kerf_body *body_b,
                           kerf_joint_seed *seed);
void kerf_plain_controls_load(const kerf_joint *joint, const kerf_body *a, const kerf_body *b, kerf_control_seed *seed);
void kerf_plain_joint_store(const kerf_joint_stage *stage, kerf_joint *joint, const kerf_joint_yield *yield);

#endif
