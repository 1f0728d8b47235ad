#include "dynamics/joints/plain.h"

#include "dynamics/joints/ends.h"

static void put_row(float row[4], kerf_vec3 v) {
    row[0] = (float)v.x;
    row[1] = (float)v.y;
    row[2] = (float)v.z;
    row[3] = 0;
}

static kerf_vec3 get_row(const float row[4]) { return vec3(row[0], row[1], row[2]); }

static kerf_pose start_pose(const kerf_body *body) {
    return body ? (kerf_pose){body->center, body->rotation} : POSE_IDENTITY;
}

void kerf_plain_joint_load(const kerf_joint *joint, const kerf_body *body_a, const kerf_body *body_b,
                           kerf_joint_seed *seed) {
    kerf_pose a = start_pose(body_a), b = start_pose(body_b);
    kerf_vec3 arm_a = quat_rotate(a.rotation, joint->a.anchor), arm_b = quat_rotate(b.rotation, joint->b.anchor);
    seed->a = body_a ? body_a->awake_index : KERF_NONE;
    seed->b = body_b->awake_index;
    seed->arm_a = vec3_narrow(seed->a == KERF_NONE ? VEC3_ZERO : arm_a);
    seed->arm_b = vec3_narrow(seed->b == KERF_NONE ? VEC3_ZERO : arm_b);
    seed->gap = vec3_narrow(vec3_add(vec3_sub(vec3_sub(b.position, a.position), arm_a), arm_b));
    seed->acceleration = (float)real_min(kerf_joint_acceleration(joint, body_a, body_b), KERF_MAX_FORCE);
    const double *linear = &joint->forces[KERF_FORCE_LINEAR], *angular = &joint->forces[KERF_FORCE_ANGULAR];
    put_row(seed->forces[0], vec3(linear[0], linear[1], linear[2]));
    if (joint->type == KERF_JOINT_BALL) return;

    kerf_quat frame_a = quat_multiply(a.rotation, joint->a.frame), frame_b = quat_multiply(b.rotation, joint->b.frame);
    if (joint->type == KERF_JOINT_FIXED) {
        put_row(seed->forces[1], vec3(angular[0], angular[1], angular[2]));
        quat_narrow(seed->frame[0], quat_multiply(frame_b, quat_conjugate(frame_a)));
        return;
    }
    mat3 axes = mat3_from_quat(frame_a);
    put_row(seed->forces[1], vec3(angular[1], angular[2], 0));
    put_row(seed->frame[0], axes.y);
    put_row(seed->frame[1], axes.z);
    put_row(seed->frame[2], quat_rotate(frame_b, vec3(1, 0, 0)));
}

static vec3f three_forces(const kerf_joint *joint, int first) {
    return vec3_narrow(vec3(joint->forces[first], joint->forces[first + 1], joint->forces[first + 2]));
}

void kerf_plain_controls_load(const kerf_joint *joint, const kerf_body *a, const kerf_body *b,
                              kerf_control_seed *seed) {
    const double out_of_reach = 1e6;
    bool ball = joint->type == KERF_JOINT_BALL;
    double cone = ball && joint->cone > 0 ? joint->cone : out_of_reach;
    *seed = (kerf_control_seed){.low = (float)(joint->limited ? real_max(joint->low, -out_of_reach) : -out_of_reach),
                                .high = (float)(joint->limited ? real_min(joint->high, out_of_reach) : out_of_reach),
                                .cone = (float)(ball && joint->limited ? real_min(cone, KERF_MAX_TWISTED_SWING) : cone),
                                .twist = (float)(joint->limited ? joint->coordinate : 0),
                                .motor_forces = three_forces(joint, KERF_FORCE_MOTOR),
                                .speed = (float)joint->motor.speed,
                                .limit_forces = three_forces(joint, KERF_FORCE_LOW),
                                .max_force = (float)real_min(joint->motor.max_force, KERF_MAX_FORCE)};
    quat_narrow(seed->frame_a, quat_multiply(start_pose(a).rotation, joint->a.frame));
    quat_narrow(seed->frame_b, quat_multiply(b->rotation, joint->b.frame));
}

/* How far the bodies have turned in all tells which whole turn a hinge is on. */
static void follow_twist(const kerf_batch *batch, kerf_joint *joint) {
    const kerf_joint_end *ends[2] = {&joint->a, &joint->b};
    kerf_quat frames[2];
    kerf_vec3 turns[2];
    for (size_t k = 0; k < 2; k++) {
        uint32_t member = kerf_end_member(batch, ends[k]);
        frames[k] = quat_multiply(kerf_end_pose(batch, ends[k], member).rotation, ends[k]->frame);
        turns[k] = member == KERF_NONE ? VEC3_ZERO : vec3_widen(batch->progress[member].total.angular);
    }
    double rough = joint->coordinate + vec3_dot(vec3_sub(turns[1], turns[0]), quat_rotate(frames[0], vec3(1, 0, 0)));
    double twist = kerf_twist_angle(quat_multiply(quat_conjugate(frames[0]), frames[1]));
    double coordinate = joint->type == KERF_JOINT_BALL ? twist : rough + kerf_wrap_angle(twist - rough);
    joint->coordinate = fabs(coordinate) < KERF_MAX_FORCE ? coordinate : 0;
}

/* The stage tells its kind, which spares a ball the cache line that says so. */
void kerf_plain_joint_store(const kerf_joint_stage *stage, kerf_joint *joint, const kerf_joint_yield *yield) {
    bool hinge = stage->rows == KERF_PLAIN_HINGE;
    joint->force = get_row(yield->force);
    joint->torque = get_row(yield->torque);
    for (size_t k = 0; k < 3; k++) joint->forces[KERF_FORCE_LINEAR + k] = yield->forces[0][k];
    for (size_t k = 0; k < 3 && stage->controlled; k++) {
        joint->forces[KERF_FORCE_MOTOR + k] = yield->controls[0][k];
        joint->forces[KERF_FORCE_LOW + k] = yield->controls[1][k];
    }
    if (hinge || (stage->controlled && (joint->limited || joint->cone > 0))) follow_twist(stage->batch, joint);
    if (stage->rows == KERF_PLAIN_BALL) return;
    size_t first = hinge ? 1 : 0;
    for (size_t k = first; k < 3; k++) joint->forces[KERF_FORCE_ANGULAR + k] = yield->forces[1][k - first];
}
