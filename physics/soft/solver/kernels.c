/* Compiled once for each instruction set, with KERF_KERNELS and KERF_KERNELS_SIMD naming it. */
#include "soft/solver/kernels.h"

#include "soft/solver/link_lanes.h"
#include "soft/solver/particle_lanes.h"
#include "soft/solver/tetrahedron_lanes.h"

const kerf_soft_kernels KERF_KERNELS = {.simd = KERF_KERNELS_SIMD,
                                        .damp = damp,
                                        .feel_air = feel_air,
                                        .advance = advance,
                                        .settle = settle,
                                        .start_tethers = start_tethers,
                                        .solve_tethers = solve_tethers,
                                        .start_gas = start_gas,
                                        .inflate = inflate,
                                        .sum_motion = sum_motion,
                                        .sum_twist = sum_twist,
                                        .untwist = untwist,
                                        .sum_gas = sum_gas,
                                        .find_extremes = find_extremes,
                                        .start_links = start_links,
                                        .solve_links = solve_links,
                                        .finish_links = finish_links,
                                        .start_hinges = start_hinges,
                                        .solve_hinges = solve_hinges,
                                        .start_tetrahedra = start_tetrahedra,
                                        .solve_tetrahedra = solve_tetrahedra,
                                        .finish_tetrahedra = finish_tetrahedra,
                                        .gather_gas = gather_gas,
                                        .solve_ground = solve_ground};
