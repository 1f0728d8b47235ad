/* The seats of players: their names, and the commands that the server gives as they come and go. */
#ifndef KERF_ROOM_PLAYERS_H
#define KERF_ROOM_PLAYERS_H

#include "room/lobby.h"

/* "player:" and a token's subject or, without one, "guest:" and the client's number. NULL is none. */
bool kerf_is_player_name(const char *name);

/* Names a seat that is not in the room yet, if it is a player's. `former` gets the seat that has that name now, which
 * it must replace, or NULL. Fails if the room is full. */
kerf_status kerf_player_enrol(const kerf_room *room, kerf_seat *seat, kerf_seat **former, kerf_error *error);
/* Each coming and going adds commands, which pile up in a paused room. Fails, for a player, once they are too many. */
kerf_status kerf_player_check_backlog(const kerf_room *room, const kerf_seat *seat, kerf_error *error);
/* Gives a welcome, in `arena`, and a mailbox what the scene gives the player. */
void kerf_player_describe(const kerf_room *room, const kerf_seat *seat, kerf_welcome *welcome, kerf_mailbox *mailbox,
                          kerf_arena *arena);

/* Each posts a command, if the seat is a player's. */
void kerf_player_join(kerf_room *room, kerf_seat *seat);
void kerf_player_halt(kerf_room *room, kerf_seat *seat);
void kerf_player_leave(kerf_room *room, kerf_seat *seat);

/* If an admin's command spawns a body named `guest:` and its client number, that is halted and removed as a player's
 * character is. Returns whether this one does, and then describes the body. */
bool kerf_player_find_stand_in(const kerf_seat *seat, const kerf_command *command, kerf_stand_in *stand_in);

#endif
