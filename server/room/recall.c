/* Reads a room's notes back. What makes no sense is passed over, as a later version's notes must be. */
#include "base/error.h"
#include "room/players.h"
#include "room/refusal.h"

#include <stdio.h>
#include <string.h>

enum { MAX_NOTE_VALUES = 1 << 20, OUTCOME_FIELDS = 4 };

/* The note lasts until the next call. At the end, the arena is left empty. */
static bool next_note(kerf_reader *in, kerf_arena *arena, kerf_value *note) {
    kerf_arena_free(arena);
    uint32_t size = kerf_read_u32(in);
    const uint8_t *bytes = kerf_read_bytes(in, size);
    if (in->failed) return false;
    if (kerf_decode(KERF_FORMAT_MSGPACK, bytes, size, MAX_NOTE_VALUES, arena, note, NULL) != KERF_OK)
        *note = (kerf_value){0};
    return true;
}

static uint64_t whole_number(const kerf_value *value) {
    double number = kerf_value_number(value, 0);
    return number >= 0 && number <= KERF_MAX_EXACT_INTEGER ? (uint64_t)number : 0;
}

static bool is_true(const kerf_value *value) { return value && value->kind == KERF_VALUE_BOOL && value->truth; }

static void copy_text(char *into, size_t size, const kerf_value *value) {
    snprintf(into, size, "%s", kerf_value_text(value) ? value->text : "");
}

kerf_room_clock kerf_memoir_clock(const kerf_bytes *notes) {
    kerf_room_clock clock = {.speed = 1, .threads = 1};
    kerf_reader in = kerf_reader_of(notes);
    kerf_arena arena = {0};
    for (kerf_value note; next_note(&in, &arena, &note);) {
        if (!kerf_value_get(&note, "paused")) continue;
        clock.paused = is_true(kerf_value_get(&note, "paused"));
        double speed = kerf_value_number(kerf_value_get(&note, "speed"), 0);
        if (speed >= KERF_MIN_CLOCK_SPEED && speed <= KERF_MAX_CLOCK_SPEED) clock.speed = speed;
        uint64_t threads = whole_number(kerf_value_get(&note, "threads"));
        if (threads >= 1 && threads <= KERF_MAX_THREADS) clock.threads = (uint32_t)threads;
    }
    return clock;
}

/* ---- Seats ---- */

static kerf_seat **find_seat(const kerf_memoir *memoir, uint64_t client) {
    for (size_t i = 0; i < memoir->seats.count; i++)
        if (memoir->seats.items[i]->client == client) return &memoir->seats.items[i];
    return NULL;
}

static kerf_seat *read_seat(const kerf_room *room, uint64_t client, const kerf_value *note) {
    kerf_claims grant = {0};
    const char *role = kerf_value_text(kerf_value_get(note, "role"));
    const kerf_value *key = kerf_value_get(note, "key");
    if (!role || kerf_role_read(role, "", &grant.role, NULL) != KERF_OK || !key || key->kind != KERF_VALUE_BINARY ||
        key->count != sizeof(kerf_key_digest))
        return NULL;
    copy_text(grant.room, sizeof grant.room, kerf_value_get(note, "room"));
    copy_text(grant.subject, sizeof grant.subject, kerf_value_get(note, "sub"));
    kerf_seat *seat = kerf_seat_create(client, &grant);
    memcpy(seat->key_digest.bytes, key->bytes, key->count);
    if (room->loader.players) copy_text(seat->player, sizeof seat->player, kerf_value_get(note, "player"));
    seat->noted = true;
    return seat;
}

static void recall_seat(kerf_room *room, uint64_t client, const kerf_value *note) {
    kerf_memoir *memoir = &room->turn.memoir;
    kerf_seat **known = find_seat(memoir, client), *seat = known ? *known : read_seat(room, client, note);
    if (!seat) return;
    if (!known) kerf_array_push(memoir->seats, seat);
    const kerf_value *walks = kerf_value_get(note, "walks");
    seat->stand_in = seat->noted_stand_in =
        (kerf_stand_in){walks != NULL, is_true(walks), is_true(kerf_value_get(note, "drives"))};
}

static void recall_departure(kerf_memoir *memoir, uint64_t client) {
    kerf_seat **seat = find_seat(memoir, client);
    if (!seat) return;
    kerf_seat_release(*seat);
    *seat = memoir->seats.items[--memoir->seats.count];
}

