/* One step of flight, in lanes. A file that names no instruction set gets the same bits, one projectile at a time. */
#ifndef KERF_BALLISTICS_FLIGHT_STEP_H
#define KERF_BALLISTICS_FLIGHT_STEP_H

#include "ballistics/airflow.h"
#include "math/double_lanes.h"

LANES_INLINE doubles3 doubles3_splat(kerf_vec3 v) {
    return (doubles3){doubles_splat(v.x), doubles_splat(v.y), doubles_splat(v.z)};
}

/* κ over the speed. */
LANES_INLINE doubles drag_at(const kerf_airflow *air, doubles speed) {
    if (!air->curve) return doubles_splat(air->drag);
    double each[DOUBLE_COUNT];
    doubles_store(each, doubles_min(speed * doubles_splat(air->steps_per_speed), doubles_splat(KERF_DRAG_STEPS)));
    for (size_t lane = 0; lane < DOUBLE_COUNT; lane++) {
        const kerf_drag_piece *piece = &air->curve[(int)each[lane]];
        each[lane] = piece->base + piece->slope * each[lane];
    }
    return doubles_load(each) * doubles_splat(air->drag);
}

LANES_INLINE doubles3 acceleration_at(const kerf_airflow *air, doubles3 velocity) {
    doubles3 flow = doubles3_sub(velocity, doubles3_splat(air->wind));
    doubles speed = doubles3_length(flow);
    return doubles3_sub(doubles3_splat(air->gravity), doubles3_scale(flow, drag_at(air, speed) * speed));
}

typedef struct flight_step {
    doubles3 shift, velocity;
    doubles strain; /* about the share of the speed that drag takes; the rest is good while this is small */
} flight_step;

/* The classical method of Runge and Kutta. Without drag it is exact. */
LANES_INLINE flight_step step_flight(const kerf_airflow *air, doubles3 velocity, double span) {
    doubles whole = doubles_splat(span), half = doubles_splat(span / 2), sixth = doubles_splat(span / 6);
    doubles3 gravity = doubles3_splat(air->gravity);
    if (air->drag == 0)
        return (flight_step){doubles3_scale(doubles3_add_scaled(velocity, gravity, half), whole),
                             doubles3_add_scaled(velocity, gravity, whole), doubles_splat(0)};
    doubles3 flow = doubles3_sub(velocity, doubles3_splat(air->wind));
    doubles speed = doubles3_length(flow), drag = drag_at(air, speed);
    doubles3 first = doubles3_sub(gravity, doubles3_scale(flow, drag * speed));
    doubles3 second = acceleration_at(air, doubles3_add_scaled(velocity, first, half));
    doubles3 third = acceleration_at(air, doubles3_add_scaled(velocity, second, half));
    doubles3 fourth = acceleration_at(air, doubles3_add_scaled(velocity, third, whole));
    doubles3 middle = doubles3_add(second, third), early = doubles3_add(first, middle);
    return (flight_step){doubles3_scale(doubles3_add_scaled(velocity, early, sixth), whole),
                         doubles3_add_scaled(velocity, doubles3_add(early, doubles3_add(middle, fourth)), sixth),
                         drag * (speed + doubles_splat(span * vec3_length(air->gravity))) * whole};
}

#endif
