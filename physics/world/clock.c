/* Simulated time, and how much of it a tick takes. */
#include "base/error.h"
#include "math/float_mode.h"
#include "world/world.h"

#define HARMLESS_KICK 0.5 /* m/s */

static vec3f scaled(vec3f v, double k) { return vec3_narrow(vec3_scale(vec3_widen(v), k)); }

/* What is counted in ticks goes on meaning the same: the wait for sleep in seconds, and a glide in ticks. */
static void rescale_bodies(kerf_dynamics *dynamics, double shortening) {
    for (size_t i = 0; i < dynamics->awake.count; i++) {
        kerf_body *body = &dynamics->bodies.items[dynamics->awake.items[i]];
        body->calm_ticks = (uint32_t)real_min(body->calm_ticks * shortening, UINT32_MAX);
        if (body->glide_ticks)
            kerf_body_set_velocity(body, vec3_scale(vec3_widen(body->velocity), shortening),
                                   vec3_scale(vec3_widen(body->spin), shortening));
    }
}

/* A force that is too slight to do harm is kept, since it is most likely a steady load. */
static void ease_manifold(const kerf_dynamics *dynamics, const kerf_pair *pair, kerf_manifold *manifold,
                          double shortening) {
    const kerf_body *bodies = dynamics->bodies.items;
    double force = 0, inverse_mass = float_max(bodies[pair->a].inverse_mass, bodies[pair->b].inverse_mass);
    for (uint32_t point = 0; point < manifold->count; point++) force += manifold->forces[point];
    double kick = force * inverse_mass * dynamics->tick_time / dynamics->settings.substeps;
    if (kick <= HARMLESS_KICK) return;
    float k = (float)real_max(shortening, HARMLESS_KICK / kick);
    for (uint32_t point = 0; point < manifold->count; point++) manifold->forces[point] *= k;
    manifold->friction_force = scaled(manifold->friction_force, k);
    manifold->rolling_torque = scaled(manifold->rolling_torque, k);
    manifold->twist_torque *= k;
}

/* The force that stopped a body within a short substep would fling it back in a long one. So where substeps lengthen,
 * they start from the same impulses, not the same forces. */
static void ease_warm_starts(kerf_dynamics *dynamics, double shortening) {
    for (size_t i = 0; i < dynamics->active_count; i++) {
        kerf_pair *pair = &dynamics->pairs.items[i];
        for (uint32_t k = 0; k < pair->count; k++)
            ease_manifold(dynamics, pair, &kerf_pair_manifolds(pair)[k], shortening);
    }
    for (size_t i = 0; i < dynamics->joints.count; i++) {
        kerf_joint *joint = &dynamics->joints.items[i];
        if (!joint->id || !kerf_body_is_awake(&dynamics->bodies.items[joint->b.slot])) continue;
        for (size_t row = 0; row < KERF_JOINT_FORCES; row++) joint->forces[row] *= shortening;
    }
}

KERF_IN_FLOAT_MODE static kerf_status set_time_scale(kerf_world *world, double scale, kerf_error *error) {
    kerf_dynamics *dynamics = &world->dynamics;
    KERF_TRY(kerf_check_range(scale, KERF_MIN_TIME_SCALE, KERF_MAX_TIME_SCALE, "time_scale", error));
    if (scale == dynamics->settings.time_scale) return KERF_OK;
    double shortening = dynamics->settings.time_scale / scale;
    dynamics->settings.time_scale = scale;
    dynamics->tick_time = scale / dynamics->settings.tick_rate;
    rescale_bodies(dynamics, shortening);
    if (shortening < 1) ease_warm_starts(dynamics, shortening);
    /* A steady load must not sound like a blow. */
    for (size_t i = 0; dynamics->settings.contact_threshold > 0 && i < dynamics->pairs.count; i++)
        dynamics->pairs.items[i].impulse =
            (float)real_min(dynamics->pairs.items[i].impulse / shortening, KERF_MAX_FORCE);
    return KERF_OK;
}

kerf_status kerf_world_set_time_scale(kerf_world *world, double scale, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, set_time_scale(world, scale, error));
}

KERF_IN_FLOAT_MODE static double seconds(const kerf_world *world) { return kerf_seconds_since(&world->dynamics, 0); }

double kerf_world_time(const kerf_world *world) { KERF_RETURN_IN_FLOAT_MODE(double, seconds(world)); }
