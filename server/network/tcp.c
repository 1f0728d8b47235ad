/* Carries a connection over a plain socket, or hands it to HTTP if its first byte says so. */
#include "network/transport.h"

#include <fcntl.h>
#include <netinet/tcp.h>

/* The kernel holds little that is unsent, so that a slow reader shows in the mailbox, where snapshots can be skipped.
 */
enum { KERNEL_UNSENT_BYTES = 128 << 10, KEEPALIVE_SECONDS = 60 };

static uv_stream_t *stream_of(kerf_connection *connection) { return (uv_stream_t *)&connection->tcp.socket; }

/* ---- Closing ---- */

static void on_closed(uv_handle_t *handle) { kerf_connection_released(handle->data); }

static void hang_up(kerf_connection *connection) {
    uv_handle_t *handle = (uv_handle_t *)&connection->tcp.socket;
    if (!uv_is_closing(handle)) uv_close(handle, on_closed);
}

/* Closing a socket with unread input resets it, and the client may lose the error that explains why. So only the
 * sending side is shut, and input is thrown away until the client hangs up. */
static void finish(kerf_connection *connection) {
    if (connection->session.input_ended) {
        kerf_connection_close(connection);
    } else if (!connection->finishing) {
        connection->finishing = true;
        if (shutdown(connection->descriptor, SHUT_WR) != 0) kerf_connection_close(connection);
    }
}

/* ---- Reading ---- */

static void on_let_go(uv_handle_t *handle) { kerf_http_adopt(handle->data); }

/* libuv closes its descriptor with the handle, so HTTP gets a copy. */
static void hand_over(kerf_connection *connection) {
    connection->descriptor = fcntl(connection->descriptor, F_DUPFD_CLOEXEC, 0);
    if (connection->descriptor < 0)
        kerf_connection_close(connection);
    else
        uv_close((uv_handle_t *)&connection->tcp.socket, on_let_go);
}

static bool opens_with_http(const kerf_connection *connection) {
    char first = 0;
    return connection->session.state == KERF_SESSION_SILENT && recv(connection->descriptor, &first, 1, MSG_PEEK) == 1 &&
           first >= 'A' && first <= 'Z';
}

/* With no buffer, libuv leaves the bytes in the socket and reports UV_ENOBUFS. */
static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    kerf_connection *connection = handle->data;
    kerf_connection_owner *owner = connection->owner;
    *buffer = uv_buf_init(owner->buffer, opens_with_http(connection) ? 0 : sizeof owner->buffer);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    kerf_connection *connection = stream->data;
    if (size == UV_ENOBUFS && !buffer->len) {
        hand_over(connection);
        return;
    }
    if (size >= 0)
        kerf_session_receive(&connection->session, buffer->base, (size_t)size);
    else if (size == UV_EOF)
        kerf_session_end_input(&connection->session);
    else
        kerf_connection_close(connection);
    kerf_connection_advance(connection);
}

static void set_reading(kerf_connection *connection, bool wanted) {
    uv_stream_t *stream = stream_of(connection);
    if ((wanted ? uv_read_start(stream, lend_buffer, on_read) : uv_read_stop(stream)) != 0)
        kerf_connection_close(connection);
}

/* ---- Writing ---- */

static void on_written(uv_write_t *write, int status) {
    if (status < 0) kerf_connection_close(write->data);
    kerf_connection_sent(write->data);
}

/* Packets go from where they lie, in one system call. Only what the kernel can't take yet costs a request. */
static bool send_packets(kerf_connection *connection) {
    kerf_connection_owner *owner = connection->owner;
    size_t count = connection->writing.count;
    kerf_array_resize(owner->slices, count);
    uv_buf_t *slices = owner->slices.items;
    for (size_t i = 0; i < count; i++) {
        const kerf_bytes *bytes = &connection->writing.items[i]->bytes;
        slices[i] = (uv_buf_t){.base = (char *)bytes->items, .len = bytes->count};
    }
    int result = uv_try_write(stream_of(connection), slices, (unsigned)count);
    size_t taken = result > 0 ? (size_t)result : 0;
    for (; count && taken >= slices->len; count--) taken -= slices++->len;
    if (!count) return true;
    slices->base += taken;
    slices->len -= taken;
    if ((result >= 0 || result == UV_EAGAIN) &&
        uv_write(&connection->tcp.write, stream_of(connection), slices, (unsigned)count, on_written) == 0)
        return false;
    kerf_connection_close(connection);
    return true;
}

void kerf_tcp_accept(kerf_connection *connection, uv_stream_t *listener) {
    static const kerf_transport tcp = {KERF_CARRIER_TCP, send_packets, set_reading, finish, hang_up};
    uv_tcp_t *socket = &connection->tcp.socket;
    kerf_connection_use(connection, &tcp);
    uv_tcp_init(listener->loop, socket);
    socket->data = connection->tcp.write.data = connection;
    if (uv_accept(listener, stream_of(connection)) != 0 ||
        uv_fileno((uv_handle_t *)socket, &connection->descriptor) != 0) {
        kerf_connection_close(connection);
        return;
    }
    kerf_peer_describe(socket, connection->peer);
    uv_tcp_nodelay(socket, 1);
    uv_tcp_keepalive(socket, 1, KEEPALIVE_SECONDS);
    setsockopt(connection->descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){KERNEL_UNSENT_BYTES}, sizeof(int));
}

/* ---- No socket ---- */

/* A handle that was never connected gives the release its place on the loop. */
static void leave_void(kerf_connection *connection) {
    uv_tcp_init(connection->owner->loop, &connection->tcp.socket);
    connection->tcp.socket.data = connection;
    hang_up(connection);
}

void kerf_void_adopt(kerf_connection *connection) {
    static const kerf_transport nothing = {KERF_CARRIER_WEBSOCKET, .finish = kerf_connection_close,
                                           .close = leave_void};
    kerf_connection_use(connection, &nothing);
    if (connection->closing)
        leave_void(connection);
    else if (connection->session.input_ended)
        kerf_connection_sent(connection);
    else
        kerf_connection_close(connection);
}
