#include "network/web.h"

#include "base/error.h"
#include "log.h"
#include "network/websocket.h"

#include <libwebsockets.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_FIELD_BYTES = 512, READ_BYTES = 16384, OWN_DESCRIPTORS = 8, CLOSING_TURNS = 4 };
enum { FILE_SLICE_BYTES = 65536 }; /* at a time, so that a slow reader holds no more memory than that */
enum { OUTLASTING_SECONDS = 300 }; /* for the library's timeouts, so that the connection's deadline comes first */
/* A browser answers a ping even in a tab whose timers it has stopped. The session's own timeout is what ends a silence.
 */
static const lws_retry_bo_t pings = {.secs_since_valid_ping = 20, .secs_since_valid_hangup = UINT16_MAX};

/* ---- HTTP ---- */

/* One that does not fit must not pass for absent. */
static const char *field(struct lws *socket, enum lws_token_indexes name, char text[MAX_FIELD_BYTES]) {
    if (!lws_hdr_total_length(socket, name)) return "";
    return lws_hdr_copy(socket, text, MAX_FIELD_BYTES, name) > 0 ? text : "?";
}

/* Returns whether the WebSocket may be opened. Otherwise it has answered. */
static bool answer(kerf_connection *connection, bool wants_websocket) {
    struct lws *socket = connection->web.socket;
    kerf_web *web = &connection->owner->web;
    char path[MAX_FIELD_BYTES], host[MAX_FIELD_BYTES], origin[MAX_FIELD_BYTES], encodings[MAX_FIELD_BYTES];
    bool get = lws_hdr_total_length(socket, WSI_TOKEN_GET_URI), head = lws_hdr_total_length(socket, WSI_TOKEN_HEAD_URI);
    kerf_http_request request = {.method = get    ? KERF_HTTP_GET
                                           : head ? KERF_HTTP_HEAD
                                                  : KERF_HTTP_OTHER,
                                 .path = field(socket, get ? WSI_TOKEN_GET_URI : WSI_TOKEN_HEAD_URI, path),
                                 .host = field(socket, WSI_TOKEN_HOST, host),
                                 .origin = field(socket, WSI_TOKEN_ORIGIN, origin),
                                 .encodings = field(socket, WSI_TOKEN_HTTP_ACCEPT_ENCODING, encodings),
                                 .wants_websocket = wants_websocket,
                                 .no_room = connection->surplus};
    kerf_array_resize(web->outgoing, LWS_PRE);
    kerf_http_status status = kerf_site_answer(&web->site, &request, &web->outgoing, &connection->web.file);
    connection->owner->traffic.responses[status]++;
    kerf_log_about(KERF_LOG_DEBUG, (kerf_log_topic){.event = "http", .peer = connection->peer},
                   "%u for \"%s\", with host \"%s\" and origin \"%s\"", kerf_http_code(status), request.path,
                   request.host, request.origin);
    if (status == KERF_HTTP_SWITCHING) return true;
    connection->finishing = true;
    kerf_connection_wait(connection, KERF_PATIENCE_MS);
    lws_set_timeout(socket, NO_PENDING_TIMEOUT, 0);
    if (lws_write(socket, web->outgoing.items + LWS_PRE, web->outgoing.count - LWS_PRE, LWS_WRITE_HTTP) < 0)
        kerf_connection_close(connection);
    return false;
}

/* A connection gets one response, and is closed once the kernel has all of it. */
static int go_on(kerf_connection *connection) {
    if (!connection->web.file.size && !lws_partial_buffered(connection->web.socket)) return -1;
    lws_callback_on_writable(connection->web.socket);
    return 0;
}

static int on_request(kerf_connection *connection) {
    if (connection->finishing) return -1;
    answer(connection, false);
    return go_on(connection);
}

static int on_writable(kerf_connection *connection) {
    kerf_served_bytes *file = &connection->web.file;
    if (!connection->finishing) return 0;
    if (!file->size) return -1;
    kerf_bytes *outgoing = &connection->owner->web.outgoing;
    size_t size = file->size < FILE_SLICE_BYTES ? file->size : FILE_SLICE_BYTES;
    kerf_array_resize(*outgoing, LWS_PRE);
    kerf_write_bytes(outgoing, file->bytes, size);
    *file = (kerf_served_bytes){file->bytes + size, file->size - size};
    kerf_connection_wait(connection, KERF_PATIENCE_MS);
    return lws_write(connection->web.socket, outgoing->items + LWS_PRE, size, LWS_WRITE_HTTP) < 0 ? -1
                                                                                                  : go_on(connection);
}

