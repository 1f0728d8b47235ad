/* The limits and motors of balls and hinges, in lanes. Each turns the bodies about some axis, so all that they need of
 * the equalities is how the bodies answer a torque while those hold. Part of kernels.c. */
#ifndef KERF_DYNAMICS_SOLVER_JOINT_CONTROLS_H
#define KERF_DYNAMICS_SOLVER_JOINT_CONTROLS_H

#include "dynamics/solver/joint_block.h"

#define CONTROL_SEED(field) LANES_ROW(kerf_control_seed, field)

/* Every lane has all six. A hinge's motor uses only the first of its three. */
enum { MOTOR_ROWS = 3, LOW_ROW = MOTOR_ROWS, HIGH_ROW, CONE_ROW, CONTROL_ROWS };

typedef struct control_row {
    lanes3 axis;
    lanes3 answer; /* the relative spin that a unit impulse gives */
    lanes mass, impulse;
    lanes error; /* a limit's: the angle that is left to it */
} control_row;

/* It follows a whole joint_block. */
typedef struct control_block {
    lanes4 frame_a, frame_b; /* at the start of the tick */
    lanes low, high, cone, speed, max_impulse;
    lanes twist;
    lanes3 couplings[MOST_ROWS]; /* each equality's speed for a unit torque about each of the world's axes */
    lanes3 reactions[MOST_ROWS]; /* its impulse that takes that away again, negated */
    lanes3 torque;               /* of all the rows */
    control_row rows[CONTROL_ROWS];
} control_block;

LANES_INLINE control_block *controls_of(joint_block *block) { return (control_block *)(block + 1); }

/* Twice the angle of a point with x >= 0. Three halvings bring it where a short series serves. */
LANES_INLINE lanes doubled_angle(lanes y, lanes x) {
    for (int halving = 0; halving < 3; halving++) x += lanes_sqrt(x * x + y * y);
    lanes t = y / lanes_max(x, lanes_splat(1e-20F)), square = t * t;
    return 16 * t * (1 - square * (1.0F / 3 - square * (1.0F / 5 - square * (1.0F / 7 - square * (1.0F / 9)))));
}

/* The same angle, on the whole turn that is nearest to another. Adding the large number rounds. */
LANES_INLINE lanes angle_near(lanes angle, lanes near) {
    const float turn = (float)(2 * KERF_PI), large = 0x1.8p23F;
    return angle + ((near - angle) * (1 / turn) + large - large) * turn;
}

static void aim_controls(control_block *controls, bool hinge, lanes4 turn_a, lanes4 turn_b) {
    const lanes zero = lanes_splat(0);
    lanes4 frame_a = lanes4_multiply(turn_a, controls->frame_a), frame_b = lanes4_multiply(turn_b, controls->frame_b);
    lanes4 relative = lanes4_multiply((lanes4){frame_a.v, -frame_a.w}, frame_b);
    lanes sign = lanes_select(lanes_less(relative.w, zero), lanes_splat(-1), lanes_splat(1));
    lanes twist = doubled_angle(sign * relative.v.x, sign * relative.w);
    controls->twist = twist = hinge ? angle_near(twist, controls->twist) : twist;

    control_row *rows = controls->rows;
    lanes3 axis_a = lanes4_rotate(frame_a, lanes3_splat(1, 0, 0));
    rows[0].axis = rows[LOW_ROW].axis = axis_a;
    rows[1].axis = rows[2].axis = rows[CONE_ROW].axis = lanes3_splat(0, 0, 0);
    rows[CONE_ROW].error = controls->cone;
    if (!hinge) {
        for (size_t k = 0; k < MOTOR_ROWS; k++) rows[k].axis = lanes4_rotate(frame_b, world_axis(k));
        lanes3 axis_b = rows[0].axis, back = lanes3_cross(axis_b, axis_a);
        rows[LOW_ROW].axis =
            lanes3_scale(lanes3_add(axis_a, axis_b), 1 / lanes_max(1 + lanes3_dot(axis_a, axis_b), lanes_splat(0.1F)));
        rows[CONE_ROW].axis =
            lanes3_scale(back, 1 / lanes_max(lanes_sqrt(lanes3_dot(back, back)), lanes_splat(1e-15F)));
        rows[CONE_ROW].error -= doubled_angle(lanes_sqrt(relative.v.y * relative.v.y + relative.v.z * relative.v.z),
                                              lanes_sqrt(relative.v.x * relative.v.x + relative.w * relative.w));
    }
    rows[HIGH_ROW].axis = lanes3_scale(rows[LOW_ROW].axis, lanes_splat(-1));
    rows[LOW_ROW].error = twist - controls->low;
    rows[HIGH_ROW].error = controls->high - twist;
}

static void find_reactions(const joint_block *block, control_block *controls, size_t equalities) {
    lanes3 *reactions = controls->reactions;
    for (size_t i = 0; i < equalities; i++) {
        reactions[i] = controls->couplings[i] =
            lanes3_add(turn_from_row(block, &block->a, i), turn_from_row(block, &block->b, i));
        for (size_t e = 0; e < i; e++)
            reactions[i] = lanes3_add_scaled(reactions[i], reactions[e], -block->FACTOR(i, e));
    }
    for (size_t e = equalities; e--;) {
        reactions[e] = lanes3_scale(reactions[e], block->FACTOR(e, e));
        for (size_t i = e + 1; i < equalities; i++)
            reactions[e] = lanes3_add_scaled(reactions[e], reactions[i], -block->FACTOR(i, e));
    }
}

