#include "wire/route.h"

#include "base/error.h"
#include "math/vector.h"

#include <string.h>

#define FIRST_PAUSE 0.1
#define LONGEST_PAUSE 2.0
#define LONGEST_ANSWERED_PAUSE 0.5 /* a fleet that answers will soon have the room back */
#define STUMBLE 1.0                /* seconds within which a connection that ends counts as one */
#define FREE_STUMBLES 2

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
#define IPV6_LETTERS "abcdefABCDEF0123456789:."

static bool set_stop(kerf_route_stop *stop, const char *host, uint16_t port) {
    size_t length = strlen(host);
    if (length > KERF_MAX_HOST_BYTES) return false;
    memcpy(stop->host, host, length + 1);
    stop->port = port;
    return true;
}

static bool read_stop(const kerf_value *address, kerf_route_stop *stop) {
    const char *host = kerf_value_text(kerf_value_get(address, "host"));
    uint64_t port = kerf_value_whole(kerf_value_get(address, "port"));
    if (!host || !host[0] || host[strspn(host, strchr(host, ':') ? IPV6_LETTERS : NAME_LETTERS)]) return false;
    return port >= 1 && port <= UINT16_MAX && set_stop(stop, host, (uint16_t)port);
}

static void add_stop(kerf_route *route, const kerf_route_stop *stop) {
    for (size_t i = 0; i < route->stop_count; i++)
        if (route->stops[i].port == stop->port && strcmp(route->stops[i].host, stop->host) == 0) return;
    route->stops[route->stop_count++] = *stop;
}

static void turn_to_next_stop(kerf_route *route) {
    route->turn = (route->turn + 1) % route->stop_count;
    route->next = route->stops[route->turn];
    route->hops = 0;
}

kerf_status kerf_route_start(kerf_route *route, const char *host, uint16_t port, kerf_error *error) {
    *route = (kerf_route){.stop_count = 1};
    if (!set_stop(&route->home, host, port))
        return kerf_fail(error, KERF_INVALID, "host", "is longer than %d bytes", KERF_MAX_HOST_BYTES);
    route->next = route->stops[0] = route->home;
    return KERF_OK;
}

static void list_stops(kerf_route *route, const kerf_value *nodes) {
    route->stop_count = route->turn = 0;
    route->in_fleet |= nodes != NULL;
    add_stop(route, &route->next);
    kerf_route_stop stop;
    for (size_t i = 0; i < KERF_MAX_ROUTE_STOPS - 2; i++)
        if (read_stop(kerf_value_at(nodes, i), &stop)) add_stop(route, &stop);
    add_stop(route, &route->home);
}

void kerf_route_arrive(kerf_route *route, const kerf_value *welcome, double now) {
    route->hops = route->misses = 0;
    route->pause = 0;
    route->arrival = now;
    list_stops(route, kerf_value_get(welcome, "nodes"));
}

void kerf_route_learn(kerf_route *route, const kerf_value *heartbeat) {
    const kerf_value *nodes = kerf_value_get(heartbeat, "nodes");
    if (kerf_value_at(nodes, 0)) list_stops(route, nodes);
}

kerf_status kerf_route_redirect(kerf_route *route, const kerf_value *address, kerf_error *error) {
    route->in_fleet = true;
    if (route->hops >= KERF_MAX_REDIRECTS)
        return kerf_fail(error, KERF_UNAVAILABLE, "", "the nodes have redirected the client over %d times in a row",
                         KERF_MAX_REDIRECTS);
    if (!read_stop(address, &route->next))
        return kerf_fail(error, KERF_CORRUPT, "address", "the server's redirect has no host and port that make sense");
    route->hops++;
    return KERF_OK;
}

void kerf_route_move(kerf_route *route, const kerf_value *address) {
    route->in_fleet = true;
    if (read_stop(address, &route->next))
        route->hops = 1;
    else
        turn_to_next_stop(route);
}

double kerf_route_leave(kerf_route *route, bool silent, double now) {
    if (silent) turn_to_next_stop(route);
    route->stumbles = now - route->arrival < STUMBLE ? route->stumbles + 1 : 0;
    if (route->stumbles <= FREE_STUMBLES) return 0;
    return real_min(FIRST_PAUSE * pow(2, (double)(route->stumbles - FREE_STUMBLES - 1)), LONGEST_PAUSE);
}

double kerf_route_retry(kerf_route *route, bool answered) {
    answered |= route->hops > 0;
    turn_to_next_stop(route);
    if (!answered && ++route->misses < route->stop_count) return 0;
    route->misses = 0;
    double longest = answered && route->in_fleet ? LONGEST_ANSWERED_PAUSE : LONGEST_PAUSE;
    return route->pause = real_clamp(2 * route->pause, FIRST_PAUSE, longest);
}

bool kerf_route_is_passing(const char *code) {
    return code &&
           (strcmp(code, "unavailable") == 0 || strcmp(code, "rate_limited") == 0 || strcmp(code, "too_large") == 0);
}
