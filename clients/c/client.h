/* What a client holds, and how a request gets onto its link. */
#ifndef KERF_CLIENT_INNER_H
#define KERF_CLIENT_INNER_H

#include "backlog.h"
#include "clock.h"
#include "feed.h"
#include "kerf/client.h"
#include "link.h"
#include "prediction.h"
#include "wire/route.h"

#define KERF_HELLO_REQUEST 1
#define KERF_PING_REQUEST ((kerf_request_id)KERF_MAX_EXACT_INTEGER) /* a caller's never count so far */

typedef enum kerf_client_phase {
    KERF_CLIENT_DIALING,  /* the link is being opened */
    KERF_CLIENT_GREETING, /* hello has been sent */
    KERF_CLIENT_ADMITTED,
    KERF_CLIENT_RESTING /* between two attempts to come back */
} kerf_client_phase;

struct kerf_client {
    kerf_client_def def; /* with texts of its own */
    kerf_link link;
    kerf_route route;
    kerf_client_phase phase;
    double deadline;       /* of this attempt to connect, or of the rest */
    double last_chance;    /* after which no further attempt is made */
    kerf_error failure;    /* why it has ended; KERF_OK until then */
    kerf_error lapse;      /* why the last connection or attempt did */
    bool redirected;       /* whether that attempt has settled where the next goes, at once */
    bool moved;            /* whether that connection's room was */
    const char *rejoining; /* why it must join as a new client: "restarted" or "forgotten"; or NULL */
    bool joined_anew;      /* from that welcome until the first snapshot */

    kerf_request_id abandoned; /* those up to this were the old client's, if it has joined anew */
    kerf_request_id last_request;
    uint64_t max_request_bytes; /* as the welcome says, or 0 */
    kerf_bytes draft;           /* the request that is being written */
    kerf_request_role draft_role;
    kerf_client_backlog backlog; /* before the welcome, and after it if the client can resume */

    double last_ping;        /* when it was sent */
    double unanswered_since; /* the first ping after the last byte from the server, or HUGE_VAL */
    size_t pings;            /* that await their reply */

    kerf_client_welcome welcome; /* its room is NULL until the first comes */
    kerf_arena welcome_arena;
    kerf_feed feed;
    kerf_clock clock;
    kerf_prediction prediction;
    double last_walk;
    kerf_arena frame_arena;
    kerf_client_clock reading; /* of the clock, for the caller */

    kerf_arena arena; /* of the message in hand */
    kerf_value value; /* null if there is none */
    kerf_client_message message;
};

/* ---- sending.c ---- */

/* Starts a request. Write its fields, then hand it to kerf_client_send_request. */
kerf_writer kerf_client_open_request(kerf_client *client, const char *type);
kerf_status kerf_client_send_request(kerf_client *client, kerf_writer *writer, kerf_request_id *request,
                                     kerf_error *error);
/* One of the library's own, which is for this connection alone. */
void kerf_client_send_own(kerf_client *client, kerf_writer *writer, kerf_request_id number);
bool kerf_client_can_resume(const kerf_client *client);
kerf_status kerf_client_report_failure(const kerf_client *client, kerf_error *error);

/* ---- receiving.c ---- */

/* Reads until a frame has become `client->message`, which sets `*for_caller`, or no more has come. */
kerf_status kerf_client_receive(kerf_client *client, bool *for_caller, kerf_error *error);

#endif