/* Each seat's own key is one that no client has been told. */
static void revoke_keys(const kerf_memoir *memoir) {
    for (size_t i = 0; i < memoir->seats.count; i++)
        memoir->seats.items[i]->key_digest = kerf_key_digest_of(memoir->seats.items[i]->key);
}

static void recall_outcome(const kerf_memoir *memoir, const kerf_value *note, kerf_arena *arena) {
    kerf_seat **seat = find_seat(memoir, whole_number(kerf_value_at(note, 0)));
    uint64_t seq = whole_number(kerf_value_at(note, 1));
    if (!seat || !seq) return;
    kerf_error error = {0};
    kerf_ok ok = {.tick = whole_number(kerf_value_at(note, 2)), .id = whole_number(kerf_value_at(note, 3))};
    if (note->count < OUTCOME_FIELDS) {
        kerf_error_set(&error, KERF_CONFLICT, "seq", "came before the server was restarted, and its reply is lost");
    } else {
        ok.id_count = note->count - OUTCOME_FIELDS;
        uint64_t *ids = KERF_ARENA_NEW(arena, uint64_t, ok.id_count + 1);
        for (size_t i = 0; i < ok.id_count; i++) ids[i] = whole_number(kerf_value_at(note, OUTCOME_FIELDS + i));
        ok.ids = ids;
    }
    kerf_outcome_store(kerf_ledger_insert(&(*seat)->ledger, seq), &ok, &error);
}

static void recall_refusal(const kerf_memoir *memoir, const kerf_value *note) {
    kerf_seat **seat = find_seat(memoir, whole_number(kerf_value_get(note, "refused")));
    uint64_t seq = whole_number(kerf_value_get(note, "seq"));
    if (!seat || !seq) return;
    kerf_error error;
    kerf_read_error(note, &error);
    kerf_outcome_store(kerf_ledger_insert(&(*seat)->ledger, seq),
                       &(kerf_ok){.tick = whole_number(kerf_value_get(note, "tick"))}, &error);
}

/* ---- What waits ---- */

/* The client that a note of this kind is about; or NULL, also if the room has stepped since. */
static const kerf_value *passing(const kerf_value *note, const char *kind, uint64_t tick) {
    return whole_number(kerf_value_get(note, "at")) == tick ? kerf_value_get(note, kind) : NULL;
}

void kerf_memoir_prepare(kerf_stage *stage, kerf_mesh_source assets) {
    kerf_loader loader = stage->simulation.scene.loader;
    loader.meshes = assets;
    kerf_reader in = kerf_reader_of(&stage->notes);
    kerf_arena arena = {0};
    for (kerf_value note; next_note(&in, &arena, &note);) {
        if (!passing(&note, "waits", kerf_world_tick(stage->simulation.world))) continue;
        kerf_order *order = kerf_array_add(stage->waiting);
        *order = (kerf_order){.request.spec.type = KERF_REQUEST_STEP};
        const kerf_value *command = kerf_value_get(&note, "command");
        if (!command || command->kind != KERF_VALUE_BINARY) continue;
        kerf_error *error = &order->error;
        error->status = kerf_request_read(&order->request, KERF_FORMAT_MSGPACK, command->bytes, command->count, error);
        if (error->status == KERF_OK && order->request.spec.type != KERF_REQUEST_COMMAND)
            kerf_error_set(error, KERF_CORRUPT, "type", "must be a command");
        if (error->status == KERF_OK) error->status = kerf_request_prepare(&order->request, &loader, error);
    }
}

static void queue_again(struct kerf_turn *turn, kerf_letter *letter) {
    if (letter->order.request.spec.type == KERF_REQUEST_STEP) {
        if (letter->tick > turn->goal) turn->goal = letter->tick;
        kerf_array_push(turn->steps, letter);
        return;
    }
    kerf_command_type type = letter->order.request.spec.command.type;
    if ((type == KERF_COMMAND_MOVE || type == KERF_COMMAND_DRIVE) && letter->tick > letter->seat->last_tick)
        letter->seat->last_tick = letter->tick;
    turn->command_bytes += letter->size;
    letter->seat->waiting++;
    kerf_array_push(turn->commands, letter);
}

