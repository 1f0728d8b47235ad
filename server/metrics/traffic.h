/* What the sockets have done so far. It belongs to the I/O thread. */
#ifndef KERF_METRICS_TRAFFIC_H
#define KERF_METRICS_TRAFFIC_H

#include "http/routes.h"

typedef enum kerf_carrier {
    KERF_CARRIER_TCP,
    KERF_CARRIER_HTTP,
    KERF_CARRIER_WEBSOCKET,
    KERF_CARRIER_COUNT
} kerf_carrier;

/* Why the server cut a connection off. */
typedef enum kerf_drop { KERF_DROP_FULL, KERF_DROP_DEADLINE, KERF_DROP_COUNT } kerf_drop;

typedef struct kerf_traffic {
    uint64_t accepted;
    uint64_t open[KERF_CARRIER_COUNT];
    uint64_t drops[KERF_DROP_COUNT];
    uint64_t responses[KERF_HTTP_STATUS_COUNT];
} kerf_traffic;

#endif
