#include "messages/reply.h"

#include "messages/event.h"
#include "wire/frames.h"

#include <stdio.h>

typedef struct refusal {
    uint64_t tick;
    const char *code, *message, *place;
    const kerf_address *address;
} refusal;

static const kerf_field node_address[] = {
    KERF_MEMBER_ROW(TEXT, kerf_address, host, "A name, or an IPv4 or IPv6 address without brackets",
                    .presence = KERF_REQUIRED, .high = KERF_MAX_HOST_BYTES),
    KERF_MEMBER_ROW(U64, kerf_address, port, "For TCP, and for `ws://HOST:PORT/ws`", .presence = KERF_REQUIRED,
                    .low = 1, .high = UINT16_MAX),
    KERF_MEMBER_ROW(TEXT, kerf_address, url,
                    "The `ws://` or `wss://` URL that WebSocket clients use in its place, if any",
                    .presence = KERF_OPTIONAL),
};

const kerf_schema kerf_address_schema = {
    .name = "node address", .size = sizeof(kerf_address), KERF_FIELDS(node_address)};

#define ADDRESS_ROW(object, meaning)                                                                                   \
    KERF_MEMBER_ROW(OBJECT, object, address, meaning, .presence = KERF_BOXED, .schema = &kerf_address_schema)

static const kerf_field listed_room[] = {
    KERF_MEMBER_ROW(TEXT, kerf_listed_room, room, "Its name"),
    KERF_MEMBER_ROW(U64, kerf_listed_room, tick, "Steps taken"),
    KERF_MEMBER_ROW(U64, kerf_listed_room, tick_rate, "Steps a second"),
    KERF_MEMBER_ROW(BOOL, kerf_listed_room, paused, "Whether its clock is stopped"),
    KERF_MEMBER_ROW(BOOL, kerf_listed_room, overloaded, "Whether it can't keep its rate"),
    KERF_MEMBER_ROW(U64, kerf_listed_room, clients, "Connected now"),
    KERF_MEMBER_ROW(U64, kerf_listed_room, bodies, "Static ones too"),
    ADDRESS_ROW(kerf_listed_room, "Of its node, in a [fleet](#many-nodes)"),
};

const kerf_schema kerf_listed_room_schema = {
    .name = "listed room", .size = sizeof(kerf_listed_room), KERF_FIELDS(listed_room)};

static const kerf_field listed_scene[] = {
    KERF_MEMBER_ROW(TEXT, kerf_listed_scene, name, "For `load_scene` and `create_room`"),
    KERF_MEMBER_ROW(TEXT, kerf_listed_scene, meaning, "What happens in it"),
};

const kerf_schema kerf_listed_scene_schema = {
    .name = "listed scene", .size = sizeof(kerf_listed_scene), KERF_FIELDS(listed_scene)};

static const kerf_field mark[] = {
    KERF_MEMBER_ROW(U64, kerf_mark, tick, "Of the first such event in its slot"),
    KERF_MEMBER_ROW(TEXT, kerf_mark, event, "Its kind, such as `cut`"),
    KERF_MEMBER_ROW(U64, kerf_mark, count, "Of such events in the slot"),
};

const kerf_schema kerf_mark_schema = {.name = "mark", .size = sizeof(kerf_mark), KERF_FIELDS(mark)};

static const kerf_field standing_cloud[] = {
    KERF_MEMBER_ROW(OBJECT, kerf_standing_cloud, cloud, "As in its [`explosion`](#events)",
                    .schema = &kerf_cloud_schema),
    KERF_MEMBER_ROW(NUMBER, kerf_standing_cloud, age, "Simulated seconds since then"),
};

const kerf_schema kerf_standing_cloud_schema = {
    .name = "standing cloud", .size = sizeof(kerf_standing_cloud), KERF_FIELDS(standing_cloud)};

static const kerf_field played_recording[] = {
    KERF_MEMBER_ROW(U64, kerf_played_recording, first_tick, "The earliest that can be shown"),
    KERF_MEMBER_ROW(U64, kerf_played_recording, last_tick, "The latest, at which the room pauses"),
    KERF_MEMBER_ROW(U64, kerf_played_recording, simulation, "The version of the simulation that last wrote to it"),
    KERF_MEMBER_ROW(BOOL, kerf_played_recording, finished, "False if it was cut short"),
};

const kerf_schema kerf_played_recording_schema = {
    .name = "played recording", .size = sizeof(kerf_played_recording), KERF_FIELDS(played_recording)};