/* It takes the order over. Its reply goes to `nobody`, and to the client if that sends the request again. */
static void recall_waiting(kerf_room *room, const kerf_value *note, kerf_order *order, kerf_mailbox *nobody) {
    kerf_seat **seat = find_seat(&room->turn.memoir, whole_number(kerf_value_get(note, "waits")));
    const kerf_value *command = kerf_value_get(note, "command");
    bool own = command && is_true(kerf_value_get(note, "own"));
    kerf_letter *letter = kerf_letter_create(own ? NULL : nobody, seat ? *seat : NULL, command ? command->count : 0);
    letter->order = *order;
    *order = (kerf_order){0};
    letter->tick = whole_number(kerf_value_get(note, "tick"));
    letter->order.request.seq = own ? 0 : whole_number(kerf_value_get(note, "seq"));
    letter->numbered = seat && letter->order.request.seq;
    kerf_outcome *outcome = letter->numbered ? kerf_ledger_insert(&(*seat)->ledger, letter->order.request.seq) : NULL;
    if (seat && letter->order.error.status == KERF_OK) {
        if (outcome) outcome->pending = letter;
        nobody->unanswered += !own;
        queue_again(&room->turn, letter);
        return;
    }
    if (outcome) kerf_outcome_store(outcome, &(kerf_ok){.tick = room->tick}, &letter->order.error);
    kerf_letter_free(letter);
}

/* No connection outlasts a room's node, so the next step lets go of each. */
static void recall_grips(kerf_room *room, const kerf_value *joints, kerf_mailbox *nobody) {
    kerf_grips *grips = &room->turn.grips;
    kerf_grips_free(grips);
    for (size_t i = 0; i < kerf_value_list(joints).count; i++)
        kerf_array_push(*grips, (kerf_grip){whole_number(&joints->items[i]), kerf_mailbox_retain(nobody), true});
}

/* ---- All of it ---- */

static void read_notes(kerf_room *room, kerf_stage *stage) {
    kerf_memoir *memoir = &room->turn.memoir;
    const kerf_bytes *notes = &stage->notes;
    kerf_mailbox *nobody = kerf_mailbox_create();
    nobody->closed = true;
    size_t prepared = 0;
    kerf_reader in = kerf_reader_of(notes);
    kerf_arena arena = {0};
    for (kerf_value note; next_note(&in, &arena, &note);) {
        uint64_t client = whole_number(kerf_value_get(&note, "client"));
        uint64_t last = client ? client : whole_number(kerf_value_get(&note, "last_client"));
        if (last > memoir->last_client) memoir->last_client = last;
        if (client) recall_seat(room, client, &note);
        if (kerf_value_get(&note, "left")) recall_departure(memoir, whole_number(kerf_value_get(&note, "left")));
        if (kerf_value_get(&note, "revoked")) revoke_keys(memoir);
        if (note.kind == KERF_VALUE_LIST) recall_outcome(memoir, &note, &arena);
        if (kerf_value_get(&note, "refused")) recall_refusal(memoir, &note);
        if (kerf_value_get(&note, "grips")) recall_grips(room, kerf_value_get(&note, "grips"), nobody);
        if (passing(&note, "waits", room->tick) && prepared < stage->waiting.count)
            recall_waiting(room, &note, &stage->waiting.items[prepared++], nobody);
        const kerf_value *expected = passing(&note, "expected", room->tick);
        kerf_seat **seat = expected ? find_seat(memoir, whole_number(expected)) : NULL;
        if (seat) (*seat)->expected = true;
    }
    kerf_mailbox_release(nobody);
}

void kerf_memoir_recall(kerf_room *room, kerf_stage *stage) {
    kerf_memoir *memoir = &room->turn.memoir;
    read_notes(room, stage);
    for (size_t i = 0; i < room->turn.grips.count; i++) kerf_array_push(memoir->grips, room->turn.grips.items[i].joint);
    memoir->clock = kerf_memoir_clock(&stage->notes);
    kerf_array_free(stage->notes);
    kerf_array_free(stage->waiting);
    room->waiting_count = room->turn.commands.count;
    room->paused = room->turn.paused = room->paused || memoir->clock.paused;
    room->speed = room->turn.speed = memoir->clock.speed;

    kerf_lobby *lobby = room->lobby;
    if (memoir->last_client > lobby->last_client) lobby->last_client = memoir->last_client;
    for (size_t i = 0; i < memoir->seats.count; i++) {
        kerf_seat *seat = kerf_seat_retain(memoir->seats.items[i]);
        seat->away_since = lobby->now;
        kerf_array_push(room->seats, seat);
        lobby->absent++;
        if (!seat->expected) kerf_player_halt(room, seat);
    }
}
