/* Looks at a solid along rays through a lattice: how full each tetrahedron is, and where the surface lies. Shells that
 * touch or overlap count as their union. */
#ifndef KERF_SOFT_MAKING_SURVEY_H
#define KERF_SOFT_MAKING_SURVEY_H

#include "base/array.h"
#include "soft/making/lattice.h"

/* Where a ray passes through the surface. */
typedef struct kerf_sample {
    kerf_vec3 point, normal;
    kerf_vec3 place; /* in cells */
    bool on_wall;    /* its face lies in a wall of the lattice */
} kerf_sample;

typedef struct kerf_survey {
    float *fullness; /* of each tetrahedron, from 0 to about 1 */
    KERF_ARRAY(kerf_sample) samples;
    double volume;
    bool exact; /* the solid is made of whole cells */
} kerf_survey;

/* Free the samples; the rest lives in `arena`. */
kerf_survey kerf_survey_solid(const kerf_mesh *mesh, const kerf_lattice *lattice, kerf_arena *arena);

#endif
