/* From the controls to the axles: steering, gears, the engine and the brakes. */
#include "math/angles.h"
#include "vehicles/vehicle.h"

#define HOLD_SPEED 0.3    /* m/s below which the hold takes over */
#define RELEASE_SPEED 3.0 /* and above which it lets a vehicle that was thrown roll on */
#define EARLY_SHIFT 0.5   /* of the engine's greatest speed, where it changes up with no throttle */
#define LATE_SHIFT 0.95   /* and with all of it */
#define DOWN_SHIFT 0.8    /* of that speed, which the gear below must stay under */
#define BEARING_LOAD 1.0  /* N for each kilogram that a wheel carries: its rolling resistance in the air */

static double gear_ratio(const kerf_vehicle *vehicle) {
    return vehicle->gear_count ? vehicle->gears[vehicle->gear] : 1;
}

/* The mean over the driven wheels of their spin, and of their treads' speed. False if there are none. */
static bool driven_motion(const kerf_vehicle *vehicle, double *spin, double *speed) {
    double total = 0;
    *spin = *speed = 0;
    KERF_EACH_WHEEL (wheel, vehicle) {
        total += wheel->drive_share;
        *spin += wheel->drive_share * fabs(wheel->spin);
        *speed += wheel->drive_share * fabs(wheel->spin) * wheel->def.radius;
    }
    if (total == 0) return false;
    *spin /= total;
    *speed /= total;
    return true;
}

double kerf_engine_speed(const kerf_vehicle *vehicle) {
    const kerf_engine_def *engine = &vehicle->def.engine;
    double spin, speed;
    if (!driven_motion(vehicle, &spin, &speed)) return 0;
    if (vehicle->gear_count) return real_clamp(spin * gear_ratio(vehicle), engine->idle_speed, engine->max_speed);
    double share = speed < engine->top_speed ? speed / engine->top_speed : 1;
    return engine->idle_speed + share * (engine->max_speed - engine->idle_speed);
}

static void change_gear(kerf_vehicle *vehicle, double spin, double time) {
    const kerf_engine_def *engine = &vehicle->def.engine;
    double throttle = vehicle->input.throttle;
    if (throttle != 0) vehicle->reversing = throttle < 0;
    vehicle->shifting = real_max(vehicle->shifting - time, 0);
    if (vehicle->reversing) vehicle->gear = 0;
    if (vehicle->reversing || vehicle->shifting > 0 || !vehicle->gear_count) return;
    double limit = engine->max_speed * (EARLY_SHIFT + (LATE_SHIFT - EARLY_SHIFT) * throttle);
    uint32_t gear = vehicle->gear;
    while (gear + 1 < vehicle->gear_count && spin * vehicle->gears[gear] > limit) gear++;
    while (gear > 0 && spin * vehicle->gears[gear - 1] < DOWN_SHIFT * limit) gear--;
    if (gear != vehicle->gear) vehicle->shifting = engine->shift_time;
    vehicle->gear = gear;
}

double kerf_wheel_steer_angle(const kerf_vehicle *vehicle, const kerf_wheel *wheel) {
    if (wheel->lead == 0 || vehicle->steer_angle == 0) return 0;
    double sine = kerf_sin(vehicle->steer_angle), cosine = kerf_cos(vehicle->steer_angle);
    return kerf_atan2(sine * wheel->lead, cosine - vehicle->def.ackermann * sine * wheel->offset);
}

static void steer(kerf_vehicle *vehicle, double time) {
    const kerf_vehicle_def *def = &vehicle->def;
    double wanted = vehicle->input.steer * def->steer_angle, step = def->steer_speed * time;
    vehicle->steer_angle =
        step > 0 ? real_clamp(wanted, vehicle->steer_angle - step, vehicle->steer_angle + step) : wanted;
    KERF_EACH_WHEEL (wheel, vehicle) {
        double angle = kerf_wheel_steer_angle(vehicle, wheel);
        wheel->heading = angle == 0 ? def->forward : quat_rotate(quat_about(def->up, -angle), def->forward);
    }
}

