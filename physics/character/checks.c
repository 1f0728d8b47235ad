/* The controller's border: its defaults, the checks on what it is given, and its public form. */
#include "base/error.h"
#include "character/controller.h"
#include "math/float_mode.h"
#include "math/vector.h"

/* A body may drift this far, and be this fast, before a world removes or slows it. */
#define FAR (4 * KERF_MAX_COORDINATE)
#define FAST (2 * KERF_MAX_SPEED)

kerf_character_def kerf_character_def_default(void) {
    return (kerf_character_def){.step_height = 0.35,
                                .max_slope = 0.8,
                                .jump_speed = 5,
                                .acceleration = 50,
                                .air_acceleration = 10,
                                .push_force = 500};
}

kerf_status kerf_character_def_check(const kerf_character_def *def, kerf_error *error) {
    const double most = KERF_MAX_CHARACTER_ACCELERATION;
    KERF_TRY(kerf_check_range(def->step_height, 0, KERF_MAX_CHARACTER_HEIGHT, "character.step_height", error));
    KERF_TRY(kerf_check_range(def->max_slope, 0, KERF_MAX_CHARACTER_SLOPE, "character.max_slope", error));
    KERF_TRY(kerf_check_range(def->jump_speed, 0, KERF_MAX_SPEED, "character.jump_speed", error));
    KERF_TRY(kerf_check_range(def->acceleration, 0, most, "character.acceleration", error));
    KERF_TRY(kerf_check_range(def->air_acceleration, 0, most, "character.air_acceleration", error));
    return kerf_check_range(def->push_force, 0, KERF_MAX_CHARACTER_FORCE, "character.push_force", error);
}

kerf_status kerf_character_size_check(double radius, double height, kerf_error *error) {
    KERF_TRY(kerf_check_range(radius, KERF_MIN_CHARACTER_RADIUS, KERF_MAX_CHARACTER_HEIGHT / 2, "shape.radius", error));
    return kerf_check_range(height, 2 * radius, KERF_MAX_CHARACTER_HEIGHT, "shape.height", error);
}

kerf_status kerf_move_check(const kerf_move *move, kerf_error *error) {
    KERF_TRY(kerf_check_vector(move->velocity, KERF_MAX_SPEED, "velocity", error));
    return kerf_check_vector(move->facing, FAR, "facing", error);
}

static kerf_status check_unit(kerf_quat rotation, const char *place, kerf_error *error) {
    if (fabs(quat_dot(rotation, rotation) - 1) < 1e-3) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, place, "must have unit length");
}

kerf_status kerf_character_state_check(const kerf_character_state *state, kerf_error *error) {
    KERF_TRY(kerf_check_vector(state->position, FAR, "state.position", error));
    KERF_TRY(check_unit(state->rotation, "state.rotation", error));
    KERF_TRY(kerf_check_vector(state->velocity, FAST, "state.velocity", error));
    KERF_TRY(kerf_check_vector(state->ground_velocity, FAST, "state.ground_velocity", error));
    return kerf_check_vector(state->ground_normal, 2, "state.ground_normal", error);
}

static kerf_status check_obstacle(const kerf_obstacle *obstacle, kerf_id previous, kerf_error *error) {
    if (obstacle->id <= previous) return kerf_fail(error, KERF_INVALID, "id", "ids must rise, from 1");
    if (!obstacle->shape) return kerf_fail(error, KERF_INVALID, "shape", "is missing");
    KERF_TRY(kerf_check_vector(obstacle->position, FAR, "position", error));
    KERF_TRY(check_unit(obstacle->rotation, "rotation", error));
    KERF_TRY(kerf_check_vector(obstacle->center, FAR, "center", error));
    KERF_TRY(kerf_check_vector(obstacle->velocity, FAST, "velocity", error));
    KERF_TRY(kerf_check_vector(obstacle->angular_velocity, 2 * KERF_MAX_ANGULAR_SPEED, "angular_velocity", error));
    return kerf_check_range(obstacle->mass, 0, 2 * KERF_MAX_MASS, "mass", error);
}

static kerf_status check_setting(const kerf_character_setting *setting, kerf_error *error) {
    KERF_TRY(kerf_character_def_check(&setting->character, error));
    KERF_TRY(kerf_character_size_check(setting->radius, setting->height, error));
    KERF_TRY(kerf_check_range(setting->mass, KERF_MIN_MASS, KERF_MAX_MASS, "mass", error));
    KERF_TRY(kerf_check_range(setting->gravity, -KERF_MAX_GRAVITY, KERF_MAX_GRAVITY, "gravity", error));
    KERF_TRY(kerf_check_range(setting->tick_rate, 1, KERF_MAX_TICK_RATE, "tick_rate", error));
    if (setting->time_scale != 0)
        KERF_TRY(kerf_check_range(setting->time_scale, KERF_MIN_TIME_SCALE, KERF_MAX_TIME_SCALE, "time_scale", error));
    if (setting->obstacle_count && !setting->obstacles)
        return kerf_fail(error, KERF_INVALID, "obstacles", "are missing");
    for (size_t i = 0; i < setting->obstacle_count; i++) {
        if (check_obstacle(&setting->obstacles[i], i ? setting->obstacles[i - 1].id : 0, error) == KERF_OK) continue;
        kerf_error_within(error, "obstacles[%zu]", i);
        return KERF_INVALID;
    }
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status advance(const kerf_character_setting *setting, const kerf_move *move,
                                              kerf_character_state *state, kerf_error *error) {
    KERF_TRY(check_setting(setting, error));
    KERF_TRY(kerf_move_check(move, error));
    KERF_TRY(kerf_character_state_check(state, error));
    kerf_arena scratch = {0};
    kerf_conduct conduct;
    kerf_control(setting, move, state, &conduct, &scratch);
    kerf_arena_free(&scratch);
    return KERF_OK;
}

kerf_status kerf_character_advance(const kerf_character_setting *setting, const kerf_move *move,
                                   kerf_character_state *state, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, advance(setting, move, state, error));
}
