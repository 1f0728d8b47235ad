/* The plan of one step: which awake bodies form islands, and how the islands are packed into batches.
 * Islands share nothing, so the packing changes no result. */
#ifndef KERF_DYNAMICS_ISLANDS_H
#define KERF_DYNAMICS_ISLANDS_H

#include "dynamics/solver/batch.h"

typedef struct kerf_island {
    uint32_t body_count, contact_count, joint_count;
    size_t guest_work;
    int64_t sweep_allowance; /* what is left of this substep's budget for swept hits */
    uint32_t batch;
    float burden;
    uint8_t multiple;
    bool grounded; /* it touches a body that isn't dynamic */
    bool driven;   /* it touches a kinematic body that moves, or has a motor that runs */
} kerf_island;

/* Where an awake body is in this step. */
typedef struct kerf_seat {
    uint32_t island;
    uint32_t member; /* in its island's batch; KERF_NONE for a kinematic body */
} kerf_seat;

/* What the substeps made of a dynamic body. */
typedef struct kerf_outcome {
    vec3f velocity, spin, shift;
    float turn[4];
} kerf_outcome;

struct kerf_plan {
    kerf_dynamics *dynamics;
    kerf_outcome *outcomes;        /* by awake index */
    kerf_seat *seats;              /* by awake index */
    kerf_island *islands;          /* each at the awake index of its first body */
    struct kerf_joint_seed *seeds; /* of the plain joints, by their indices */
    struct kerf_control_seed *control_seeds;
    kerf_batch *batches;
    size_t batch_count;
};

#endif
