/* Clients coming and going: `hello`, `resume`, heartbeats and timeouts. */
#ifndef KERF_ROOM_ATTENDANCE_H
#define KERF_ROOM_ATTENDANCE_H

#include "room/session.h"

#define KERF_HEARTBEAT_SECONDS 10

/* Seats a stranger and welcomes it, or says why not. */
kerf_status kerf_greet(kerf_session *session, const kerf_request *hello, kerf_error *error);
/* Parts a session from its seat, if it has one, which then waits for a `resume`. With a reason, says `goodbye`. */
void kerf_dismiss(kerf_session *session, const char *reason);
/* Takes a seat away for good, and dismisses whoever is in it. */
void kerf_unseat(kerf_room *room, kerf_seat *seat, const char *reason);

/* Sends a `heartbeat` to each client of a room. */
void kerf_announce_pace(kerf_room *room);
/* Gives those that are away their whole time again. */
void kerf_lobby_restart_absences(kerf_lobby *lobby);
/* Sends the heartbeats that are due, drops silent clients, and gives up on those that have not come back. */
void kerf_lobby_sweep(kerf_lobby *lobby);

#endif
