/* Stores a save as parts, so that what has not changed since the last one, such as its meshes, is not stored again.
 * The bytes themselves decide where parts end (as in Muthitacharoen, Chen and Mazières, "A Low-bandwidth Network File
 * System", 2001), so this needs no knowledge of a save's layout. */
#ifndef KERF_RECORDING_PARTS_H
#define KERF_RECORDING_PARTS_H

#include "recording/chunk_writer.h"
#include "scene/lookup.h"

#define KERF_MAX_KEYFRAME_BYTES ((uint64_t)4 << 30)

/* The parts of the last save. A zeroed one has none. */
typedef struct kerf_parts {
    kerf_lookup by_digest; /* into `numbers` */
    uint64_t *numbers;
} kerf_parts;

/* Adds the parts that are new to the file, and the list of all to `list`. An empty save has none. */
void kerf_parts_write(kerf_parts *parts, kerf_chunk_writer *writer, const kerf_bytes *save, kerf_bytes *list);
void kerf_parts_free(kerf_parts *parts);

/* Passes over a list. */
void kerf_parts_skip(kerf_reader *list);
/* Replaces `save` with the one that a keyframe or a segment lists. */
kerf_status kerf_parts_read(kerf_chunk_reader *reader, kerf_chunk chunk, kerf_bytes *save, kerf_error *error);

#endif
