/* The defaults and limits of aerodynamic definitions, and the airframe that one makes. */
#include "base/error.h"
#include "base/memory.h"
#include "vehicles/airframe.h"

#define THRUST_PER_KILOGRAM 4.0
#define MAX_AREA (KERF_MAX_SIZE * KERF_MAX_SIZE)
#define MIN_ASPECT_RATIO 0.01
#define MAX_ASPECT_RATIO 1e6

kerf_wing_def kerf_wing_def_default(void) {
    return (kerf_wing_def){.forward = {0, 0, -1},
                           .up = {0, 1, 0},
                           .span = 1,
                           .chord = 1,
                           .stall_angle = 0.26,
                           .drag = 0.01,
                           .efficiency = 0.85};
}

kerf_thruster_def kerf_thruster_def_default(void) {
    return (kerf_thruster_def){.direction = {0, 0, -1}, .controls = {.throttle = 1}};
}

kerf_aero_def kerf_aero_def_default(void) { return (kerf_aero_def){.drag = 0.5}; }

#define MIX(type)                                                                                                      \
    KERF_DATUM(32, type, controls.throttle, REAL, -1, 1), KERF_DATUM(33, type, controls.pitch, REAL, -1, 1),           \
        KERF_DATUM(34, type, controls.roll, REAL, -1, 1), KERF_DATUM(35, type, controls.yaw, REAL, -1, 1),             \
        KERF_DATUM(36, type, controls.flaps, REAL, -1, 1)

const kerf_datum kerf_wing_fields[] = {
    KERF_DATUM(1, kerf_wing_def, position, VECTOR, 0, KERF_MAX_SIZE),
    KERF_DATUM(2, kerf_wing_def, forward, DIRECTION, 0, 0),
    KERF_DATUM(3, kerf_wing_def, up, DIRECTION, 0, 0),
    KERF_DATUM(4, kerf_wing_def, span, REAL, KERF_MIN_SIZE, KERF_MAX_SIZE),
    KERF_DATUM(5, kerf_wing_def, chord, REAL, KERF_MIN_SIZE, KERF_MAX_SIZE),
    KERF_DATUM(6, kerf_wing_def, aspect_ratio, OPTIONAL, MIN_ASPECT_RATIO, MAX_ASPECT_RATIO),
    KERF_DATUM(7, kerf_wing_def, incidence, REAL, -1, 1),
    KERF_DATUM(8, kerf_wing_def, camber, REAL, -2, 2),
    KERF_DATUM(9, kerf_wing_def, lift_slope, REAL, 0, KERF_MAX_COEFFICIENT),
    KERF_DATUM(10, kerf_wing_def, stall_angle, REAL, 0.01, 1),
    KERF_DATUM(11, kerf_wing_def, drag, REAL, 0, KERF_MAX_COEFFICIENT),
    KERF_DATUM(12, kerf_wing_def, efficiency, REAL, 0.1, 1),
    MIX(kerf_wing_def),
    {0},
};

const kerf_datum kerf_thruster_fields[] = {
    KERF_DATUM(1, kerf_thruster_def, position, VECTOR, 0, KERF_MAX_SIZE),
    KERF_DATUM(2, kerf_thruster_def, direction, DIRECTION, 0, 0),
    KERF_DATUM(3, kerf_thruster_def, thrust, REAL, 0, KERF_MAX_EFFORT),
    KERF_DATUM(4, kerf_thruster_def, pitch_speed, REAL, 0, KERF_MAX_SPEED),
    KERF_DATUM(5, kerf_thruster_def, reversible, FLAG, 0, 0),
    MIX(kerf_thruster_def),
    {0},
};

#define DRAG(type)                                                                                                     \
    KERF_DATUM(1, type, drag, REAL, 0, KERF_MAX_COEFFICIENT), KERF_DATUM(2, type, area, REAL, 0, MAX_AREA)

static const kerf_datum aero_fields[] = {DRAG(kerf_aero_def), {0}};

const kerf_datum kerf_airframe_fields[] = {
    DRAG(kerf_airframe),
    KERF_DATUM(3, kerf_airframe, controlled_by, INTEGER, 0, 0),
    KERF_DATUM(KERF_CACHE(0), kerf_airframe, force, VECTOR, 0, KERF_MAX_STATE),
    KERF_DATUM(KERF_CACHE(1), kerf_airframe, torque, VECTOR, 0, KERF_MAX_STATE),
    {0},
};

kerf_status kerf_aero_check(const kerf_aero_def *def, kerf_error *error) {
    KERF_TRY(kerf_fields_check(aero_fields, def, error));
    KERF_TRY(kerf_fields_check_list(kerf_wing_fields, def->wings, def->wing_count, sizeof *def->wings, KERF_MAX_WINGS,
                                    "wings", error));
    for (size_t i = 0; i < def->wing_count; i++) {
        if (kerf_check_upright(def->wings[i].forward, def->wings[i].up, error) == KERF_OK) continue;
        kerf_error_within(error, "wings[%zu]", i);
        return KERF_INVALID;
    }
    return kerf_fields_check_list(kerf_thruster_fields, def->thrusters, def->thruster_count, sizeof *def->thrusters,
                                  KERF_MAX_THRUSTERS, "thrusters", error);
}

kerf_airframe *kerf_airframe_allocate(const kerf_body *body, size_t wings, size_t thrusters) {
    kerf_airframe *frame =
        kerf_allocate(1, sizeof *frame + wings * sizeof *frame->wings + thrusters * sizeof *frame->thrusters);
    frame->wings = (kerf_wing *)(frame + 1);
    frame->thrusters = (kerf_thruster_def *)(frame->wings + wings);
    frame->outline = kerf_shape_outline(body->shape);
    return frame;
}

static kerf_wing_def complete_wing(kerf_wing_def wing) {
    if (wing.aspect_ratio == 0) wing.aspect_ratio = wing.span / wing.chord;
    /* Helmbold's formula holds from slender wings to stubby ones. */
    double aspect = wing.aspect_ratio;
    if (wing.lift_slope == 0) wing.lift_slope = 2 * KERF_PI * aspect / (2 + sqrt(4 + aspect * aspect));
    kerf_fields_settle(kerf_wing_fields, &wing);
    wing.up = kerf_upright(wing.forward, wing.up);
    return wing;
}

kerf_airframe *kerf_airframe_make(const kerf_aero_def *def, const kerf_body *body) {
    kerf_airframe *frame = kerf_airframe_allocate(body, def->wing_count, def->thruster_count);
    frame->drag = def->drag;
    frame->area = def->area;
    frame->controlled_by = def->controlled_by;
    for (uint32_t i = 0; i < def->wing_count; i++)
        frame->wings[frame->wing_count++] = (kerf_wing){complete_wing(def->wings[i]), i};
    for (size_t i = 0; i < def->thruster_count; i++) {
        kerf_thruster_def thruster = def->thrusters[i];
        if (thruster.thrust == 0) thruster.thrust = THRUST_PER_KILOGRAM * body->mass;
        kerf_fields_settle(kerf_thruster_fields, &thruster);
        frame->thrusters[frame->thruster_count++] = thruster;
    }
    return frame;
}
