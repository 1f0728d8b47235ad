#include "messages/request.h"

#include "base/error.h"
#include "messages/reply.h"
#include "scene/scene.h"
#include "wire/frames.h"

#include <string.h>

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_request_spec, __VA_ARGS__)

static const kerf_field hello[] = {
    ROW("protocol", U32, hello.protocol, "The version that the client speaks: 1", .presence = KERF_REQUIRED,
        .high = UINT32_MAX),
    ROW("room", TEXT, hello.room, "The room to join", .presence = KERF_OPTIONAL,
        .otherwise = "`" KERF_DEFAULT_ROOM "`, or that of `resume`", .high = KERF_MAX_ROOM_NAME_BYTES),
    ROW("token", TEXT, hello.token, "A JWT, if the server has a secret", .presence = KERF_OPTIONAL, .high = 65536),
    ROW("role", CHOICE, hello.role, "A lesser one to take, also where there is no secret", .presence = KERF_BOXED,
        .otherwise = "the token's", .choices = KERF_WORDS("spectator", "player", "admin")),
    ROW("resume", TEXT, hello.resume, "An earlier welcome's, to come back as the same client",
        .presence = KERF_OPTIONAL, .high = KERF_MAX_NAME_BYTES),
};

#define INTEREST_ROW                                                                                                   \
    ROW("interest", OBJECT, subscribe.interest, "The [part of the world](#interest) to be told of",                    \
        .presence = KERF_BOXED, .otherwise = "all of it", .schema = &kerf_interest_schema)

static const kerf_field subscribe[] = {
    ROW("encoding", CHOICE, subscribe.encoding,
        "`plain` needs no decoder; [`packed`](packed.md) is a thirtieth of its size",
        .choices = KERF_WORDS("packed", "plain")),
    ROW("rate", NUMBER, subscribe.rate, "Snapshots a second, at most one a tick", .fallback = {20}, .low = 0.1,
        .high = KERF_MAX_TICK_RATE),
    INTEREST_ROW,
    ROW("budget", NUMBER, subscribe.budget, "Bytes a second for snapshots and what leads up to them",
        .presence = KERF_OPTIONAL, .otherwise = "no limit", .low = 1000, .high = 1e12),
};

static const kerf_field set_interest[] = {INTEREST_ROW};

static const kerf_field get_state[] = {ROW("meshes", BOOL, meshes, "Whether each body comes with its `mesh`")};

static const kerf_field step[] = {
    ROW("ticks", U32, ticks, "Steps to take, at full speed", .fallback = {1}, .high = KERF_MAX_STEP_TICKS),
};

static const kerf_field speed[] = {
    ROW("speed", NUMBER, speed, "Times real time", .presence = KERF_REQUIRED, .low = KERF_MIN_CLOCK_SPEED,
        .high = KERF_MAX_CLOCK_SPEED),
};

static const kerf_field seek[] = {
    ROW("tick", U64, tick, "One outside the recording stands for the nearer end", .presence = KERF_REQUIRED,
        .high = KERF_MAX_EXACT_INTEGER),
};

static const kerf_field get_marks[] = {
    ROW("from", U64, marks.from, "The first tick of the span", .presence = KERF_BOXED, .otherwise = "the recording's",
        .high = KERF_MAX_EXACT_INTEGER),
    ROW("to", U64, marks.to, "Its last", .presence = KERF_BOXED, .otherwise = "the recording's",
        .high = KERF_MAX_EXACT_INTEGER),
    ROW("slots", U32, marks.slots, "Equal parts of the span; each gets at most one mark for each kind of event",
        .fallback = {256}, .low = 1, .high = KERF_MAX_MARK_SLOTS),
};

static const kerf_field create_room[] = {
    ROW("room", TEXT, room.name, "Letters, digits, `-` and `_`", .presence = KERF_REQUIRED,
        .high = KERF_MAX_ROOM_NAME_BYTES),
    ROW("scene", VALUE, room.scene, "A [scene](scenes.md), or the name of a built-in one", .presence = KERF_REQUIRED,
        .schema = &kerf_scene_schema),
    ROW("paused", BOOL, room.paused, "Whether it waits for `play` or `step`", .presence = KERF_BOXED,
        .otherwise = "as `--paused`"),
    ROW("threads", U32, room.threads, "That share each of its steps, up to `--threads`", .fallback = {1}, .low = 1,
        .high = KERF_MAX_THREADS),
    ROW("node", OBJECT, room.node, "In a [fleet](#many-nodes): the address of the node that it must open on",
        .presence = KERF_BOXED, .otherwise = "the least loaded", .schema = &kerf_address_schema),
};

static const kerf_field load_scene[] = {
    ROW("scene", VALUE, room.scene, "A [scene](scenes.md), or a name from `list_scenes`", .presence = KERF_OPTIONAL,
        .otherwise = "the room's own", .schema = &kerf_scene_schema),
    ROW("paused", BOOL, room.paused, "Whether it waits for `play` or `step`", .presence = KERF_BOXED,
        .otherwise = "as `--paused`"),
};