static const kerf_field ok[] = {
    KERF_ROW("tick", U64, kerf_ok, tick, "At which a command was applied; for other requests, the room's"),
    KERF_ROW("id", U64, kerf_ok, id, "After `spawn`: the new body or joint", .presence = KERF_OPTIONAL),
    KERF_ROW("warning", TEXT, kerf_ok, warning, "After a `spawn` of a mesh that had to be repaired: what was done",
             .presence = KERF_OPTIONAL),
    KERF_ROW("encoding", TEXT, kerf_ok, encoding, "After `subscribe`: `packed` or `plain`", .presence = KERF_OPTIONAL),
    KERF_ROW("interval", U64, kerf_ok, interval, "After `subscribe`: ticks between snapshots",
             .presence = KERF_OPTIONAL),
    KERF_ROW("unrecorded", BOOL, kerf_ok, unrecorded, "After a change: there, and true, if the recording has failed",
             .presence = KERF_OPTIONAL),
    KERF_COUNTED_ROW("ids", IDS, kerf_ok, ids, id_count, "After `batch`: what each of its commands made, or 0",
                     .presence = KERF_OPTIONAL),
    KERF_COUNTED_ROW("rooms", LIST, kerf_ok, rooms, room_count, "After `list_rooms`: oldest first",
                     .presence = KERF_OPTIONAL, .schema = &kerf_listed_room_schema),
    KERF_COUNTED_ROW("scenes", LIST, kerf_ok, scenes, scene_count, "After `list_scenes`", .presence = KERF_OPTIONAL,
                     .schema = &kerf_listed_scene_schema),
    KERF_COUNTED_ROW("marks", LIST, kerf_ok, marks, mark_count, "After `get_marks`: by tick", .presence = KERF_OPTIONAL,
                     .schema = &kerf_mark_schema),
    KERF_COUNTED_ROW("clouds", LIST, kerf_ok, clouds, cloud_count, "After `get_clouds`: oldest first",
                     .presence = KERF_OPTIONAL, .schema = &kerf_standing_cloud_schema),
    ADDRESS_ROW(kerf_ok, "After `create_room` in a [fleet](#many-nodes): of the room's node"),
};

static const kerf_field welcome[] = {
    KERF_ROW("protocol", U64, kerf_welcome, protocol, "The wire protocol's version"),
    KERF_ROW("simulation", U64, kerf_welcome, simulation, "The simulation's version"),
    KERF_ROW("client", U64, kerf_welcome, client, "This client's number, which `resume` keeps"),
    KERF_ROW("room", TEXT, kerf_welcome, room, "The room joined"),
    KERF_MEMBER_ROW(TEXT, kerf_welcome, scene, "The `name` of its scene, if that has one", .presence = KERF_OPTIONAL),
    KERF_ROW("role", TEXT, kerf_welcome, role, "`admin`, `player` or `spectator`"),
    KERF_ROW("tick", U64, kerf_welcome, tick, "The room's"),
    KERF_ROW("tick_rate", U64, kerf_welcome, tick_rate, "Steps a second"),
    KERF_ROW("paused", BOOL, kerf_welcome, paused, "Whether the room's clock is stopped"),
    KERF_MEMBER_ROW(NUMBER, kerf_welcome, speed, "Of that clock, against real time"),
    KERF_MEMBER_ROW(OBJECT, kerf_welcome, recording, "There if the room plays a [recording](playback.md)",
                    .presence = KERF_BOXED, .schema = &kerf_played_recording_schema),
    KERF_MEMBER_ROW(TEXT, kerf_welcome, resume, "The secret key for coming back; it never changes"),
    KERF_MEMBER_ROW(BOOL, kerf_welcome, resumed, "Whether this `hello` came back by it, so that `seq` goes on"),
    KERF_MEMBER_ROW(U64, kerf_welcome, heartbeat, "Seconds: neither side should stay silent for longer"),
    KERF_MEMBER_ROW(U64, kerf_welcome, idle_timeout, "Seconds of silence after which the server hangs up"),
    KERF_MEMBER_ROW(U64, kerf_welcome, resume_timeout, "Seconds after that, or after a drop, for which `resume` works"),
    KERF_MEMBER_ROW(U64, kerf_welcome, max_message_bytes, "Of a request of this client's"),
    KERF_COUNTED_ROW("nodes", LIST, kerf_welcome, nodes, node_count,
                     "In a [fleet](#many-nodes): up to 8 others, to try if this one is lost", .presence = KERF_OPTIONAL,
                     .schema = &kerf_address_schema),
    KERF_MEMBER_ROW(TEXT, kerf_welcome, player, "For a player, as are all below: its name in events",
                    .presence = KERF_OPTIONAL),
    KERF_MEMBER_ROW(TEXT, kerf_welcome, character, "The name of its body, which appears in the next step",
                    .presence = KERF_OPTIONAL),
    KERF_MEMBER_ROW(NUMBER, kerf_welcome, interest_radius, "Metres around its character past which it is told nothing",
                    .presence = KERF_OPTIONAL),
    KERF_MEMBER_ROW(NUMBER, kerf_welcome, reach, "Metres around its character in which it may act",
                    .presence = KERF_OPTIONAL),
    KERF_MEMBER_ROW(NUMBER, kerf_welcome, max_speed, "m/s that a `move` may ask for", .presence = KERF_OPTIONAL),
    KERF_COUNTED_ROW("commands", TEXTS, kerf_welcome, commands, command_count, "That it may send",
                     .presence = KERF_OPTIONAL),
    KERF_COUNTED_ROW("weapons", TEXTS, kerf_welcome, weapons, weapon_count, "That it may fire",
                     .presence = KERF_OPTIONAL),
};

