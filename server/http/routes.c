#include "http/routes.h"

#include "base/memory.h"
#include "http/origins.h"
#include "types/json_schema.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A page runs the server's own script alone, talks to nobody else but the nodes of its fleet, and can't turn text into
 * markup. */
#define POLICY                                                                                                         \
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; "                     \
    "connect-src 'self'%s; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "                              \
    "require-trusted-types-for 'script'"

static const struct {
    unsigned code;
    const char *reason, *header;
} statuses[KERF_HTTP_STATUS_COUNT] = {
    [KERF_HTTP_SWITCHING] = {101, "Switching Protocols", ""},
    [KERF_HTTP_OK] = {200, "OK", ""},
    [KERF_HTTP_FORBIDDEN] = {403, "Forbidden", ""},
    [KERF_HTTP_NOT_FOUND] = {404, "Not Found", ""},
    [KERF_HTTP_BAD_METHOD] = {405, "Method Not Allowed", "Allow: GET, HEAD\r\n"},
    [KERF_HTTP_UPGRADE_REQUIRED] = {426, "Upgrade Required", "Upgrade: websocket\r\n"},
    [KERF_HTTP_UNAVAILABLE] = {503, "Service Unavailable", ""},
};

unsigned kerf_http_code(kerf_http_status status) { return statuses[status].code; }

typedef struct exchange {
    const kerf_site *site;
    const kerf_http_request *request;
    const char *type, *caching, *encoding; /* the last is whole header lines */
    kerf_bytes body;
    kerf_served_bytes file;
} exchange;

/* No response repeats anything from its request. */
static kerf_http_status say(exchange *with, kerf_http_status status, const char *text) {
    kerf_write_bytes(&with->body, text, strlen(text));
    return status;
}

/* ---- Routes ---- */

static kerf_http_status health(exchange *with) {
    with->type = "application/json";
    return with->site->write_health(with->site->context, &with->body) ? KERF_HTTP_OK : KERF_HTTP_UNAVAILABLE;
}

static kerf_http_status metrics(exchange *with) {
    with->type = "text/plain; version=0.0.4; charset=utf-8";
    with->site->write_metrics(with->site->context, &with->body);
    return KERF_HTTP_OK;
}

static kerf_bytes scene_schema_text;

static void write_scene_schema(void) { kerf_json_schema_write("scene", &scene_schema_text, NULL); }

/* It is written once, so that asking for it takes no time from the rooms. */
static kerf_http_status scene_schema(exchange *with) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_scene_schema);
    with->type = "application/schema+json";
    with->file = (kerf_served_bytes){scene_schema_text.items, scene_schema_text.count};
    return KERF_HTTP_OK;
}

static kerf_http_status websocket(exchange *with) {
    const kerf_http_request *request = with->request;
    if (!request->wants_websocket || request->method != KERF_HTTP_GET)
        return say(with, KERF_HTTP_UPGRADE_REQUIRED, "This path is for a WebSocket.\n");
    const kerf_site *site = with->site;
    if (!kerf_origin_allowed(site->allowed_origins, request->origin, request->host) &&
        !(site->knows_origin && site->knows_origin(site->context, request->origin)))
        return say(with, KERF_HTTP_FORBIDDEN, "This page's origin is not among those of --allow-origin.\n");
    if (request->no_room) return say(with, KERF_HTTP_UNAVAILABLE, "The server is at its limit of connections.\n");
    return KERF_HTTP_SWITCHING;
}

static bool takes_gzip(const char *encodings) {
    const char *word = encodings ? strcasestr(encodings, "gzip") : NULL;
    if (!word) return false;
    const char *weight = word + strcspn(word, "=,");
    return *weight != '=' || strtod(weight + 1, NULL) > 0;
}

static kerf_http_status built_in(exchange *with, const kerf_served_file *file) {
    bool gzip = file->gzip.size && takes_gzip(with->request->encodings);
    with->type = file->type;
    with->caching = file->lasting ? "max-age=31536000, immutable" : "no-cache";
    with->encoding = gzip ? "Vary: Accept-Encoding\r\nContent-Encoding: gzip\r\n" : "Vary: Accept-Encoding\r\n";
    with->file = gzip ? file->gzip : file->plain;
    return KERF_HTTP_OK;
}

static const struct {
    const char *path;
    kerf_http_status (*answer)(exchange *with);
} routes[] = {{"/healthz", health}, {"/metrics", metrics}, {"/scene.schema.json", scene_schema}, {"/ws", websocket}};

static kerf_http_status route(exchange *with) {
    const kerf_http_request *request = with->request;
    /* Another site can point its own name at 127.0.0.1, and its pages then pass for ours. */
    if (with->site->open && request->host[0] && !kerf_host_is_loopback(request->host))
        return say(with, KERF_HTTP_FORBIDDEN, "A server with no secret answers only as localhost or 127.0.0.1.\n");
    if (request->method == KERF_HTTP_OTHER) return say(with, KERF_HTTP_BAD_METHOD, "Only GET and HEAD are served.\n");
    for (size_t i = 0; i < KERF_COUNT_OF(routes); i++)
        if (strcmp(routes[i].path, request->path) == 0) return routes[i].answer(with);
    for (const kerf_served_file *file = kerf_served_files; file->path && !request->wants_websocket; file++)
        if (strcmp(file->path, request->path) == 0) return built_in(with, file);
    return say(with, KERF_HTTP_NOT_FOUND, "There are /, /healthz, /metrics and, for a WebSocket, /ws.\n");
}

kerf_http_status kerf_site_answer(const kerf_site *site, const kerf_http_request *request, kerf_bytes *out,
                                  kerf_served_bytes *rest) {
    exchange with = {site, request, .type = "text/plain; charset=utf-8", .caching = "no-store", .encoding = ""};
    kerf_http_status status = route(&with);
    *rest = request->method == KERF_HTTP_HEAD ? (kerf_served_bytes){0} : with.file;
    if (status == KERF_HTTP_SWITCHING) return status;
    char head[1024];
    int length =
        snprintf(head, sizeof head,
                 "HTTP/1.1 %u %s\r\n%sContent-Type: %s\r\nContent-Length: %zu\r\nConnection: close\r\n"
                 "%sCache-Control: %s\r\nX-Content-Type-Options: nosniff\r\nReferrer-Policy: no-referrer\r\n"
                 "Content-Security-Policy: " POLICY "\r\n\r\n",
                 statuses[status].code, statuses[status].reason, statuses[status].header, with.type,
                 with.body.count + with.file.size, with.encoding, with.caching, site->knows_origin ? " ws: wss:" : "");
    kerf_write_bytes(out, head, (size_t)length);
    if (request->method != KERF_HTTP_HEAD) kerf_write_bytes(out, with.body.items, with.body.count);
    kerf_array_free(with.body);
    return status;
}
