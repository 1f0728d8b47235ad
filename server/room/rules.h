/* All that stands between a tick's commands and the world: the referee, the game's hook, and the room's limits. */
#ifndef KERF_ROOM_RULES_H
#define KERF_ROOM_RULES_H

#include "room/lobby.h"

/* In a turn. Leaves an error in each letter that must not be applied, and appends those that the server adds. */
void kerf_rules_apply(kerf_room *room, kerf_letters *due);

#endif
