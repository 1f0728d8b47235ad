/* Moves the capsule, and turns it aside along whatever it meets. */
#ifndef KERF_CHARACTER_SLIDE_H
#define KERF_CHARACTER_SLIDE_H

#include "character/space.h"

#define KERF_MAX_BUMPS 10 /* in one slide; after them, the capsule stops where it is */

typedef struct kerf_slide {
    kerf_vec3 position, velocity; /* at its end */
    kerf_bump bumps[KERF_MAX_BUMPS];
    size_t bump_count;
} kerf_slide;

/* Ground lifts the capsule without slowing it, and what is too steep to stand on lifts it not at all. */
void kerf_slide_along(const kerf_space *space, kerf_vec3 from, kerf_vec3 velocity, double duration, kerf_slide *slide);

/* The velocity nearest to the one wanted that leads into none of the bumps. */
kerf_vec3 kerf_deflect(kerf_vec3 wanted, const kerf_bump *bumps, size_t count);

#endif