static const kerf_field inspect[] = {
    ROW("contacts", BOOL, inspect.contacts, "Whether to list the points of contact that bear a force"),
    ROW("sleep", BOOL, inspect.sleep, "Whether to list the sleeping bodies"),
    ROW("center", VECTOR, inspect.center, "Of the ball that those two lists keep to", .high = KERF_MAX_COORDINATE),
    ROW("radius", NUMBER, inspect.radius, "Metres", .presence = KERF_OPTIONAL, .otherwise = "no limit", .low = 0.001,
        .high = 4 * KERF_MAX_COORDINATE),
    KERF_COUNTED_ROW("parts", TARGET, kerf_request_spec, inspect.parts, inspect.part_count,
                     "Bodies whose collision parts to list, if they are there", .presence = KERF_OPTIONAL,
                     .high = KERF_MAX_INSPECTED_BODIES),
    ROW("tiles", BOOL, inspect.tiles, "Whether to list the tiles that the client has"),
};

static const kerf_field close_room[] = {
    ROW("room", TEXT, room.name, "Any but `" KERF_DEFAULT_ROOM "`", .presence = KERF_OPTIONAL,
        .otherwise = "the client's own", .high = KERF_MAX_ROOM_NAME_BYTES),
};

static kerf_status check_room_name(const char *name, kerf_error *error) {
    if (!name || !name[strspn(name, KERF_ROOM_NAME_CHARACTERS)]) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "room", "may hold only letters, digits, - and _");
}

static kerf_status check_room(const void *object, kerf_error *error) {
    return check_room_name(((const kerf_request_spec *)object)->room.name, error);
}

static kerf_status check_hello(const void *object, kerf_error *error) {
    const kerf_hello *said = &((const kerf_request_spec *)object)->hello;
    if (said->protocol == KERF_PROTOCOL_VERSION) return check_room_name(said->room, error);
    return kerf_fail(error, KERF_UNSUPPORTED, "protocol", "this server speaks only version %d", KERF_PROTOCOL_VERSION);
}

static const kerf_schema requests[] = {
    [KERF_REQUEST_HELLO] = {"hello", "always first. The reply is `welcome`.", KERF_FIELDS(hello), .check = check_hello},
    [KERF_REQUEST_PING] = {.name = "ping", .meaning = "the reply is `ok`, with the room's tick."},
    [KERF_REQUEST_SUBSCRIBE] = {"subscribe",
                                "the reply is `ok`; snapshots and events follow. A second one replaces the first.",
                                KERF_FIELDS(subscribe)},
    [KERF_REQUEST_SET_INTEREST] = {"set_interest",
                                   "moves a subscription's interest, with no full snapshot. The reply is `ok`.",
                                   KERF_FIELDS(set_interest)},
    [KERF_REQUEST_GET_STATE] = {"get_state", "the reply is `state`.", KERF_FIELDS(get_state)},
    [KERF_REQUEST_PAUSE] = {.name = "pause", .meaning = "stops the room's clock. The reply is `ok`."},
    [KERF_REQUEST_PLAY] = {.name = "play", .meaning = "starts it again. The reply is `ok`."},
    [KERF_REQUEST_STEP] = {"step", "advances a paused room. The reply is `ok`, with the tick reached.",
                           KERF_FIELDS(step)},
    [KERF_REQUEST_SPEED] = {"speed", "sets how fast the room's clock runs, which changes no result. The reply is `ok`.",
                            KERF_FIELDS(speed)},
    [KERF_REQUEST_SEEK] = {"seek", "jumps within a [recording](playback.md). The reply is `ok`, with the tick reached.",
                           KERF_FIELDS(seek)},
    [KERF_REQUEST_GET_MARKS] = {"get_marks", "asks where a recording's events lie. The reply is `ok`, with `marks`.",
                                KERF_FIELDS(get_marks)},
    [KERF_REQUEST_GET_CLOUDS] = {.name = "get_clouds",
                                 .meaning =
                                     "asks for the mushroom clouds that stand. The reply is `ok`, with `clouds`."},
    [KERF_REQUEST_LIST_SCENES] = {.name = "list_scenes", .meaning = "the reply is `ok`, with `scenes`."},
    [KERF_REQUEST_LOAD_SCENE] = {"load_scene",
                                 "starts the client's room anew, at tick 0. The reply is `ok`, and then all its "
                                 "clients get `goodbye`.",
                                 KERF_FIELDS(load_scene)},
    [KERF_REQUEST_INSPECT] = {"inspect", "asks for the engine's [workings](#inspecting). The reply is `ok`.",
                              KERF_FIELDS(inspect)},
    [KERF_REQUEST_CREATE_ROOM] = {"create_room", "opens a room. The reply is `ok`, once it can be joined.",
                                  KERF_FIELDS(create_room), .check = check_room},
    [KERF_REQUEST_CLOSE_ROOM] =
        {"close_room", "ends a room, and its clients get `goodbye`. The reply is `ok`, once its recording is whole.",
         KERF_FIELDS(close_room), .check = check_room},
    [KERF_REQUEST_LIST_ROOMS] = {.name = "list_rooms", .meaning = "the reply is `ok`, with `rooms`."},
    [KERF_REQUEST_GOODBYE] =
        {.name = "goodbye",
         .meaning = "gives up the client's place for good. The reply is `ok`, and the connection closes."},
};

