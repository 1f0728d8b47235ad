#include "packed/snapshot_data.h"

#include "base/memory.h"

static void write_ids(kerf_bits *bits, const kerf_ids *ids) {
    kerf_code_number(bits, 0, ids->count);
    for (size_t i = 0; i < ids->count; i++) kerf_code_id(bits, i ? ids->items[i - 1] : 0, ids->items[i]);
}

void kerf_snapshot_data_write(kerf_bytes *out, const kerf_ids *removed, const kerf_ids *closed,
                              const kerf_block *blocks, size_t block_count) {
    kerf_bits bits = kerf_bits_writer(out);
    write_ids(&bits, removed);
    write_ids(&bits, closed);
    kerf_code_number(&bits, 0, block_count);
    for (size_t i = 0; i < block_count; i++) {
        kerf_code_id(&bits, i ? blocks[i - 1].stream : 0, blocks[i].stream);
        kerf_code_flag(&bits, blocks[i].keyframe);
    }
    kerf_bits_align(&bits);
    for (size_t i = 0; i < block_count; i++) kerf_write_bytes(out, blocks[i].bytes->items, blocks[i].bytes->count);
}

static void close_stream(kerf_snapshot_decoder *decoder, uint64_t id) {
    kerf_stream *stream = kerf_id_map_get(&decoder->streams, id);
    if (!stream) return;
    decoder->size -= sizeof *stream + stream->size;
    kerf_stream_free(stream);
    free(stream);
    kerf_id_map_remove(&decoder->streams, id);
}

static void close_all(kerf_snapshot_decoder *decoder) {
    for (size_t i = 0; i < decoder->streams.capacity; i++) {
        kerf_stream *stream = decoder->streams.slots[i].pointer;
        if (stream) kerf_stream_free(stream);
        free(stream);
    }
    kerf_id_map_free(&decoder->streams);
    decoder->size = 0;
}

static void read_block(kerf_snapshot_decoder *decoder, kerf_bits *bits, kerf_block block) {
    if (block.keyframe) {
        close_stream(decoder, block.stream);
        kerf_id_map_add(&decoder->streams, block.stream)->pointer = KERF_NEW(kerf_stream, 1);
        decoder->size += sizeof(kerf_stream);
    }
    kerf_stream *stream = kerf_id_map_get(&decoder->streams, block.stream);
    if (!kerf_bits_expect(bits, stream && decoder->size <= decoder->max_size) || !stream) return;
    size_t others = decoder->size - stream->size;
    kerf_stream_decode(stream, bits, decoder->max_size - others, &decoder->changes);
    decoder->size = others + stream->size;
}

bool kerf_snapshot_decode(kerf_snapshot_decoder *decoder, bool full, const void *data, size_t size, kerf_arena *arena) {
    kerf_bits bits = kerf_bits_reader(data, size);
    size_t most = decoder->max_size / sizeof(kerf_stream);
    decoder->changes.arena = arena;
    decoder->changes.entities.count = decoder->changes.left.count = decoder->removed.count = 0;
    if (full) close_all(decoder);
    uint64_t id = 0;
    for (size_t left = kerf_code_count(&bits, 0, 1, most); left && !bits.failed; left--) {
        id = kerf_code_id(&bits, id, 0);
        kerf_array_push(decoder->removed, id);
    }
    id = 0;
    for (size_t left = kerf_code_count(&bits, 0, 1, most); left && !bits.failed; left--) {
        id = kerf_code_id(&bits, id, 0);
        close_stream(decoder, id);
    }
    size_t count = kerf_code_count(&bits, 0, 10, most);
    kerf_block *blocks = KERF_ARENA_NEW(arena, kerf_block, count);
    for (size_t i = 0; i < count; i++) {
        blocks[i].stream = kerf_code_id(&bits, i ? blocks[i - 1].stream : 0, 0);
        blocks[i].keyframe = kerf_code_flag(&bits, false);
    }
    kerf_bits_align(&bits);
    for (size_t i = 0; i < count && !bits.failed; i++) read_block(decoder, &bits, blocks[i]);
    if (bits.failed) close_all(decoder);
    return !bits.failed;
}

void kerf_snapshot_decoder_free(kerf_snapshot_decoder *decoder) {
    close_all(decoder);
    kerf_changes_free(&decoder->changes);
    kerf_array_free(decoder->removed);
}
