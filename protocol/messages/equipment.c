#include "messages/equipment.h"

#include "kerf/aero.h"
#include "kerf/character.h"

#define CHARACTER(kind, ...) KERF_MEMBER_ROW(kind, kerf_character_state, __VA_ARGS__)
#define VEHICLE(kind, ...) KERF_MEMBER_ROW(kind, kerf_vehicle_state, __VA_ARGS__)
#define WHEEL(kind, ...) KERF_MEMBER_ROW(kind, kerf_wheel_state, __VA_ARGS__)
#define WING(kind, ...) KERF_MEMBER_ROW(kind, kerf_wing_state, __VA_ARGS__)

static const kerf_field character_fields[] = {
    CHARACTER(U32, sequence, "Of the last `move` that a step has applied"),
    CHARACTER(BOOL, grounded, "Whether it stands, and so can jump"),
    CHARACTER(VECTOR, velocity, "That it tries to keep, the ground's included"),
    CHARACTER(U64, ground, "The body that it stands on or slides down, if any", .presence = KERF_OPTIONAL),
    CHARACTER(VECTOR, ground_normal, "Of that body; otherwise zero"),
    CHARACTER(VECTOR, ground_velocity, "Of the ground under it, or that it last left"),
};

static const kerf_field vehicle_fields[] = {
    VEHICLE(NUMBER, speed, "m/s along `forward`, against the ground"),
    VEHICLE(NUMBER, engine_speed, "rad/s"),
    VEHICLE(INT, gear, "From 1; -1 is reverse"),
    VEHICLE(NUMBER, steer_angle, "Above 0 is to the right"),
};

static const kerf_field wheel_pose_fields[] = {
    WHEEL(SIZE, index, "In the scene's list; the pieces of a cut vehicle share its wheels out"),
    WHEEL(VECTOR, position, "Of its hub, in the world"),
    WHEEL(ROTATION, rotation, "In the world: the body's own, steered and then rolled"),
    WHEEL(NUMBER, radius, "Metres"),
    WHEEL(U64, ground, "The body that it is on, unless it is in the air", .presence = KERF_OPTIONAL),
    WHEEL(NUMBER, slip, "The slip ratio: -1 is locked, and above 0 is wheelspin"),
    WHEEL(NUMBER, slip_angle, "Above 0, it slides to its right"),
};

static const kerf_field wheel_fields[] = {
    WHEEL(NUMBER, compression, "Metres, from 0 to the travel"),
    WHEEL(NUMBER, steer_angle, "Above 0 is to the right"),
    WHEEL(NUMBER, spin, "rad/s; above 0 rolls forward"),
    WHEEL(VECTOR, point, "Where it meets the ground; zero in the air"),
    WHEEL(VECTOR, normal, "Of the ground there"),
    WHEEL(NUMBER, load, "N"),
};

static const kerf_field aero_fields[] = {
    KERF_MEMBER_ROW(VECTOR, kerf_aero_state, air_velocity, "Of its centre of mass, through the air"),
    KERF_MEMBER_ROW(NUMBER, kerf_aero_state, thrust, "N, of all its thrusters"),
};

static const kerf_field wing_fields[] = {
    WING(SIZE, index, "In the scene's list"),
    WING(NUMBER, angle_of_attack, "From -π to π"),
    WING(NUMBER, deflection, "The angle that the controls add"),
    WING(NUMBER, lift, "N"),
    WING(NUMBER, drag, "N"),
    WING(BOOL, stalled, "Whether it is past its `stall_angle`"),
};

const kerf_schema kerf_character_state_schema = {.name = "character state", KERF_FIELDS(character_fields)};
const kerf_schema kerf_vehicle_state_schema = {.name = "vehicle", KERF_FIELDS(vehicle_fields)};
const kerf_schema kerf_wheel_pose_schema = {.name = "wheel pose", KERF_FIELDS(wheel_pose_fields)};
const kerf_schema kerf_wheel_state_schema = {.name = "wheel", KERF_FIELDS(wheel_fields)};
const kerf_schema kerf_aero_state_schema = {.name = "aero", KERF_FIELDS(aero_fields)};
const kerf_schema kerf_wing_state_schema = {.name = "wing state", KERF_FIELDS(wing_fields)};

static void put_vehicle(kerf_writer *writer, const kerf_vehicle_state *vehicle, const kerf_wheel_state *wheels,
                        bool full) {
    kerf_open_map(kerf_key(writer, "vehicle"));
    kerf_put_fields(writer, &kerf_vehicle_state_schema, vehicle);
    kerf_open_list(kerf_key(writer, "wheels"));
    for (size_t i = 0; i < vehicle->wheel_count; i++) {
        kerf_open_map(writer);
        kerf_put_fields(writer, &kerf_wheel_pose_schema, &wheels[i]);
        if (full) kerf_put_fields(writer, &kerf_wheel_state_schema, &wheels[i]);
        kerf_close(writer);
    }
    kerf_close(writer);
    kerf_close(writer);
}

static void put_aero(kerf_writer *writer, const kerf_world *world, kerf_id id) {
    kerf_aero_state aero;
    if (!kerf_aero_get(world, id, &aero)) return;
    kerf_open_map(kerf_key(writer, "aero"));
    kerf_put_fields(writer, &kerf_aero_state_schema, &aero);
    kerf_open_list(kerf_key(writer, "wings"));
    kerf_wing_state wing;
    for (size_t i = 0; kerf_wing_get(world, id, i, &wing); i++) kerf_put_object(writer, &kerf_wing_state_schema, &wing);
    kerf_close(writer);
    kerf_close(writer);
}

void kerf_put_shown_equipment(kerf_writer *writer, const kerf_entity *body) {
    if (body->character) kerf_put_object(kerf_key(writer, "character"), &kerf_character_state_schema, body->character);
    if (body->vehicle) put_vehicle(writer, body->vehicle, body->wheels, false);
}

void kerf_put_stated_equipment(kerf_writer *writer, const kerf_entity *body) {
    kerf_put_shown_equipment(writer, &(kerf_entity){.character = body->character});
    if (body->vehicle) put_vehicle(writer, body->vehicle, body->wheels, true);
}

void kerf_put_equipment(kerf_writer *writer, const kerf_world *world, kerf_id id) {
    kerf_character_state character;
    kerf_vehicle_state vehicle;
    if (kerf_character_get(world, id, &character))
        kerf_put_shown_equipment(writer, &(kerf_entity){.character = &character});
    if (kerf_vehicle_get(world, id, &vehicle)) {
        kerf_wheel_state wheels[KERF_MAX_WHEELS];
        for (size_t i = 0; i < vehicle.wheel_count; i++) kerf_wheel_get(world, id, i, &wheels[i]);
        put_vehicle(writer, &vehicle, wheels, true);
    }
    put_aero(writer, world, id);
}