void kerf_work_controls(kerf_vehicle *vehicle, double time) {
    double spin, speed;
    steer(vehicle, time);
    bool driven = driven_motion(vehicle, &spin, &speed);
    change_gear(vehicle, spin, time);
    vehicle->holding = driven && vehicle->def.auto_hold && vehicle->input.throttle == 0 &&
                       fabs(vehicle->speed) < (vehicle->holding ? RELEASE_SPEED : HOLD_SPEED);
}

kerf_engine_output kerf_engine_run(const kerf_vehicle *vehicle) {
    const kerf_engine_def *engine = &vehicle->def.engine;
    double spin, speed, torque = engine->torque * gear_ratio(vehicle);
    if (!driven_motion(vehicle, &spin, &speed) || vehicle->shifting > 0) return (kerf_engine_output){0};
    if (torque * spin > engine->power) torque = engine->power / spin;
    double revving = (kerf_engine_speed(vehicle) - engine->idle_speed) / engine->max_speed;
    return (kerf_engine_output){
        .torque = vehicle->input.throttle * torque,
        .braking = vehicle->input.throttle == 0 ? engine->braking * engine->torque * gear_ratio(vehicle) * revving : 0,
        .max_spin = vehicle->gear_count ? engine->max_speed / gear_ratio(vehicle) : KERF_MAX_STATE};
}

/* Keeps them in order of spin. */
static void add_catch(kerf_axle *axle, double spin, double drop) {
    if (drop <= 0) return;
    for (size_t i = 0; i < axle->count; i++) {
        if (axle->catches[i].spin != spin) continue;
        axle->catches[i].drop += drop;
        return;
    }
    size_t at = axle->count++;
    for (; at > 0 && axle->catches[at - 1].spin > spin; at--) axle->catches[at] = axle->catches[at - 1];
    axle->catches[at] = (kerf_catch){spin, drop};
}

/* It slows a wheel that turns faster than `spin` either way, where that has the sign of the vehicle's travel. */
static void add_brake(kerf_axle *axle, double spin, double impulse) {
    axle->impulse += impulse;
    add_catch(axle, 0, impulse);
    add_catch(axle, spin, impulse);
}

static void add_drive(kerf_axle *axle, const kerf_vehicle *vehicle, const kerf_wheel *wheel,
                      const kerf_engine_output *engine, double speed, double time) {
    double impulse = engine->torque * wheel->drive_share * time, sign = impulse < 0 ? -1 : 1;
    double limit = impulse < 0 ? vehicle->def.engine.reverse_speed : vehicle->def.engine.top_speed;
    if (vehicle->def.traction_control && wheel->footing.ground)
        limit = real_min(limit, sign * speed + wheel->def.tire.peak_slip * real_max(fabs(speed), KERF_CRAWL_SPEED));
    axle->impulse += real_max(impulse, 0);
    add_catch(axle, sign * real_min(limit / wheel->def.radius, engine->max_spin), fabs(impulse));
}

kerf_axle kerf_axle_load(const kerf_vehicle *vehicle, const kerf_wheel *wheel, const kerf_engine_output *engine,
                         double speed, double time) {
    const kerf_wheel_def *def = &wheel->def;
    kerf_axle axle = {0};
    double drag = def->tire.rolling_resistance * real_max(wheel->load, BEARING_LOAD * wheel->carried) * def->radius;
    drag += engine->braking * wheel->drive_share;
    if (def->handbrake == KERF_WHEEL_YES) drag += vehicle->input.handbrake * def->handbrake_torque;
    add_brake(&axle, 0, drag * time);

    double slip = def->tire.peak_slip * real_max(fabs(speed), KERF_CRAWL_SPEED);
    double eased = vehicle->def.anti_lock && wheel->footing.ground ? speed - real_clamp(speed, -slip, slip) : 0;
    add_brake(&axle, eased / def->radius, (vehicle->holding ? 1 : vehicle->input.brake) * def->brake_torque * time);
    add_drive(&axle, vehicle, wheel, engine, speed, time);
    return axle;
}
