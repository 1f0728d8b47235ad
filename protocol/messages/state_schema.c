#include "messages/state_schema.h"

#include "messages/equipment.h"
#include "messages/inspection.h"
#include "messages/mesh.h"
#include "messages/query.h"
#include "messages/reply.h"
#include "messages/soft_bodies.h"
#include "messages/state.h"
#include "scene/material.h"

#define OPTIONAL .presence = KERF_OPTIONAL

static const kerf_field material[] = {KERF_KEY("name", TEXT, "If the scene gave it one", OPTIONAL)};

const kerf_schema kerf_shown_material_schema = {
    .name = "material state", KERF_FIELDS(material), .includes = KERF_TABLES(&kerf_material_schema)};

static const kerf_schema whole_wheel = {.name = "wheel state",
                                        .includes = KERF_TABLES(&kerf_wheel_pose_schema, &kerf_wheel_state_schema)};

#define WHEELS(table) KERF_KEY("wheels", LIST, "Those that it still has", .schema = &(table))

static const kerf_field wheel_poses[] = {WHEELS(kerf_wheel_pose_schema)}, wheel_states[] = {WHEELS(whole_wheel)};

const kerf_schema kerf_vehicle_pose_schema = {
    .name = "vehicle pose", KERF_FIELDS(wheel_poses), .includes = KERF_TABLES(&kerf_vehicle_state_schema)};

static const kerf_schema whole_vehicle = {
    .name = "vehicle state", KERF_FIELDS(wheel_states), .includes = KERF_TABLES(&kerf_vehicle_state_schema)};

static const kerf_field wings[] = {
    KERF_KEY("wings", LIST, "Those that it still has", .schema = &kerf_wing_state_schema)};

static const kerf_schema whole_aero = {
    .name = "aero state", KERF_FIELDS(wings), .includes = KERF_TABLES(&kerf_aero_state_schema)};

static const kerf_field body[] = {
    KERF_KEY("character", OBJECT, "Of a character", OPTIONAL, .schema = &kerf_character_state_schema),
    KERF_KEY("vehicle", OBJECT, "Of a body with wheels", OPTIONAL, .schema = &whole_vehicle),
    KERF_KEY("aero", OBJECT, "Of a body that feels the air", OPTIONAL, .schema = &whole_aero),
    KERF_KEY("mesh", OBJECT, "With `meshes`", OPTIONAL, .schema = &kerf_mesh_schema),
};

const kerf_schema kerf_whole_body_schema = {
    .name = "body state", KERF_FIELDS(body), .includes = KERF_TABLES(&kerf_body_state_schema)};

static const kerf_field soft_cap[] = {
    KERF_KEY("triangles", IDS, "Rising indices into the body's `triangles`"),
    KERF_KEY("look", JSON, "The material's `cap` for their angle, as an object", OPTIONAL),
};

const kerf_schema kerf_soft_cap_schema = {.name = "soft cap", KERF_FIELDS(soft_cap)};

static const kerf_field soft_form[] = {
    KERF_KEY("segments", SEGMENTS, "Of a rope or a frame, by particle", OPTIONAL),
    KERF_KEY("caps", LIST, "Of a solid: the triangles that cuts and tears made, by their look", OPTIONAL,
             .schema = &kerf_soft_cap_schema),
    KERF_KEY("uvs", GRID, "Of cloth: [u, v] for each particle. A state has them with `meshes`", OPTIONAL),
};

const kerf_schema kerf_soft_form_schema = {
    .name = "soft body", KERF_FIELDS(soft_form), .includes = KERF_TABLES(&kerf_soft_state_schema)};

static const kerf_field soft_body[] = {
    KERF_KEY("awake", BOOL, "Whether it is being simulated"),
    KERF_KEY("positions", POINTS, "Of its particles, in the world"),
};

const kerf_schema kerf_whole_soft_body_schema = {
    .name = "soft body state", KERF_FIELDS(soft_body), .includes = KERF_TABLES(&kerf_soft_form_schema)};

static const kerf_field state[] = {
    KERF_KEY("bodies", LIST, "In order of id, as are all below; static ones too", .schema = &kerf_whole_body_schema),
    KERF_KEY("joints", LIST, "Grabs too", .schema = &kerf_joint_state_schema),
    KERF_KEY("soft_bodies", LIST, "Cloth, ropes, balloons, solids and frames", .schema = &kerf_whole_soft_body_schema),
    KERF_KEY("projectiles", LIST, "Those in flight", .schema = &kerf_projectile_schema),
};

const kerf_schema kerf_state_schema = {"state", "all of the world at one tick.", KERF_FIELDS(state),
                                       .includes = KERF_TABLES(&kerf_state_heading_schema)};

static const kerf_field answer[] = {
    KERF_KEY("hits", LIST, "After a query: nearest first, and one for each body", OPTIONAL, .schema = &kerf_hit_schema),
};

const kerf_schema kerf_whole_ok_schema = {"ok", "the request was carried out.", KERF_FIELDS(answer),
                                          .includes = KERF_TABLES(&kerf_ok_schema),
                                          .may_include = KERF_TABLES(&kerf_forecast_schema, &kerf_inspection_schema)};
