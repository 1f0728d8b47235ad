/* One table of the limits that an operator can set, from which their flags, ranges and defaults come. */
#ifndef KERF_ROOM_LIMITS_H
#define KERF_ROOM_LIMITS_H

#include "kerf/server.h"
#include "wire/frames.h"

/* X(member of kerf_limits, flag, variable, default, least, greatest, meaning) */
#define KERF_EACH_LIMIT(X)                                                                                             \
    X(message_bytes, "--max-message-bytes", "KERF_MAX_MESSAGE_BYTES", 16777216, 256, KERF_MAX_REQUEST_BYTES,           \
      "Bytes in an admin's request")                                                                                   \
    X(player_message_bytes, "--max-player-message-bytes", "KERF_MAX_PLAYER_MESSAGE_BYTES", 65536, 256,                 \
      KERF_MAX_REQUEST_BYTES, "Bytes in anyone else's")                                                                \
    X(message_depth, "--max-message-depth", "KERF_MAX_MESSAGE_DEPTH", 32, 2, KERF_MAX_DEPTH,                           \
      "Lists and objects inside one another")                                                                          \
    X(commands_per_second, "--max-commands-per-second", "KERF_MAX_COMMANDS_PER_SECOND", 1000, 1, 1000000000,           \
      "Requests from a player or spectator")                                                                           \
    X(admin_commands_per_second, "--max-admin-commands-per-second", "KERF_MAX_ADMIN_COMMANDS_PER_SECOND", 200000, 1,   \
      1000000000, "Requests from an admin")                                                                            \
    X(connections, "--max-connections", "KERF_MAX_CONNECTIONS", 4096, 1, 1000000, "Open at once")                      \
    X(rooms, "--max-rooms", "KERF_MAX_ROOMS", 1024, 1, 65536, "Open at once")                                          \
    X(bodies, "--max-bodies", "KERF_MAX_BODIES", 250000, 1, KERF_MAX_BODIES, "In a room")                              \
    X(triangles, "--max-triangles", "KERF_MAX_TRIANGLES", 20000000, 1, 10000000000, "In a room's different shapes")    \
    X(particles, "--max-particles", "KERF_MAX_PARTICLES", 2000000, 0, 1000000000, "In a room's soft bodies")           \
    X(projectiles, "--max-projectiles", "KERF_MAX_PROJECTILES", 250000, 0, 1000000000, "In flight in a room")          \
    X(idle_seconds, "--idle-timeout", "KERF_IDLE_TIMEOUT", 60, 30, 31536000, "Seconds that a silent client is kept")   \
    X(resume_seconds, "--resume-timeout", "KERF_RESUME_TIMEOUT", 60, 0, 86400,                                         \
      "Seconds that a client has to come back")                                                                        \
    X(http_seconds, "--http-timeout", "KERF_HTTP_TIMEOUT", 10, 1, 60,                                                  \
      "Seconds that an HTTP request may take to arrive")                                                               \
    X(drain_seconds, "--drain", "KERF_DRAIN", 0, 0, 86400, "Seconds that clients may play on after a signal to stop")

/* The place of a failure is the member's name. */
kerf_status kerf_limits_check(const kerf_limits *limits, kerf_error *error);
/* Of a request. */
kerf_status kerf_limits_check_depth(const kerf_limits *limits, const kerf_value *message, kerf_error *error);

#endif
