/* What the I/O thread makes of an admitted client's requests: whether it may send them, and those that need no turn. */
#ifndef KERF_ROOM_RECEPTION_H
#define KERF_ROOM_RECEPTION_H

#include "room/session.h"

/* In each of these, `error` comes in holding what has gone wrong with the request so far, if anything. */

/* Holds a decoded request to its client's rate and role. For `create_room`, it reserves the name. */
kerf_status kerf_reception_vet(kerf_session *session, kerf_request *request, kerf_error *error);
/* Answers a prepared request and sets `*addressee` to NULL, or sets that to the room that must. */
kerf_status kerf_reception_serve(kerf_session *session, const kerf_request *request, kerf_room **addressee,
                                 kerf_error *error);
/* Whether the request in hand has built a room whose recording has failed at once. */
bool kerf_reception_is_unrecorded(const kerf_session *session);

#endif
