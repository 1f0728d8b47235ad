/* All of a server's rooms and clients. It knows no socket, clock or thread, and belongs to the I/O thread.
 *
 * Its owner keeps `now` and `date` up to date, sweeps it each second, and after anything has happened takes the
 * sessions and rooms that have been stirred. So no work grows with the clients of other rooms. */
#ifndef KERF_ROOM_LOBBY_H
#define KERF_ROOM_LOBBY_H

#include "admission/admission.h"
#include "room/room.h"

typedef struct kerf_session kerf_session;
typedef KERF_ARRAY(kerf_session *) kerf_sessions;
typedef KERF_ARRAY(kerf_room *) kerf_rooms;

/* Fixed once the server runs, so any thread may read them. */
typedef struct kerf_lobby_settings {
    kerf_service_def def;
    kerf_mesh_source assets; /* of the files that clients name */
    kerf_admission admission;
} kerf_lobby_settings;

/* A lobby's link to the other nodes of a fleet. */
typedef struct kerf_agency {
    /* Takes on the session's `errand`, and in time ends it: see errand.h. */
    void (*take)(struct kerf_agency *agency, kerf_session *session);
    bool reachable;            /* whether the directory is */
    kerf_address address;      /* of this node */
    const kerf_address *nodes; /* some others, for a `welcome` */
    size_t node_count;
    uint64_t nodes_digest; /* changes with them */
} kerf_agency;

/* Zero it, then fill in `settings`. It must not move. */
typedef struct kerf_lobby {
    kerf_lobby_settings settings;
    kerf_agency *agency; /* or NULL; it is set before the first session */
    uint64_t now;        /* nanoseconds on any steady clock */
    double date;         /* seconds since 1970, for tokens */
    kerf_counters counters;

    kerf_rooms rooms;                  /* oldest first */
    KERF_ARRAY(const char *) reserved; /* the names of those that are being made */
    uint64_t last_client;
    size_t absent; /* seats whose client is away */

    kerf_sessions stirred_sessions; /* NULL stands for one that has been freed since */
    kerf_rooms stirred_rooms;
    KERF_ARRAY(kerf_stage *) spent; /* of closed rooms: the owner frees them, on any thread */
} kerf_lobby;

/* Adds to a counter of the server and, unless it is NULL, of a room. */
#define KERF_COUNT(lobby, room, counter, amount)                                                                       \
    ((lobby)->counters.counter += (amount), (room) ? (void)((room)->counters.counter += (amount)) : (void)0)

/* No session may be left, and no room in a turn. */
void kerf_lobby_free(kerf_lobby *lobby);

/* NULL if there is none. */
kerf_room *kerf_lobby_find(const kerf_lobby *lobby, const char *name);
/* Opens a room, which takes over a stage from the heap and what its notes say. The name must be free. */
kerf_room *kerf_lobby_open(kerf_lobby *lobby, const char *name, kerf_stage *stage, bool paused);
/* Takes a room out whose last turn has closed it, shows its clients out, and opens any successor. */
void kerf_lobby_remove(kerf_lobby *lobby, kerf_room *room);

/* Holds a name, which must last, for a room that is being made. Fails if it is taken, or at the limit of rooms. */
kerf_status kerf_lobby_reserve(kerf_lobby *lobby, const char *name, kerf_error *error);
/* The same for an open room's own name, while its successor is being made. */
kerf_status kerf_lobby_reserve_again(kerf_room *room, const char *name, kerf_error *error);
void kerf_lobby_unreserve(kerf_lobby *lobby, const char *name);
bool kerf_lobby_is_reserved(const kerf_lobby *lobby, const char *name);

/* Notes that a session should be advanced, or that a room may want a turn. */
void kerf_lobby_stir_session(kerf_session *session);
void kerf_lobby_stir_room(kerf_room *room);
/* Each visits those that were stirred before the call, in order. */
void kerf_lobby_visit_sessions(kerf_lobby *lobby, void (*visit)(void *context, kerf_session *session), void *context);
void kerf_lobby_visit_rooms(kerf_lobby *lobby, void (*visit)(void *context, kerf_room *room), void *context);

#endif
