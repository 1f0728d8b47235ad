/* A plain client for HTTP and WebSocket (RFC 6455), on loopback. */
#ifndef KERF_TESTS_WEB_H
#define KERF_TESTS_WEB_H

#include "support/loopback.h"
#include "support/scratch.h"
#include "wire/writer.h"

enum { WEB_CONTINUATION, WEB_TEXT, WEB_BINARY, WEB_CLOSE = 8, WEB_PING, WEB_PONG, WEB_FINAL = 0x80 };

static inline void web_send_text(int connection, const char *text) { loopback_send(connection, text, strlen(text)); }

/* All that comes until the other end hangs up. It closes the connection. */
static inline const char *web_read_all(int connection) {
    kerf_bytes all = {0};
    char some[4096];
    for (ssize_t size; (size = recv(connection, some, sizeof some, 0)) > 0;) kerf_write_bytes(&all, some, (size_t)size);
    kerf_write_u8(&all, 0);
    const char *text = scratch_text("%s", (const char *)all.items);
    kerf_array_free(all);
    close(connection);
    return text;
}

static inline const char *web_exchange(uint16_t port, const char *request) {
    int connection = loopback_connect(port);
    web_send_text(connection, request);
    return web_read_all(connection);
}

static inline const char *web_get(uint16_t port, const char *path) {
    return web_exchange(port,
                        scratch_text("GET %s HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nConnection: close\r\n\r\n", path, port));
}

/* `sample` is a metric's name, with its labels. */
static inline double web_metric(uint16_t port, const char *sample) {
    const char *page = web_get(port, "/metrics"), *line = scratch_text("\n%s ", sample);
    assert_contains(page, line);
    const char *found = page ? strstr(page, line) : NULL;
    return found ? strtod(found + strlen(line), NULL) : (double)NAN;
}

static inline void web_await_metric(uint16_t port, const char *sample, double value) {
    for (int look = 0; look < 100 * PATIENCE && web_metric(port, sample) != value; look++) usleep(10000);
    assert_near(web_metric(port, sample), value, 0);
}

/* Sends the key of the RFC's example, and returns the head of the response. */
static inline const char *web_upgrade(int connection, const char *path, const char *headers) {
    web_send_text(connection,
                  scratch_text("GET %s HTTP/1.1\r\n%sUpgrade: websocket\r\nConnection: Upgrade\r\n"
                               "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n",
                               path, headers));
    char head[2048] = "";
    for (size_t size = 0; size < sizeof head - 1 && !strstr(head, "\r\n\r\n"); size++)
        if (recv(connection, head + size, 1, 0) != 1) break;
    return scratch_text("%s", head);
}

static inline int web_open(uint16_t port) {
    int connection = loopback_connect(port);
    assert_contains(web_upgrade(connection, "/ws", "Host: localhost\r\n"), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
    return connection;
}

static inline void web_add_frame(kerf_bytes *out, int opening, const void *bytes, size_t size) {
    static const uint8_t mask[4] = {0x37, 0xfa, 0x21, 0x3d};
    size_t width = size < 126 ? 0 : size < 65536 ? 2 : 8;
    kerf_write_u8(out, (uint8_t)opening);
    kerf_write_u8(out, (uint8_t)(0x80 | (!width ? size : width == 2 ? 126 : 127)));
    while (width--) kerf_write_u8(out, (uint8_t)((uint64_t)size >> 8 * width));
    kerf_write_bytes(out, mask, sizeof mask);
    for (size_t i = 0; i < size; i++) kerf_write_u8(out, ((const uint8_t *)bytes)[i] ^ mask[i % 4]);
}

/* The JSON has ' for ". A binary frame gets it as MessagePack. */
static inline void web_add_message(kerf_bytes *out, int kind, const char *json) {
    kerf_bytes message = {0};
    kerf_writer writer = kerf_writer_start(&message, KERF_FORMAT_MSGPACK);
    if (kind == WEB_BINARY)
        kerf_put_json(&writer, scratch_json(json));
    else
        kerf_write_bytes(&message, scratch_json(json), strlen(json));
    web_add_frame(out, WEB_FINAL | kind, message.items, message.count);
    kerf_array_free(message);
}

static inline void web_flush(int connection, kerf_bytes *out) {
    loopback_send(connection, out->items, out->count);
    kerf_array_free(*out);
}

static inline void web_say(int connection, int kind, const char *json) {
    kerf_bytes out = {0};
    web_add_message(&out, kind, json);
    web_flush(connection, &out);
}

/* Joins a message's fragments, and returns its kind. */
static inline int web_read_message(int connection, kerf_bytes *message) {
    int kind = 0;
    for (uint8_t head[10] = {0}; !(head[0] & WEB_FINAL);) {
        assert_int_equal(recv(connection, head, 2, MSG_WAITALL), 2);
        size_t width = head[1] == 126 ? 2 : head[1] == 127 ? 8 : 0, size = width ? 0 : head[1];
        if (width) assert_int_equal(recv(connection, head + 2, width, MSG_WAITALL), width);
        for (size_t i = 0; i < width; i++) size = size << 8 | head[2 + i];
        assert_true(!kind != ((head[0] & 15) == WEB_CONTINUATION));
        if (!kind) kind = head[0] & 15;
        kerf_array_reserve(*message, message->count + size);
        if (size) assert_int_equal(recv(connection, message->items + message->count, size, MSG_WAITALL), size);
        message->count += size;
    }
    return kind;
}

/* The next message but for pings and heartbeats, which must be of this kind, as JSON with ' for ". A control frame
 * gives the empty text. */
static inline const char *web_hear(int connection, int kind) {
    kerf_bytes message = {0};
    int heard;
    while ((heard = web_read_message(connection, &message)) == WEB_PING) message.count = 0;
    assert_int_equal(heard, kind);
    char *json = scratch_text("%s", "");
    if (kind < WEB_CLOSE) {
        kerf_value value;
        assert_ok(kerf_decode(kind == WEB_TEXT ? KERF_FORMAT_JSON : KERF_FORMAT_MSGPACK, message.items, message.count,
                              SIZE_MAX, &scratch_arena, &value, NULL));
        json = scratch_text("%s", kerf_value_to_json(&value, &scratch_arena));
    }
    for (char *quote = json; (quote = strchr(quote, '"'));) *quote = '\'';
    kerf_array_free(message);
    return strstr(json, "'type':'heartbeat'") ? web_hear(connection, kind) : json;
}

static inline int web_join(uint16_t port, int kind) {
    int connection = web_open(port);
    web_say(connection, kind, "{'type':'hello','protocol':1}");
    assert_contains(web_hear(connection, kind), "'type':'welcome'");
    return connection;
}

#endif
