/* Where a track's blocks and records come from. */
#ifndef KERF_TRACK_SOURCE_H
#define KERF_TRACK_SOURCE_H

#include "recording/track_store.h"

/* For each of: the decoder's state, a sample, the descriptions, and the shapes. */
#define KERF_MAX_TRACK_BYTES ((size_t)UINT32_MAX)

/* The functions are as those of track_store.h. */
typedef struct kerf_track_source {
    void *context;
    kerf_status (*seek)(void *context, uint64_t tick, kerf_track_block *block, kerf_bytes *payload, kerf_error *error);
    kerf_status (*next)(void *context, kerf_track_block *block, kerf_bytes *payload, kerf_error *error);
    kerf_status (*record)(void *context, uint64_t id, kerf_bytes *payload, kerf_error *error);
    uint64_t first_tick, last_tick;
    size_t max_bytes;
} kerf_track_source;

/* The recording must outlive it. Fails with KERF_NOT_FOUND if it has no track. */
kerf_status kerf_track_source_of(kerf_recording *recording, kerf_track_source *source, kerf_error *error);

#endif
