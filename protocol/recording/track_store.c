/* Finds the blocks and records of a recording's track. The recorder writes them. */
#include "recording/track_store.h"

#include "base/error.h"
#include "recording/recording.h"

/* With no `payload`, only describes it. */
static kerf_status read_block(kerf_recording *recording, kerf_chunk chunk, kerf_track_block *block, kerf_bytes *payload,
                              kerf_error *error) {
    if (!chunk.offset) return kerf_fail(error, KERF_NOT_FOUND, "", "its track does not reach there");
    if (!chunk.ticks) return kerf_damaged_at(chunk.offset, "a block of its track has no tick", error);
    if (payload) KERF_TRY(kerf_chunk_read(&recording->chunks, chunk, payload, error));
    *block = (kerf_track_block){chunk.key, chunk.key + chunk.ticks - 1, chunk.tag == KERF_CHUNK_SEEK_POINT};
    return KERF_OK;
}

kerf_status kerf_recording_track_seek(kerf_recording *recording, uint64_t tick, kerf_track_block *block,
                                      kerf_bytes *payload, kerf_error *error) {
    return read_block(recording, kerf_chunk_find(&recording->chunks, KERF_CHUNK_SEEK_POINT, tick).before, block,
                      payload, error);
}

kerf_status kerf_recording_track_next(kerf_recording *recording, kerf_track_block *block, kerf_bytes *payload,
                                      kerf_error *error) {
    kerf_chunk next = kerf_chunk_find(&recording->chunks, KERF_CHUNK_BLOCK, block->last_tick).after;
    if (next.key != block->last_tick + 1)
        next = kerf_chunk_find(&recording->chunks, KERF_CHUNK_SEEK_POINT, block->last_tick).after;
    return read_block(recording, next, block, payload, error);
}

kerf_status kerf_recording_track_last(kerf_recording *recording, kerf_track_block *block, kerf_error *error) {
    kerf_chunk opening = kerf_span_last(&recording->chunks.tail, KERF_CHUNK_SEEK_POINT);
    kerf_chunk other = kerf_span_last(&recording->chunks.tail, KERF_CHUNK_BLOCK);
    return read_block(recording, other.offset > opening.offset ? other : opening, block, NULL, error);
}

kerf_status kerf_recording_track_record(kerf_recording *recording, uint64_t id, kerf_bytes *payload,
                                        kerf_error *error) {
    kerf_chunk chunk = kerf_chunk_find(&recording->chunks, KERF_CHUNK_RECORD, id).before;
    if (chunk.offset && chunk.key == id) return kerf_chunk_read(&recording->chunks, chunk, payload, error);
    return kerf_fail(error, KERF_NOT_FOUND, "", "lacks a record of its track");
}
