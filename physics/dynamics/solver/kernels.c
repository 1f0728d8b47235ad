/* Compiled once for each instruction set, with KERF_KERNELS and KERF_KERNELS_SIMD naming it. */
#include "dynamics/solver/kernels.h"

#include "dynamics/solver/body_lanes.h"
#include "dynamics/solver/contact_lanes.h"

const kerf_kernels KERF_KERNELS = {.simd = KERF_KERNELS_SIMD,
                                   .width = LANE_COUNT,
                                   .block_size = sizeof(contact_block),
                                   .integrate_velocities = integrate_velocities,
                                   .integrate_positions = integrate_positions,
                                   .start_contacts = start_contacts,
                                   .solve_contacts = solve_contacts,
                                   .relax_contacts = relax_contacts,
                                   .finish_contacts = finish_contacts};
