#include "recording/container.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

enum { PACKING_NONE, PACKING_ZSTD };
enum { LEAST_PACKED_BYTES = 256, ZSTD_LEVEL = 1 };

/* As in PNG, a transfer that changes line ends or drops the high bit spoils it. */
static const uint8_t signature[8] = {0x89, 'K', 'E', 'R', 'F', '\r', '\n', 0x1a};

bool kerf_container_recognizes(const uint8_t *bytes, size_t size) {
    return memcmp(bytes, signature, size < sizeof signature ? size : sizeof signature) == 0;
}

void kerf_container_write_header(kerf_bytes *out, uint64_t salt) {
    size_t start = out->count;
    kerf_write_bytes(out, signature, sizeof signature);
    kerf_write_u32(out, KERF_CONTAINER_VERSION);
    kerf_write_u64(out, salt);
    kerf_write_u32(out, (uint32_t)XXH64(out->items + start, out->count - start, 0));
}

kerf_status kerf_container_read_header(const uint8_t *bytes, size_t size, uint64_t *salt, kerf_error *error) {
    if (size < sizeof signature || !kerf_container_recognizes(bytes, size))
        return kerf_fail(error, KERF_INVALID, "", "is not a Kerf recording");
    kerf_reader in = {.bytes = bytes, .size = size, .at = sizeof signature};
    uint32_t version = kerf_read_u32(&in);
    *salt = kerf_read_u64(&in);
    uint32_t expected = (uint32_t)XXH64(bytes, in.at, 0);
    if (!kerf_read_expect(&in, kerf_read_u32(&in) == expected))
        return kerf_fail(error, KERF_CORRUPT, "byte 0", "the file's header is damaged or cut short");
    if (version == KERF_CONTAINER_VERSION) return KERF_OK;
    return kerf_fail(error, KERF_UNSUPPORTED, "", "is in version %u of the format, which needs a newer Kerf", version);
}

kerf_status kerf_chunk_write(kerf_bytes *out, uint64_t salt, kerf_chunk chunk, const void *payload, size_t size,
                             kerf_error *error) {
    if (size > KERF_MAX_CHUNK_BYTES) return kerf_fail(error, KERF_TOO_LARGE, "", "a chunk is past the limit of 1 GiB");
    size_t start = out->count;
    kerf_array_reserve(*out, start + KERF_CHUNK_HEADER_BYTES + size);
    uint8_t *stored = out->items + start + KERF_CHUNK_HEADER_BYTES;
    size_t packed = size >= LEAST_PACKED_BYTES ? ZSTD_compress(stored, size, payload, size, ZSTD_LEVEL) : size;
    bool shrank = !ZSTD_isError(packed) && packed < size;
    size_t stored_size = shrank ? packed : size;
    if (!shrank && size) memcpy(stored, payload, size);

    kerf_bytes header = {0};
    kerf_write_u32(&header, chunk.tag);
    kerf_write_u32(&header, shrank ? PACKING_ZSTD : PACKING_NONE);
    kerf_write_u64(&header, chunk.key);
    kerf_write_u32(&header, chunk.ticks);
    kerf_write_u32(&header, (uint32_t)stored_size);
    kerf_write_u32(&header, (uint32_t)size);
    kerf_write_u64(&header, XXH64(stored, stored_size, 0));
    /* With this seed, a chunk is only valid in the file and at the place where it was written. */
    kerf_write_u32(&header, (uint32_t)XXH64(header.items, header.count, salt + chunk.offset));
    memcpy(out->items + start, header.items, KERF_CHUNK_HEADER_BYTES);
    kerf_array_free(header);
    out->count += KERF_CHUNK_HEADER_BYTES + stored_size;
    return KERF_OK;
}

kerf_status kerf_damaged_at(uint64_t offset, const char *cause, kerf_error *error) {
    char place[32];
    snprintf(place, sizeof place, "byte %" PRIu64, offset);
    return kerf_fail(error, KERF_CORRUPT, place, "the recording is damaged: %s", cause);
}

kerf_status kerf_chunk_check_tag(uint32_t tag, kerf_error *error) {
    switch ((kerf_chunk_tag)tag) {
    case KERF_CHUNK_MESH:
    case KERF_CHUNK_SCENE:
    case KERF_CHUNK_SEGMENT:
    case KERF_CHUNK_STEPS:
    case KERF_CHUNK_PART:
    case KERF_CHUNK_KEYFRAME:
    case KERF_CHUNK_SEEK_POINT:
    case KERF_CHUNK_BLOCK:
    case KERF_CHUNK_RECORD:
    case KERF_CHUNK_NOTES:
    case KERF_CHUNK_INDEX:
    case KERF_CHUNK_STOP:
    case KERF_CHUNK_END: return KERF_OK;
    }
    if (tag & ('a' - 'A')) return KERF_OK;
    return kerf_fail(error, KERF_UNSUPPORTED, "", "holds a kind of chunk that needs a newer Kerf");
}

kerf_status kerf_chunk_read_header(const uint8_t bytes[KERF_CHUNK_HEADER_BYTES], uint64_t salt, uint64_t offset,
                                   kerf_chunk_header *header, kerf_error *error) {
    kerf_reader in = {.bytes = bytes, .size = KERF_CHUNK_HEADER_BYTES};
    header->chunk.offset = offset;
    header->chunk.tag = kerf_read_u32(&in);
    header->packing = kerf_read_u32(&in);
    header->chunk.key = kerf_read_u64(&in);
    header->chunk.ticks = kerf_read_u32(&in);
    header->stored_size = kerf_read_u32(&in);
    header->size = kerf_read_u32(&in);
    header->checksum = kerf_read_u64(&in);
    uint32_t expected = (uint32_t)XXH64(bytes, in.at, salt + offset);
    if (kerf_read_u32(&in) != expected) return kerf_damaged_at(offset, "a chunk's header fails its checksum", error);
    bool sizes_agree =
        header->packing == PACKING_NONE ? header->stored_size == header->size : header->stored_size < header->size;
    if (sizes_agree && header->size <= KERF_MAX_CHUNK_BYTES && header->chunk.key <= KERF_MAX_CHUNK_KEY) return KERF_OK;
    return kerf_damaged_at(offset, "a chunk's size or key is impossible", error);
}

kerf_status kerf_chunk_unpack(const kerf_chunk_header *header, const uint8_t *stored, kerf_bytes *payload,
                              kerf_error *error) {
    if (XXH64(stored, header->stored_size, 0) != header->checksum)
        return kerf_damaged_at(header->chunk.offset, "a chunk fails its checksum", error);
    if (!payload) return KERF_OK;
    payload->count = 0;
    if (header->packing == PACKING_NONE) {
        kerf_write_bytes(payload, stored, header->size);
        return KERF_OK;
    }
    if (header->packing == PACKING_ZSTD && ZSTD_getFrameContentSize(stored, header->stored_size) == header->size) {
        kerf_array_resize(*payload, header->size);
        if (ZSTD_decompress(payload->items, header->size, stored, header->stored_size) == header->size) return KERF_OK;
        payload->count = 0;
    }
    return kerf_damaged_at(header->chunk.offset, "a chunk can't be unpacked", error);
}
