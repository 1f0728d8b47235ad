/* A served room with no sockets: it is recorded, and its clients take packed snapshots at 20 Hz. */
#ifndef KERF_BENCH_ROOM_H
#define KERF_BENCH_ROOM_H

#include "room/session.h"

enum { BENCH_MAX_CLIENTS = 16, BENCH_PATH_BYTES = 64 };

typedef struct bench_room {
    kerf_stage stage;
    kerf_lobby lobby;
    kerf_room room;
    kerf_session director, clients[BENCH_MAX_CLIENTS]; /* the first only sends commands */
    size_t client_count;
    bool unrecorded, keeps_file; /* either may be set before it starts */
    char path[BENCH_PATH_BYTES];
    double writing_ms;                     /* of processor time, which a server spends on another thread */
    double between_ms, longest_between_ms; /* of the turns between ticks: all, and the longest */
} bench_room;

/* From a scene in JSON with ' for ". Its world may be filled before the room starts. */
bench_room *bench_room_open(const char *scene, uint32_t threads);
/* Returns once so many clients have joined. */
void bench_room_start(bench_room *room, size_t clients);
/* A client connects, in place of any that had this index, and subscribes. Every second one sees only what is within
 * 15 m of some place near the origin. */
void bench_room_connect(bench_room *room, size_t index);
/* Whether any client still waits for its first snapshot. */
bool bench_room_is_joining(const bench_room *room);
/* A request, with ' for ". */
void bench_room_send(bench_room *room, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Returns the milliseconds of processor time that the room's turn took on this thread. Any other turns that it wants
 * follow, as far as the tick's time goes. */
double bench_room_tick(bench_room *room);
/* False if a request was refused, a client is not subscribed or the recording failed. */
bool bench_room_close(bench_room *room);

#endif
