/* Starts, drives and stops a server. */
#include "session.h"

session session_start(const char *const *command) {
    static const char opening[] = "listening on 127.0.0.1:";
    session running = {.server = program_start(command)};
    const char *line = program_first_line(&running.server);
    assert_memory_equal(line, opening, sizeof opening - 1);
    running.port = (uint16_t)strtoul(line + sizeof opening - 1, NULL, 10);
    running.client = session_join(&running);
    return running;
}

kerf_client *session_join(const session *running) {
    kerf_client_def def = kerf_client_def_default();
    def.port = running->port;
    def.connect_timeout = def.silence_timeout = def.reconnect_timeout = PATIENCE;
    kerf_client *client = NULL;
    kerf_error error;
    if (kerf_client_connect(&def, &client, &error) != KERF_OK) fail_msg("%s", error.message);
    return client;
}

void session_stop(session *running, int signal) {
    outcome result = program_finish(&running->server, signal);
    if (result.status != 0) fail_msg("exit status %d, with: %s", result.status, result.err);
    kerf_client_close(running->client);
}

kerf_request_id send_request(kerf_client *client, const char *json) {
    kerf_request_id request = 0;
    assert_ok(kerf_client_send_json(client, scratch_json(json), &request, NULL));
    return request;
}

const kerf_client_message *await_reply(kerf_client *client, kerf_request_id request) {
    const kerf_client_message *reply = NULL;
    kerf_error error;
    if (kerf_client_await(client, request, PATIENCE, &reply, &error) != KERF_OK) fail_msg("%s", error.message);
    return reply;
}

const kerf_client_message *next_message(kerf_client *client) {
    const kerf_client_message *message = NULL;
    kerf_error error;
    if (kerf_client_wait(client, PATIENCE, &message, &error) != KERF_OK) fail_msg("%s", error.message);
    assert_non_null(message);
    return message;
}

void step_room(kerf_client *client, int ticks) {
    kerf_request_id request = send_request(client, scratch_text("{'type':'step','ticks':%d}", ticks));
    for (const kerf_client_message *message = NULL; !message || message->request != request;) {
        message = next_message(client);
        if (message->error) fail_msg("%s", message->error->message);
    }
}

const kerf_client_message *fetch_state(kerf_client *client, bool meshes) {
    kerf_request_id request = 0;
    assert_ok(kerf_client_get_state(client, meshes, &request, NULL));
    const kerf_client_message *reply = await_reply(client, request);
    assert_non_null(reply->state);
    return reply;
}

const kerf_client_body_state *body_named(const kerf_client_state *state, const char *name) {
    for (size_t i = 0; i < state->body_count; i++)
        if (state->bodies[i]->name && strcmp(state->bodies[i]->name, name) == 0) return state->bodies[i];
    fail_msg("no body is named %s", name);
    return NULL;
}
