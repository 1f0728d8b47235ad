/* A running `kerf serve` on a free port of loopback, with one client. */
#ifndef KERF_TESTS_SESSION_H
#define KERF_TESTS_SESSION_H

#include "kerf/client.h"
#include "program.h"

#define FLOOR "{'name':'floor','motion':'static','shape':{'type':'box','size':[40,2,40]},'position':[0,-1,0]}"
#define SERVE(...) KERF("serve", "--port", "0", __VA_ARGS__)

typedef struct session {
    program server;
    uint16_t port;
    kerf_client *client;
} session;

session session_start(const char *const *command);
kerf_client *session_join(const session *running);
/* The server must stop cleanly. */
void session_stop(session *running, int signal);

/* Sends JSON that has ' for ". */
kerf_request_id send_request(kerf_client *client, const char *json);
/* The reply must be no error. */
const kerf_client_message *await_reply(kerf_client *client, kerf_request_id request);
const kerf_client_message *next_message(kerf_client *client);
/* Steps a paused room, which applies the commands that wait. */
void step_room(kerf_client *client, int ticks);
const kerf_client_message *fetch_state(kerf_client *client, bool meshes);
const kerf_client_body_state *body_named(const kerf_client_state *state, const char *name);

#endif
