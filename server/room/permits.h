/* What a player may send, as far as that needs no world. Whatever is not listed here is refused, so a command or a
 * field that the protocol gains later stays closed to players until it is. */
#ifndef KERF_ROOM_PERMITS_H
#define KERF_ROOM_PERMITS_H

#include "messages/request.h"

#define KERF_MAX_PLAYER_BATCH_COMMANDS 16

/* Each fails with KERF_FORBIDDEN. `value` is the command as it was sent. NULL for `players` allows none. */
kerf_status kerf_permit_command(const kerf_players *players, const kerf_command *command, const kerf_value *value,
                                kerf_error *error);
/* For spectators too. */
kerf_status kerf_permit_query(const kerf_query *query, const kerf_value *value, kerf_error *error);

/* NULL if it is not one of theirs. */
const kerf_player_weapon *kerf_player_weapon_find(const kerf_players *players, const char *name);

#endif
