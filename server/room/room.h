/* A simulation with clients. It knows no socket, clock or thread.
 *
 * A room works in turns. The I/O thread posts letters at any time, and begins and ends each turn. In between, any one
 * thread runs the turn: it reads the letters, takes at most one step, and encodes all that clients are owed. */
#ifndef KERF_ROOM_ROOM_H
#define KERF_ROOM_ROOM_H

#include "room/audience.h"
#include "simulation/simulation.h"

/* Of the commands that wait for their tick. */
#define KERF_MAX_WAITING_COMMANDS 32768
#define KERF_MAX_WAITING_BYTES ((size_t)128 << 20)
#define KERF_MAX_STATE_BYTES ((size_t)256 << 20)

/* A client's queries are read ahead until it is owed this many replies. */
#define KERF_MAX_UNANSWERED_QUERIES 256

/* A request on its way through a room. */
typedef struct kerf_letter {
    kerf_order order;
    kerf_mailbox *from;
    size_t size;   /* of its message */
    uint64_t tick; /* that it waits for */
    bool holds;    /* whether its client's next request waits for the reply */
} kerf_letter;

typedef KERF_ARRAY(kerf_letter *) kerf_letters;

typedef struct kerf_room {
    /* Fixed. */
    const char *name;
    uint32_t tick_rate;
    kerf_loader loader; /* for clients' commands */

    /* The I/O thread's: how things stood when the last turn ended, and what has come since it began. */
    uint64_t tick;
    bool paused;
    kerf_letters inbox;

    /* The turn's. */
    struct kerf_turn {
        kerf_simulation *simulation;
        bool paused, tick_due;
        uint64_t goal; /* the tick that `step` requests have asked for */
        kerf_letters arrived, commands, steps, questions;
        size_t command_bytes;
        kerf_audience audience;
        kerf_outbox outbox;
    } turn;
} kerf_room;

kerf_letter *kerf_letter_create(kerf_mailbox *from, size_t size);
/* NULL is allowed. */
void kerf_letter_free(kerf_letter *letter);

/* Files that clients name come from `assets`. The name, the simulation and the assets must outlive the room. */
kerf_room kerf_room_start(const char *name, kerf_simulation *simulation, kerf_mesh_source assets, bool paused);
void kerf_room_free(kerf_room *room);

/* Takes over a letter that has been read and prepared. It gets exactly one reply. */
void kerf_room_post(kerf_room *room, kerf_letter *letter);

/* Between turns: whether it wants one even though no tick is due. */
bool kerf_room_has_work(const kerf_room *room);
void kerf_room_begin_turn(kerf_room *room, bool tick_due);
void kerf_room_run_turn(kerf_room *room);
/* Fills the clients' mailboxes. */
void kerf_room_end_turn(kerf_room *room);

#endif
