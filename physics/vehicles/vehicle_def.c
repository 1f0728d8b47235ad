/* The defaults and limits of a vehicle's definition and state. */
#include "base/error.h"
#include "vehicles/vehicle.h"

#define MIN_FREQUENCY 0.01
#define MIN_INERTIA 1e-24
#define MAX_RATIO 1000.0 /* of a gear, and the inverse of the least */
#define MAX_SHIFT_TIME 60

kerf_wheel_def kerf_wheel_def_default(void) {
    return (kerf_wheel_def){
        .radius = 0.35,
        .suspension = {.travel = 0.25, .frequency = 1.5, .damping_ratio = 0.5, .anti_roll = 0.5},
        .tire = {.friction = 1.6, .sliding = 0.8, .peak_slip = 0.12, .peak_angle = 0.12, .rolling_resistance = 0.012}};
}

kerf_vehicle_def kerf_vehicle_def_default(void) {
    return (kerf_vehicle_def){.forward = {0, 0, -1},
                              .up = {0, 1, 0},
                              .engine = {.top_speed = 50,
                                         .reverse_speed = 12,
                                         .braking = 0.05,
                                         .idle_speed = 85,
                                         .max_speed = 680,
                                         .shift_time = 0.2},
                              .steer_angle = 0.6,
                              .steer_speed = 2.5,
                              .ackermann = 1,
                              .anti_lock = true,
                              .traction_control = true,
                              .auto_hold = true};
}

const kerf_datum kerf_wheel_def_fields[] = {
    KERF_DATUM(1, kerf_wheel_def, position, VECTOR, 0, KERF_MAX_SIZE),
    KERF_DATUM(2, kerf_wheel_def, radius, REAL, KERF_MIN_SIZE, KERF_MAX_SIZE),
    KERF_DATUM(3, kerf_wheel_def, inertia, OPTIONAL, MIN_INERTIA, KERF_MAX_EFFORT),
    KERF_DATUM(4, kerf_wheel_def, suspension.travel, REAL, 0, KERF_MAX_SIZE),
    KERF_DATUM(5, kerf_wheel_def, suspension.frequency, REAL, MIN_FREQUENCY, KERF_MAX_SPRING_RATE),
    KERF_DATUM(6, kerf_wheel_def, suspension.stiffness, REAL, 0, KERF_MAX_EFFORT),
    KERF_DATUM(7, kerf_wheel_def, suspension.damping_ratio, REAL, 0, 100),
    KERF_DATUM(8, kerf_wheel_def, suspension.anti_roll, REAL, 0, 100),
    KERF_DATUM(9, kerf_wheel_def, tire.friction, REAL, 0, KERF_MAX_FRICTION),
    KERF_DATUM(10, kerf_wheel_def, tire.sliding, REAL, 0, 1),
    KERF_DATUM(11, kerf_wheel_def, tire.peak_slip, REAL, 0.01, 0.5),
    KERF_DATUM(12, kerf_wheel_def, tire.peak_angle, REAL, 0.01, 0.5),
    KERF_DATUM(13, kerf_wheel_def, tire.rolling_resistance, REAL, 0, 1),
    KERF_DATUM(14, kerf_wheel_def, brake_torque, REAL, 0, KERF_MAX_EFFORT),
    KERF_DATUM(15, kerf_wheel_def, handbrake_torque, REAL, 0, KERF_MAX_EFFORT),
    KERF_DATUM(16, kerf_wheel_def, steered, INTEGER, KERF_WHEEL_AUTO, KERF_WHEEL_NO),
    KERF_DATUM(17, kerf_wheel_def, driven, INTEGER, KERF_WHEEL_AUTO, KERF_WHEEL_NO),
    KERF_DATUM(18, kerf_wheel_def, handbrake, INTEGER, KERF_WHEEL_AUTO, KERF_WHEEL_NO),
    {0},
};

const kerf_datum kerf_vehicle_def_fields[] = {
    KERF_DATUM(1, kerf_vehicle_def, forward, DIRECTION, 0, 0),
    KERF_DATUM(2, kerf_vehicle_def, up, DIRECTION, 0, 0),
    KERF_DATUM(3, kerf_vehicle_def, engine.torque, REAL, 0, KERF_MAX_EFFORT),
    KERF_DATUM(4, kerf_vehicle_def, engine.power, REAL, 0, KERF_MAX_EFFORT),
    KERF_DATUM(5, kerf_vehicle_def, engine.top_speed, REAL, 0, KERF_MAX_SPEED),
    KERF_DATUM(6, kerf_vehicle_def, engine.reverse_speed, REAL, 0, KERF_MAX_SPEED),
    KERF_DATUM(7, kerf_vehicle_def, engine.braking, REAL, 0, 1),
    KERF_DATUM(8, kerf_vehicle_def, engine.idle_speed, REAL, 0, KERF_MAX_ANGULAR_SPEED),
    KERF_DATUM(9, kerf_vehicle_def, engine.max_speed, REAL, 1, KERF_MAX_ANGULAR_SPEED),
    KERF_DATUM(10, kerf_vehicle_def, engine.shift_time, REAL, 0, MAX_SHIFT_TIME),
    KERF_DATUM(11, kerf_vehicle_def, steer_angle, REAL, 0, KERF_MAX_STEER_ANGLE),
    KERF_DATUM(12, kerf_vehicle_def, steer_speed, REAL, 0, KERF_MAX_ANGULAR_SPEED),
    KERF_DATUM(13, kerf_vehicle_def, ackermann, REAL, 0, 1),
    KERF_DATUM(14, kerf_vehicle_def, anti_lock, FLAG, 0, 0),
    KERF_DATUM(15, kerf_vehicle_def, traction_control, FLAG, 0, 0),
    KERF_DATUM(16, kerf_vehicle_def, auto_hold, FLAG, 0, 0),
    {0},
};

