#include "messages/snapshot.h"

#include "messages/equipment.h"
#include "messages/mesh.h"
#include "messages/projectiles.h"
#include "messages/soft_bodies.h"
#include "messages/state.h"
#include "scene/body.h"
#include "scene/joint.h"
#include "wire/frames.h"

typedef struct description {
    kerf_body_state body;
    uint64_t shape, material;
} description;

static const kerf_field description_fields[] = {
    KERF_ROW("id", U64, description, body.id, "The body"),
    KERF_ROW("name", TEXT, description, body.name, "If it has one", .presence = KERF_OPTIONAL),
    KERF_ROW("motion", CHOICE, description, body.motion, "How it moves", .choices = kerf_motion_names),
    KERF_ROW("shape", U64, description, shape, "The id of an earlier `shape`"),
    KERF_ROW("material", U64, description, material, "The id of an earlier `material`"),
    KERF_ROW("sensor", BOOL, description, body.sensor, "There, and true, for a sensor", .presence = KERF_OPTIONAL),
    KERF_ROW("data", JSON, description, body.data, "If it has any", .presence = KERF_OPTIONAL),
};

const kerf_schema kerf_description_schema = {.name = "description", KERF_FIELDS(description_fields)};

#define JOINT(kind, ...) KERF_MEMBER_ROW(kind, kerf_joint_state, __VA_ARGS__)

static const kerf_field joint_fields[] = {
    JOINT(U64, id, "The joint"),
    JOINT(TEXT, name, "If it has one", .presence = KERF_OPTIONAL),
    JOINT(CHOICE, type, "As in a scene", .choices = KERF_WORDS(KERF_JOINT_NAMES)),
    JOINT(U64, a, "The first body, unless that is the world", .presence = KERF_OPTIONAL),
    JOINT(U64, b, "The second"),
    JOINT(VECTOR, anchor_a, "Its end in the frame of `a`, or of the world"),
    JOINT(VECTOR, anchor_b, "Its end in the frame of `b`"),
};

const kerf_schema kerf_joint_description_schema = {.name = "joint", KERF_FIELDS(joint_fields)};

static const kerf_field pose_fields[] = {
    KERF_ROW("id", U64, kerf_listed_body, id, "The body"),
    KERF_ROW("position", VECTOR, kerf_listed_body, pose.position, "Of its origin"),
    KERF_ROW("rotation", ROTATION, kerf_listed_body, pose.rotation, "A unit quaternion"),
};

static const kerf_schema pose_schema = {.name = "pose", KERF_FIELDS(pose_fields)};

static void write_assets(kerf_bytes *out, kerf_viewpoint viewpoint, const kerf_assets *assets) {
    size_t first = assets->list.count;
    while (first && assets->list.items[first - 1]->tick >= viewpoint.since) first--;
    for (size_t i = first; i < assets->list.count; i++) {
        const kerf_asset *asset = assets->list.items[i];
        kerf_writer writer = kerf_message_open(out, viewpoint.format, asset->shape ? "shape" : "material");
        kerf_put_integer(kerf_key(&writer, "id"), asset->id);
        if (asset->shape)
            kerf_put_mesh(&writer, asset->shape, &asset->material);
        else
            kerf_put_material(&writer, &asset->material);
        kerf_message_close(&writer);
    }
}

static void write_descriptions(kerf_bytes *out, kerf_viewpoint viewpoint, const kerf_catalog *catalog,
                               const kerf_world *world) {
    kerf_writer writer = kerf_message_open(out, viewpoint.format, "bodies");
    kerf_open_list(kerf_key(&writer, "bodies"));
    bool any = false;
    for (size_t i = 0; i < catalog->bodies.count; i++) {
        const kerf_listed_body *listed = &catalog->bodies.items[i];
        if (listed->tick < viewpoint.since) continue;
        description described = {.shape = listed->shape->id, .material = listed->material->id};
        kerf_body_get(world, listed->id, &described.body);
        kerf_put_object(&writer, &kerf_description_schema, &described);
        any = true;
    }
    kerf_close(&writer);
    kerf_message_close(&writer);
    if (!any) out->count = writer.start;
}

static kerf_vec3 in_frame_of(const kerf_world *world, kerf_id id, kerf_vec3 point) {
    kerf_body_state body;
    return kerf_body_get(world, id, &body) ? pose_unapply((kerf_pose){body.position, body.rotation}, point) : point;
}

