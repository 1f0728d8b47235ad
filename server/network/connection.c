#include "network/connection.h"

#include "base/error.h"
#include "http/origins.h"
#include "log.h"
#include "network/transport.h"

static void tell(kerf_connection *connection, kerf_connection_news news) {
    connection->owner->tell(connection->owner->context, connection, news);
}

static kerf_log_topic topic(const kerf_connection *connection, const char *event) {
    const kerf_session *session = &connection->session;
    return (kerf_log_topic){event, session->room ? session->room->name : NULL, connection->peer, session->client};
}

kerf_status kerf_connection_owner_open(kerf_connection_owner *owner, const kerf_limits *limits, kerf_error *error) {
    KERF_TRY(kerf_origins_check(owner->web.site.allowed_origins, error));
    return kerf_web_open(&owner->web, owner->loop, 2 * (limits->connections + KERF_SURPLUS_CONNECTIONS), error);
}

void kerf_connection_owner_close(kerf_connection_owner *owner) {
    kerf_web_close(&owner->web, owner->loop);
    kerf_array_free(owner->slices);
}

void kerf_connection_use(kerf_connection *connection, const kerf_transport *transport) {
    uint64_t *open = connection->owner->traffic.open;
    if (connection->transport) open[connection->transport->carrier]--;
    if (transport) open[transport->carrier]++;
    connection->transport = transport;
}

/* ---- Closing ---- */

static void free_if_idle(kerf_connection *connection) {
    if (!connection->closed || connection->working) return;
    if (connection->announced) kerf_log_about(KERF_LOG_NOTE, topic(connection, "left"), "a client has left");
    tell(connection, KERF_CONNECTION_GONE);
    --*(connection->surplus ? &connection->owner->surplus : &connection->owner->regular);
    kerf_connection_use(connection, NULL);
    kerf_mailbox_sent(connection->session.mailbox, &connection->writing);
    kerf_session_free(&connection->session);
    kerf_array_free(connection->writing);
    free(connection);
}

void kerf_connection_released(kerf_connection *connection) {
    connection->closing = connection->closed = true;
    free_if_idle(connection);
}

void kerf_connection_close(kerf_connection *connection) {
    if (connection->closing) return;
    connection->closing = connection->session.mailbox->closed = true;
    connection->transport->close(connection);
}

static void drop(kerf_connection *connection, kerf_drop reason, kerf_log_level level, const char *why) {
    connection->owner->traffic.drops[reason]++;
    kerf_log_about(level, topic(connection, "dropped"), "dropping a connection, %s", why);
    kerf_connection_close(connection);
}

void kerf_connection_wait(kerf_connection *connection, uint64_t milliseconds) {
    connection->deadline =
        uv_now(connection->owner->loop) + (connection->surplus ? KERF_SURPLUS_PATIENCE_MS : milliseconds);
}

void kerf_connection_check_deadline(kerf_connection *connection) {
    if (!connection->closing && connection->deadline && uv_now(connection->owner->loop) > connection->deadline)
        drop(connection, KERF_DROP_DEADLINE, KERF_LOG_DEBUG, "which has taken too long");
}

/* ---- Reading and writing ---- */

void kerf_connection_advance(kerf_connection *connection) {
    kerf_connection_pump(connection);
    tell(connection, KERF_CONNECTION_ADVANCED);
}

void kerf_connection_sent(kerf_connection *connection) {
    kerf_mailbox_sent(connection->session.mailbox, &connection->writing);
    kerf_connection_advance(connection);
}

static void write_queue(kerf_connection *connection) {
    kerf_mailbox *mailbox = connection->session.mailbox;
    if (connection->writing.count || !mailbox->queue.count) return;
    kerf_packets packets = mailbox->queue;
    mailbox->queue = connection->writing;
    connection->writing = packets;
    if (connection->transport->send && !connection->transport->send(connection)) return;
    kerf_mailbox_sent(mailbox, &connection->writing);
    /* Its requests may have been waiting for that. */
    if (kerf_session_has_more(&connection->session)) kerf_lobby_stir_session(&connection->session);
}

static void advance_session(kerf_connection *connection) {
    kerf_session *session = &connection->session;
    bool stranger = session->state == KERF_SESSION_STRANGER;
    if (stranger && connection->surplus) {
        connection->owner->traffic.drops[KERF_DROP_FULL]++;
        kerf_session_turn_away(
            session, &(kerf_error){.status = KERF_TOO_LARGE, .message = "the server is at its limit of connections"});
    }
    kerf_session_advance(session);
    if (session->seat && !connection->announced) {
        connection->announced = true;
        kerf_log_about(KERF_LOG_NOTE, topic(connection, "joined"), "a client has joined as %s",
                       kerf_role_name(session->seat->grant.role));
    } else if (stranger && session->state == KERF_SESSION_OVER) {
        kerf_log_about(KERF_LOG_NOTE, topic(connection, "refused"), "a client was not admitted");
    }
}

void kerf_connection_pump(kerf_connection *connection) {
    kerf_session *session = &connection->session;
    if (connection->closing) return;
    advance_session(connection);
    if (session->state == KERF_SESSION_ADMITTED && !session->input_ended)
        connection->deadline = 0;
    else if (!connection->deadline)
        kerf_connection_wait(connection, KERF_PATIENCE_MS);
    if (connection->transport->set_reading && kerf_session_wants_input(session) != connection->reading) {
        connection->reading = !connection->reading;
        connection->transport->set_reading(connection, connection->reading);
    }
    if (!connection->closing) write_queue(connection);
    if (!connection->closing && session->state == KERF_SESSION_OVER && !connection->writing.count)
        connection->transport->finish(connection);
}

kerf_connection *kerf_connection_accept(uv_stream_t *listener, kerf_connection_owner *owner, kerf_lobby *lobby) {
    kerf_connection *connection = KERF_NEW(kerf_connection, 1);
    connection->owner = owner;
    connection->surplus = owner->regular >= lobby->settings.def.limits.connections;
    ++*(connection->surplus ? &owner->surplus : &owner->regular);
    owner->traffic.accepted++;
    kerf_session_start(&connection->session, lobby);
    kerf_tcp_accept(connection, listener);
    if (connection->surplus && owner->surplus > KERF_SURPLUS_CONNECTIONS)
        drop(connection, KERF_DROP_FULL, KERF_LOG_DEBUG, "which is past the limit");
    kerf_connection_pump(connection);
    return connection;
}

/* ---- Slow requests ---- */

bool kerf_connection_has_slow_work(const kerf_connection *connection) {
    return connection->session.slow && !connection->working && !connection->closing;
}

static void do_slow_work(kerf_job *job) { kerf_session_do_slow_work(&((kerf_connection *)job->data)->session); }

static void on_slow_work_done(kerf_job *job) {
    kerf_connection *connection = job->data;
    connection->working = false;
    kerf_session_finish_slow_work(&connection->session);
    kerf_connection_advance(connection);
    free_if_idle(connection);
}

void kerf_connection_start_slow_work(kerf_connection *connection, kerf_crew *crew) {
    connection->working = true;
    connection->slow_work = (kerf_job){.work = do_slow_work, .finish = on_slow_work_done, .data = connection};
    kerf_crew_submit(crew, &connection->slow_work);
}
