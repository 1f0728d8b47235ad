/* A room's subscribers, and the snapshots and events that each is owed. What several are owed is encoded once. */
#ifndef KERF_ROOM_AUDIENCE_H
#define KERF_ROOM_AUDIENCE_H

#include "messages/catalog.h"
#include "room/mailbox.h"

typedef struct kerf_subscriber {
    kerf_mailbox *mailbox;
    uint64_t interval; /* ticks between snapshots */
    uint64_t since;    /* the tick after its last snapshot, or 0 */
    bool lagging;      /* whether it has too much unsent to be given another */
    bool lost;         /* whether its next snapshot must be a full one */
} kerf_subscriber;

/* A zeroed one is empty. */
typedef struct kerf_audience {
    KERF_ARRAY(kerf_subscriber) subscribers;
    kerf_catalog catalog;
} kerf_audience;

/* ---- On the I/O thread, between turns ---- */

/* Drops the subscribers that are gone, and notes which have more than `lagging_bytes` unsent. */
void kerf_audience_review(kerf_audience *audience, size_t lagging_bytes);
/* Whether one that missed a snapshot could now take one. */
bool kerf_audience_has_recovered(const kerf_audience *audience, size_t lagging_bytes);
void kerf_audience_free(kerf_audience *audience);

/* ---- In a turn ---- */

/* Adds or changes a subscription, and sends its full snapshot. */
void kerf_audience_join(kerf_audience *audience, kerf_mailbox *mailbox, uint64_t interval, const kerf_world *world,
                        kerf_outbox *outbox);
/* Sends the events of the step just taken, and the snapshots that are due. */
void kerf_audience_show_step(kerf_audience *audience, const kerf_world *world, kerf_outbox *outbox);
/* Sends a full snapshot to those that have recovered, for a room that will take no further step by itself. */
void kerf_audience_catch_up(kerf_audience *audience, const kerf_world *world, kerf_outbox *outbox);

#endif
