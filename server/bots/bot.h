/* One bot's side of the protocol. It knows no socket or clock; times are seconds. */
#ifndef KERF_BOTS_BOT_H
#define KERF_BOTS_BOT_H

#include "bots/swarm.h"
#include "packed/snapshot_data.h"
#include "wire/frames.h"
#include "wire/route.h"

typedef enum kerf_bot_state {
    KERF_BOT_AWAY,
    KERF_BOT_GREETING,
    KERF_BOT_PRESENT,
    KERF_BOT_LEAVING, /* it has said goodbye */
    KERF_BOT_DONE     /* hang up */
} kerf_bot_state;

/* Zero it, and set the first five. */
typedef struct kerf_bot {
    const kerf_swarm_def *def;
    kerf_tally *tally;
    uint64_t number;
    bool plays;
    kerf_route route;

    kerf_bot_state state;
    kerf_bytes out; /* for its owner to send */
    kerf_frames frames;
    kerf_snapshot_decoder decoder;
    uint64_t draws;
    char resume[KERF_MAX_NAME_BYTES + 1], character[KERF_MAX_NAME_BYTES + 1]; /* or empty */
    double speed, heading;
    double heard_time, ping_time, next_ping, next_move, leave_time;
    double next_arrival;  /* when it wants its next connection */
    double seeking_since; /* in a fleet, when it began to look for its room */
    bool seeking, interrupted;
} kerf_bot;

/* From 0 to 1, by its own seeded stream. */
double kerf_bot_draw(kerf_bot *bot);

/* For a new connection. */
void kerf_bot_greet(kerf_bot *bot, double now);
/* The arena is for scratch, and is reset. */
void kerf_bot_receive(kerf_bot *bot, const void *bytes, size_t size, double now, kerf_arena *arena);
/* Does what is due: it pings, moves, leaves, or gives up on a silent server. */
void kerf_bot_act(kerf_bot *bot, double now);
/* Says goodbye, if it is present. */
void kerf_bot_leave(kerf_bot *bot);
/* Its connection has ended for this cause. In a fleet, it looks for its room again. Otherwise, that counts against
 * the server, unless the bot was leaving. */
void kerf_bot_drop(kerf_bot *bot, const char *cause, double now);
/* The run is over: one that has not found its room again counts as lost. */
void kerf_bot_end(kerf_bot *bot);
/* Frees what its connection needed, and leaves it away. */
void kerf_bot_reset(kerf_bot *bot);

#endif
