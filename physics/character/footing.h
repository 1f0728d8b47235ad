/* What a capsule can stand on, and how it walks over that. Time stands still throughout. */
#ifndef KERF_CHARACTER_FOOTING_H
#define KERF_CHARACTER_FOOTING_H

#include "character/slide.h"

/* A capsule, and the ground under it if it has any: otherwise the bump has no neighbour. */
typedef struct kerf_stance {
    kerf_vec3 position;
    kerf_bump ground;
} kerf_stance;

/* Lowers the capsule by up to `drop`, onto ground. If there is none, it stays where it is. */
kerf_stance kerf_find_footing(const kerf_space *space, kerf_vec3 position, double drop);

/* Walks a level path, up and down steps and slopes. Leaves in `slide` what was in the way. */
kerf_stance kerf_take_stride(const kerf_space *space, const kerf_stance *from, kerf_vec3 path, kerf_slide *slide);

/* How far below it a capsule that has walked so far still keeps to the ground. */
static inline double kerf_stick_depth(const kerf_space *space, double stride) {
    return space->step_height + stride * space->steepness + KERF_CHARACTER_SKIN;
}

#endif
