/* Keeps Agones told of a server. The loop only leaves reports; a thread of its own talks to the sidecar, so one that is
 * late, hangs or fails delays nothing else. */
#ifndef KERF_AGONES_AGONES_H
#define KERF_AGONES_AGONES_H

#include "agones/sidecar.h"
#include "network/server.h"

#define KERF_ADDRESS_PATIENCE_MS 120000

typedef struct kerf_agones kerf_agones;

/* Waits for the GameServer's HOST:PORT, for a bounded time. */
kerf_status kerf_agones_await_address(uint16_t port, char address[KERF_PUBLIC_ADDRESS_BYTES], kerf_error *error);

/* The server must be open. Nothing is said until its loop runs. */
kerf_status kerf_agones_start(kerf_server *server, uint16_t port, kerf_agones **agones, kerf_error *error);
/* Says Shutdown, if the server has served. Call it once that is closed and its recordings are finished, since the pod
 * is then deleted. NULL is allowed. */
void kerf_agones_finish(kerf_agones *agones);

#endif
