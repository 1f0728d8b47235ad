/* A stream of blocks that follows a changing set of entities, to within 1 mm and 0.1°. Its encoder and each decoder
 * hold the same state. A delta moves that on; a keyframe restates it, for a decoder that starts from an empty stream.
 */
#ifndef KERF_PACKED_STREAM_H
#define KERF_PACKED_STREAM_H

#include "packed/slab.h"
#include "packed/track.h"

typedef KERF_ARRAY(kerf_packed_track *) kerf_packed_tracks;

/* A zeroed one is empty. */
typedef struct kerf_stream {
    kerf_packed_tracks tracks; /* by rising id */
    size_t size;               /* their bytes in memory */
    kerf_slab slab; /* an encoder's tracks. A decoder's are on the heap, so that `size` bounds what it holds */
    kerf_packed_tracks entering, stopping;
    KERF_ARRAY(const kerf_entity *) goals; /* for each track that stays: where it moves, or NULL */
    KERF_ARRAY(size_t) leaving;
} kerf_stream;

/* What blocks have said. Zero it, and set `arena`, which gets what the entities point to. */
typedef struct kerf_changes {
    kerf_arena *arena;
    KERF_ARRAY(kerf_entity) entities; /* those that entered or moved */
    KERF_ARRAY(kerf_id) left;         /* one whose layout changes leaves, and enters again in the same block */
} kerf_changes;

/* Brings the stream to these entities, which go by rising id, and appends the delta. Returns false, and appends
 * nothing, if none has come, gone or moved. `seconds` is the simulated time expected between blocks, or 0. */
bool kerf_stream_encode(kerf_stream *stream, const kerf_entity *const *entities, size_t count, double seconds,
                        kerf_bytes *out);
void kerf_stream_write_keyframe(const kerf_stream *stream, kerf_bytes *out);

/* Reads one block, and adds to `changes`. The reader fails if the block is damaged, or the stream's size would pass
 * `max_size`; the stream is then good only to be freed. */
void kerf_stream_decode(kerf_stream *stream, kerf_bits *bits, size_t max_size, kerf_changes *changes);

/* Leaves it empty. */
void kerf_stream_free(kerf_stream *stream);
void kerf_changes_free(kerf_changes *changes);

#endif
