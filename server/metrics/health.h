/* How the server is, at one moment. */
#ifndef KERF_METRICS_HEALTH_H
#define KERF_METRICS_HEALTH_H

#include "base/bytes.h"

/* A room whose turn has lasted this long is stalled. */
#define KERF_STALL_SECONDS 30

typedef struct kerf_condition {
    uint64_t rooms, paused, overloaded, stalled, unrecorded; /* the last: rooms whose recording has failed */
    uint64_t bodies, clients;
    bool full, stopping;
} kerf_condition;

/* Adds a line of JSON. Returns false if the server should be given no more clients. */
bool kerf_write_health(kerf_bytes *out, const kerf_condition *condition);

#endif
