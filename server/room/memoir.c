/* Writes a room's notes, as docs/recordings.md lays them out. recall.c reads them. */
#include "room/memoir.h"

#include "room/players.h"
#include "room/refusal.h"

#include <string.h>

/* A reply that is older has reached its client, or never will. */
enum { RECENT_SECONDS = 2, SPARE_SEATS = 64, SPARE_OUTCOMES = 32 };

static kerf_writer open_note(kerf_bytes *notes) {
    kerf_write_u32(notes, 0);
    return kerf_writer_start(notes, KERF_FORMAT_MSGPACK);
}

static void close_note(kerf_writer *writer) {
    kerf_close(writer);
    kerf_bytes *notes = writer->out;
    kerf_store_u32(notes->items + writer->start - sizeof(uint32_t), (uint32_t)(notes->count - writer->start));
}

static void write_clock(kerf_bytes *notes, kerf_room_clock clock, uint64_t last_client) {
    kerf_writer writer = open_note(notes);
    kerf_open_map(&writer);
    kerf_put_bool(kerf_key(&writer, "paused"), clock.paused);
    kerf_put_number(kerf_key(&writer, "speed"), clock.speed);
    kerf_put_integer(kerf_key(&writer, "threads"), clock.threads);
    kerf_put_integer(kerf_key(&writer, "last_client"), last_client);
    close_note(&writer);
}

static void write_seat(kerf_bytes *notes, const kerf_seat *seat) {
    kerf_writer writer = open_note(notes);
    kerf_open_map(&writer);
    kerf_put_integer(kerf_key(&writer, "client"), seat->client);
    kerf_put_text(kerf_key(&writer, "role"), kerf_role_name(seat->grant.role));
    kerf_put_text(kerf_key(&writer, "room"), seat->grant.room);
    kerf_put_text(kerf_key(&writer, "sub"), seat->grant.subject);
    kerf_put_text(kerf_key(&writer, "player"), seat->player);
    kerf_put_binary(kerf_key(&writer, "key"), seat->key_digest.bytes, sizeof seat->key_digest.bytes);
    if (seat->noted_stand_in.spawned) {
        kerf_put_bool(kerf_key(&writer, "walks"), seat->noted_stand_in.walks);
        kerf_put_bool(kerf_key(&writer, "drives"), seat->noted_stand_in.drives);
    }
    close_note(&writer);
}

static void write_departure(kerf_bytes *notes, const kerf_seat *seat) {
    kerf_writer writer = open_note(notes);
    kerf_open_map(&writer);
    kerf_put_integer(kerf_key(&writer, "left"), seat->client);
    close_note(&writer);
}

static void write_outcome(kerf_bytes *notes, const kerf_seat *seat, const kerf_outcome *outcome) {
    kerf_writer writer = open_note(notes);
    kerf_open_list(&writer);
    kerf_put_integer(&writer, seat->client);
    kerf_put_integer(&writer, outcome->seq);
    if (!outcome->pending && outcome->status == KERF_OK) {
        kerf_put_integer(&writer, outcome->tick);
        kerf_put_integer(&writer, outcome->id);
        for (size_t i = 0; i < outcome->id_count; i++) kerf_put_integer(&writer, outcome->ids[i]);
    }
    close_note(&writer);
}

static void write_grips(kerf_bytes *notes, const kerf_memoir *memoir) {
    kerf_writer writer = open_note(notes);
    kerf_open_map(&writer);
    kerf_open_list(kerf_key(&writer, "grips"));
    for (size_t i = 0; i < memoir->grips.count; i++) kerf_put_integer(&writer, memoir->grips.items[i]);
    kerf_close(&writer);
    close_note(&writer);
}

static void record_and_free(const kerf_simulation *simulation, kerf_bytes *notes) {
    kerf_recorder_notes(simulation->recorder, notes);
    kerf_array_free(*notes);
}

void kerf_memoir_begin(kerf_bytes *notes, kerf_room_clock clock) { write_clock(notes, clock, 0); }

void kerf_memoir_revoke_keys(kerf_bytes *notes) {
    kerf_writer writer = open_note(notes);
    kerf_open_map(&writer);
    kerf_put_bool(kerf_key(&writer, "revoked"), true);
    close_note(&writer);
}

void kerf_memoir_free(kerf_memoir *memoir) {
    for (size_t i = 0; i < memoir->seats.count; i++) kerf_seat_release(memoir->seats.items[i]);
    kerf_array_free(memoir->seats);
    kerf_array_free(memoir->grips);
}

/* ---- Seats ---- */

static void forget(kerf_memoir *memoir, size_t at) {
    kerf_seat_release(memoir->seats.items[at]);
    memoir->seats.items[at] = memoir->seats.items[--memoir->seats.count];
}

static bool is_same_player(const kerf_seat *a, const kerf_seat *b) {
    return a->player[0] && strcmp(a->player, b->player) == 0;
}

