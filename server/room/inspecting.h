/* A room's own part of the answer to `inspect`: its tick times, and a client's tiles. */
#ifndef KERF_ROOM_INSPECTING_H
#define KERF_ROOM_INSPECTING_H

#include "room/room.h"

/* The whole reply. */
kerf_packet *kerf_inspect_room(struct kerf_turn *turn, const kerf_letter *letter);

#endif
