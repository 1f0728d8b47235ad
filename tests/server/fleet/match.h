/* A room's game, played through the C SDK: an admin spawns, players walk, all three cut and send messages, and a
 * spectator watches. It notes what the server has acknowledged, and how long each was kept waiting. */
#ifndef KERF_TESTS_MATCH_H
#define KERF_TESTS_MATCH_H

#include "base/array.h"
#include "cluster.h"
#include "support/random.h"

enum { MATCH_SEATS = 4 };

typedef enum deed_kind { DEED_SPAWN, DEED_CUT, DEED_MESSAGE } deed_kind;

typedef struct deed {
    deed_kind kind;
    const kerf_client *client;
    kerf_request_id request;
    uint64_t mark;        /* the id spawned or cut, or the message's number */
    uint64_t tick;        /* at which it was applied */
    bool answered, taken; /* the second, of a crate: whether a cut is aimed at it */
} deed;

typedef struct seat {
    kerf_client *client;
    const char *role;
    uint64_t number;  /* of its latest welcome, or 0 */
    uint64_t seen;    /* the tick of its last snapshot */
    double seen_time; /* when that came */
    double wait;      /* the longest seconds between two snapshots with a new connection between them */
    bool away;        /* from a drop until the next snapshot */
    size_t unanswered, answers, jumps, returns;
} seat;

typedef struct match {
    const char *room;
    seat seats[MATCH_SEATS];
    KERF_ARRAY(deed) deeds;
    size_t crates;
    random_stream random;
} match;

/* A scene, as JSON with ' for ", in which so many more boxes never sleep. */
const char *match_scene(unsigned boxes);
/* Each of its clients comes to a node chosen by chance. */
match match_join(const char *room, const session *nodes, size_t node_count, const char *token, uint64_t seed);
/* Takes what has come, which must be no error; and with `acts`, sends one frame's commands. */
void match_frame(match *game, bool acts);
/* Whether every command has its answer, and every client its picture. */
bool match_is_settled(const match *game);
/* Each acknowledged command must show in the recording once, at its tick, and nothing else may. */
void match_assert_recorded(const match *game, const char *replayed_lines);
void match_leave(match *game);

#endif
