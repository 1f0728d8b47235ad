#include "messages/state.h"

#include "base/error.h"
#include "messages/equipment.h"
#include "messages/mesh.h"
#include "messages/projectiles.h"
#include "messages/reply.h"
#include "messages/soft_bodies.h"
#include "scene/body.h"
#include "scene/joint.h"
#include "wire/frames.h"

#define BODY(key, kind, ...) KERF_ROW(key, kind, kerf_body_state, __VA_ARGS__)

static const kerf_field body_fields[] = {
    BODY("id", U64, id, "Never reused in a room"),
    BODY("name", TEXT, name, "If it has one", .presence = KERF_OPTIONAL),
    BODY("motion", CHOICE, motion, "How it moves", .choices = kerf_motion_names),
    BODY("position", VECTOR, position, "Of its origin"),
    BODY("rotation", ROTATION, rotation, "A unit quaternion"),
    BODY("velocity", VECTOR, velocity, "Of its centre of mass"),
    BODY("angular_velocity", VECTOR, angular_velocity, "rad/s"),
    BODY("center", VECTOR, center, "Of mass, in the world"),
    BODY("mass", NUMBER, mass, "kg"),
    BODY("volume", NUMBER, volume, "m³"),
    BODY("awake", BOOL, awake, "Whether it is being simulated"),
    BODY("sensor", BOOL, sensor, "There, and true, for a sensor", .presence = KERF_OPTIONAL),
    BODY("data", JSON, data, "If it has any", .presence = KERF_OPTIONAL),
};

const kerf_schema kerf_body_state_schema = {.name = "body", KERF_FIELDS(body_fields)};

#define JOINT(kind, ...) KERF_MEMBER_ROW(kind, kerf_joint_state, __VA_ARGS__)

static const kerf_field joint_fields[] = {
    JOINT(U64, id, "No body has the same"),
    JOINT(TEXT, name, "If it has one", .presence = KERF_OPTIONAL),
    JOINT(CHOICE, type, "A `grab` is made by that command", .choices = KERF_WORDS(KERF_JOINT_NAMES, "grab")),
    JOINT(U64, a, "The first body, unless that is the world", .presence = KERF_OPTIONAL),
    JOINT(U64, b, "The second"),
    JOINT(VECTOR, anchor_a, "Its end on `a`, in the world"),
    JOINT(VECTOR, anchor_b, "Its end on `b`"),
    JOINT(NUMBER, coordinate, "Its angle, travel or length"),
    JOINT(VECTOR, force, "N on `b`, over the last tick in which it was awake"),
    JOINT(VECTOR, torque, "N·m on `b`, about its anchor"),
};

const kerf_schema kerf_joint_state_schema = {.name = "joint state", KERF_FIELDS(joint_fields)};

static const kerf_field heading_fields[] = {
    KERF_ROW("tick", U64, kerf_state_heading, tick, "Steps taken"),
    KERF_ROW("hash", HASH, kerf_state_heading, hash, "Of every body's id, pose, velocity and shape"),
    KERF_ROW("time", NUMBER, kerf_state_heading, time, "Simulated seconds"),
    KERF_ROW("time_scale", NUMBER, kerf_state_heading, time_scale, "Of the next step"),
    KERF_ROW("track", TEXT, kerf_state_heading, track,
             "If it comes from a recording's [track](playback.md#states): `sampled`, or `blended` between two samples",
             .presence = KERF_OPTIONAL),
};

const kerf_schema kerf_state_heading_schema = {.name = "state", KERF_FIELDS(heading_fields)};

void kerf_put_body_state(kerf_writer *writer, const kerf_world *world, const kerf_body_state *body, bool mesh) {
    kerf_open_map(writer);
    kerf_put_fields(writer, &kerf_body_state_schema, body);
    kerf_put_equipment(writer, world, body->id);
    if (mesh) {
        kerf_open_map(kerf_key(writer, "mesh"));
        kerf_put_mesh(writer, body->shape, &body->material);
        kerf_close(writer);
    }
    kerf_close(writer);
}

kerf_writer kerf_state_begin(kerf_bytes *out, kerf_format format, const kerf_value *req,
                             const kerf_state_heading *heading) {
    kerf_writer writer = kerf_reply_open(out, format, kerf_state_heading_schema.name, req);
    kerf_put_fields(&writer, &kerf_state_heading_schema, heading);
    return writer;
}

kerf_writer kerf_state_open(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_world *world,
                            uint64_t hash) {
    kerf_state_heading heading = {kerf_world_tick(world), hash, kerf_world_time(world),
                                  kerf_world_settings(world).time_scale, NULL};
    return kerf_state_begin(out, format, req, &heading);
}

kerf_status kerf_state_close(kerf_writer *writer, size_t max_bytes, kerf_error *error) {
    if (writer->out->count - writer->start > max_bytes) {
        writer->out->count = writer->start;
        return kerf_fail(error, KERF_TOO_LARGE, "", "the state is larger than the limit of %zu MiB", max_bytes >> 20);
    }
    kerf_message_close(writer);
    return KERF_OK;
}

kerf_status kerf_write_state(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_world *world,
                             bool meshes, size_t max_bytes, kerf_error *error) {
    kerf_writer writer = kerf_state_open(out, format, req, world, kerf_world_hash(world));
    kerf_open_list(kerf_key(&writer, "bodies"));
    kerf_body_state body;
    for (size_t cursor = 0; out->count - writer.start <= max_bytes && kerf_body_next(world, &cursor, &body);)
        kerf_put_body_state(&writer, world, &body, meshes);
    kerf_close(&writer);
    kerf_open_list(kerf_key(&writer, "joints"));
    kerf_joint_state joint;
    for (size_t cursor = 0; out->count - writer.start <= max_bytes && kerf_joint_next(world, &cursor, &joint);)
        kerf_put_object(&writer, &kerf_joint_state_schema, &joint);
    kerf_close(&writer);
    kerf_put_soft_bodies(&writer, world, meshes, max_bytes);
    kerf_put_projectiles(&writer, world, max_bytes);
    return kerf_state_close(&writer, max_bytes, error);
}
