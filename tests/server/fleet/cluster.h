/* A real Redis or Valkey on loopback, nodes that use it, and clients that speak JSON lines and follow nothing by
 * themselves. JSON is written with ' for ". */
#ifndef KERF_TESTS_CLUSTER_H
#define KERF_TESTS_CLUSTER_H

#include "server/network/serving.h"
#include "wire/writer.h"

/* A crate that falls on a floor and tumbles, and players who walk. */
#define YARD                                                                                                           \
    "{'sleep':false,'bodies':[" FLOOR ",{'name':'crate','position':[0,2,0],'angular_velocity':[1,2,3],"                \
    "'shape':{'type':'box','size':[1,1,1]}}],'players':{'spawn_points':[[5,1,5],[-5,1,5]],"                            \
    "'character':{'character':{},'shape':{'type':'capsule','radius':0.3,'height':1.8}}}}"

/* Waits for a condition, which is tried many times a second. */
#define AWAIT(condition)                                                                                               \
    for (int look = 0; !(condition); look++) {                                                                         \
        assert_true(look < 50 * PATIENCE);                                                                             \
        usleep(20000);                                                                                                 \
    }

typedef struct directory {
    program server;
    uint16_t port;
    int reservation; /* keeps the port while the server is down */
    const char *url, *password;
} directory;

/* It refuses connections until it is started. */
directory directory_reserve(void);
/* Each start is an empty one. */
void directory_start(directory *self);
/* One that is started, and that the fleet `kerf` need not wait for as if it might have been wiped. */
directory directory_open(void);
void directory_close(directory *self);
/* Sends one command inline, and returns all of the reply. */
const char *directory_say(const directory *self, const char *command);

/* A node with more flags. Its lease is too long to run out on a busy machine, unless those shorten it. */
#define NODE(url, ...)                                                                                                 \
    serving(SERVE(scene_of(YARD), "--threads", "1", "--lease", "60", "--directory", (url), __VA_ARGS__))
#define SHORT_LEASE "--lease", "1"
#define RECORDING_NODE(url, folder) NODE(url, "--record", scratch_path(folder))

/* Until each knows of all. */
void await_fleet(const session *nodes, size_t count);
void node_stop(session *node);
const char *node_log(const session *node);
void assert_verifies(const char *path);

typedef struct line {
    FILE *in;
    uint16_t port;
    const kerf_value *greeting; /* the reply to its `hello` */
} line;

/* `fields` are the rest of the `hello`, each after a comma. */
line line_open(uint16_t port, const char *fields);
/* The same, following redirects and trying again while the room is unavailable. It must be welcomed. */
line line_join(uint16_t port, const char *fields);
/* The fields that bring a client back. */
const char *line_resume(const line *client);
void line_close(line *client);
void line_say(const line *client, const char *json);
/* The next message but for heartbeats. */
const kerf_value *line_hear(const line *client);
const kerf_value *line_ask(const line *client, const char *json);
/* The reply must be no error. */
const kerf_value *line_demand(const line *client, const char *json);

/* The error's code, or "" for a welcome. */
const char *hello_code(uint16_t port, const char *room);
/* Makes a paused room of the yard, with more fields, and returns the port of its node. */
uint16_t make_room(const line *admin, const char *room, const char *fields);
/* The field that has it open on this one. */
static inline const char *on_node(uint16_t port) {
    return scratch_text(",'node':{'host':'127.0.0.1','port':%u}", port);
}

/* "" and 0 for what is missing. */
const char *text_at(const kerf_value *message, const char *key);
uint64_t whole_at(const kerf_value *message, const char *key);
uint16_t port_in(const kerf_value *message);
const char *json_of(const kerf_value *message);

#endif
