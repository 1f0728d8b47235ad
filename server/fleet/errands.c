/* Sees to the requests that a session can't answer alone: see room/errand.h. */
#include "base/error.h"
#include "fleet/node.h"
#include "room/errand.h"
#include "room/refusal.h"

#include <inttypes.h>
#include <stdio.h>

/* That a `hello` waits for a room that is opening or leaving here, and any other request for another node. */
#define HELLO_PATIENCE (3 * KERF_SECOND)
#define REQUEST_PATIENCE (30 * KERF_SECOND)

struct kerf_errand {
    kerf_fleet *fleet;
    kerf_mailbox *mailbox; /* which leads to the session for as long as there is one */
    kerf_request_type type;
    char room[KERF_MAX_ROOM_NAME_BYTES + 1], crate[KERF_MAX_ID_BYTES + 1];
    char maker[KERF_MAX_ID_BYTES + 1]; /* the same each time that a client sends one numbered `create_room` */
    uint64_t ticket, deadline;
    kerf_endpoint chosen; /* the node that a new room must open on, unless its port is 0 */
    bool calling;
};

/* Frees it, and returns its session or NULL. */
static kerf_session *conclude(kerf_errand *errand) {
    kerf_fleet *fleet = errand->fleet;
    size_t at = fleet->errands.count - 1;
    while (fleet->errands.items[at] != errand) at--;
    fleet->errands.items[at] = fleet->errands.items[--fleet->errands.count];
    kerf_session *session = errand->mailbox->session;
    kerf_mailbox_release(errand->mailbox);
    free(errand);
    return session;
}

static void refuse(kerf_errand *errand, const kerf_error *error) {
    kerf_session *session = conclude(errand);
    if (session) kerf_errand_refuse(session, error);
}

static void put_off(kerf_errand *errand, const char *why) {
    kerf_error error;
    kerf_error_set(&error, KERF_UNAVAILABLE, "", "%s", why);
    refuse(errand, &error);
}

static bool is_refused(kerf_errand *errand, const kerf_value *reply) {
    if (!kerf_value_get(reply, "code")) return false;
    kerf_error error;
    kerf_read_error(reply, &error);
    refuse(errand, &error);
    return true;
}

/* Returns whether the errand goes on. */
static bool survives(kerf_errand *errand, const kerf_call *call) {
    errand->calling = false;
    if (call->error.status == KERF_OK && !errand->fleet->closed) return !is_refused(errand, &call->reply);
    errand->fleet->hurried = true;
    put_off(errand, "the directory has failed, perhaps after it took the request; try again");
    return false;
}

static bool can_call(kerf_errand *errand) {
    if (errand->fleet->agency.reachable && !errand->fleet->closed) return errand->calling = true;
    put_off(errand, "this node can't reach the directory; try again");
    return false;
}

static void ask(kerf_errand *errand, const char *type, kerf_call_end *end) {
    if (!can_call(errand)) return;
    kerf_bytes request = {0};
    kerf_writer writer = kerf_fleet_request(errand->fleet, &request, type);
    kerf_put_text(kerf_key(&writer, "room"), errand->room);
    kerf_put_integer(kerf_key(&writer, "ticket"), errand->ticket);
    if (errand->crate[0]) kerf_put_text(kerf_key(&writer, "crate"), errand->crate);
    if (errand->maker[0]) kerf_put_text(kerf_key(&writer, "maker"), errand->maker);
    if (errand->chosen.port) kerf_endpoint_write(&errand->chosen, kerf_key(&writer, "chosen"));
    kerf_close(&writer);
    bool changes = errand->type == KERF_REQUEST_CREATE_ROOM || errand->type == KERF_REQUEST_CLOSE_ROOM;
    (changes ? kerf_liaison_ask : kerf_liaison_look_up)(&errand->fleet->directory, &request, end, errand);
}

/* ---- hello ---- */

/* Returns whether the room is or may soon be here, and then admits the client or leaves it to wait. */
static bool is_met_here(kerf_errand *errand) {
    const kerf_room *room = kerf_lobby_find(errand->fleet->lobby, errand->room);
    if (!room || room->leaving) return kerf_tenancy_find(errand->fleet, errand->room) != NULL;
    kerf_session *session = conclude(errand);
    if (session) kerf_errand_admit(session);
    return true;
}

static void on_found(void *context, kerf_call *call) {
    kerf_errand *errand = context;
    kerf_fleet *fleet = errand->fleet;
    errand->calling = false;
    if (!fleet->closed && is_met_here(errand)) return;
    if (!survives(errand, call)) return;
    kerf_endpoint there;
    if (kerf_text_is(&call->reply, "node", fleet->id)) return; /* the offer is on its way */
    if (!kerf_endpoint_read(&there, kerf_value_get(&call->reply, "address")) ||
        kerf_endpoint_is_same(&there, &fleet->endpoint)) { /* this node's earlier life */
        put_off(errand, "the room is between nodes; try again");
        return;
    }
    fleet->counts.redirects++;
    kerf_address address = kerf_endpoint_address(&there);
    kerf_session *session = conclude(errand);
    if (session) kerf_errand_redirect(session, &address);
}

