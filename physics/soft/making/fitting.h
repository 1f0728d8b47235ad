/* Draws the stepped surface of a lattice's tetrahedra onto the true one. */
#ifndef KERF_SOFT_MAKING_FITTING_H
#define KERF_SOFT_MAKING_FITTING_H

#include "soft/making/survey.h"
#include "soft/topology/simplices.h"

typedef struct kerf_fit {
    const kerf_lattice *lattice;
    const kerf_survey *survey;
    double volume;          /* to hold */
    const uint32_t *nodes;  /* of the lattice, for each point */
    const kerf_vec3 *homes; /* where those are */
    kerf_vec3 *points;      /* they start at home */
    double swell;           /* metres that curved faces are moved out, to make up for their chords */
    bool warm;              /* the points have been fitted before */
    /* How far each point is from the true surface, in cells², or -1 if it is not on the outside; and the root of the
     * mean of that and of the samples' distances. */
    double *misfits, misfit;
} kerf_fit;

/* Moves the points until the surface follows the samples and holds the volume, as far as each tetrahedron can stay in
 * good shape. Call it again after taking tetrahedra away. */
void kerf_fit_tetrahedra(kerf_fit *fit, const kerf_simplices *tetrahedra, kerf_arena *arena);

#endif
