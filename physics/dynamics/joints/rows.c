#include "dynamics/joints/rows.h"

#include "math/matrix.h"

#define GRAB_RATE 20.0 /* 1/s at which a held point closes on its goal, if its force allows */

/* Calms what dangles from a grab: critical for a swing of 0.8 Hz, with no stiffness of its own. */
static const kerf_spring grab_damper = {.frequency = 1e-3, .damping_ratio = 800};

static const kerf_vec3 world_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef struct layout {
    kerf_joint *joint;
    kerf_row_set *set;
    kerf_quat frame_a, frame_b;
    kerf_vec3 gap; /* from a's anchor to b's */
} layout;

static kerf_row *add(const layout *at, kerf_row row, kerf_row_kind kind, int place) {
    row.kind = (uint8_t)kind;
    row.place = (uint8_t)place;
    at->set->rows[at->set->count] = row;
    return &at->set->rows[at->set->count++];
}

/* Along a direction that is fixed in the world. */
static kerf_row pulling(const layout *at, kerf_vec3 direction) {
    return (kerf_row){direction, vec3_cross(at->set->arm_a, direction), vec3_cross(at->set->arm_b, direction),
                      .error = vec3_dot(direction, at->gap)};
}

/* Along a direction that turns with a. */
static kerf_row sliding(const layout *at, kerf_vec3 direction) {
    kerf_row row = pulling(at, direction);
    row.angular_a = vec3_add(row.angular_a, vec3_cross(at->gap, direction));
    return row;
}

static kerf_row turning(kerf_vec3 axis, double error) {
    return (kerf_row){.angular_a = axis, .angular_b = axis, .error = error};
}

static kerf_row reversed(kerf_row row) {
    return (kerf_row){vec3_negate(row.linear), vec3_negate(row.angular_a), vec3_negate(row.angular_b),
                      .error = -row.error};
}

static kerf_row less(kerf_row row, double amount) {
    row.error -= amount;
    return row;
}

static void hold_point(const layout *at) {
    for (int k = 0; k < 3; k++) add(at, pulling(at, world_axes[k]), KERF_ROW_EQUAL, KERF_FORCE_LINEAR + k);
}

/* `local` is the line's direction in a's joint frame. */
static void hold_line(const layout *at, kerf_vec3 local) {
    kerf_vec3 across = vec3_perpendicular(local);
    add(at, sliding(at, quat_rotate(at->frame_a, across)), KERF_ROW_EQUAL, KERF_FORCE_LINEAR + 1);
    add(at, sliding(at, quat_rotate(at->frame_a, vec3_cross(local, across))), KERF_ROW_EQUAL, KERF_FORCE_LINEAR + 2);
}

static void hold_rotation(const layout *at) {
    kerf_quat off = quat_multiply(at->frame_b, quat_conjugate(at->frame_a));
    kerf_vec3 error = vec3_scale(quat_vector(off), off.w < 0 ? -2 : 2);
    for (int k = 0; k < 3; k++)
        add(at, turning(world_axes[k], vec3_at(error, k)), KERF_ROW_EQUAL, KERF_FORCE_ANGULAR + k);
}

/* Keeps b's axis along the frame's, and returns the latter. */
static kerf_vec3 hold_axis(const layout *at, kerf_quat frame) {
    mat3 axes = mat3_from_quat(frame);
    kerf_vec3 tilt = vec3_cross(axes.x, quat_rotate(at->frame_b, world_axes[0]));
    add(at, turning(axes.y, vec3_dot(tilt, axes.y)), KERF_ROW_EQUAL, KERF_FORCE_ANGULAR + 1);
    add(at, turning(axes.z, vec3_dot(tilt, axes.z)), KERF_ROW_EQUAL, KERF_FORCE_ANGULAR + 2);
    return axes.x;
}

static void add_motor(const layout *at, kerf_row row, double speed, int index, uint8_t bundle) {
    if (at->joint->motor.max_force <= 0) return;
    row.speed = speed;
    row.max_force = at->joint->motor.max_force;
    row.bundle = bundle;
    add(at, row, KERF_ROW_MOTOR, KERF_FORCE_MOTOR + index);
}

