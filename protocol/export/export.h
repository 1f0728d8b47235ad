/* A run of ticks as an animated glTF 2.0 file, for other tools to open. */
#ifndef KERF_EXPORT_EXPORT_H
#define KERF_EXPORT_EXPORT_H

#include "track/picture.h"

/* Past this much animation, keys are thinned out. */
#define KERF_EXPORT_KEY_BYTES ((size_t)128 << 20)
/* Past this much in all, no further tick is taken. */
#define KERF_MAX_EXPORT_BYTES ((size_t)1 << 30)
/* Later ones are left out. */
#define KERF_MAX_EXPORTED_PROJECTILES 4096

typedef struct kerf_export kerf_export;

typedef struct kerf_export_limits {
    size_t key_bytes, bytes;
} kerf_export_limits;

typedef struct kerf_export_outcome {
    uint64_t last_tick; /* that it holds */
    bool full;          /* whether later ones were left out */
    double coarseness;  /* 1, or how many times further than usual its keys may stray, once they have been thinned */
} kerf_export_outcome;

/* Whether a file can be expected to be written there: ask before a long run. */
kerf_status kerf_export_check(const char *path, kerf_error *error);

kerf_export *kerf_export_create(kerf_export_limits limits);
/* Each adds one tick. Where it doesn't follow on from the same world or picture, all is introduced anew. */
void kerf_export_add_world(kerf_export *film, const kerf_world *world);
void kerf_export_add_picture(kerf_export *film, kerf_picture *picture);
/* Call it once. A failure leaves whatever was at `path` as it was. */
kerf_status kerf_export_save(kerf_export *film, const char *path, kerf_export_outcome *outcome, kerf_error *error);
/* NULL is allowed. */
void kerf_export_destroy(kerf_export *film);

#endif
