/* Solves any joint, one at a time and in doubles. Plain ones go through lanes instead (plain.h). */
#ifndef KERF_DYNAMICS_JOINTS_JOINT_SOLVER_H
#define KERF_DYNAMICS_JOINTS_JOINT_SOLVER_H

#include "dynamics/joints/rows.h"
#include "dynamics/solver/batch.h"

/* An impulse on b at its centre, and the moments on each body. */
typedef struct kerf_wrench {
    kerf_vec3 linear, angular_a, angular_b;
} kerf_wrench;

/* One joint through one tick. */
typedef struct kerf_joint_work {
    kerf_joint *joint;
    uint32_t member_a, member_b; /* KERF_NONE for an end that isn't dynamic */
    double stiff_error;          /* up to which it is pushed together at full strength */
    uint32_t equalities;
    kerf_row_set set;
    /* How each row's impulse changes each row's speed, a square of the rows' number, with the equalities eliminated:
     * below their diagonal stand the factors, on it the inverse pivots, and the rest is what the other rows feel. */
    double *matrix;
    kerf_wrench applied;      /* in this substep */
    kerf_vec3 spun_a, spun_b; /* the spin that it gave, with the inertias as they then stood */
} kerf_joint_work;

/* Makes room for the rows, in the arena of the batch's worker. */
void kerf_joints_load(kerf_joint_stage *stage);

/* These run over a kerf_joint_stage's joints, as the contacts' kernels do. */
kerf_task kerf_joints_start, kerf_joints_solve, kerf_joints_relax;

#endif