const kerf_schema kerf_request_schema = {
    .name = "request",
    .size = sizeof(kerf_request_spec),
    KERF_VARIANTS(requests),
    .sibling = &kerf_query_schema,
};

static bool can_be_repeated(const kerf_value *req) {
    if (req->kind == KERF_VALUE_TEXT) return req->count <= KERF_MAX_NAME_BYTES;
    return req->kind == KERF_VALUE_NULL || isfinite(kerf_value_number(req, NAN));
}

/* 0 if it is none. */
static uint64_t sequence_number(const kerf_value *seq) {
    double number = kerf_value_number(seq, 0);
    return number >= 1 && number <= KERF_MAX_EXACT_INTEGER && number == floor(number) ? (uint64_t)number : 0;
}

kerf_status kerf_request_read(kerf_request *request, kerf_format format, const void *bytes, size_t size,
                              kerf_error *error) {
    kerf_arena *arena = &request->document.arena;
    kerf_value message;
    kerf_status status = kerf_decode(format, bytes, size, KERF_MAX_REQUEST_VALUES, arena, &message, error);
    const kerf_value *req = kerf_value_get(&message, "req");
    if (!req && status != KERF_OK) req = kerf_skim(format, bytes, size, "req", arena);
    if (req && can_be_repeated(req)) request->req = req;
    const kerf_value *seq = kerf_value_get(&message, "seq");
    request->seq = sequence_number(seq);
    KERF_TRY(status);
    if (message.kind != KERF_VALUE_MAP)
        return kerf_fail(error, KERF_INVALID, "", "a message must be an object, not %s",
                         kerf_value_kind_name(&message));
    if (req && !request->req)
        return kerf_fail(error, KERF_INVALID, "req", "must be a number, or text of up to %d bytes",
                         KERF_MAX_NAME_BYTES);
    if (seq && seq->kind != KERF_VALUE_NULL && !request->seq)
        return kerf_fail(error, KERF_INVALID, "seq", "must be a whole number from 1 to 2^53 - 1");

    const kerf_value *value = &request->document.value;
    message = kerf_value_without(&message, "seq", arena);
    request->document.value = kerf_value_without(&message, "req", arena);
    const char *type = kerf_value_text(kerf_value_get(value, "type"));
    if (kerf_schema_variant(&kerf_query_schema, type)) {
        request->spec.type = KERF_REQUEST_QUERY;
        return kerf_schema_read(&kerf_query_schema, value, arena, &request->spec.query, error);
    }
    if (kerf_schema_variant(&kerf_arc_query_schema, type)) {
        request->spec = (kerf_request_spec){.type = KERF_REQUEST_QUERY, .query.type = KERF_QUERY_ARC};
        return kerf_schema_read(&kerf_arc_query_schema, value, arena, &request->spec.query.arc, error);
    }
    if (!kerf_schema_variant(&kerf_command_schema, type))
        return kerf_schema_read(&kerf_request_schema, value, arena, &request->spec, error);
    request->spec.type = KERF_REQUEST_COMMAND;
    return kerf_schema_read(&kerf_command_schema, value, arena, &request->spec.command, error);
}

void kerf_request_shed(kerf_request *request, kerf_document *document) {
    kerf_request rest = {.seq = request->seq, .spec.type = request->spec.type};
    if (request->req) {
        kerf_value *req = KERF_ARENA_NEW(&rest.document.arena, kerf_value, 1);
        *req = *request->req;
        if (req->kind == KERF_VALUE_TEXT) req->text = kerf_arena_text(&rest.document.arena, req->text, req->count);
        rest.req = req;
    }
    if (document)
        *document = request->document;
    else
        kerf_document_free(&request->document);
    *request = rest;
}

kerf_status kerf_request_prepare(kerf_request *request, const kerf_loader *loader, kerf_error *error) {
    kerf_request_spec *spec = &request->spec;
    if (spec->type == KERF_REQUEST_QUERY) return kerf_query_prepare(&spec->query, loader, &request->document, error);
    if (spec->type != KERF_REQUEST_COMMAND) return KERF_OK;
    return kerf_command_prepare(&spec->command, loader, &request->document, error);
}

bool kerf_request_is_slow(const kerf_request *request) {
    const kerf_request_spec *spec = &request->spec;
    if (spec->type == KERF_REQUEST_CREATE_ROOM || spec->type == KERF_REQUEST_LOAD_SCENE) return true;
    if (spec->type == KERF_REQUEST_QUERY) return kerf_query_is_slow(&spec->query);
    return spec->type == KERF_REQUEST_COMMAND && kerf_command_is_slow(&spec->command);
}
