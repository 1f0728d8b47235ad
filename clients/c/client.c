/* A connection's life: the hello, the flow of messages, the pings, and its end. */
#include "client.h"

#include "base/error.h"
#include "base/memory.h"
#include "messages.h"

#include <string.h>

#define MAX_WELCOME_BYTES 65536 /* so that another kind of server is found out by its first bytes */
#define POLL_BYTES (1 << 20)    /* read in one poll, at most, so that it ends however fast the server sends */
#define LONGEST_PING_INTERVAL 5.0
#define LONGEST_TIMEOUT 1e9
#define PING_REQUEST ((kerf_request_id)KERF_MAX_EXACT_INTEGER) /* a caller's never count so far */

kerf_client_def kerf_client_def_default(void) {
    return (kerf_client_def){.host = "127.0.0.1",
                             .port = 7777,
                             .connect_timeout = 5,
                             .silence_timeout = 30,
                             .max_message_bytes = (size_t)256 << 20};
}

static kerf_status report_failure(const kerf_client *client, kerf_error *error) {
    if (error) *error = client->failure;
    return client->failure.status;
}

/* ---- Sending ---- */

kerf_writer kerf_client_open_request(kerf_client *client, const char *type) {
    return kerf_message_open(&client->link.outgoing, KERF_FORMAT_MSGPACK, type);
}

static kerf_status send_numbered(kerf_client *client, kerf_writer *writer, kerf_request_id number, kerf_error *error) {
    kerf_link *link = &client->link;
    kerf_put_integer(kerf_key(writer, "req"), number);
    kerf_message_close(writer);
    kerf_status status = KERF_OK;
    if (client->failure.status != KERF_OK)
        status = report_failure(client, error);
    else if (link->outgoing.count - writer->start > KERF_MAX_REQUEST_BYTES)
        status = kerf_fail(error, KERF_TOO_LARGE, "", "a request may take %zu MiB", KERF_MAX_REQUEST_BYTES >> 20);
    else if (link->outgoing.count - link->sent > KERF_MAX_CLIENT_QUEUE_BYTES)
        status = kerf_fail(error, KERF_TOO_LARGE, "", "the queue is full: the server is not taking requests so fast");

    if (status == KERF_OK)
        kerf_link_flush(link);
    else
        link->outgoing.count = writer->start;
    return status;
}

kerf_status kerf_client_send_request(kerf_client *client, kerf_writer *writer, kerf_request_id *request,
                                     kerf_error *error) {
    KERF_TRY(send_numbered(client, writer, client->last_request + 1, error));
    client->last_request++;
    if (request) *request = client->last_request;
    return KERF_OK;
}

static double ping_interval(const kerf_client *client) {
    return real_min(client->silence_timeout / 4, LONGEST_PING_INTERVAL);
}

/* Pings keep the server from dropping an idle client, and find out a server that has gone without a word. Silence
 * counts from a ping, so a game that has not polled for a while does not blame the server. */
static kerf_status keep_alive(kerf_client *client, kerf_error *error) {
    double now = kerf_link_now();
    if (now - client->unanswered_since > client->silence_timeout)
        return kerf_fail(error, KERF_TIMED_OUT, "", "the server has been silent for %g s", client->silence_timeout);
    if (!client->welcome.room || now - client->last_ping < ping_interval(client)) return KERF_OK;
    kerf_writer writer = kerf_client_open_request(client, "ping");
    send_numbered(client, &writer, PING_REQUEST, NULL); /* a full queue asks for answers just as well */
    client->last_ping = now;
    client->unanswered_since = real_min(client->unanswered_since, now);
    return KERF_OK;
}

/* ---- Receiving ---- */

static kerf_status fail_on_nonsense(const char *cause, kerf_error *error) {
    return kerf_fail(error, KERF_CORRUPT, "", "the server sent something that is not Kerf's protocol: %s", cause);
}

/* Sets `*for_caller` if the frame has become `client->message`. */
static kerf_status take_frame(kerf_client *client, kerf_frame frame, bool *for_caller, kerf_error *error) {
    kerf_error cause;
    kerf_arena_reset(&client->arena);
    if (kerf_decode(KERF_FORMAT_MSGPACK, frame.bytes, frame.size, frame.size, &client->arena, &client->value, &cause) !=
        KERF_OK)
        return fail_on_nonsense(cause.message, error);
    const char *type = kerf_value_text(kerf_value_get(&client->value, "type"));
    if (!type) return fail_on_nonsense("a message has no type", error);

    kerf_message_reader in = {.arena = &client->arena};
    if (!client->welcome.room && strcmp(type, "welcome") == 0) {
        in.arena = &client->welcome_arena;
        client->welcome = kerf_message_read_welcome(&in, &client->value);
        client->message = (kerf_client_message){.type = KERF_CLIENT_OK, .request = client->last_request};
        *for_caller = true;
    } else if (kerf_message_read(&in, type, &client->value, &client->message)) {
        *for_caller = client->message.request != PING_REQUEST;
    }
    kerf_message_feed_mirror(&in, type, &client->value, &client->mirror);
    if (kerf_mirror_overflows(&client->mirror)) return fail_on_nonsense("more bodies than a world can hold", error);
    if (!in.fault) return KERF_OK;
    return kerf_fail(error, KERF_CORRUPT, in.fault,
                     "the server sent a \"%s\" whose \"%s\" is missing or makes no sense", type, in.fault);
}

