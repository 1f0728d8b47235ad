/* A client's life: connecting, the pings, coming back after a drop, and its end. */
#include "client.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

#define MAX_WELCOME_BYTES 65536 /* so that another kind of server is found out by its first bytes */
#define LONGEST_PING_INTERVAL 2.0
#define LONGEST_TIMEOUT 1e9

kerf_client_def kerf_client_def_default(void) {
    return (kerf_client_def){.host = "127.0.0.1",
                             .port = 7777,
                             .connect_timeout = 5,
                             .silence_timeout = 10,
                             .max_message_bytes = (size_t)256 << 20,
                             .reconnect_timeout = 30,
                             .max_mirror_bytes = (size_t)2 << 30,
                             .rejoin = true};
}

/* ---- Connecting ---- */

static void dial(kerf_client *client) {
    client->phase = KERF_CLIENT_DIALING;
    client->deadline = kerf_link_now() + client->def.connect_timeout;
    kerf_link_open(&client->link, client->route.next.host, client->route.next.port);
}

static void say_hello(kerf_client *client) {
    const kerf_client_def *def = &client->def;
    const char *resume = client->rejoining ? NULL : client->welcome.resume;
    const char *room = client->welcome.room ? client->welcome.room : def->room;
    kerf_writer writer = kerf_client_open_request(client, "hello");
    kerf_put_integer(kerf_key(&writer, "protocol"), KERF_PROTOCOL_VERSION);
    if (room) kerf_put_text(kerf_key(&writer, "room"), room);
    if (def->token) kerf_put_text(kerf_key(&writer, "token"), def->token);
    if (def->role) kerf_put_text(kerf_key(&writer, "role"), def->role);
    if (resume) kerf_put_text(kerf_key(&writer, "resume"), resume);
    kerf_client_send_own(client, &writer, KERF_HELLO_REQUEST);
    client->phase = KERF_CLIENT_GREETING;
    client->link.incoming.max_bytes = MAX_WELCOME_BYTES;
    client->last_ping = kerf_link_now();
    client->unanswered_since = HUGE_VAL;
    client->pings = 0;
}

static double ping_interval(const kerf_client *client) {
    return real_min(client->def.silence_timeout / 4, LONGEST_PING_INTERVAL);
}

/* Pings keep the server from dropping an idle client, and find out a server that has gone without a word. Silence
 * counts from a ping, so a game that has not polled for a while does not blame the server. */
static kerf_status keep_alive(kerf_client *client, kerf_error *error) {
    double now = kerf_link_now();
    if (now - client->unanswered_since > client->def.silence_timeout)
        return kerf_fail(error, KERF_TIMED_OUT, "", "the server has been silent for %g s", client->def.silence_timeout);
    if (now - client->last_ping < ping_interval(client)) return KERF_OK;
    kerf_writer writer = kerf_client_open_request(client, "ping");
    kerf_client_send_own(client, &writer, KERF_PING_REQUEST);
    client->pings++;
    client->last_ping = now;
    client->unanswered_since = real_min(client->unanswered_since, now);
    return KERF_OK;
}

/* What was asked of the old world is not for the new, so each such request gets an error in place of its reply. */
static bool refuse_abandoned(kerf_client *client) {
    kerf_request_id oldest = kerf_client_backlog_oldest(&client->backlog);
    if (!oldest || oldest > client->abandoned) return false;
    kerf_client_backlog_answer(&client->backlog, oldest, false);
    client->message = (kerf_client_message){.type = KERF_CLIENT_ERROR,
                                            .request = oldest,
                                            .tick = client->feed.mirror.tick,
                                            .error = &client->lapse,
                                            .code = client->rejoining,
                                            .time_scale = 1};
    return true;
}

static kerf_status advance(kerf_client *client, bool *for_caller, kerf_error *error) {
    if (client->phase == KERF_CLIENT_RESTING) {
        *for_caller = refuse_abandoned(client);
        if (*for_caller || kerf_link_now() < client->deadline) return KERF_OK;
        dial(client);
    }
    if (client->phase == KERF_CLIENT_DIALING) {
        KERF_TRY(kerf_link_dial(&client->link, client->deadline, error));
        if (!client->link.connected) return KERF_OK;
        say_hello(client);
    }
    kerf_link_flush(&client->link);
    KERF_TRY(kerf_client_receive(client, for_caller, error));
    if (client->phase == KERF_CLIENT_ADMITTED) return keep_alive(client, error);
    if (kerf_link_now() < client->deadline) return KERF_OK;
    return kerf_fail(error, KERF_TIMED_OUT, "", "the server has not replied in %.3g s", client->def.connect_timeout);
}

