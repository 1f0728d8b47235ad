/* A served room with no sockets: it is recorded, and its clients take packed snapshots at 20 Hz. */
#ifndef KERF_BENCH_ROOM_H
#define KERF_BENCH_ROOM_H

#include "room/session.h"

enum { BENCH_MAX_CLIENTS = 16, BENCH_PATH_BYTES = 64 };

typedef struct bench_room {
    kerf_stage stage;
    kerf_lobby lobby;
    kerf_room room;
    kerf_session clients[BENCH_MAX_CLIENTS];
    size_t client_count;
    bool unrecorded, keeps_file; /* either may be set before it starts */
    char path[BENCH_PATH_BYTES];
    double writing_ms; /* of processor time, which a server spends on another thread */
} bench_room;

/* From a scene in JSON with ' for ". Its world may be filled before the room starts. */
bench_room *bench_room_open(const char *scene, uint32_t threads);
/* Every second client sees only what is within 15 m of some place near the origin. */
void bench_room_start(bench_room *room, size_t clients);
/* A request of the first client, with ' for ". */
void bench_room_send(bench_room *room, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Returns the milliseconds of processor time that the room's turn took on this thread. */
double bench_room_tick(bench_room *room);
/* False if a request was refused, a client is not subscribed or the recording failed. */
bool bench_room_close(bench_room *room);

#endif
