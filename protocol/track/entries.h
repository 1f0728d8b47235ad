/* What a track's blocks and records are made of: MessagePack maps, each after its length. See docs/track.md. */
#ifndef KERF_TRACK_ENTRIES_H
#define KERF_TRACK_ENTRIES_H

#include "base/error.h"
#include "wire/writer.h"

#define KERF_TRACK_VERSION 1
/* A shape or a material is known by its record's id times this, plus its place in that. */
#define KERF_ENTRIES_IN_A_RECORD (UINT64_C(1) << 24)
/* The most shapes that one may be coded from, each from the next: so a seek costs no more after many cuts. */
#define KERF_MAX_SHAPE_ANCESTORS 8
/* Samples that lie further apart have a gap between them, in which nothing moves. */
#define KERF_MAX_SAMPLE_TICKS 64

/* Starts an entry on the end of `out`, with its map open. */
kerf_writer kerf_track_entry_open(kerf_bytes *out);
void kerf_track_entry_close(kerf_writer *writer);

/* Decodes the next entry. Fails with KERF_CORRUPT, or with KERF_TOO_LARGE if it needs more than `max_bytes`. */
kerf_status kerf_track_entry_read(kerf_reader *in, size_t max_bytes, kerf_arena *arena, kerf_value *entry,
                                  kerf_error *error);

static inline kerf_status kerf_track_damaged(const char *cause, kerf_error *error) {
    return kerf_fail(error, KERF_CORRUPT, "track", "is damaged: %s", cause);
}

#endif
