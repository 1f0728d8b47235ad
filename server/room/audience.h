/* A room's subscribers, and the snapshots and events that each is owed. What several are owed is encoded once. */
#ifndef KERF_ROOM_AUDIENCE_H
#define KERF_ROOM_AUDIENCE_H

#include "room/mailbox.h"
#include "track/subject.h"

/* A client that lags still gets this many bytes of events. The rest are only counted. */
#define KERF_LATE_EVENT_BYTES ((size_t)1 << 20)
/* Steps for which shapes may keep a full snapshot waiting, in case they are made as fast as they are packed. */
#define KERF_MAX_PACKING_STEPS 300

typedef struct kerf_subscriber {
    kerf_mailbox *mailbox;
    kerf_interest interest;
    kerf_id own; /* the body that its sight or its interest follows, or 0 */
    kerf_viewer viewer;
    bool lagging;   /* whether it has too much unsent to be given another snapshot */
    bool refocused; /* whether its interest has changed since its last snapshot, or it is owed one out of turn */
    size_t late_event_bytes;
    uint64_t waited; /* steps for which it has been kept from its full snapshot, since it caught up */
} kerf_subscriber;

/* A zeroed one is empty. With subscribers, it must not move. */
typedef struct kerf_audience {
    KERF_ARRAY(kerf_subscriber) subscribers;
    kerf_catalog catalog;
    kerf_roll_call roll;
    kerf_plan plan;
    bool paused; /* this and the next are as its subscribers were last told */
    double speed;

    /* Packing many shapes would hold up a tick, so it is done in short turns between the ticks. */
    bool behind;          /* whether the last turn left some of that undone */
    bool helped;          /* whether there has been such a turn since the last step */
    bool join_waits;      /* whether a join has been put off in this turn */
    uint32_t join_waited; /* steps for which the joins that wait have been stuck */
} kerf_audience;

/* ---- On the I/O thread, between turns ---- */

/* Drops the subscribers that are gone, and notes which have more than `lagging_bytes` unsent. */
void kerf_audience_review(kerf_audience *audience, size_t lagging_bytes);
/* Whether one that missed a snapshot could now take one. */
bool kerf_audience_has_recovered(const kerf_audience *audience, size_t lagging_bytes);
void kerf_audience_free(kerf_audience *audience);

/* ---- In a turn ---- */

/* The ticks between its snapshots. */
uint64_t kerf_subscription_interval(const kerf_subscription *subscription, uint32_t tick_rate);
/* Each turn calls these two, before and after all else. The second packs shapes for the subscribers that wait. */
void kerf_audience_begin_turn(kerf_audience *audience, bool stepping);
void kerf_audience_end_turn(kerf_audience *audience, kerf_subject subject);
/* Works towards a join, as far as this turn allows. Returns whether it may follow now; if not, ask in the next turn. */
bool kerf_audience_prepare_join(kerf_audience *audience, kerf_mailbox *mailbox, const kerf_subscription *subscription,
                                kerf_subject subject);
/* Adds or changes a subscription, and sends its full snapshot. Its interest is kept within the mailbox's sight. */
void kerf_audience_join(kerf_audience *audience, kerf_mailbox *mailbox, const kerf_subscription *subscription,
                        kerf_subject subject, kerf_outbox *outbox);
/* Changes an interest from the next snapshot on; NULL is everywhere. False if the client has not subscribed. */
bool kerf_audience_set_interest(kerf_audience *audience, const kerf_mailbox *mailbox, const kerf_interest *interest);
/* Sends a `heartbeat` if the room's clock has stopped, started or changed its speed since the last call. */
void kerf_audience_note_clock(kerf_audience *audience, bool paused, double speed, uint64_t tick, kerf_outbox *outbox);
/* Sends the events of the step just taken, and the snapshots that are due. */
void kerf_audience_show_step(kerf_audience *audience, kerf_subject subject, kerf_outbox *outbox);
/* For a room that will take no further step by itself: sends a snapshot to those that have recovered, or have changed
 * their interest. */
void kerf_audience_catch_up(kerf_audience *audience, kerf_subject subject, kerf_outbox *outbox);
/* For a recording that has ended: sends a snapshot to those whose last is of another tick. */
void kerf_audience_show_halt(kerf_audience *audience, kerf_subject subject, kerf_outbox *outbox);
/* After a seek: sends each a full snapshot, as soon as it can take one. */
void kerf_audience_jump(kerf_audience *audience, kerf_subject subject, kerf_outbox *outbox);

#endif
