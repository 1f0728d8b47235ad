/* What a swarm of bots has seen. */
#ifndef KERF_BOTS_TALLY_H
#define KERF_BOTS_TALLY_H

#include "base/bytes.h"
#include "kerf/types.h"

enum { KERF_PING_BUCKETS = 320 };

typedef struct kerf_tally {
    uint64_t joins, resumes, departures;
    uint64_t failed, lost; /* connections that got no welcome, and those that ended when the bot did not mean them to */
    uint64_t redirects, interruptions; /* in a fleet: the second are the moves and drops that a bot went on after */
    double longest_wait;               /* seconds from one of those to the next welcome */
    uint64_t errors, undecodable;
    uint64_t commands, snapshots, events, bytes;
    uint64_t decoded, entities;                    /* snapshots that were read to the end, and the poses in those */
    uint64_t pings[KERF_PING_BUCKETS], ping_count; /* each bucket reaches 5% further than the last */
    kerf_error first_trouble;
} kerf_tally;

void kerf_tally_ping(kerf_tally *tally, double milliseconds);
/* Adds a line of JSON. */
void kerf_tally_write(const kerf_tally *tally, uint64_t bots, double seconds, kerf_bytes *out);

#endif