static kerf_status advance(kerf_client *client, bool *for_caller, kerf_error *error) {
    kerf_link_flush(&client->link);
    for (size_t read = 0; !*for_caller;) {
        kerf_frame frame;
        kerf_error cause;
        if (kerf_frames_next(&client->link.incoming, &frame, &cause) != KERF_OK)
            return fail_on_nonsense(cause.message, error);
        if (frame.bytes) {
            client->unanswered_since = HUGE_VAL; /* a game that has fallen behind is not reading the socket yet */
            KERF_TRY(take_frame(client, frame, for_caller, error));
            continue;
        }
        size_t size = 0;
        if (read < POLL_BYTES) KERF_TRY(kerf_link_receive(&client->link, &size, error));
        if (size == 0) break;
        read += size;
        client->unanswered_since = HUGE_VAL;
    }
    return KERF_OK;
}

kerf_status kerf_client_poll(kerf_client *client, const kerf_client_message **message, kerf_error *error) {
    bool for_caller = false;
    *message = NULL;
    if (client->failure.status == KERF_OK && advance(client, &for_caller, &client->failure) == KERF_OK)
        keep_alive(client, &client->failure);
    if (client->failure.status == KERF_OK && for_caller)
        *message = &client->message;
    else
        client->value = (kerf_value){0};
    if (client->failure.status == KERF_OK) return KERF_OK;
    kerf_link_close(&client->link);
    return report_failure(client, error);
}

static kerf_status wait_until(kerf_client *client, double deadline, const kerf_client_message **message,
                              kerf_error *error) {
    for (;;) {
        KERF_TRY(kerf_client_poll(client, message, error));
        double now = kerf_link_now();
        if (*message || !(now < deadline)) return KERF_OK;
        kerf_link_wait(&client->link, real_min(deadline, now + ping_interval(client)));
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

static kerf_status greet(kerf_client *client, const kerf_client_def *def, kerf_error *error) {
    double deadline = kerf_link_now() + def->connect_timeout;
    KERF_TRY(kerf_link_open(&client->link, def->host, def->port, deadline, error));
    client->link.incoming.max_bytes = MAX_WELCOME_BYTES;

    kerf_request_id hello = 0;
    kerf_writer writer = kerf_client_open_request(client, "hello");
    kerf_put_integer(kerf_key(&writer, "protocol"), KERF_PROTOCOL_VERSION);
    if (def->room) kerf_put_text(kerf_key(&writer, "room"), def->room);
    if (def->token) kerf_put_text(kerf_key(&writer, "token"), def->token);
    KERF_TRY(kerf_client_send_request(client, &writer, &hello, error));
    KERF_TRY(kerf_client_await(client, hello, deadline - kerf_link_now(), NULL, error));
    if (!client->welcome.room) return fail_on_nonsense("the reply to hello is no welcome", error);
    client->link.incoming.max_bytes = def->max_message_bytes;
    return KERF_OK;
}

kerf_status kerf_client_connect(const kerf_client_def *def, kerf_client **client, kerf_error *error) {
    if (!def->host) return kerf_fail(error, KERF_INVALID, "host", "must not be NULL");
    KERF_TRY(kerf_check_range(def->connect_timeout, 0.001, LONGEST_TIMEOUT, "connect_timeout", error));
    KERF_TRY(kerf_check_range(def->silence_timeout, 0.001, LONGEST_TIMEOUT, "silence_timeout", error));
    KERF_TRY(kerf_check_range((double)def->max_message_bytes, MAX_WELCOME_BYTES, KERF_MAX_REPLY_BYTES,
                              "max_message_bytes", error));
    kerf_client *made = KERF_NEW(kerf_client, 1);
    made->silence_timeout = def->silence_timeout;
    made->last_ping = kerf_link_now();
    made->unanswered_since = HUGE_VAL;
    kerf_status status = greet(made, def, error);
    if (status == KERF_OK)
        *client = made;
    else
        kerf_client_close(made);
    return status;
}

void kerf_client_close(kerf_client *client) {
    if (!client) return;
    kerf_link_close(&client->link);
    kerf_mirror_free(&client->mirror);
    kerf_arena_free(&client->welcome_arena);
    kerf_arena_free(&client->arena);
    free(client);
}

const kerf_client_welcome *kerf_client_get_welcome(const kerf_client *client) { return &client->welcome; }

size_t kerf_client_body_count(const kerf_client *client) { return client->mirror.bodies.count; }

const kerf_client_body *kerf_client_body_at(const kerf_client *client, size_t index) {
    return index < client->mirror.bodies.count ? client->mirror.bodies.items[index].content : NULL;
}

const kerf_client_body *kerf_client_body_find(const kerf_client *client, kerf_client_target target) {
    return kerf_mirror_find(&client->mirror, target);
}

size_t kerf_client_soft_body_count(const kerf_client *client) { return client->mirror.soft_bodies.count; }

const kerf_client_soft_body *kerf_client_soft_body_at(const kerf_client *client, size_t index) {
    return index < client->mirror.soft_bodies.count ? client->mirror.soft_bodies.items[index].content : NULL;
}

const kerf_client_soft_body *kerf_client_soft_body_find(const kerf_client *client, kerf_client_target target) {
    return kerf_mirror_find_soft_body(&client->mirror, target);
}