const kerf_datum kerf_wheel_layout_fields[] = {
    KERF_DATUM(32, kerf_wheel, index, INTEGER, 0, KERF_MAX_WHEELS - 1),
    KERF_DATUM(33, kerf_wheel, opposite, INTEGER, 0, KERF_NONE),
    KERF_DATUM(34, kerf_wheel, carried, REAL, 0, KERF_MAX_MASS),
    KERF_DATUM(35, kerf_wheel, drive_share, REAL, 0, 1),
    KERF_DATUM(36, kerf_wheel, lead, REAL, -1, 1),
    KERF_DATUM(37, kerf_wheel, offset, REAL, -KERF_MAX_STATE, KERF_MAX_STATE),
    {0},
};

#define ANY(number, type, field) KERF_DATUM(number, type, field, REAL, -KERF_MAX_STATE, KERF_MAX_STATE)

const kerf_datum kerf_wheel_state_fields[] = {
    KERF_DATUM(48, kerf_wheel, compression, REAL, 0, KERF_MAX_SIZE),
    KERF_DATUM(49, kerf_wheel, rolled, REAL, -KERF_PI, KERF_PI),
    KERF_DATUM(50, kerf_wheel, ground, INTEGER, 0, 0),
    KERF_DATUM(51, kerf_wheel, normal, VECTOR, 0, 1),
    ANY(52, kerf_wheel, spin),
    ANY(53, kerf_wheel, slip),
    ANY(54, kerf_wheel, side_slip),
    ANY(KERF_CACHE(0), kerf_wheel, load),
    ANY(KERF_CACHE(1), kerf_wheel, traction),
    ANY(KERF_CACHE(2), kerf_wheel, side_force),
    {0},
};

const kerf_datum kerf_vehicle_state_fields[] = {
    KERF_DATUM(32, kerf_vehicle, steer_angle, REAL, -KERF_MAX_STEER_ANGLE, KERF_MAX_STEER_ANGLE),
    ANY(33, kerf_vehicle, speed),
    KERF_DATUM(34, kerf_vehicle, shifting, REAL, 0, MAX_SHIFT_TIME),
    KERF_DATUM(35, kerf_vehicle, gear, INTEGER, 0, KERF_MAX_GEARS - 1),
    KERF_DATUM(36, kerf_vehicle, reversing, FLAG, 0, 0),
    KERF_DATUM(37, kerf_vehicle, holding, FLAG, 0, 0),
    {0},
};

kerf_status kerf_gears_check(const double *gears, size_t count, kerf_error *error) {
    if (count > KERF_MAX_GEARS)
        return kerf_fail(error, KERF_TOO_LARGE, "engine.gears", "the limit is %d", KERF_MAX_GEARS);
    if (count && !gears) return kerf_fail(error, KERF_INVALID, "engine.gears", "must not be NULL");
    for (size_t i = 0; i < count; i++) {
        kerf_status status = kerf_check_range(gears[i], 1 / MAX_RATIO, MAX_RATIO, "", error);
        if (status == KERF_OK && i && gears[i] >= gears[i - 1])
            status = kerf_fail(error, KERF_INVALID, "", "must be less than the ratio before it");
        if (status == KERF_OK) continue;
        kerf_error_within(error, "engine.gears[%zu]", i);
        return status;
    }
    return KERF_OK;
}

kerf_status kerf_vehicle_check(const kerf_vehicle_def *def, kerf_error *error) {
    if (!def->wheel_count) return kerf_fail(error, KERF_INVALID, "wheels", "a vehicle needs at least one wheel");
    KERF_TRY(kerf_fields_check_list(kerf_wheel_def_fields, def->wheels, def->wheel_count, sizeof *def->wheels,
                                    KERF_MAX_WHEELS, "wheels", error));
    KERF_TRY(kerf_fields_check(kerf_vehicle_def_fields, def, error));
    KERF_TRY(kerf_check_upright(def->forward, def->up, error));
    if (def->engine.idle_speed > def->engine.max_speed)
        return kerf_fail(error, KERF_INVALID, "engine.idle_speed", "must not be above \"max_speed\"");
    return kerf_gears_check(def->engine.gears, def->engine.gear_count, error);
}
