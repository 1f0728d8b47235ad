#include "room/session.h"

#include "base/error.h"
#include "messages/reply.h"

#include <string.h>

/* A message longer than this is decoded off the I/O thread; no more than this is read ahead of a request that waits. */
enum { QUICK_MESSAGE_BYTES = 65536, READ_AHEAD_BYTES = 65536 };

kerf_session kerf_session_start(kerf_room *room, uint64_t client) {
    return (kerf_session){.client = client,
                          .room = room,
                          .mailbox = kerf_mailbox_create(),
                          .frames = {.max_bytes = KERF_MAX_HELLO_BYTES},
                          .starved = true};
}

void kerf_session_free(kerf_session *session) {
    session->mailbox->closed = true;
    kerf_mailbox_sent(session->mailbox, &session->mailbox->queue);
    kerf_mailbox_release(session->mailbox);
    kerf_letter_free(session->slow);
    kerf_array_free(session->slow_message);
    kerf_frames_free(&session->frames);
}

/* ---- Replies that need no room ---- */

static void answer(kerf_session *session, const kerf_request *request, const kerf_schema *schema, const void *object) {
    kerf_packet *packet = kerf_packet_create();
    kerf_write_reply(&packet->bytes, session->mailbox->format, request->req, schema, object);
    kerf_mailbox_put(session->mailbox, packet);
}

static void refuse(kerf_session *session, const kerf_value *req, const kerf_error *error) {
    kerf_packet *packet = kerf_packet_create();
    kerf_write_error(&packet->bytes, session->mailbox->format, req, session->room->tick, error);
    kerf_mailbox_put(session->mailbox, packet);
}

static void refuse_stream(kerf_session *session, uint8_t first_byte) {
    static const char http[] = "HTTP/1.1 501 Not Implemented\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
                               "This is a Kerf server. It speaks JSON lines and MessagePack over TCP, not HTTP.\n";
    session->state = KERF_SESSION_OVER;
    if (first_byte >= 'A' && first_byte <= 'Z') {
        kerf_packet *packet = kerf_packet_create();
        kerf_write_bytes(&packet->bytes, http, sizeof http - 1);
        kerf_mailbox_put(session->mailbox, packet);
        return;
    }
    refuse(session, NULL,
           &(kerf_error){.status = KERF_INVALID,
                         .message = "send one JSON object a line, or MessagePack after a 4-byte big-endian length"});
}

static kerf_status admit(kerf_session *session, const kerf_request *request, kerf_error *error) {
    const kerf_room *room = session->room;
    if (request->spec.type != KERF_REQUEST_HELLO)
        return kerf_fail(error, KERF_INVALID, "type", "the first message must be {\"type\":\"hello\",\"protocol\":1}");
    const char *wanted = request->spec.hello.room ? request->spec.hello.room : KERF_DEFAULT_ROOM;
    if (strcmp(wanted, room->name) != 0)
        return kerf_fail(error, KERF_NOT_FOUND, "room", "no room is named \"%s\"", wanted);
    session->state = KERF_SESSION_ADMITTED;
    session->frames.max_bytes = KERF_MAX_REQUEST_BYTES;
    answer(session, request, &kerf_welcome_schema,
           &(kerf_welcome){.protocol = KERF_PROTOCOL_VERSION,
                           .simulation = KERF_SIMULATION_VERSION,
                           .client = session->client,
                           .room = room->name,
                           .role = "admin",
                           .tick = room->tick,
                           .tick_rate = room->tick_rate,
                           .paused = room->paused});
    return KERF_OK;
}

/* ---- Requests ---- */

static void decode(kerf_letter *letter, const uint8_t *message) {
    kerf_order *order = &letter->order;
    order->error.status =
        kerf_request_read(&order->request, letter->from->format, message, letter->size, &order->error);
}

static void prepare(kerf_order *order, const kerf_loader *loader) {
    if (order->error.status == KERF_OK)
        order->error.status = kerf_request_prepare(&order->request, loader, &order->error);
}

static void dispatch(kerf_session *session, kerf_letter *letter) {
    const kerf_request *request = &letter->order.request;
    kerf_error *error = &letter->order.error;
    if (session->state != KERF_SESSION_ADMITTED) {
        if (error->status != KERF_OK || admit(session, request, error) != KERF_OK) session->state = KERF_SESSION_OVER;
    } else if (error->status == KERF_OK && request->spec.type == KERF_REQUEST_HELLO) {
        kerf_error_set(error, KERF_CONFLICT, "type", "this connection has said hello already");
    } else if (error->status == KERF_OK && request->spec.type == KERF_REQUEST_PING) {
        answer(session, request, &kerf_ok_schema, &(kerf_ok){.tick = session->room->tick});
    } else if (error->status == KERF_OK) {
        kerf_room_post(session->room, letter);
        return;
    }
    if (error->status != KERF_OK) refuse(session, request->req, error);
    kerf_letter_free(letter);
}

static void read_message(kerf_session *session, kerf_frame frame) {
    kerf_letter *letter = kerf_letter_create(session->mailbox, frame.size);
    if (frame.size > QUICK_MESSAGE_BYTES) {
        kerf_write_bytes(&session->slow_message, frame.bytes, frame.size);
        session->slow = letter;
        return;
    }
    decode(letter, frame.bytes);
    if (session->state == KERF_SESSION_ADMITTED) {
        if (letter->order.error.status == KERF_OK && kerf_request_is_slow(&letter->order.request)) {
            session->slow = letter;
            return;
        }
        prepare(&letter->order, &session->room->loader);
    }
    dispatch(session, letter);
}

void kerf_session_do_slow_work(kerf_session *session) {
    if (session->slow_message.count) decode(session->slow, session->slow_message.items);
    kerf_array_free(session->slow_message);
    prepare(&session->slow->order, &session->room->loader);
}

void kerf_session_finish_slow_work(kerf_session *session) {
    kerf_letter *letter = session->slow;
    session->slow = NULL;
    dispatch(session, letter);
}

/* ---- The stream ---- */

void kerf_session_receive(kerf_session *session, const void *bytes, size_t size) {
    if (size && session->state == KERF_SESSION_SILENT) {
        uint8_t first_byte = *(const uint8_t *)bytes;
        session->state = KERF_SESSION_STRANGER;
        if (!kerf_frames_detect(first_byte, &session->frames.format)) refuse_stream(session, first_byte);
        session->mailbox->format = session->frames.format;
    }
    if (session->state != KERF_SESSION_OVER) kerf_frames_feed(&session->frames, bytes, size);
}

void kerf_session_end_input(kerf_session *session) {
    /* A last line may lack its end. */
    if (session->frames.format == KERF_FORMAT_JSON) kerf_frames_feed(&session->frames, "\n", 1);
    session->input_ended = true;
}

static bool can_read(const kerf_session *session) {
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
            refuse(session, NULL, &error);
            session->state = KERF_SESSION_OVER;
        } else if (frame.bytes) {
            read_message(session, frame);
        } else {
            session->starved = true;
        }
    }
    if (session->input_ended && session->starved && !session->mailbox->unanswered) session->state = KERF_SESSION_OVER;
    if (session->state == KERF_SESSION_OVER) session->mailbox->closed = true;
}

bool kerf_session_wants_input(const kerf_session *session) {
    if (session->input_ended) return false;
    return session->state == KERF_SESSION_OVER || session->starved ||
           session->frames.buffer.count - session->frames.start < READ_AHEAD_BYTES;
}

bool kerf_session_overflowed(const kerf_session *session) {
    return session->mailbox->late_event_bytes > KERF_MAX_LATE_EVENT_BYTES;
}
