/* Picks the tetrahedra of a lattice that stand for a solid. */
#ifndef KERF_SOFT_MAKING_WHITTLE_H
#define KERF_SOFT_MAKING_WHITTLE_H

#include "soft/making/lattice.h"
#include "soft/topology/simplices.h"

typedef struct kerf_block {
    const kerf_lattice *lattice;
    float *fullness;
    uint32_t count;
    bool *kept;
    bool *sturdy; /* for each node: a tetrahedron that was mostly full at the start has it */
} kerf_block;

/* Starts with all that the solid touches. */
kerf_block kerf_block_start(const kerf_lattice *lattice, float *fullness, kerf_arena *arena);

/* Whittles away what is mostly empty where that opens no hole and parts
 * nothing: so thin parts stay, and stay joined. The result's vertices are the lattice's nodes, and its surface is a
 * manifold. Lower some fullness and call it again to take off more. */
kerf_simplices kerf_whittle(kerf_block *block, kerf_arena *arena);

#endif
