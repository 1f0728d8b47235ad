#include "room/audience.h"

#include "messages/reply.h"

/* The work that a turn may put into shapes and joins that can wait, in packed triangles: about 2 ms for a turn between
 * ticks, and a quarter of that beside a step. */
enum { AMPLE_ALLOWANCE = 4096, SCANT_ALLOWANCE = 1024, WORK_OF_LISTING = 4, WORK_OF_DESCRIBING = 2 };

/* The packets of one state, by the digest of what is in them. */
typedef struct showing {
    kerf_audience *audience;
    kerf_subject subject;
    kerf_outbox *outbox;
    bool running; /* whether more steps follow by themselves */
    bool counted; /* whether the roll call has been taken */
    kerf_lookup packets;
} showing;

static void dismiss(kerf_audience *audience, kerf_subscriber *subscriber) {
    kerf_viewer_free(&subscriber->viewer, &audience->catalog);
    kerf_mailbox_release(subscriber->mailbox);
}

void kerf_audience_free(kerf_audience *audience) {
    for (size_t i = 0; i < audience->subscribers.count; i++) dismiss(audience, &audience->subscribers.items[i]);
    kerf_array_free(audience->subscribers);
    kerf_catalog_free(&audience->catalog);
    kerf_roll_call_free(&audience->roll);
    kerf_plan_free(&audience->plan);
}

void kerf_audience_review(kerf_audience *audience, size_t lagging_bytes) {
    size_t kept = 0, count = audience->subscribers.count;
    for (size_t i = 0; i < count; i++) {
        kerf_subscriber *subscriber = &audience->subscribers.items[i];
        subscriber->lagging = subscriber->mailbox->unsent > lagging_bytes;
        if (!subscriber->lagging) subscriber->late_event_bytes = 0;
        if (subscriber->mailbox->closed)
            dismiss(audience, subscriber);
        else if (kept++ != i)
            audience->subscribers.items[kept - 1] = *subscriber;
    }
    audience->subscribers.count = kept;
    if (count && !kept) kerf_audience_free(audience);
}

bool kerf_audience_has_recovered(const kerf_audience *audience, size_t lagging_bytes) {
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        const kerf_subscriber *subscriber = &audience->subscribers.items[i];
        if (subscriber->viewer.lost && subscriber->mailbox->unsent <= lagging_bytes) return true;
    }
    return false;
}

/* ---- Packets ---- */

/* An empty one, if none has this digest yet. */
static kerf_packet *packet_for(showing *show, kerf_digest digest) {
    kerf_packet *packet = kerf_lookup_find(&show->packets, digest);
    if (packet) return packet;
    packet = kerf_packet_create();
    kerf_lookup_add(&show->packets, digest, packet);
    return packet;
}

/* A lost subscriber needs no journal, so it can't make that grow. */
static void end_showing(showing *show) {
    kerf_audience *audience = show->audience;
    for (size_t i = 0; i < show->packets.capacity; i++) kerf_packet_release(show->packets.slots[i].value);
    kerf_lookup_free(&show->packets);
    if (!show->counted) return;
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        const kerf_viewer *viewer = &audience->subscribers.items[i].viewer;
        if (!viewer->lost && viewer->serial < oldest) oldest = viewer->serial;
    }
    kerf_catalog_rest(&audience->catalog, oldest);
}

/* ---- Snapshots ---- */

static void focus(kerf_subscriber *subscriber, kerf_subject subject) {
    const kerf_sight *sight = &subscriber->mailbox->sight;
    kerf_interest *wanted = &subscriber->interest, bound = {.radius = sight->radius};
    kerf_vec3 place;
    if (sight->radius > 0) bound.center = kerf_sight_center(sight, subject.world);
    /* What a player saw around a body past its sight would give that body's place away. */
    if (wanted->follow && kerf_subject_place(subject, wanted->follow, &place) &&
        (sight->radius == 0 || vec3_distance(place, bound.center) <= sight->radius))
        wanted->center = place;
    subscriber->own = sight->character[0] ? kerf_body_find(subject.world, sight->character) : wanted->follow;
    subscriber->viewer.region = kerf_region_of(*wanted, bound);
}

static void call_roll(showing *show) {
    if (!show->counted) kerf_subject_feed(show->subject, &show->audience->roll, &show->audience->catalog);
    show->counted = true;
}

