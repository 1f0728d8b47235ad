/* What both of the joints' solvers share: where a joint's ends are in a batch, and how hard it is pushed together. */
#ifndef KERF_DYNAMICS_JOINTS_ENDS_H
#define KERF_DYNAMICS_JOINTS_ENDS_H

#include "dynamics/islands.h"

/* As for contacts: (ωh)² and 2ζωh. */
#define KERF_JOINT_STIFFNESS 1.8
#define KERF_JOINT_DAMPING 8.0
#define KERF_JOINT_PUSH (KERF_JOINT_STIFFNESS / (KERF_JOINT_STIFFNESS + KERF_JOINT_DAMPING))
#define KERF_JOINT_KEEP (1 - 1 / (1 + KERF_JOINT_STIFFNESS + KERF_JOINT_DAMPING))

/* Along a chain, one rigid pass can't take back all the speed of a hard push, and the rest is new energy. So past a
 * small error, in metres or radians, only a share of the rest counts, up to a limit. */
#define KERF_JOINT_STIFF_ERROR 0.004
#define KERF_JOINT_SLOW_SHARE 0.1
#define KERF_JOINT_MAX_ERROR 0.2

#define KERF_JOINT_MAX_TURN 0.1 /* rad in a substep, up to which a path's curve is foreseen */

/* NULL for the world. */
static inline const kerf_body *kerf_end_body(const kerf_batch *batch, const kerf_joint_end *end) {
    return end->slot == KERF_NONE ? NULL : &batch->dynamics->bodies.items[end->slot];
}

/* KERF_NONE for an end that isn't dynamic. */
static inline uint32_t kerf_end_member(const kerf_batch *batch, const kerf_joint_end *end) {
    const kerf_body *body = kerf_end_body(batch, end);
    return body && body->motion == KERF_DYNAMIC ? batch->plan->seats[body->awake_index].member : KERF_NONE;
}

/* Its body's centre and rotation, as the batch now stands. */
static inline kerf_pose kerf_end_pose(const kerf_batch *batch, const kerf_joint_end *end, uint32_t member) {
    const kerf_body *body = kerf_end_body(batch, end);
    if (!body) return POSE_IDENTITY;
    if (member == KERF_NONE) {
        kerf_course course = kerf_body_course(body);
        return (kerf_pose){kerf_course_center(&course, batch->elapsed), kerf_course_rotation(&course, batch->elapsed)};
    }
    const kerf_progress *progress = &batch->progress[member];
    return (kerf_pose){vec3_add(body->center, vec3_widen(progress->total.linear)),
                       quat_multiply(quat_widen(progress->turn), body->rotation)};
}

/* What its force gave its bodies against each other in the last tick. */
static inline double kerf_joint_acceleration(const kerf_joint *joint, const kerf_body *a, const kerf_body *b) {
    return vec3_length(joint->force) * (b->inverse_mass + (a ? a->inverse_mass : 0));
}

/* How far a joint stretches for each unit of that. It is no jolt, and so is pushed back at full strength too. */
static inline double kerf_joint_stretchiness(const kerf_batch *batch) {
    return batch->substep * batch->substep / (KERF_JOINT_STIFFNESS * kerf_mending_share(batch->dynamics));
}

#endif
