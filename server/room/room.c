/* A room's turn. */
#include "room/room.h"

#include "base/error.h"
#include "log.h"
#include "messages/bounded.h"
#include "messages/reply.h"
#include "messages/state.h"
#include "room/archive.h"
#include "room/inspecting.h"
#include "room/playhead.h"
#include "room/rules.h"

#include <inttypes.h>

typedef struct kerf_turn kerf_turn;

static uint64_t tick_of(const kerf_turn *turn) { return kerf_turn_tick(turn); }
static const kerf_request_spec *spec_of(const kerf_letter *letter) { return &letter->order.request.spec; }
static bool is_command(const kerf_letter *letter) { return spec_of(letter)->type == KERF_REQUEST_COMMAND; }

/* ---- Replies: each frees its letter ---- */

static void send_reply(kerf_turn *turn, kerf_letter *letter, kerf_packet *packet) {
    turn->refusals[letter->order.error.status]++;
    kerf_outbox_add(&turn->outbox, letter->from, packet, letter->holds ? KERF_DELIVER_ANSWER : KERF_DELIVER_OUTCOME);
    kerf_packet_release(packet);
    kerf_letter_free(letter);
}

static kerf_packet *write_ok(const kerf_letter *letter, kerf_ok ok, bool unrecorded) {
    kerf_packet *packet = kerf_packet_create();
    ok.unrecorded = unrecorded || letter->unrecorded;
    kerf_write_reply(&packet->bytes, letter->from->format, letter->order.request.req, &kerf_ok_schema, &ok);
    return packet;
}

/* The `ok` for a change waits until the recording holds that, or has failed. */
static void send_ok(kerf_turn *turn, kerf_letter *letter, kerf_ok ok) {
    kerf_request_type type = spec_of(letter)->type;
    bool changes = type == KERF_REQUEST_COMMAND || type == KERF_REQUEST_STEP || type == KERF_REQUEST_PAUSE ||
                   type == KERF_REQUEST_PLAY || type == KERF_REQUEST_SPEED || type == KERF_REQUEST_CLOSE_ROOM;
    kerf_packet *unrecorded = changes && turn->simulation->recorder ? write_ok(letter, ok, true) : NULL;
    send_reply(turn, letter, write_ok(letter, ok, false));
    turn->outbox.items[turn->outbox.count - 1].unrecorded = unrecorded;
}

/* It is an error if the letter holds one. */
static void reply(kerf_turn *turn, kerf_letter *letter, kerf_ok ok) {
    const kerf_order *order = &letter->order;
    if (!letter->from) {
        kerf_letter_free(letter);
        return;
    }
    kerf_outcome *outcome = letter->numbered ? kerf_ledger_find(&letter->seat->ledger, order->request.seq) : NULL;
    if (outcome) kerf_outcome_store(outcome, &ok, &order->error);
    if (outcome && order->error.status == KERF_OK)
        kerf_memoir_note_outcome(&turn->memoir, turn->simulation, letter->seat, outcome);
    if (letter->repeat) {
        letter->repeat->order.error = order->error;
        reply(turn, letter->repeat, ok);
        letter->repeat = NULL;
    }
    if (order->error.status == KERF_OK) {
        send_ok(turn, letter, ok);
        return;
    }
    kerf_packet *packet = kerf_packet_create();
    kerf_write_error(&packet->bytes, letter->from->format, order->request.req, ok.tick, &order->error);
    send_reply(turn, letter, packet);
}

static void reply_now(kerf_turn *turn, kerf_letter *letter) { reply(turn, letter, (kerf_ok){.tick = tick_of(turn)}); }

