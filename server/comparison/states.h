/* Finds the first entity and field in which two states differ. */
#ifndef KERF_COMPARISON_STATES_H
#define KERF_COMPARISON_STATES_H

#include "wire/writer.h"

/* Two tracks may each be off by 1 mm and 0.1°. */
#define KERF_TRACK_DISTANCE 0.002
#define KERF_TRACK_ANGLE 0.0035

typedef enum kerf_strictness {
    KERF_COMPARE_EXACTLY,
    KERF_COMPARE_TRACKS,      /* only what a track knows well, and as well as it does */
    KERF_COMPARE_DESCRIPTIONS /* only what there is, and not where */
} kerf_strictness;

/* A zeroed one is none. It points into the states, and into an arena. */
typedef struct kerf_difference {
    const char *field;  /* a path such as "positions[3]"; "exists" for an entity that only one has; or NULL */
    const char *entity; /* "body" and so on; NULL for a field of the world's own */
    uint64_t id;
    const char *name; /* or NULL */
    kerf_value values[2];
    size_t entity_count; /* of all that differ */
} kerf_difference;

/* One that only one state has goes first, since it is likely the cause of the rest. Hashes are not compared. */
kerf_difference kerf_compare_states(const kerf_value states[2], kerf_strictness strictness, kerf_arena *arena);

#endif
