#include "room/receipts.h"

#include "base/error.h"
#include "room/lobby.h"

static kerf_recorder_state look(const kerf_room *room) {
    kerf_recorder *recorder = room->turn.simulation->recorder;
    return recorder ? kerf_recorder_look(recorder, NULL) : (kerf_recorder_state){0};
}

static void deliver(kerf_delivery delivery, bool written) {
    if (delivery.to->session) kerf_lobby_stir_session(delivery.to->session);
    kerf_delivery_complete(delivery, written);
}

/* A client gets everything in the order of an unrecorded room, so what follows a reply waits with it. But once the
 * disk is a tick behind a running room, the rest goes ahead: a slow disk delays replies, and never the game. */
static void release(kerf_room *room) {
    kerf_outbox *withheld = &room->withheld;
    if (!withheld->count) return;
    kerf_recorder_state state = look(room);
    size_t kept = 0;
    bool overtaking = false;
    for (size_t i = 0; i < withheld->count; i++) {
        kerf_delivery delivery = withheld->items[i];
        bool written = !delivery.unrecorded || delivery.needs <= state.written;
        bool waits = !written && !state.failed;
        if (waits && !kept) overtaking = !room->paused && delivery.tick < room->tick;
        if (waits) delivery.to->waits_for_disk = !overtaking;
        if (waits || delivery.to->waits_for_disk)
            withheld->items[kept++] = delivery;
        else
            deliver(delivery, written);
    }
    withheld->count = kept;
    for (size_t i = 0; i < kept; i++) withheld->items[i].to->waits_for_disk = false;
}

void kerf_room_deliver(kerf_room *room) {
    kerf_outbox *outbox = &room->turn.outbox;
    for (size_t i = 0; i < outbox->count; i++) {
        kerf_delivery delivery = outbox->items[i];
        delivery.needs = room->turn.committed;
        delivery.tick = room->tick;
        kerf_array_push(room->withheld, delivery);
    }
    outbox->count = 0;
    release(room);
}

bool kerf_room_awaits_disk(const kerf_room *room) { return room->withheld.count || look(room).crowded; }

bool kerf_room_begin_writing(kerf_room *room) {
    if (room->writing || !look(room).has_work) return false;
    room->writing_since = room->lobby->now;
    return room->writing = true;
}

void kerf_room_end_writing(kerf_room *room) {
    room->writing = false;
    release(room);
    kerf_lobby_stir_room(room);
}

void kerf_room_watch_writing(kerf_room *room) {
    if (!room->writing || room->lobby->now - room->writing_since <= KERF_MAX_WRITING_SECONDS * KERF_SECOND) return;
    kerf_error failure;
    kerf_error_set(&failure, KERF_TIMED_OUT, "", "the disk is too slow: a write has taken over %d s",
                   KERF_MAX_WRITING_SECONDS);
    kerf_recorder_fail(room->turn.simulation->recorder, &failure);
    kerf_simulation_check_recording(room->turn.simulation);
    release(room);
    kerf_lobby_stir_room(room);
}
