/* One tick of a character, as a pure function. */
#ifndef KERF_CHARACTER_CONTROLLER_H
#define KERF_CHARACTER_CONTROLLER_H

#include "base/arena.h"
#include "kerf/character.h"

#define KERF_MAX_SHOVES 8 /* in one tick */

typedef enum kerf_shove_kind {
    KERF_SHOVE_PUSH,   /* through the tick, level with the body's centre */
    KERF_SHOVE_WEIGHT, /* comes last. Its speed is that at which the character came down, and it has no impulse */
    KERF_SHOVE_BLOW    /* at once */
} kerf_shove_kind;

/* What a character does to a dynamic body: it brings a point up to a speed, if the impulse is enough for that. */
typedef struct kerf_shove {
    kerf_shove_kind kind;
    kerf_id body;
    kerf_vec3 arm; /* from the body's centre to the point */
    kerf_vec3 direction;
    double speed, impulse;
} kerf_shove;

/* What a world needs to know beyond the new state. */
typedef struct kerf_conduct {
    kerf_vec3 freed;   /* where it starts, once it is out of what it overlapped */
    kerf_vec3 passive; /* its velocity from there, but for its own walking */
    kerf_shove shoves[KERF_MAX_SHOVES];
    size_t shove_count;
} kerf_conduct;

/* Everything has been checked. */
void kerf_control(const kerf_character_setting *setting, const kerf_move *move, kerf_character_state *state,
                  kerf_conduct *conduct, kerf_arena *scratch);

/* How far from the capsule an obstacle may matter, if none that can shove it is faster than `fastest`. */
double kerf_control_reach(const kerf_character_setting *setting, const kerf_move *move,
                          const kerf_character_state *state, double fastest);

/* The velocity that takes a point to where a body's motion takes it in this time. `arm` runs from the body's centre. */
kerf_vec3 kerf_carry(kerf_vec3 velocity, kerf_vec3 spin, kerf_vec3 arm, double time);

/* ---- checks.c ---- */

kerf_status kerf_character_def_check(const kerf_character_def *def, kerf_error *error);
kerf_status kerf_character_size_check(double radius, double height, kerf_error *error);
kerf_status kerf_move_check(const kerf_move *move, kerf_error *error);
kerf_status kerf_character_state_check(const kerf_character_state *state, kerf_error *error);

/* Ticks in a simulated second. */
static inline double kerf_control_rate(const kerf_character_setting *setting) {
    return setting->time_scale != 0 ? setting->tick_rate / setting->time_scale : setting->tick_rate;
}

#endif
