#include "bots/swarm.h"

#include "base/error.h"
#include "base/memory.h"
#include "bots/bot.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

enum { BEAT_MS = 10, MAX_KNOWN_NODES = 64 };
#define ARRIVALS_A_SECOND 500.0
#define GOODBYE_PATIENCE 2.0

typedef struct swarm swarm;

/* A bot, and its socket. */
typedef struct member {
    kerf_bot bot;
    swarm *all;
    uv_tcp_t socket;
    uv_connect_t connect;
    bool open, connected;
} member;

/* A node's name is looked up once for all the bots. */
typedef struct known_node {
    kerf_route_stop stop;
    struct sockaddr_storage address;
} known_node;

struct swarm {
    uv_loop_t loop;
    uv_timer_t beat;
    uv_signal_t signals[2];
    known_node known[MAX_KNOWN_NODES];
    size_t lookups;
    const kerf_tally *tally;
    member *members;
    size_t count;
    uint64_t began;
    double end;
    kerf_arena arena;
    char buffer[1 << 18];
};

static double now_of(const swarm *all) { return (double)(uv_hrtime() - all->began) / 1e9; }

/* Returns 0, or libuv's problem. */
static int find_address(swarm *all, const kerf_route_stop *stop, const struct sockaddr **address) {
    for (size_t i = 0; i < all->lookups && i < MAX_KNOWN_NODES; i++) {
        *address = (const struct sockaddr *)&all->known[i].address;
        if (all->known[i].stop.port == stop->port && strcmp(all->known[i].stop.host, stop->host) == 0) return 0;
    }
    char port[8];
    snprintf(port, sizeof port, "%u", stop->port);
    const char *host = strcmp(stop->host, "localhost") == 0 ? "127.0.0.1" : stop->host; /* as the server takes it */
    uv_getaddrinfo_t lookup;
    int problem = uv_getaddrinfo(&all->loop, &lookup, NULL, host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (problem) return problem;
    known_node *node = &all->known[all->lookups++ % MAX_KNOWN_NODES];
    node->stop = *stop;
    memcpy(&node->address, lookup.addrinfo->ai_addr, lookup.addrinfo->ai_addrlen);
    uv_freeaddrinfo(lookup.addrinfo);
    *address = (const struct sockaddr *)&node->address;
    return 0;
}

/* ---- One member ---- */

static void drop(member *self, const char *cause) { kerf_bot_drop(&self->bot, cause, now_of(self->all)); }

static void on_closed(uv_handle_t *handle) {
    member *self = handle->data;
    kerf_bot_reset(&self->bot);
    self->open = self->connected = false;
}

/* Sends what the kernel takes, and leaves the rest for the next beat. */
static void flush(member *self) {
    kerf_bytes *out = &self->bot.out;
    if (self->connected && out->count && self->bot.state != KERF_BOT_DONE) {
        int taken =
            uv_try_write((uv_stream_t *)&self->socket, &(uv_buf_t){.base = (char *)out->items, .len = out->count}, 1);
        if (taken > 0) memmove(out->items, out->items + taken, out->count -= (size_t)taken);
        if (taken < 0 && taken != UV_EAGAIN) drop(self, uv_strerror(taken));
    }
    if (self->bot.state == KERF_BOT_DONE && !uv_is_closing((uv_handle_t *)&self->socket))
        uv_close((uv_handle_t *)&self->socket, on_closed);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    swarm *all = ((member *)handle->data)->all;
    *buffer = uv_buf_init(all->buffer, sizeof all->buffer);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    member *self = stream->data;
    if (size >= 0)
        kerf_bot_receive(&self->bot, buffer->base, (size_t)size, now_of(self->all), &self->all->arena);
    else
        drop(self, size == UV_EOF ? "the server closed the connection" : uv_strerror((int)size));
    flush(self);
}

static void on_connected(uv_connect_t *connect, int problem) {
    member *self = connect->handle->data;
    if (!problem) problem = uv_read_start(connect->handle, lend_buffer, on_read);
    if (problem) drop(self, uv_strerror(problem));
    self->connected = !problem;
    flush(self);
}

static void arrive(member *self, double now) {
    self->open = true;
    uv_tcp_init(&self->all->loop, &self->socket);
    self->socket.data = self;
    uv_tcp_nodelay(&self->socket, 1);
    kerf_bot_greet(&self->bot, now);
    const struct sockaddr *address = NULL;
    int problem = find_address(self->all, &self->bot.route.next, &address);
    if (!problem) problem = uv_tcp_connect(&self->connect, &self->socket, address, on_connected);
    if (problem) drop(self, uv_strerror(problem));
}

/* ---- All of them ---- */

static void on_beat(uv_timer_t *timer) {
    swarm *all = timer->data;
    double now = now_of(all);
    if (all->tally->failed && !all->tally->joins) all->end = fmin(all->end, now);
    size_t open = 0;
    for (member *self = all->members; self < all->members + all->count; self++) {
        if (!self->open && now < all->end && now >= self->bot.next_arrival) arrive(self, now);
        if (!self->open) continue;
        open++;
        if (now >= all->end) kerf_bot_leave(&self->bot);
        if (now >= all->end + GOODBYE_PATIENCE) self->bot.state = KERF_BOT_DONE;
        kerf_bot_act(&self->bot, now_of(all));
        flush(self);
    }
    if (open || now < all->end) return;
    uv_close((uv_handle_t *)timer, NULL);
    for (size_t i = 0; i < KERF_COUNT_OF(all->signals); i++) uv_close((uv_handle_t *)&all->signals[i], NULL);
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    swarm *all = handle->data;
    all->end = fmin(all->end, now_of(all));
}

static kerf_status find_home(swarm *all, const kerf_swarm_def *def, kerf_route *route, kerf_error *error) {
    KERF_TRY(kerf_route_start(route, def->host, (uint16_t)def->port, error));
    const struct sockaddr *address = NULL;
    int problem = find_address(all, &route->home, &address);
    return problem ? kerf_fail(error, KERF_NOT_FOUND, "--host", "%s: %s", def->host, uv_strerror(problem)) : KERF_OK;
}

static void run(swarm *all, const kerf_swarm_def *def, const kerf_route *route, kerf_tally *tally) {
    all->count = def->watchers + def->players;
    all->members = KERF_NEW(member, all->count);
    for (size_t i = 0; i < all->count; i++)
        all->members[i] = (member){.bot = {.def = def,
                                           .tally = tally,
                                           .number = i + 1,
                                           .plays = i < def->players,
                                           .route = *route,
                                           .next_arrival = (double)i / ARRIVALS_A_SECOND},
                                   .all = all};
    all->tally = tally;
    all->began = uv_hrtime();
    all->end = (double)def->seconds;
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < KERF_COUNT_OF(all->signals); i++) {
        uv_signal_init(&all->loop, &all->signals[i]);
        all->signals[i].data = all;
        uv_signal_start(&all->signals[i], on_signal, i ? SIGINT : SIGTERM);
    }
    uv_timer_init(&all->loop, &all->beat);
    all->beat.data = all;
    uv_timer_start(&all->beat, on_beat, 0, BEAT_MS);
    uv_run(&all->loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < all->count; i++) kerf_bot_end(&all->members[i].bot);
    kerf_arena_free(&all->arena);
    free(all->members);
}

kerf_status kerf_swarm_run(const kerf_swarm_def *def, kerf_tally *tally, double *seconds, kerf_error *error) {
    swarm *all = KERF_NEW(swarm, 1);
    int problem = uv_loop_init(&all->loop);
    kerf_route route;
    kerf_status status =
        problem ? kerf_fail(error, KERF_UNSUPPORTED, "", "can't start an event loop: %s", uv_strerror(problem))
                : find_home(all, def, &route, error);
    if (status == KERF_OK) run(all, def, &route, tally);
    *seconds = all->end;
    if (!problem) uv_loop_close(&all->loop);
    free(all);
    if (status != KERF_OK || tally->joins) return status;
    return kerf_fail(error, KERF_DISCONNECTED, "", "no bot could join %s:%" PRIu64 ": %s", def->host, def->port,
                     tally->failed ? tally->first_trouble.message : "no answer came in time");
}
