/* What the benchmark of projectiles needs from Jolt, beside a world that bench_jolt has made. */
#ifndef KERF_BENCH_RAYS_H
#define KERF_BENCH_RAYS_H

#include "engine.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_segment {
    float from[3], along[3];
} bench_segment;

/* Puts each body where Kerf has it, and builds the broad phase anew. */
void bench_jolt_follow(void *world, const kerf_world *leader);
/* Finds each segment's nearest hit, and returns how many have one. Any thread may call it. */
size_t bench_jolt_cast(const void *world, const bench_segment *segments, size_t count);

#ifdef __cplusplus
}
#endif

#endif