static kerf_status write_answer(kerf_bytes *out, kerf_letter *letter, const kerf_turn *turn, kerf_error *error) {
    const kerf_world *world = turn->simulation->world;
    kerf_request_spec *spec = &letter->order.request.spec;
    const kerf_value *req = letter->order.request.req;
    kerf_format format = letter->from->format;
    if (turn->screening)
        return kerf_screening_write_state(turn->screening, out, format, req, spec->meshes, KERF_MAX_STATE_BYTES, error);
    const kerf_sight *sight = &letter->from->sight;
    kerf_sphere sphere = {sight->radius > 0 ? kerf_sight_center(sight, world) : sight->home, sight->radius};
    if (spec->type == KERF_REQUEST_QUERY) {
        if (sight->radius > 0) KERF_TRY(kerf_query_confine(&spec->query, world, &sphere, error));
        return kerf_write_hits(out, format, req, &spec->query, world, error);
    }
    if (sight->radius > 0)
        return kerf_write_bounded_state(out, format, req, world, &sphere, spec->meshes, KERF_MAX_STATE_BYTES, error);
    return kerf_write_state(out, format, req, world, spec->meshes, KERF_MAX_STATE_BYTES, error);
}

/* Answers a query or `get_state`. */
static void reply_from_world(kerf_turn *turn, kerf_letter *letter) {
    kerf_error *error = &letter->order.error;
    kerf_packet *packet = kerf_packet_create();
    error->status = write_answer(&packet->bytes, letter, turn, error);
    if (error->status != KERF_OK)
        kerf_write_error(&packet->bytes, letter->from->format, letter->order.request.req, tick_of(turn), error);
    send_reply(turn, letter, packet);
}

/* ---- Reading letters ---- */

/* In a running room, a question waits for the commands that were sent before it, so that it shows their result. With a
 * `sender`, only that client's count. */
static bool commands_are_due(const kerf_turn *turn, const kerf_mailbox *sender) {
    for (size_t i = 0; i < turn->commands.count && !turn->paused; i++) {
        const kerf_letter *command = turn->commands.items[i];
        if (command->tick == tick_of(turn) && (!sender || command->from == sender)) return true;
    }
    return false;
}

static kerf_status check_waiting_player(const kerf_turn *turn, const kerf_letter *letter, kerf_error *error) {
    const kerf_scene *scene = &turn->simulation->scene;
    double lead = scene->spec.players->max_lead;
    if ((double)(letter->tick - tick_of(turn)) > lead * scene->spec.world.tick_rate)
        return kerf_fail(error, KERF_FORBIDDEN, "tick", "a player's may lie at most %g s ahead", lead);
    if (letter->seat->waiting < KERF_MAX_WAITING_OF_A_PLAYER && turn->commands.count < KERF_MAX_WAITING_COMMANDS / 2 &&
        turn->command_bytes < KERF_MAX_WAITING_BYTES / 2)
        return KERF_OK;
    return kerf_fail(error, KERF_RATE_LIMITED, "", "too many commands of players wait for their tick");
}

static kerf_status queue_command(kerf_turn *turn, kerf_letter *letter, kerf_error *error) {
    const uint64_t *tick = spec_of(letter)->command.tick;
    letter->tick = tick ? *tick : tick_of(turn);
    if (letter->tick < tick_of(turn))
        return kerf_fail(error, KERF_INVALID, "tick", "%" PRIu64 " has passed; the next is %" PRIu64, letter->tick,
                         tick_of(turn));
    if (letter->from && letter->seat->player[0]) KERF_TRY(check_waiting_player(turn, letter, error));
    if (letter->from && (turn->commands.count >= KERF_MAX_WAITING_COMMANDS ||
                         turn->command_bytes + letter->size > KERF_MAX_WAITING_BYTES))
        return kerf_fail(error, KERF_TOO_LARGE, "",
                         "the commands that wait for their tick are at the limit of %d, or %zu MiB",
                         KERF_MAX_WAITING_COMMANDS, KERF_MAX_WAITING_BYTES >> 20);
    turn->command_bytes += letter->size;
    /* The server's halt must come after the moves that a player has sent ahead. */
    kerf_seat *seat = letter->seat;
    kerf_command_type type = spec_of(letter)->command.type;
    bool steers = type == KERF_COMMAND_MOVE || type == KERF_COMMAND_DRIVE;
    if (steers && !letter->from && letter->tick < seat->last_tick) letter->tick = seat->last_tick;
    if (steers && letter->tick > seat->last_tick) seat->last_tick = letter->tick;
    seat->waiting++;
    kerf_array_push(turn->commands, letter);
    return KERF_OK;
}

