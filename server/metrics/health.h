/* How the server is, at one moment. */
#ifndef KERF_METRICS_HEALTH_H
#define KERF_METRICS_HEALTH_H

#include "base/bytes.h"
#include "room/counters.h"

/* A room whose turn has lasted this long is stalled. */
#define KERF_STALL_SECONDS 30

typedef enum kerf_arrival {
    KERF_ARRIVAL_NEW,
    KERF_ARRIVAL_MOVED,
    KERF_ARRIVAL_RESUMED,
    KERF_ARRIVAL_COUNT
} kerf_arrival;

/* Of a node in a fleet. */
typedef struct kerf_fleet_condition {
    bool member, reachable;        /* whether the directory has let it in, and has answered its last heartbeat */
    bool unfenced;                 /* whether its locks were found not to reach another node */
    uint64_t nodes, waiting, held; /* the last two: rooms of the fleet with no node, and its own that stand still */
    uint64_t quarantined;          /* of those that wait */
    double load;                   /* processors that its rooms' ticks take */
    uint64_t redirects, failures, fenced, lost, arrivals[KERF_ARRIVAL_COUNT];
    kerf_histogram handover_time;
} kerf_fleet_condition;

typedef struct kerf_condition {
    uint64_t rooms, paused, overloaded, stalled, unrecorded; /* the last: rooms whose recording has failed */
    uint64_t bodies, clients;
    bool full, stopping, in_fleet;
    kerf_fleet_condition fleet;
} kerf_condition;

/* Adds a line of JSON. Returns false if the server should be given no more clients. */
bool kerf_write_health(kerf_bytes *out, const kerf_condition *condition);

#endif
