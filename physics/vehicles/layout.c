/* Works out, from where the wheels are, all that a vehicle's definition leaves open. */
#include "base/memory.h"
#include "vehicles/vehicle.h"

#define LEAST_SHARE 0.1        /* of an even share of the mass, that a wheel is tuned for */
#define RIM_MASS 0.03          /* as a share of a wheel's load */
#define BRAKE_DECELERATION 15  /* m/s² for each unit of the tyre's friction, were the wheel not to lock */
#define LAUNCH_ACCELERATION 6  /* m/s² */
#define POWER_PER_KILOGRAM 100 /* W */

static kerf_vehicle *lay_out(void *block, const kerf_vehicle *head, size_t wheels) {
    kerf_vehicle *vehicle =
        kerf_reallocate(block, 1, sizeof *vehicle + wheels * (sizeof(kerf_wheel) + sizeof(kerf_ground)));
    *vehicle = *head;
    vehicle->wheels = (kerf_wheel *)(vehicle + 1);
    vehicle->grounds = (kerf_ground *)(vehicle->wheels + wheels);
    vehicle->ground_count = 0;
    return vehicle;
}

kerf_vehicle *kerf_vehicle_allocate(size_t wheels) {
    kerf_vehicle *vehicle = lay_out(NULL, &(kerf_vehicle){0}, wheels);
    memset(vehicle->wheels, 0, wheels * sizeof(kerf_wheel));
    return vehicle;
}

void *kerf_vehicle_copy(void *block, const void *vehicle) {
    const kerf_vehicle *original = vehicle;
    kerf_vehicle *copy = lay_out(block, original, original->wheel_count);
    for (size_t i = 0; i < copy->wheel_count; i++) {
        copy->wheels[i] = original->wheels[i];
        copy->wheels[i].footing.ground = NULL;
    }
    return copy;
}

/* A point of the chassis as seen from above. */
static kerf_tread from_above(const kerf_vehicle *vehicle, kerf_vec3 point) {
    return (kerf_tread){vec3_dot(point, vehicle->def.forward), vec3_dot(point, kerf_vehicle_right(vehicle))};
}

static kerf_tread place_of(const kerf_vehicle *vehicle, const kerf_wheel *wheel) {
    return from_above(vehicle, wheel->def.position);
}

static kerf_vec3 mean_position(const kerf_vehicle *vehicle) {
    kerf_vec3 sum = VEC3_ZERO;
    KERF_EACH_WHEEL (wheel, vehicle) sum = vec3_add(sum, wheel->def.position);
    return vec3_scale(sum, 1.0 / vehicle->wheel_count);
}

/* The most even loads that balance the chassis: those that equal springs would take. */
static void share_mass(kerf_vehicle *vehicle, const kerf_body *body) {
    kerf_vec3 mean = mean_position(vehicle);
    double aa = 0, ac = 0, cc = 0, total = 0, even = 1.0 / vehicle->wheel_count;
    KERF_EACH_WHEEL (wheel, vehicle) {
        kerf_tread at = from_above(vehicle, vec3_sub(wheel->def.position, mean));
        aa += at.along * at.along;
        ac += at.along * at.across;
        cc += at.across * at.across;
    }
    double slack = 1e-9 * (aa + cc) + 1e-18; /* wheels in one line balance nothing across it */
    aa += slack;
    cc += slack;
    kerf_tread center = from_above(vehicle, vec3_sub(body->local_center, mean));
    kerf_tread tilt = {cc * center.along - ac * center.across, aa * center.across - ac * center.along};
    KERF_EACH_WHEEL (wheel, vehicle) {
        kerf_tread at = from_above(vehicle, vec3_sub(wheel->def.position, mean));
        double share = even + (tilt.along * at.along + tilt.across * at.across) / (aa * cc - ac * ac);
        wheel->carried = real_max(share, LEAST_SHARE * even);
        total += wheel->carried;
    }
    KERF_EACH_WHEEL (wheel, vehicle) wheel->carried *= body->mass / total;
}

static void settle_role(kerf_wheel_role *role, bool yes) {
    if (*role == KERF_WHEEL_AUTO) *role = yes ? KERF_WHEEL_YES : KERF_WHEEL_NO;
}

static void give_roles(kerf_vehicle *vehicle, bool aircraft) {
    double front = -HUGE_VAL, back = HUGE_VAL;
    KERF_EACH_WHEEL (wheel, vehicle) {
        front = real_max(front, place_of(vehicle, wheel).along);
        back = real_min(back, place_of(vehicle, wheel).along);
    }
    KERF_EACH_WHEEL (wheel, vehicle) {
        bool ahead = place_of(vehicle, wheel).along > (front + back) / 2 + 0.1 * wheel->def.radius;
        settle_role(&wheel->def.steered, ahead);
        settle_role(&wheel->def.handbrake, !ahead);
        settle_role(&wheel->def.driven, !aircraft);
    }
}

