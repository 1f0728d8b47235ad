/* What the parts of a fleet's node share. None of them blocks, or knows of hiredis. */
#ifndef KERF_FLEET_NODE_H
#define KERF_FLEET_NODE_H

#include "fleet/fence.h"
#include "fleet/fleet.h"
#include "log.h"

#define KERF_MAX_NODES 256 /* as in scripts/heartbeat.lua */
/* That passes before a call that has failed is made again. */
#define KERF_RETRY_TIME (KERF_SECOND / 4)

/* A room on this node, from the offer until the directory knows that it is gone.
 *
 *     opening → ready → running → packing → storing → given
 *        ↓                 ↓
 *     failed           releasing → ended
 */
typedef enum kerf_tenancy_state {
    KERF_OPENING,
    KERF_READY, /* it waits for the directory to confirm it */
    KERF_RUNNING,
    KERF_PACKING,
    KERF_STORING, /* its crate, if it has one */
    KERF_GIVEN,
    KERF_RELEASING, /* its lock */
    KERF_ENDED,
    KERF_FAILED
} kerf_tenancy_state;

typedef enum kerf_source { KERF_FROM_FILE, KERF_FROM_CRATE, KERF_FROM_SCENE } kerf_source;

typedef struct kerf_tenancy {
    struct kerf_fleet *fleet;
    char name[KERF_MAX_ROOM_NAME_BYTES + 1];
    kerf_tenancy_state state;
    uint64_t epoch;
    kerf_source source;
    kerf_arrival cause;
    kerf_room *room; /* a reference, from when it runs */

    uint64_t load, measured_at, measured_time; /* microseconds a second; and from when that is being taken anew */
    uint64_t tick;                             /* this and the next are as it ended */
    bool unrecorded, ran;
    bool known_locked, closing, storing;
    bool discard; /* whether it has come only to be closed, and is not to be opened */
    bool evicted; /* whether another node has its name */
    uint64_t leaving_since, sealed_at, stored_at;

    /* A chore's while there is one. */
    kerf_job job;
    int lock;
    uint64_t stamp;
    bool by_file, paused;
    kerf_stage *stage;
    kerf_bytes crate;
    char crate_id[KERF_MAX_ID_BYTES + 1];
    kerf_error error;
} kerf_tenancy;

typedef struct kerf_peer {
    char id[KERF_MAX_ID_BYTES + 1];
    kerf_endpoint endpoint;
    bool draining, takes;                                                /* rooms */
    bool shares;                                                         /* this node's folder */
    uint64_t beat;                                                       /* the number of its last heartbeat */
    enum { KERF_UNSEEN, KERF_LOOKING, KERF_SEEN, KERF_MISSED } sighting; /* of its lock in the folder */
    uint64_t first_beat, missed_beat;
    bool warned;
} kerf_peer;

typedef struct kerf_errand kerf_errand;

struct kerf_fleet {
    kerf_agency agency; /* first, so that either leads to the other */
    kerf_lobby *lobby;
    uv_loop_t *loop;
    kerf_crew *chores;
    kerf_liaison directory;
    kerf_fence fence;
    bool opened; /* whether the directory has been */

    char id[KERF_MAX_ID_BYTES + 1];
    char folder[KERF_MAX_ID_BYTES + 1]; /* the fence's id; or this node's, once locks are found not to reach others */
    char secret[KERF_MAX_ID_BYTES + 1]; /* a fingerprint of it */
    kerf_endpoint endpoint;
    uint32_t workers;
    uint64_t lease; /* nanoseconds */

    uv_timer_t timer;
    uint64_t beat, sent_at, renewed_at, listened_at, last_call_at;
    uint64_t born;           /* when the directory was, by its own clock; 0 until it has been joined */
    uint64_t founded;        /* the earliest such time that any node remembers, which stamps the rooms' locks */
    bool hurried, whole_due; /* whether to send a heartbeat at once, and one that tells of every room */
    bool beating, listening, surveying, survey_due;
    bool draining, last_call, closed;
    kerf_error trouble; /* of the last heartbeat */

