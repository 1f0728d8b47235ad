/* A world's characters. Each is a kinematic body that the controller moves.
 *
 * To the solver, a kinematic body has no end of strength. So in the substeps a character only rides or flies, and what
 * it walks is added afterwards: all that it does to other bodies of its own will is a shove of limited force. */
#ifndef KERF_CHARACTER_CHARACTERS_H
#define KERF_CHARACTER_CHARACTERS_H

#include "character/controller.h"
#include "world/world.h"

typedef struct kerf_character {
    kerf_id id;
    uint32_t slot;
    kerf_character_def def;
    double radius, height; /* of its capsule, which wounds to its shape leave as it is */
    kerf_move move;
    kerf_character_state state;
    vec3f shown; /* the velocity that its body was left with: if that has changed, the caller has set it */

    /* On dynamic ground, its mass is a load that falls and is caught in each substep. The controller never reads it. */
    bool weighing;
    double sinking; /* m/s */

    /* For one step. */
    bool planned, calm;
    kerf_vec3 start;
} kerf_character;

struct kerf_characters {
    KERF_ARRAY(kerf_character) all; /* by rising id */

    /* For one character's turn. */
    kerf_indices near;
    kerf_indices runaways; /* the indices of those before it that have left their boxes */
    kerf_arena scratch;
};

extern const kerf_extension kerf_character_extension;

/* NULL if that body is no character. */
kerf_character *kerf_character_find(const kerf_world *world, kerf_id id);
/* Its state, with whatever has been set on its body since the last step. */
kerf_character_state kerf_character_now(const kerf_world *world, const kerf_character *character);

/* ---- stepping.c ---- */

/* Once the pairs are found, and before their contacts are. */
void kerf_plan_characters(kerf_world *world);
/* At the end of the step. */
void kerf_finish_characters(kerf_world *world);

#endif
