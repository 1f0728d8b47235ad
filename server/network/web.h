/* HTTP and WebSocket, through libwebsockets on the server's own loop. */
#ifndef KERF_NETWORK_WEB_H
#define KERF_NETWORK_WEB_H

#include "http/routes.h"
#include "kerf/types.h"

#include <uv.h>

#define KERF_MAX_HTTP_HEADER_BYTES 16384

typedef struct kerf_web {
    kerf_site site;
    struct lws_context *context;
    kerf_bytes outgoing; /* every connection writes from this */
} kerf_web;

/* Sends the library's complaints to our log, at the level of debugging. kerf_web_open does so too. */
void kerf_web_take_over_log(void);
/* Fill in `site` first. It must not move after this. */
kerf_status kerf_web_open(kerf_web *web, uv_loop_t *loop, size_t max_connections, kerf_error *error);
/* Runs the loop until the library has let go of it. Every connection must have been closed. */
void kerf_web_close(kerf_web *web, uv_loop_t *loop);

#endif
