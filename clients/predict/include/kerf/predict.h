/* Predicts one character on a client: it moves at once, and is corrected as the server answers its moves.
 *
 * This knows no transport and calls nothing back, so that any language can bind it. Every struct is a row of doubles:
 * flags are 0 or 1, points x, y, z, and rotations x, y, z, w. One thread at a time may use a predictor.
 *
 * After each snapshot:  _begin;  _offer each other body, with a _give_... wherever that asks for one;  _reconcile.
 * For each tick:        _advance, and send the move with the number that it returns.
 * For each frame:       _pose. */
#ifndef KERF_PREDICT_H
#define KERF_PREDICT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_PREDICT_VERSION 1 /* it rises when a struct or a call changes */

typedef struct kerf_predictor kerf_predictor;

/* As in a snapshot: the body's pose and its `character`. */
typedef struct kerf_predict_state {
    double position[3], rotation[4];
    double velocity[3], ground_normal[3], ground_velocity[3];
    double ground, grounded, sequence;
} kerf_predict_state;

/* As in its description, with the `controller`; and the room's clock at the snapshot. */
typedef struct kerf_predict_character {
    double id, mass, layers, collides_with;
    double radius, height, gravity, step_height, max_slope, jump_speed, acceleration, air_acceleration, push_force;
    double tick_rate, time_scale, tick;
    kerf_predict_state state;
} kerf_predict_character;

typedef struct kerf_predict_body {
    double id, layers, collides_with;
    double mass;   /* 0 unless it is dynamic */
    double shape;  /* any number that stands for this one shape for as long as the predictor lives */
    double radius; /* of a ball around the body's origin that holds the shape */
    double position[3], rotation[4];
    double ticks; /* since it had the earlier pose; 0, and no such pose, if this snapshot did not move it */
    double earlier_position[3], earlier_rotation[4];
    double velocity[3]; /* only where `ticks` is 0. For a character, give that and its `ground_velocity` */
} kerf_predict_body;

typedef struct kerf_predict_move {
    double velocity[3], facing[3], jump;
} kerf_predict_move;

enum { KERF_PREDICT_BOX, KERF_PREDICT_SPHERE, KERF_PREDICT_CAPSULE, KERF_PREDICT_CYLINDER };

uint32_t kerf_predict_version(void);
kerf_predictor *kerf_predictor_create(void);
/* NULL is allowed. */
void kerf_predictor_destroy(kerf_predictor *predictor);

/* Takes the server's word on the character, and forgets the bodies. Another id starts anew. Give NULL while there is no
 * such kinematic character; one whose numbers make no sense counts as none. */
void kerf_predictor_begin(kerf_predictor *predictor, const kerf_predict_character *character);
/* Offer bodies in any order, but no sensors. What is far away costs little. Returns 1 if the predictor lacks the body's
 * shape: then give that next. */
int32_t kerf_predictor_offer(kerf_predictor *predictor, const kerf_predict_body *body);
/* `size` is the shape message's three full lengths. */
void kerf_predictor_give_primitive(kerf_predictor *predictor, int32_t primitive, const double *size);
/* It copies three numbers for each vertex, and three indices for each triangle. */
void kerf_predictor_give_mesh(kerf_predictor *predictor, const double *vertices, uint32_t vertex_count,
                              const uint32_t *triangles, uint32_t triangle_count);
/* Starts again from the server's state, and applies the moves that it has not. */
void kerf_predictor_reconcile(kerf_predictor *predictor);

/* Applies one tick of a move, and returns its `sequence`. With no character, or 1 s of moves unanswered, it only
 * counts. */
uint32_t kerf_predictor_advance(kerf_predictor *predictor, const kerf_predict_move *move);
/* For a move that the server refused or never got. The next reconciliation leaves it out. */
void kerf_predictor_withdraw(kerf_predictor *predictor, uint32_t sequence);
/* The moves that no snapshot has echoed. */
uint32_t kerf_predictor_pending(const kerf_predictor *predictor);

/* These two return 0, and write nothing, while there is no character. The state is that after all moves. */
int32_t kerf_predictor_state(const kerf_predictor *predictor, kerf_predict_state *state);
/* Writes 7 numbers: the position and rotation to draw, `share` (0 to 1) of the way through the last move. A correction
 * of up to 2 m does not move it, but fades over the moves of about a tenth of a second. */
int32_t kerf_predictor_pose(const kerf_predictor *predictor, double share, double *pose);

#ifdef __cplusplus
}
#endif

#endif
