/* Characters: upright capsules that walk, jump and climb. Up is +y.
 *
 * A body becomes one through kerf_body_def.character. Its shape is a capsule (or a sphere), turned about y alone. It is
 * kinematic, whether its definition says that or dynamic, and weighs KERF_CHARACTER_MASS unless it is given a mass.
 * kerf_body_set teleports it or throws it. The pieces of one that is cut are plain bodies. */
#ifndef KERF_CHARACTER_H
#define KERF_CHARACTER_H

#include "kerf/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_CHARACTER_MASS 80.0 /* kg */
#define KERF_CHARACTER_SKIN 0.01 /* metres that it keeps from the ground and from walls */
#define KERF_MIN_CHARACTER_RADIUS 0.02
#define KERF_MAX_CHARACTER_HEIGHT 100.0
#define KERF_MAX_CHARACTER_SLOPE 1.5        /* radians */
#define KERF_MAX_CHARACTER_ACCELERATION 1e9 /* m/s² */
#define KERF_MAX_CHARACTER_FORCE 1e12       /* N */

typedef struct kerf_character_def {
    double step_height;      /* metres: the highest step that it walks up or down. Default: 0.35 */
    double max_slope;        /* radians: it slides down anything steeper. Default: 0.8, just under 46° */
    double jump_speed;       /* m/s. Default: 5 */
    double acceleration;     /* m/s² towards the velocity wanted, on the ground. Default: 50 */
    double air_acceleration; /* the same off it. Default: 10 */
    double push_force;       /* N: the most with which it pushes what is in its way. Default: 500 */
} kerf_character_def;

kerf_character_def kerf_character_def_default(void);

/* What a character is asked to do. A zeroed one stands still. */
typedef struct kerf_move {
    kerf_vec3 velocity; /* m/s over the ground, in the world's axes; y is ignored */
    kerf_vec3 facing;   /* where its own -z should point; y is ignored, and zero leaves it as it is */
    bool jump;          /* in the next tick alone, if it is on the ground by then */
    uint32_t sequence;  /* the caller's own number, which the state echoes */
} kerf_move;

/* All that a character carries from one tick to the next. */
typedef struct kerf_character_state {
    kerf_vec3 position; /* of the capsule's centre */
    kerf_quat rotation;
    kerf_vec3 velocity;        /* m/s that it tries to keep, the ground's included; its body shows what came of that */
    kerf_vec3 ground_velocity; /* of the ground under it, or of the ground that it last left */
    kerf_vec3 ground_normal;   /* of what it stands on or slides down; otherwise zero */
    kerf_id ground;            /* that body, or 0 */
    bool grounded;             /* it stands, and so can jump */
    uint32_t sequence;         /* of the last move that a step has applied */
} kerf_character_state;

/* The move holds until the next. A jump that no step has seen yet is kept. Fails with KERF_NOT_FOUND, or with
 * KERF_INVALID if the body is no character. */
kerf_status kerf_character_move(kerf_world *world, kerf_id id, const kerf_move *move, kerf_error *error);
/* False if there is no such character. */
bool kerf_character_get(const kerf_world *world, kerf_id id, kerf_character_state *state);

/* ---- Prediction: the controller itself, which needs no world ---- */

/* A body near a character, at the start of the tick. */
typedef struct kerf_obstacle {
    kerf_id id;
    const kerf_shape *shape;
    kerf_vec3 position;
    kerf_quat rotation; /* of unit length */
    kerf_vec3 center;   /* of mass, in the world */
    kerf_vec3 velocity, angular_velocity;
    double mass; /* kg, if it is dynamic; otherwise 0 */
} kerf_obstacle;

typedef struct kerf_character_setting {
    kerf_character_def character;
    double radius, height, mass; /* of its capsule */
    double gravity;              /* m/s² along y */
    uint32_t tick_rate;
    const kerf_obstacle *obstacles; /* what it collides with, by rising id; those out of its reach change nothing */
    size_t obstacle_count;
    double time_scale; /* the world's; 0 means 1 */
} kerf_character_setting;

/* Advances a state by one tick, with the same bits as a world's step gives. */
kerf_status kerf_character_advance(const kerf_character_setting *setting, const kerf_move *move,
                                   kerf_character_state *state, kerf_error *error);

#ifdef __cplusplus
}
#endif

#endif
