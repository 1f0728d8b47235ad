/* A stand-in for Agones's sidecar, after its sdk.proto and beta.proto and the way that its gateway writes JSON. It
 * serves on the test's own thread, and fails the test on any request that the API does not define. */
#ifndef KERF_TESTS_AGONES_MOCK_H
#define KERF_TESTS_AGONES_MOCK_H

#include "support/web.h"
#include "wire/value.h"

#include <time.h>

typedef struct mock {
    int listener;
    uint16_t port;
    const char *state, *address;
    bool has_counter;
    long count, capacity;
    int allocations, pings, readies, requests;
    const char *failing;       /* a path that gets status 500, or NULL */
    bool allocates_in_between; /* once, after a reading of the counter and before its change */
} mock;

/* Its port refuses connections until mock_listen. */
static inline mock mock_create(void) {
    mock made = {.state = "Scheduled", .address = "127.0.0.1", .has_counter = true, .capacity = 1};
    made.listener = loopback_bind(&made.port);
    return made;
}

static inline void mock_listen(const mock *sidecar) { assert_int_equal(listen(sidecar->listener, 64), 0); }

static inline bool mock_is(const mock *sidecar, const char *state) { return strcmp(sidecar->state, state) == 0; }

/* What a GameServerAllocation does. */
static inline void mock_allocate(mock *sidecar, long rooms) {
    sidecar->state = "Allocated";
    sidecar->allocations++;
    sidecar->count += rooms;
}

/* NULL if the server gave up on it. */
static inline const char *mock_read_request(int connection) {
    char request[2048] = "";
    for (size_t size = 0;;) {
        ssize_t more = recv(connection, request + size, sizeof request - 1 - size, 0);
        if (more <= 0) return NULL;
        size += (size_t)more;
        const char *body = strstr(request, "\r\n\r\n"), *length = strcasestr(request, "\r\nContent-Length:");
        if (body && strlen(body + 4) >= (length ? strtoul(strchr(length, ':') + 1, NULL, 10) : 0))
            return scratch_text("%s", request);
    }
}

static inline const char *mock_whole(const char *status, const char *json) {
    return scratch_text("HTTP/1.1 %s\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s", status,
                        strlen(json), scratch_json(json));
}

static inline const char *mock_error(const char *message) {
    return mock_whole("500 Internal Server Error", scratch_text("{'code':2,'message':'%s','details':[]}", message));
}

/* Long answers come in chunks. */
static inline const char *mock_game_server(const mock *sidecar) {
    const char *head = scratch_json(scratch_text(
        "{'object_meta':{'name':'kerf-a','generation':'3','annotations':{'notes':'%09000d','agones.dev/last-allocated':"
        "'2030-01-01T00:00:00.%09dZ'},'labels':{}},'spec':{'health':{'disabled':false,'period_seconds':5}},",
        0, sidecar->allocations));
    const char *counter = scratch_text("'rooms':{'count':'%ld','capacity':'%ld'}", sidecar->count, sidecar->capacity);
    const char *tail = scratch_json(
        scratch_text("'status':{'state':'%s','address':'%s','addresses':[],'ports':[{'name':'other','port':7001},"
                     "{'name':'kerf','port':7002}],'players':null,'counters':{%s},'lists':{}}}",
                     sidecar->state, sidecar->address, sidecar->has_counter ? counter : ""));
    return scratch_text("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n"
                        "%zx\r\n%s\r\n%zx\r\n%s\r\n0\r\n\r\n",
                        strlen(head), head, strlen(tail), tail);
}

static inline const char *mock_counter(const mock *sidecar) {
    return mock_whole(
        "200 OK", scratch_text("{'name':'rooms','count':'%ld','capacity':'%ld'}", sidecar->count, sidecar->capacity));
}

static inline const char *mock_update_counter(mock *sidecar, const char *body) {
    if (sidecar->allocates_in_between) mock_allocate(sidecar, 1);
    sidecar->allocates_in_between = false;
    kerf_value update;
    assert_int_equal(kerf_decode(KERF_FORMAT_JSON, body, strlen(body), 16, &scratch_arena, &update, NULL), KERF_OK);
    long count = sidecar->count, capacity = sidecar->capacity, difference = 0;
    for (uint32_t i = 0; i < update.count; i++) {
        const char *key = update.members[i].key;
        assert_int_equal(update.members[i].value.kind, KERF_VALUE_TEXT);
        long amount = strtol(update.members[i].value.text, NULL, 10);
        if (strcmp(key, "count") == 0) {
            count = amount;
        } else if (strcmp(key, "capacity") == 0) {
            capacity = amount;
        } else {
            assert_string_equal(key, "countDiff");
            difference = amount;
        }
    }
    count += difference;
    if (count < 0 || count > capacity) return mock_error("out of range. Count must be within range [0,Capacity]");
    sidecar->count = count;
    sidecar->capacity = capacity;
    return mock_counter(sidecar);
}

static inline const char *mock_respond(mock *sidecar, const char *request) {
    const char *line = scratch_text("%.*s", (int)strcspn(request, "\r"), request);
    const char *body = strstr(request, "\r\n\r\n") + 4;
    if (sidecar->failing && strstr(line, sidecar->failing)) return mock_error("the cluster is away");
    if (strcmp(line, "GET /gameserver HTTP/1.1") == 0) return mock_game_server(sidecar);
    if (strstr(line, "/counters/")) assert_true(sidecar->has_counter);
    if (strcmp(line, "GET /v1beta1/counters/rooms HTTP/1.1") == 0) return mock_counter(sidecar);
    assert_non_null(strcasestr(request, "\r\nContent-Type: application/json\r\n"));
    if (strcmp(line, "PATCH /v1beta1/counters/rooms HTTP/1.1") == 0) return mock_update_counter(sidecar, body);
    assert_string_equal(body, "{}");
    if (strcmp(line, "POST /health HTTP/1.1") == 0) {
        sidecar->pings++;
    } else if (strcmp(line, "POST /ready HTTP/1.1") == 0) {
        sidecar->state = "Ready";
        sidecar->readies++;
    } else if (strcmp(line, "POST /allocate HTTP/1.1") == 0) {
        mock_allocate(sidecar, 0);
    } else {
        assert_string_equal(line, "POST /shutdown HTTP/1.1");
        sidecar->state = "Shutdown";
    }
    return mock_whole("200 OK", "{}");
}

static inline int mock_accept(const mock *sidecar) {
    int connection = accept4(sidecar->listener, NULL, NULL, SOCK_CLOEXEC);
    assert_true(connection >= 0);
    return connection;
}

/* Takes one request, and gives it this response, or the API's own for NULL. */
static inline void mock_serve(mock *sidecar, const char *response) {
    int connection = mock_accept(sidecar);
    const char *request = mock_read_request(connection);
    if (request) {
        sidecar->requests++;
        if (!response) response = mock_respond(sidecar, request);
        send(connection, response, strlen(response), MSG_NOSIGNAL);
    }
    close(connection);
}

#define SERVE_UNTIL(sidecar, condition)                                                                                \
    for (time_t until = time(NULL) + PATIENCE / 2; !(condition); mock_serve((sidecar), NULL))                          \
    assert_true(time(NULL) < until)

/* At least one round begins and ends in this. */
static inline void mock_serve_a_round(mock *sidecar) {
    int pings = sidecar->pings;
    SERVE_UNTIL(sidecar, sidecar->pings == pings + 2);
}

#endif
