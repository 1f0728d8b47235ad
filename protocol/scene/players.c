#include "scene/players.h"

#include "base/error.h"
#include "kerf/query.h"
#include "world/world.h"

#include <string.h>

#define ROW(kind, ...) KERF_MEMBER_ROW(kind, kerf_players, __VA_ARGS__)
#define METRES(member, usual, meaning) ROW(NUMBER, member, meaning, .fallback = {usual}, .high = KERF_MAX_SIZE)
#define SECONDS(member, usual, meaning) ROW(NUMBER, member, meaning, .fallback = {usual}, .high = 3600)

const char *const kerf_player_command_names[] = {KERF_PLAYER_COMMAND_NAMES, NULL};

static const kerf_field weapon[] = {
    KERF_MEMBER_ROW(NUMBER, kerf_player_weapon, interval, "Simulated seconds from one shot to the next",
                    .fallback = {0.1}, .low = 0.001, .high = 3600),
};

const kerf_schema kerf_player_weapon_schema = {
    .name = "player's weapon", .size = sizeof(kerf_player_weapon), KERF_FIELDS(weapon)};

static const kerf_field fields[] = {
    ROW(OBJECT, character,
        "Each player's own body, without a name: one with `character` for `move`, or a vehicle for `drive`",
        .presence = KERF_BOXED, .otherwise = "none", .schema = &kerf_body_schema),
    KERF_COUNTED_ROW("spawn_points", POINTS, kerf_players, spawn_points, spawn_point_count,
                     "A character appears at the first that is free", .presence = KERF_OPTIONAL,
                     .otherwise = "its `position`", .low = 1, .high = KERF_MAX_PLAYERS),
    ROW(U32, max_count, "In the room, those that are away included", .fallback = {1024}, .high = KERF_MAX_PLAYERS),
    ROW(CHOICE, on_leave, "What becomes of a character whose player has left for good",
        .choices = KERF_WORDS("remove", "stay")),
    ROW(FLAGS, commands, "That a player may send", .presence = KERF_BOXED, .otherwise = "`move`, `drive` and `fire`",
        .choices = kerf_player_command_names),
    KERF_COUNTED_ROW("weapons", DICTIONARY, kerf_players, weapons, weapon_count,
                     "Those of the scene's that a player may fire", .presence = KERF_OPTIONAL, .otherwise = "none",
                     .high = 2048, .schema = &kerf_player_weapon_schema),
    ROW(NUMBER, interest_radius, "Metres around its character past which a player is told nothing", .fallback = {200},
        .low = 1, .high = KERF_MAX_COORDINATE),
    METRES(reach, 3, "Metres around its character in which it may cut, carve and grab"),
    METRES(muzzle_reach, 1.5, "The same for a shot's `origin`"),
    ROW(NUMBER, max_speed, "m/s of a `move`", .fallback = {8}, .high = KERF_MAX_SPEED),
    ROW(NUMBER, max_grab_force, "N; also what a `grab` without `max_force` gets", .fallback = {1000}, .low = 1e-3,
        .high = 1e12),
    ROW(NUMBER, max_power, "Of a cut or a carve", .fallback = {1}, .high = 1e15),
    ROW(NUMBER, max_push, "Of a cut", .fallback = {2}, .high = KERF_MAX_SPEED),
    METRES(max_extend, 0.25, "Of a cut"),
    METRES(max_width, 0, "Of a cut"),
    SECONDS(cut_interval, 0.1, "Simulated seconds from one cut or carve to the next"),
    SECONDS(message_interval, 0.1, "Seconds from one `message` to the next, on average"),
    SECONDS(batch_interval, 0.25, "Seconds from one `batch` to the next"),
    ROW(U32, max_message_bytes, "Of a `message`'s `data`, as JSON", .fallback = {1024}, .high = KERF_MAX_TEXT_BYTES),
    ROW(NUMBER, max_rewind, "Seconds that a `seen_tick` reaches back; an older one counts as that old",
        .fallback = {0.3}, .high = KERF_MAX_HISTORY),
    SECONDS(max_lead, 0.5, "Seconds that a command's `tick` may lie ahead"),
};

