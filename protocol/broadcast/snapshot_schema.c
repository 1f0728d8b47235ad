#include "broadcast/snapshot_schema.h"

#include "broadcast/descriptions.h"
#include "messages/equipment.h"
#include "messages/mesh.h"
#include "messages/projectiles.h"
#include "messages/state_schema.h"

#define OPTIONAL .presence = KERF_OPTIONAL

static const kerf_field missed[] = {
    KERF_KEY("since", U64, "The tick of the client's last snapshot"),
    KERF_KEY("events", U64, "How many were left out"),
    KERF_KEY("removed", IDS, "The ids that it had, and that are gone"),
};

const kerf_schema kerf_missed_schema = {.name = "missed", KERF_FIELDS(missed)};

static const kerf_field body_pose[] = {
    KERF_KEY("id", U64, "The body"),
    KERF_KEY("position", VECTOR, "Of its origin"),
    KERF_KEY("rotation", ROTATION, "A unit quaternion"),
    KERF_KEY("character", OBJECT, "Of a character", OPTIONAL, .schema = &kerf_character_state_schema),
    KERF_KEY("vehicle", OBJECT, "Of a body with wheels", OPTIONAL, .schema = &kerf_vehicle_pose_schema),
};

const kerf_schema kerf_body_pose_schema = {.name = "body pose", KERF_FIELDS(body_pose)};

static const kerf_field soft_pose[] = {
    KERF_KEY("id", U64, "The soft body"),
    KERF_KEY("positions", POINTS, "Of its particles, in the world"),
};

const kerf_schema kerf_soft_pose_schema = {.name = "soft body pose", KERF_FIELDS(soft_pose)};

static const kerf_field snapshot[] = {
    KERF_KEY("tick", U64, "Of the state that it shows"),
    KERF_KEY("full", BOOL, "If true, it holds all that the client can see, and any other entity that it has is gone"),
    KERF_KEY("jumped", BOOL,
             "There, and true, in the full one after a [`seek`](playback.md#seeking): don't blend into it", OPTIONAL),
    KERF_KEY("time_scale", NUMBER, "As in a state, unless that is 1", OPTIONAL),
    KERF_KEY("time", NUMBER, "As in a state, unless that is `tick` / `tick_rate`", OPTIONAL),
    KERF_KEY("dropped_shapes", IDS, "Those that will never be named again. Free each once nothing uses it", OPTIONAL),
    KERF_KEY("dropped_materials", IDS, "The same", OPTIONAL),
    KERF_KEY("dropped_joints", IDS, "Those that are gone, or hold no body that the client has", OPTIONAL),
    KERF_KEY("missed", OBJECT, "After a [skip](#slow-clients)", OPTIONAL, .schema = &kerf_missed_schema),
    KERF_KEY("data", BYTES, "If it is packed: in place of all below, in the [packed format](packed.md)", OPTIONAL),
    KERF_KEY("bodies", LIST, "Unless `full`, those in which something is new to the client", OPTIONAL,
             .schema = &kerf_body_pose_schema),
    KERF_KEY("soft_bodies", LIST, "Unless `full`, those that have moved", OPTIONAL, .schema = &kerf_soft_pose_schema),
    KERF_KEY("projectiles", LIST, "Those in flight, as in a state", OPTIONAL, .schema = &kerf_projectile_schema),
    KERF_KEY("removed", IDS, "Ids from earlier snapshots that are gone, or out of the client's interest", OPTIONAL),
};

const kerf_schema kerf_snapshot_schema = {"snapshot", "where things are.", KERF_FIELDS(snapshot)};

static const kerf_field shape[] = {
    KERF_KEY("id", U64, "For descriptions to name"),
    KERF_KEY("primitive", CHOICE, "If it is one of these, and uncut", OPTIONAL,
             .choices = KERF_WORDS("box", "sphere", "capsule", "cylinder")),
    KERF_KEY("size", VECTOR, "That primitive's full lengths", OPTIONAL),
    KERF_KEY("groups", LIST, "Runs of triangles that are drawn alike", .schema = &kerf_group_schema),
    KERF_KEY("data", BYTES, "If it is [packed](packed.md#shapes): in place of a mesh's other keys", OPTIONAL),
    KERF_KEY("origin", VECTOR, "Of the packed vertices, in the body's frame", OPTIONAL),
    KERF_KEY("precision", U32, "They are in steps of 2^-`precision` metres", OPTIONAL),
    KERF_KEY("parent", U64, "The shape that `data` is coded against, if any", OPTIONAL),
};

const kerf_schema kerf_shape_message_schema = {"shape", "what to draw. A plain one has the keys of a `mesh` too.",
                                               KERF_FIELDS(shape), .may_include = KERF_TABLES(&kerf_mesh_schema)};

static const kerf_field material[] = {KERF_KEY("id", U64, "For descriptions to name")};

const kerf_schema kerf_material_message_schema = {
    "material", "has the keys of a [material](scenes.md#material) too, and `name` if the scene gave it one.",
    KERF_FIELDS(material), .includes = KERF_TABLES(&kerf_shown_material_schema)};

static const kerf_field bodies[] = {
    KERF_KEY("bodies", LIST, "One comes again if its shape or motion changes", .schema = &kerf_description_schema),
};

const kerf_schema kerf_bodies_message_schema = {"bodies", "describes bodies.", KERF_FIELDS(bodies)};

static const kerf_field joints[] = {
    KERF_KEY("joints", LIST, "One comes again when a cut passes it to a piece",
             .schema = &kerf_joint_description_schema),
};

const kerf_schema kerf_joints_message_schema = {
    "joints", "describes joints other than grabs, for drawing ropes and springs.", KERF_FIELDS(joints)};

static const kerf_field projectile[] = {
    KERF_KEY("id", U64, "The first projectile"),
    KERF_KEY("count", U32, "It stands for this many ids in a row, unless that is 1", OPTIONAL),
    KERF_KEY("weapon", TEXT, "Its name"),
    KERF_KEY("shooter", U64, "As in the `fire`", OPTIONAL),
};

const kerf_schema kerf_projectile_description_schema = {.name = "projectile description", KERF_FIELDS(projectile)};

static const kerf_field projectiles[] = {
    KERF_KEY("projectiles", LIST, "The pellets of a shot share one", .schema = &kerf_projectile_description_schema),
};

const kerf_schema kerf_projectiles_message_schema = {"projectiles", "describes projectiles, to a packed subscriber.",
                                                     KERF_FIELDS(projectiles)};

static const kerf_field soft_material[] = {KERF_KEY("material", U64, "The id of an earlier `material`")};

static const kerf_schema soft_description = {
    .name = "soft body description", KERF_FIELDS(soft_material), .includes = KERF_TABLES(&kerf_soft_form_schema)};

static const kerf_field soft_body[] = {
    KERF_KEY("soft_body", OBJECT,
             "As in a [state](#states) with `meshes`, without `awake` and `positions`, and with the id of a `material`",
             .schema = &soft_description),
};

const kerf_schema kerf_soft_body_message_schema = {
    "soft_body", "describes a soft body, and again after each cut or tear that leaves it its id.",
    KERF_FIELDS(soft_body)};
