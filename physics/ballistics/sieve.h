/* A wide tree of boxes that is built for one tick, to rule out most of a swarm's paths a whole node at a time. It may
 * let through more than it must, so no result depends on its form. */
#ifndef KERF_BALLISTICS_SIEVE_H
#define KERF_BALLISTICS_SIEVE_H

#include "base/arena.h"
#include "math/bounds.h"

enum { KERF_SIEVE_WIDTH = 16 };

#define KERF_SIEVE_LEAF 0x80000000U

typedef struct kerf_sieve_node {
    float sides[3][2][KERF_SIEVE_WIDTH]; /* by axis, then low and high. An unused child's are inside out */
    uint32_t children[KERF_SIEVE_WIDTH]; /* a node, or KERF_SIEVE_LEAF and an item */
} kerf_sieve_node;

typedef struct kerf_sieve {
    kerf_vec3 origin;       /* of the nodes' boxes */
    kerf_sieve_node *nodes; /* the root is the first */
} kerf_sieve;

typedef struct kerf_sieve_item {
    kerf_bounds bounds;
    uint32_t item;
} kerf_sieve_item;

/* It lives in the arena. */
kerf_sieve kerf_sieve_build(const kerf_sieve_item *items, size_t count, kerf_arena *arena);

#endif