static kerf_status check_players(const void *object, kerf_error *error) {
    const kerf_players *players = object;
    if (!players->character || !players->character->def.name) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "character.name", "must be left out: each is named after its player");
}

const kerf_schema kerf_players_schema = {
    .name = "players", .size = sizeof(kerf_players), KERF_FIELDS(fields), .check = check_players};

/* Some faults of a body show only when it is spawned, and a match is too late to learn of them. */
static kerf_status try_character(const kerf_body_spec *character, kerf_error *error) {
    kerf_world_def def = kerf_world_def_default();
    kerf_world *world;
    KERF_TRY(kerf_world_create(&def, (kerf_execution){0}, &world, error));
    kerf_status status = kerf_body_spec_spawn(character, world, NULL, error);
    kerf_world_destroy(world);
    return status;
}

kerf_status kerf_players_prepare(kerf_players *players, const kerf_loader *loader, kerf_document *document,
                                 kerf_error *error) {
    if (!players->character) return KERF_OK;
    size_t warned = document->warnings.count;
    kerf_status status = kerf_body_prepare(players->character, loader, document, error);
    if (status == KERF_OK) status = try_character(players->character, error);
    return kerf_document_within(document, warned, status, error, "players.character");
}

bool kerf_players_allow(const kerf_players *players, const char *type) {
    if (!players) return false;
    if (!players->commands) return !strcmp(type, "move") || !strcmp(type, "drive") || !strcmp(type, "fire");
    for (uint32_t bit = 0; kerf_player_command_names[bit]; bit++)
        if (strcmp(type, kerf_player_command_names[bit]) == 0) return *players->commands >> bit & 1;
    return false;
}

kerf_vec3 kerf_players_home(const kerf_players *players) {
    if (players->spawn_point_count) return players->spawn_points[0];
    return players->character ? players->character->def.position : VEC3_ZERO;
}

/* ---- Joining and leaving ---- */

static bool is_free(const kerf_world *world, const kerf_body_def *def, kerf_vec3 point) {
    kerf_overlap_def overlap = kerf_overlap_def_default();
    overlap.shape = def->shape;
    overlap.position = point;
    overlap.rotation = def->rotation;
    kerf_query_hit hits[8];
    size_t count = 0;
    kerf_world_overlap(world, &overlap, hits, KERF_COUNT_OF(hits), &count, NULL);
    kerf_body_state body;
    for (size_t i = 0; i < count; i++)
        if (kerf_body_get(world, hits[i].body, &body) && body.motion != KERF_STATIC) return false;
    return true;
}

static kerf_vec3 choose_spawn_point(const kerf_players *players, const kerf_world *world) {
    const kerf_body_def *def = &players->character->def;
    for (size_t i = 0; i < players->spawn_point_count; i++)
        if (is_free(world, def, players->spawn_points[i])) return players->spawn_points[i];
    return players->spawn_point_count ? players->spawn_points[world->last_id % players->spawn_point_count]
                                      : def->position;
}

kerf_status kerf_join_apply(const kerf_passage *join, kerf_world *world, kerf_id *id, kerf_error *error) {
    *id = kerf_body_find(world, join->player);
    if (!*id && join->players && join->players->character) {
        kerf_body_spec character = *join->players->character;
        character.def.name = join->player;
        character.def.position = join->position ? *join->position : choose_spawn_point(join->players, world);
        KERF_TRY(kerf_body_spec_spawn(&character, world, id, error));
    }
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_JOINED, .other = *id, .part = join->player});
    return KERF_OK;
}

kerf_status kerf_leave_apply(const kerf_passage *leave, kerf_world *world, kerf_error *error) {
    kerf_id character = kerf_body_find(world, leave->player);
    bool stays = leave->players && leave->players->on_leave == KERF_LEAVE_STAY;
    if (character && !stays) KERF_TRY(kerf_body_remove(world, character, error));
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_LEFT, .other = character, .part = leave->player});
    return KERF_OK;
}
