/* Which web pages may reach the server through their visitors' browsers. */
#ifndef KERF_HTTP_ORIGINS_H
#define KERF_HTTP_ORIGINS_H

#include "kerf/types.h"

/* A list holds origins such as "https://play.example.com:8443", or "*" for all, between commas. NULL is empty. */
kerf_status kerf_origins_check(const char *list, kerf_error *error);

/* Whether a page of `origin` may open a WebSocket to `host`: both are headers, and empty if absent. The server's own
 * pages may, and so may a program that is no browser, which sends no origin. */
bool kerf_origin_allowed(const char *list, const char *origin, const char *host);

/* Whether a Host header names this machine in a way that no DNS server can change. */
bool kerf_host_is_loopback(const char *host);

#endif
