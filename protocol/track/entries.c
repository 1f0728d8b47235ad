#include "track/entries.h"

enum { LENGTH_BYTES = 4, BYTES_OF_A_VALUE = 64 };

kerf_writer kerf_track_entry_open(kerf_bytes *out) {
    kerf_write_u32(out, 0);
    kerf_writer writer = kerf_writer_start(out, KERF_FORMAT_MSGPACK);
    kerf_open_map(&writer);
    return writer;
}

void kerf_track_entry_close(kerf_writer *writer) {
    kerf_close(writer);
    size_t size = writer->out->count - writer->start;
    for (size_t i = 0; i < LENGTH_BYTES; i++)
        writer->out->items[writer->start - LENGTH_BYTES + i] = (uint8_t)(size >> 8 * i);
}

kerf_status kerf_track_entry_read(kerf_reader *in, size_t max_bytes, kerf_arena *arena, kerf_value *entry,
                                  kerf_error *error) {
    size_t size = kerf_read_u32(in);
    const uint8_t *bytes = kerf_read_bytes(in, size);
    if (!bytes) return kerf_track_damaged("an entry is cut short", error);
    kerf_error cause;
    kerf_status status =
        kerf_decode(KERF_FORMAT_MSGPACK, bytes, size, max_bytes / BYTES_OF_A_VALUE, arena, entry, &cause);
    if (status == KERF_TOO_LARGE) return kerf_fail(error, status, "track", "an entry %s", cause.message);
    if (status != KERF_OK) return kerf_track_damaged(cause.message, error);
    return entry->kind == KERF_VALUE_MAP ? KERF_OK : kerf_track_damaged("an entry is no map", error);
}
