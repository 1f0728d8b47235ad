#include "room/audience.h"

#include "messages/event.h"
#include "messages/snapshot.h"

typedef struct encoded {
    kerf_viewpoint viewpoint;
    kerf_packet *packet;
} encoded;

/* The snapshots of one state. */
typedef struct showing {
    kerf_audience *audience;
    const kerf_world *world;
    kerf_outbox *outbox;
    KERF_ARRAY(encoded) made;
} showing;

void kerf_audience_review(kerf_audience *audience, size_t lagging_bytes) {
    size_t kept = 0;
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        kerf_subscriber subscriber = audience->subscribers.items[i];
        subscriber.lagging = subscriber.mailbox->unsent > lagging_bytes;
        if (subscriber.mailbox->closed)
            kerf_mailbox_release(subscriber.mailbox);
        else
            audience->subscribers.items[kept++] = subscriber;
    }
    audience->subscribers.count = kept;
    if (!kept) kerf_catalog_free(&audience->catalog);
}

bool kerf_audience_has_recovered(const kerf_audience *audience, size_t lagging_bytes) {
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        const kerf_subscriber *subscriber = &audience->subscribers.items[i];
        if (subscriber->lost && subscriber->mailbox->unsent <= lagging_bytes) return true;
    }
    return false;
}

void kerf_audience_free(kerf_audience *audience) {
    for (size_t i = 0; i < audience->subscribers.count; i++)
        kerf_mailbox_release(audience->subscribers.items[i].mailbox);
    kerf_array_free(audience->subscribers);
    kerf_catalog_free(&audience->catalog);
}

static kerf_packet *snapshot_for(showing *show, kerf_viewpoint viewpoint) {
    for (size_t i = 0; i < show->made.count; i++) {
        kerf_viewpoint other = show->made.items[i].viewpoint;
        if (other.format == viewpoint.format && other.since == viewpoint.since && other.full == viewpoint.full)
            return show->made.items[i].packet;
    }
    if (!show->made.count) kerf_catalog_update(&show->audience->catalog, show->world);
    kerf_packet *packet = kerf_packet_create();
    kerf_write_snapshot(&packet->bytes, viewpoint, &show->audience->catalog, show->world);
    kerf_array_push(show->made, (encoded){viewpoint, packet});
    return packet;
}

static void send_snapshot(showing *show, kerf_subscriber *subscriber) {
    kerf_viewpoint viewpoint = {subscriber->mailbox->format, subscriber->since, subscriber->lost};
    kerf_outbox_add(show->outbox, subscriber->mailbox, snapshot_for(show, viewpoint), KERF_DELIVER_SNAPSHOT);
    subscriber->since = kerf_world_tick(show->world) + 1;
    subscriber->lost = false;
}

/* A lost subscriber needs no list of removals, so it can't make that list grow. */
static void end_showing(showing *show) {
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; i < show->audience->subscribers.count; i++) {
        const kerf_subscriber *subscriber = &show->audience->subscribers.items[i];
        if (!subscriber->lost && subscriber->since < oldest) oldest = subscriber->since;
    }
    kerf_catalog_trim(&show->audience->catalog, oldest);
    for (size_t i = 0; i < show->made.count; i++) kerf_packet_release(show->made.items[i].packet);
    kerf_array_free(show->made);
}

static kerf_subscriber *find_or_add(kerf_audience *audience, kerf_mailbox *mailbox) {
    for (size_t i = 0; i < audience->subscribers.count; i++)
        if (audience->subscribers.items[i].mailbox == mailbox) return &audience->subscribers.items[i];
    kerf_subscriber *subscriber = kerf_array_add(audience->subscribers);
    *subscriber = (kerf_subscriber){.mailbox = kerf_mailbox_retain(mailbox)};
    return subscriber;
}

void kerf_audience_join(kerf_audience *audience, kerf_mailbox *mailbox, uint64_t interval, const kerf_world *world,
                        kerf_outbox *outbox) {
    showing show = {.audience = audience, .world = world, .outbox = outbox};
    kerf_subscriber *subscriber = find_or_add(audience, mailbox);
    subscriber->interval = interval;
    subscriber->lost = true;
    send_snapshot(&show, subscriber);
    end_showing(&show);
}

static void send_events(const kerf_audience *audience, const kerf_world *world, kerf_outbox *outbox) {
    kerf_packet *packets[KERF_FORMAT_COUNT] = {0};
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        kerf_mailbox *mailbox = audience->subscribers.items[i].mailbox;
        if (!packets[mailbox->format]) {
            packets[mailbox->format] = kerf_packet_create();
            kerf_write_events(&packets[mailbox->format]->bytes, mailbox->format, world);
        }
        kerf_outbox_add(outbox, mailbox, packets[mailbox->format], KERF_DELIVER_EVENTS);
    }
    for (int format = 0; format < KERF_FORMAT_COUNT; format++) kerf_packet_release(packets[format]);
}

void kerf_audience_show_step(kerf_audience *audience, const kerf_world *world, kerf_outbox *outbox) {
    if (kerf_event_count(world)) send_events(audience, world, outbox);
    showing show = {.audience = audience, .world = world, .outbox = outbox};
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        kerf_subscriber *subscriber = &audience->subscribers.items[i];
        if (kerf_world_tick(world) % subscriber->interval) continue;
        if (subscriber->lagging)
            subscriber->lost = true;
        else
            send_snapshot(&show, subscriber);
    }
    end_showing(&show);
}

void kerf_audience_catch_up(kerf_audience *audience, const kerf_world *world, kerf_outbox *outbox) {
    showing show = {.audience = audience, .world = world, .outbox = outbox};
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        kerf_subscriber *subscriber = &audience->subscribers.items[i];
        if (subscriber->lost && !subscriber->lagging) send_snapshot(&show, subscriber);
    }
    end_showing(&show);
}
