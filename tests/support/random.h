/* Seeded random values for tests and benchmarks, the same on every platform. */
#ifndef KERF_TESTS_RANDOM_H
#define KERF_TESTS_RANDOM_H

#include "base/hash.h"

typedef struct random_stream {
    uint64_t seed, drawn;
} random_stream;

static inline uint64_t random_bits(random_stream *random) {
    return kerf_hash_u64(kerf_hash_u64(0, random->seed), random->drawn++);
}

static inline uint32_t random_below(random_stream *random, size_t limit) {
    return (uint32_t)(random_bits(random) % limit);
}

static inline double random_between(random_stream *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}

static inline kerf_vec3 random_vector(random_stream *random, double low, double high) {
    double x = random_between(random, low, high);
    double y = random_between(random, low, high);
    return vec3(x, y, random_between(random, low, high));
}

static inline kerf_vec3 random_direction(random_stream *random) {
    for (;;) {
        kerf_vec3 v = random_vector(random, -1, 1);
        if (vec3_length(v) > 0.1 && vec3_length(v) <= 1) return vec3_normalize(v);
    }
}

static inline kerf_quat random_rotation(random_stream *random) {
    kerf_vec3 axis = random_direction(random);
    return quat_normalize((kerf_quat){axis.x, axis.y, axis.z, random_between(random, -1.5, 1.5)});
}

#endif
