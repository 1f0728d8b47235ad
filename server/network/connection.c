#include "network/connection.h"

#include "log.h"

#include <inttypes.h>
#include <netinet/tcp.h>

/* The kernel holds little that is unsent, so that a slow reader shows in the mailbox, where snapshots can be skipped.
 */
enum { KERNEL_UNSENT_BYTES = 128 << 10, KEEPALIVE_SECONDS = 60 };

static uv_stream_t *stream_of(kerf_connection *connection) { return (uv_stream_t *)&connection->socket; }

static void tell(kerf_connection *connection, kerf_connection_news news) {
    connection->owner->tell(connection->owner->context, connection, news);
}

/* ---- Closing ---- */

static void free_if_idle(kerf_connection *connection) {
    if (!connection->closed || connection->working) return;
    tell(connection, KERF_CONNECTION_GONE);
    kerf_session_free(&connection->session);
    kerf_array_free(connection->writing);
    free(connection);
}

static void on_closed(uv_handle_t *handle) {
    kerf_connection *connection = handle->data;
    connection->closed = true;
    free_if_idle(connection);
}

void kerf_connection_close(kerf_connection *connection) {
    if (connection->closing) return;
    connection->closing = connection->session.mailbox->closed = true;
    uv_close((uv_handle_t *)&connection->socket, on_closed);
}

void kerf_connection_check_deadline(kerf_connection *connection) {
    if (connection->deadline && uv_now(connection->socket.loop) > connection->deadline)
        kerf_connection_close(connection);
}

/* Closing a socket with unread input resets it, and the client may lose the error that explains why. So only the
 * sending side is shut, and input is thrown away until the client hangs up. */
static void wind_down(kerf_connection *connection) {
    if (connection->session.input_ended) {
        kerf_connection_close(connection);
    } else if (!connection->shut_down) {
        connection->shut_down = true;
        if (uv_shutdown(&connection->shutdown, stream_of(connection), NULL) != 0) kerf_connection_close(connection);
    }
}

/* ---- Reading and writing ---- */

static void advance(kerf_connection *connection) {
    kerf_connection_pump(connection);
    tell(connection, KERF_CONNECTION_ADVANCED);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    kerf_connection_owner *owner = ((kerf_connection *)handle->data)->owner;
    *buffer = uv_buf_init(owner->buffer, sizeof owner->buffer);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    kerf_connection *connection = stream->data;
    if (size >= 0)
        kerf_session_receive(&connection->session, buffer->base, (size_t)size);
    else if (size == UV_EOF)
        kerf_session_end_input(&connection->session);
    else
        kerf_connection_close(connection);
    advance(connection);
}

static void on_written(uv_write_t *write, int status) {
    kerf_connection *connection = write->data;
    kerf_mailbox_sent(connection->session.mailbox, &connection->writing);
    if (status < 0) kerf_connection_close(connection);
    advance(connection);
}

static void write_queue(kerf_connection *connection) {
    kerf_mailbox *mailbox = connection->session.mailbox;
    if (connection->writing.count || !mailbox->queue.count) return;
    kerf_packets packets = mailbox->queue;
    mailbox->queue = connection->writing;
    connection->writing = packets;

    uv_buf_t *buffers = KERF_NEW(uv_buf_t, packets.count);
    for (size_t i = 0; i < packets.count; i++)
        buffers[i] = (uv_buf_t){.base = (char *)packets.items[i]->bytes.items, .len = packets.items[i]->bytes.count};
    int problem = uv_write(&connection->write, stream_of(connection), buffers, (unsigned)packets.count, on_written);
    free(buffers);
    if (!problem) return;
    kerf_mailbox_sent(mailbox, &connection->writing);
    kerf_connection_close(connection);
}

static void adjust_reading(kerf_connection *connection) {
    bool wanted = kerf_session_wants_input(&connection->session);
    if (wanted == connection->reading) return;
    connection->reading = wanted;
    uv_stream_t *stream = stream_of(connection);
    if ((wanted ? uv_read_start(stream, lend_buffer, on_read) : uv_read_stop(stream)) != 0)
        kerf_connection_close(connection);
}

void kerf_connection_pump(kerf_connection *connection) {
    kerf_session *session = &connection->session;
    if (connection->closing) return;
    if (kerf_session_overflowed(session)) {
        kerf_log(KERF_LOG_WARNING, "dropping client %" PRIu64 ", which does not read its events", session->client);
        kerf_connection_close(connection);
        return;
    }
    session->lobby->now = uv_hrtime();
    kerf_session_advance(session);
    if (session->state == KERF_SESSION_ADMITTED && !session->input_ended)
        connection->deadline = 0;
    else if (!connection->deadline)
        connection->deadline = uv_now(connection->socket.loop) + KERF_PATIENCE_MS;
    adjust_reading(connection);
    if (!connection->closing) write_queue(connection);
    if (!connection->closing && session->state == KERF_SESSION_OVER && !connection->writing.count)
        wind_down(connection);
}

kerf_connection *kerf_connection_accept(uv_stream_t *listener, kerf_connection_owner *owner, kerf_lobby *lobby) {
    kerf_connection *connection = KERF_NEW(kerf_connection, 1);
    connection->owner = owner;
    kerf_session_start(&connection->session, lobby);
    uv_tcp_init(listener->loop, &connection->socket);
    connection->socket.data = connection->write.data = connection;
    uv_os_fd_t descriptor;
    if (uv_accept(listener, stream_of(connection)) != 0 ||
        uv_fileno((uv_handle_t *)&connection->socket, &descriptor) != 0) {
        kerf_connection_close(connection);
        return connection;
    }
    uv_tcp_nodelay(&connection->socket, 1);
    uv_tcp_keepalive(&connection->socket, 1, KEEPALIVE_SECONDS);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){KERNEL_UNSENT_BYTES}, sizeof(int));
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
    advance(connection);
    free_if_idle(connection);
}

void kerf_connection_start_slow_work(kerf_connection *connection, kerf_crew *crew) {
    connection->working = true;
    connection->slow_work = (kerf_job){.work = do_slow_work, .finish = on_slow_work_done, .data = connection};
    kerf_crew_submit(crew, &connection->slow_work);
}
