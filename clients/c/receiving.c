/* Messages on their way in: to the mirror, the clock, the backlog and the caller. */
#include "client.h"

#include "base/error.h"
#include "message_fields.h"

#include <string.h>

#define POLL_BYTES (1 << 20) /* read in one poll, at most, so that it ends however fast the server sends */
#define SPARE_MEMORY 0.25    /* seconds of poses that are kept beyond what frames should need */

static kerf_status fail_on_nonsense(const char *cause, kerf_error *error) {
    return kerf_fail(error, KERF_CORRUPT, "", "the server sent something that is not Kerf's protocol: %s", cause);
}

/* From a welcome or a heartbeat. */
static void set_clock(kerf_client *client, uint64_t tick, bool paused) {
    double pace = real_clamp(kerf_value_number(kerf_value_get(&client->value, "pace"), 1), 0.001, 1000);
    client->clock.speed = real_clamp(kerf_value_number(kerf_value_get(&client->value, "speed"), 1), 0.001, 1000);
    kerf_clock_set(&client->clock, tick, paused, pace * client->clock.speed, kerf_link_now());
}

static void forget_the_old_room(kerf_client *client) {
    kerf_mirror_clear(&client->feed.mirror);
    kerf_prediction_free(&client->prediction);
    client->prediction = (kerf_prediction){.time_scale = 1};
    client->clock.started = false;
    client->rejoining = NULL;
    client->joined_anew = true;
}

static void take_welcome(kerf_client *client, kerf_message_reader *in) {
    kerf_arena arena = {0};
    in->arena = &arena;
    kerf_client_welcome welcome = kerf_message_read_welcome(in, &client->value);
    in->arena = &client->arena;
    bool paused = optional_bool(in, &client->value, "paused");
    kerf_arena_free(in->fault ? &arena : &client->welcome_arena);
    if (in->fault) return;
    if (client->rejoining) forget_the_old_room(client);
    client->welcome = welcome;
    client->welcome_arena = arena;
    client->phase = KERF_CLIENT_ADMITTED;
    client->max_request_bytes = kerf_value_whole(kerf_value_get(&client->value, "max_message_bytes"));
    client->link.incoming.max_bytes = client->def.max_message_bytes;
    client->clock.tick_rate = client->prediction.tick_rate = welcome.tick_rate;
    client->clock.paused = true; /* so that it starts from this tick: a room stands still while it moves */
    set_clock(client, welcome.tick, paused);
    kerf_route_arrive(&client->route, &client->value, kerf_link_now());
    kerf_clock_add_round_trip(&client->clock, kerf_link_now() - client->last_ping);
    kerf_mirror_restart(&client->feed.mirror);
    kerf_client_backlog_write(&client->backlog, &client->link.outgoing);
    kerf_link_flush(&client->link);
    if (!kerf_client_can_resume(client)) kerf_client_backlog_free(&client->backlog);
    client->message = (kerf_client_message){.type = KERF_CLIENT_CONNECTED, .tick = welcome.tick, .time_scale = 1};
}

/* What the old client had asked is not for the new. */
static void join_anew(kerf_client *client, const char *why) {
    client->rejoining = why;
    client->abandoned = client->last_request;
}

static kerf_status take_refusal(kerf_client *client, kerf_error *error) {
    *error = *client->message.error;
    client->route.in_fleet |= error->status == KERF_UNAVAILABLE;
    if (strcmp(client->message.code, "redirect") == 0) {
        KERF_TRY(kerf_route_redirect(&client->route, kerf_value_get(&client->value, "address"), error));
        client->redirected = true;
    } else if (error->status == KERF_NOT_FOUND && strcmp(error->place, "resume") == 0 && client->def.rejoin &&
               client->welcome.resume && !client->rejoining) {
        join_anew(client, "forgotten");
        client->redirected = true; /* to the same node */
        return kerf_fail(error, KERF_DISCONNECTED, "", "the server no longer knows this client");
    }
    return error->status;
}

static kerf_status take_greeting(kerf_client *client, kerf_message_reader *in, const char *type, kerf_error *error) {
    if (strcmp(type, "welcome") == 0) {
        take_welcome(client, in);
        return KERF_OK;
    }
    if (!kerf_message_read(in, type, &client->value, &client->message) || !client->message.error)
        return fail_on_nonsense("the reply to hello is no welcome", error);
    return take_refusal(client, error);
}

