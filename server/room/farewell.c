#include "room/farewell.h"

#include "room/attendance.h"
#include "room/receipts.h"
#include "simulation/crate.h"

void kerf_room_hold(kerf_room *room, bool held) {
    room->held = held;
    room->pacing = false;
    kerf_lobby_stir_room(room);
    for (size_t i = 0; i < room->seats.count; i++)
        if (room->seats.items[i]->session) kerf_lobby_stir_session(room->seats.items[i]->session);
}

bool kerf_room_is_quiet(const kerf_room *room, bool wholly) {
    if (room->in_turn || room->successor || kerf_lobby_is_reserved(room->lobby, room->name)) return false;
    if (room->held || room->inbox.count || room->turn.questions.count) return false;
    for (size_t i = 0; i < room->seats.count && wholly; i++) {
        const kerf_session *session = room->seats.items[i]->session;
        if (session && (session->slow || session->errand)) return false;
    }
    return true;
}

/* From here on the packing thread has what was the turn's, so that gets a list of the seats. */
void kerf_room_seal(kerf_room *room) {
    room->held = true;
    kerf_memoir *memoir = &room->turn.memoir;
    while (memoir->seats.count) kerf_seat_release(memoir->seats.items[--memoir->seats.count]);
    for (size_t i = 0; i < room->seats.count; i++) {
        kerf_seat *seat = room->seats.items[i];
        seat->noted_stand_in = seat->stand_in;
        kerf_array_push(memoir->seats, kerf_seat_retain(seat));
    }
    memoir->last_client = room->lobby->last_client;
}

kerf_status kerf_room_pack(kerf_room *room, bool by_file, kerf_bytes *crate, kerf_error *error) {
    kerf_simulation *simulation = room->turn.simulation;
    kerf_bytes notes = {0};
    kerf_memoir_write_farewell(room, &notes);
    if (simulation->recording) kerf_recorder_sum_up(simulation->recorder, &notes);
    kerf_simulation_stop_recording(simulation, false);
    bool in_file = by_file && simulation->recorder && !simulation->recording_failed;
    kerf_status status = in_file ? KERF_OK : kerf_crate_pack(simulation, &notes, crate, error);
    kerf_array_free(notes);
    return status;
}

void kerf_room_see_off(kerf_room *room, const kerf_address *address) {
    room->moved = true;
    kerf_room_deliver(room);
    kerf_send_on(room, address);
    kerf_lobby_remove(room->lobby, room);
}
