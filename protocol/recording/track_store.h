/* How a recording keeps its track: as blocks of ticks, and records that blocks share. What they hold is the track's
 * own affair; they are checksummed, compressed and indexed here. */
#ifndef KERF_RECORDING_TRACK_STORE_H
#define KERF_RECORDING_TRACK_STORE_H

#include "base/bytes.h"

typedef struct kerf_recorder kerf_recorder;
typedef struct kerf_recording kerf_recording;

/* Blocks never overlap. Ticks may be missing before a seek point, after a crash. */
typedef struct kerf_track_block {
    uint64_t first_tick, last_tick;
    bool seek_point; /* it can be read without the blocks before it */
} kerf_track_block;

/* Bytes for a recorder, which takes them over. They may be made off the tick: unless it is NULL, `make` is called
 * exactly once, even if the recording has failed, and may replace or add to them. The calls for one recorder come in
 * order and one at a time, on any thread, and the last has returned when the recorder has finished. */
typedef struct kerf_content {
    kerf_bytes bytes;
    void (*make)(void *context, kerf_bytes *bytes);
    void *context;
    size_t held; /* roughly, the bytes that `context` holds until then */
} kerf_content;

/* ---- Writing, on the tick's thread ---- */

/* Adds a block whose last tick has been logged. The first after a start or a resume must be a seek point. */
void kerf_recorder_track_block(kerf_recorder *recorder, kerf_track_block block, kerf_content content);
/* Adds a record for later blocks to refer to. Its id is one more than the file's last, from 1. */
uint64_t kerf_recorder_track_record(kerf_recorder *recorder, kerf_content content);

/* ---- Reading. Each replaces what `payload` holds, and fails with KERF_NOT_FOUND if there is no such thing. ---- */

/* The last seek point that opens at or before `tick`. */
kerf_status kerf_recording_track_seek(kerf_recording *recording, uint64_t tick, kerf_track_block *block,
                                      kerf_bytes *payload, kerf_error *error);
/* Moves on to the block after `block`. A failure leaves `block` as it was. */
kerf_status kerf_recording_track_next(kerf_recording *recording, kerf_track_block *block, kerf_bytes *payload,
                                      kerf_error *error);
/* The last block of all, without its payload. */
kerf_status kerf_recording_track_last(kerf_recording *recording, kerf_track_block *block, kerf_error *error);
kerf_status kerf_recording_track_record(kerf_recording *recording, uint64_t id, kerf_bytes *payload, kerf_error *error);

#endif
