/* The requests that a node of a fleet can't answer alone. Each waits in its session while the lobby's agency sees to
 * it: a `hello` for a room that is not here, `create_room`, `close_room` and `list_rooms`. */
#ifndef KERF_ROOM_ERRAND_H
#define KERF_ROOM_ERRAND_H

#include "room/session.h"

/* Each returns whether it has taken the letter over. If not, the session deals with it as it would alone. */
bool kerf_errand_take_hello(kerf_session *session, kerf_letter *letter);
bool kerf_errand_take_request(kerf_session *session, kerf_letter *letter);

/* The agency ends each errand with one of these. */
void kerf_errand_answer(kerf_session *session, const kerf_ok *ok);
void kerf_errand_refuse(kerf_session *session, const kerf_error *error);
void kerf_errand_redirect(kerf_session *session, const kerf_address *address);
/* The room of a `hello` is here now. */
void kerf_errand_admit(kerf_session *session);

#endif
