/* A character that moves at once on the client, and is corrected as the server answers its moves. */
#ifndef KERF_CLIENT_PREDICTION_H
#define KERF_CLIENT_PREDICTION_H

#include "mirror.h"

typedef struct kerf_neighbour {
    kerf_mirrored *entity;
    kerf_obstacle obstacle; /* at the last snapshot, without its shape */
} kerf_neighbour;

/* Zero it, and set the tick rate. */
typedef struct kerf_prediction {
    uint32_t tick_rate;
    double time_scale;
    kerf_id id; /* or 0, while there is nothing to predict from */
    uint32_t sequence;
    KERF_ARRAY(kerf_move) moves; /* that no snapshot has echoed, oldest first */
    kerf_character_state state;  /* after them */
    kerf_pose before;            /* the last of them */
    kerf_vec3 offset;            /* from the state to where it is drawn: what corrections have yet to fade */

    KERF_ARRAY(kerf_neighbour) neighbours;
    KERF_ARRAY(kerf_obstacle) obstacles;
} kerf_prediction;

/* Takes the target as the character, if it is not so already. Without one in the mirror, the id becomes 0. */
void kerf_prediction_follow(kerf_prediction *prediction, kerf_mirror *mirror, kerf_client_target target);
/* Applies one tick of a move that has been sent with the next sequence number. */
void kerf_prediction_advance(kerf_prediction *prediction, kerf_mirror *mirror, kerf_move move);
/* After a snapshot: starts again from the server's state, and applies the moves that it has not. */
void kerf_prediction_reconcile(kerf_prediction *prediction, kerf_mirror *mirror);
/* Where to draw it, `share` of a tick after the last move. */
kerf_pose kerf_prediction_pose(const kerf_prediction *prediction, double share);
void kerf_prediction_free(kerf_prediction *prediction);

#endif
