#include "scene/weapons.h"

#include "base/error.h"
#include "kerf/query.h"
#include "scene/target.h"

#include <string.h>

/* ---- The tables ---- */

#define CLOUD(member, meaning, derived, least, most)                                                                   \
    KERF_MEMBER_ROW(NUMBER, kerf_cloud_def, member, meaning, .presence = KERF_OPTIONAL, .otherwise = (derived),        \
                    .low = (least), .high = (most))

static const kerf_field cloud[] = {
    CLOUD(height, "Metres that its cap rises", "3 × the explosion's radius", KERF_MIN_SIZE, KERF_MAX_SIZE),
    CLOUD(radius, "Metres that the cap grows to", "the explosion's", KERF_MIN_SIZE, KERF_MAX_SIZE),
    CLOUD(duration, "Seconds", "2 × the root of that radius", KERF_MIN_FLIGHT_TIME, KERF_MAX_FLIGHT_TIME),
};

const kerf_schema kerf_cloud_def_schema = {.name = "cloud size", .size = sizeof(kerf_cloud_def), KERF_FIELDS(cloud)};

static const kerf_field explosion[] = {KERF_BLAST_ROWS(kerf_blast, )};

kerf_status kerf_blast_spec_check(const void *blast, kerf_error *error) {
    const kerf_cloud_def *def = &((const kerf_blast *)blast)->cloud;
    if (def->rises || def->height + def->radius + def->duration == 0) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "cloud_size", "needs \"cloud\": true");
}

const kerf_schema kerf_explosion_schema = {
    .name = "explosion", .size = sizeof(kerf_blast), KERF_FIELDS(explosion), .check = kerf_blast_spec_check};

static const kerf_field drag[] = {
    KERF_MEMBER_ROW(CHOICE, kerf_drag_spec, model, "A standard drag function, which takes `bc`",
                    .choices = KERF_WORDS("none", "G1", "G7")),
    KERF_MEMBER_ROW(NUMBER, kerf_drag_spec, bc, "The ballistic coefficient, in lb/in²", .presence = KERF_BOXED,
                    .low = KERF_MIN_DRAG_COEFFICIENT, .high = KERF_MAX_DRAG_COEFFICIENT),
    KERF_MEMBER_ROW(NUMBER, kerf_drag_spec, cd,
                    "In place of those, the drag coefficient of a ball with the weapon's `radius` and `mass`",
                    .presence = KERF_BOXED, .high = KERF_MAX_DRAG_COEFFICIENT),
};

static kerf_status check_drag(const void *object, kerf_error *error) {
    const kerf_drag_spec *spec = object;
    if (spec->cd && (spec->model || spec->bc))
        return kerf_fail(error, KERF_INVALID, "cd", "can't go with a model or a bc");
    if (spec->model && !spec->bc) return kerf_fail(error, KERF_INVALID, "bc", "is required with a model");
    if (spec->bc && !spec->model) return kerf_fail(error, KERF_INVALID, "model", "is required with a bc: G1 or G7");
    return KERF_OK;
}

const kerf_schema kerf_drag_schema = {
    .name = "drag", .size = sizeof(kerf_drag_spec), KERF_FIELDS(drag), .check = check_drag};

static const kerf_field bloom[] = {
    KERF_MEMBER_ROW(NUMBER, kerf_bloom, per_shot, "Radians that each shot adds to the next one's spread",
                    .presence = KERF_REQUIRED, .high = KERF_PI),
    KERF_MEMBER_ROW(NUMBER, kerf_bloom, max, "The most radians that are added", .presence = KERF_REQUIRED,
                    .high = KERF_PI),
    KERF_MEMBER_ROW(NUMBER, kerf_bloom, recovery, "rad/s at which that shrinks, all the time",
                    .presence = KERF_REQUIRED, .high = KERF_MAX_ANGULAR_SPEED),
};

const kerf_schema kerf_bloom_schema = {.name = "bloom", .size = sizeof(kerf_bloom), KERF_FIELDS(bloom)};

/* Its struct is the one number. */
static const kerf_field homing[] = {{.name = "turn_rate",
                                     .type = KERF_FIELD_NUMBER,
                                     .presence = KERF_REQUIRED,
                                     .meaning = "rad/s towards where it would meet the `target`",
                                     .high = KERF_MAX_ANGULAR_SPEED}};

const kerf_schema kerf_homing_schema = {.name = "homing", .size = sizeof(double), KERF_FIELDS(homing)};

typedef struct kerf_wound_spec {
    uint32_t type; /* counts from KERF_WOUND_CARVE */
    double power, volume;
} kerf_wound_spec;

