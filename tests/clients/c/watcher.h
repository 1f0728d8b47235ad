/* The C client's mirror, fed by a guest at a table: a whole subscription with no socket, clock or thread. */
#ifndef KERF_TESTS_WATCHER_H
#define KERF_TESTS_WATCHER_H

#include "c/feed.h"
#include "server/table.h"
#include "support/closeness.h"

typedef struct watcher {
    guest *guest;
    kerf_feed feed;
    kerf_arena arena;
    size_t snapshots, full_snapshots, shapes, pieces, events, bytes;
} watcher;

static inline void watcher_say(watcher *w, table *t, const char *message) {
    guest_say(w->guest, message);
    table_settle(t);
}

/* On a new connection, with whatever picture it had. `fields` are those of `subscribe`. */
static inline void watcher_join(watcher *w, table *t, const char *fields) {
    if (w->guest) guest_leave(w->guest);
    w->guest = guest_join(t, KERF_FORMAT_MSGPACK);
    w->feed.max_bytes = (size_t)1 << 30;
    kerf_mirror_restart(&w->feed.mirror);
    watcher_say(w, t, scratch_text("{'type':'subscribe',%s}", fields));
}

static inline void watcher_take(watcher *w, kerf_frame frame) {
    kerf_value message;
    kerf_arena_reset(&w->arena);
    assert_ok(kerf_decode(KERF_FORMAT_MSGPACK, frame.bytes, frame.size, SIZE_MAX, &w->arena, &message, NULL));
    const char *type = kerf_value_get(&message, "type")->text;
    kerf_message_reader in = {.arena = &w->arena};
    kerf_feed_message(&w->feed, &in, type, &message);
    if (in.fault || strcmp(type, "error") == 0) fail_msg("%s", kerf_value_to_json(&message, &w->arena));
    bool snapshot = strcmp(type, "snapshot") == 0, event = strcmp(type, "event") == 0;
    w->snapshots += snapshot;
    w->full_snapshots += snapshot && kerf_value_get(&message, "full")->truth;
    w->shapes += strcmp(type, "shape") == 0;
    w->pieces += kerf_value_get(&message, "parent") != NULL;
    w->events += event;
    w->bytes += event ? 0 : 4 + frame.size;
}

/* Returns whether a snapshot came. */
static inline bool watcher_read(watcher *w) {
    kerf_mailbox *mailbox = w->guest->session.mailbox;
    kerf_frames *frames = &w->guest->received;
    for (size_t i = 0; i < mailbox->queue.count; i++)
        kerf_frames_feed(frames, mailbox->queue.items[i]->bytes.items, mailbox->queue.items[i]->bytes.count);
    kerf_mailbox_sent(mailbox, &mailbox->queue);
    size_t before = w->snapshots;
    for (kerf_frame frame; kerf_frames_next(frames, &frame, NULL) == KERF_OK && frame.bytes;) watcher_take(w, frame);
    return w->snapshots > before;
}

static inline const kerf_client_body *watched(const watcher *w, kerf_id id) {
    const kerf_mirrored *entity = kerf_mirror_find(&w->feed.mirror, KERF_ENTITY_BODY, (kerf_client_target){.id = id});
    return entity ? &entity->profile.body : NULL;
}

static inline void watcher_free(watcher *w) {
    kerf_feed_free(&w->feed);
    assert_int_equal(w->feed.mirror.stock.size, 0);
    kerf_arena_free(&w->arena);
}

#endif