static void dismiss(kerf_memoir *memoir, const kerf_seat *seat, kerf_bytes *notes) {
    for (size_t i = memoir->seats.count; i-- > 0;) {
        const kerf_seat *other = memoir->seats.items[i];
        if (other != seat && !is_same_player(other, seat)) continue;
        write_departure(notes, other);
        forget(memoir, i);
    }
}

/* A player's seat takes the place of the one that it has replaced. */
static void enrol(kerf_memoir *memoir, kerf_seat *seat, kerf_bytes *notes) {
    if (seat->noted) return;
    seat->noted = true;
    if (seat->client > memoir->last_client) memoir->last_client = seat->client;
    for (size_t i = 0; i < memoir->seats.count; i++)
        if (is_same_player(memoir->seats.items[i], seat) && memoir->seats.items[i]->client > seat->client) return;
    dismiss(memoir, seat, notes);
    kerf_array_push(memoir->seats, kerf_seat_retain(seat));
    write_seat(notes, seat);
}

void kerf_memoir_note_seat(kerf_memoir *memoir, const kerf_simulation *simulation, kerf_seat *seat) {
    if (!simulation->recording) return;
    kerf_bytes notes = {0};
    enrol(memoir, seat, &notes);
    record_and_free(simulation, &notes);
    kerf_recorder_commit(simulation->recorder);
}

void kerf_memoir_note_command(kerf_memoir *memoir, const kerf_simulation *simulation, const kerf_letter *letter) {
    kerf_seat *seat = letter->seat;
    if (!simulation->recording || !seat) return;
    const kerf_command *command = &letter->order.request.spec.command;
    kerf_bytes notes = {0};
    if (letter->order.error.status == KERF_OK && kerf_player_find_stand_in(seat, command, &seat->noted_stand_in) &&
        seat->noted)
        write_seat(&notes, seat);
    enrol(memoir, seat, &notes);
    if (!letter->from && command->type == KERF_COMMAND_LEAVE) dismiss(memoir, seat, &notes);
    record_and_free(simulation, &notes);
}

void kerf_memoir_note_outcome(kerf_memoir *memoir, const kerf_simulation *simulation, kerf_seat *seat,
                              const kerf_outcome *outcome) {
    if (!simulation->recording) return;
    kerf_bytes notes = {0};
    enrol(memoir, seat, &notes);
    write_outcome(&notes, seat, outcome);
    record_and_free(simulation, &notes);
}

void kerf_memoir_note_clock(kerf_memoir *memoir, const kerf_simulation *simulation, kerf_room_clock clock) {
    if (!simulation->recording || (clock.paused == memoir->clock.paused && clock.speed == memoir->clock.speed)) return;
    memoir->clock = clock;
    kerf_bytes notes = {0};
    write_clock(&notes, clock, memoir->last_client);
    record_and_free(simulation, &notes);
}

void kerf_memoir_note_grips(kerf_memoir *memoir, const kerf_simulation *simulation, const kerf_grips *grips) {
    bool changed = grips->count != memoir->grips.count;
    kerf_array_resize(memoir->grips, grips->count);
    for (size_t i = 0; i < grips->count; i++) {
        changed = changed || memoir->grips.items[i] != grips->items[i].joint;
        memoir->grips.items[i] = grips->items[i].joint;
    }
    if (!changed || !simulation->recording) return;
    kerf_bytes notes = {0};
    write_grips(&notes, memoir);
    record_and_free(simulation, &notes);
}

/* ---- Summing up ---- */

/* The last that had any effect is always among them, so that none before it is ever applied again. */
static void write_recent_outcomes(kerf_bytes *notes, const kerf_seat *seat, const kerf_world *world) {
    uint64_t span = (uint64_t)RECENT_SECONDS * kerf_world_settings(world).tick_rate;
    const kerf_outcome *last = NULL;
    for (size_t i = 0; i < seat->ledger.count; i++) {
        const kerf_outcome *outcome = &seat->ledger.items[i];
        if (outcome->pending && outcome->pending->order.request.spec.type == KERF_REQUEST_COMMAND) continue;
        last = outcome;
        if (outcome->status != KERF_OK || (!outcome->pending && outcome->tick + span < kerf_world_tick(world)))
            continue;
        write_outcome(notes, seat, outcome);
        last = NULL;
    }
    if (last) write_outcome(notes, seat, last);
}

