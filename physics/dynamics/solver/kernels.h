/* The solver's inner loops. One source is compiled for each instruction set, and all give the same bits. */
#ifndef KERF_DYNAMICS_SOLVER_KERNELS_H
#define KERF_DYNAMICS_SOLVER_KERNELS_H

#include "base/pool.h"
#include "kerf/world.h"

struct kerf_joint_stage;

/* One pass, over a stage's blocks. */
typedef struct kerf_pass_kernels {
    kerf_task *joints, *contacts;
} kerf_pass_kernels;

typedef struct kerf_kernels {
    kerf_simd simd;
    size_t width;      /* contacts or joints in a block */
    size_t block_size; /* bytes */
    size_t (*joint_block_size)(const struct kerf_joint_stage *stage);

    /* Over a batch's groups of KERF_BODY_GROUP bodies. */
    kerf_task *integrate_velocities, *find_off_course, *integrate_positions;

    kerf_pass_kernels start;  /* fills the blocks in, and applies the last tick's forces */
    kerf_pass_kernels solve;  /* softly, pushing errors back */
    kerf_pass_kernels relax;  /* rigidly, with friction, taking the push's speed back out */
    kerf_pass_kernels finish; /* relaxes, and writes forces and gaps back */
} kerf_kernels;

/* The widest for KERF_SIMD_AUTO. NULL for a path that is not available. */
const kerf_kernels *kerf_kernels_for(kerf_simd simd);

extern const kerf_kernels kerf_kernels_scalar, kerf_kernels_sse2, kerf_kernels_avx2, kerf_kernels_avx512,
    kerf_kernels_neon;

#endif
