/* A scene's weapons, and the commands that fire them and set off explosions. */
#ifndef KERF_SCENE_WEAPONS_H
#define KERF_SCENE_WEAPONS_H

#include "kerf/ballistics.h"
#include "schema/schema.h"

typedef struct kerf_drag_spec {
    uint32_t model; /* 0 if it is left out, else a kerf_drag_model */
    const double *bc, *cd;
} kerf_drag_spec;

typedef struct kerf_weapon_spec {
    kerf_weapon_def def; /* its name comes first, as a dictionary asks */
    const double *speed, *bounce;
    const kerf_drag_spec *drag;
    const struct kerf_wound_spec *wound;
} kerf_weapon_spec;

typedef struct kerf_weapons {
    const kerf_weapon_spec *items;
    size_t count;
} kerf_weapons;

typedef struct kerf_fire_spec {
    kerf_fire_def def; /* without the bodies that it names */
    kerf_target shooter;
    const kerf_target *ignore;
} kerf_fire_spec;

typedef struct kerf_explode_spec {
    kerf_vec3 position;
    kerf_blast blast;
} kerf_explode_spec;

extern const kerf_schema kerf_weapon_schema, kerf_drag_schema, kerf_bloom_schema, kerf_homing_schema, kerf_wound_schema,
    kerf_explosion_schema, kerf_cloud_def_schema;

/* The rows of a kerf_blast that is a member of `object`. The cloud's size comes first, since reading it clears the
 * rest. */
#define KERF_BLAST_ROWS(object, member)                                                                                \
    KERF_ROW("radius", NUMBER, object, member radius, "Metres at which its impulse has fallen to nothing",             \
             .presence = KERF_REQUIRED, .low = KERF_MIN_SIZE, .high = KERF_MAX_SIZE),                                  \
        KERF_ROW("impulse", NUMBER, object, member impulse, "N·s for each m² that a body shows, at its centre",        \
                 .presence = KERF_REQUIRED, .high = KERF_MAX_BLAST_IMPULSE),                                           \
        KERF_ROW("cloud_size", OBJECT, object, member cloud, "For a `cloud`", .presence = KERF_OPTIONAL,               \
                 .schema = &kerf_cloud_def_schema),                                                                    \
        KERF_ROW("cloud", BOOL, object, member cloud.rises, "Whether a mushroom cloud rises")

/* The rows that `fire` shares with the query `arc`: a kerf_fire_spec `member`, and a kerf_target `aimed_at`. */
#define KERF_FIRE_ROWS(object, member, aimed_at)                                                                       \
    KERF_ROW("weapon", TEXT, object, member.def.weapon, "One of the scene's `weapons`", .presence = KERF_REQUIRED,     \
             .high = KERF_MAX_NAME_BYTES),                                                                             \
        KERF_ROW("origin", VECTOR, object, member.def.origin, "The muzzle, in the world", .presence = KERF_REQUIRED,   \
                 .high = KERF_MAX_COORDINATE),                                                                         \
        KERF_ROW("direction", DIRECTION, object, member.def.direction, "Of any length", .presence = KERF_BOXED),       \
        KERF_ROW("at", VECTOR, object, member.def.at, "In place of that, a point to hit", .presence = KERF_BOXED,      \
                 .high = KERF_MAX_COORDINATE),                                                                         \
        KERF_ROW("target", TARGET, object, aimed_at,                                                                   \
                 "In place of either, a body to lead. A homing weapon follows it, and may have it beside either",      \
                 .presence = KERF_OPTIONAL),                                                                           \
        KERF_ROW("arc", CHOICE, object, member.def.arc, "For `at` and `target`",                                       \
                 .choices = KERF_WORDS("low", "high")),                                                                \
        KERF_ROW("speed", NUMBER, object, member.def.speed, "m/s, as for a throw that is charged",                     \
                 .presence = KERF_OPTIONAL, .otherwise = "the weapon's", .low = KERF_MIN_MUZZLE_SPEED,                 \
                 .high = KERF_MAX_SPEED),                                                                              \
        KERF_ROW("velocity", VECTOR, object, member.def.velocity, "Of the muzzle, which is added",                     \
                 .high = KERF_MAX_SPEED),                                                                              \
        KERF_ROW("shooter", TARGET, object, member.shooter,                                                            \
                 "A body that is never hit, nor is what is jointed to it. It has its own bloom",                       \
                 .presence = KERF_OPTIONAL),                                                                           \
        KERF_COUNTED_ROW("ignore", TARGET, object, member.ignore, member.def.ignore_count,                             \
                         "More bodies to pass through, if they are there", .presence = KERF_OPTIONAL,                  \
                         .high = KERF_MAX_SPARED)

kerf_status kerf_blast_spec_check(const void *blast, kerf_error *error);

kerf_status kerf_weapon_spec_add(const kerf_weapon_spec *spec, const char *name, kerf_world *world, kerf_error *error);
kerf_status kerf_weapons_add(kerf_weapons weapons, kerf_world *world, kerf_error *error);

/* The rules that need neither a world nor the weapon. */
kerf_status kerf_fire_spec_check(const kerf_fire_spec *spec, kerf_target target, kerf_error *error);
/* Fails with the nearest name unless the scene has this weapon. */
kerf_status kerf_weapons_check_name(kerf_weapons weapons, const char *name, kerf_error *error);
/* Finds what it names in a world. The definition points into `ignored`. */
kerf_status kerf_fire_spec_resolve(const kerf_fire_spec *spec, kerf_target target, const kerf_world *world,
                                   kerf_id ignored[KERF_MAX_SPARED], kerf_fire_def *def, kerf_error *error);
kerf_status kerf_fire_spec_apply(const kerf_fire_spec *spec, kerf_target target, kerf_world *world, kerf_id *id,
                                 kerf_error *error);

#endif