    kerf_stage *first_stage; /* or NULL */
    uint64_t scene_digest;
    KERF_ARRAY(kerf_tenancy *) tenancies;
    size_t departures;     /* rooms that are on their way out */
    kerf_room_names found; /* in the folder, for the directory to hear of */
    size_t found_told;
    KERF_ARRAY(kerf_errand *) errands;
    uint64_t last_ticket;
    KERF_ARRAY(kerf_peer) peers;
    KERF_ARRAY(kerf_endpoint) acquaintances; /* all that have been peers, the latest last */
    kerf_address suggested[KERF_MAX_WELCOME_NODES];
    kerf_fleet_condition counts;
};

static inline const char *kerf_text_at(const kerf_value *map, const char *key) {
    const char *text = kerf_value_text(kerf_value_get(map, key));
    return text ? text : "";
}

static inline bool kerf_text_is(const kerf_value *map, const char *key, const char *word) {
    return strcmp(kerf_text_at(map, key), word) == 0;
}

static inline uint64_t kerf_whole_at(const kerf_value *map, const char *key) {
    return kerf_value_whole(kerf_value_get(map, key));
}

static inline bool kerf_truth_at(const kerf_value *map, const char *key) {
    return kerf_value_is_true(kerf_value_get(map, key));
}

static inline kerf_value kerf_list_at(const kerf_value *map, const char *key) {
    return kerf_value_list(kerf_value_get(map, key));
}

/* Names from the directory become paths and keys, so each is held to this. */
static inline bool kerf_is_name(const char *text, size_t max_bytes) {
    return text[0] && strlen(text) <= max_bytes && !text[strspn(text, KERF_ROOM_NAME_CHARACTERS)];
}

/* ---- fleet.c ---- */

kerf_tenancy *kerf_tenancy_find(const kerf_fleet *fleet, const char *name);
void kerf_tenancy_remove(kerf_tenancy *tenancy);
void kerf_tenancy_work(kerf_tenancy *tenancy, void (*work)(kerf_job *job), void (*finish)(kerf_job *job));
/* The directory hears of it at once. */
void kerf_tenancy_become(kerf_tenancy *tenancy, kerf_tenancy_state state);
/* Opens the map of a request to the script. */
kerf_writer kerf_fleet_request(const kerf_fleet *fleet, kerf_bytes *out, const char *type);

/* ---- heartbeat.c ---- */

void kerf_heartbeat_send(kerf_fleet *fleet);
/* These two wait for the directory. */
void kerf_heartbeat_join(kerf_fleet *fleet);
void kerf_heartbeat_leave(kerf_fleet *fleet);

/* ---- arrival.c ---- */

void kerf_arrival_begin(kerf_fleet *fleet, const kerf_value *offer);
/* For one that is ready: the directory's answer. */
void kerf_arrival_confirm(kerf_tenancy *tenancy);
void kerf_arrival_cancel(kerf_tenancy *tenancy);

/* ---- departure.c ---- */

/* Starts the moves that can start, and holds or frees the rooms that nothing fences. */
void kerf_departures_review(kerf_fleet *fleet);
void kerf_departure_close(kerf_tenancy *tenancy);
void kerf_departure_evict(kerf_tenancy *tenancy);
/* For one that is given: the directory has lost its crate, or has taken it. `taker` may be NULL. */
void kerf_departure_repeat(kerf_tenancy *tenancy);
void kerf_departure_conclude(kerf_tenancy *tenancy, const kerf_endpoint *taker);

/* ---- errands.c and listing.c ---- */

void kerf_errands_take(kerf_agency *agency, kerf_session *session);
/* Goes on with those that wait for a room to open or to leave, and gives up on those that are overdue. */
void kerf_errands_review(kerf_fleet *fleet);
void kerf_errands_hear(kerf_fleet *fleet, const kerf_value *answer);
void kerf_errands_free(kerf_fleet *fleet);
/* The directory's rooms with this node's own, by name. All of it lies in the arena, the value and the lobby. */
kerf_listed_room *kerf_list_fleet_rooms(const kerf_lobby *lobby, kerf_value told, kerf_arena *arena, size_t *count);

/* ---- peers.c ---- */

void kerf_peers_update(kerf_fleet *fleet, kerf_value nodes);
/* Whether any takes rooms. With `sharing`, only those with this node's folder count. */
bool kerf_peers_take(const kerf_fleet *fleet, bool sharing);

#endif
