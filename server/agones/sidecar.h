/* The calls of the REST API of Agones's sidecar, on loopback. Each blocks for a bounded time. */
#ifndef KERF_AGONES_SIDECAR_H
#define KERF_AGONES_SIDECAR_H

#include "agones/standing.h"
#include "kerf/types.h"

#define KERF_SIDECAR_PATIENCE_MS 2000
#define KERF_ROOM_COUNTER "rooms"
#define KERF_PUBLIC_ADDRESS_BYTES 272 /* a DNS name and a port */

typedef struct kerf_game_server {
    kerf_agones_state state;
    uint64_t allocation; /* stands for the time of the last one; never 0 */
    bool has_counter;
    char address[KERF_PUBLIC_ADDRESS_BYTES]; /* HOST:PORT for clients; empty until it has been given one */
} kerf_game_server;

/* A failure is KERF_REFUSED if there was no answer. Its place is the method and path. */
kerf_status kerf_sidecar_describe(uint16_t port, kerf_game_server *game_server, kerf_error *error);
/* `path` is /ready, /allocate, /health or /shutdown. */
kerf_status kerf_sidecar_tell(uint16_t port, const char *path, kerf_error *error);
kerf_status kerf_sidecar_read_counter(uint16_t port, kerf_room_counter *counter, kerf_error *error);
/* Changes the count by the difference, so that an allocation made since it was read still counts. */
kerf_status kerf_sidecar_change_counter(uint16_t port, kerf_room_counter from, kerf_room_counter to, kerf_error *error);

#endif
