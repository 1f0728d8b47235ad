#include "room/session.h"

#include "base/error.h"
#include "room/attendance.h"
#include "room/errand.h"
#include "room/limits.h"
#include "room/opening.h"
#include "room/reception.h"

#include <string.h>

/* A message longer than this is decoded off the I/O thread; no more than this is read ahead of a request that waits. */
enum { QUICK_MESSAGE_BYTES = 65536, READ_AHEAD_BYTES = 65536 };
/* What any request costs to read, as if it were this much longer. */
enum { BYTES_OF_A_REQUEST = 64 };

void kerf_session_start(kerf_session *session, kerf_lobby *lobby) {
    *session = (kerf_session){.lobby = lobby,
                              .mailbox = kerf_mailbox_create(),
                              .frames = {.max_bytes = KERF_MAX_HELLO_BYTES},
                              .starved = true};
    session->mailbox->session = session;
}

static void count_sent_bytes(kerf_session *session) {
    KERF_COUNT(session->lobby, session->room, bytes_out, session->mailbox->sent_bytes);
    session->mailbox->sent_bytes = 0;
}

void kerf_session_free(kerf_session *session) {
    kerf_sessions *stirred = &session->lobby->stirred_sessions;
    for (size_t i = 0; i < stirred->count && session->stirred; i++)
        if (stirred->items[i] == session) stirred->items[i] = NULL;
    kerf_dismiss(session, NULL);
    count_sent_bytes(session);
    session->mailbox->closed = true;
    session->mailbox->session = NULL;
    kerf_mailbox_sent(session->mailbox, &session->mailbox->queue);
    kerf_mailbox_release(session->mailbox);
    kerf_letter_free(session->slow);
    kerf_letter_free(session->errand);
    kerf_array_free(session->crate);
    kerf_array_free(session->slow_message);
    kerf_frames_free(&session->frames);
    if (session->new_room[0]) kerf_lobby_unreserve(session->lobby, session->new_room);
    kerf_stage_destroy(session->new_stage);
    kerf_seat_release(session->seat);
    kerf_room_release(session->room);
}

/* ---- Replies that need no room ---- */

void kerf_session_send(kerf_session *session, const kerf_value *req, const kerf_schema *schema, const void *object) {
    kerf_packet *packet = kerf_packet_create();
    kerf_write_reply(&packet->bytes, session->mailbox->format, req, schema, object);
    kerf_mailbox_put(session->mailbox, packet);
}

void kerf_session_refuse(kerf_session *session, const kerf_value *req, const kerf_error *error) {
    KERF_COUNT(session->lobby, session->room, refusals[error->status], 1);
    kerf_packet *packet = kerf_packet_create();
    kerf_write_error(&packet->bytes, session->mailbox->format, req, session->room ? session->room->tick : 0, error);
    kerf_mailbox_put(session->mailbox, packet);
}

void kerf_session_turn_away(kerf_session *session, const kerf_error *error) {
    kerf_session_refuse(session, NULL, error);
    session->state = KERF_SESSION_OVER;
}

/* ---- Requests: each is decoded, vetted, prepared and dispatched. The first and third may be slow ---- */

static void decode(kerf_letter *letter, kerf_format format, const uint8_t *message, const kerf_limits *limits) {
    kerf_order *order = &letter->order;
    order->error.status = kerf_request_read(&order->request, format, message, letter->size, &order->error);
    if (order->error.status == KERF_OK)
        order->error.status = kerf_limits_check_depth(limits, &order->request.document.value, &order->error);
}

static void prepare(kerf_session *session, kerf_order *order) {
    const kerf_lobby_settings *settings = &session->lobby->settings;
    kerf_error *error = &order->error;
    if (session->errand_room[0])
        error->status = kerf_opening_pack(settings, session->room, &order->request, &session->crate, error);
    else if (session->new_room[0])
        error->status =
            kerf_opening_build(settings, session->new_room, session->room, &order->request, &session->new_stage, error);
    else
        error->status = kerf_request_prepare(&order->request, &session->room->loader, error);
}

/* Whether the ledger keeps its outcome. */
static bool is_numbered(const kerf_order *order) {
    kerf_request_type type = order->request.spec.type;
    return order->request.seq &&
           (type == KERF_REQUEST_COMMAND || type == KERF_REQUEST_STEP || type == KERF_REQUEST_PAUSE ||
            type == KERF_REQUEST_PLAY || type == KERF_REQUEST_SPEED || type == KERF_REQUEST_SEEK);
}

static void dispatch(kerf_session *session, kerf_letter *letter) {
    kerf_request *request = &letter->order.request;
    kerf_error *error = &letter->order.error;
    if (kerf_errand_take_request(session, letter)) return;
    bool may_change = session->seat->grant.role == KERF_ROLE_ADMIN || session->seat->player[0];
    if (!may_change || !is_numbered(&letter->order)) request->seq = 0;
    kerf_room *addressee = session->room;
    letter->unrecorded = kerf_reception_is_unrecorded(session);
    if (!request->seq) error->status = kerf_reception_serve(session, request, &addressee, error);
    if (addressee && (request->seq || error->status == KERF_OK)) {
        kerf_room_post(addressee, letter);
        return;
    }
    if (error->status != KERF_OK) kerf_session_refuse(session, request->req, error);
    kerf_letter_free(letter);
}

void kerf_session_greet(kerf_session *session, kerf_letter *letter) {
    kerf_order *order = &letter->order;
    if (order->error.status != KERF_OK || kerf_greet(session, &order->request, &order->error) != KERF_OK) {
        kerf_session_refuse(session, order->request.req, &order->error);
        session->state = KERF_SESSION_OVER;
    }
    kerf_letter_free(letter);
}

