/* A chassis with its wheels and engine. */
#ifndef KERF_VEHICLES_VEHICLE_H
#define KERF_VEHICLES_VEHICLE_H

#include "base/fields.h"
#include "kerf/vehicle.h"
#include "vehicles/upright.h"
#include "world/world.h"

/* m/s. Slip is measured against no less than this, or it would be boundless at a standstill. */
#define KERF_CRAWL_SPEED 2.0

/* A body that wheels stand on, for one tick. */
typedef struct kerf_ground {
    uint32_t slot;
    bool dynamic;
    kerf_course path; /* from the start of the tick */
    kerf_driven body; /* as it is in this substep; the wheels push this copy */
} kerf_ground;

/* The plane that a wheel's hub may not pass in this tick, as it lay when the tick began. */
typedef struct kerf_wheel_footing {
    kerf_ground *ground; /* NULL in the air */
    kerf_vec3 hub;       /* a point of the plane, from the ground's centre */
    kerf_vec3 normal;
    double friction; /* the peak grip */
} kerf_wheel_footing;

typedef struct kerf_wheel {
    /* Nothing in it is left to be worked out: each role is yes or no. */
    kerf_wheel_def def;
    uint32_t index, opposite; /* in the uncut vehicle's definition; the other is on its anti-roll bar, or KERF_NONE */
    double carried;           /* kg, at rest */
    double drive_share;       /* of the engine's torque */
    double lead, offset;      /* ahead of the line that the vehicle turns about, and to the right, in wheelbases */

    double compression, spin, rolled;
    kerf_id ground;
    kerf_vec3 normal;
    double slip, side_slip;            /* the second is the tangent of the slip angle */
    double load, traction, side_force; /* N in the last substep, to start the next from */

    /* For one tick. */
    kerf_wheel_footing footing;
    kerf_vec3 heading; /* in the chassis's frame */
    const struct kerf_wheel *partner;
} kerf_wheel;

typedef struct kerf_vehicle {
    kerf_vehicle_def def; /* complete too; its two lists are the ones below */
    double gears[KERF_MAX_GEARS];
    uint32_t gear_count, wheel_count;
    kerf_wheel *wheels;   /* in the vehicle's own block */
    kerf_ground *grounds; /* the same, with room for one to a wheel */

    double steer_angle, speed, shifting; /* the last is the seconds until the gear bites */
    uint32_t gear;                       /* from 0 */
    bool reversing, holding;

    /* For one tick. */
    const kerf_body *body;
    kerf_drive_input input;
    uint32_t ground_count;
    bool active;
} kerf_vehicle;

#define KERF_EACH_WHEEL(wheel, vehicle)                                                                                \
    for (kerf_wheel *wheel = (vehicle)->wheels; wheel < (vehicle)->wheels + (vehicle)->wheel_count; wheel++)

static inline kerf_vec3 kerf_vehicle_right(const kerf_vehicle *vehicle) {
    return vec3_cross(vehicle->def.forward, vehicle->def.up);
}

/* ---- vehicle_def.c ---- */

extern const kerf_datum kerf_vehicle_def_fields[], kerf_wheel_def_fields[], kerf_wheel_layout_fields[],
    kerf_vehicle_state_fields[], kerf_wheel_state_fields[];

kerf_status kerf_vehicle_check(const kerf_vehicle_def *def, kerf_error *error);
kerf_status kerf_gears_check(const double *gears, size_t count, kerf_error *error);

/* ---- layout.c ---- */

/* With room for this many wheels, and none yet. Release it with free. */
kerf_vehicle *kerf_vehicle_allocate(size_t wheels);
/* Takes over a block to use again, or NULL. */
void *kerf_vehicle_copy(void *block, const void *vehicle);
/* Works out all that the definition leaves open. An aircraft's wheels aren't driven unless they say so. */
kerf_vehicle *kerf_vehicle_make(const kerf_vehicle_def *def, const kerf_body *body, bool aircraft);

/* ---- footing.c ---- */

/* Finds the ground under each wheel of the vehicle in this slot, once the pairs have been found. */
void kerf_find_wheel_contacts(kerf_dynamics *dynamics, uint32_t slot, kerf_vehicle *vehicle);

/* ---- drivetrain.c ---- */

/* Once a tick: turns the wheels, changes gear, and sets or frees the hold. */
void kerf_work_controls(kerf_vehicle *vehicle, double time);
double kerf_wheel_steer_angle(const kerf_vehicle *vehicle, const kerf_wheel *wheel);
double kerf_engine_speed(const kerf_vehicle *vehicle);

/* What the engine asks of the driven wheels together. */
typedef struct kerf_engine_output {
    double torque, braking; /* N·m; the first has a sign */
    double max_spin;        /* rad/s */
} kerf_engine_output;

kerf_engine_output kerf_engine_run(const kerf_vehicle *vehicle);

/* ---- tire.c ---- */

/* Two directions on the ground: the way that a wheel rolls, and to its right. */
typedef struct kerf_tread {
    double along, across;
} kerf_tread;

/* A wheel in one substep, as it would move with no force from its tyre. */
typedef struct kerf_rolling {
    kerf_tread velocity;   /* of the chassis over the ground, at the contact */
    kerf_tread response;   /* what a unit impulse adds to that */
    kerf_tread compliance; /* the slip, in m/s, that a unit impulse takes */
    double grip;           /* N·s: the most that the tyre can give */
} kerf_rolling;

/* A brake or a motor: its impulse on a wheel falls by `drop` as the spin passes `spin`. */
typedef struct kerf_catch {
    double spin, drop;
} kerf_catch;

/* All that acts on an axle in one substep. */
typedef struct kerf_axle {
    double impulse; /* below every catch */
    kerf_catch catches[4];
    size_t count;
} kerf_axle;

/* For a wheel whose contact moves forward at this speed. */
kerf_axle kerf_axle_load(const kerf_vehicle *vehicle, const kerf_wheel *wheel, const kerf_engine_output *engine,
                         double speed, double time);
/* Fills in the compliance and the grip, under this impulse from the suspension. */
void kerf_tire_feel(const kerf_wheel *wheel, double speed, double press, kerf_tread impulse, kerf_rolling *rolling);
/* The tyre's impulse on the chassis, and the wheel's spin after it. */
kerf_tread kerf_tire_roll(const kerf_wheel *wheel, const kerf_axle *axle, const kerf_rolling *rolling, double *spin);

/* ---- wheel_forces.c: a dynamic ground's driver, the vehicle's, and the ground's again ---- */

void kerf_ground_observe(void *context, kerf_driven *body);
void kerf_vehicle_drive(void *context, kerf_driven *body);
void kerf_ground_react(void *context, kerf_driven *body);

#endif
