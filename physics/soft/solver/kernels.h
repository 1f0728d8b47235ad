/* The soft solver's inner loops. One source is compiled for each instruction set, and all give the same bits. */
#ifndef KERF_SOFT_SOLVER_KERNELS_H
#define KERF_SOFT_SOLVER_KERNELS_H

#include "soft/solver/model.h"

/* A body, and what the kernels need to know of the tick, the round and the small step that it is in. */
typedef struct kerf_soft_pass {
    kerf_soft_model *model;
    float step;                    /* seconds */
    float firmness;                /* the square of the step over the longest that the body would take; at most 1 */
    float lasting;                 /* the same, for a steady load */
    float hinge_period;            /* steps from one bending to the next */
    float tether_pull;             /* metres in a step, at most */
    vec3f fall, wind;              /* in metres a step */
    float air;                     /* half its density */
    float round_steps, steps_done; /* in this round, with the present one */
    bool settled;                  /* the paces already hold what the last step's constraints did */

    /* A rigid motion, in a step; and the share of all other motion that damping takes. */
    vec3f center, drift, twirl;
    float damping;
    float to_velocity; /* from a pace, at the end of the tick */
    float pressure_share;
    float inflation; /* what the gas multiplies its gradients by */
} kerf_soft_pass;

/* Does the blocks, groups of particles, or chunks of groups from `first` up to `end`. */
typedef void kerf_soft_kernel(const kerf_soft_pass *pass, size_t first, size_t end);

typedef struct kerf_soft_kernels {
    kerf_simd simd;
    /* Over groups. */
    kerf_soft_kernel *damp, *untwist, *feel_air, *advance;
    kerf_soft_kernel *settle; /* brings the paces and the places up to date */
    kerf_soft_kernel *start_tethers, *solve_tethers;
    kerf_soft_kernel *start_gas, *inflate;
    /* Over chunks. */
    kerf_soft_kernel *sum_motion, *sum_twist, *sum_gas, *find_extremes;
    /* Over blocks. */
    kerf_soft_kernel *start_links, *solve_links, *finish_links;
    kerf_soft_kernel *start_hinges, *solve_hinges;
    kerf_soft_kernel *start_tetrahedra, *solve_tetrahedra, *finish_tetrahedra;
    kerf_soft_kernel *gather_gas;
    void (*solve_ground)(const kerf_soft_pass *pass, const kerf_ground_block *blocks, size_t count);
} kerf_soft_kernels;

extern const kerf_soft_kernels kerf_soft_kernels_scalar, kerf_soft_kernels_sse2, kerf_soft_kernels_avx2,
    kerf_soft_kernels_avx512, kerf_soft_kernels_neon;

#endif
