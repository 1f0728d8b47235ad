/* Messages on a byte stream: MessagePack after a 4-byte big-endian length, or JSON, one a line. */
#ifndef KERF_WIRE_FRAMES_H
#define KERF_WIRE_FRAMES_H

#include "wire/writer.h"

#define KERF_PROTOCOL_VERSION 1
#define KERF_MAX_REQUEST_BYTES ((size_t)16 << 20) /* from a client */
#define KERF_MAX_REQUEST_VALUES 2000000
#define KERF_MAX_REPLY_BYTES ((size_t)1 << 30) /* from the server */

/* Gathers a stream's bytes into messages. Zero it, then set `format` and `max_bytes`. */
typedef struct kerf_frames {
    kerf_format format;
    size_t max_bytes; /* of one message */
    kerf_bytes buffer;
    size_t start;      /* of the first message not yet taken */
    size_t searched;   /* bytes after `start` that hold no line's end */
    bool in_parts;     /* whether kerf_frames_feed_part feeds it */
    size_t unfinished; /* bytes at the buffer's end of a message whose last part has not come */
} kerf_frames;

typedef struct kerf_frame {
    const uint8_t *bytes; /* NULL if no whole message has arrived yet */
    size_t size;
    kerf_format format;
} kerf_frame;

/* The format that a stream's first byte announces. False if it announces neither. */
bool kerf_frames_detect(uint8_t first_byte, kerf_format *format);

void kerf_frames_feed(kerf_frames *frames, const void *bytes, size_t size);
/* In place of that, for a carrier such as WebSocket that marks each message's end and format itself. */
void kerf_frames_feed_part(kerf_frames *frames, kerf_format format, const void *bytes, size_t size, bool last);
/* Takes the next message, which holds until the next call on `frames`. Blank lines are skipped. Fails with
 * KERF_TOO_LARGE, after which the stream is lost. */
kerf_status kerf_frames_next(kerf_frames *frames, kerf_frame *frame, kerf_error *error);
void kerf_frames_free(kerf_frames *frames);

/* Starts a framed message on the end of `out`: a map, with its `type` written. */
kerf_writer kerf_message_open(kerf_bytes *out, kerf_format format, const char *type);
/* Closes that map, and the frame. */
void kerf_message_close(kerf_writer *writer);

#endif
