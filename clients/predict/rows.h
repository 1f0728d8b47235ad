/* Between the interface's rows of doubles and the physics library's types. */
#ifndef KERF_PREDICT_ROWS_H
#define KERF_PREDICT_ROWS_H

#include "kerf/character.h"
#include "kerf/predict.h"
#include "math/angles.h"

static inline kerf_vec3 vec3_of_row(const double *row) { return vec3(row[0], row[1], row[2]); }
static inline kerf_quat quat_of_row(const double *row) { return (kerf_quat){row[0], row[1], row[2], row[3]}; }

static inline void vec3_to_row(kerf_vec3 v, double *row) {
    for (int i = 0; i < 3; i++) row[i] = vec3_at(v, i);
}

static inline void quat_to_row(kerf_quat q, double *row) {
    vec3_to_row(vec3(q.x, q.y, q.z), row);
    row[3] = q.w;
}

/* What is out of range, which a cast would turn into anything, is 0. */
static inline uint64_t whole_of(double value) { return value >= 0 && value <= 0x1p53 ? (uint64_t)value : 0; }

static inline kerf_character_state state_of_row(const kerf_predict_state *row) {
    return (kerf_character_state){.position = vec3_of_row(row->position),
                                  .rotation = quat_of_row(row->rotation),
                                  .velocity = vec3_of_row(row->velocity),
                                  .ground_velocity = vec3_of_row(row->ground_velocity),
                                  .ground_normal = vec3_of_row(row->ground_normal),
                                  .ground = whole_of(row->ground),
                                  .grounded = row->grounded != 0,
                                  .sequence = (uint32_t)whole_of(row->sequence)};
}

static inline kerf_predict_state state_to_row(const kerf_character_state *state) {
    kerf_predict_state row = {
        .ground = (double)state->ground, .grounded = state->grounded, .sequence = state->sequence};
    vec3_to_row(state->position, row.position);
    quat_to_row(state->rotation, row.rotation);
    vec3_to_row(state->velocity, row.velocity);
    vec3_to_row(state->ground_normal, row.ground_normal);
    vec3_to_row(state->ground_velocity, row.ground_velocity);
    return row;
}

#endif