/* Whether one that has missed snapshots must miss another, since the shapes that it lacks are still being packed. */
static bool must_wait(showing *show, kerf_subscriber *subscriber) {
    kerf_viewer *viewer = &subscriber->viewer;
    size_t entities;
    bool waits = show->running && viewer->lost && viewer->taste.encoding == KERF_ENCODING_PACKED &&
                 subscriber->waited + viewer->taste.interval <= KERF_MAX_PACKING_STEPS &&
                 !kerf_viewer_prepare(viewer, &show->audience->catalog, &entities);
    subscriber->waited = waits ? subscriber->waited + viewer->taste.interval : 0;
    viewer->owed |= waits;
    return waits;
}

static void send_snapshot(showing *show, kerf_subscriber *subscriber) {
    kerf_audience *audience = show->audience;
    call_roll(show);
    focus(subscriber, show->subject);
    if (must_wait(show, subscriber)) return;
    subscriber->viewer.patient = show->running && subscriber->viewer.budget == 0;
    kerf_viewer_plan(&subscriber->viewer, &audience->catalog, &audience->plan);
    subscriber->refocused = subscriber->viewer.owed;
    kerf_packet *packet = packet_for(show, kerf_plan_digest(&audience->plan));
    if (!packet->bytes.count) kerf_write_snapshot(&packet->bytes, &audience->plan, &audience->catalog);
    kerf_viewer_pay(&subscriber->viewer, packet->bytes.count);
    kerf_outbox_add(show->outbox, subscriber->mailbox, packet, KERF_DELIVER_NEWS);
}

static kerf_subscriber *find(const kerf_audience *audience, const kerf_mailbox *mailbox) {
    for (size_t i = 0; i < audience->subscribers.count; i++)
        if (audience->subscribers.items[i].mailbox == mailbox) return &audience->subscribers.items[i];
    return NULL;
}

uint64_t kerf_subscription_interval(const kerf_subscription *subscription, uint32_t tick_rate) {
    return (uint64_t)real_max(1, round(tick_rate / subscription->rate));
}

bool kerf_audience_set_interest(kerf_audience *audience, const kerf_mailbox *mailbox, const kerf_interest *interest) {
    kerf_subscriber *subscriber = find(audience, mailbox);
    if (!subscriber) return false;
    subscriber->interest = interest ? *interest : (kerf_interest){0};
    subscriber->refocused = true;
    return true;
}

/* ---- Work that can wait ---- */

static bool is_owed(const kerf_subscriber *subscriber) { return subscriber->viewer.owed && !subscriber->lagging; }

/* A step takes the work on when there was no time for it since the last one. It also finishes it, with the shapes that
 * have come meanwhile. */
void kerf_audience_begin_turn(kerf_audience *audience, bool stepping) {
    bool owes = false;
    for (size_t i = 0; i < audience->subscribers.count; i++) owes |= is_owed(&audience->subscribers.items[i]);
    bool ample = !stepping || (audience->behind ? !audience->helped : owes);
    audience->helped = !stepping;
    audience->catalog.assets.allowance = ample ? AMPLE_ALLOWANCE : SCANT_ALLOWANCE;
    audience->catalog.assets.hoards &= audience->join_waits;
    audience->join_waited = audience->join_waits ? audience->join_waited + stepping : 0;
    audience->join_waits = false;
}

void kerf_audience_end_turn(kerf_audience *audience, kerf_subject subject) {
    showing show = {.audience = audience, .subject = subject};
    size_t entities;
    audience->behind = audience->join_waits;
    for (size_t i = 0; i < audience->subscribers.count && !audience->behind && !audience->paused; i++) {
        const kerf_subscriber *subscriber = &audience->subscribers.items[i];
        if (!is_owed(subscriber)) continue;
        show.counted = true;
        audience->behind = !kerf_viewer_prepare(&subscriber->viewer, &audience->catalog, &entities);
    }
    end_showing(&show);
}

/* What is more than any turn allows gets most of an ample one. */
static bool spend(kerf_audience *audience, size_t work) {
    int64_t *left = &audience->catalog.assets.allowance;
    if ((int64_t)work > *left && *left < AMPLE_ALLOWANCE / 2) return false;
    *left -= (int64_t)work;
    return true;
}

