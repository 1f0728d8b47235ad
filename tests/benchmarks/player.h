/* One player of a match, on the C client: it runs from prop to prop, cuts each, and shoots on the way. */
#ifndef KERF_BENCH_PLAYER_H
#define KERF_BENCH_PLAYER_H

#include "kerf/client.h"
#include "support/random.h"

enum { PLAYER_FRAMES_A_SECOND = 60 };

typedef struct player_tally {
    double moves, shots, cuts, hits, bodies_cut, refusals;
} player_tally;

/* Zero it, and seed its stream. */
typedef struct player {
    random_stream random;
    kerf_client *client;
    kerf_id own, goal; /* its character, and the prop that it runs to; or 0 */
    uint32_t frame, next_shot, next_cut;
    uint64_t seen_tick;
} player;

/* Each is false if the connection has failed. */
bool player_join(player *self, uint16_t port, const char *room);
/* Reads what has come, and sends a move, as a game that predicts its character does in each tick. */
bool player_play_frame(player *self, player_tally *tally);

#endif