/* A first connection is tried again only in a fleet, where a room may be between nodes. */
static bool may_try_again(const kerf_client *client, bool answered) {
    kerf_status cause = client->lapse.status;
    if (!answered && cause != KERF_DISCONNECTED && cause != KERF_TIMED_OUT) return false;
    return client->welcome.room ? kerf_client_can_resume(client) : client->route.in_fleet;
}

/* After a lapse: rests before the next attempt, or ends for good. Returns whether the caller is to hear of it. */
static bool recover(kerf_client *client) {
    double now = kerf_link_now();
    bool dropped = client->phase == KERF_CLIENT_ADMITTED, moved = client->moved;
    kerf_link_close(&client->link);
    client->phase = KERF_CLIENT_RESTING;
    client->value = (kerf_value){0};
    client->deadline = now;
    bool redirected = client->redirected;
    client->redirected = client->moved = false;
    if (redirected) return false;

    bool answered = !dropped && kerf_route_is_passing(kerf_status_name(client->lapse.status));
    if (dropped) client->last_chance = now + client->def.reconnect_timeout;
    double pause = dropped ? kerf_route_leave(&client->route, client->lapse.status == KERF_TIMED_OUT, now)
                           : kerf_route_retry(&client->route, answered);
    /* The clock's last digits keep a server's clients from all coming back at once. */
    client->deadline = real_min(now + pause * (0.5 + fmod(now * 1e6, 1) / 2), client->last_chance);
    if (!may_try_again(client, answered) || now >= client->last_chance) client->failure = client->lapse;
    client->message = (kerf_client_message){.type = KERF_CLIENT_INTERRUPTED,
                                            .tick = client->feed.mirror.tick,
                                            .code = moved ? "moved" : NULL,
                                            .cause = &client->lapse,
                                            .time_scale = 1};
    return dropped;
}

/* ---- Polling ---- */

kerf_status kerf_client_poll(kerf_client *client, const kerf_client_message **message, kerf_error *error) {
    bool for_caller = false;
    *message = NULL;
    if (client->failure.status == KERF_OK && advance(client, &for_caller, &client->lapse) != KERF_OK)
        for_caller = recover(client);
    if (client->failure.status == KERF_OK && for_caller)
        *message = &client->message;
    else
        client->value = (kerf_value){0};
    return client->failure.status == KERF_OK ? KERF_OK : kerf_client_report_failure(client, error);
}

static kerf_status wait_until(kerf_client *client, double deadline, const kerf_client_message **message,
                              kerf_error *error) {
    for (;;) {
        KERF_TRY(kerf_client_poll(client, message, error));
        double now = kerf_link_now();
        if (*message || !(now < deadline)) return KERF_OK;
        double next = client->phase == KERF_CLIENT_ADMITTED ? now + ping_interval(client) : client->deadline;
        kerf_link_wait(&client->link, real_min(deadline, next));
    }
}

kerf_status kerf_client_wait(kerf_client *client, double seconds, const kerf_client_message **message,
                             kerf_error *error) {
    return wait_until(client, kerf_link_now() + seconds, message, error);
}

kerf_status kerf_client_await(kerf_client *client, kerf_request_id request, double seconds,
                              const kerf_client_message **reply, kerf_error *error) {
    double deadline = kerf_link_now() + seconds;
    const kerf_client_message *message = NULL;
    if (reply) *reply = NULL;
    do {
        KERF_TRY(wait_until(client, deadline, &message, error));
        if (!message) break;
        /* An error with no number is about the connection, such as a server that is full. */
        if (message->error && (message->request == request || message->request == 0)) {
            if (error) *error = *message->error;
            return message->error->status;
        }
        if (message->request != request) continue;
        if (reply) *reply = message;
        return KERF_OK;
    } while (kerf_link_now() < deadline);
    return kerf_fail(error, KERF_TIMED_OUT, "", "the server has not replied in %.3g s", seconds);
}

