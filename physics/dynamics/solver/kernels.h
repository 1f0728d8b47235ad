/* The solver's inner loops. One source is compiled for each instruction set, and all give the same bits. */
#ifndef KERF_DYNAMICS_SOLVER_KERNELS_H
#define KERF_DYNAMICS_SOLVER_KERNELS_H

#include "base/pool.h"
#include "kerf/world.h"

typedef struct kerf_kernels {
    kerf_simd simd;
    size_t width;      /* contacts in a block */
    size_t block_size; /* bytes */

    /* Over a batch's groups of KERF_BODY_GROUP bodies. */
    kerf_task *integrate_velocities, *integrate_positions;

    /* Over a stage's blocks. */
    kerf_task *start_contacts;  /* fills them in, and applies the last tick's forces */
    kerf_task *solve_contacts;  /* softly, pushing overlaps apart */
    kerf_task *relax_contacts;  /* rigidly, with friction, taking the push's speed back out */
    kerf_task *finish_contacts; /* relaxes, and writes forces and gaps back to the manifolds */
} kerf_kernels;

/* The widest for KERF_SIMD_AUTO. NULL for a path that is not available. */
const kerf_kernels *kerf_kernels_for(kerf_simd simd);

extern const kerf_kernels kerf_kernels_scalar, kerf_kernels_sse2, kerf_kernels_avx2, kerf_kernels_avx512,
    kerf_kernels_neon;

#endif
