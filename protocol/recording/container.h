/* The container of recordings: a header, then checksummed chunks, only ever appended. See docs/recordings.md. */
#ifndef KERF_RECORDING_CONTAINER_H
#define KERF_RECORDING_CONTAINER_H

#include "base/bytes.h"

#define KERF_CONTAINER_VERSION 1
#define KERF_FILE_HEADER_BYTES 16
#define KERF_CHUNK_HEADER_BYTES 40
#define KERF_MAX_CHUNK_BYTES ((size_t)1 << 30) /* unpacked */

#define KERF_TAG(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

typedef enum kerf_chunk_tag {
    KERF_CHUNK_INFO = KERF_TAG('I', 'N', 'F', 'O'),
    KERF_CHUNK_MESH = KERF_TAG('M', 'E', 'S', 'H'),
    KERF_CHUNK_SCENE = KERF_TAG('S', 'C', 'E', 'N'),
    KERF_CHUNK_COMMAND = KERF_TAG('C', 'M', 'N', 'D'),
    KERF_CHUNK_HASHES = KERF_TAG('H', 'A', 'S', 'H'),
    KERF_CHUNK_KEYFRAME = KERF_TAG('K', 'E', 'Y', 'F'),
    KERF_CHUNK_SEEK_POINT = KERF_TAG('T', 'K', 'E', 'Y'),
    KERF_CHUNK_BLOCK = KERF_TAG('T', 'R', 'A', 'K'),
    KERF_CHUNK_RECORD = KERF_TAG('T', 'R', 'E', 'C'),
    KERF_CHUNK_END = KERF_TAG('E', 'N', 'D', 'S')
} kerf_chunk_tag;

typedef struct kerf_chunk {
    uint64_t offset; /* of its header, in the file */
    uint32_t tag, packing;
    uint64_t key; /* a tick, or a mesh's id */
    uint32_t stored_size, size;
    uint64_t checksum;
} kerf_chunk;

/* Whether the bytes start as a recording does. */
bool kerf_container_recognizes(const uint8_t *bytes, size_t size);
void kerf_container_write_header(kerf_bytes *out);
kerf_status kerf_container_check_header(const uint8_t *bytes, size_t size, kerf_error *error);

/* Appends a chunk to `out`, whose first byte will lie at `base` in the file. */
kerf_status kerf_chunk_write(kerf_bytes *out, uint64_t base, uint32_t tag, uint64_t key, const void *payload,
                             size_t size, kerf_error *error);
kerf_status kerf_chunk_read_header(const uint8_t header[KERF_CHUNK_HEADER_BYTES], uint64_t offset, kerf_chunk *chunk,
                                   kerf_error *error);
/* Checks a chunk's stored bytes and, unless `payload` is NULL, unpacks them into it. */
kerf_status kerf_chunk_unpack(const kerf_chunk *chunk, const uint8_t *stored, kerf_bytes *payload, kerf_error *error);
/* Fails with KERF_CORRUPT, at the chunk's place. */
kerf_status kerf_chunk_damaged(const kerf_chunk *chunk, const char *cause, kerf_error *error);

/* Whether a reader that doesn't know the tag may skip the chunk. */
static inline bool kerf_chunk_is_optional(uint32_t tag) { return (tag & 0x20) != 0; }

#endif
