/* Feeds the prediction library from the mirror. */
#ifndef KERF_CLIENT_PREDICTION_H
#define KERF_CLIENT_PREDICTION_H

#include "mirror.h"

/* Zero it, and set the tick rate and the time scale. */
typedef struct kerf_prediction {
    uint32_t tick_rate;
    double time_scale;
    kerf_id id;                       /* or 0, while there is nothing to predict from */
    kerf_character_state state;       /* after all moves */
    struct kerf_predictor *predictor; /* NULL until a character is followed */
} kerf_prediction;

/* Takes the target as the character, if it is not so already. Without one in the mirror, the id becomes 0. */
void kerf_prediction_follow(kerf_prediction *prediction, const kerf_mirror *mirror, kerf_client_target target);
/* After following: applies one tick of a move, and returns the sequence number to send it with. */
uint32_t kerf_prediction_advance(kerf_prediction *prediction, const kerf_move *move);
/* After a snapshot: starts again from the server's state, and applies the moves that it has not. */
void kerf_prediction_reconcile(kerf_prediction *prediction, const kerf_mirror *mirror);
/* Where to draw it, `share` of a tick after the last move. */
kerf_pose kerf_prediction_pose(const kerf_prediction *prediction, double share);
void kerf_prediction_free(kerf_prediction *prediction);

#endif
