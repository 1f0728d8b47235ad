/* Picks the tetrahedra of a lattice that stand for a solid. */
#ifndef KERF_SOFT_MAKING_WHITTLE_H
#define KERF_SOFT_MAKING_WHITTLE_H

#include "soft/making/lattice.h"
#include "soft/topology/simplices.h"

/* Starts from all that the solid touches, and whittles away what is mostly empty where that opens no hole and parts
 * nothing: so thin parts stay, and stay joined. The result's vertices are the lattice's nodes, and its surface is a
 * manifold. */
kerf_simplices kerf_whittle(const kerf_lattice *lattice, const float *fullness, kerf_arena *arena);

#endif
