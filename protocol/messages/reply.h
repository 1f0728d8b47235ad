/* The small messages that answer requests, and the summary of a run. */
#ifndef KERF_MESSAGES_REPLY_H
#define KERF_MESSAGES_REPLY_H

#include "kerf/ballistics.h"
#include "schema/schema.h"

#define KERF_MAX_WELCOME_NODES 8
#define KERF_MAX_HOST_BYTES 253

/* Where clients reach a node of a fleet. */
typedef struct kerf_address {
    const char *host; /* an IPv6 address has no brackets */
    uint64_t port;
    const char *url; /* or NULL */
} kerf_address;

typedef struct kerf_listed_room {
    const char *room;
    uint64_t tick, tick_rate, clients, bodies;
    bool paused, overloaded;
    const kerf_address *address;
} kerf_listed_room;

typedef struct kerf_listed_scene {
    const char *name, *meaning;
} kerf_listed_scene;

typedef struct kerf_mark {
    uint64_t tick;
    const char *event;
    uint64_t count;
} kerf_mark;

typedef struct kerf_standing_cloud {
    kerf_cloud cloud;
    double age;
} kerf_standing_cloud;

typedef struct kerf_ok {
    uint64_t tick, id, interval;
    const char *encoding, *warning;
    bool unrecorded;
    const uint64_t *ids;
    const kerf_listed_room *rooms;
    const kerf_mark *marks;
    const kerf_listed_scene *scenes;
    const kerf_standing_cloud *clouds;
    const kerf_address *address;
    size_t id_count, room_count, mark_count, scene_count, cloud_count;
} kerf_ok;

typedef struct kerf_played_recording {
    uint64_t first_tick, last_tick, simulation;
    bool finished;
} kerf_played_recording;

typedef struct kerf_welcome {
    uint64_t protocol, simulation, client, tick, tick_rate;
    const char *room, *role, *scene;
    bool paused, resumed;
    double speed;
    const kerf_played_recording *recording;
    const char *resume;
    uint64_t heartbeat, idle_timeout, resume_timeout, max_message_bytes;
    const char *player, *character;
    double interest_radius, reach, max_speed;
    const char *const *commands, *const *weapons;
    const kerf_address *nodes;
    size_t command_count, weapon_count, node_count;
} kerf_welcome;

typedef struct kerf_heartbeat {
    uint64_t tick;
    bool paused, overloaded;
    double pace, speed;
    const kerf_address *nodes;
    size_t node_count;
} kerf_heartbeat;

typedef struct kerf_goodbye {
    uint64_t tick;
    const char *reason;
    const kerf_address *address;
} kerf_goodbye;

typedef struct kerf_summary {
    uint64_t ticks, hash, threads;
    double step_ms, max_step_ms;
    const char *simd;
    bool from_track;
} kerf_summary;

extern const kerf_schema kerf_ok_schema, kerf_welcome_schema, kerf_error_schema, kerf_summary_schema;
extern const kerf_schema kerf_listed_room_schema, kerf_heartbeat_schema, kerf_goodbye_schema;
extern const kerf_schema kerf_listed_scene_schema, kerf_mark_schema, kerf_played_recording_schema;
extern const kerf_schema kerf_standing_cloud_schema, kerf_address_schema;

/* Starts a framed message that repeats `req`, unless that is NULL. */
kerf_writer kerf_reply_open(kerf_bytes *out, kerf_format format, const char *type, const kerf_value *req);
/* A whole one, of the schema's type. */
void kerf_write_reply(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_schema *schema,
                      const void *object);
void kerf_write_error(kerf_bytes *out, kerf_format format, const kerf_value *req, uint64_t tick,
                      const kerf_error *error);
/* The error that sends a `hello` on to the node that has its room. */
void kerf_write_redirect(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_address *address);

#endif
