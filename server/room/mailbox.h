/* What is on its way to one client. A room may outlive a connection, so both hold a reference to this. */
#ifndef KERF_ROOM_MAILBOX_H
#define KERF_ROOM_MAILBOX_H

#include "base/bytes.h"
#include "kerf/world.h"
#include "wire/value.h"

#include <stdatomic.h>

/* With more than this unsent, a client misses the snapshots of a running room. */
#define KERF_LAGGING_BYTES ((size_t)1 << 20)
/* With more than this, it misses those of a paused room too, where one `step` makes many, and its requests wait. */
#define KERF_CLOGGED_BYTES ((size_t)8 << 20)

/* Whole framed messages, which any number of mailboxes share. One thread at a time may hold references. */
typedef struct kerf_packet {
    size_t references;
    kerf_bytes bytes;
} kerf_packet;

typedef KERF_ARRAY(kerf_packet *) kerf_packets;

/* All that a player may be told of: what lies within `radius` of the body with this name or, while there is none, of
 * `home`. A radius of 0 is no bound. */
typedef struct kerf_sight {
    double radius;
    char character[KERF_MAX_NAME_BYTES + 1];
    kerf_vec3 home;
} kerf_sight;

/* A room's turn may read `format` and `sight`, and take or give up references. The rest belongs to the I/O thread. */
typedef struct kerf_mailbox {
    atomic_size_t references;
    kerf_format format;
    kerf_sight sight;
    struct kerf_session *session; /* or NULL, once that has been freed */
    kerf_packets queue;
    size_t unsent;       /* the weight of the queue, and of packets taken from it but not yet sent */
    size_t unanswered;   /* requests that the room has */
    bool held;           /* whether one of them must be answered before the next is read */
    bool closed;         /* whether the client is gone */
    bool waits_for_disk; /* only while a room sorts through what it has withheld */
    uint64_t sent_bytes; /* that have not been counted yet */
    bool delivered,
        drained; /* whether the room has queued anything, and whether anything was sent, since the last sweep */
} kerf_mailbox;

typedef enum kerf_delivery_kind {
    KERF_DELIVER_NEWS,    /* snapshots and events */
    KERF_DELIVER_OUTCOME, /* any other reply */
    KERF_DELIVER_ANSWER   /* the reply that the mailbox is held for */
} kerf_delivery_kind;

typedef struct kerf_delivery {
    kerf_mailbox *to;
    kerf_packet *packet;
    kerf_delivery_kind kind;
    kerf_packet *unrecorded; /* of a reply that waits for the recording: what to send if that fails; else NULL */
    uint64_t needs, tick;    /* how much the recorder must have written, and the tick at which it was made */
} kerf_delivery;

typedef KERF_ARRAY(kerf_delivery) kerf_outbox;

kerf_packet *kerf_packet_create(void);
/* NULL is allowed. */
void kerf_packet_release(kerf_packet *packet);

kerf_mailbox *kerf_mailbox_create(void);
kerf_mailbox *kerf_mailbox_retain(kerf_mailbox *mailbox);
void kerf_mailbox_release(kerf_mailbox *mailbox);

/* The middle of a bounded sight, as the world stands. */
kerf_vec3 kerf_sight_center(const kerf_sight *sight, const kerf_world *world);

/* Queues a packet, and takes over the caller's reference. */
void kerf_mailbox_put(kerf_mailbox *mailbox, kerf_packet *packet);
/* Releases packets that were taken from the queue and have been sent, and empties their list. */
void kerf_mailbox_sent(kerf_mailbox *mailbox, kerf_packets *packets);

/* Takes references of its own. A turn fills an outbox, and the I/O thread then empties it into the mailboxes. */
void kerf_outbox_add(kerf_outbox *outbox, kerf_mailbox *to, kerf_packet *packet, kerf_delivery_kind kind);
/* Unless it is `written`, a delivery that has an `unrecorded` packet sends that. */
void kerf_delivery_complete(kerf_delivery delivery, bool written);

#endif
