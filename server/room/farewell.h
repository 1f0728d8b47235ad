/* A room's last moments on a node that hands it to another. Set its `leaving`; once it is quiet, seal it, pack it on
 * any thread, and at last see it off. */
#ifndef KERF_ROOM_FAREWELL_H
#define KERF_ROOM_FAREWELL_H

#include "room/lobby.h"

/* A room that is held takes no turns, and its clients' requests wait. */
void kerf_room_hold(kerf_room *room, bool held);
/* Whether it is between turns, with all read but what waits for a tick. With `wholly`, no client of it may be in the
 * middle of a slow request either. */
bool kerf_room_is_quiet(const kerf_room *room, bool wholly);
/* It takes no more turns. */
void kerf_room_seal(kerf_room *room);
/* Ends its recording with all that the next node needs. Unless `by_file`, or if the recording has failed, that is put
 * in `crate` too. It waits for the disk. */
kerf_status kerf_room_pack(kerf_room *room, bool by_file, kerf_bytes *crate, kerf_error *error);
/* Sends its clients on, to `address` unless that is NULL, and takes it out of the lobby. */
void kerf_room_see_off(kerf_room *room, const kerf_address *address);

#endif
