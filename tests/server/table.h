/* A room and its clients around one table: the protocol with no socket, clock or thread. */
#ifndef KERF_TESTS_TABLE_H
#define KERF_TESTS_TABLE_H

#include "room/limits.h"
#include "room/receipts.h"
#include "room/session.h"
#include "support/staging.h"

enum { MAX_GUESTS = 8 };

typedef struct guest {
    kerf_session session;
    kerf_frames received;
    bool present;
} guest;

typedef struct table {
    kerf_stage stage;
    kerf_lobby lobby;
    kerf_room room;
    guest guests[MAX_GUESTS];
    bool disk_waits; /* whether the test does the writing itself */
} table;

static inline void table_open(table *t, const char *scene, bool paused) {
    *t = (table){0};
    open_stage(&t->stage, scene);
    t->lobby.settings = (kerf_lobby_settings){.def = kerf_service_def_default(), .admission.open = true};
    kerf_room_start(&t->room, &t->lobby, KERF_DEFAULT_ROOM, &t->stage.simulation, paused);
}

static inline void guest_leave(guest *g) {
    if (g->present) kerf_session_free(&g->session);
    kerf_frames_free(&g->received);
    g->present = false;
}

static inline void table_close(table *t) {
    for (int i = 0; i < MAX_GUESTS; i++) guest_leave(&t->guests[i]);
    kerf_lobby_free(&t->lobby);
    kerf_stage_free(&t->stage);
}

static inline void table_advance(table *t) {
    for (guest *g = t->guests; g < t->guests + MAX_GUESTS; g++) {
        while (g->present) {
            kerf_session_advance(&g->session);
            if (kerf_session_has_more(&g->session)) continue;
            if (!g->session.slow) break;
            kerf_session_do_slow_work(&g->session);
            kerf_session_finish_slow_work(&g->session);
        }
    }
}

static inline void room_write(kerf_room *room) {
    while (kerf_room_begin_writing(room) || room->withheld.count) {
        kerf_simulation_write(room->turn.simulation);
        kerf_room_end_writing(room);
    }
}

static inline void room_turn(table *t, kerf_room *room, bool tick_due) {
    kerf_room_begin_turn(room, tick_due);
    kerf_room_run_turn(room);
    kerf_room_retain(room);
    kerf_room_end_turn(room, t->lobby.now, t->lobby.now);
    if (!t->disk_waits) room_write(room);
    kerf_room_release(room);
    table_advance(t);
}

/* One of every room. */
static inline void table_turn(table *t, bool tick_due) {
    for (size_t i = t->lobby.rooms.count; i-- > 0;) room_turn(t, t->lobby.rooms.items[i], tick_due);
}

/* Does all that can be done before the next tick is due. */
static inline void table_settle(table *t) {
    table_advance(t);
    for (size_t i = 0; i < t->lobby.rooms.count;) {
        kerf_room *room = t->lobby.rooms.items[i++];
        if (!kerf_room_has_work(room)) continue;
        room_turn(t, room, false);
        i = 0;
    }
}

static inline void table_tick(table *t) {
    table_settle(t);
    table_turn(t, true);
    table_settle(t);
}

static inline guest *guest_arrive(table *t, kerf_format format) {
    guest *g = t->guests;
    while (g->present) g++;
    *g = (guest){.received = {.format = format, .max_bytes = SIZE_MAX}, .present = true};
    kerf_session_start(&g->session, &t->lobby);
    return g;
}

/* Sends JSON, with ' for ", in the guest's own format. */
static inline void guest_say(guest *g, const char *message) {
    kerf_value value;
    assert_ok(
        kerf_decode(KERF_FORMAT_JSON, scratch_json(message), strlen(message), SIZE_MAX, &scratch_arena, &value, NULL));
    kerf_bytes bytes = {0};
    kerf_writer writer = kerf_message_open(&bytes, g->received.format, value.members[0].value.text);
    for (uint32_t i = 1; i < value.count; i++)
        kerf_put_value(kerf_key(&writer, value.members[i].key), &value.members[i].value);
    kerf_message_close(&writer);
    kerf_session_receive(&g->session, bytes.items, bytes.count);
    kerf_array_free(bytes);
}

/* The next message, or NULL. Every one must decode. */
static inline const kerf_value *guest_hear(guest *g) {
    kerf_mailbox *mailbox = g->session.mailbox;
    for (size_t i = 0; i < mailbox->queue.count; i++)
        kerf_frames_feed(&g->received, mailbox->queue.items[i]->bytes.items, mailbox->queue.items[i]->bytes.count);
    kerf_mailbox_sent(mailbox, &mailbox->queue);
    kerf_frame frame;
    assert_ok(kerf_frames_next(&g->received, &frame, NULL));
    if (!frame.bytes) return NULL;
    kerf_value *message = KERF_ARENA_NEW(&scratch_arena, kerf_value, 1);
    assert_ok(kerf_decode(g->received.format, frame.bytes, frame.size, SIZE_MAX, &scratch_arena, message, NULL));
    return message;
}

/* The next message must hold this JSON, with ' for ". */
static inline const kerf_value *check_heard(guest *g, const char *part, const char *file, int line) {
    const kerf_value *message = guest_hear(g);
    check_contains(message ? kerf_value_to_json(message, &scratch_arena) : "nothing", scratch_json(part), file, line);
    return message;
}

#define assert_heard(g, part) check_heard((g), (part), __FILE__, __LINE__)

static inline guest *guest_join(table *t, kerf_format format) {
    guest *g = guest_arrive(t, format);
    guest_say(g, "{'type':'hello','protocol':1}");
    table_settle(t);
    assert_heard(g, "'type':'welcome'");
    return g;
}

#endif