static void add_spring(const layout *at, kerf_row row, const kerf_spring *spring, int index, uint8_t bundle) {
    if (!kerf_spring_acts(spring)) return;
    row.spring = spring;
    row.max_force = spring->max_force > 0 ? spring->max_force : HUGE_VAL;
    row.bundle = bundle;
    add(at, row, KERF_ROW_SPRING, KERF_FORCE_SPRING + index);
}

/* The row's error is the coordinate. Limits come last, so that they have the last word. */
static void add_limits(const layout *at, kerf_row row) {
    at->joint->coordinate = row.error;
    if (!at->joint->limited) return;
    add(at, less(row, at->joint->low), KERF_ROW_LIMIT, KERF_FORCE_LOW);
    add(at, reversed(less(row, at->joint->high)), KERF_ROW_LIMIT, KERF_FORCE_HIGH);
}

static void control(const layout *at, kerf_row row) {
    const kerf_joint *joint = at->joint;
    add_spring(at, less(row, joint->length + joint->spring.target), &joint->spring, 0, 1);
    add_motor(at, row, joint->motor.speed, 0, 1);
    add_limits(at, row);
}

static double twist_of(const layout *at) {
    return kerf_twist_angle(quat_multiply(quat_conjugate(at->frame_a), at->frame_b));
}

/* These rows lie along b's own axes, so that a limb's slight inertia about its length gets a spring to match. */
static void steady_ball(const layout *at) {
    const kerf_joint *joint = at->joint;
    kerf_quat rest =
        quat_multiply(at->frame_a, quat_multiply(joint->posture, quat_about(world_axes[0], joint->spring.target)));
    kerf_vec3 error = quat_to_turn(quat_multiply(quat_conjugate(rest), at->frame_b)), axes[3];
    for (int k = 0; k < 3; k++) axes[k] = quat_rotate(at->frame_b, world_axes[k]);
    /* Away from rest, each part of the error changes with turning about an axis that leans away from its own. */
    double square = vec3_length_squared(error), curl = 1.0 / 12 + square * (1.0 / 720 + square * (1.0 / 23000));
    for (int k = 0; k < 3; k++) {
        kerf_vec3 across = vec3_cross(error, world_axes[k]);
        kerf_vec3 axis = vec3_add_scaled(vec3_add_scaled(world_axes[k], across, -0.5), vec3_cross(error, across), curl);
        add_spring(at, turning(quat_rotate(at->frame_b, axis), vec3_at(error, k)), &joint->spring, k, k == 2 ? 3 : 0);
    }
    for (int k = 0; k < 3; k++) add_motor(at, turning(axes[k], 0), k ? 0 : joint->motor.speed, k, k == 2 ? 3 : 0);
}

static void lay_out_ball(const layout *at) {
    const kerf_joint *joint = at->joint;
    hold_point(at);
    if (kerf_spring_acts(&joint->spring) || joint->motor.max_force > 0) steady_ball(at);
    if (!joint->limited && joint->cone == 0) return;

    kerf_vec3 axis_a = quat_rotate(at->frame_a, world_axes[0]), axis_b = quat_rotate(at->frame_b, world_axes[0]);
    kerf_vec3 swing = vec3_cross(axis_a, axis_b);
    double cosine = vec3_dot(axis_a, axis_b);
    add_limits(at, turning(vec3_scale(vec3_add(axis_a, axis_b), 1 / real_max(1 + cosine, 0.1)), twist_of(at)));
    double cone = joint->cone > 0 ? joint->cone : KERF_PI;
    if (joint->limited) cone = real_min(cone, KERF_MAX_TWISTED_SWING);
    add(at, reversed(turning(vec3_normalize(swing), kerf_atan2(vec3_length(swing), cosine) - cone)), KERF_ROW_LIMIT,
        KERF_FORCE_CONE);
}

static void lay_out_hinge(const layout *at) {
    hold_point(at);
    kerf_vec3 axis = hold_axis(at, at->frame_a);
    double before = at->joint->coordinate;
    control(at, turning(axis, before + kerf_wrap_angle(twist_of(at) - before)));
}

