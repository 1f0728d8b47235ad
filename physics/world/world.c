/* Making and hashing a world. */
#include "world/world.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "dynamics/solver/kernels.h"
#include "math/float_mode.h"

#include <float.h>

kerf_world_def kerf_world_def_default(void) {
    return (kerf_world_def){.tick_rate = 60,
                            .substeps = 4,
                            .seed = 1,
                            .gravity = {0, -9.81, 0},
                            .sleep = true,
                            .time_scale = 1,
                            .history = 1,
                            .debris = {.min_volume = 1e-6, .max_count = 4096},
                            .air = {.density = 1.225, .speed_of_sound = 340.294}};
}

kerf_status kerf_world_check_settings(const kerf_world_def *def, kerf_error *error) {
    KERF_TRY(kerf_check_range(def->tick_rate, 1, KERF_MAX_TICK_RATE, "tick_rate", error));
    KERF_TRY(kerf_check_range(def->substeps, 1, KERF_MAX_SUBSTEPS, "substeps", error));
    KERF_TRY(kerf_check_vector(def->gravity, KERF_MAX_GRAVITY, "gravity", error));
    KERF_TRY(kerf_check_range(def->debris.min_volume, 0, DBL_MAX, "debris.min_volume", error));
    KERF_TRY(kerf_check_range(def->debris.lifetime, 0, DBL_MAX, "debris.lifetime", error));
    KERF_TRY(kerf_check_range(def->air.density, 0, KERF_MAX_AIR_DENSITY, "air.density", error));
    KERF_TRY(kerf_check_range(def->air.speed_of_sound, 1, KERF_MAX_SPEED, "air.speed_of_sound", error));
    KERF_TRY(kerf_check_vector(def->air.wind, KERF_MAX_SPEED, "air.wind", error));
    KERF_TRY(kerf_check_range(def->contact_threshold, 0, DBL_MAX, "contact_threshold", error));
    KERF_TRY(kerf_check_range(def->time_scale, KERF_MIN_TIME_SCALE, KERF_MAX_TIME_SCALE, "time_scale", error));
    KERF_TRY(kerf_check_range(def->history, 0, KERF_MAX_HISTORY, "history", error));
    return kerf_check_range(def->debris.max_count, 0, KERF_MAX_BODIES, "debris.max_count", error);
}

KERF_IN_FLOAT_MODE static kerf_status create(const kerf_world_def *def, kerf_execution execution, kerf_world **world,
                                             kerf_error *error) {
    KERF_TRY(kerf_world_check_settings(def, error));
    KERF_TRY(kerf_check_range(execution.threads, 0, KERF_MAX_THREADS, "threads", error));
    if (!kerf_simd_available(execution.simd))
        return kerf_fail(error, KERF_UNSUPPORTED, "simd", "this processor has no %s", kerf_simd_name(execution.simd));
    *world = KERF_NEW(kerf_world, 1);
    kerf_dynamics_start(&(*world)->dynamics, def, execution);
    KERF_EACH_EXTENSION (each, start) (*each)->start(*world);
    return KERF_OK;
}

kerf_status kerf_world_create(const kerf_world_def *def, kerf_execution execution, kerf_world **world,
                              kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, create(def, execution, world, error));
}

void kerf_world_destroy(kerf_world *world) {
    if (!world) return;
    KERF_EACH_EXTENSION (each, stop) (*each)->stop(world);
    for (size_t i = 0; i < world->identities.count; i++) kerf_identity_free(&world->identities.items[i]);
    kerf_dynamics_stop(&world->dynamics);
    kerf_directory_free(&world->directory);
    kerf_array_free(world->identities);
    kerf_array_free(world->pieces);
    kerf_world_forget_events(world);
    kerf_array_free(world->events);
    kerf_arena_free(&world->scratch);
    free(world);
}

uint64_t kerf_world_tick(const kerf_world *world) { return world->dynamics.tick; }

kerf_world_def kerf_world_settings(const kerf_world *world) { return world->dynamics.settings; }

kerf_execution kerf_world_execution(const kerf_world *world) {
    return (kerf_execution){kerf_pool_size(world->dynamics.pool), world->dynamics.kernels->simd};
}

uint64_t kerf_world_hash(const kerf_world *world) {
    const kerf_dynamics *dynamics = &world->dynamics;
    uint64_t sum = dynamics->resting_hash;
    for (size_t i = 0; i < dynamics->awake.count; i++) {
        kerf_prefetch_awake(dynamics, i, 0, offsetof(kerf_body, convex));
        sum += kerf_body_hash(&dynamics->bodies.items[dynamics->awake.items[i]]);
    }
    KERF_EACH_EXTENSION (each, hash) sum += (*each)->hash(world);
    return kerf_hash_f64(sum, dynamics->settings.time_scale);
}
