#include "recording/container.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

enum { PACKING_NONE, PACKING_ZSTD };
enum { LEAST_PACKED_BYTES = 512, ZSTD_LEVEL = 1 };

/* As in PNG, a transfer that changes line ends or drops the high bit spoils it. */
static const uint8_t signature[8] = {0x89, 'K', 'E', 'R', 'F', '\r', '\n', 0x1a};

bool kerf_container_recognizes(const uint8_t *bytes, size_t size) {
    return size >= sizeof signature && memcmp(bytes, signature, sizeof signature) == 0;
}

void kerf_container_write_header(kerf_bytes *out) {
    size_t start = out->count;
    kerf_write_bytes(out, signature, sizeof signature);
    kerf_write_u32(out, KERF_CONTAINER_VERSION);
    kerf_write_u32(out, XXH32(out->items + start, out->count - start, 0));
}

kerf_status kerf_container_check_header(const uint8_t *bytes, size_t size, kerf_error *error) {
    if (!kerf_container_recognizes(bytes, size)) return kerf_fail(error, KERF_INVALID, "", "is not a Kerf recording");
    kerf_reader in = {.bytes = bytes, .size = size, .at = sizeof signature};
    uint32_t version = kerf_read_u32(&in), expected = XXH32(bytes, in.at, 0);
    if (!kerf_read_expect(&in, kerf_read_u32(&in) == expected))
        return kerf_fail(error, KERF_CORRUPT, "byte 0", "the file's header is damaged or cut short");
    if (version == KERF_CONTAINER_VERSION) return KERF_OK;
    return kerf_fail(error, KERF_UNSUPPORTED, "", "is in version %u of the format, which needs a newer Kerf", version);
}

kerf_status kerf_chunk_write(kerf_bytes *out, uint64_t base, uint32_t tag, uint64_t key, const void *payload,
                             size_t size, kerf_error *error) {
    if (size > KERF_MAX_CHUNK_BYTES) return kerf_fail(error, KERF_TOO_LARGE, "", "a chunk is past the limit of 1 GiB");
    size_t start = out->count;
    kerf_array_reserve(*out, start + KERF_CHUNK_HEADER_BYTES + size);
    uint8_t *stored = out->items + start + KERF_CHUNK_HEADER_BYTES;
    size_t packed = size >= LEAST_PACKED_BYTES ? ZSTD_compress(stored, size, payload, size, ZSTD_LEVEL) : size;
    bool shrank = !ZSTD_isError(packed) && packed < size;
    size_t stored_size = shrank ? packed : size;
    if (!shrank && size) memcpy(stored, payload, size);
    uint64_t checksum = XXH64(stored, stored_size, 0);

    kerf_write_u32(out, tag);
    kerf_write_u32(out, shrank ? PACKING_ZSTD : PACKING_NONE);
    kerf_write_u64(out, key);
    kerf_write_u32(out, (uint32_t)stored_size);
    kerf_write_u32(out, (uint32_t)size);
    kerf_write_u64(out, checksum);
    /* With its offset as the seed, a chunk is only valid where it was written. */
    kerf_write_u64(out, XXH64(out->items + start, out->count - start, base + start));
    out->count += stored_size;
    return KERF_OK;
}

kerf_status kerf_chunk_damaged(const kerf_chunk *chunk, const char *cause, kerf_error *error) {
    char place[32];
    snprintf(place, sizeof place, "byte %" PRIu64, chunk->offset);
    return kerf_fail(error, KERF_CORRUPT, place, "the recording is damaged: %s", cause);
}

kerf_status kerf_chunk_read_header(const uint8_t header[KERF_CHUNK_HEADER_BYTES], uint64_t offset, kerf_chunk *chunk,
                                   kerf_error *error) {
    kerf_reader in = {.bytes = header, .size = KERF_CHUNK_HEADER_BYTES};
    chunk->offset = offset;
    chunk->tag = kerf_read_u32(&in);
    chunk->packing = kerf_read_u32(&in);
    chunk->key = kerf_read_u64(&in);
    chunk->stored_size = kerf_read_u32(&in);
    chunk->size = kerf_read_u32(&in);
    chunk->checksum = kerf_read_u64(&in);
    uint64_t expected = XXH64(header, in.at, offset);
    if (kerf_read_u64(&in) != expected) return kerf_chunk_damaged(chunk, "a chunk's header fails its checksum", error);
    bool sizes_agree =
        chunk->packing == PACKING_NONE ? chunk->stored_size == chunk->size : chunk->stored_size < chunk->size;
    if (sizes_agree && chunk->size <= KERF_MAX_CHUNK_BYTES) return KERF_OK;
    return kerf_chunk_damaged(chunk, "a chunk's size is impossible", error);
}

kerf_status kerf_chunk_unpack(const kerf_chunk *chunk, const uint8_t *stored, kerf_bytes *payload, kerf_error *error) {
    if (XXH64(stored, chunk->stored_size, 0) != chunk->checksum)
        return kerf_chunk_damaged(chunk, "a chunk fails its checksum", error);
    if (!payload) return KERF_OK;
    payload->count = 0;
    if (chunk->packing == PACKING_NONE) {
        kerf_write_bytes(payload, stored, chunk->size);
        return KERF_OK;
    }
    if (chunk->packing == PACKING_ZSTD && ZSTD_getFrameContentSize(stored, chunk->stored_size) == chunk->size) {
        kerf_array_resize(*payload, chunk->size);
        if (ZSTD_decompress(payload->items, chunk->size, stored, chunk->stored_size) == chunk->size) return KERF_OK;
    }
    return kerf_chunk_damaged(chunk, "a chunk can't be unpacked", error);
}