static kerf_status queue_step(kerf_turn *turn, kerf_letter *letter, kerf_error *error) {
    if (!turn->paused) return kerf_fail(error, KERF_CONFLICT, "", "step needs a paused room; send pause first");
    if (turn->goal < tick_of(turn)) turn->goal = tick_of(turn);
    turn->goal += spec_of(letter)->ticks;
    letter->tick = turn->goal;
    kerf_array_push(turn->steps, letter);
    if (letter->numbered)
        kerf_memoir_note_outcome(&turn->memoir, turn->simulation, letter->seat,
                                 kerf_ledger_find(&letter->seat->ledger, letter->order.request.seq));
    return KERF_OK;
}

/* Deals with a numbered request that has come before, or else enters it in the ledger and returns false. */
static bool answer_repeat(kerf_turn *turn, kerf_letter *letter) {
    kerf_ledger *ledger = &letter->seat->ledger;
    uint64_t seq = letter->order.request.seq, last = kerf_ledger_last(ledger);
    letter->numbered = seq > last;
    if (letter->numbered) {
        kerf_ledger_open(ledger, seq, letter);
        return false;
    }
    const kerf_outcome *outcome = kerf_ledger_find(ledger, seq);
    if (!outcome) {
        kerf_error_set(&letter->order.error, KERF_CONFLICT, "seq",
                       "%" PRIu64 " was passed over or is forgotten; the last is %" PRIu64, seq, last);
        reply_now(turn, letter);
    } else if (!outcome->pending) {
        reply(turn, letter, kerf_outcome_recall(outcome, &letter->order.error));
    } else {
        kerf_letter *earlier = outcome->pending->repeat;
        kerf_request_shed(&letter->order.request, NULL);
        outcome->pending->repeat = letter;
        if (!earlier) return true;
        kerf_error_set(&earlier->order.error, KERF_CONFLICT, "seq", "was sent once more, and that one gets the reply");
        reply_now(turn, earlier);
    }
    return true;
}

static void refuse_as_closed(kerf_turn *turn, kerf_letter *letter) {
    kerf_error_set(&letter->order.error, KERF_NOT_FOUND, "", "the room has been closed");
    reply_now(turn, letter);
}

static void close_room(kerf_turn *turn, kerf_letter *letter) {
    kerf_letters *lists[] = {&turn->commands, &turn->steps, &turn->questions};
    for (size_t i = 0; i < KERF_COUNT_OF(lists); i++) {
        for (size_t k = 0; k < lists[i]->count; k++) refuse_as_closed(turn, lists[i]->items[k]);
        lists[i]->count = 0;
    }
    turn->closed = true;
    kerf_simulation_stop_recording(turn->simulation, true);
    if (turn->simulation->recording_failed) kerf_archive_mark_closed(turn->simulation->recording_path);
    reply_now(turn, letter);
}

static void answer_marks(kerf_turn *turn, kerf_letter *letter) {
    kerf_arena arena = {0};
    kerf_ok ok = {.tick = tick_of(turn)};
    kerf_playhead_marks(turn, spec_of(letter)->marks, &arena, &ok, &letter->order.error);
    reply(turn, letter, ok);
    kerf_arena_free(&arena);
}

