/* A car, a glider and a light aircraft, built with exact arithmetic alone. Each faces -z. */
#ifndef KERF_TESTS_MACHINES_H
#define KERF_TESTS_MACHINES_H

#include "support/worlds.h"

/* ---- A car ---- */

#define CAR_WHEELBASE 2.6
#define CAR_TRACK 1.6
#define CAR_HEIGHT 0.54 /* of its centre above the ground, at rest */

enum { FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT };

typedef struct car_plan {
    kerf_wheel_def wheels[4];
    kerf_vehicle_def vehicle;
    kerf_body_def body;
} car_plan;

/* It stands on ground at `at`. Change what you like, and hand it to add_planned_car. */
static inline car_plan plan_car(kerf_vec3 at) {
    car_plan plan = {.vehicle = kerf_vehicle_def_default(), .body = body_at(NULL, at.x, at.y + CAR_HEIGHT, at.z)};
    plan.body.mass = 1200;
    for (int i = 0; i < 4; i++) {
        plan.wheels[i] = kerf_wheel_def_default();
        plan.wheels[i].position = vec3(CAR_TRACK * (i % 2 ? 0.5 : -0.5), -0.3, CAR_WHEELBASE * (i < 2 ? -0.5 : 0.5));
    }
    return plan;
}

static inline kerf_id add_planned_car(kerf_world *world, car_plan plan) {
    plan.vehicle.wheels = plan.wheels;
    plan.vehicle.wheel_count = 4;
    plan.body.shape = box_shape(1.7, 0.5, 4);
    plan.body.vehicle = &plan.vehicle;
    return add(world, plan.body);
}

static inline kerf_id add_car(kerf_world *world, kerf_vec3 at) { return add_planned_car(world, plan_car(at)); }

static inline void drive(kerf_world *world, kerf_id id, kerf_drive_input input) {
    must(kerf_body_drive(world, id, &input, NULL));
}

/* With gears and drag, it drives round a circle about 15 m across, to the right of where it starts. */
static inline kerf_id add_driving_car(kerf_world *world, kerf_vec3 at) {
    static const double gears[] = {12, 7.5, 5.2, 4, 3.2};
    kerf_aero_def aero = kerf_aero_def_default();
    car_plan plan = plan_car(at);
    plan.vehicle.engine.gears = gears;
    plan.vehicle.engine.gear_count = 5;
    plan.vehicle.engine.top_speed = 7;
    plan.body.aero = &aero;
    kerf_id car = add_planned_car(world, plan);
    drive(world, car, (kerf_drive_input){.throttle = 0.4, .steer = 0.6});
    return car;
}

/* ---- Aircraft ---- */

#define AIRCRAFT_MASS 300.0
#define AIRCRAFT_SPEED 24.0 /* m/s: about what it settles to, hands off */
#define AIRCRAFT_HEIGHT 0.75

enum { LEFT_WING, RIGHT_WING, TAILPLANE, FIN, AIRCRAFT_WINGS };

static inline void plan_wings(kerf_wing_def wings[AIRCRAFT_WINGS]) {
    for (int i = 0; i < AIRCRAFT_WINGS; i++) wings[i] = kerf_wing_def_default();
    for (int i = LEFT_WING; i <= RIGHT_WING; i++) {
        double side = i == LEFT_WING ? -1 : 1;
        wings[i].position = vec3(3 * side, 0.15, 0);
        wings[i].up = vec3(-0.08 * side, 1, 0); /* the tips are raised, so that it rolls level by itself */
        wings[i].span = 6;
        wings[i].aspect_ratio = 12;
        wings[i].camber = 0.3;
        wings[i].incidence = 0.03;
        wings[i].controls = (kerf_control_mix){.roll = -0.08 * side, .flaps = 0.1};
    }
    wings[TAILPLANE].position = vec3(0, 0, 3.5);
    wings[TAILPLANE].span = 3;
    wings[TAILPLANE].chord = 0.6;
    wings[TAILPLANE].incidence = -0.04;
    wings[TAILPLANE].controls.pitch = -0.15;
    wings[FIN].position = vec3(0, 0.5, 3.5);
    wings[FIN].up = vec3(1, 0, 0);
    wings[FIN].span = 1.3;
    wings[FIN].chord = 0.7;
    wings[FIN].controls.yaw = -0.2;
}

/* A fuselage, with a spar across it. */
static inline kerf_shape *aircraft_shape(void) {
    kerf_shape *fuselage = box_shape(0.6, 0.6, 5), *spar = box_shape(5.7, 0.06, 1), *shape = NULL;
    kerf_part_def parts[] = {{.shape = fuselage, .rotation = QUAT_IDENTITY},
                             {.shape = spar, .position = {-3.15, 0, 0}, .rotation = QUAT_IDENTITY},
                             {.shape = spar, .position = {3.15, 0, 0}, .rotation = QUAT_IDENTITY}};
    must(kerf_shape_compound(parts, 3, &shape, NULL));
    kerf_shape_release(fuselage);
    kerf_shape_release(spar);
    return shape;
}

static inline kerf_id add_aircraft_body(kerf_world *world, kerf_body_def def, const kerf_thruster_def *propeller) {
    kerf_wing_def wings[AIRCRAFT_WINGS];
    plan_wings(wings);
    kerf_aero_def aero = {.drag = 0.2,
                          .area = 0.4,
                          .wings = wings,
                          .wing_count = AIRCRAFT_WINGS,
                          .thrusters = propeller,
                          .thruster_count = propeller != NULL};
    def.mass = AIRCRAFT_MASS;
    def.aero = &aero;
    return add(world, def);
}

/* In level flight. */
static inline kerf_id add_glider(kerf_world *world, kerf_vec3 at) {
    kerf_body_def def = body_at(aircraft_shape(), at.x, at.y, at.z);
    def.velocity = vec3(0, 0, -AIRCRAFT_SPEED);
    return add_aircraft_body(world, def, NULL);
}

/* The glider with a propeller and three wheels, standing on ground at `at`. */
static inline kerf_id add_airplane(kerf_world *world, kerf_vec3 at) {
    kerf_thruster_def propeller = kerf_thruster_def_default();
    propeller.position = vec3(0, 0, -2.5);
    propeller.pitch_speed = 70;
    const kerf_vec3 hubs[] = {{0, -0.6, -1.8}, {-1, -0.6, 0.3}, {1, -0.6, 0.3}};
    kerf_wheel_def wheels[3];
    for (int i = 0; i < 3; i++) {
        wheels[i] = kerf_wheel_def_default();
        wheels[i].position = hubs[i];
        wheels[i].radius = 0.25;
    }
    kerf_vehicle_def gear = kerf_vehicle_def_default();
    gear.wheels = wheels;
    gear.wheel_count = 3;
    kerf_body_def def = body_at(aircraft_shape(), at.x, at.y + AIRCRAFT_HEIGHT, at.z);
    def.vehicle = &gear;
    return add_aircraft_body(world, def, &propeller);
}

#endif
