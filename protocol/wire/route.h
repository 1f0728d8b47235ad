/* Where a client's next attempt to connect goes, and after how long: the rules of "Many nodes" in docs/protocol.md.
 * It knows no socket or clock; times are seconds. */
#ifndef KERF_WIRE_ROUTE_H
#define KERF_WIRE_ROUTE_H

#include "wire/value.h"

#define KERF_MAX_HOST_BYTES 253
#define KERF_MAX_REDIRECTS 4    /* in a row */
#define KERF_MAX_ROUTE_STOPS 10 /* the last node, the eight that it named, and the game's own address */

typedef struct kerf_route_stop {
    char host[KERF_MAX_HOST_BYTES + 1];
    uint16_t port;
} kerf_route_stop;

typedef struct kerf_route {
    kerf_route_stop next; /* of the coming attempt, or of the connection that came of it */
    bool in_fleet;        /* whether any server has spoken of other nodes */

    kerf_route_stop home, stops[KERF_MAX_ROUTE_STOPS];
    size_t stop_count, turn;
    size_t hops;     /* redirects since the last stop */
    size_t misses;   /* stops in a row that gave no answer */
    size_t stumbles; /* connections in a row that ended almost at once */
    double pause, arrival;
} kerf_route;

kerf_status kerf_route_start(kerf_route *route, const char *host, uint16_t port, kerf_error *error);
/* `next` has sent this welcome. */
void kerf_route_arrive(kerf_route *route, const kerf_value *welcome, double now);
/* It has sent this since, which may name other nodes. */
void kerf_route_learn(kerf_route *route, const kerf_value *heartbeat);
/* Takes a redirect's address, to be tried at once. Fails with KERF_CORRUPT, or in a loop with KERF_UNAVAILABLE. */
kerf_status kerf_route_redirect(kerf_route *route, const kerf_value *address, kerf_error *error);
/* Takes the `address` of a goodbye, which may be NULL, before kerf_route_leave. */
void kerf_route_move(kerf_route *route, const kerf_value *address);

/* Both choose `next`, and return the pause before it, which the caller should cut by chance to as little as half. */

/* A connection has ended. A node that has fallen silent is tried last. */
double kerf_route_leave(kerf_route *route, bool silent, double now);
/* An attempt has failed, with an answer that it may be made again, or with none. */
double kerf_route_retry(kerf_route *route, bool answered);

/* Whether a `hello` that was refused with this code may be said again. */
bool kerf_route_is_passing(const char *code);

#endif
