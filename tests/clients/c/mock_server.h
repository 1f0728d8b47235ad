/* A server that says just what a test tells it to. The JSON here has ' for ". */
#ifndef KERF_TESTS_MOCK_SERVER_H
#define KERF_TESTS_MOCK_SERVER_H

#include "base/memory.h"
#include "kerf/client.h"
#include "support/loopback.h"
#include "support/scratch.h"
#include "wire/frames.h"

#include <netinet/tcp.h>
#include <pthread.h>

#define WELCOME                                                                                                        \
    "{'type':'welcome','req':1,'protocol':1,'simulation':3,'client':7,'room':'default','role':'admin','tick':90,"      \
    "'tick_rate':60}"

typedef struct mock {
    kerf_client *client;
    kerf_error error; /* of the connect */
    int listener, peer;
    kerf_bytes greeting;
} mock;

static inline kerf_bytes frame_of(const char *json) {
    kerf_bytes frame = {0};
    kerf_write_u32(&frame, 0);
    kerf_writer writer = kerf_writer_start(&frame, KERF_FORMAT_MSGPACK);
    kerf_put_json(&writer, scratch_json(json));
    memcpy(frame.items, &(uint32_t){htonl((uint32_t)frame.count - 4)}, 4);
    return frame;
}

static inline void *mock_greet(void *server) {
    mock *self = server;
    self->peer = accept(self->listener, NULL, NULL);
    if (self->peer >= 0 && self->greeting.count)
        send(self->peer, self->greeting.items, self->greeting.count, MSG_NOSIGNAL);
    return NULL;
}

/* The mock takes the greeting over. */
static inline mock mock_open_with(kerf_client_def def, kerf_bytes greeting) {
    mock self = {.greeting = greeting};
    self.listener = loopback_bind(&def.port);
    assert_int_equal(setsockopt(self.listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)), 0);
    assert_int_equal(listen(self.listener, 1), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, mock_greet, &self), 0);
    kerf_client *client = NULL;
    kerf_error error = {0};
    kerf_client_connect(&def, &client, &error);
    pthread_join(thread, NULL);
    close(self.listener);
    kerf_array_free(self.greeting);
    self.client = client;
    self.error = error;
    return self;
}

/* The next request, as JSON. */
static inline const char *mock_hear(const mock *self) {
    uint32_t size = 0;
    assert_int_equal(recv(self->peer, &size, 4, MSG_WAITALL), 4);
    size = ntohl(size);
    uint8_t *bytes = KERF_ARENA_NEW(&scratch_arena, uint8_t, size);
    assert_int_equal(recv(self->peer, bytes, size, MSG_WAITALL), size);
    kerf_value value;
    assert_ok(kerf_decode(KERF_FORMAT_MSGPACK, bytes, size, size, &scratch_arena, &value, NULL));
    return kerf_value_to_json(&value, &scratch_arena);
}

static inline mock mock_open(void) {
    kerf_client_def def = kerf_client_def_default();
    def.connect_timeout = PATIENCE;
    mock self = mock_open_with(def, frame_of(WELCOME));
    assert_non_null(self.client);
    mock_hear(&self);
    return self;
}

static inline void mock_say(const mock *self, const char *json) {
    kerf_bytes frame = frame_of(json);
    loopback_send(self->peer, frame.items, frame.count);
    kerf_array_free(frame);
}

/* Says a message, and returns what the client makes of it. */
static inline const kerf_client_message *mock_deliver(const mock *self, const char *json) {
    const kerf_client_message *message = NULL;
    mock_say(self, json);
    assert_ok(kerf_client_wait(self->client, PATIENCE, &message, NULL));
    assert_non_null(message);
    return message;
}

static inline kerf_error mock_await_failure(const mock *self) {
    const kerf_client_message *message = NULL;
    kerf_error error = {0};
    assert_int_not_equal(kerf_client_wait(self->client, PATIENCE, &message, &error), KERF_OK);
    assert_null(message);
    return error;
}

static inline void mock_close(mock *self) {
    kerf_client_close(self->client);
    if (self->peer >= 0) close(self->peer);
}

#endif
