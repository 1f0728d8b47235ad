/* Flies a run of one weapon's projectiles in lanes, and picks out the few that need a closer look. One source is
 * compiled for each instruction set, and all give the same bits. */
#ifndef KERF_BALLISTICS_SWARM_H
#define KERF_BALLISTICS_SWARM_H

#include "ballistics/airflow.h"
#include "ballistics/sieve.h"

enum { KERF_BLOCK_SIZE = 8, KERF_SWARM_BLOCKS = 16, KERF_SWARM_SIZE = KERF_BLOCK_SIZE * KERF_SWARM_BLOCKS };
enum { KERF_MAX_SUSPECTS = 7 };

/* Seconds. A life with less left is over, so that rounding never adds a tick to it. */
#define KERF_INSTANT 1e-9

/* Unused lanes fly along, and nothing comes of it. */
typedef struct kerf_block {
    double position[3][KERF_BLOCK_SIZE], velocity[3][KERF_BLOCK_SIZE];
    double left[KERF_BLOCK_SIZE]; /* seconds until its fuse or its lifetime ends */
    kerf_id id[KERF_BLOCK_SIZE];
} kerf_block;

/* The items that a path may meet. More than KERF_MAX_SUSPECTS stands for any at all. */
typedef struct kerf_suspects {
    uint32_t count;
    uint32_t items[KERF_MAX_SUSPECTS];
} kerf_suspects;

typedef struct kerf_swarm {
    const kerf_airflow *air;
    const kerf_sieve *sieve;
    double span, radius;
    kerf_block *blocks; /* are advanced as if nothing were in the way */
    size_t count;       /* at most KERF_SWARM_SIZE */

    kerf_block before[KERF_SWARM_BLOCKS];
    /* Those that must fly again, one by one, from where they were before. */
    size_t doubt_count;
    uint32_t doubts[KERF_SWARM_SIZE];
    kerf_suspects suspects[KERF_SWARM_SIZE]; /* for each projectile */
} kerf_swarm;

typedef void kerf_swarm_kernel(kerf_swarm *swarm);

kerf_swarm_kernel kerf_swarm_scalar, kerf_swarm_sse2, kerf_swarm_avx2, kerf_swarm_avx512, kerf_swarm_neon;

#endif