const char *kerf_client_message_json(kerf_client *client) {
    return client->value.kind == KERF_VALUE_MAP ? kerf_value_to_json(&client->value, &client->arena) : NULL;
}

/* ---- Opening and closing ---- */

static kerf_status check_def(const kerf_client_def *def, kerf_error *error) {
    if (!def->host) return kerf_fail(error, KERF_INVALID, "host", "must not be NULL");
    KERF_TRY(kerf_check_range(def->connect_timeout, 0.001, LONGEST_TIMEOUT, "connect_timeout", error));
    KERF_TRY(kerf_check_range(def->silence_timeout, 0.001, LONGEST_TIMEOUT, "silence_timeout", error));
    KERF_TRY(kerf_check_range(def->reconnect_timeout, 0, LONGEST_TIMEOUT, "reconnect_timeout", error));
    KERF_TRY(kerf_check_range(def->delay, 0, KERF_MAX_HISTORY, "delay", error));
    return kerf_check_range((double)def->max_message_bytes, MAX_WELCOME_BYTES, KERF_MAX_REPLY_BYTES,
                            "max_message_bytes", error);
}

kerf_status kerf_client_open(const kerf_client_def *def, kerf_client **client, kerf_error *error) {
    KERF_TRY(check_def(def, error));
    kerf_route route;
    KERF_TRY(kerf_route_start(&route, def->host, def->port, error));
    kerf_client *made = KERF_NEW(kerf_client, 1);
    made->def = *def;
    made->route = route;
    made->last_chance = kerf_link_now() + real_max(def->connect_timeout, def->reconnect_timeout);
    const char **texts[] = {&made->def.host, &made->def.room, &made->def.token, &made->def.role};
    for (size_t i = 0; i < KERF_COUNT_OF(texts); i++) *texts[i] = kerf_duplicate_text(*texts[i]);
    made->last_request = KERF_HELLO_REQUEST;
    made->feed.max_bytes = def->max_mirror_bytes;
    made->clock = (kerf_clock){.pace = 1, .speed = 1, .paused = true, .time_scale = 1, .delay = def->delay};
    made->prediction.time_scale = 1;
    dial(made);
    *client = made;
    return KERF_OK;
}

kerf_status kerf_client_connect(const kerf_client_def *def, kerf_client **client, kerf_error *error) {
    kerf_client *made = NULL;
    const kerf_client_message *message = NULL;
    KERF_TRY(kerf_client_open(def, &made, error));
    kerf_status status = kerf_client_wait(made, HUGE_VAL, &message, error);
    if (status == KERF_OK)
        *client = made;
    else
        kerf_client_close(made);
    return status;
}

void kerf_client_set_token(kerf_client *client, const char *token) {
    char *copy = kerf_duplicate_text(token);
    free((void *)client->def.token);
    client->def.token = copy;
}

void kerf_client_close(kerf_client *client) {
    if (!client) return;
    if (kerf_client_is_connected(client) && client->welcome.resume) { /* so that its place is not kept */
        kerf_writer writer = kerf_client_open_request(client, "goodbye");
        kerf_client_send_own(client, &writer, KERF_PING_REQUEST);
    }
    kerf_link_close(&client->link);
    const char *texts[] = {client->def.host, client->def.room, client->def.token, client->def.role};
    for (size_t i = 0; i < KERF_COUNT_OF(texts); i++) free((void *)texts[i]);
    kerf_array_free(client->draft);
    kerf_client_backlog_free(&client->backlog);
    kerf_feed_free(&client->feed);
    kerf_prediction_free(&client->prediction);
    kerf_arena_free(&client->welcome_arena);
    kerf_arena_free(&client->frame_arena);
    kerf_arena_free(&client->arena);
    free(client);
}

bool kerf_client_is_connected(const kerf_client *client) { return client->phase == KERF_CLIENT_ADMITTED; }

const kerf_client_welcome *kerf_client_get_welcome(const kerf_client *client) {
    return client->welcome.room ? &client->welcome : NULL;
}
