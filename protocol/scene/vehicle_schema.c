/* The tables of vehicles. */
#include "scene/equipment.h"

#define EFFORT(how) KERF_DERIVED(how), .high = KERF_MAX_EFFORT
#define SUSPENSION(...) KERF_MEMBER_ROW(NUMBER, kerf_suspension_def, __VA_ARGS__)
#define TIRE(...) KERF_MEMBER_ROW(NUMBER, kerf_tire_def, __VA_ARGS__)
#define ENGINE(...) KERF_MEMBER_ROW(NUMBER, kerf_engine_def, __VA_ARGS__)
#define WHEEL(kind, ...) KERF_MEMBER_ROW(kind, kerf_wheel_def, __VA_ARGS__)
#define VEHICLE(kind, ...) KERF_MEMBER_ROW(kind, kerf_vehicle_def, __VA_ARGS__)

_Static_assert(KERF_WHEEL_AUTO == 0 && KERF_WHEEL_YES == 1 && KERF_WHEEL_NO == 2,
               "a wheel's role is read as a verdict");

static const kerf_field suspension[] = {
    SUSPENSION(travel, "Metres, up to a hard stop", .fallback = {0.25}, .high = KERF_MAX_SIZE),
    SUSPENSION(frequency, "Hz with its share of the chassis, so that it sags by g / (2π frequency)²", .fallback = {1.5},
               .high = KERF_MAX_SPRING_RATE),
    SUSPENSION(stiffness, "N/m", EFFORT("from the frequency")),
    SUSPENSION(damping_ratio, "1 is critical", .fallback = {0.5}, .high = 100),
    SUSPENSION(anti_roll, "The rate of a bar to the wheel opposite, as a share of the stiffness", .fallback = {0.5},
               .high = 100),
};

const kerf_schema kerf_suspension_schema = {
    .name = "suspension", .size = sizeof(kerf_suspension_def), KERF_FIELDS(suspension)};

static const kerf_field tire[] = {
    TIRE(friction, "The peak grip is the geometric mean of this and the ground's", .fallback = {1.6},
         .high = KERF_MAX_FRICTION),
    TIRE(sliding, "The share of the peak that is left when it slides", .fallback = {0.8}, .high = 1),
    TIRE(peak_slip, "The slip ratio at which it grips most", .fallback = {0.12}, .low = 0.01, .high = 0.5),
    TIRE(peak_angle, "The same for the slip angle", .fallback = {0.12}, .low = 0.01, .high = 0.5),
    TIRE(rolling_resistance, "As a share of its load", .fallback = {0.012}, .high = 1),
};

const kerf_schema kerf_tire_schema = {.name = "tire", .size = sizeof(kerf_tire_def), KERF_FIELDS(tire)};

static const kerf_field wheel[] = {
    WHEEL(VECTOR, position, "Of its hub, in the body's frame, with the suspension fully extended",
          .presence = KERF_REQUIRED, .high = KERF_MAX_SIZE),
    WHEEL(NUMBER, radius, "Metres", .fallback = {0.35}, .low = KERF_MIN_SIZE, .high = KERF_MAX_SIZE),
    WHEEL(NUMBER, inertia, "kg·m² about its axle", EFFORT("3% of its load, at the rim")),
    WHEEL(OBJECT, suspension, "Its spring and damper", .schema = &kerf_suspension_schema),
    WHEEL(OBJECT, tire, "Its grip", .schema = &kerf_tire_schema),
    WHEEL(NUMBER, brake_torque, "N·m", EFFORT("enough to lock it")),
    WHEEL(NUMBER, handbrake_torque, "N·m", EFFORT("enough to lock it")),
    WHEEL(VERDICT, steered, "Whether `steer` turns it", KERF_DERIVED("if it is a front wheel")),
    WHEEL(VERDICT, driven, "Whether the engine turns it", KERF_DERIVED("unless the body is an aircraft")),
    WHEEL(VERDICT, handbrake, "Whether the handbrake holds it", KERF_DERIVED("unless it is a front wheel")),
};

const kerf_schema kerf_wheel_schema = {.name = "wheel", .size = sizeof(kerf_wheel_def), KERF_FIELDS(wheel)};

static const kerf_field engine[] = {
    ENGINE(torque, "N·m, before the gears", EFFORT("what gives 6 m/s² in first gear")),
    ENGINE(power, "W", EFFORT("100 for each kilogram")),
    ENGINE(top_speed, "m/s", .fallback = {50}, .high = KERF_MAX_SPEED),
    ENGINE(reverse_speed, "m/s", .fallback = {12}, .high = KERF_MAX_SPEED),
    ENGINE(braking, "The share of its torque that holds the car back with no throttle", .fallback = {0.05}, .high = 1),
    ENGINE(idle_speed, "rad/s", .fallback = {85}, .high = KERF_MAX_ANGULAR_SPEED),
    ENGINE(max_speed, "rad/s", .fallback = {680}, .low = 1, .high = KERF_MAX_ANGULAR_SPEED),
    KERF_COUNTED_ROW("gears", NUMBERS, kerf_engine_def, gears, gear_count,
                     "Turns of the engine for each of the wheels, falling from first gear. They change by themselves",
                     KERF_DERIVED("a direct drive"), .high = KERF_MAX_GEARS),
    ENGINE(shift_time, "Seconds without drive, at each change", .fallback = {0.2}, .high = 60),
};

const kerf_schema kerf_engine_schema = {.name = "engine", .size = sizeof(kerf_engine_def), KERF_FIELDS(engine)};

static const kerf_field vehicle[] = {
    KERF_COUNTED_ROW("wheels", LIST, kerf_vehicle_def, wheels, wheel_count, "Each looks for the ground below it",
                     .presence = KERF_REQUIRED, .low = 1, .high = KERF_MAX_WHEELS, .schema = &kerf_wheel_schema),
    VEHICLE(DIRECTION, forward, "In the body's frame", .fallback = {0, 0, -1}),
    VEHICLE(DIRECTION, up, "In the body's frame", .fallback = {0, 1, 0}),
    VEHICLE(OBJECT, engine, "With its gears", .schema = &kerf_engine_schema),
    VEHICLE(NUMBER, steer_angle, "At full lock", .fallback = {0.6}, .high = KERF_MAX_STEER_ANGLE),
    VEHICLE(NUMBER, steer_speed, "rad/s; 0 is at once", .fallback = {2.5}, .high = KERF_MAX_ANGULAR_SPEED),
    VEHICLE(NUMBER, ackermann, "At 1, all wheels roll about one point; at 0, those of an axle stay parallel",
            .fallback = {1}, .high = 1),
    VEHICLE(BOOL, anti_lock, "Never acts on the handbrake", .fallback = {1}),
    VEHICLE(BOOL, traction_control, "Keeps driven wheels from spinning", .fallback = {1}),
    VEHICLE(BOOL, auto_hold, "With no throttle, it brakes once it has all but stopped", .fallback = {1}),
};

const kerf_schema kerf_vehicle_schema = {.name = "vehicle", .size = sizeof(kerf_vehicle_def), KERF_FIELDS(vehicle)};
