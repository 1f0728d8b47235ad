/* Wheeled vehicles, and the controls that they share with aircraft.
 *
 * A vehicle is one dynamic body, the chassis, given wheels through `kerf_body_def.vehicle`. Wheels are not bodies: each
 * looks for the ground below it in every tick. Four wheel positions and the defaults make a car, at any mass. */
#ifndef KERF_VEHICLE_H
#define KERF_VEHICLE_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_WHEELS 64
#define KERF_MAX_GEARS 24
#define KERF_MAX_EFFORT 1e18      /* N; also of torques, stiffnesses, inertias and powers, in their own units */
#define KERF_MAX_STEER_ANGLE 1.5  /* radians */
#define KERF_MAX_SPRING_RATE 1000 /* Hz */

/* ---- Controls ---- */

/* All zero is hands off. */
typedef struct kerf_drive_input {
    double throttle;  /* -1 to 1; below 0 is reverse */
    double brake;     /* 0 to 1 */
    double steer;     /* -1 to 1; above 0 is to the right */
    double handbrake; /* 0 to 1 */
    double pitch;     /* -1 to 1; by custom, above 0 lifts the nose, */
    double roll;      /* -1 to 1; lowers the right wing, */
    double yaw;       /* -1 to 1; and turns the nose to the right */
    double flaps;     /* 0 to 1 */
} kerf_drive_input;

/* Sets the controls of a body that has `vehicle` or `aero`, or that another's `aero.controlled_by` names. They hold
 * until the next call. When the body is cut, they pass to its largest piece. */
kerf_status kerf_body_drive(kerf_world *world, kerf_id id, const kerf_drive_input *input, kerf_error *error);
/* The controls as last set. False if the body takes none. */
bool kerf_body_controls(const kerf_world *world, kerf_id id, kerf_drive_input *input);

/* ---- Definitions ---- */

typedef enum kerf_wheel_role { KERF_WHEEL_AUTO, KERF_WHEEL_YES, KERF_WHEEL_NO } kerf_wheel_role;

/* A wheel's load is the share of the chassis that it carries at rest. */
typedef struct kerf_suspension_def {
    double travel;        /* = 0.25 m, up to a hard stop */
    double frequency;     /* = 1.5 Hz, with its load, so that it sags by g / (2π frequency)² */
    double stiffness;     /* N/m; 0 takes it from the frequency */
    double damping_ratio; /* = 0.5; 1 is critical */
    double anti_roll;     /* = 0.5: the rate of a bar to the wheel opposite, as a share of the stiffness */
} kerf_suspension_def;

typedef struct kerf_tire_def {
    double friction;           /* = 1.6; the peak grip is the geometric mean of this and the ground's friction */
    double sliding;            /* = 0.8: the share of the peak that is left when it slides; 0 to 1 */
    double peak_slip;          /* = 0.12: the slip ratio at which it grips most; 0.01 to 0.5 */
    double peak_angle;         /* = 0.12 rad: the same for the slip angle; 0.01 to 0.5 */
    double rolling_resistance; /* = 0.012, as a share of its load; 0 to 1 */
} kerf_tire_def;

typedef struct kerf_wheel_def {
    kerf_vec3 position; /* of its hub, in the body's frame, with the suspension fully extended */
    double radius;      /* = 0.35 m */
    double inertia;     /* kg·m² about its axle; 0 takes 3% of its load, at the rim */
    kerf_suspension_def suspension;
    kerf_tire_def tire;
    double brake_torque;       /* N·m; 0 takes enough to lock it */
    double handbrake_torque;   /* the same */
    kerf_wheel_role steered;   /* auto: if it is ahead of the middle of the wheelbase */
    kerf_wheel_role driven;    /* auto: unless the body has thrusters or wings that follow the pitch control */
    kerf_wheel_role handbrake; /* auto: unless it is ahead of the middle */
} kerf_wheel_def;

kerf_wheel_def kerf_wheel_def_default(void);

typedef struct kerf_engine_def {
    double torque;        /* N·m, before the gears; 0 takes what gives 6 m/s² in first gear */
    double power;         /* W; 0 takes 100 for each kilogram */
    double top_speed;     /* = 50 m/s */
    double reverse_speed; /* = 12 m/s */
    double braking;       /* = 0.05: the share of its torque that holds the car back with no throttle; 0 to 1 */
    double idle_speed;    /* = 85 rad/s */
    double max_speed;     /* = 680 rad/s */
    /* Turns of the engine for each of the wheels, falling from first gear, which is reverse too. They change by
     * themselves. With none, the torque goes to the wheels as it is. */
    const double *gears;
    size_t gear_count;
    double shift_time; /* = 0.2 s without drive, at each change */
} kerf_engine_def;

typedef struct kerf_vehicle_def {
    const kerf_wheel_def *wheels; /* at least one */
    size_t wheel_count;
    kerf_vec3 forward, up; /* = -z and +y, in the body's frame; need not have unit length */
    kerf_engine_def engine;
    double steer_angle;    /* = 0.6 rad at full lock, of a wheel at the middle of the steered axle */
    double steer_speed;    /* = 2.5 rad/s; 0 is at once */
    double ackermann;      /* = 1: all wheels roll about one point. At 0, those of an axle stay parallel */
    bool anti_lock;        /* = true; never acts on the handbrake */
    bool traction_control; /* = true */
    bool auto_hold;        /* = true: with driven wheels and no throttle, it brakes once it has all but stopped */
} kerf_vehicle_def;

kerf_vehicle_def kerf_vehicle_def_default(void);

/* ---- State, for drawing and sound ---- */

typedef struct kerf_vehicle_state {
    size_t wheel_count;
    double speed;        /* m/s along `forward`, against the ground that it stands on */
    double engine_speed; /* rad/s; 0 with no driven wheel */
    int gear;            /* from 1; -1 is reverse */
    double steer_angle;  /* radians; above 0 is to the right */
} kerf_vehicle_state;

typedef struct kerf_wheel_state {
    size_t index;       /* in the definition that the uncut vehicle was made from */
    kerf_vec3 position; /* of its hub, in the world */
    kerf_quat rotation; /* in the world: the body's own, steered and then rolled */
    double radius;
    double compression; /* metres, from 0 to the travel */
    double steer_angle; /* radians; above 0 is to the right */
    double spin;        /* rad/s; above 0 rolls forward */
    kerf_id ground;     /* 0 in the air, where the rest are zero too */
    kerf_vec3 point, normal;
    double load;       /* N */
    double slip;       /* the slip ratio: -1 is locked, and above 0 is wheelspin */
    double slip_angle; /* radians; above 0, it slides to its right */
} kerf_wheel_state;

/* False if the body has no wheels. */
bool kerf_vehicle_get(const kerf_world *world, kerf_id id, kerf_vehicle_state *state);
/* False unless `wheel` is below the body's wheel count. */
bool kerf_wheel_get(const kerf_world *world, kerf_id id, size_t wheel, kerf_wheel_state *state);

#ifdef __cplusplus
}
#endif

#endif
