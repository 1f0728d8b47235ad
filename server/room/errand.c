#include "room/errand.h"

#include "room/attendance.h"

#include <stdio.h>

static bool hand_over(kerf_session *session, kerf_letter *letter, const char *room) {
    if (room) snprintf(session->errand_room, sizeof session->errand_room, "%s", room);
    session->errand = letter;
    session->lobby->agency->take(session->lobby->agency, session);
    return true;
}

bool kerf_errand_take_hello(kerf_session *session, kerf_letter *letter) {
    kerf_order *order = &letter->order;
    if (!session->lobby->agency || order->error.status != KERF_OK || order->request.spec.type != KERF_REQUEST_HELLO)
        return false;
    const char *name;
    order->error.status = kerf_find_wanted_room(session->lobby, &order->request.spec.hello, &name, &order->error);
    const kerf_room *room = kerf_lobby_find(session->lobby, name);
    return order->error.status == KERF_OK && (!room || room->leaving) && hand_over(session, letter, name);
}

/* A room of this node goes through the directory too, so that its name is free everywhere by the time of the reply. */
static bool is_closed_here(const kerf_session *session, const char *name) {
    if (!name || strcmp(name, session->room->name) == 0 || strcmp(name, KERF_DEFAULT_ROOM) == 0) return true;
    return !session->lobby->agency->reachable && kerf_lobby_find(session->lobby, name);
}

bool kerf_errand_take_request(kerf_session *session, kerf_letter *letter) {
    const kerf_request_spec *spec = &letter->order.request.spec;
    if (!session->lobby->agency || letter->order.error.status != KERF_OK) {
        session->errand_room[0] = '\0';
        return false;
    }
    switch (spec->type) {
    case KERF_REQUEST_CREATE_ROOM: return hand_over(session, letter, NULL);
    case KERF_REQUEST_CLOSE_ROOM:
        return !is_closed_here(session, spec->room.name) && hand_over(session, letter, spec->room.name);
    case KERF_REQUEST_LIST_ROOMS: return !session->seat->grant.room[0] && hand_over(session, letter, NULL);
    default: return false;
    }
}

/* ---- Ending one ---- */

static kerf_letter *take_back(kerf_session *session) {
    kerf_letter *letter = session->errand;
    session->errand = NULL;
    session->errand_room[0] = '\0';
    kerf_array_free(session->crate);
    kerf_lobby_stir_session(session);
    return letter;
}

void kerf_errand_answer(kerf_session *session, const kerf_ok *ok) {
    kerf_session_send(session, session->errand->order.request.req, &kerf_ok_schema, ok);
    kerf_letter_free(take_back(session));
}

void kerf_errand_refuse(kerf_session *session, const kerf_error *error) {
    kerf_session_refuse(session, session->errand->order.request.req, error);
    if (!session->seat) session->state = KERF_SESSION_OVER;
    kerf_letter_free(take_back(session));
}

void kerf_errand_redirect(kerf_session *session, const kerf_address *address) {
    kerf_packet *packet = kerf_packet_create();
    kerf_write_redirect(&packet->bytes, session->mailbox->format, session->errand->order.request.req, address);
    kerf_mailbox_put(session->mailbox, packet);
    session->state = KERF_SESSION_OVER;
    kerf_letter_free(take_back(session));
}

void kerf_errand_admit(kerf_session *session) {
    kerf_letter *hello = take_back(session);
    if (session->state == KERF_SESSION_STRANGER && !session->mailbox->closed)
        kerf_session_greet(session, hello);
    else
        kerf_letter_free(hello);
}
