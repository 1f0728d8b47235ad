/* Clients coming and going: `hello`, `resume`, heartbeats and timeouts. */
#ifndef KERF_ROOM_ATTENDANCE_H
#define KERF_ROOM_ATTENDANCE_H

#include "room/session.h"

#define KERF_HEARTBEAT_SECONDS 10
/* After its room has moved, a character goes on as it was told for this long, so that its player feels no stop. */
#define KERF_EXPECTED_SECONDS 1

/* The name of the room that a `hello` is for. Fails unless its token opens that. */
kerf_status kerf_find_wanted_room(const kerf_lobby *lobby, const kerf_hello *hello, const char **name,
                                  kerf_error *error);
/* Seats a stranger and welcomes it, or says why not. */
kerf_status kerf_greet(kerf_session *session, const kerf_request *hello, kerf_error *error);
/* Parts a session from its seat, if it has one, which then waits for a `resume`. With a reason, says `goodbye`. */
void kerf_dismiss(kerf_session *session, const char *reason);
/* Takes a seat away for good, and dismisses whoever is in it. */
void kerf_unseat(kerf_room *room, kerf_seat *seat, const char *reason);
/* Tells each client that its room has moved, and where to unless that is NULL. */
void kerf_send_on(kerf_room *room, const kerf_address *address);

/* Sends a `heartbeat` to each client of a room. */
void kerf_announce_pace(kerf_room *room);
/* Gives those that are away their whole time again. */
void kerf_lobby_restart_absences(kerf_lobby *lobby);
/* Sends the heartbeats that are due, drops silent clients, and gives up on those that have not come back. */
void kerf_lobby_sweep(kerf_lobby *lobby);

#endif
