/* Drag, wings and thrusters, given to a dynamic body through `kerf_body_def.aero`. Other bodies feel no air.
 * kerf_body_drive sets the controls. Positions and directions are in the body's frame, and directions need not have
 * unit length. */
#ifndef KERF_AERO_H
#define KERF_AERO_H

#include "kerf/vehicle.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_WINGS 256
#define KERF_MAX_THRUSTERS 256
#define KERF_MAX_AIRCRAFT_BODIES 256 /* that controls are passed through, from joint to joint */
#define KERF_MAX_COEFFICIENT 100     /* of lift or drag */

/* What a whole unit of each control adds; the sum is used. */
typedef struct kerf_control_mix {
    double throttle, pitch, roll, yaw, flaps;
} kerf_control_mix;

/* A flat surface: a wing or half of one, a tailplane, a fin, a sail. */
typedef struct kerf_wing_def {
    kerf_vec3 position;  /* of its middle, a quarter of the chord behind the leading edge */
    kerf_vec3 forward;   /* = -z: towards the leading edge */
    kerf_vec3 up;        /* = +y: the way that it lifts. A fin's is +x */
    double span, chord;  /* = 1 m each */
    double aspect_ratio; /* of the whole wing that it is a part of; 0 takes span / chord */
    double incidence;    /* radians by which the leading edge is raised; -1 to 1 */
    double camber;       /* the lift coefficient at no angle of attack; -2 to 2 */
    double lift_slope;   /* per radian; 0 takes it from the aspect ratio */
    double stall_angle;  /* = 0.26 rad; 0.01 to 1 */
    double drag;         /* = 0.01: the coefficient of profile drag */
    double efficiency;   /* = 0.85: Oswald's factor, for induced drag; 0.1 to 1 */
    /* Its control surface, as radians of angle of attack, each from -1 to 1. An elevator on the tail has a `pitch`
     * below 0, the left aileron a `roll` above 0 and the right one below, and a rudder on the tail a `yaw` below 0. */
    kerf_control_mix controls;
} kerf_wing_def;

kerf_wing_def kerf_wing_def_default(void);

typedef struct kerf_thruster_def {
    kerf_vec3 position;
    kerf_vec3 direction; /* = -z: the way that it pushes the body */
    double thrust;       /* N at full power; 0 takes 4 for each kilogram of its body */
    /* A propeller's thrust follows the air's density, and falls to nothing at this airspeed, in m/s. With 0, it is a
     * rocket, whose thrust is the same everywhere. */
    double pitch_speed;
    bool reversible;           /* its power may go down to -1, and not only to 0 */
    kerf_control_mix controls; /* = 1 for the throttle: its power, which is at most 1. Each from -1 to 1 */
} kerf_thruster_def;

kerf_thruster_def kerf_thruster_def_default(void);

typedef struct kerf_aero_def {
    double drag; /* = 0.5: the drag coefficient of the body itself */
    double area; /* m² that the coefficient refers to; 0 takes what the shape shows to the airflow */
    const kerf_wing_def *wings;
    size_t wing_count;
    const kerf_thruster_def *thrusters;
    size_t thruster_count;
    /* Its wings and thrusters follow this body's controls for as long as joints connect the two. 0 is its own. */
    kerf_id controlled_by;
} kerf_aero_def;

kerf_aero_def kerf_aero_def_default(void);

/* Changes the world's `air.wind`, in m/s, and wakes the bodies that feel it. */
kerf_status kerf_world_set_wind(kerf_world *world, kerf_vec3 wind, kerf_error *error);

typedef struct kerf_aero_state {
    size_t wing_count, thruster_count;
    kerf_vec3 air_velocity; /* of its centre of mass, through the air */
    double thrust;          /* N: the sum of its thrusters' sizes */
} kerf_aero_state;

/* As the air meets the middle of a wing now. */
typedef struct kerf_wing_state {
    size_t index;           /* in the definition that the uncut body was made from */
    double angle_of_attack; /* radians, from -π to π */
    double deflection;      /* radians, from the controls */
    double lift, drag;      /* N */
    bool stalled;
} kerf_wing_state;

/* False if the body feels no air. */
bool kerf_aero_get(const kerf_world *world, kerf_id id, kerf_aero_state *state);
/* False unless `wing` is below the body's wing count. */
bool kerf_wing_get(const kerf_world *world, kerf_id id, size_t wing, kerf_wing_state *state);

#ifdef __cplusplus
}
#endif

#endif
