/* The tables of drag, wings and thrusters. */
#include "scene/equipment.h"

#define MIX(member, ...)                                                                                               \
    KERF_MEMBER_ROW(NUMBER, kerf_control_mix, member, "For each unit of `" #member "`", .low = -1, __VA_ARGS__)
#define MIXES(throttled)                                                                                               \
    MIX(throttle, .high = 1, .fallback = {throttled}), MIX(pitch, .high = 1), MIX(roll, .high = 1),                    \
        MIX(yaw, .high = 1), MIX(flaps, .high = 1)
#define WING(kind, ...) KERF_MEMBER_ROW(kind, kerf_wing_def, __VA_ARGS__)
#define THRUSTER(kind, ...) KERF_MEMBER_ROW(kind, kerf_thruster_def, __VA_ARGS__)
#define LENGTH .fallback = {1}, .low = KERF_MIN_SIZE, .high = KERF_MAX_SIZE

static const kerf_field deflection[] = {MIXES(0)}, power[] = {MIXES(1)};

const kerf_schema kerf_deflection_schema = {
    .name = "deflection", .size = sizeof(kerf_control_mix), KERF_FIELDS(deflection)};
const kerf_schema kerf_power_schema = {.name = "power", .size = sizeof(kerf_control_mix), KERF_FIELDS(power)};

static const kerf_field wing[] = {
    WING(VECTOR, position, "Of its middle, a quarter of the chord behind the leading edge", .high = KERF_MAX_SIZE),
    WING(DIRECTION, forward, "Towards the leading edge", .fallback = {0, 0, -1}),
    WING(DIRECTION, up, "The way that it lifts; a fin's is +x", .fallback = {0, 1, 0}),
    WING(NUMBER, span, "Metres", LENGTH),
    WING(NUMBER, chord, "Metres", LENGTH),
    WING(NUMBER, aspect_ratio, "Of the whole wing that it is a part of", KERF_DERIVED("span / chord"), .high = 1e6),
    WING(NUMBER, incidence, "The angle by which the leading edge is raised", .low = -1, .high = 1),
    WING(NUMBER, camber, "The lift coefficient at no angle of attack", .low = -2, .high = 2),
    WING(NUMBER, lift_slope, "Per radian", KERF_DERIVED("from the aspect ratio"), .high = KERF_MAX_COEFFICIENT),
    WING(NUMBER, stall_angle, "Of attack", .fallback = {0.26}, .low = 0.01, .high = 1),
    WING(NUMBER, drag, "The coefficient of profile drag", .fallback = {0.01}, .high = KERF_MAX_COEFFICIENT),
    WING(NUMBER, efficiency, "Oswald's factor, for induced drag", .fallback = {0.85}, .low = 0.1, .high = 1),
    WING(OBJECT, controls, "Its control surface", .schema = &kerf_deflection_schema),
};

const kerf_schema kerf_wing_schema = {.name = "wing", .size = sizeof(kerf_wing_def), KERF_FIELDS(wing)};

static const kerf_field thruster[] = {
    THRUSTER(VECTOR, position, "Where it pushes", .high = KERF_MAX_SIZE),
    THRUSTER(DIRECTION, direction, "The way that it pushes the body", .fallback = {0, 0, -1}),
    THRUSTER(NUMBER, thrust, "N at full power", KERF_DERIVED("4 for each kilogram"), .high = KERF_MAX_EFFORT),
    THRUSTER(NUMBER, pitch_speed, "The airspeed at which a propeller's thrust is gone; 0 makes it a rocket",
             .high = KERF_MAX_SPEED),
    THRUSTER(BOOL, reversible, "Whether its power may go down to -1"),
    THRUSTER(OBJECT, controls, "What sets its power", .schema = &kerf_power_schema),
};

const kerf_schema kerf_thruster_schema = {.name = "thruster", .size = sizeof(kerf_thruster_def), KERF_FIELDS(thruster)};

static const kerf_field aero[] = {
    KERF_ROW("drag", NUMBER, kerf_aero_spec, def.drag, "The drag coefficient of the body itself", .fallback = {0.5},
             .high = KERF_MAX_COEFFICIENT),
    KERF_ROW("area", NUMBER, kerf_aero_spec, def.area, "m² that the coefficient refers to",
             KERF_DERIVED("what the shape shows to the airflow"), .high = KERF_MAX_SIZE * KERF_MAX_SIZE),
    KERF_COUNTED_ROW("wings", LIST, kerf_aero_spec, def.wings, def.wing_count,
                     "Flat surfaces: wings, tailplanes, fins, sails", .presence = KERF_OPTIONAL, .high = KERF_MAX_WINGS,
                     .schema = &kerf_wing_schema),
    KERF_COUNTED_ROW("thrusters", LIST, kerf_aero_spec, def.thrusters, def.thruster_count, "Propellers and rockets",
                     .presence = KERF_OPTIONAL, .high = KERF_MAX_THRUSTERS, .schema = &kerf_thruster_schema),
    KERF_MEMBER_ROW(TARGET, kerf_aero_spec, controlled_by,
                    "An earlier body, whose controls it follows while joints connect the two", KERF_DERIVED("itself")),
};

const kerf_schema kerf_aero_schema = {.name = "aero", .size = sizeof(kerf_aero_spec), KERF_FIELDS(aero)};