static const kerf_field wound[] = {
    KERF_MEMBER_ROW(CHOICE, kerf_wound_spec, type, "A crater, or what is hit comes off",
                    .choices = KERF_WORDS("carve", "sever")),
    KERF_MEMBER_ROW(NUMBER, kerf_wound_spec, power, "Against the `hardness` of a material or a joint", .fallback = {1},
                    .high = 1e15),
    KERF_MEMBER_ROW(NUMBER, kerf_wound_spec, volume, "m³ of a crater in a flat face, for each unit of `power`",
                    .fallback = {1e-4}, .high = 1e9),
};

const kerf_schema kerf_wound_schema = {.name = "wound", .size = sizeof(kerf_wound_spec), KERF_FIELDS(wound)};

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_weapon_spec, __VA_ARGS__)
#define DEF(kind, member, ...) ROW(#member, kind, def.member, __VA_ARGS__)

static const kerf_field weapon[] = {
    ROW("speed", NUMBER, speed, "m/s at the muzzle", .presence = KERF_BOXED,
        .otherwise = "required; 1000 for a hitscan", .low = KERF_MIN_MUZZLE_SPEED, .high = KERF_MAX_SPEED),
    DEF(NUMBER, mass, "kg of each projectile", .fallback = {0.01}, .low = KERF_MIN_MASS, .high = KERF_MAX_MASS),
    DEF(NUMBER, radius, "Metres", .high = KERF_MAX_PROJECTILE_RADIUS),
    DEF(NUMBER, gravity_scale, "Times the scene's gravity", .fallback = {1}, .low = -KERF_MAX_GRAVITY_SCALE,
        .high = KERF_MAX_GRAVITY_SCALE),
    ROW("drag", OBJECT, drag, "In the scene's `air`", .presence = KERF_BOXED, .otherwise = "none",
        .schema = &kerf_drag_schema),
    DEF(CHOICE, plane, "A 2D game's, which its projectiles stay in", .choices = KERF_WORDS("none", "xy", "xz", "yz")),
    DEF(U32, collides_with, "It hits the bodies in these layers, but no sensors", .fallback = {UINT32_MAX},
        .high = UINT32_MAX),
    DEF(NUMBER, lifetime, "Seconds after which one without a `fuse` vanishes", .fallback = {10},
        .low = KERF_MIN_FLIGHT_TIME, .high = KERF_MAX_FLIGHT_TIME),
    DEF(NUMBER, spread, "Radians: the cone's half angle", .high = KERF_PI),
    DEF(CHOICE, distribution, "For `gaussian`, σ is a third of the cone", .choices = KERF_WORDS("uniform", "gaussian")),
    DEF(U32, pellets, "Projectiles in a shot", .fallback = {1}, .low = 1, .high = KERF_MAX_PELLETS),
    DEF(OBJECT, bloom, "Spread that sustained fire adds", .presence = KERF_OPTIONAL, .otherwise = "none",
        .schema = &kerf_bloom_schema),
    DEF(BOOL, hitscan, "It arrives as it is fired, in a straight line"),
    DEF(NUMBER, range, "Metres that a hitscan reaches", .fallback = {KERF_MAX_QUERY_DISTANCE}, .low = KERF_MIN_SIZE,
        .high = KERF_MAX_QUERY_DISTANCE),
    DEF(NUMBER, penetration, "Metres of `hardness` 1 that take all its energy at the muzzle",
        .high = KERF_MAX_COORDINATE),
    DEF(NUMBER, ricochet, "Radians between its path and a surface, below which it glances off", .high = KERF_PI / 2),
    DEF(NUMBER, ricochet_keep, "The share of its speed that it then keeps", .fallback = {0.7}, .high = 1),
    ROW("bounce", NUMBER, bounce, "Makes it a grenade, with this restitution", .presence = KERF_BOXED,
        .otherwise = "it stops", .high = 1),
    DEF(NUMBER, friction, "A grenade's; it combines as a material's does", .fallback = {0.6},
        .high = KERF_MAX_FRICTION),
    DEF(NUMBER, rolling_resistance, "The same", .fallback = {0.3}, .high = 1),
    DEF(NUMBER, fuse, "Seconds after which it goes off; 0 is none", .high = KERF_MAX_FLIGHT_TIME),
    DEF(OBJECT, explosion, "Where it stops, or when its fuse ends", .presence = KERF_OPTIONAL, .otherwise = "none",
        .schema = &kerf_explosion_schema),
    ROW("homing", OBJECT, def.turn_rate, "It follows the shot's `target`", .presence = KERF_OPTIONAL,
        .otherwise = "none", .schema = &kerf_homing_schema),
    ROW("wound", OBJECT, wound, "What it does to a body that can be cut", .presence = KERF_BOXED, .otherwise = "none",
        .schema = &kerf_wound_schema),
};

