/* Moves rows and blocks into lanes and back. Part of kernels.c. */
#ifndef KERF_SOFT_SOLVER_ROW_LANES_H
#define KERF_SOFT_SOLVER_ROW_LANES_H

#include "math/lanes.h"
#include "soft/solver/kernels.h"

#include <stdatomic.h>
#include <string.h>

/* A length is never divided by less. */
#define TINY 1e-18F

/* Runs through the slices of some blocks, each as wide as the lanes. */
#define EACH_SLICE(type, block, at, blocks, first, end)                                                                \
    for (type *block = (type *)(blocks) + (first); block < (type *)(blocks) + (end); block++)                          \
        for (size_t at = 0; at < KERF_BLOCK; at += LANE_COUNT)

LANES_INLINE lanes load(const float *values) {
    lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

LANES_INLINE void store(float *values, lanes stored) { memcpy(values, &stored, sizeof stored); }

#define LOAD3(vector, at) ((lanes3){load((vector)[0] + (at)), load((vector)[1] + (at)), load((vector)[2] + (at))})

LANES_INLINE void store3(float (*vector)[KERF_BLOCK], size_t at, lanes3 stored) {
    store(vector[0] + at, stored.x);
    store(vector[1] + at, stored.y);
    store(vector[2] + at, stored.z);
}

LANES_INLINE lanes3 spread(vec3f vector) { return lanes3_splat(vector.x, vector.y, vector.z); }
LANES_INLINE lanes length_of(lanes3 vector) { return lanes_sqrt(lanes3_dot(vector, vector)); }
LANES_INLINE lanes at_least(lanes value, float least) { return lanes_max(value, lanes_splat(least)); }
LANES_INLINE lanes at_most(lanes value, float most) { return lanes_min(value, lanes_splat(most)); }
LANES_INLINE lanes_mask is_positive(lanes value) { return lanes_less(lanes_splat(0), value); }
LANES_INLINE lanes only_if(lanes_mask mask, lanes value) { return lanes_select(mask, value, lanes_splat(0)); }

LANES_INLINE lanes4 gather(kerf_row *rows, const uint32_t *offsets) { return lanes_gather_at((float *)rows, offsets); }

/* The fence has the offsets read again, which is quicker than to have kept them all. */
LANES_INLINE void scatter(kerf_row *rows, const uint32_t *offsets, lanes4 values) {
    atomic_signal_fence(memory_order_seq_cst);
    lanes_scatter_at((float *)rows, offsets, values);
}

static const uint32_t in_a_run[KERF_BLOCK] = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};

LANES_INLINE lanes4 load_run(kerf_row *rows) { return lanes_gather_at((float *)rows, in_a_run); }
LANES_INLINE void store_run(kerf_row *rows, lanes4 values) { lanes_scatter_at((float *)rows, in_a_run, values); }

/* A particle, moved by an impulse times a small step. */
LANES_INLINE lanes4 pushed(lanes4 particle, lanes3 direction, lanes amount) {
    return (lanes4){lanes3_add_scaled(particle.v, direction, amount * particle.w), particle.w};
}

/* What is left of a stiffness, times a step squared, in a spring that turns through this squared angle in a step. A
 * constraint finds its particles half way through what their others do to them, so half of the implicit term gives the
 * true stiffness at rest. It never overshoots. */
LANES_INLINE lanes implicit_share(lanes squared_angle) {
    return 1 / lanes_max(1 + 0.5F * squared_angle, squared_angle);
}

#endif