static void route(kerf_errand *errand) {
    if (!is_met_here(errand)) ask(errand, "find", on_found);
}

/* ---- The others ---- */

/* The answer comes with a later heartbeat. */
static void on_accepted(void *errand, kerf_call *call) { survives(errand, call); }

static void on_stored(void *errand, kerf_call *call) {
    if (survives(errand, call)) ask(errand, "create", on_accepted);
}

static void create(kerf_errand *errand, kerf_session *session) {
    uint64_t client, seq = session->errand->order.request.seq;
    memcpy(&client, session->seat->key_digest.bytes, sizeof client);
    if (seq) snprintf(errand->maker, sizeof errand->maker, "%" PRIx64 "-%" PRIu64, client, seq);
    memcpy(errand->chosen.host, session->chosen_host, sizeof errand->chosen.host);
    errand->chosen.port = session->chosen_port;
    if (!session->crate.count) {
        ask(errand, "create", on_accepted);
    } else if (can_call(errand)) {
        kerf_make_id(errand->crate);
        kerf_liaison_store(&errand->fleet->directory, errand->crate, &session->crate, on_stored, errand);
    }
}

static void on_listed(void *errand, kerf_call *call) {
    kerf_session *session = survives(errand, call) ? conclude(errand) : NULL;
    if (!session) return;
    kerf_ok ok = {.tick = session->room->tick};
    ok.rooms = kerf_list_fleet_rooms(session->lobby, kerf_list_at(&call->reply, "rooms"), &call->arena, &ok.room_count);
    kerf_errand_answer(session, &ok);
}

void kerf_errands_hear(kerf_fleet *fleet, const kerf_value *answer) {
    for (size_t i = 0; i < fleet->errands.count; i++) {
        kerf_errand *errand = fleet->errands.items[i];
        if (errand->ticket != kerf_whole_at(answer, "ticket") || errand->calling || errand->type == KERF_REQUEST_HELLO)
            continue;
        kerf_session *session = is_refused(errand, answer) ? NULL : conclude(errand);
        kerf_endpoint there;
        bool placed = kerf_endpoint_read(&there, kerf_value_get(answer, "address"));
        kerf_address address = placed ? kerf_endpoint_address(&there) : (kerf_address){0};
        kerf_ok ok = {.tick = kerf_whole_at(answer, "tick"),
                      .unrecorded = kerf_truth_at(answer, "unrecorded"),
                      .address = placed ? &address : NULL};
        if (session) kerf_errand_answer(session, &ok);
        return;
    }
}

/* ---- All ---- */

void kerf_errands_take(kerf_agency *agency, kerf_session *session) {
    kerf_fleet *fleet = (kerf_fleet *)agency;
    kerf_request_type type = session->errand->order.request.spec.type;
    kerf_errand *errand = KERF_NEW(kerf_errand, 1);
    *errand = (kerf_errand){.fleet = fleet,
                            .mailbox = kerf_mailbox_retain(session->mailbox),
                            .type = type,
                            .ticket = ++fleet->last_ticket,
                            .deadline = uv_hrtime() + (type == KERF_REQUEST_HELLO ? HELLO_PATIENCE : REQUEST_PATIENCE)};
    memcpy(errand->room, session->errand_room, sizeof errand->room);
    kerf_array_push(fleet->errands, errand);
    if (type == KERF_REQUEST_HELLO)
        route(errand);
    else if (type == KERF_REQUEST_CREATE_ROOM)
        create(errand, session);
    else if (type == KERF_REQUEST_CLOSE_ROOM)
        ask(errand, "close", on_accepted);
    else
        ask(errand, "list", on_listed);
}

void kerf_errands_review(kerf_fleet *fleet) {
    for (size_t i = fleet->errands.count; i-- > 0;) {
        kerf_errand *errand = fleet->errands.items[i];
        bool hello = errand->type == KERF_REQUEST_HELLO;
        if (errand->calling) continue;
        if (!errand->mailbox->session)
            conclude(errand);
        else if (fleet->lobby->now > errand->deadline)
            put_off(errand, hello ? "the room is between nodes; try again"
                                  : "no node has answered in time; the request may still take effect");
        else if (hello)
            route(errand);
    }
}

void kerf_errands_free(kerf_fleet *fleet) {
    while (fleet->errands.count) conclude(fleet->errands.items[fleet->errands.count - 1]);
    kerf_array_free(fleet->errands);
}
