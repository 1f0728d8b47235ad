#include "agones/sidecar.h"

#include "base/error.h"
#include "base/memory.h"
#include "network/asking.h"
#include "scene/lookup.h"
#include "wire/value.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNTER_PATH "/v1beta1/counters/" KERF_ROOM_COUNTER
#define PORT_NAME "kerf"

enum { HTTP_OK = 200, MAX_VALUES = 100000 };

/* Gives the answer's JSON, which lives in the arena. */
static kerf_status call(kerf_question question, kerf_arena *arena, kerf_value *reply, kerf_error *error) {
    question.address = "127.0.0.1";
    question.patience_ms = KERF_SIDECAR_PATIENCE_MS;
    kerf_answer answer;
    kerf_status status = kerf_ask(&question, &answer, error);
    if (status == KERF_OK) {
        const char *text = answer.body.count ? (const char *)answer.body.items : "";
        text = kerf_arena_text(arena, text, answer.body.count);
        bool sound = kerf_decode(KERF_FORMAT_JSON, text, answer.body.count, MAX_VALUES, arena, reply, NULL) == KERF_OK;
        const char *cause = sound ? kerf_value_text(kerf_value_get(reply, "message")) : NULL;
        if (answer.code != HTTP_OK)
            status = kerf_fail(error, KERF_INVALID, "", "status %u: %.200s", answer.code, cause ? cause : text);
        else if (!sound || reply->kind != KERF_VALUE_MAP)
            status = kerf_fail(error, KERF_INVALID, "", "the answer is no JSON object");
    }
    kerf_array_free(answer.body);
    if (status != KERF_OK) kerf_error_within(error, "%s %s", question.method, question.path);
    return status;
}

static kerf_status order(kerf_question question, kerf_error *error) {
    kerf_arena arena = {0};
    kerf_value reply;
    kerf_status status = call(question, &arena, &reply, error);
    kerf_arena_free(&arena);
    return status;
}

kerf_status kerf_sidecar_tell(uint16_t port, const char *path, kerf_error *error) {
    return order((kerf_question){.port = port, .method = "POST", .path = path, .json = "{}"}, error);
}

/* ---- The counter ---- */

/* Protocol Buffers' JSON has a 64-bit integer as text, and may leave a zero out. This is negative for anything else. */
static int64_t read_amount(const kerf_value *value) {
    const char *text = kerf_value_text(value);
    if (!text) return !value ? 0 : value->kind == KERF_VALUE_NUMBER ? (int64_t)kerf_value_whole(value) : -1;
    char *end;
    errno = 0;
    int64_t amount = strtoll(text, &end, 10);
    return errno || end == text || *end ? -1 : amount;
}

kerf_status kerf_sidecar_read_counter(uint16_t port, kerf_room_counter *counter, kerf_error *error) {
    kerf_arena arena = {0};
    kerf_value reply;
    kerf_status status =
        call((kerf_question){.port = port, .method = "GET", .path = COUNTER_PATH}, &arena, &reply, error);
    if (status == KERF_OK) {
        counter->count = read_amount(kerf_value_get(&reply, "count"));
        counter->capacity = read_amount(kerf_value_get(&reply, "capacity"));
        if (counter->count < 0 || counter->capacity < 0)
            status = kerf_fail(error, KERF_INVALID, "GET " COUNTER_PATH, "the answer is no counter");
    }
    kerf_arena_free(&arena);
    return status;
}

kerf_status kerf_sidecar_change_counter(uint16_t port, kerf_room_counter from, kerf_room_counter to,
                                        kerf_error *error) {
    /* The sidecar refuses a count past the capacity, as an allocation since the reading could make it. */
    bool exact = to.capacity < from.count;
    char json[128];
    snprintf(json, sizeof json, "{\"%s\":\"%" PRId64 "\",\"capacity\":\"%" PRId64 "\"}", exact ? "count" : "countDiff",
             exact ? to.count : to.count - from.count, to.capacity);
    return order((kerf_question){.port = port, .method = "PATCH", .path = COUNTER_PATH, .json = json}, error);
}

/* ---- The GameServer ---- */

static kerf_agones_state read_state(const char *name) {
    static const struct {
        const char *name;
        kerf_agones_state state;
    } states[] = {{"RequestReady", KERF_AGONES_REQUEST_READY},
                  {"Ready", KERF_AGONES_READY},
                  {"Reserved", KERF_AGONES_RESERVED},
                  {"Allocated", KERF_AGONES_ALLOCATED},
                  {"Shutdown", KERF_AGONES_ENDED},
                  {"Unhealthy", KERF_AGONES_ENDED},
                  {"Error", KERF_AGONES_ENDED}};
    for (size_t i = 0; name && i < KERF_COUNT_OF(states); i++)
        if (strcmp(states[i].name, name) == 0) return states[i].state;
    return KERF_AGONES_STARTING;
}

/* With the port of our name, or else the first. */
static void read_address(const kerf_value *status, char address[KERF_PUBLIC_ADDRESS_BYTES]) {
    const kerf_value *ports = kerf_value_get(status, "ports"), *chosen = kerf_value_at(ports, 0), *each;
    for (size_t i = 0; (each = kerf_value_at(ports, i)); i++) {
        const char *name = kerf_value_text(kerf_value_get(each, "name"));
        if (name && strcmp(name, PORT_NAME) == 0) chosen = each;
    }
    const char *host = kerf_value_text(kerf_value_get(status, "address"));
    uint64_t port = kerf_value_whole(kerf_value_get(chosen, "port"));
    if (!host || !host[0] || !port) return;
    bool six = strchr(host, ':');
    snprintf(address, KERF_PUBLIC_ADDRESS_BYTES, "%s%s%s:%" PRIu64, six ? "[" : "", host, six ? "]" : "", port);
}

kerf_status kerf_sidecar_describe(uint16_t port, kerf_game_server *game_server, kerf_error *error) {
    kerf_arena arena = {0};
    kerf_value reply;
    *game_server = (kerf_game_server){0};
    kerf_status result =
        call((kerf_question){.port = port, .method = "GET", .path = "/gameserver"}, &arena, &reply, error);
    if (result == KERF_OK) {
        const kerf_value *status = kerf_value_get(&reply, "status");
        const kerf_value *annotations = kerf_value_get(kerf_value_get(&reply, "object_meta"), "annotations");
        const char *when = kerf_value_text(kerf_value_get(annotations, "agones.dev/last-allocated"));
        game_server->state = read_state(kerf_value_text(kerf_value_get(status, "state")));
        game_server->allocation = (when ? kerf_digest_of(when, strlen(when)).low : 0) | 1;
        game_server->has_counter = kerf_value_get(kerf_value_get(status, "counters"), KERF_ROOM_COUNTER);
        read_address(status, game_server->address);
    }
    kerf_arena_free(&arena);
    return result;
}