static kerf_weapon_def def_of(const kerf_weapon_spec *spec) {
    kerf_weapon_def def = spec->def;
    def.speed = spec->speed ? *spec->speed : kerf_weapon_def_default().speed;
    def.bounces = spec->bounce;
    def.restitution = spec->bounce ? *spec->bounce : 0;
    if (spec->drag && (spec->drag->cd || spec->drag->bc)) {
        def.drag_model = spec->drag->cd ? KERF_DRAG_CONSTANT : (kerf_drag_model)spec->drag->model;
        def.drag_coefficient = spec->drag->cd ? *spec->drag->cd : *spec->drag->bc;
    }
    if (spec->wound)
        def.wound = (kerf_wound){KERF_WOUND_CARVE + spec->wound->type, spec->wound->power, spec->wound->volume};
    return def;
}

static kerf_status check_weapon(const void *object, kerf_error *error) {
    const kerf_weapon_spec *spec = object;
    return spec->speed || spec->def.hitscan ? KERF_OK : kerf_fail(error, KERF_INVALID, "speed", "is required");
}

const kerf_schema kerf_weapon_schema = {
    .name = "weapon", .size = sizeof(kerf_weapon_spec), KERF_FIELDS(weapon), .check = check_weapon};

/* ---- In a world ---- */

kerf_status kerf_weapon_spec_add(const kerf_weapon_spec *spec, const char *name, kerf_world *world, kerf_error *error) {
    kerf_weapon_def def = def_of(spec);
    def.name = name;
    return kerf_weapon_add(world, &def, error);
}

kerf_status kerf_weapons_add(kerf_weapons weapons, kerf_world *world, kerf_error *error) {
    for (size_t i = 0; i < weapons.count; i++) {
        const char *name = weapons.items[i].def.name;
        kerf_status status = kerf_weapon_spec_add(&weapons.items[i], name, world, error);
        if (status == KERF_OK) continue;
        kerf_error_within(error, "weapons.%.60s", name);
        return status;
    }
    return KERF_OK;
}

kerf_status kerf_fire_spec_check(const kerf_fire_spec *spec, kerf_target target, kerf_error *error) {
    if (spec->def.direction && spec->def.at) return kerf_fail(error, KERF_INVALID, "at", "can't go with a direction");
    if (spec->def.direction || spec->def.at || target.id || target.name) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "", "a shot needs one of direction, at and target");
}

kerf_status kerf_weapons_check_name(kerf_weapons weapons, const char *name, kerf_error *error) {
    for (size_t i = 0; i < weapons.count; i++)
        if (strcmp(weapons.items[i].def.name, name) == 0) return KERF_OK;
    kerf_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < weapons.count; i++) kerf_suggestion_consider(&suggestion, weapons.items[i].def.name);
    return kerf_target_refuse(&suggestion, "weapon", "weapon", error);
}

static kerf_status check_name_in(const kerf_world *world, const char *name, kerf_error *error) {
    for (size_t i = 0; kerf_weapon_at(world, i); i++)
        if (strcmp(kerf_weapon_at(world, i)->name, name) == 0) return KERF_OK;
    kerf_suggestion suggestion = {.word = name};
    for (size_t i = 0; kerf_weapon_at(world, i); i++)
        kerf_suggestion_consider(&suggestion, kerf_weapon_at(world, i)->name);
    return kerf_target_refuse(&suggestion, "weapon", "weapon", error);
}

/* A target's id is left to the library, since with `seen_tick` it may be that of a body that has been cut since. */
kerf_status kerf_fire_spec_resolve(const kerf_fire_spec *spec, kerf_target target, const kerf_world *world,
                                   kerf_id ignored[KERF_MAX_SPARED], kerf_fire_def *def, kerf_error *error) {
    *def = spec->def;
    def->target = target.id;
    def->ignore = ignored;
    KERF_TRY(check_name_in(world, def->weapon, error));
    if (target.name) KERF_TRY(kerf_target_body(world, target, "target", &def->target, error));
    for (size_t i = 0; i < def->ignore_count; i++)
        ignored[i] = spec->ignore[i].name ? kerf_body_find(world, spec->ignore[i].name) : spec->ignore[i].id;
    return kerf_target_body(world, spec->shooter, "shooter", &def->shooter, error);
}

kerf_status kerf_fire_spec_apply(const kerf_fire_spec *spec, kerf_target target, kerf_world *world, kerf_id *id,
                                 kerf_error *error) {
    kerf_id ignored[KERF_MAX_SPARED];
    kerf_fire_def def;
    KERF_TRY(kerf_fire_spec_resolve(spec, target, world, ignored, &def, error));
    return kerf_world_fire(world, &def, id, error);
}