static void take_snapshot(kerf_client *client) {
    kerf_clock *clock = &client->clock;
    kerf_client_message *message = &client->message;
    message->jumped |= client->joined_anew || (clock->started && (double)message->tick < clock->newest);
    client->joined_anew = false;
    double time = kerf_value_number(kerf_value_get(&client->value, "time"), (double)message->tick / clock->tick_rate);
    client->prediction.time_scale = real_clamp(message->time_scale, KERF_MIN_TIME_SCALE, KERF_MAX_TIME_SCALE);
    if (message->jumped) clock->started = false;
    kerf_clock_hear(clock, message->tick, time, client->prediction.time_scale, kerf_link_now());
    client->feed.mirror.memory = kerf_clock_lag(clock) + clock->interval + SPARE_MEMORY * clock->tick_rate;
    kerf_prediction_reconcile(&client->prediction, &client->feed.mirror);
}

static void take_heartbeat(kerf_client *client, kerf_message_reader *in) {
    uint64_t tick = field_integer(in, &client->value, "tick");
    set_clock(client, tick, optional_bool(in, &client->value, "paused"));
    kerf_route_learn(&client->route, &client->value);
}

/* A client may come back only if it was silent or its room has moved, and join anew only if that was restarted. */
static kerf_status take_goodbye(kerf_client *client, kerf_message_reader *in, kerf_error *error) {
    const char *reason = field_text(in, &client->value, "reason");
    client->moved = strcmp(reason, "moved") == 0;
    if (client->moved)
        kerf_route_move(&client->route, kerf_value_get(&client->value, "address"));
    else if (client->def.rejoin && strcmp(reason, "restarted") == 0)
        join_anew(client, "restarted");
    else if (strcmp(reason, "timed_out") != 0)
        client->welcome.resume = NULL;
    return kerf_fail(error, KERF_DISCONNECTED, "", "the server said goodbye: %s", reason);
}

/* Returns whether the caller is owed it. What renewed the subscription has had its reply before. */
static bool take_reply(kerf_client *client) {
    const kerf_client_message *message = &client->message;
    if (message->request == KERF_PING_REQUEST) {
        if (client->pings && !--client->pings)
            kerf_clock_add_round_trip(&client->clock, kerf_link_now() - client->last_ping);
        return false;
    }
    double interval = kerf_value_number(kerf_value_get(&client->value, "interval"), 0);
    if (interval >= 1 && interval <= UINT32_MAX) client->clock.interval = interval;
    return !kerf_client_can_resume(client) ||
           kerf_client_backlog_answer(&client->backlog, message->request, !message->error);
}

static kerf_status take_frame(kerf_client *client, kerf_frame frame, bool *for_caller, kerf_error *error) {
    kerf_error cause;
    kerf_arena_reset(&client->arena);
    if (kerf_decode(KERF_FORMAT_MSGPACK, frame.bytes, frame.size, frame.size, &client->arena, &client->value, &cause) !=
        KERF_OK)
        return fail_on_nonsense(cause.message, error);
    const char *type = kerf_value_text(kerf_value_get(&client->value, "type"));
    if (!type) return fail_on_nonsense("a message has no type", error);

    kerf_message_reader in = {.arena = &client->arena};
    if (client->phase == KERF_CLIENT_GREETING) {
        KERF_TRY(take_greeting(client, &in, type, error));
        *for_caller = true;
    } else {
        if (strcmp(type, "goodbye") == 0) return take_goodbye(client, &in, error);
        if (strcmp(type, "heartbeat") == 0) take_heartbeat(client, &in);
        kerf_feed_message(&client->feed, &in, type, &client->value);
        *for_caller = kerf_message_read(&in, type, &client->value, &client->message);
        /* The server could not read a request so large, and would drop each connection that sent it again. */
        if (*for_caller && !client->message.request && client->message.error &&
            client->message.error->status == KERF_TOO_LARGE)
            client->welcome.resume = NULL;
        if (*for_caller && client->message.request) *for_caller = take_reply(client);
        if (*for_caller && client->message.type == KERF_CLIENT_SNAPSHOT && !in.fault) take_snapshot(client);
    }
    if (kerf_feed_overflows(&client->feed))
        return kerf_fail(error, KERF_CORRUPT, "", "the world needs more than max_mirror_bytes");
    if (!in.fault) return KERF_OK;
    return kerf_fail(error, KERF_CORRUPT, in.fault,
                     "the server sent a \"%s\" whose \"%s\" is missing or makes no sense", type, in.fault);
}

kerf_status kerf_client_receive(kerf_client *client, bool *for_caller, kerf_error *error) {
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
