/* Makes a recording look as if another version of the simulation had made it. */
#ifndef KERF_TESTS_VERSIONS_H
#define KERF_TESTS_VERSIONS_H

#include "base/hash.h"
#include "recording/parts.h"
#include "recording/recording.h"
#include "support/scratch.h"
#include "wire/writer.h"
#include "world/save_format.h"

#include <unistd.h>

static inline void change_version_of_save(kerf_bytes *save, uint32_t version) {
    if (!save->count) return;
    kerf_store_u32(save->items + KERF_SAVE_MAGIC_BYTES + sizeof(uint32_t), version);
    save->count -= sizeof(uint64_t);
    kerf_write_u64(save, kerf_hash_bytes(0, save->items, save->count));
}

/* Its hashes are changed too, since that version would have come to other results. */
static inline void change_version(const char *path, uint32_t version) {
    kerf_recording *recording = NULL;
    assert_ok(kerf_recording_open(path, &recording, NULL));
    assert_int_equal(unlink(path), 0);
    kerf_chunk_writer writer;
    assert_ok(kerf_chunk_writer_create(&writer, path, false, 1, NULL));
    kerf_bytes payload = {0}, save = {0};
    kerf_parts parts = {0};
    kerf_chunk_header header;
    for (uint64_t at = KERF_FILE_HEADER_BYTES; kerf_chunk_header_at(&recording->chunks, at, &header, NULL) == KERF_OK;
         at = kerf_chunk_end(&header)) {
        kerf_chunk chunk = header.chunk;
        if (chunk.tag == KERF_CHUNK_INDEX || chunk.tag == KERF_CHUNK_PART) continue;
        assert_ok(kerf_chunk_read_after(&recording->chunks, &header, &payload, NULL));
        for (size_t i = 0; chunk.tag == KERF_CHUNK_STEPS && i < chunk.ticks; i++) payload.items[8 * i] ^= 1;
        if (chunk.tag == KERF_CHUNK_KEYFRAME || chunk.tag == KERF_CHUNK_SEGMENT) {
            assert_ok(kerf_recording_save(recording, chunk, &save, NULL));
            change_version_of_save(&save, version);
            payload.count = 0;
            kerf_parts_write(&parts, &writer, &save, &payload);
        }
        if (chunk.tag == KERF_CHUNK_SEGMENT) {
            kerf_write_u64(&payload, 0);
            kerf_writer facts = kerf_writer_start(&payload, KERF_FORMAT_MSGPACK);
            kerf_put_json(&facts, scratch_text("{\"simulation\":%u,\"program\":\"kerf of another day\"}", version));
        }
        kerf_chunk_writer_add(&writer, chunk, payload.items, payload.count);
    }
    kerf_chunk_writer_flush(&writer, false);
    kerf_chunk_writer_close(&writer);
    kerf_recording_close(recording);
    kerf_parts_free(&parts);
    kerf_array_free(payload);
    kerf_array_free(save);
}

#endif
