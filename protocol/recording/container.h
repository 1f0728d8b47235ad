/* The container of recordings: a header, then checksummed chunks, only ever appended. See docs/recordings.md. */
#ifndef KERF_RECORDING_CONTAINER_H
#define KERF_RECORDING_CONTAINER_H

#include "base/bytes.h"

#define KERF_CONTAINER_VERSION 1
#define KERF_FILE_HEADER_BYTES 24
#define KERF_CHUNK_HEADER_BYTES 40
#define KERF_MAX_CHUNK_BYTES ((size_t)1 << 30) /* unpacked */
#define KERF_MAX_CHUNK_KEY ((uint64_t)1 << 53)

#define KERF_TAG(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

typedef enum kerf_chunk_tag {
    KERF_CHUNK_MESH = KERF_TAG('M', 'E', 'S', 'H'),
    KERF_CHUNK_SCENE = KERF_TAG('S', 'C', 'E', 'N'),
    KERF_CHUNK_SEGMENT = KERF_TAG('S', 'E', 'G', 'M'),
    KERF_CHUNK_STEPS = KERF_TAG('S', 'T', 'E', 'P'),
    KERF_CHUNK_PART = KERF_TAG('P', 'A', 'R', 'T'),
    KERF_CHUNK_KEYFRAME = KERF_TAG('K', 'E', 'Y', 'F'),
    KERF_CHUNK_SEEK_POINT = KERF_TAG('T', 'K', 'E', 'Y'),
    KERF_CHUNK_BLOCK = KERF_TAG('T', 'R', 'A', 'K'),
    KERF_CHUNK_RECORD = KERF_TAG('T', 'R', 'E', 'C'),
    KERF_CHUNK_NOTES = KERF_TAG('n', 'o', 't', 'e'),
    KERF_CHUNK_INDEX = KERF_TAG('I', 'N', 'D', 'X'),
    KERF_CHUNK_STOP = KERF_TAG('S', 'T', 'O', 'P'),
    KERF_CHUNK_END = KERF_TAG('E', 'N', 'D', 'S')
} kerf_chunk_tag;

/* What follows the hashes in a chunk of steps. */
typedef enum kerf_entry_kind { KERF_ENTRY_COMMAND = 1, KERF_ENTRY_NOTE } kerf_entry_kind;

/* All that the index knows of a chunk. */
typedef struct kerf_chunk {
    uint64_t offset; /* of its header, in the file; 0 stands for no chunk */
    uint64_t key;    /* a tick or a number, which never falls from one chunk of a tag to the next */
    uint32_t tag;
    uint32_t ticks; /* that it covers */
} kerf_chunk;

typedef struct kerf_chunk_header {
    kerf_chunk chunk;
    uint32_t packing, stored_size, size;
    uint64_t checksum;
} kerf_chunk_header;

/* Whether the bytes start as a recording does, as far as they go. */
bool kerf_container_recognizes(const uint8_t *bytes, size_t size);
void kerf_container_write_header(kerf_bytes *out, uint64_t salt);
kerf_status kerf_container_read_header(const uint8_t *bytes, size_t size, uint64_t *salt, kerf_error *error);

/* Appends a chunk to `out`. */
kerf_status kerf_chunk_write(kerf_bytes *out, uint64_t salt, kerf_chunk chunk, const void *payload, size_t size,
                             kerf_error *error);
kerf_status kerf_chunk_read_header(const uint8_t bytes[KERF_CHUNK_HEADER_BYTES], uint64_t salt, uint64_t offset,
                                   kerf_chunk_header *header, kerf_error *error);
/* Checks a chunk's stored bytes and, unless `payload` is NULL, unpacks them into it. */
kerf_status kerf_chunk_unpack(const kerf_chunk_header *header, const uint8_t *stored, kerf_bytes *payload,
                              kerf_error *error);
/* Fails with KERF_CORRUPT, at this offset. */
kerf_status kerf_damaged_at(uint64_t offset, const char *cause, kerf_error *error);
/* Fails with KERF_UNSUPPORTED if the tag is unknown, and does not say that its chunks may be skipped. */
kerf_status kerf_chunk_check_tag(uint32_t tag, kerf_error *error);

static inline uint64_t kerf_chunk_end(const kerf_chunk_header *header) {
    return header->chunk.offset + KERF_CHUNK_HEADER_BYTES + header->stored_size;
}

static inline kerf_reader kerf_reader_of(const kerf_bytes *bytes) {
    return (kerf_reader){.bytes = bytes->items, .size = bytes->count};
}

#endif
