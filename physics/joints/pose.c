/* Brings a figure's parts to one frame of an animation. */
#include "base/error.h"
#include "cuts/limbs.h"
#include "joints/joints.h"
#include "math/float_mode.h"

kerf_pose_def kerf_pose_def_default(void) {
    return (kerf_pose_def){.rotation = QUAT_IDENTITY, .ticks = 1, .frequency = 15};
}

/* A part, and where it is to be in the world. */
typedef struct goal {
    uint32_t slot;
    kerf_pose pose;
} goal;

typedef KERF_ARRAY(goal) goal_list;

static bool is_posed_by(const kerf_joint *joint, uint32_t slot) {
    return joint->b.slot == slot && (joint->type == KERF_JOINT_BALL || joint->type == KERF_JOINT_HINGE);
}

kerf_id kerf_posed_part_find(const kerf_world *world, const char *name) {
    kerf_id id = kerf_body_find(world, name);
    uint32_t slot = kerf_directory_slot(&world->directory, id);
    bool whole = slot != KERF_NONE && world->dynamics.bodies.items[slot].family == id;
    kerf_id uncut = whole || !name ? 0 : kerf_cut_limb_named(world, name);
    return uncut ? uncut : id;
}

static void add_goal(const kerf_world *world, uint32_t slot, kerf_pose pose, goal_list *goals) {
    if (world->dynamics.bodies.items[slot].motion != KERF_STATIC && !kerf_has_fallen(world, slot))
        kerf_array_push(*goals, (goal){slot, pose});
}

/* Of a part that has been cut. False if there are none. */
static bool add_pieces(const kerf_world *world, kerf_id uncut, kerf_pose pose, goal_list *goals) {
    bool found = false;
    kerf_limb_piece piece;
    for (size_t cursor = 0; kerf_next_limb_piece(world, uncut, &cursor, &piece); found = true)
        add_goal(world, piece.slot, (kerf_pose){pose_apply(pose, piece.origin), pose.rotation}, goals);
    return found;
}

static kerf_status check_part(const kerf_world *world, const kerf_posed_part *part, kerf_pose figure, goal_list *goals,
                              kerf_error *error) {
    kerf_pose pose = {part->position, part->rotation};
    KERF_TRY(kerf_check_vector(pose.position, KERF_MAX_COORDINATE, "position", error));
    KERF_TRY(kerf_check_rotation(&pose.rotation, "rotation", error));
    pose = pose_multiply(figure, pose);
    uint32_t slot = kerf_directory_slot(&world->directory, part->body);
    if (slot == KERF_NONE)
        return add_pieces(world, part->body, pose, goals) ? KERF_OK
                                                          : kerf_world_find_slot(world, part->body, &slot, error);
    if (world->dynamics.bodies.items[slot].motion == KERF_STATIC)
        return kerf_fail(error, KERF_INVALID, "target", "a static body can't be posed");
    add_goal(world, slot, pose, goals);
    return KERF_OK;
}

static void glide(kerf_dynamics *dynamics, const goal *to, uint32_t ticks) {
    kerf_body *body = &dynamics->bodies.items[to->slot];
    double rate = 1 / (ticks * dynamics->tick_time);
    kerf_vec3 path = vec3_sub(pose_apply(to->pose, body->local_center), body->center);
    kerf_vec3 turn = quat_to_turn(quat_multiply(to->pose.rotation, quat_conjugate(body->rotation)));
    kerf_roster_launch(dynamics, to->slot, vec3_scale(path, rate), vec3_scale(turn, rate));
    body->glide_ticks = ticks;
}

/* A body that the pose leaves out counts as it stands. */
static kerf_quat posed_frame(const kerf_dynamics *dynamics, const goal_list *goals, const kerf_joint_end *end) {
    if (end->slot == KERF_NONE) return end->frame;
    kerf_quat rotation = dynamics->bodies.items[end->slot].rotation;
    for (size_t i = 0; i < goals->count; i++)
        if (goals->items[i].slot == end->slot) rotation = goals->items[i].pose.rotation;
    return quat_multiply(rotation, end->frame);
}

static void aim_spring(kerf_dynamics *dynamics, kerf_joint *joint, const goal_list *goals, const kerf_pose_def *pose) {
    kerf_quat frame_a = posed_frame(dynamics, goals, &joint->a);
    kerf_quat wanted = quat_multiply(quat_conjugate(frame_a), posed_frame(dynamics, goals, &joint->b));
    joint->spring = (kerf_spring){.frequency = pose->frequency, .damping_ratio = 1, .max_force = pose->max_force};
    if (joint->type == KERF_JOINT_BALL) {
        joint->posture = quat_normalize(wanted);
    } else {
        double middle = joint->limited ? (joint->low + joint->high) / 2 : joint->coordinate;
        joint->spring.target = middle + kerf_wrap_angle(kerf_twist_angle(wanted) - middle);
    }
    kerf_joint_disturb(dynamics, joint);
}

static kerf_status check_goals(const kerf_world *world, const kerf_pose_def *pose, goal_list *goals,
                               kerf_error *error) {
    kerf_pose figure = {pose->position, pose->rotation};
    KERF_TRY(kerf_check_vector(figure.position, KERF_MAX_COORDINATE, "position", error));
    KERF_TRY(kerf_check_rotation(&figure.rotation, "rotation", error));
    KERF_TRY(kerf_check_range(pose->ticks, 1, KERF_MAX_POSE_TICKS, "ticks", error));
    KERF_TRY(kerf_check_range(pose->frequency, 0, KERF_MAX_FREQUENCY, "frequency", error));
    KERF_TRY(kerf_check_range(pose->max_force, 0, KERF_MAX_JOINT_FORCE, "max_force", error));
    for (size_t i = 0; i < pose->part_count; i++) {
        kerf_status status = check_part(world, &pose->parts[i], figure, goals, error);
        if (status == KERF_OK) continue;
        kerf_error_within(error, "parts[%zu]", i);
        return status;
    }
    return KERF_OK;
}

static void reach_for(kerf_dynamics *dynamics, const goal_list *goals, size_t index, const kerf_pose_def *pose) {
    const kerf_body *body = &dynamics->bodies.items[goals->items[index].slot];
    if (body->motion == KERF_KINEMATIC) {
        glide(dynamics, &goals->items[index], pose->ticks);
        return;
    }
    for (size_t k = 0; k < body->joints.count; k++) {
        kerf_joint *joint = &dynamics->joints.items[body->joints.items[k]];
        if (is_posed_by(joint, goals->items[index].slot)) aim_spring(dynamics, joint, goals, pose);
    }
}

KERF_IN_FLOAT_MODE static kerf_status pose_figure(kerf_world *world, const kerf_pose_def *pose, kerf_error *error) {
    if (pose->part_count > KERF_MAX_POSED_PARTS)
        return kerf_fail(error, KERF_TOO_LARGE, "parts", "the limit is %d", KERF_MAX_POSED_PARTS);
    goal_list goals = {0};
    kerf_status status = check_goals(world, pose, &goals, error);
    for (size_t i = 0; i < goals.count && status == KERF_OK; i++) reach_for(&world->dynamics, &goals, i, pose);
    kerf_array_free(goals);
    return status;
}

kerf_status kerf_world_pose(kerf_world *world, const kerf_pose_def *pose, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, pose_figure(world, pose, error));
}
