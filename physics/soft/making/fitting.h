/* Draws the stepped surface of a lattice's tetrahedra onto the true one. */
#ifndef KERF_SOFT_MAKING_FITTING_H
#define KERF_SOFT_MAKING_FITTING_H

#include "soft/making/survey.h"
#include "soft/topology/simplices.h"

/* Moves `points`, which start at the lattice's `nodes`, until the surface follows the samples and holds `volume`, as
 * far as each tetrahedron can stay in good shape. Returns how far the samples then lie from it, in cells, as the root
 * of the mean square. */
double kerf_fit_tetrahedra(const kerf_simplices *tetrahedra, const uint32_t *nodes, const kerf_lattice *lattice,
                           const kerf_survey *survey, double volume, kerf_vec3 *points, kerf_arena *arena);

#endif
