/* What a client holds, and how a request gets onto its link. */
#ifndef KERF_CLIENT_INNER_H
#define KERF_CLIENT_INNER_H

#include "kerf/client.h"
#include "link.h"
#include "mirror.h"

struct kerf_client {
    kerf_link link;
    kerf_error failure; /* why the link is closed; KERF_OK while it is open */
    kerf_request_id last_request;

    double silence_timeout;
    double last_ping;        /* when it was sent */
    double unanswered_since; /* the first ping after the last byte from the server, or HUGE_VAL */

    kerf_client_welcome welcome; /* its room is NULL until it comes */
    kerf_arena welcome_arena;
    kerf_mirror mirror;

    kerf_arena arena; /* of the message in hand */
    kerf_value value; /* null if there is none */
    kerf_client_message message;
};

/* Starts a request on the link's queue. Write its fields, then hand it to kerf_client_send_request. */
kerf_writer kerf_client_open_request(kerf_client *client, const char *type);
kerf_status kerf_client_send_request(kerf_client *client, kerf_writer *writer, kerf_request_id *request,
                                     kerf_error *error);

#endif
