#include "recording/parts.h"

#include "base/error.h"
#include "base/memory.h"

enum { LEAST_PART_BYTES = 1 << 12, MOST_PART_BYTES = 1 << 16, BOUNDARY_BITS = 13, HASHED_BYTES = 64 };

/* A part ends where a hash of its last 64 bytes starts with zeros. Each shift pushes the oldest of them out. */
static size_t size_of_part(const uint8_t *bytes, size_t left) {
    size_t most = left < MOST_PART_BYTES ? left : MOST_PART_BYTES;
    uint64_t hash = 0;
    for (size_t at = LEAST_PART_BYTES - HASHED_BYTES; at < most; at++) {
        hash = (hash << 1) + (bytes[at] + 1u) * UINT64_C(0x9e3779b97f4a7c15);
        if (!(hash >> (64 - BOUNDARY_BITS)) && at >= LEAST_PART_BYTES) return at + 1;
    }
    return most;
}

void kerf_parts_write(kerf_parts *parts, kerf_chunk_writer *writer, const kerf_bytes *save, kerf_bytes *list) {
    if (save->count > KERF_MAX_KEYFRAME_BYTES && writer->failure.status == KERF_OK)
        kerf_error_set(&writer->failure, KERF_TOO_LARGE, "", "a keyframe is past the limit of 4 GiB");
    kerf_parts next = {.numbers = KERF_NEW(uint64_t, save->count / LEAST_PART_BYTES + 1)};
    uint32_t count = 0;
    for (size_t at = 0, size; at < save->count; at += size) {
        size = size_of_part(save->items + at, save->count - at);
        kerf_digest digest = kerf_digest_of(save->items + at, size);
        const uint64_t *repeated = kerf_lookup_find(&next.by_digest, digest);
        const uint64_t *known = repeated ? repeated : kerf_lookup_find(&parts->by_digest, digest);
        uint64_t *number = &next.numbers[count++];
        *number = known ? *known : kerf_span_last(&writer->span, KERF_CHUNK_PART).key + 1;
        if (!known)
            kerf_chunk_writer_add(writer, (kerf_chunk){.tag = KERF_CHUNK_PART, .key = *number}, save->items + at, size);
        if (!repeated) kerf_lookup_add(&next.by_digest, digest, number);
    }
    kerf_write_u32(list, count);
    for (uint32_t i = 0; i < count; i++) kerf_write_u64(list, next.numbers[i]);
    kerf_parts_free(parts);
    *parts = next;
}

void kerf_parts_free(kerf_parts *parts) {
    kerf_lookup_free(&parts->by_digest);
    free(parts->numbers);
}

void kerf_parts_skip(kerf_reader *list) {
    kerf_read_bytes(list, kerf_read_count(list, sizeof(uint64_t)) * sizeof(uint64_t));
}

static kerf_status join(kerf_chunk_reader *reader, uint64_t offset, kerf_reader list, kerf_bytes *part,
                        kerf_bytes *save, kerf_error *error) {
    for (uint32_t left = kerf_read_count(&list, sizeof(uint64_t)); left; left--) {
        KERF_TRY(kerf_chunk_read_numbered(reader, KERF_CHUNK_PART, kerf_read_u64(&list), offset, part, error));
        if (!kerf_read_expect(&list, part->count <= KERF_MAX_KEYFRAME_BYTES - save->count)) break;
        kerf_write_bytes(save, part->items, part->count);
    }
    return list.failed ? kerf_damaged_at(offset, "a keyframe's list of parts makes no sense", error) : KERF_OK;
}

kerf_status kerf_parts_read(kerf_chunk_reader *reader, kerf_chunk chunk, kerf_bytes *save, kerf_error *error) {
    kerf_bytes list = {0}, part = {0};
    save->count = 0;
    kerf_status status = kerf_chunk_read(reader, chunk, &list, error);
    if (status == KERF_OK) status = join(reader, chunk.offset, kerf_reader_of(&list), &part, save, error);
    kerf_array_free(list);
    kerf_array_free(part);
    return status;
}
