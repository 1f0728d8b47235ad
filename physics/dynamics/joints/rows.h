/* Says what each kind of joint asks of its bodies, as rows that one solver handles alike. */
#ifndef KERF_DYNAMICS_JOINTS_ROWS_H
#define KERF_DYNAMICS_JOINTS_ROWS_H

#include "dynamics/joints/joint.h"

#define KERF_MAX_JOINT_ROWS 12

typedef enum kerf_row_kind {
    KERF_ROW_EQUAL,  /* keeps its error at 0 */
    KERF_ROW_LIMIT,  /* keeps it from falling below 0 */
    KERF_ROW_MOTOR,  /* keeps its speed at `speed` */
    KERF_ROW_SPRING, /* follows `spring` */
} kerf_row_kind;

/* Its speed is linear · (b's velocity - a's) + angular_b · b's spin - angular_a · a's spin. */
typedef struct kerf_row {
    kerf_vec3 linear, angular_a, angular_b;
    double error;
    union {
        double speed;
        const kerf_spring *spring;
    };
    double max_force;
    uint8_t kind;
    uint8_t place;  /* in the joint's forces */
    uint8_t bundle; /* for a motor or a spring: how many rows, ending with this one, share `max_force`; or 0 */
} kerf_row;

typedef struct kerf_row_set {
    kerf_row *rows; /* the equalities come first */
    uint32_t count;
    kerf_vec3 arm_a, arm_b; /* from each centre to its anchor */
    double distance;        /* between a distance joint's anchors */
} kerf_row_set;

/* Fills in the rows for bodies whose centres and rotations are these, and brings the joint's coordinate up to date.
 * Which rows there are depends on the joint's settings alone. `inverse_mass` is the sum of both bodies'. */
void kerf_joint_rows(kerf_joint *joint, kerf_pose a, kerf_pose b, double inverse_mass, kerf_row_set *set);

/* At least as many as kerf_joint_rows makes. */
uint32_t kerf_joint_row_bound(const kerf_joint *joint);

#endif