static void lay_out_distance(const layout *at) {
    const kerf_joint *joint = at->joint;
    at->set->distance = vec3_length(at->gap);
    kerf_row row =
        pulling(at, at->set->distance > 1e-9 ? vec3_normalize(at->gap) : quat_rotate(at->frame_a, world_axes[0]));
    if (!joint->limited && joint->motor.max_force <= 0 && !kerf_spring_acts(&joint->spring))
        add(at, less(row, joint->length), KERF_ROW_EQUAL, KERF_FORCE_LINEAR);
    control(at, row);
}

static void lay_out_wheel(const layout *at) {
    const kerf_joint *joint = at->joint;
    kerf_row travel = sliding(at, quat_rotate(at->frame_a, joint->suspension));
    if (!joint->limited && !kerf_spring_acts(&joint->spring)) add(at, travel, KERF_ROW_EQUAL, KERF_FORCE_LINEAR);
    hold_line(at, joint->suspension);
    kerf_vec3 axle = hold_axis(at, quat_multiply(at->frame_a, quat_about(joint->suspension, joint->steer)));
    add_motor(at, turning(axle, 0), joint->motor.speed, 0, 1);
    add_spring(at, less(travel, joint->spring.target), &joint->spring, 0, 1);
    add_limits(at, travel);
}

/* A motor that heads for the goal, no faster than half of its force could stop it there. */
static void lay_out_grab(const layout *at, double inverse_mass) {
    double distance = at->joint->coordinate = vec3_length(at->gap);
    double rate = real_min(GRAB_RATE, sqrt(at->joint->motor.max_force * inverse_mass / real_max(distance, 1e-9)));
    for (int k = 0; k < 3; k++) add_spring(at, turning(quat_rotate(at->frame_b, world_axes[k]), 0), &grab_damper, k, 0);
    for (int k = 0; k < 3; k++)
        add_motor(at, pulling(at, world_axes[k]), -rate * vec3_at(at->gap, k), k, k == 2 ? 3 : 0);
}

void kerf_joint_rows(kerf_joint *joint, kerf_pose a, kerf_pose b, double inverse_mass, kerf_row_set *set) {
    set->count = 0;
    set->arm_a = quat_rotate(a.rotation, joint->a.anchor);
    set->arm_b = quat_rotate(b.rotation, joint->b.anchor);
    const layout at = {joint, set, quat_multiply(a.rotation, joint->a.frame), quat_multiply(b.rotation, joint->b.frame),
                       vec3_add(vec3_sub(vec3_sub(b.position, a.position), set->arm_a), set->arm_b)};
    switch (joint->type) {
    case KERF_JOINT_BALL: lay_out_ball(&at); break;
    case KERF_JOINT_HINGE: lay_out_hinge(&at); break;
    case KERF_JOINT_SLIDER:
        hold_line(&at, world_axes[0]);
        hold_rotation(&at);
        control(&at, sliding(&at, quat_rotate(at.frame_a, world_axes[0])));
        break;
    case KERF_JOINT_FIXED:
        hold_point(&at);
        hold_rotation(&at);
        break;
    case KERF_JOINT_DISTANCE: lay_out_distance(&at); break;
    case KERF_JOINT_WHEEL: lay_out_wheel(&at); break;
    case KERF_JOINT_GRAB: lay_out_grab(&at, inverse_mass); break;
    }
}

uint32_t kerf_joint_row_bound(const kerf_joint *joint) {
    static const uint8_t equalities[] = {
        [KERF_JOINT_BALL] = 3,     [KERF_JOINT_HINGE] = 5, [KERF_JOINT_SLIDER] = 5, [KERF_JOINT_FIXED] = 6,
        [KERF_JOINT_DISTANCE] = 1, [KERF_JOINT_WHEEL] = 5, [KERF_JOINT_GRAB] = 6};
    uint32_t controls = (joint->motor.max_force > 0 ? 1U : 0U) + (kerf_spring_acts(&joint->spring) ? 1U : 0U);
    return equalities[joint->type] + controls * (joint->type == KERF_JOINT_BALL ? 3 : 1) + (joint->limited ? 2 : 0) +
           (joint->type == KERF_JOINT_BALL && (joint->limited || joint->cone > 0) ? 1 : 0);
}