/* A vehicle turns about the line through its fixed wheels or, with none, through its middle. */
static void lay_out_steering(kerf_vehicle *vehicle) {
    kerf_tread middle = from_above(vehicle, mean_position(vehicle));
    double sum = 0, fixed = 0, wheelbase = 0;
    KERF_EACH_WHEEL (wheel, vehicle) {
        if (wheel->def.steered == KERF_WHEEL_YES) continue;
        sum += place_of(vehicle, wheel).along;
        fixed++;
    }
    double line = fixed > 0 ? sum / fixed : middle.along;
    KERF_EACH_WHEEL (wheel, vehicle)
        if (wheel->def.steered == KERF_WHEEL_YES)
            wheelbase = real_max(wheelbase, fabs(place_of(vehicle, wheel).along - line));
    KERF_EACH_WHEEL (wheel, vehicle) {
        if (wheel->def.steered != KERF_WHEEL_YES) continue;
        kerf_tread at = place_of(vehicle, wheel);
        wheel->lead = wheelbase > KERF_MIN_SIZE ? (at.along - line) / wheelbase : 1;
        wheel->offset = wheelbase > KERF_MIN_SIZE ? (at.across - middle.across) / wheelbase : 0;
    }
}

/* Each wheel shares a bar with the nearest to its mirror image, if that is within its radius. */
static void fit_bars(kerf_vehicle *vehicle) {
    double middle = from_above(vehicle, mean_position(vehicle)).across;
    KERF_EACH_WHEEL (wheel, vehicle) {
        kerf_tread at = place_of(vehicle, wheel);
        double nearest = wheel->def.radius;
        kerf_wheel *opposite = NULL;
        KERF_EACH_WHEEL (other, vehicle) {
            kerf_tread there = place_of(vehicle, other);
            double miss = fabs(there.along - at.along) + fabs(there.across + at.across - 2 * middle);
            if (other->opposite != KERF_NONE || (at.across - middle) * (there.across - middle) >= 0 || miss >= nearest)
                continue;
            nearest = miss;
            opposite = other;
        }
        if (!opposite || wheel->opposite != KERF_NONE) continue;
        wheel->opposite = opposite->index;
        opposite->opposite = wheel->index;
    }
}

static void tune_wheel(kerf_wheel *wheel) {
    kerf_wheel_def *def = &wheel->def;
    double rate = 2 * KERF_PI * def->suspension.frequency;
    double locking = BRAKE_DECELERATION * real_max(def->tire.friction, 1) * wheel->carried * def->radius;
    if (def->suspension.stiffness == 0) def->suspension.stiffness = wheel->carried * rate * rate;
    if (def->inertia == 0) def->inertia = RIM_MASS * wheel->carried * def->radius * def->radius;
    if (def->brake_torque == 0) def->brake_torque = locking;
    if (def->handbrake_torque == 0) def->handbrake_torque = locking;
    kerf_fields_settle(kerf_wheel_def_fields, def);
}

/* Each driven wheel pulls in proportion to its load. */
static void tune_engine(kerf_vehicle *vehicle, const kerf_body *body) {
    double carried = 0, moment = 0;
    KERF_EACH_WHEEL (wheel, vehicle) {
        if (wheel->def.driven != KERF_WHEEL_YES) continue;
        carried += wheel->carried;
        moment += wheel->carried * wheel->def.radius;
    }
    if (moment == 0) return;
    KERF_EACH_WHEEL (wheel, vehicle)
        if (wheel->def.driven == KERF_WHEEL_YES) wheel->drive_share = wheel->carried * wheel->def.radius / moment;
    kerf_engine_def *engine = &vehicle->def.engine;
    double first = vehicle->gear_count ? vehicle->gears[0] : 1;
    if (engine->torque == 0) engine->torque = LAUNCH_ACCELERATION * body->mass * moment / carried / first;
    if (engine->power == 0) engine->power = POWER_PER_KILOGRAM * body->mass;
    engine->torque = real_min(engine->torque, KERF_MAX_EFFORT);
    engine->power = real_min(engine->power, KERF_MAX_EFFORT);
}

kerf_vehicle *kerf_vehicle_make(const kerf_vehicle_def *def, const kerf_body *body, bool aircraft) {
    kerf_vehicle *vehicle = kerf_vehicle_allocate(def->wheel_count);
    vehicle->def = *def;
    vehicle->def.wheels = NULL;
    vehicle->def.engine.gears = NULL;
    vehicle->def.up = vec3_normalize(def->up);
    vehicle->def.forward = kerf_upright(vehicle->def.up, vec3_normalize(def->forward));
    for (; vehicle->gear_count < def->engine.gear_count; vehicle->gear_count++)
        vehicle->gears[vehicle->gear_count] = def->engine.gears[vehicle->gear_count];
    for (uint32_t i = 0; i < def->wheel_count; i++)
        vehicle->wheels[vehicle->wheel_count++] =
            (kerf_wheel){.def = def->wheels[i], .index = i, .opposite = KERF_NONE};
    share_mass(vehicle, body);
    give_roles(vehicle, aircraft);
    lay_out_steering(vehicle);
    fit_bars(vehicle);
    tune_engine(vehicle, body);
    vehicle->speed = vec3_dot(vec3_widen(body->velocity), quat_rotate(body->rotation, vehicle->def.forward));
    KERF_EACH_WHEEL (wheel, vehicle) {
        tune_wheel(wheel);
        kerf_fields_settle(kerf_wheel_layout_fields, wheel);
        wheel->spin = vehicle->speed / wheel->def.radius;
    }
    return vehicle;
}