static bool prepare_join(showing *show, kerf_mailbox *mailbox, const kerf_subscription *subscription) {
    kerf_audience *audience = show->audience;
    kerf_catalog *catalog = &audience->catalog;
    bool empty = !catalog->entities.count;
    if (empty && !spend(audience, WORK_OF_LISTING * kerf_body_count(show->subject.world))) return false;
    if (empty || catalog->now.tick != kerf_subject_tick(show->subject)) call_roll(show);
    show->counted = true;
    const kerf_subscriber *known = find(audience, mailbox);
    kerf_subscriber trial = known ? *known : (kerf_subscriber){.mailbox = mailbox};
    trial.interest = subscription->interest ? *subscription->interest : (kerf_interest){0};
    trial.viewer.taste = (kerf_taste){.format = mailbox->format, .encoding = subscription->encoding};
    focus(&trial, show->subject);
    catalog->assets.hoards |= subscription->encoding == KERF_ENCODING_PLAIN;
    size_t entities;
    return kerf_viewer_prepare(&trial.viewer, catalog, &entities) && spend(audience, WORK_OF_DESCRIBING * entities);
}

/* They are let in in their order. */
bool kerf_audience_prepare_join(kerf_audience *audience, kerf_mailbox *mailbox, const kerf_subscription *subscription,
                                kerf_subject subject) {
    if (audience->paused || subject.track) return true;
    if (audience->join_waits) return false;
    showing show = {.audience = audience, .subject = subject};
    bool overdue = audience->join_waited >= KERF_MAX_PACKING_STEPS;
    bool ready = overdue || prepare_join(&show, mailbox, subscription);
    end_showing(&show);
    audience->join_waits = !ready;
    /* Those behind one that was overdue have waited as long, so each step lets in one more. */
    if (overdue)
        audience->join_waited = KERF_MAX_PACKING_STEPS - 1;
    else if (ready && audience->join_waited < KERF_MAX_PACKING_STEPS - 1)
        audience->join_waited = 0;
    return ready;
}

/* ---- Joining, and snapshots out of turn ---- */

void kerf_audience_join(kerf_audience *audience, kerf_mailbox *mailbox, const kerf_subscription *subscription,
                        kerf_subject subject, kerf_outbox *outbox) {
    kerf_subscriber *subscriber = find(audience, mailbox);
    if (!subscriber) {
        subscriber = kerf_array_add(audience->subscribers);
        *subscriber = (kerf_subscriber){.mailbox = kerf_mailbox_retain(mailbox)};
    }
    uint64_t interval = kerf_subscription_interval(subscription, kerf_subject_tick_rate(subject));
    kerf_viewer_tune(&subscriber->viewer, &audience->catalog,
                     (kerf_taste){mailbox->format, subscription->encoding, interval});
    subscriber->viewer.budget = subscription->budget;
    kerf_audience_set_interest(audience, mailbox, subscription->interest);
    showing show = {.audience = audience, .subject = subject, .outbox = outbox};
    send_snapshot(&show, subscriber);
    end_showing(&show);
}

void kerf_audience_catch_up(kerf_audience *audience, kerf_subject subject, kerf_outbox *outbox) {
    showing show = {.audience = audience, .subject = subject, .outbox = outbox};
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        kerf_subscriber *subscriber = &audience->subscribers.items[i];
        if (subscriber->refocused && subscriber->lagging) subscriber->viewer.lost = true;
        if ((subscriber->viewer.lost || subscriber->refocused) && !subscriber->lagging)
            send_snapshot(&show, subscriber);
    }
    end_showing(&show);
}

void kerf_audience_show_halt(kerf_audience *audience, kerf_subject subject, kerf_outbox *outbox) {
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        kerf_subscriber *subscriber = &audience->subscribers.items[i];
        subscriber->refocused |= subscriber->viewer.tick != kerf_subject_tick(subject);
    }
    kerf_audience_catch_up(audience, subject, outbox);
}

void kerf_audience_jump(kerf_audience *audience, kerf_subject subject, kerf_outbox *outbox) {
    for (size_t i = 0; i < audience->subscribers.count; i++)
        audience->subscribers.items[i].viewer.jumped = audience->subscribers.items[i].refocused = true;
    kerf_audience_catch_up(audience, subject, outbox);
}

