/* A simulation with clients. It knows no socket, clock or thread.
 *
 * A room works in turns. The I/O thread posts letters at any time, and begins and ends each turn. In between, any one
 * thread runs the turn: it reads the letters, takes at most one step, and encodes all that clients are owed. */
#ifndef KERF_ROOM_ROOM_H
#define KERF_ROOM_ROOM_H

#include "room/audience.h"
#include "room/census.h"
#include "room/counters.h"
#include "room/grips.h"
#include "room/letter.h"
#include "room/memoir.h"
#include "room/pacer.h"
#include "room/referee.h"
#include "simulation/stage.h"

/* Of the commands that wait for their tick. */
#define KERF_MAX_WAITING_COMMANDS 32768
#define KERF_MAX_WAITING_BYTES ((size_t)128 << 20)
/* Players together get half of that, and each no more than this. */
#define KERF_MAX_WAITING_OF_A_PLAYER 1024
#define KERF_MAX_STATE_BYTES ((size_t)256 << 20)

/* A client's queries are read ahead until it is owed this many replies. */
#define KERF_MAX_UNANSWERED_QUERIES 256

#define KERF_TIMED_TICKS 64 /* that `inspect` tells of */

typedef struct kerf_room {
    /* Fixed. */
    struct kerf_lobby *lobby;
    char name[KERF_MAX_ROOM_NAME_BYTES + 1];
    const char *scene; /* its name, or NULL */
    uint32_t tick_rate, threads;
    const kerf_played_recording *recording; /* that it plays, or NULL */
    kerf_loader loader;                     /* for clients' commands */
    kerf_stage *stage;                      /* if the room is from the heap, and owns its simulation; else NULL */

    /* The I/O thread's: how things stood when the last turn ended, and what has come since it began. */
    uint64_t tick, body_count, waiting_count;
    bool paused, closed, in_turn;
    bool leaving; /* for another node: its clients' requests are no longer read */
    bool moved;   /* whether it has gone there */
    bool held;    /* it takes no turns */
    double speed;
    kerf_letters inbox;
    bool pressing; /* whether any of those can't wait for the next tick's turn */
    KERF_ARRAY(kerf_seat *) seats;
    kerf_counters counters;
    kerf_pacer pacer;
    bool pacing, stirred, successor_paused;
    uint64_t deadline;     /* of the tick that the turn takes, or 0 */
    uint64_t quiet_until;  /* no further warning about overload until then */
    kerf_stage *successor; /* that takes its name once it has closed, or NULL */
    kerf_outbox withheld;  /* until the recording is written; see receipts.h */
    bool writing;
    uint64_t writing_since;
    size_t references;
    void *host; /* its scheduler's own */

    /* The turn's. */
    struct kerf_turn {
        kerf_simulation *simulation;
        kerf_screening *screening; /* or NULL; it stands in the simulation's place */
        bool paused, tick_due, closed;
        double speed;
        uint64_t goal; /* the tick that `step` requests have asked for */
        kerf_letters arrived, commands, steps, questions;
        size_t command_bytes;
        kerf_audience audience;
        kerf_outbox outbox;
        kerf_memoir memoir;
        uint64_t committed; /* what the recorder must have written before the replies in the outbox are sent */
        kerf_cooldowns cooldowns;
        kerf_grips grips;
        kerf_census census;
        uint64_t tick_times[KERF_TIMED_TICKS], timed; /* the last few, in nanoseconds; and how many there have been */
        void *game_data;
        uint32_t refusals[KERF_STATUS_COUNT]; /* not yet in the counters */
    } turn;
} kerf_room;

static inline kerf_subject kerf_turn_subject(const struct kerf_turn *turn) {
    return turn->screening ? (kerf_subject){.track = &turn->screening->reader}
                           : (kerf_subject){.world = turn->simulation->world};
}

static inline uint64_t kerf_turn_tick(const struct kerf_turn *turn) {
    return kerf_subject_tick(kerf_turn_subject(turn));
}

/* ---- On the I/O thread ---- */

/* Sets a room up, and adds it to the lobby, which holds the one reference. The simulation must outlive it. */
void kerf_room_start(kerf_room *room, struct kerf_lobby *lobby, const char *name, kerf_simulation *simulation,
                     bool paused);
/* Has a room that has just been started play a recording, which must outlive it. */
void kerf_room_screen(kerf_room *room, kerf_screening *screening);
kerf_room *kerf_room_retain(kerf_room *room);
/* NULL is allowed. */
void kerf_room_release(kerf_room *room);

/* It points into the room and its lobby. */
kerf_listed_room kerf_room_describe(const kerf_room *room);

/* Takes over a letter that has been read and prepared, or holds an error. It gets exactly one reply. */
void kerf_room_post(kerf_room *room, kerf_letter *letter);

/* Between turns: whether a tick is due by the lobby's clock. If so, it counts as taken. If not, and the room is not
 * paused, the next is due at kerf_pacer_deadline. */
bool kerf_room_take_tick(kerf_room *room);
/* Between turns: whether it wants one even though no tick is due. */
bool kerf_room_has_work(const kerf_room *room);
void kerf_room_begin_turn(kerf_room *room, bool tick_due);
/* Fills the clients' mailboxes, but for what waits for the recording, and stirs their sessions. The turn ran between
 * these two times. */
void kerf_room_end_turn(kerf_room *room, uint64_t began, uint64_t ended);

/* ---- On any thread ---- */

void kerf_room_run_turn(kerf_room *room);

#endif