static void read_letter(kerf_turn *turn, kerf_letter *letter) {
    kerf_request_type type = spec_of(letter)->type;
    if (letter->order.request.seq && answer_repeat(turn, letter)) return;
    if (letter->order.error.status != KERF_OK) {
        reply_now(turn, letter);
    } else if (turn->closed) {
        refuse_as_closed(turn, letter);
    } else if (type == KERF_REQUEST_CLOSE_ROOM || type == KERF_REQUEST_LOAD_SCENE) {
        close_room(turn, letter);
    } else if (type == KERF_REQUEST_HELLO) {
        kerf_memoir_note_seat(&turn->memoir, turn->simulation, letter->seat);
        reply_now(turn, letter);
    } else if (type == KERF_REQUEST_PAUSE || type == KERF_REQUEST_PLAY) {
        bool pauses = type == KERF_REQUEST_PAUSE;
        if (pauses || !turn->screening || kerf_playhead_rewind(turn, &letter->order.error) == KERF_OK)
            turn->paused = pauses;
        reply_now(turn, letter);
    } else if (type == KERF_REQUEST_SPEED) {
        turn->speed = spec_of(letter)->speed;
        reply_now(turn, letter);
    } else if (type == KERF_REQUEST_SEEK) {
        kerf_playhead_seek(turn, spec_of(letter)->tick, &letter->order.error);
        reply_now(turn, letter);
    } else if (type == KERF_REQUEST_GET_MARKS) {
        answer_marks(turn, letter);
    } else if (type == KERF_REQUEST_INSPECT) {
        send_reply(turn, letter, kerf_inspect_room(turn, letter));
    } else if (type == KERF_REQUEST_GET_CLOUDS) {
        send_reply(turn, letter, kerf_list_clouds(turn, letter));
    } else if (type == KERF_REQUEST_SET_INTEREST) {
        if (!kerf_audience_set_interest(&turn->audience, letter->from, spec_of(letter)->subscribe.interest))
            kerf_error_set(&letter->order.error, KERF_CONFLICT, "",
                           "set_interest needs a subscription; send subscribe first");
        reply_now(turn, letter);
    } else if (type == KERF_REQUEST_COMMAND || type == KERF_REQUEST_STEP) {
        if ((is_command(letter) ? queue_command : queue_step)(turn, letter, &letter->order.error) != KERF_OK)
            reply_now(turn, letter);
    } else if (type == KERF_REQUEST_QUERY && !commands_are_due(turn, letter->from)) {
        reply_from_world(turn, letter);
    } else {
        kerf_array_push(turn->questions, letter);
    }
}

/* Takes out, in order, the letters whose tick has come. */
static kerf_letters take_due(kerf_letters *letters, uint64_t tick) {
    kerf_letters due = {0};
    size_t kept = 0;
    for (size_t i = 0; i < letters->count; i++) {
        kerf_letter *letter = letters->items[i];
        if (letter->tick <= tick)
            kerf_array_push(due, letter);
        else
            letters->items[kept++] = letter;
    }
    letters->count = kept;
    return due;
}

/* ---- The turn ---- */

static void reply_to_command(kerf_room *room, kerf_letter *letter, uint64_t tick) {
    kerf_order *order = &letter->order;
    /* A character that the server would halt may well be gone. */
    if (!letter->from && order->error.status != KERF_OK && !(letter->seat && order->error.status == KERF_NOT_FOUND))
        kerf_log_failure(KERF_LOG_WARNING, room->name, &order->error);
    if (letter->from && order->error.status == KERF_OK)
        kerf_grips_note(&room->turn.grips, room->turn.simulation->world, &order->request.spec.command, letter->from);
    kerf_memoir_note_command(&room->turn.memoir, room->turn.simulation, letter);
    kerf_ok ok = {.tick = tick, .id = order->id, .warning = kerf_document_warning(&order->request.document)};
    const kerf_command *command = &order->request.spec.command;
    if (command->type == KERF_COMMAND_BATCH) {
        ok.ids = command->batch.ids;
        ok.id_count = command->batch.count;
    }
    reply(&room->turn, letter, ok);
}

static void step(kerf_room *room) {
    kerf_turn *turn = &room->turn;
    kerf_simulation *simulation = turn->simulation;
    uint64_t tick = tick_of(turn);
    kerf_letters due = take_due(&turn->commands, tick);
    for (size_t i = 0; i < due.count; i++) {
        turn->command_bytes -= due.items[i]->size;
        due.items[i]->seat->waiting--;
    }
    kerf_rules_apply(room, &due);
    KERF_ARRAY(kerf_order *) orders = {0};
    for (size_t i = 0; i < due.count; i++)
        if (due.items[i]->order.error.status == KERF_OK) kerf_array_push(orders, &due.items[i]->order);
    kerf_simulation_step(simulation, orders.items, orders.count);
    kerf_simulation_record_orders(simulation, orders.items, orders.count);
    kerf_array_free(orders);

    for (size_t i = 0; i < simulation->refusals.count; i++)
        kerf_log_failure(KERF_LOG_WARNING, room->name, &simulation->refusals.items[i]);
    for (size_t i = 0; i < due.count; i++) reply_to_command(room, due.items[i], tick);
    kerf_array_free(due);
    kerf_memoir_note_grips(&turn->memoir, simulation, &turn->grips);
    kerf_simulation_record_step(simulation); /* with the notes of what came of them */
    kerf_audience_show_step(&turn->audience, kerf_turn_subject(turn), &turn->outbox);
}

