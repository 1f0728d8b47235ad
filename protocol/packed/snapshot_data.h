/* The `data` of a packed snapshot: what is gone, and blocks of several streams. */
#ifndef KERF_PACKED_SNAPSHOT_DATA_H
#define KERF_PACKED_SNAPSHOT_DATA_H

#include "packed/id_map.h"
#include "packed/stream.h"

typedef KERF_ARRAY(uint64_t) kerf_ids;

typedef struct kerf_block {
    uint64_t stream; /* from 1 */
    bool keyframe;
    const kerf_bytes *bytes;
} kerf_block;

/* `removed` are entities, and `closed` are streams that the client may forget. All three lists must rise. */
void kerf_snapshot_data_write(kerf_bytes *out, const kerf_ids *removed, const kerf_ids *closed,
                              const kerf_block *blocks, size_t block_count);

/* One subscriber's streams. Zero it, and set `max_size`. */
typedef struct kerf_snapshot_decoder {
    size_t max_size, size; /* bytes of memory for the streams */
    kerf_id_map streams;
    /* What the last snapshot said. An entity that leaves a stream is not gone unless it is removed. */
    kerf_changes changes;
    kerf_ids removed;
} kerf_snapshot_decoder;

/* False if the data is damaged or too large; only a `full` snapshot can follow that. The arena gets what the changed
 * entities point to. */
bool kerf_snapshot_decode(kerf_snapshot_decoder *decoder, bool full, const void *data, size_t size, kerf_arena *arena);
/* It keeps its `max_size`. */
void kerf_snapshot_decoder_free(kerf_snapshot_decoder *decoder);

#endif
