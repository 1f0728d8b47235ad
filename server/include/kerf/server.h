/* Kerf's server as a library: all that `kerf serve` does, with a place for a game's own rules in each tick.
 * Start each definition from its `_default` function, so that fields added later get their defaults. */
#ifndef KERF_SERVER_H
#define KERF_SERVER_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each may do all that those before it may. */
typedef enum kerf_role { KERF_ROLE_SPECTATOR, KERF_ROLE_PLAYER, KERF_ROLE_ADMIN } kerf_role;

/* Each has a flag of `kerf serve`, whose help gives its range and default. */
typedef struct kerf_limits {
    uint64_t message_bytes, player_message_bytes; /* of an admin's request, and of anyone else's */
    uint64_t message_depth;
    uint64_t commands_per_second, admin_commands_per_second; /* of one client */
    uint64_t connections, rooms;
    uint64_t bodies, triangles, particles, projectiles; /* in one room */
    uint64_t idle_seconds;                              /* that a silent client is kept */
    uint64_t resume_seconds;                            /* that a client has to come back */
    uint64_t http_seconds;                              /* that an HTTP request may take to arrive */
    uint64_t drain_seconds;                             /* that clients may play on after a signal to stop */
} kerf_limits;

kerf_limits kerf_limits_default(void);

/* ---- A game's rules ---- */

/* A room just before a step. It, and all that it gives, holds until the hook returns. */
typedef struct kerf_tick kerf_tick;

/* Called before each step of each room, on a thread of the pool. Calls for one room never overlap, but those for
 * different rooms do. */
typedef void kerf_tick_hook(void *context, kerf_tick *tick);

/* A command that is about to be applied. It has passed the checks of its sender's role. */
typedef struct kerf_tick_command {
    const char *type;   /* such as "cut" */
    uint64_t client;    /* who sent it; for a `join` or `leave` of the server's own, whom it is about */
    kerf_role role;     /* of that client */
    const char *player; /* its name, which is its character's too; NULL if it is no player */
    kerf_id target;     /* the body that its `target` names, or 0 */
} kerf_tick_command;

const char *kerf_tick_room(const kerf_tick *tick);
/* Its events are those of the last step. Change it only through kerf_tick_add, or recordings won't replay. */
const kerf_world *kerf_tick_world(const kerf_tick *tick);
/* A pointer of the game's own for this room, which starts as NULL and is handed to `on_close`. */
void **kerf_tick_data(kerf_tick *tick);

/* The commands from clients, in order. A batch is followed by each of its own. */
size_t kerf_tick_command_count(const kerf_tick *tick);
kerf_tick_command kerf_tick_command_at(const kerf_tick *tick, size_t index);
/* The whole of one. */
const char *kerf_tick_command_json(kerf_tick *tick, size_t index);
/* Its sender gets `forbidden`, with the reason. A veto of part of a batch stops all of it. */
void kerf_tick_veto(kerf_tick *tick, size_t index, const char *reason);
/* Adds a command after the clients', as an admin's. It is recorded, so a replay needs no hook. This fails if the JSON
 * is no command; one that the world then refuses is logged. */
kerf_status kerf_tick_add(kerf_tick *tick, const char *json, kerf_error *error);

/* ---- The server ---- */

typedef struct kerf_service kerf_service;

/* Its texts must outlive the service. */
typedef struct kerf_service_def {
    const char *scene;        /* of the room `default`: a path or a built-in name. Default: the demo */
    const char *host;         /* Default: "127.0.0.1" */
    uint16_t port;            /* 0 picks a free one. Default: 7777 */
    const char *assets;       /* the folder of the files that clients name; NULL is the scene's */
    const char *record;       /* a folder for each room's recording, or NULL */
    const char *secret_file;  /* holds the secret that signs tokens; NULL takes KERF_SECRET from the environment */
    bool paused;              /* whether rooms start so */
    bool catch_signals;       /* whether SIGTERM and SIGINT stop it */
    kerf_execution execution; /* of the room `default`, and the most that another may ask for */
    uint32_t workers; /* rooms that step at once, not counting those in a long turn; 0 is one for each processor */
    kerf_limits limits;
    kerf_tick_hook *on_tick;                                       /* or NULL */
    void (*on_close)(void *context, const char *room, void *data); /* after a room's last `on_tick` here; or NULL */
    void *context;                                                 /* for both */
    const char *allowed_origins; /* of other sites' pages that may open a WebSocket, between commas; or NULL */
    bool resume;                 /* whether the rooms in `record` that were not closed are brought back */
    bool sync; /* whether a command is on the disk before its reply, so that a power cut can't lose it */

    /* To be one node of a fleet. Each text may be NULL, and all need `directory`. */
    const char *directory;               /* redis://[[USER]:PASSWORD@]HOST[:PORT][/DB] */
    const char *directory_password_file; /* in place of a password in that */
    const char *advertise;               /* HOST[:PORT] where clients reach this node; NULL is as bound */
    const char *advertise_url;           /* the ws:// or wss:// URL for those that use WebSocket */
    const char *fleet;                   /* its name; NULL is "kerf" */
    uint32_t lease_seconds;              /* of silence, after which the node counts as dead. Default: 5 */
    uint16_t agones_port; /* of Agones's sidecar on loopback, which is then kept told of this server; or 0 */
    /* Called in place of `on_close` for a room that goes on at another node, where its data starts as NULL; or NULL. */
    void (*on_move)(void *context, const char *room, void *data);
} kerf_service_def;

kerf_service_def kerf_service_def_default(void);

/* Loads the scene and listens. From then on the process ignores SIGPIPE. */
kerf_status kerf_service_create(const kerf_service_def *def, kerf_service **service, kerf_error *error);
/* HOST:PORT, as bound. */
const char *kerf_service_address(const kerf_service *service);
/* Serves until it is stopped. It first prints the viewer's link: an admin's, if it has made up its own secret. */
void kerf_service_run(kerf_service *service);
/* Any thread may call it, as may a hook or a signal handler. */
void kerf_service_stop(kerf_service *service);
/* The same, but as after a first signal: clients get `limits.drain_seconds`, and a node hands its rooms to others. */
void kerf_service_drain(kerf_service *service);
/* Closes every connection, and finishes the recordings. NULL is allowed. */
void kerf_service_destroy(kerf_service *service);

#ifdef __cplusplus
}
#endif

#endif
