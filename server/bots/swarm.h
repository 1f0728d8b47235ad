/* Many clients from one process, to load a server. */
#ifndef KERF_BOTS_SWARM_H
#define KERF_BOTS_SWARM_H

#include "admission/secret.h"
#include "bots/tally.h"

#define KERF_MAX_BOTS 100000

typedef struct kerf_swarm_def {
    const char *host, *room, *encoding;
    const char *token;         /* for all of them, or NULL */
    const kerf_secret *secret; /* if it is not empty, each bot gets a token of its own */
    uint64_t port, watchers, players, seconds, rate;
    uint64_t decoders; /* how many unpack their snapshots' data; the others read only the messages around it */
    uint64_t radius;   /* metres of each one's interest; 0 for all */
    uint64_t stay;     /* mean seconds before one leaves and comes again; 0 for never */
} kerf_swarm_def;

/* Runs for its time, or until SIGINT or SIGTERM. Fails if the first bot to hear back is not admitted. */
kerf_status kerf_swarm_run(const kerf_swarm_def *def, kerf_tally *tally, double *seconds, kerf_error *error);

#endif
