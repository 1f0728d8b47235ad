#include "room/permits.h"

#include "base/error.h"
#include "math/vector.h"

#include <string.h>

/* A client that works in floats may pass a limit by a rounding. */
#define LENIENCE (1 + 1e-5)

static const struct permit {
    const char *type;
    const char *const *fields;
} permits[] = {
    {"move", KERF_WORDS("tick", "target", "velocity", "facing", "jump", "sequence")},
    {"drive", KERF_WORDS("tick", "target", "throttle", "brake", "steer", "handbrake", "pitch", "roll", "yaw", "flaps")},
    {"cut", KERF_WORDS("tick", "blade", "target", "power", "push", "extend", "width", "seen_tick", "cutter")},
    {"carve", KERF_WORDS("tick", "target", "op", "shape", "position", "rotation", "power", "seen_tick", "cutter")},
    {"fire", KERF_WORDS("tick", "weapon", "origin", "direction", "at", "target", "arc", "speed", "velocity", "shooter",
                        "seen_tick")},
    {"grab", KERF_WORDS("tick", "target", "goal", "point", "holder", "max_force", "while_connected")},
    {"release", KERF_WORDS("tick", "target", "holder")},
    {"message", KERF_WORDS("tick", "data")},
    {"batch", KERF_WORDS("tick", "commands")},
    {"raycast", KERF_WORDS("origin", "direction", "max_distance", "layers", "ignore", "sensors", "max_hits")},
    {"sweep", KERF_WORDS("shape", "position", "rotation", "direction", "max_distance", "layers", "ignore", "sensors",
                         "max_hits")},
    {"arc", KERF_WORDS("weapon", "origin", "direction", "at", "arc", "speed", "velocity", "shooter", "points")},
    {"overlap", KERF_WORDS("shape", "position", "rotation", "layers", "ignore", "sensors", "max_hits")},
};

static const char *type_of(const kerf_value *value) { return kerf_value_text(kerf_value_get(value, "type")); }

static kerf_status check_fields(const kerf_value *value, kerf_error *error) {
    const char *type = type_of(value);
    const struct permit *permit = permits, *end = permits + KERF_COUNT_OF(permits);
    while (permit < end && strcmp(permit->type, type) != 0) permit++;
    if (permit == end) return kerf_fail(error, KERF_FORBIDDEN, "type", "only an admin may send %s", type);
    for (const kerf_member *member = value->members; member < value->members + value->count; member++) {
        const char *const *field = permit->fields;
        while (*field && strcmp(*field, member->key) != 0) field++;
        if (!*field && member->value.kind != KERF_VALUE_NULL && strcmp(member->key, "type") != 0)
            return kerf_fail(error, KERF_FORBIDDEN, member->key, "only an admin's %s may have this", type);
    }
    return KERF_OK;
}

static kerf_status check_most(double value, double most, const char *place, kerf_error *error) {
    if (value <= most * LENIENCE) return KERF_OK;
    return kerf_fail(error, KERF_FORBIDDEN, place, "a player may ask for at most %g, not %g", most, value);
}

/* Any other takes long to build, and may name a file. */
static kerf_status check_shape(const kerf_shape_spec *shape, kerf_error *error) {
    if (kerf_shape_is_primitive(shape)) return KERF_OK;
    return kerf_fail(error, KERF_FORBIDDEN, "shape",
                     "only an admin's may be other than a box, sphere, capsule or cylinder");
}

static kerf_status check_cut(const kerf_players *players, const kerf_cut_def *cut, kerf_error *error) {
    KERF_TRY(check_most(cut->power, players->max_power, "power", error));
    KERF_TRY(check_most(cut->push, players->max_push, "push", error));
    KERF_TRY(check_most(cut->extend, players->max_extend, "extend", error));
    return check_most(cut->width, players->max_width, "width", error);
}

static kerf_status check_carve(const kerf_players *players, const kerf_carve_spec *carve, kerf_error *error) {
    if (carve->def.op != KERF_CSG_SUBTRACT) return kerf_fail(error, KERF_FORBIDDEN, "op", "a player may only subtract");
    KERF_TRY(check_shape(&carve->shape, error));
    return check_most(carve->def.power, players->max_power, "power", error);
}

const kerf_player_weapon *kerf_player_weapon_find(const kerf_players *players, const char *name) {
    for (size_t i = 0; i < players->weapon_count; i++)
        if (strcmp(players->weapons[i].name, name) == 0) return &players->weapons[i];
    return NULL;
}

static kerf_status check_batch(const kerf_players *players, const kerf_batch *batch, const kerf_value *list,
                               kerf_error *error) {
    KERF_TRY(check_most((double)batch->count, KERF_MAX_PLAYER_BATCH_COMMANDS, "commands", error));
    for (size_t i = 0; i < batch->count; i++) {
        if (kerf_permit_command(players, &batch->commands[i], &list->items[i], error) == KERF_OK) continue;
        kerf_error_within(error, "commands[%zu]", i);
        return KERF_FORBIDDEN;
    }
    return KERF_OK;
}

kerf_status kerf_permit_command(const kerf_players *players, const kerf_command *command, const kerf_value *value,
                                kerf_error *error) {
    if (!kerf_players_allow(players, type_of(value)))
        return kerf_fail(error, KERF_FORBIDDEN, "type", "the scene's `players` does not allow %s", type_of(value));
    if (command->type == KERF_COMMAND_CUT && !command->cut.def.blade)
        return kerf_fail(error, KERF_FORBIDDEN, "point", "a plane is endless, so a player must cut with a blade");
    KERF_TRY(check_fields(value, error));
    switch (command->type) {
    case KERF_COMMAND_MOVE:
        return check_most(vec3_length(vec3(command->move.velocity.x, 0, command->move.velocity.z)), players->max_speed,
                          "velocity", error);
    case KERF_COMMAND_CUT: return check_cut(players, &command->cut.def, error);
    case KERF_COMMAND_CARVE: return check_carve(players, &command->carve, error);
    case KERF_COMMAND_FIRE:
        if (kerf_player_weapon_find(players, command->fire.def.weapon)) return KERF_OK;
        return kerf_fail(error, KERF_FORBIDDEN, "weapon", "is not one of a player's");
    case KERF_COMMAND_GRAB: return check_most(command->grab.def.max_force, players->max_grab_force, "max_force", error);
    case KERF_COMMAND_MESSAGE:
        if (strlen(command->message.data) <= players->max_message_bytes) return KERF_OK;
        return kerf_fail(error, KERF_FORBIDDEN, "data", "a player's may have at most %u bytes",
                         players->max_message_bytes);
    case KERF_COMMAND_BATCH: return check_batch(players, &command->batch, kerf_value_get(value, "commands"), error);
    default: return KERF_OK;
    }
}

kerf_status kerf_permit_query(const kerf_query *query, const kerf_value *value, kerf_error *error) {
    KERF_TRY(check_fields(value, error));
    return query->type == KERF_QUERY_SWEEP || query->type == KERF_QUERY_OVERLAP ? check_shape(&query->shape, error)
                                                                                : KERF_OK;
}
