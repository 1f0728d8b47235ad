#include "network/websocket.h"

#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <string.h>

enum { LENGTH_BYTES = 4 };

/* The library sees to its timeouts only after an event, so it is given one. */
void kerf_web_hang_up(kerf_connection *connection) {
    lws_set_timeout(connection->web.socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    lws_cancel_service(connection->owner->web.context);
}

/* ---- Reading ---- */

void kerf_websocket_receive(kerf_connection *connection, const void *bytes, size_t size) {
    struct lws *socket = connection->web.socket;
    kerf_format format = lws_frame_is_binary(socket) ? KERF_FORMAT_MSGPACK : KERF_FORMAT_JSON;
    kerf_session_receive_part(&connection->session, format, bytes, size, lws_is_final_fragment(socket));
    kerf_connection_advance(connection);
}

static void set_reading(kerf_connection *connection, bool wanted) {
    lws_rx_flow_control(connection->web.socket, wanted);
}

/* ---- Writing ---- */

/* Finds the next message of a packet that is framed for TCP. */
static void find_message(kerf_connection *connection, const kerf_bytes *packet) {
    const uint8_t *start = packet->items + connection->web.at;
    size_t size = 0;
    if (connection->session.mailbox->format == KERF_FORMAT_JSON) {
        size = (size_t)((const uint8_t *)memchr(start, '\n', packet->count - connection->web.at) - start);
    } else {
        for (int i = 0; i < LENGTH_BYTES; i++) size = size << 8 | start[i];
        connection->web.at += LENGTH_BYTES;
    }
    connection->web.left = size;
}

static bool has_more(const kerf_connection *connection) { return connection->web.packet < connection->writing.count; }

static void set_cork(const kerf_connection *connection, int on) {
    setsockopt(connection->descriptor, IPPROTO_TCP, TCP_CORK, &on, sizeof on);
}

/* The library writes a frame's header before its bytes, so they can't be sent from the shared packet. */
static void send_fragment(kerf_connection *connection, bool *corked) {
    const kerf_bytes *packet = &connection->writing.items[connection->web.packet]->bytes;
    bool text = connection->session.mailbox->format == KERF_FORMAT_JSON, first = !connection->web.left;
    if (first) find_message(connection, packet);
    bool last = connection->web.left <= KERF_WEBSOCKET_FRAGMENT_BYTES;
    size_t size = last ? connection->web.left : KERF_WEBSOCKET_FRAGMENT_BYTES;
    kerf_bytes *outgoing = &connection->owner->web.outgoing;
    kerf_array_resize(*outgoing, LWS_PRE + size);
    memcpy(outgoing->items + LWS_PRE, packet->items + connection->web.at, size);
    connection->web.left -= size;
    connection->web.at += size + (last && text);
    if (connection->web.at == packet->count) {
        connection->web.at = 0;
        connection->web.packet++;
    }
    if (has_more(connection) && !*corked) set_cork(connection, *corked = true);
    int kind = lws_write_ws_flags(text ? LWS_WRITE_TEXT : LWS_WRITE_BINARY, first, last);
    if (lws_write(connection->web.socket, outgoing->items + LWS_PRE, size, (enum lws_write_protocol)kind) < 0)
        kerf_connection_close(connection);
}

/* It writes at once while the kernel takes all: asking to be told first would cost four more system calls. */
static bool send_packets(kerf_connection *connection) {
    struct lws *socket = connection->web.socket;
    bool corked = false;
    while (has_more(connection) && !connection->closing && !connection->finishing && !lws_partial_buffered(socket))
        if (connection->writing.items[connection->web.packet]->bytes.count)
            send_fragment(connection, &corked);
        else
            connection->web.packet++;
    if (corked) set_cork(connection, false);
    if (has_more(connection) && !connection->closing && !connection->finishing) {
        lws_callback_on_writable(socket);
        return false;
    }
    connection->web.packet = 0;
    return true;
}

static void finish(kerf_connection *connection) {
    if (!connection->finishing) lws_callback_on_writable(connection->web.socket);
    connection->finishing = true;
}

/* The usual way to close, by failing the callback, skips the closing handshake in Debian's build of the library. */
void kerf_websocket_writable(kerf_connection *connection) {
    if (connection->finishing) {
        lws_close_reason(connection->web.socket, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        lws_set_timeout(connection->web.socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
    } else if (connection->writing.count && send_packets(connection)) {
        kerf_connection_sent(connection);
    }
}

void kerf_websocket_begin(kerf_connection *connection) {
    static const kerf_transport websocket = {KERF_CARRIER_WEBSOCKET, send_packets, set_reading, finish,
                                             kerf_web_hang_up};
    kerf_connection_use(connection, &websocket);
}
