/* The chunks between one index chunk and the next, by tag, with links that reach any earlier span in a few hops. */
#ifndef KERF_RECORDING_SPAN_H
#define KERF_RECORDING_SPAN_H

#include "recording/container.h"

#define KERF_MAX_TAGS 256 /* different ones in a file */
#define KERF_MAX_LINKS 64

/* The chunks of one tag, never none. The first is the last of an earlier span, if any had one. */
typedef KERF_ARRAY(kerf_chunk) kerf_series;

/* A zeroed one is the first of a file. */
typedef struct kerf_span {
    uint64_t number;
    uint64_t links[KERF_MAX_LINKS]; /* rising offsets of earlier index chunks; the last is the one just before */
    uint32_t link_count;
    KERF_ARRAY(kerf_series) series;
    size_t added; /* chunks of its own */
} kerf_span;

/* The offset of the index chunk before it, or 0. */
uint64_t kerf_span_start(const kerf_span *span);
/* NULL if the file has had no such chunk so far. */
const kerf_series *kerf_span_series(const kerf_span *span, uint32_t tag);
/* The file's last chunk with this tag so far; or a zeroed one. */
kerf_chunk kerf_span_last(const kerf_span *span, uint32_t tag);

/* Refuses a chunk whose key is below that of the last with its tag, and a tag past the limit. */
bool kerf_span_add(kerf_span *span, kerf_chunk chunk);
/* Turns it into the next span, now that its index chunk lies at `offset`. */
void kerf_span_advance(kerf_span *span, uint64_t offset);

/* An index chunk's payload. */
void kerf_span_write(const kerf_span *span, kerf_bytes *out);
/* Replaces what the span holds. Returns false if the payload makes no sense. */
bool kerf_span_read(kerf_span *span, kerf_chunk index, const kerf_bytes *payload);

void kerf_span_copy(kerf_span *span, const kerf_span *original);
/* Leaves it zeroed. */
void kerf_span_free(kerf_span *span);

#endif
