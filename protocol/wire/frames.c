#include "wire/frames.h"

#include "base/error.h"
#include "wire/utf8.h"

#include <string.h>

enum { LENGTH_BYTES = 4, PART_HEADER_BYTES = 1 + sizeof(size_t), KEPT_BUFFER_BYTES = 1 << 18 };

static bool is_space(uint8_t byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; }

bool kerf_frames_detect(uint8_t first_byte, kerf_format *format) {
    *format = first_byte <= 1 ? KERF_FORMAT_MSGPACK : KERF_FORMAT_JSON;
    return first_byte <= 1 || first_byte == '{' || is_space(first_byte) ||
           first_byte == (uint8_t)KERF_BYTE_ORDER_MARK[0];
}

void kerf_frames_feed(kerf_frames *frames, const void *bytes, size_t size) {
    kerf_bytes *buffer = &frames->buffer;
    if (frames->start) {
        buffer->count -= frames->start;
        memmove(buffer->items, buffer->items + frames->start, buffer->count);
        frames->start = 0;
    }
    kerf_write_bytes(buffer, bytes, size);
}

/* In the buffer, such a message follows its format and its length so far. */
void kerf_frames_feed_part(kerf_frames *frames, kerf_format format, const void *bytes, size_t size, bool last) {
    frames->in_parts = true;
    if (!frames->unfinished) {
        kerf_frames_feed(frames, (uint8_t[PART_HEADER_BYTES]){(uint8_t)format}, PART_HEADER_BYTES);
        frames->unfinished = PART_HEADER_BYTES;
    }
    kerf_frames_feed(frames, bytes, size);
    frames->unfinished += size;
    size_t length = frames->unfinished - PART_HEADER_BYTES;
    memcpy(frames->buffer.items + frames->buffer.count - frames->unfinished + 1, &length, sizeof length);
    if (last) frames->unfinished = 0;
}

static kerf_status too_large(const kerf_frames *frames, kerf_error *error) {
    return kerf_fail(error, KERF_TOO_LARGE, "", "the message is longer than the limit of %zu bytes", frames->max_bytes);
}

static kerf_status next_prefixed(kerf_frames *frames, kerf_frame *frame, kerf_error *error) {
    const uint8_t *bytes = frames->buffer.items + frames->start;
    size_t available = frames->buffer.count - frames->start, size = 0;
    if (available < LENGTH_BYTES) return KERF_OK;
    for (int i = 0; i < LENGTH_BYTES; i++) size = size << 8 | bytes[i];
    if (size > frames->max_bytes) return too_large(frames, error);
    if (size > available - LENGTH_BYTES) return KERF_OK;
    *frame = (kerf_frame){bytes + LENGTH_BYTES, size, KERF_FORMAT_MSGPACK};
    frames->start += LENGTH_BYTES + size;
    return KERF_OK;
}

static kerf_status next_gathered(kerf_frames *frames, kerf_frame *frame, kerf_error *error) {
    const uint8_t *header = frames->buffer.items + frames->start;
    size_t size;
    memcpy(&size, header + 1, sizeof size);
    if (size > frames->max_bytes) return too_large(frames, error);
    if (frames->buffer.count - frames->start == frames->unfinished) return KERF_OK;
    *frame = (kerf_frame){header + PART_HEADER_BYTES, size, (kerf_format)header[0]};
    frames->start += PART_HEADER_BYTES + size;
    return KERF_OK;
}

static bool is_blank(const uint8_t *line, size_t size) {
    size_t at = kerf_utf8_mark((const char *)line, size);
    while (at < size && is_space(line[at])) at++;
    return at == size;
}

static kerf_status next_line(kerf_frames *frames, kerf_frame *frame, kerf_error *error) {
    while (!frame->bytes) {
        const uint8_t *line = frames->buffer.items + frames->start;
        size_t available = frames->buffer.count - frames->start;
        const uint8_t *end = memchr(line + frames->searched, '\n', available - frames->searched);
        size_t size = end ? (size_t)(end - line) : available;
        if (size > frames->max_bytes) return too_large(frames, error);
        frames->searched = end ? 0 : available;
        if (!end) break;
        frames->start += size + 1;
        if (!is_blank(line, size)) *frame = (kerf_frame){line, size, KERF_FORMAT_JSON};
    }
    return KERF_OK;
}

kerf_status kerf_frames_next(kerf_frames *frames, kerf_frame *frame, kerf_error *error) {
    *frame = (kerf_frame){0};
    if (frames->start < frames->buffer.count && frames->in_parts) return next_gathered(frames, frame, error);
    if (frames->start < frames->buffer.count)
        return (frames->format == KERF_FORMAT_JSON ? next_line : next_prefixed)(frames, frame, error);
    if (frames->buffer.capacity > KEPT_BUFFER_BYTES) kerf_frames_free(frames);
    return KERF_OK;
}

void kerf_frames_free(kerf_frames *frames) {
    kerf_array_free(frames->buffer);
    frames->start = frames->searched = frames->unfinished = 0;
}

kerf_writer kerf_message_open(kerf_bytes *out, kerf_format format, const char *type) {
    kerf_writer writer = kerf_writer_start(out, format);
    if (format == KERF_FORMAT_MSGPACK) kerf_write_u32(out, 0);
    kerf_open_map(&writer);
    kerf_put_text(kerf_key(&writer, "type"), type);
    return writer;
}

void kerf_message_close(kerf_writer *writer) {
    kerf_close(writer);
    if (writer->format == KERF_FORMAT_JSON) {
        kerf_write_u8(writer->out, '\n');
        return;
    }
    size_t size = writer->out->count - writer->start - LENGTH_BYTES;
    for (size_t i = 0; i < LENGTH_BYTES; i++) writer->out->items[writer->start + i] = (uint8_t)(size >> (24 - 8 * i));
}