static void greet(kerf_session *session, kerf_letter *letter) {
    if (!kerf_errand_take_hello(session, letter)) kerf_session_greet(session, letter);
}

static void take_decoded(kerf_session *session, kerf_letter *letter) {
    kerf_order *order = &letter->order;
    order->error.status = kerf_reception_vet(session, &order->request, &order->error);
    if (order->error.status == KERF_OK && kerf_request_is_slow(&order->request)) {
        session->slow = letter;
        return;
    }
    if (order->error.status == KERF_OK) prepare(session, order);
    dispatch(session, letter);
}

static void read_message(kerf_session *session, kerf_frame frame) {
    KERF_COUNT(session->lobby, session->room, requests, 1);
    if (session->seat && session->seat->grant.role != KERF_ROLE_ADMIN)
        session->seat->intake += frame.size + BYTES_OF_A_REQUEST;
    kerf_letter *letter = kerf_letter_create(session->mailbox, session->seat, frame.size);
    if (frame.size > QUICK_MESSAGE_BYTES) {
        kerf_write_bytes(&session->slow_message, frame.bytes, frame.size);
        session->slow_format = frame.format;
        session->slow = letter;
        return;
    }
    decode(letter, frame.format, frame.bytes, &session->lobby->settings.def.limits);
    (session->seat ? take_decoded : greet)(session, letter);
}

void kerf_session_do_slow_work(kerf_session *session) {
    if (session->slow_message.count)
        decode(session->slow, session->slow_format, session->slow_message.items, &session->lobby->settings.def.limits);
    else
        prepare(session, &session->slow->order);
}

void kerf_session_finish_slow_work(kerf_session *session) {
    kerf_letter *letter = session->slow;
    bool decoded_only = session->slow_message.count > 0;
    session->slow = NULL;
    kerf_array_free(session->slow_message);
    /* One that has been replaced must not slip a command in behind those of its successor. */
    if (session->state == KERF_SESSION_OVER && !session->new_room[0] && !session->errand_room[0])
        kerf_letter_free(letter);
    else
        (decoded_only ? take_decoded : dispatch)(session, letter);
}

/* ---- The stream ---- */

void kerf_session_receive(kerf_session *session, const void *bytes, size_t size) {
    KERF_COUNT(session->lobby, session->room, bytes_in, size);
    if (size) session->heard_time = session->lobby->now;
    if (size && session->state == KERF_SESSION_SILENT) {
        static const kerf_error unframed = {
            .status = KERF_INVALID,
            .message = "send one JSON object a line, or MessagePack after a 4-byte big-endian length"};
        session->state = KERF_SESSION_STRANGER;
        if (!kerf_frames_detect(*(const uint8_t *)bytes, &session->frames.format))
            kerf_session_turn_away(session, &unframed);
        session->mailbox->format = session->frames.format;
    }
    if (session->state != KERF_SESSION_OVER) kerf_frames_feed(&session->frames, bytes, size);
}

void kerf_session_receive_part(kerf_session *session, kerf_format format, const void *bytes, size_t size, bool last) {
    KERF_COUNT(session->lobby, session->room, bytes_in, size);
    session->heard_time = session->lobby->now;
    if (session->state == KERF_SESSION_SILENT) {
        session->state = KERF_SESSION_STRANGER;
        session->mailbox->format = format;
    }
    if (session->state != KERF_SESSION_OVER) kerf_frames_feed_part(&session->frames, format, bytes, size, last);
}

void kerf_session_end_input(kerf_session *session) {
    /* A last line may lack its end. */
    if (session->frames.format == KERF_FORMAT_JSON && !session->frames.in_parts)
        kerf_frames_feed(&session->frames, "\n", 1);
    session->input_ended = true;
}

static bool can_read(const kerf_session *session) {
    if (session->seat && session->seat->intake > KERF_MAX_INTAKE_BYTES) return false;
    if (session->errand || (session->room && (session->room->leaving || session->room->held))) return false;
    return session->state != KERF_SESSION_OVER && !session->slow && !session->mailbox->held &&
           session->mailbox->unsent <= KERF_CLOGGED_BYTES;
}

bool kerf_session_has_more(const kerf_session *session) { return can_read(session) && !session->starved; }

void kerf_session_advance(kerf_session *session) {
    session->starved = false;
    for (int taken = 0; taken < KERF_REQUESTS_AT_A_TIME && kerf_session_has_more(session); taken++) {
        kerf_frame frame;
        kerf_error error;
        if (kerf_frames_next(&session->frames, &frame, &error) != KERF_OK) {
            kerf_session_refuse(session, NULL, &error);
            session->state = KERF_SESSION_OVER;
        } else if (frame.bytes) {
            read_message(session, frame);
        } else {
            session->starved = true;
        }
    }
    if (session->input_ended && session->starved && !session->mailbox->unanswered) session->state = KERF_SESSION_OVER;
    if (session->state == KERF_SESSION_OVER) {
        session->mailbox->closed = true;
        kerf_dismiss(session, NULL);
    }
    count_sent_bytes(session);
    if (kerf_session_has_more(session)) kerf_lobby_stir_session(session);
    if (session->room && session->room->paused) kerf_lobby_stir_room(session->room); /* it may have caught up */
}

bool kerf_session_wants_input(const kerf_session *session) {
    if (session->input_ended) return false;
    return session->state == KERF_SESSION_OVER || session->starved ||
           session->frames.buffer.count - session->frames.start < READ_AHEAD_BYTES;
}
