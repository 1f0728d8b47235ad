#include "room/players.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define KNOWN "player:"
#define GUEST "guest:"

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

bool kerf_is_player_name(const char *name) { return name && (starts_with(name, KNOWN) || starts_with(name, GUEST)); }

kerf_status kerf_player_check_backlog(const kerf_room *room, const kerf_seat *seat, kerf_error *error) {
    if (!seat->player[0] || room->waiting_count < KERF_MAX_WAITING_COMMANDS) return KERF_OK;
    return kerf_fail(error, KERF_RATE_LIMITED, "room", "too many commands wait for its next step");
}

kerf_status kerf_player_enrol(const kerf_room *room, kerf_seat *seat, kerf_seat **former, kerf_error *error) {
    *former = NULL;
    const kerf_players *players = room->loader.players;
    if (!players || seat->grant.role != KERF_ROLE_PLAYER) return KERF_OK;
    const char *subject = seat->grant.subject;
    int length = subject[0] ? snprintf(seat->player, sizeof seat->player, KNOWN "%s", subject)
                            : snprintf(seat->player, sizeof seat->player, GUEST "%" PRIu64, seat->client);
    if (length > KERF_MAX_NAME_BYTES)
        return kerf_fail(error, KERF_TOO_LARGE, "token", "a player's `sub` may have at most %zu bytes",
                         KERF_MAX_NAME_BYTES - strlen(KNOWN));
    KERF_TRY(kerf_player_check_backlog(room, seat, error));
    size_t count = 0;
    for (size_t i = 0; i < room->seats.count; i++) {
        count += room->seats.items[i]->player[0] != '\0';
        if (strcmp(room->seats.items[i]->player, seat->player) == 0) *former = room->seats.items[i];
    }
    if (*former || count < players->max_count) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "room", "is full, at its limit of %u players", players->max_count);
}

void kerf_player_describe(const kerf_room *room, const kerf_seat *seat, kerf_welcome *welcome, kerf_mailbox *mailbox,
                          kerf_arena *arena) {
    if (!seat->player[0]) return;
    const kerf_players *players = room->loader.players;
    mailbox->sight = (kerf_sight){.radius = players->interest_radius, .home = kerf_players_home(players)};
    memcpy(mailbox->sight.character, seat->player, sizeof seat->player);

    welcome->player = seat->player;
    welcome->character = players->character ? seat->player : NULL;
    welcome->interest_radius = players->interest_radius;
    welcome->reach = players->reach;
    welcome->max_speed = players->max_speed;
    const char **commands = KERF_ARENA_NEW(arena, const char *, kerf_command_schema.variant_count);
    for (const char *const *type = kerf_player_command_names; *type; type++)
        if (kerf_players_allow(players, *type)) commands[welcome->command_count++] = *type;
    welcome->commands = commands;
    const char **weapons = KERF_ARENA_NEW(arena, const char *, players->weapon_count + 1);
    for (size_t i = 0; i < players->weapon_count; i++) weapons[welcome->weapon_count++] = players->weapons[i].name;
    welcome->weapons = weapons;
}

enum { GUEST_BYTES = 32 };

static const char *guest_name(const kerf_seat *seat, char name[GUEST_BYTES]) {
    snprintf(name, GUEST_BYTES, GUEST "%" PRIu64, seat->client);
    return name;
}

bool kerf_player_find_stand_in(const kerf_seat *seat, const kerf_command *command, kerf_stand_in *stand_in) {
    const kerf_body_spec *body = command->type == KERF_COMMAND_SPAWN ? command->spawn.body : NULL;
    char guest[GUEST_BYTES];
    if (!body || !body->def.name || strcmp(body->def.name, guest_name(seat, guest)) != 0) return false;
    *stand_in = (kerf_stand_in){true, body->def.character != NULL, body->def.vehicle || body->aero};
    return true;
}

static void post(kerf_room *room, kerf_seat *seat, const char *type, const char *key, const char *pressed) {
    if (!(seat->player[0] || seat->stand_in.spawned) || room->closed) return;
    char guest[GUEST_BYTES];
    kerf_bytes json = {0};
    kerf_writer writer = kerf_writer_start(&json, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    kerf_put_text(kerf_key(&writer, "type"), type);
    kerf_put_text(kerf_key(&writer, key), seat->player[0] ? seat->player : guest_name(seat, guest));
    if (pressed) kerf_put_integer(kerf_key(&writer, pressed), 1);
    kerf_close(&writer);
    kerf_room_post(room, kerf_letter_of_command(json.items, json.count, seat, &room->loader));
    kerf_array_free(json);
}

void kerf_player_join(kerf_room *room, kerf_seat *seat) { post(room, seat, "join", "player", NULL); }
void kerf_player_leave(kerf_room *room, kerf_seat *seat) { post(room, seat, "leave", "player", NULL); }

void kerf_player_halt(kerf_room *room, kerf_seat *seat) {
    const kerf_body_spec *character = seat->player[0] ? room->loader.players->character : NULL;
    bool walks = character ? character->def.character != NULL : seat->stand_in.walks;
    bool drives = character ? character->def.vehicle || character->aero : seat->stand_in.drives;
    if (walks) post(room, seat, "move", "target", NULL);
    if (drives) post(room, seat, "drive", "target", "brake");
}
