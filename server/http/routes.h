/* What the server answers to each HTTP request. It knows no socket. */
#ifndef KERF_HTTP_ROUTES_H
#define KERF_HTTP_ROUTES_H

#include "base/bytes.h"
#include "http/files.h"

typedef struct kerf_site {
    const char *allowed_origins;
    bool open; /* whether everyone who gets through is admin */
    /* Each adds its text to `out`. The first returns whether all is well. */
    bool (*write_health)(void *context, kerf_bytes *out);
    void (*write_metrics)(void *context, kerf_bytes *out);
    void *context;
    /* In a fleet: whether a page is another node's. Else NULL. */
    bool (*knows_origin)(void *context, const char *origin);
} kerf_site;

typedef enum kerf_http_method { KERF_HTTP_GET, KERF_HTTP_HEAD, KERF_HTTP_OTHER } kerf_http_method;

typedef struct kerf_http_request {
    kerf_http_method method;
    const char *path, *host, *origin, *encodings; /* empty if absent; the last is Accept-Encoding, or NULL */
    bool wants_websocket, no_room;                /* the second: whether the server has all the clients that it may */
} kerf_http_request;

typedef enum kerf_http_status {
    KERF_HTTP_SWITCHING,
    KERF_HTTP_OK,
    KERF_HTTP_FORBIDDEN,
    KERF_HTTP_NOT_FOUND,
    KERF_HTTP_BAD_METHOD,
    KERF_HTTP_UPGRADE_REQUIRED,
    KERF_HTTP_UNAVAILABLE,
    KERF_HTTP_STATUS_COUNT
} kerf_http_status;

/* Such as 404. */
unsigned kerf_http_code(kerf_http_status status);

/* Adds a response to `out`, unless it returns KERF_HTTP_SWITCHING: the WebSocket may then be opened. A built-in file is
 * not copied, but left in `rest`, to be sent after it. */
kerf_http_status kerf_site_answer(const kerf_site *site, const kerf_http_request *request, kerf_bytes *out,
                                  kerf_served_bytes *rest);

#endif