LANES_INLINE lanes3 torque_of(const control_block *controls) {
    lanes3 sum = lanes3_splat(0, 0, 0);
    for (size_t i = 0; i < CONTROL_ROWS; i++)
        sum = lanes3_add_scaled(sum, controls->rows[i].axis, controls->rows[i].impulse);
    return sum;
}

/* Once the equalities have been laid out. */
static void refresh_controls(joint_block *block, size_t equalities, lanes4 turn_a, lanes4 turn_b) {
    control_block *controls = controls_of(block);
    aim_controls(controls, equalities == KERF_PLAIN_HINGE, turn_a, turn_b);
    find_reactions(block, controls, equalities);
    const lanes_inertia a = inertia_of(block, &block->a), b = inertia_of(block, &block->b);
    lanes_inertia ease = {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
    for (size_t e = 0; e < equalities; e++) {
        lanes3 g = controls->couplings[e], h = controls->reactions[e];
        ease = (lanes_inertia){ease.xx - g.x * h.x, ease.yy - g.y * h.y, ease.zz - g.z * h.z,
                               ease.xy - g.x * h.y, ease.xz - g.x * h.z, ease.yz - g.y * h.z};
    }
    for (control_row *row = controls->rows; row < controls->rows + CONTROL_ROWS; row++) {
        row->answer = inertia_apply(&ease, row->axis);
        row->mass = inverse_or_zero(lanes3_dot(row->axis, row->answer));
    }
    controls->torque = torque_of(controls);
}

LANES_INLINE void set_control(control_row *row, lanes impulse, lanes3 *spin) {
    *spin = lanes3_add_scaled(*spin, row->answer, impulse - row->impulse);
    row->impulse = impulse;
}

/* Its three rows share the greatest torque. */
LANES_INLINE void solve_motor(control_block *controls, lanes3 *spin) {
    lanes square = lanes_splat(0), most = controls->max_impulse;
    for (control_row *row = controls->rows; row < controls->rows + MOTOR_ROWS; row++) {
        lanes speed = lanes3_dot(row->axis, *spin) - (row == controls->rows ? controls->speed : lanes_splat(0));
        set_control(row, row->impulse - speed * row->mass, spin);
        square += row->impulse * row->impulse;
    }
    lanes share = most / lanes_max(lanes_max(lanes_sqrt(square), most), lanes_splat(1e-30F));
    for (control_row *row = controls->rows; row < controls->rows + MOTOR_ROWS; row++)
        set_control(row, row->impulse * share, spin);
}

/* Gives the bodies a torque, and no reaction to it. */
static void turn_ends(joint_block *block, lanes3 torque, block_bodies *bodies) {
    add_spins(block, spin_of(block, &block->a, torque), spin_of(block, &block->b, torque), bodies);
}

/* Solves them as if the equalities, whose speeds these are, held. Only an equality's own share is soft, and not its
 * reaction to these rows, so the speeds are changed by as much more as the pass will forget. */
static void solve_controls(const kerf_batch *batch, joint_block *block, size_t equalities, bool soft, lanes *speeds,
                           block_bodies *bodies) {
    const lanes zero = lanes_splat(0), one = lanes_splat(1);
    const float keep = soft ? (float)KERF_JOINT_KEEP : 1;
    control_block *controls = controls_of(block);
    lanes3 spin = lanes3_sub(bodies->angular_b.v, bodies->angular_a.v), before = controls->torque;
    for (size_t e = 0; e < equalities; e++) spin = lanes3_add_scaled(spin, controls->reactions[e], -speeds[e]);
    for (int round = 0; round < 2; round++) {
        solve_motor(controls, &spin);
        for (control_row *row = controls->rows + LOW_ROW; row < controls->rows + CONTROL_ROWS; row++) {
            lanes_mask open = lanes_less(zero, row->error);
            lanes bias = lanes_select(open, row->error * (1 / batch->substep),
                                      soft ? mending_speed(batch, block, row->error) : zero);
            lanes impulse = row->impulse - (lanes3_dot(row->axis, spin) + bias) * row->mass;
            impulse *= lanes_select(lanes_less(zero, row->mass), lanes_select(open, one, lanes_splat(keep)), zero);
            set_control(row, lanes_max(impulse, zero), &spin);
        }
    }
    controls->torque = torque_of(controls);
    turn_ends(block, lanes3_sub(controls->torque, before), bodies);
    lanes3 felt = lanes3_sub(lanes3_scale(controls->torque, lanes_splat(1 / keep)), before);
    for (size_t e = 0; e < equalities; e++) speeds[e] += lanes3_dot(controls->couplings[e], felt);
}

static void load_controls(control_block *controls, float *const *seeds, float substep) {
    controls->frame_a = lanes_gather(seeds, CONTROL_SEED(frame_a));
    controls->frame_b = lanes_gather(seeds, CONTROL_SEED(frame_b));
    lanes4 limits = lanes_gather(seeds, CONTROL_SEED(low));
    lanes4 motor = lanes_gather(seeds, CONTROL_SEED(motor_forces)),
           stops = lanes_gather(seeds, CONTROL_SEED(limit_forces));
    controls->low = limits.v.x;
    controls->high = limits.v.y;
    controls->cone = limits.v.z;
    controls->twist = limits.w;
    controls->speed = motor.w;
    controls->max_impulse = stops.w * substep;
    for (size_t k = 0; k < MOTOR_ROWS; k++) {
        controls->rows[k].impulse = part_of(motor.v, k) * substep;
        controls->rows[LOW_ROW + k].impulse = part_of(stops.v, k) * substep;
    }
}

#endif
