/* Compiled once for each instruction set, with KERF_KERNELS and KERF_KERNELS_SIMD naming it. */
#include "dynamics/solver/kernels.h"

#include "dynamics/solver/body_lanes.h"
#include "dynamics/solver/contact_lanes.h"
#include "dynamics/solver/joint_lanes.h"

const kerf_kernels KERF_KERNELS = {.simd = KERF_KERNELS_SIMD,
                                   .width = LANE_COUNT,
                                   .block_size = sizeof(contact_block),
                                   .joint_block_size = joint_block_size,
                                   .integrate_velocities = integrate_velocities,
                                   .find_off_course = find_off_course,
                                   .integrate_positions = integrate_positions,
                                   .start = {start_joints, start_contacts},
                                   .solve = {solve_joints, solve_contacts},
                                   .relax = {relax_joints, relax_contacts},
                                   .finish = {finish_joints, finish_contacts}};
