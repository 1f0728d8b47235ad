/* A body that feels the air, with its wings and thrusters. */
#ifndef KERF_VEHICLES_AIRFRAME_H
#define KERF_VEHICLES_AIRFRAME_H

#include "base/fields.h"
#include "dynamics/body.h"
#include "dynamics/driver.h"
#include "kerf/aero.h"
#include "vehicles/upright.h"

/* Its definition has nothing left to be worked out. */
typedef struct kerf_wing {
    kerf_wing_def def;
    uint32_t index; /* in the uncut body's definition */
} kerf_wing;

typedef struct kerf_airframe {
    double drag, area;
    kerf_id controlled_by;
    /* What the air gave a body with wings in the last substep, to start the next from. */
    kerf_vec3 force, torque;
    kerf_wing *wings; /* both lists lie in the airframe's own block */
    kerf_thruster_def *thrusters;
    size_t wing_count, thruster_count;

    kerf_vec3 outline; /* worked out from the shape: the area that it shows along each of its axes */

    /* For one tick. */
    const kerf_body *body;
    const kerf_air *air;
    kerf_drive_input input;
} kerf_airframe;

/* ---- aero_def.c ---- */

extern const kerf_datum kerf_airframe_fields[], kerf_wing_fields[], kerf_thruster_fields[];

kerf_status kerf_aero_check(const kerf_aero_def *def, kerf_error *error);
/* With room for this many, and none yet. Release it with free. */
kerf_airframe *kerf_airframe_allocate(const kerf_body *body, size_t wings, size_t thrusters);
kerf_airframe *kerf_airframe_make(const kerf_aero_def *def, const kerf_body *body);

/* ---- silhouette.c ---- */

/* The areas that a shape shows along its three axes. */
kerf_vec3 kerf_shape_outline(const kerf_shape *shape);
/* The area that it shows along a unit direction: exact for a convex shape, and else blended from its outline. */
double kerf_shape_silhouette(const kerf_shape *shape, kerf_vec3 outline, kerf_vec3 direction);

/* ---- airfoil.c ---- */

typedef struct kerf_airfoil {
    double angle_of_attack;
    double lift, drag; /* coefficients */
    double steepness;  /* bounds how fast the force across the wing grows with the angle, as a coefficient */
    kerf_vec3 force;   /* for each unit of area and of half the air's density */
} kerf_airfoil;

/* For a wing that moves through the air at this velocity, in its body's frame. */
kerf_airfoil kerf_airfoil_meet(const kerf_wing_def *wing, double deflection, kerf_vec3 velocity);

/* ---- air_forces.c ---- */

/* From -1 to 1. */
double kerf_control_sum(const kerf_control_mix *mix, const kerf_drive_input *input);
/* N along its direction, when it moves through the air at this velocity, in its body's frame. */
double kerf_thruster_force(const kerf_thruster_def *thruster, const kerf_drive_input *input, const kerf_air *air,
                           kerf_vec3 velocity);
/* An airframe's driver. */
void kerf_airframe_drive(void *context, kerf_driven *body);

#endif