static void write_joints(kerf_bytes *out, kerf_viewpoint viewpoint, const kerf_catalog *catalog,
                         const kerf_world *world) {
    kerf_writer writer = kerf_message_open(out, viewpoint.format, "joints");
    kerf_open_list(kerf_key(&writer, "joints"));
    bool any = false;
    for (size_t i = 0; i < catalog->joints.count; i++) {
        const kerf_listed_joint *listed = &catalog->joints.items[i];
        kerf_joint_state joint;
        if (listed->tick < viewpoint.since || !kerf_joint_get(world, listed->id, &joint)) continue;
        joint.anchor_a = in_frame_of(world, joint.a, joint.anchor_a);
        joint.anchor_b = in_frame_of(world, joint.b, joint.anchor_b);
        kerf_put_object(&writer, &kerf_joint_description_schema, &joint);
        any = true;
    }
    kerf_close(&writer);
    kerf_message_close(&writer);
    if (!any) out->count = writer.start;
}

static void write_soft_descriptions(kerf_bytes *out, kerf_viewpoint viewpoint, const kerf_catalog *catalog,
                                    const kerf_world *world) {
    for (size_t i = 0; i < catalog->soft_bodies.count; i++) {
        const kerf_listed_soft_body *listed = &catalog->soft_bodies.items[i];
        kerf_soft_body_state body;
        if (listed->tick < viewpoint.since || !kerf_soft_body_get(world, listed->id, &body)) continue;
        kerf_writer writer = kerf_message_open(out, viewpoint.format, "soft_body");
        kerf_open_map(kerf_key(&writer, "soft_body"));
        kerf_put_soft_description(&writer, &body, true);
        kerf_put_integer(kerf_key(&writer, "material"), listed->material->id);
        kerf_close(&writer);
        kerf_message_close(&writer);
    }
}

static void put_soft_poses(kerf_writer *writer, kerf_viewpoint viewpoint, const kerf_catalog *catalog,
                           const kerf_world *world) {
    kerf_open_list(kerf_key(writer, "soft_bodies"));
    for (size_t i = 0; i < catalog->soft_bodies.count; i++) {
        const kerf_listed_soft_body *listed = &catalog->soft_bodies.items[i];
        kerf_soft_body_state body;
        if ((!viewpoint.full && listed->pose_tick < viewpoint.since) || !kerf_soft_body_get(world, listed->id, &body))
            continue;
        kerf_open_map(writer);
        kerf_put_integer(kerf_key(writer, "id"), body.id);
        kerf_put_soft_positions(writer, world, &body);
        kerf_close(writer);
    }
    kerf_close(writer);
}

static void write_poses(kerf_bytes *out, kerf_viewpoint viewpoint, const kerf_catalog *catalog,
                        const kerf_world *world) {
    kerf_writer writer = kerf_message_open(out, viewpoint.format, "snapshot");
    kerf_put_integer(kerf_key(&writer, "tick"), kerf_world_tick(world));
    kerf_put_bool(kerf_key(&writer, "full"), viewpoint.full);
    double time_scale = kerf_world_settings(world).time_scale;
    if (time_scale != 1) kerf_put_number(kerf_key(&writer, "time_scale"), time_scale);
    kerf_open_list(kerf_key(&writer, "bodies"));
    for (size_t i = 0; i < catalog->bodies.count; i++) {
        const kerf_listed_body *listed = &catalog->bodies.items[i];
        if (!viewpoint.full && listed->pose_tick < viewpoint.since) continue;
        kerf_open_map(&writer);
        kerf_put_fields(&writer, &pose_schema, listed);
        if (listed->equipped) kerf_put_equipment(&writer, world, listed->id, KERF_DETAIL_SHOWN);
        kerf_close(&writer);
    }
    kerf_close(&writer);
    put_soft_poses(&writer, viewpoint, catalog, world);
    kerf_put_projectiles(&writer, world, KERF_MAX_SNAPSHOT_PROJECTILE_BYTES);
    kerf_open_list(kerf_key(&writer, "removed"));
    for (size_t i = 0; i < catalog->gone.count && !viewpoint.full; i++) {
        const kerf_listed_body *gone = &catalog->gone.items[i];
        if (gone->tick >= viewpoint.since && gone->first_tick < viewpoint.since) kerf_put_integer(&writer, gone->id);
    }
    kerf_close(&writer);
    kerf_message_close(&writer);
}

void kerf_write_snapshot(kerf_bytes *out, kerf_viewpoint viewpoint, const kerf_catalog *catalog,
                         const kerf_world *world) {
    write_assets(out, viewpoint, &catalog->shapes);
    write_assets(out, viewpoint, &catalog->materials);
    write_descriptions(out, viewpoint, catalog, world);
    write_joints(out, viewpoint, catalog, world);
    write_soft_descriptions(out, viewpoint, catalog, world);
    write_poses(out, viewpoint, catalog, world);
}