void kerf_memoir_sum_up_if_due(kerf_memoir *memoir, const kerf_simulation *simulation, bool stepped) {
    bool crowded = memoir->seats.count > 2 * memoir->summed_seats + SPARE_SEATS;
    if (!simulation->recording ||
        !(crowded || (stepped && kerf_world_tick(simulation->world) % KERF_KEYFRAME_TICKS == 0)))
        return;
    /* One with a body stays until its `leave` has been applied. */
    for (size_t i = memoir->seats.count; i-- > 0;) {
        const kerf_seat *seat = memoir->seats.items[i];
        if (seat->gone && !seat->player[0] && !seat->noted_stand_in.spawned) forget(memoir, i);
    }
    memoir->summed_seats = memoir->seats.count;
    kerf_bytes notes = {0};
    write_clock(&notes, memoir->clock, memoir->last_client);
    if (memoir->grips.count) write_grips(&notes, memoir);
    for (size_t i = 0; i < memoir->seats.count; i++) {
        write_seat(&notes, memoir->seats.items[i]);
        write_recent_outcomes(&notes, memoir->seats.items[i], simulation->world);
    }
    kerf_recorder_sum_up(simulation->recorder, &notes);
    kerf_array_free(notes);
}

/* ---- Moving ---- */

/* What holds only while the room has taken no further step says at which tick it was written. */
static kerf_writer open_passing_note(kerf_bytes *notes, const char *kind, const kerf_seat *seat, uint64_t tick) {
    kerf_writer writer = open_note(notes);
    kerf_open_map(&writer);
    kerf_put_integer(kerf_key(&writer, kind), seat->client);
    kerf_put_integer(kerf_key(&writer, "at"), tick);
    return writer;
}

static void write_refusal(kerf_bytes *notes, const kerf_seat *seat, const kerf_outcome *outcome) {
    kerf_error error;
    kerf_outcome_recall(outcome, &error);
    kerf_writer writer = open_note(notes);
    kerf_open_map(&writer);
    kerf_put_integer(kerf_key(&writer, "refused"), seat->client);
    kerf_put_integer(kerf_key(&writer, "seq"), outcome->seq);
    kerf_put_integer(kerf_key(&writer, "tick"), outcome->tick);
    kerf_put_error(&writer, &error);
    close_note(&writer);
}

/* Recent for the client, which may have been away for a while. */
static void write_last_outcomes(kerf_bytes *notes, const kerf_seat *seat, uint64_t span) {
    uint64_t newest = 0;
    for (size_t i = 0; i < seat->ledger.count; i++)
        if (seat->ledger.items[i].tick > newest) newest = seat->ledger.items[i].tick;
    for (size_t i = 0; i < seat->ledger.count; i++) {
        const kerf_outcome *outcome = &seat->ledger.items[i];
        if (outcome->pending ? outcome->pending->order.request.spec.type == KERF_REQUEST_COMMAND
                             : outcome->tick + span < newest && i + SPARE_OUTCOMES < seat->ledger.count)
            continue;
        (outcome->status == KERF_OK ? write_outcome : write_refusal)(notes, seat, outcome);
    }
}

/* A client that has left may still have commands that wait. */
static void write_waiting(kerf_bytes *notes, const kerf_memoir *memoir, const kerf_letter *letter, uint64_t tick) {
    bool seated = false;
    for (size_t i = 0; i < memoir->seats.count && !seated; i++) seated = memoir->seats.items[i] == letter->seat;
    if (!seated) write_seat(notes, letter->seat);
    kerf_writer writer = open_passing_note(notes, "waits", letter->seat, tick);
    kerf_put_integer(kerf_key(&writer, "tick"), letter->tick);
    if (letter->numbered) kerf_put_integer(kerf_key(&writer, "seq"), letter->order.request.seq);
    if (!letter->from) kerf_put_bool(kerf_key(&writer, "own"), true);
    if (letter->order.request.spec.type == KERF_REQUEST_COMMAND) {
        kerf_bytes command = {0};
        kerf_writer inner = kerf_writer_start(&command, KERF_FORMAT_MSGPACK);
        kerf_put_value(&inner, &letter->order.request.document.value);
        kerf_put_binary(kerf_key(&writer, "command"), command.items, command.count);
        kerf_array_free(command);
    }
    close_note(&writer);
    if (!seated) write_departure(notes, letter->seat);
}

void kerf_memoir_write_farewell(const kerf_room *room, kerf_bytes *notes) {
    const struct kerf_turn *turn = &room->turn;
    const kerf_memoir *memoir = &turn->memoir;
    uint64_t tick = kerf_turn_tick(turn);
    write_clock(notes, (kerf_room_clock){turn->paused, turn->speed, room->threads}, memoir->last_client);
    write_grips(notes, memoir);
    for (size_t i = 0; i < memoir->seats.count; i++) {
        const kerf_seat *seat = memoir->seats.items[i];
        write_seat(notes, seat);
        write_last_outcomes(notes, seat, (uint64_t)RECENT_SECONDS * room->tick_rate);
        kerf_writer writer = open_passing_note(notes, "expected", seat, tick);
        close_note(&writer);
    }
    for (size_t i = 0; i < turn->commands.count; i++) write_waiting(notes, memoir, turn->commands.items[i], tick);
    for (size_t i = 0; i < turn->steps.count; i++) write_waiting(notes, memoir, turn->steps.items[i], tick);
}
