/* Checking and keeping weapons. */
#include "ballistics/wounds.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/shared.h"
#include "kerf/query.h"
#include "math/angles.h"
#include "math/float_mode.h"

#define KILOGRAMS_PER_SQUARE_METRE 703.06958 /* in a pound for each square inch */
#define LEAST_GRENADE 1e-3                   /* metres of radius */
#define MAX_POWER 1e15
#define MAX_WOUND_VOLUME 1e9

kerf_weapon_def kerf_weapon_def_default(void) {
    return (kerf_weapon_def){.speed = 1000,
                             .mass = 0.01,
                             .gravity_scale = 1,
                             .collides_with = UINT32_MAX,
                             .lifetime = 10,
                             .pellets = 1,
                             .range = KERF_MAX_QUERY_DISTANCE,
                             .ricochet_keep = 0.7,
                             .friction = 0.6,
                             .rolling_resistance = 0.3,
                             .wound = {.power = 1, .volume = 1e-4}};
}

#define RANGE(number, member, place, least, most)                                                                      \
    KERF_NAMED_DATUM(number, place, kerf_weapon_def, member, REAL, least, most)

const kerf_datum kerf_weapon_fields[] = {
    KERF_DATUM(1, kerf_weapon_def, name, TEXT, 0, KERF_MAX_NAME_BYTES),
    RANGE(2, speed, "speed", KERF_MIN_MUZZLE_SPEED, KERF_MAX_SPEED),
    RANGE(3, mass, "mass", KERF_MIN_MASS, KERF_MAX_MASS),
    RANGE(4, radius, "radius", 0, KERF_MAX_PROJECTILE_RADIUS),
    RANGE(5, gravity_scale, "gravity_scale", -KERF_MAX_GRAVITY_SCALE, KERF_MAX_GRAVITY_SCALE),
    RANGE(6, drag_coefficient, "drag", 0, KERF_MAX_DRAG_COEFFICIENT),
    RANGE(7, lifetime, "lifetime", KERF_MIN_FLIGHT_TIME, KERF_MAX_FLIGHT_TIME),
    RANGE(8, spread, "spread", 0, KERF_PI),
    RANGE(9, bloom.per_shot, "bloom.per_shot", 0, KERF_PI),
    RANGE(10, bloom.max, "bloom.max", 0, KERF_PI),
    RANGE(11, bloom.recovery, "bloom.recovery", 0, KERF_MAX_ANGULAR_SPEED),
    RANGE(12, range, "range", KERF_MIN_SIZE, KERF_MAX_QUERY_DISTANCE),
    RANGE(13, penetration, "penetration", 0, KERF_MAX_COORDINATE),
    RANGE(14, ricochet, "ricochet", 0, KERF_PI / 2),
    RANGE(15, ricochet_keep, "ricochet_keep", 0, 1),
    RANGE(16, restitution, "bounce", 0, 1),
    RANGE(17, friction, "friction", 0, KERF_MAX_FRICTION),
    RANGE(18, rolling_resistance, "rolling_resistance", 0, 1),
    RANGE(19, fuse, "fuse", 0, KERF_MAX_FLIGHT_TIME),
    RANGE(20, turn_rate, "homing.turn_rate", 0, KERF_MAX_ANGULAR_SPEED),
    RANGE(21, wound.power, "wound.power", 0, MAX_POWER),
    RANGE(22, wound.volume, "wound.volume", 0, MAX_WOUND_VOLUME),
    KERF_DATUM(23, kerf_weapon_def, pellets, INTEGER, 1, KERF_MAX_PELLETS),
    KERF_NAMED_DATUM(24, "drag.model", kerf_weapon_def, drag_model, INTEGER, 0, KERF_DRAG_CONSTANT),
    KERF_DATUM(25, kerf_weapon_def, plane, INTEGER, 0, KERF_PLANE_YZ),
    KERF_DATUM(26, kerf_weapon_def, distribution, INTEGER, 0, KERF_GAUSSIAN),
    KERF_DATUM(27, kerf_weapon_def, wound.type, INTEGER, 0, KERF_WOUND_SEVER),
    KERF_DATUM(28, kerf_weapon_def, collides_with, INTEGER, 0, 0),
    KERF_DATUM(29, kerf_weapon_def, hitscan, FLAG, 0, 0),
    KERF_DATUM(30, kerf_weapon_def, bounces, FLAG, 0, 0),
    {0},
};

/* The first of its fields that a hitscan, which takes no time, can't have; or NULL. */
static const char *needs_flight(const kerf_weapon_def *def) {
    if (def->bounces) return "bounce";
    return def->fuse > 0 ? "fuse" : def->turn_rate > 0 ? "homing" : NULL;
}

static kerf_status check_combinations(const kerf_weapon_def *def, kerf_error *error) {
    if (def->drag_model == KERF_DRAG_G1 || def->drag_model == KERF_DRAG_G7)
        KERF_TRY(kerf_check_range(def->drag_coefficient, KERF_MIN_DRAG_COEFFICIENT, KERF_MAX_DRAG_COEFFICIENT,
                                  "drag.bc", error));
    if (def->drag_model == KERF_DRAG_CONSTANT && def->drag_coefficient > 0 && def->radius == 0)
        return kerf_fail(error, KERF_INVALID, "drag.cd", "needs a radius above 0, which gives the area");
    if (def->hitscan && needs_flight(def))
        return kerf_fail(error, KERF_INVALID, needs_flight(def), "makes no sense for a hitscan, which takes no time");
    if (def->bounces && (def->penetration > 0 || def->ricochet > 0))
        return kerf_fail(error, KERF_INVALID, def->ricochet > 0 ? "ricochet" : "penetration",
                         "can't go with bounce: a grenade bounces off everything");
    if (def->bloom.per_shot > 0 && def->bloom.max == 0)
        return kerf_fail(error, KERF_INVALID, "bloom.max", "must be above 0, or the bloom could not grow");
    return KERF_OK;
}

