/* The tables of commands. */
#include "scene/command.h"

#include "base/error.h"

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_command, __VA_ARGS__)
#define TARGET_ROW ROW("target", TARGET, target, "A body", .presence = KERF_REQUIRED)
#define UNCHANGED .presence = KERF_BOXED, .otherwise = "unchanged"

static const kerf_field spawn[] = {
    ROW("body", OBJECT, body, "As in a scene", .presence = KERF_BOXED, .otherwise = "required",
        .schema = &kerf_body_schema),
};

static const kerf_field removal[] = {TARGET_ROW};

static const kerf_field set[] = {
    TARGET_ROW,
    KERF_POSITION_ROW(kerf_command, change.position, "Of its origin", UNCHANGED),
    ROW("rotation", ROTATION, change.rotation, "A quaternion", UNCHANGED),
    ROW("velocity", VECTOR, change.velocity, "Of its centre of mass, in m/s", UNCHANGED, .high = KERF_MAX_SPEED),
    ROW("angular_velocity", VECTOR, change.angular_velocity, "rad/s", UNCHANGED, .high = KERF_MAX_ANGULAR_SPEED),
};

static const kerf_field impulse[] = {
    TARGET_ROW,
    ROW("impulse", VECTOR, impulse.amount, "N·s", .presence = KERF_REQUIRED, .high = 1e15),
    ROW("point", VECTOR, impulse.point, "In the world", .presence = KERF_BOXED, .otherwise = "the centre of mass",
        .high = KERF_MAX_COORDINATE),
};

static const kerf_field cut[] = {
    ROW("point", VECTOR, cut.point, "On the plane, in the world", .presence = KERF_REQUIRED,
        .high = KERF_MAX_COORDINATE),
    ROW("normal", DIRECTION, cut.normal, "Of the plane; of any length", .presence = KERF_REQUIRED),
    ROW("target", TARGET, target, "The one body to cut", .presence = KERF_OPTIONAL, .otherwise = "all that it meets"),
    ROW("power", NUMBER, cut.power, "Against a material's `hardness`", .fallback = {1}, .high = 1e15),
    ROW("push", NUMBER, cut.push, "m/s at which the two sides part", .high = KERF_MAX_SPEED),
};

static kerf_status check_spawn(const void *object, kerf_error *error) {
    const kerf_command *command = object;
    return command->body ? KERF_OK : kerf_fail(error, KERF_INVALID, "body", "is required");
}

static kerf_status check_set(const void *object, kerf_error *error) {
    const kerf_body_change *change = &((const kerf_command *)object)->change;
    if (change->position || change->rotation || change->velocity || change->angular_velocity) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "", "set needs a position, rotation, velocity or angular_velocity");
}

static const kerf_schema commands[] = {
    [KERF_COMMAND_SPAWN] = {"spawn", "adds a body. Raises `spawned`.", KERF_FIELDS(spawn), .check = check_spawn,
                            .unsupported = KERF_WORDS("soft_body", "joint")},
    [KERF_COMMAND_REMOVE] = {"remove", "takes a body away. Raises `removed`.", KERF_FIELDS(removal)},
    [KERF_COMMAND_SET] = {"set", "places a body, or sets it moving.", KERF_FIELDS(set), .check = check_set,
                          .unsupported = KERF_WORDS("motor")},
    [KERF_COMMAND_IMPULSE] = {"impulse", "strikes a dynamic body.", KERF_FIELDS(impulse)},
    [KERF_COMMAND_CUT] = {"cut",
                          "parts bodies along an endless plane. Raises `cut` or `cut_blocked`; a miss is no error.",
                          KERF_FIELDS(cut), .unsupported = KERF_WORDS("blade", "extend", "width", "seen_tick")},
};

static const kerf_field common[] = {
    ROW("tick", U64, tick, "It is applied just before the step from this tick to the next", .presence = KERF_BOXED,
        .otherwise = "0 in a script, the next on the wire", .high = KERF_MAX_EXACT_INTEGER),
};

const kerf_schema kerf_command_schema = {
    .name = "command",
    .size = sizeof(kerf_command),
    KERF_FIELDS(common),
    KERF_VARIANTS(commands),
    .unsupported =
        KERF_WORDS("carve", "fire", "explode", "move", "drive", "pose", "grab", "release", "batch", "message"),
};
