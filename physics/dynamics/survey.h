/* The first half of planning a step: lists the contacts and joints of the awake bodies, and notes at each body what
 * they mean for its island. Bodies are named by their awake indices. */
#ifndef KERF_DYNAMICS_SURVEY_H
#define KERF_DYNAMICS_SURVEY_H

#include "dynamics/islands.h"

#define KERF_TOLERATED_SAG 0.003 /* metres by which a contact may give under its load */

enum {
    /* A contact's sort key: its batch, whether it has a fixed body, its stage, and its points, fewest last. */
    KERF_KEY_STAGE_SHIFT = 2,
    KERF_KEY_FIXED_SHIFT = 31,
    KERF_KEY_BATCH_SHIFT = 32,
    /* A joint's: its batch, its stage, and if it is plain, whether it has controls, whether a fixed end, and its rows.
     */
    KERF_JOINT_KEY_ROWS = 7,
    KERF_JOINT_KEY_FIXED = 8,
    KERF_JOINT_KEY_CONTROLLED = 16,
    KERF_JOINT_KEY_STAGE_SHIFT = 5,
    KERF_JOINT_KEY_BATCH_SHIFT = 40
};

typedef struct kerf_survey {
    kerf_contact_entry *contacts;
    kerf_keyed *order; /* with no batches yet */
    size_t count;
    kerf_keyed *joints; /* with a dynamic one of its bodies where the batch will be */
    size_t joint_count;
    struct kerf_joint_seed *seeds; /* of the plain ones, by their indices */
    struct kerf_control_seed *control_seeds;
    uint32_t *parents; /* the bodies' sets */
    float *loads;
    bool *watched; /* it is in a fast pair */
} kerf_survey;

/* `islands` has a zeroed one for each awake body. The order of the lists is left to chance. */
kerf_survey kerf_survey_awake(kerf_dynamics *dynamics, kerf_island *islands);

#endif
