/* A room's answers to `inspect` and `get_clouds`. A player's are kept to its sight. */
#ifndef KERF_ROOM_INSPECTING_H
#define KERF_ROOM_INSPECTING_H

#include "room/room.h"

/* In a turn. Each gives the reply. */
kerf_packet *kerf_inspect_room(struct kerf_turn *turn, const kerf_letter *letter);
kerf_packet *kerf_list_clouds(struct kerf_turn *turn, const kerf_letter *letter);

#endif
