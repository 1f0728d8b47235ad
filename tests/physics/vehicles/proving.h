/* A proving ground, and ways to read the machines on it. */
#ifndef KERF_TESTS_VEHICLES_PROVING_H
#define KERF_TESTS_VEHICLES_PROVING_H

#include "support/check.h"
#include "support/machines.h"

#define G 9.81
#define AIR 1.225
#define GRIP sqrt(1.6 * 0.6) /* of the default tyre on the default material */
#define SLIDING_GRIP (0.8 * GRIP)

#define EACH_RATE(rate) for (uint32_t rate = 30; rate <= 240; rate *= 2)

static inline kerf_world *world_at_rate(uint32_t rate) {
    kerf_world_def def = kerf_world_def_default();
    def.tick_rate = rate;
    return world_from(def);
}

static inline kerf_body_def plain_def(void) { return fixed_at(box_shape(8000, 2, 8000), 0, -1, 0); }

static inline kerf_world *plain_at_rate(uint32_t rate) {
    kerf_world *world = world_at_rate(rate);
    add(world, plain_def());
    return world;
}

static inline void wait_for(kerf_world *world, double seconds) {
    run(world, (int)floor(seconds * kerf_world_settings(world).tick_rate + 0.5));
}

static inline kerf_vehicle_state vehicle_of(const kerf_world *world, kerf_id id) {
    kerf_vehicle_state state = {0};
    assert_true(kerf_vehicle_get(world, id, &state));
    return state;
}

static inline kerf_wheel_state wheel_of(const kerf_world *world, kerf_id id, size_t wheel) {
    kerf_wheel_state state = {0};
    assert_true(kerf_wheel_get(world, id, wheel, &state));
    return state;
}

static inline kerf_wing_state wing_of(const kerf_world *world, kerf_id id, size_t wing) {
    kerf_wing_state state = {0};
    assert_true(kerf_wing_get(world, id, wing, &state));
    return state;
}

static inline double speed_of(const kerf_world *world, kerf_id id) { return vec3_length(state_of(world, id).velocity); }

/* The same car with nothing to slow it but its brakes. */
static inline car_plan plan_free_car(double speed) {
    car_plan plan = plan_car(VEC3_ZERO);
    plan.body.velocity = vec3(0, 0, -speed);
    plan.vehicle.engine.braking = 0;
    plan.vehicle.auto_hold = false;
    for (int i = 0; i < 4; i++) plan.wheels[i].tire.rolling_resistance = 0;
    return plan;
}

#endif
