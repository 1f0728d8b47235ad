/* One client's side of the protocol: bytes in, letters to its room, packets in its mailbox. It knows no socket, clock
 * or thread. Its owner feeds it, calls kerf_session_advance after that and whenever the lobby has stirred it, and sends
 * what it queues.
 */
#ifndef KERF_ROOM_SESSION_H
#define KERF_ROOM_SESSION_H

#include "room/lobby.h"
#include "wire/frames.h"

#define KERF_MAX_HELLO_BYTES 65536
/* Read from a player or spectator between two sweeps. Refusing a flood would cost as much as serving it. */
#define KERF_MAX_INTAKE_BYTES ((size_t)1 << 20)
/* In one advance, so that a flood of them delays neither the tick nor other clients. */
#define KERF_REQUESTS_AT_A_TIME 256

typedef enum kerf_session_state {
    KERF_SESSION_SILENT,   /* no byte has come */
    KERF_SESSION_STRANGER, /* `hello` has not */
    KERF_SESSION_ADMITTED,
    KERF_SESSION_OVER /* close the connection once the mailbox is empty */
} kerf_session_state;

struct kerf_session {
    kerf_session_state state;
    kerf_lobby *lobby;
    uint64_t client; /* this and the next two are set once it is admitted */
    kerf_room *room;
    kerf_seat *seat;
    kerf_mailbox *mailbox;
    kerf_frames frames;
    bool starved;     /* whether it has used up its input */
    bool input_ended; /* whether the client has said that it will send no more */
    bool stirred;

    /* A request that is too slow for the I/O thread, or NULL. Later ones wait for it. */
    kerf_letter *slow;
    kerf_bytes slow_message; /* if it is yet to be decoded */
    kerf_format slow_format;
    char new_room[KERF_MAX_ROOM_NAME_BYTES + 1]; /* the name that it has reserved, for `create_room` or `load_scene` */
    bool new_room_paused;
    kerf_stage *new_stage;

    /* In a fleet: a request that waits for the directory or another node, or NULL. Later ones wait for it. */
    kerf_letter *errand;
    char errand_room[KERF_MAX_ROOM_NAME_BYTES + 1]; /* that it is about, if any */
    kerf_bytes crate;                               /* of a `create_room`: the room; empty for the served recording */
    char chosen_host[KERF_MAX_HOST_BYTES + 1];      /* of the node that it names */
    uint16_t chosen_port;                           /* 0 if it names none */
    uint64_t nodes_digest;                          /* of those that the client knows */

    uint64_t heard_time, told_time; /* by the lobby's clock */
};

/* It must not move afterwards. */
void kerf_session_start(kerf_session *session, kerf_lobby *lobby);
/* Commands that the room has already are still applied. */
void kerf_session_free(kerf_session *session);

void kerf_session_receive(kerf_session *session, const void *bytes, size_t size);
/* In place of that, some of a message whose carrier marks its end and format. Replies take the first one's format. */
void kerf_session_receive_part(kerf_session *session, kerf_format format, const void *bytes, size_t size, bool last);
/* Ends the session of a stranger with an error. */
void kerf_session_turn_away(kerf_session *session, const kerf_error *error);
void kerf_session_end_input(kerf_session *session);
/* Deals with the requests that it can. */
void kerf_session_advance(kerf_session *session);

/* Whether another advance would get further straight away. */
bool kerf_session_has_more(const kerf_session *session);
/* False while unread requests pile up. */
bool kerf_session_wants_input(const kerf_session *session);

/* Queues a message that needs no room's turn. */
void kerf_session_send(kerf_session *session, const kerf_value *req, const kerf_schema *schema, const void *object);

void kerf_session_refuse(kerf_session *session, const kerf_value *req, const kerf_error *error);
/* Admits a stranger or turns it away, and frees its `hello`. */
void kerf_session_greet(kerf_session *session, kerf_letter *hello);

/* While `slow` is set: call the first on any thread, then the second on the session's own. It may then be set again. */
void kerf_session_do_slow_work(kerf_session *session);
void kerf_session_finish_slow_work(kerf_session *session);

#endif
