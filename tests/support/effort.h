/* Spares the sanitizers, which are 5 to 15 times slower, the work that would show them nothing new. */
#ifndef KERF_TESTS_EFFORT_H
#define KERF_TESTS_EFFORT_H

#include "support/check.h"

#ifdef KERF_SANITIZED
#define ROUNDS_PER_SAMPLE 4
#else
#define ROUNDS_PER_SAMPLE 1
#endif

/* How many of a property's seeded rounds to run: all, or under a sanitizer the first quarter.
 * It is not for rounds of damaged or extreme input, where a sanitizer has the most to find. */
#define SAMPLED(rounds) (((rounds) + ROUNDS_PER_SAMPLE - 1) / ROUNDS_PER_SAMPLE)

/* Opens a slow test whose work is all on one thread. */
static inline void skip_if_seeking_races(void) {
#ifdef KERF_SEEKS_RACES
    skip();
#endif
}

#endif
