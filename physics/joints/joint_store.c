/* Joints in a save. */
#include "base/shared.h"
#include "joints/joints.h"

#include <float.h>

enum { BODY_A = 64, BODY_B = 65, FORCES = KERF_CACHE(64) };
enum { MAX_STAGE = 1 << 30 };

/* kerf_joint_check has the ranges. */
#define NUMBER(number, member) KERF_DATUM(number, kerf_joint, member, REAL, -DBL_MAX, DBL_MAX)

static const kerf_datum joint_fields[] = {
    KERF_DATUM(1, kerf_joint, id, INTEGER, 0, 0),
    KERF_DATUM(2, kerf_joint, name, TEXT, 0, KERF_MAX_NAME_BYTES),
    KERF_DATUM(3, kerf_joint, type, INTEGER, 0, KERF_JOINT_GRAB),
    KERF_DATUM(4, kerf_joint, a.anchor, VECTOR, 0, 2 * KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(5, kerf_joint, a.frame, ROTATION, 0, 0),
    KERF_DATUM(6, kerf_joint, b.anchor, VECTOR, 0, 2 * KERF_MAX_SAVED_DISTANCE),
    KERF_DATUM(7, kerf_joint, b.frame, ROTATION, 0, 0),
    KERF_DATUM(8, kerf_joint, collide, FLAG, 0, 0),
    KERF_DATUM(9, kerf_joint, limited, FLAG, 0, 0),
    NUMBER(10, low),
    NUMBER(11, high),
    NUMBER(12, cone),
    NUMBER(13, steer),
    NUMBER(14, length),
    KERF_DATUM(15, kerf_joint, suspension, VECTOR, 0, DBL_MAX),
    KERF_DATUM(16, kerf_joint, posture, ROTATION, 0, 0),
    NUMBER(17, motor.speed),
    NUMBER(18, motor.max_force),
    NUMBER(19, spring.frequency),
    NUMBER(20, spring.damping_ratio),
    NUMBER(21, spring.stiffness),
    NUMBER(22, spring.damping),
    NUMBER(23, spring.target),
    NUMBER(24, spring.max_force),
    NUMBER(25, break_force),
    NUMBER(26, break_torque),
    NUMBER(27, hardness),
    NUMBER(28, cut_radius),
    NUMBER(29, coordinate),
    KERF_DATUM(30, kerf_joint, force, VECTOR, 0, DBL_MAX),
    KERF_DATUM(31, kerf_joint, torque, VECTOR, 0, DBL_MAX),
    KERF_DATUM(KERF_CACHE(0), kerf_joint, stage, INTEGER, 0, MAX_STAGE),
    KERF_DATUM(KERF_CACHE(1), kerf_joint, spring_masses, VECTOR, 0, DBL_MAX),
    {0},
};

static kerf_id body_at(const kerf_world *world, const kerf_joint_end *end) {
    return end->slot == KERF_NONE ? 0 : world->dynamics.bodies.items[end->slot].id;
}

static void write_joint(const kerf_world *world, kerf_bytes *out, const kerf_joint *joint) {
    kerf_fields_write(joint_fields, joint, out);
    kerf_integer_write(out, BODY_A, body_at(world, &joint->a));
    kerf_integer_write(out, BODY_B, body_at(world, &joint->b));
    KERF_WRITE_ROWS (out, FORCES)
        for (size_t i = 0; i < KERF_JOINT_FORCES; i++) kerf_write_f64(out, joint->forces[i]);
}

void kerf_joints_write(const kerf_world *world, kerf_bytes *out) {
    size_t cursor = 0;
    for (uint32_t index; (index = kerf_directory_next(&world->joints->directory, &cursor)) != KERF_NONE;)
        KERF_WRITE_RECORD (out, KERF_SAVED_JOINT) write_joint(world, out, &world->dynamics.joints.items[index]);
}

static uint32_t read_slot(const kerf_world *world, kerf_reader *in, uint8_t number) {
    kerf_id id = kerf_integer_read(in, number);
    uint32_t slot = kerf_directory_slot(&world->directory, id);
    kerf_read_expect(in, slot != KERF_NONE || !id);
    return slot;
}

static bool may_join(const kerf_dynamics *dynamics, const kerf_joint *joint) {
    if (joint->b.slot == KERF_NONE || joint->a.slot == joint->b.slot) return false;
    const kerf_body *bodies = dynamics->bodies.items;
    return joint->a.slot == KERF_NONE || kerf_bodies_may_link(&bodies[joint->a.slot], &bodies[joint->b.slot]);
}

static void read_joint(kerf_world *world, kerf_reader *in, kerf_id *previous) {
    kerf_joint joint = {0};
    kerf_fields_read(joint_fields, &joint, in);
    joint.a.slot = read_slot(world, in, BODY_A);
    joint.b.slot = read_slot(world, in, BODY_B);
    KERF_READ_ROWS (in, FORCES)
        for (size_t i = 0; i < KERF_JOINT_FORCES && !in->lasting_only; i++) joint.forces[i] = kerf_read_f64(in);
    if (!kerf_read_expect(in, joint.id > *previous && joint.id <= world->last_id &&
                                  kerf_joint_check(&joint, NULL) == KERF_OK && may_join(&world->dynamics, &joint) &&
                                  !kerf_joint_find(world, joint.name) && !kerf_body_find(world, joint.name)))
        return;
    if (in->lasting_only) joint.stage = kerf_joint_free_stage(&world->dynamics, &joint);
    if (!kerf_read_expect(in, kerf_joint_stage_is_free(&world->dynamics, &joint))) return;
    *previous = joint.id;
    joint.name = kerf_shared_text(joint.name);
    kerf_directory_add(&world->joints->directory, joint.id, joint.name, kerf_joint_list_add(&world->dynamics, &joint));
}

void kerf_joints_read(kerf_world *world, kerf_reader *in) {
    kerf_id previous = 0;
    KERF_READ_EACH (in, KERF_SAVED_JOINT) read_joint(world, in, &previous);
}
