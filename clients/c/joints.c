/* The requests that make and change joints, and those that work through them. */
#include "base/error.h"
#include "client.h"
#include "fields.h"
#include "messages.h"

kerf_client_joint_def kerf_client_joint_def_default(void) {
    return (kerf_client_joint_def){.axis = {1, 0, 0}, .suspension = {0, 1, 0}, .cut_radius = 0.05};
}

kerf_client_pose_def kerf_client_pose_def_default(void) {
    return (kerf_client_pose_def){.rotation = {0, 0, 0, 1}, .ticks = 1, .frequency = 15};
}

kerf_client_grab_def kerf_client_grab_def_default(void) { return (kerf_client_grab_def){0}; }

/* Zeros are written too: the server keeps what a motor or a spring leaves out. */
static void put_controls(kerf_writer *writer, const kerf_joint_change *change) {
    if (change->limits) {
        kerf_open_list(kerf_key(writer, "limits"));
        kerf_put_number(writer, change->limits[0]);
        kerf_put_number(writer, change->limits[1]);
        kerf_close(writer);
    }
    if (change->motor) {
        kerf_open_map(kerf_key(writer, "motor"));
        kerf_put_number(kerf_key(writer, "speed"), change->motor->speed);
        kerf_put_number(kerf_key(writer, "max_force"), change->motor->max_force);
        kerf_close(writer);
    }
    if (change->spring) {
        kerf_open_map(kerf_key(writer, "spring"));
        kerf_put_number(kerf_key(writer, "frequency"), change->spring->frequency);
        kerf_put_number(kerf_key(writer, "damping_ratio"), change->spring->damping_ratio);
        kerf_put_number(kerf_key(writer, "stiffness"), change->spring->stiffness);
        kerf_put_number(kerf_key(writer, "damping"), change->spring->damping);
        kerf_put_number(kerf_key(writer, "target"), change->spring->target);
        kerf_put_number(kerf_key(writer, "max_force"), change->spring->max_force);
        kerf_close(writer);
    }
    if (change->steer) kerf_put_number(kerf_key(writer, "steer"), *change->steer);
}

static void put_joint(kerf_writer *writer, const kerf_client_joint_def *joint) {
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "type"), kerf_client_joint_names[joint->type]);
    if (joint->name) kerf_put_text(kerf_key(writer, "name"), joint->name);
    kerf_put_target(writer, "a", joint->a);
    kerf_put_target(writer, "b", joint->b);
    if (joint->anchor) kerf_put_vec3(kerf_key(writer, "anchor"), *joint->anchor);
    if (joint->anchor_b) kerf_put_vec3(kerf_key(writer, "anchor_b"), *joint->anchor_b);
    kerf_put_vec3(kerf_key(writer, "axis"), joint->axis);
    if (joint->type == KERF_JOINT_WHEEL) kerf_put_vec3(kerf_key(writer, "suspension"), joint->suspension);
    kerf_put_number_unless(writer, "cone", joint->cone, 0);
    put_controls(
        writer, &(kerf_joint_change){
                    .motor = &joint->motor, .spring = &joint->spring, .limits = joint->limits, .steer = &joint->steer});
    kerf_put_number_unless(writer, "break_force", joint->break_force, 0);
    kerf_put_number_unless(writer, "break_torque", joint->break_torque, 0);
    kerf_put_number_unless(writer, "hardness", joint->hardness, 0);
    if (joint->hardness != 0) kerf_put_number(kerf_key(writer, "cut_radius"), joint->cut_radius);
    if (joint->collide) kerf_put_bool(kerf_key(writer, "collide"), true);
    kerf_close(writer);
}

kerf_status kerf_client_spawn_joint(kerf_client *client, const kerf_client_joint_def *def, kerf_request_id *request,
                                    kerf_error *error) {
    if ((unsigned)def->type > KERF_JOINT_WHEEL)
        return kerf_fail(error, KERF_INVALID, "type", "is not a joint that can be spawned");
    kerf_writer writer = kerf_client_open_request(client, "spawn");
    put_joint(kerf_key(&writer, "joint"), def);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_set_joint(kerf_client *client, kerf_client_target target, const kerf_joint_change *change,
                                  kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "set");
    kerf_put_target(&writer, "target", target);
    put_controls(&writer, change);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_pose(kerf_client *client, const kerf_client_pose_def *def, kerf_request_id *request,
                             kerf_error *error) {
    if (def->part_count && !def->parts) return kerf_fail(error, KERF_INVALID, "parts", "are counted, but missing");
    kerf_writer writer = kerf_client_open_request(client, "pose");
    kerf_open_list(kerf_key(&writer, "parts"));
    for (size_t i = 0; i < def->part_count; i++) {
        kerf_open_map(&writer);
        kerf_put_target(&writer, "target", def->parts[i].target);
        kerf_put_vec3_unless_zero(&writer, "position", def->parts[i].position);
        kerf_put_quat(kerf_key(&writer, "rotation"), def->parts[i].rotation);
        kerf_close(&writer);
    }
    kerf_close(&writer);
    kerf_put_vec3_unless_zero(&writer, "position", def->position);
    kerf_put_quat(kerf_key(&writer, "rotation"), def->rotation);
    kerf_put_integer(kerf_key(&writer, "ticks"), def->ticks);
    kerf_put_number(kerf_key(&writer, "frequency"), def->frequency);
    kerf_put_number_unless(&writer, "max_force", def->max_force, 0);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_grab(kerf_client *client, const kerf_client_grab_def *def, kerf_request_id *request,
                             kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "grab");
    kerf_put_target(&writer, "target", def->target);
    kerf_put_target(&writer, "holder", def->holder);
    if (def->point) kerf_put_vec3(kerf_key(&writer, "point"), *def->point);
    kerf_put_vec3(kerf_key(&writer, "goal"), def->goal);
    if (def->while_connected) kerf_put_bool(kerf_key(&writer, "while_connected"), true);
    kerf_put_number_unless(&writer, "max_force", def->max_force, 0);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_release(kerf_client *client, kerf_client_target target, kerf_client_target holder,
                                kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "release");
    kerf_put_target(&writer, "target", target);
    kerf_put_target(&writer, "holder", holder);
    return kerf_client_send_request(client, &writer, request, error);
}