static const kerf_field heartbeat[] = {
    KERF_MEMBER_ROW(U64, kerf_heartbeat, tick, "The room's"),
    KERF_MEMBER_ROW(BOOL, kerf_heartbeat, paused, "Whether the room's clock is stopped"),
    KERF_MEMBER_ROW(BOOL, kerf_heartbeat, overloaded, "Whether the room can't keep its rate"),
    KERF_MEMBER_ROW(NUMBER, kerf_heartbeat, pace, "The share of its rate that it keeps: 1 unless it is overloaded"),
    KERF_MEMBER_ROW(NUMBER, kerf_heartbeat, speed, "As `speed` set it. Ticks pass at `tick_rate` × `speed` × `pace`"),
    KERF_COUNTED_ROW("nodes", LIST, kerf_heartbeat, nodes, node_count,
                     "In a [fleet](#many-nodes), when they have changed: in place of the welcome's",
                     .presence = KERF_OPTIONAL, .schema = &kerf_address_schema),
};

static const kerf_field goodbye[] = {
    KERF_MEMBER_ROW(U64, kerf_goodbye, tick, "The room's"),
    KERF_MEMBER_ROW(TEXT, kerf_goodbye, reason,
                    "`timed_out` or `moved` (to [another node](#many-nodes)), after which `resume` works; `restarted` "
                    "(by `load_scene`), after which the client may "
                    "join anew; or `replaced` (by another connection) or `room_closed`, "
                    "after which the client should not try"),
    ADDRESS_ROW(kerf_goodbye, "After `moved`: of the room's new node, if that is known"),
};

static const kerf_field error_fields[] = {
    KERF_ROW("tick", U64, refusal, tick, "The room's, when it refused"),
    KERF_ROW("code", TEXT, refusal, code,
             "`invalid`, `not_found`, `conflict`, `too_large`, `corrupt`, `unsupported`, `unauthorized`, `forbidden`, "
             "`rate_limited` or, in a [fleet](#many-nodes), `redirect` or `unavailable`"),
    KERF_ROW("message", TEXT, refusal, message, "The place and the cause, for people"),
    KERF_ROW("place", TEXT, refusal, place, "The place alone, such as `body.shape.radius`, if there is one",
             .presence = KERF_OPTIONAL),
    ADDRESS_ROW(refusal, "With `redirect`: where to say the same `hello`"),
};

static const kerf_field summary[] = {
    KERF_ROW("ticks", U64, kerf_summary, ticks, "The tick reached"),
    KERF_ROW("hash", HASH, kerf_summary, hash, "Of the state at that tick"),
    KERF_ROW("step_ms", NUMBER, kerf_summary, step_ms,
             "Wall time of all steps and commands, without loading, hashing or output"),
    KERF_ROW("max_step_ms", NUMBER, kerf_summary, max_step_ms, "Of the slowest"),
    KERF_ROW("simd", TEXT, kerf_summary, simd, "The path used, or `none`"),
    KERF_ROW("threads", U64, kerf_summary, threads, "The threads used"),
    KERF_MEMBER_ROW(BOOL, kerf_summary, from_track,
                    "There, and true, if any ticks were played from the [track](playback.md#replaying), unverified",
                    .presence = KERF_OPTIONAL),
};

const kerf_schema kerf_ok_schema = {"ok", "the request was carried out.", KERF_FIELDS(ok)};
const kerf_schema kerf_welcome_schema = {"welcome", "the client is admitted.", KERF_FIELDS(welcome)};
const kerf_schema kerf_error_schema = {"error", "the request changed nothing.", KERF_FIELDS(error_fields)};
const kerf_schema kerf_heartbeat_schema = {"heartbeat", "the server is there. It needs no reply.",
                                           KERF_FIELDS(heartbeat)};
const kerf_schema kerf_goodbye_schema = {"goodbye", "the server closes the connection.", KERF_FIELDS(goodbye)};
const kerf_schema kerf_summary_schema = {"summary", "the last line.", KERF_FIELDS(summary)};

kerf_writer kerf_reply_open(kerf_bytes *out, kerf_format format, const char *type, const kerf_value *req) {
    kerf_writer writer = kerf_message_open(out, format, type);
    if (req) kerf_put_value(kerf_key(&writer, "req"), req);
    return writer;
}

void kerf_write_reply(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_schema *schema,
                      const void *object) {
    kerf_writer writer = kerf_reply_open(out, format, schema->name, req);
    kerf_put_fields(&writer, schema, object);
    kerf_message_close(&writer);
}

void kerf_write_error(kerf_bytes *out, kerf_format format, const kerf_value *req, uint64_t tick,
                      const kerf_error *error) {
    const char *place = error->place[0] ? error->place : NULL;
    char message[sizeof error->place + sizeof error->message + 2];
    snprintf(message, sizeof message, "%s%s%s", error->place, place ? ": " : "", error->message);
    kerf_write_reply(out, format, req, &kerf_error_schema,
                     &(refusal){tick, kerf_status_name(error->status), message, place, NULL});
}

void kerf_write_redirect(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_address *address) {
    kerf_write_reply(out, format, req, &kerf_error_schema,
                     &(refusal){.code = "redirect", .message = "the room is on another node", .address = address});
}