/* The name that comes with this call may have been freed already, if it is one that the library does not know. */
static int on_upgrade(kerf_connection *connection) {
    char name[MAX_FIELD_BYTES];
    const char *wanted = field(connection->web.socket, WSI_TOKEN_UPGRADE, name);
    return wanted[0] && !connection->finishing && answer(connection, strcasecmp(wanted, "websocket") == 0) ? 0 : -1;
}

void kerf_http_adopt(kerf_connection *connection) {
    static const kerf_transport http = {KERF_CARRIER_HTTP, .finish = kerf_connection_close, .close = kerf_web_hang_up};
    struct lws_context *context = connection->owner->web.context;
    if (connection->closing) close(connection->descriptor);
    struct lws *socket = connection->closing ? NULL : lws_adopt_socket(context, connection->descriptor);
    if (!socket) {
        kerf_connection_released(connection);
        return;
    }
    connection->web.socket = socket;
    lws_set_opaque_user_data(socket, connection);
    kerf_connection_use(connection, &http);
    kerf_connection_wait(connection, 1000 * connection->session.lobby->settings.def.limits.http_seconds);
}

/* ---- The library ---- */

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *unused, void *in, size_t size) {
    (void)unused;
    kerf_connection *connection = socket ? lws_get_opaque_user_data(socket) : NULL;
    if (!connection) return 0;
    switch (reason) {
    case LWS_CALLBACK_HTTP: return on_request(connection);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return on_upgrade(connection);
    case LWS_CALLBACK_HTTP_WRITEABLE: return on_writable(connection);
    case LWS_CALLBACK_RAW_ADOPT:
    case LWS_CALLBACK_RAW_RX: return -1; /* CONNECT */
    case LWS_CALLBACK_ESTABLISHED:
        kerf_websocket_begin(connection);
        kerf_connection_wait(connection, KERF_PATIENCE_MS);
        return 0;
    case LWS_CALLBACK_RECEIVE: kerf_websocket_receive(connection, in, size); return 0;
    case LWS_CALLBACK_RECEIVE_PONG: connection->session.heard_time = connection->session.lobby->now; return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE: kerf_websocket_writable(connection); return 0;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        connection->finishing = true;
        kerf_session_end_input(&connection->session);
        return 0;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLOSED_HTTP:
    case LWS_CALLBACK_WSI_DESTROY:
        lws_set_opaque_user_data(socket, NULL);
        kerf_void_adopt(connection);
        return 0;
    default: return 0;
    }
}

/* Any stranger can make the library complain. */
static void log_complaint(int level, const char *line) {
    (void)level;
    kerf_log(KERF_LOG_DEBUG, "libwebsockets: %.*s", (int)strcspn(line, "\n"), line);
}

void kerf_web_take_over_log(void) { lws_set_log_level(LLL_ERR | LLL_WARN, log_complaint); }

kerf_status kerf_web_open(kerf_web *web, uv_loop_t *loop, size_t max_connections, kerf_error *error) {
    static const struct lws_protocols protocols[] = {
        {.name = "kerf", .callback = on_event, .rx_buffer_size = 4096, .tx_packet_size = KERF_WEBSOCKET_FRAGMENT_BYTES},
        {0}};
    kerf_web_take_over_log();
    struct lws_context_creation_info settings = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                                 .options = LWS_SERVER_OPTION_LIBUV,
                                                 .foreign_loops = (void *[]){loop},
                                                 .pcontext = &web->context,
                                                 .protocols = protocols,
                                                 .retry_and_idle_policy = &pings,
                                                 .max_http_header_data = KERF_MAX_HTTP_HEADER_BYTES,
                                                 .pt_serv_buf_size = READ_BYTES,
                                                 .timeout_secs = OUTLASTING_SECONDS,
                                                 .timeout_secs_ah_idle = OUTLASTING_SECONDS,
                                                 .fd_limit_per_thread = (unsigned)max_connections + OWN_DESCRIPTORS};
    memset(&settings.uid, 0xff, sizeof settings.uid); /* -1, whichever type this version gives them */
    memset(&settings.gid, 0xff, sizeof settings.gid);
    web->context = lws_create_context(&settings);
    if (web->context) return KERF_OK;
    return kerf_fail(error, KERF_UNSUPPORTED, "",
                     "can't start libwebsockets on libuv; is libwebsockets-evlib-uv installed?");
}

/* The library's handles lie inside its context. So the first call only closes them, and the second frees it.
 * Version 4.1 closes its own wake-up descriptor twice here, so no file should be opened meanwhile. */
void kerf_web_close(kerf_web *web, uv_loop_t *loop) {
    for (int call = 0; call < 2 && web->context; call++) {
        lws_context_destroy(web->context);
        for (int turn = 0; turn < CLOSING_TURNS; turn++) uv_run(loop, UV_RUN_NOWAIT);
    }
    web->context = NULL;
    kerf_array_free(web->outgoing);
}
