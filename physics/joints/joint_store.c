/* Joints in a save. */
#include "base/memory.h"
#include "joints/joints.h"

enum { LEAST_JOINT_BYTES = 400, MAX_STAGE = 1 << 30 };

/* The plain numbers of a joint, in the order that they are stored. */
static const size_t numbers[] = {offsetof(kerf_joint, low),
                                 offsetof(kerf_joint, high),
                                 offsetof(kerf_joint, cone),
                                 offsetof(kerf_joint, steer),
                                 offsetof(kerf_joint, length),
                                 offsetof(kerf_joint, motor.speed),
                                 offsetof(kerf_joint, motor.max_force),
                                 offsetof(kerf_joint, spring.frequency),
                                 offsetof(kerf_joint, spring.damping_ratio),
                                 offsetof(kerf_joint, spring.stiffness),
                                 offsetof(kerf_joint, spring.damping),
                                 offsetof(kerf_joint, spring.target),
                                 offsetof(kerf_joint, spring.max_force),
                                 offsetof(kerf_joint, break_force),
                                 offsetof(kerf_joint, break_torque),
                                 offsetof(kerf_joint, hardness),
                                 offsetof(kerf_joint, cut_radius),
                                 offsetof(kerf_joint, coordinate),
                                 offsetof(kerf_joint, spring_masses[0]),
                                 offsetof(kerf_joint, spring_masses[1]),
                                 offsetof(kerf_joint, spring_masses[2])};

static void write_end(const kerf_world *world, kerf_bytes *out, const kerf_joint_end *end) {
    kerf_write_u64(out, end->slot == KERF_NONE ? 0 : world->dynamics.bodies.items[end->slot].id);
    kerf_write_vec3(out, end->anchor);
    kerf_write_quat(out, end->frame);
}

static void write_joint(const kerf_world *world, kerf_bytes *out, const kerf_joint *joint) {
    kerf_write_u64(out, joint->id);
    kerf_write_u8(out, (uint8_t)joint->type);
    kerf_write_u8(out, joint->limited);
    kerf_write_u8(out, joint->collide);
    kerf_write_u32(out, joint->stage);
    write_end(world, out, &joint->a);
    write_end(world, out, &joint->b);
    kerf_write_vec3(out, joint->suspension);
    kerf_write_quat(out, joint->posture);
    kerf_write_vec3(out, joint->force);
    kerf_write_vec3(out, joint->torque);
    for (size_t i = 0; i < KERF_COUNT_OF(numbers); i++)
        kerf_write_f64(out, *(const double *)((const char *)joint + numbers[i]));
    for (size_t i = 0; i < KERF_JOINT_FORCES; i++) kerf_write_f64(out, joint->forces[i]);
    kerf_write_text(out, joint->name);
}

void kerf_joints_write(const kerf_world *world, kerf_bytes *out) {
    kerf_write_u32(out, (uint32_t)kerf_joint_count(world));
    size_t cursor = 0;
    for (uint32_t index; (index = kerf_directory_next(&world->joints->directory, &cursor)) != KERF_NONE;)
        write_joint(world, out, &world->dynamics.joints.items[index]);
}

static kerf_quat read_rotation(kerf_reader *in) {
    kerf_quat rotation = kerf_read_quat(in);
    kerf_read_expect(in, fabs(quat_dot(rotation, rotation) - 1) < 1e-3);
    return rotation;
}

static kerf_joint_end read_end(const kerf_world *world, kerf_reader *in) {
    kerf_id id = kerf_read_u64(in);
    kerf_joint_end end = {.slot = kerf_directory_slot(&world->directory, id), .anchor = kerf_read_vec3(in)};
    end.frame = read_rotation(in);
    kerf_read_expect(in, (end.slot != KERF_NONE || !id) && vec3_length(end.anchor) < 20 * KERF_MAX_COORDINATE);
    return end;
}

static bool may_join(const kerf_dynamics *dynamics, const kerf_joint *joint) {
    if (joint->b.slot == KERF_NONE || joint->a.slot == joint->b.slot) return false;
    const kerf_body *bodies = dynamics->bodies.items;
    return (joint->a.slot == KERF_NONE || kerf_bodies_may_link(&bodies[joint->a.slot], &bodies[joint->b.slot])) &&
           joint->stage < MAX_STAGE && kerf_joint_stage_is_free(dynamics, joint);
}

static void read_joint(kerf_world *world, kerf_reader *in, kerf_id *previous) {
    kerf_joint joint = {.id = kerf_read_u64(in)};
    uint8_t type = kerf_read_u8(in);
    joint.type = kerf_read_expect(in, type <= KERF_JOINT_GRAB) ? (kerf_joint_type)type : KERF_JOINT_BALL;
    joint.limited = kerf_read_u8(in);
    joint.collide = kerf_read_u8(in);
    joint.stage = kerf_read_u32(in);
    joint.a = read_end(world, in);
    joint.b = read_end(world, in);
    joint.suspension = kerf_read_vec3(in);
    joint.posture = read_rotation(in);
    joint.force = kerf_read_vec3(in);
    joint.torque = kerf_read_vec3(in);
    for (size_t i = 0; i < KERF_COUNT_OF(numbers); i++) *(double *)((char *)&joint + numbers[i]) = kerf_read_f64(in);
    for (size_t i = 0; i < KERF_JOINT_FORCES; i++) joint.forces[i] = kerf_read_f64(in);
    const char *name = kerf_read_text(in);
    if (!kerf_read_expect(in, joint.id > *previous && joint.id <= world->last_id &&
                                  kerf_joint_check(&joint, NULL) == KERF_OK && may_join(&world->dynamics, &joint) &&
                                  !kerf_joint_find(world, name) && !kerf_body_find(world, name)))
        return;
    *previous = joint.id;
    joint.name = kerf_duplicate_text(name);
    kerf_directory_add(&world->joints->directory, joint.id, joint.name, kerf_joint_list_add(&world->dynamics, &joint));
}

void kerf_joints_read(kerf_world *world, kerf_reader *in) {
    kerf_id previous = 0;
    for (uint32_t count = kerf_read_count(in, LEAST_JOINT_BYTES); count && !in->failed; count--)
        read_joint(world, in, &previous);
}