static void answer_steps(kerf_turn *turn) {
    kerf_letters done = take_due(&turn->steps, tick_of(turn));
    for (size_t i = 0; i < done.count; i++) reply_now(turn, done.items[i]);
    kerf_array_free(done);
}

static void answer_subscribe(kerf_turn *turn, uint32_t tick_rate, kerf_letter *letter) {
    kerf_subscription wanted = spec_of(letter)->subscribe;
    kerf_interest interest = wanted.interest ? *wanted.interest : (kerf_interest){0};
    wanted.interest = &interest;          /* the reply frees the letter */
    kerf_mailbox *mailbox = letter->from; /* the outbox keeps it alive */
    reply(turn, letter,
          (kerf_ok){.tick = tick_of(turn),
                    .encoding = wanted.encoding == KERF_ENCODING_PLAIN ? "plain" : "packed",
                    .interval = kerf_subscription_interval(&wanted, tick_rate)});
    kerf_audience_join(&turn->audience, mailbox, &wanted, kerf_turn_subject(turn), &turn->outbox);
}

/* A subscription that has been put off has already waited for the commands before it. */
static void answer_questions(kerf_room *room, bool commands_due) {
    kerf_turn *turn = &room->turn;
    size_t kept = 0;
    for (size_t i = 0; i < turn->questions.count; i++) {
        kerf_letter *letter = turn->questions.items[i];
        if (commands_due && !letter->put_off) {
            turn->questions.items[kept++] = letter;
        } else if (spec_of(letter)->type != KERF_REQUEST_SUBSCRIBE) {
            reply_from_world(turn, letter);
        } else if (kerf_audience_prepare_join(&turn->audience, letter->from, &spec_of(letter)->subscribe,
                                              kerf_turn_subject(turn))) {
            answer_subscribe(turn, room->tick_rate, letter);
        } else {
            letter->put_off = true;
            turn->questions.items[kept++] = letter;
        }
    }
    turn->questions.count = kept;
}

/* Steps that nobody waits for stay in memory a while, and then share a chunk. */
static void commit(kerf_turn *turn) {
    kerf_recorder *recorder = turn->simulation->recorder;
    bool awaited = false;
    for (size_t i = 0; i < turn->outbox.count && !awaited; i++) awaited = turn->outbox.items[i].unrecorded != NULL;
    if (awaited) turn->committed = kerf_recorder_commit(recorder);
}

void kerf_room_run_turn(kerf_room *room) {
    kerf_turn *turn = &room->turn;
    for (size_t i = 0; i < turn->arrived.count; i++) read_letter(turn, turn->arrived.items[i]);
    turn->arrived.count = 0;
    if (turn->closed) {
        commit(turn);
        return;
    }

    kerf_memoir_note_clock(&turn->memoir, turn->simulation,
                           (kerf_room_clock){turn->paused, turn->speed, room->threads});
    kerf_audience_note_clock(&turn->audience, turn->paused, turn->speed, tick_of(turn), &turn->outbox);
    bool stepping = turn->paused ? tick_of(turn) < turn->goal : turn->tick_due;
    kerf_audience_begin_turn(&turn->audience, stepping);
    if (stepping && turn->screening) kerf_playhead_step(turn);
    if (stepping && !turn->screening) step(room);
    if (!stepping && turn->paused) kerf_audience_catch_up(&turn->audience, kerf_turn_subject(turn), &turn->outbox);
    answer_steps(turn);
    answer_questions(room, !stepping && commands_are_due(turn, NULL));
    kerf_audience_end_turn(&turn->audience, kerf_turn_subject(turn));
    kerf_memoir_sum_up_if_due(&turn->memoir, turn->simulation, stepping);
    commit(turn);
}