kerf_status kerf_weapon_check(const kerf_weapon_def *def, kerf_error *error) {
    if (!def->name || !def->name[0]) return kerf_fail(error, KERF_INVALID, "name", "a weapon needs a name");
    KERF_TRY(kerf_fields_check(kerf_weapon_fields, def, error));
    KERF_TRY(kerf_explosion_check(&def->explosion, error));
    return check_combinations(def, error);
}

static uint64_t stream_of(const kerf_world *world, const char *name) {
    return kerf_hash_bytes(world->dynamics.settings.seed, name, strlen(name));
}

kerf_weapon *kerf_weapon_named(const kerf_world *world, const char *name) {
    if (!name) return NULL;
    uint64_t stream = stream_of(world, name);
    for (size_t i = 0; i < world->ballistics->weapons.count; i++) {
        kerf_weapon *weapon = world->ballistics->weapons.items[i];
        if (weapon->stream == stream && strcmp(weapon->def.name, name) == 0) return weapon;
    }
    return NULL;
}

KERF_IN_FLOAT_MODE static kerf_status add(kerf_world *world, const kerf_weapon_def *def, kerf_error *error) {
    struct kerf_ballistics *ballistics = world->ballistics;
    KERF_TRY(kerf_weapon_check(def, error));
    if (kerf_weapon_named(world, def->name))
        return kerf_fail(error, KERF_CONFLICT, "name", "another weapon is named \"%s\"", def->name);
    if (ballistics->weapons.count == KERF_MAX_WEAPONS)
        return kerf_fail(error, KERF_TOO_LARGE, "", "a world holds at most %d weapons", KERF_MAX_WEAPONS);
    kerf_weapon *weapon = KERF_NEW(kerf_weapon, 1);
    *weapon = (kerf_weapon){
        .def = *def,
        .index = (uint32_t)ballistics->weapons.count,
        .stream = stream_of(world, def->name),
        .curve = kerf_drag_curve(def->drag_model),
        .tool = kerf_wound_tool(&def->wound),
        .free_axes = {def->plane != KERF_PLANE_YZ, def->plane != KERF_PLANE_XZ, def->plane != KERF_PLANE_XY},
        .ball = def->bounces ? real_max(def->radius, LEAST_GRENADE) : def->radius,
        .ricochet_sine = kerf_sin(def->ricochet)};
    weapon->def.name = kerf_shared_text(def->name);
    kerf_array_push(ballistics->weapons, weapon);
    return KERF_OK;
}

kerf_status kerf_weapon_add(kerf_world *world, const kerf_weapon_def *def, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, add(world, def, error));
}

const kerf_weapon_def *kerf_weapon_at(const kerf_world *world, size_t index) {
    return index < world->ballistics->weapons.count ? &world->ballistics->weapons.items[index]->def : NULL;
}

void kerf_weapon_free(kerf_weapon *weapon) {
    kerf_shared_release(weapon->def.name);
    free(weapon->curve);
    kerf_shape_release(weapon->tool);
    kerf_array_free(weapon->blocks);
    kerf_array_free(weapon->shots);
    free(weapon);
}

/* Two that share a name's block share a definition. */
kerf_weapon *kerf_weapon_copy(kerf_weapon *to, const kerf_weapon *from) {
    if (!to || to->def.name != from->def.name) {
        if (to) kerf_weapon_free(to);
        to = kerf_duplicate(from, 1, sizeof *from);
        kerf_shared_retain(to->def.name);
        if (to->tool) kerf_shape_retain(to->tool);
        to->curve = kerf_drag_curve(to->def.drag_model);
        memset(&to->blocks, 0, sizeof to->blocks);
        memset(&to->shots, 0, sizeof to->shots);
    }
    to->fired = from->fired;
    kerf_array_copy(to->blocks, from->blocks);
    kerf_array_copy(to->shots, from->shots);
    return to;
}

kerf_airflow kerf_weapon_airflow(const kerf_world *world, const kerf_weapon *weapon) {
    const kerf_world_def *settings = &world->dynamics.settings;
    const kerf_weapon_def *def = &weapon->def;
    if (def->hitscan) return (kerf_airflow){0};
    kerf_airflow air = {.gravity = vec3_mul(vec3_scale(settings->gravity, def->gravity_scale), weapon->free_axes),
                        .wind = vec3_mul(settings->air.wind, weapon->free_axes),
                        .curve = weapon->curve,
                        .steps_per_speed = KERF_DRAG_STEPS_PER_MACH / settings->air.speed_of_sound};
    if (weapon->curve)
        air.drag = KERF_PI / 8 * settings->air.density / (KILOGRAMS_PER_SQUARE_METRE * def->drag_coefficient);
    else if (def->drag_model == KERF_DRAG_CONSTANT)
        air.drag =
            0.5 * settings->air.density * def->drag_coefficient * KERF_PI * def->radius * def->radius / def->mass;
    return air;
}