void kerf_audience_note_clock(kerf_audience *audience, bool paused, double speed, uint64_t tick, kerf_outbox *outbox) {
    if (paused == audience->paused && speed == audience->speed) return;
    audience->speed = speed;
    audience->paused = paused;
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        kerf_subscriber *subscriber = &audience->subscribers.items[i];
        kerf_packet *packet = kerf_packet_create();
        kerf_write_reply(&packet->bytes, subscriber->mailbox->format, NULL, &kerf_heartbeat_schema,
                         &(kerf_heartbeat){.tick = tick, .paused = paused, .pace = 1, .speed = speed});
        kerf_outbox_add(outbox, subscriber->mailbox, packet, KERF_DELIVER_NEWS);
        kerf_packet_release(packet);
    }
}

/* ---- Events ---- */

typedef struct bulletin {
    size_t count;
    kerf_notice *notices;                /* made when the first subscriber with a region needs them */
    kerf_bytes texts[KERF_FORMAT_COUNT]; /* all the events, in each format that is needed */
    size_t *ends[KERF_FORMAT_COUNT];
    kerf_bytes heard; /* by one subscriber: its format, and unless it hears all, a byte for each event */
} bulletin;

static size_t choose_events(bulletin *news, kerf_subscriber *subscriber, kerf_subject subject) {
    news->heard.count = 0;
    kerf_write_u8(&news->heard, (uint8_t)subscriber->mailbox->format);
    if (subscriber->interest.radius == 0 && subscriber->mailbox->sight.radius == 0) return news->count;
    if (!news->notices) {
        news->notices = KERF_NEW(kerf_notice, news->count);
        for (size_t i = 0; i < news->count; i++) news->notices[i] = kerf_subject_notice(subject, i);
    }
    focus(subscriber, subject);
    size_t count = 0;
    for (size_t i = 0; i < news->count; i++) {
        bool hears = kerf_viewer_hears(&subscriber->viewer, subscriber->own, &news->notices[i]);
        kerf_array_push(news->heard, hears);
        count += hears;
    }
    return count;
}

static void write_heard(bulletin *news, kerf_format format, kerf_subject subject, kerf_bytes *out) {
    kerf_bytes *text = &news->texts[format];
    if (!news->ends[format]) {
        news->ends[format] = KERF_NEW(size_t, news->count);
        for (size_t i = 0; i < news->count; i++) {
            kerf_subject_write_event(subject, i, text, format);
            news->ends[format][i] = text->count;
        }
    }
    for (size_t i = 0, start = 0; i < news->count; start = news->ends[format][i++])
        if (news->heard.count == 1 || news->heard.items[i + 1])
            kerf_write_bytes(out, text->items + start, news->ends[format][i] - start);
}

static void send_events(showing *show) {
    bulletin news = {.count = kerf_subject_event_count(show->subject)};
    for (size_t i = 0; i < show->audience->subscribers.count; i++) {
        kerf_subscriber *subscriber = &show->audience->subscribers.items[i];
        size_t count = choose_events(&news, subscriber, show->subject);
        if (!count) continue;
        if (subscriber->late_event_bytes > KERF_LATE_EVENT_BYTES) {
            subscriber->viewer.missed_events += count;
            subscriber->viewer.lost = true;
            continue;
        }
        kerf_packet *packet = packet_for(show, kerf_digest_of(news.heard.items, news.heard.count));
        if (!packet->bytes.count) write_heard(&news, subscriber->mailbox->format, show->subject, &packet->bytes);
        if (subscriber->lagging) subscriber->late_event_bytes += packet->bytes.count;
        kerf_outbox_add(show->outbox, subscriber->mailbox, packet, KERF_DELIVER_NEWS);
    }
    for (int format = 0; format < KERF_FORMAT_COUNT; format++) {
        kerf_array_free(news.texts[format]);
        free(news.ends[format]);
    }
    kerf_array_free(news.heard);
    free(news.notices);
}

void kerf_audience_show_step(kerf_audience *audience, kerf_subject subject, kerf_outbox *outbox) {
    showing show = {.audience = audience, .subject = subject, .outbox = outbox, .running = !audience->paused};
    if (kerf_subject_event_count(subject)) send_events(&show);
    end_showing(&show);
    for (size_t i = 0; i < audience->subscribers.count; i++) {
        kerf_subscriber *subscriber = &audience->subscribers.items[i];
        if (kerf_subject_tick(subject) % subscriber->viewer.taste.interval) continue;
        if (subscriber->lagging)
            subscriber->viewer.lost = true;
        else
            send_snapshot(&show, subscriber);
    }
    if (!show.counted && show.running && subject.world)
        show.counted = kerf_roll_call_foresee(&audience->roll, subject.world, &audience->catalog);
    end_showing(&show);
}
