/* Finds and reads a file's chunks. It reads little more than it is asked for, however long the file is. */
#ifndef KERF_RECORDING_CHUNK_READER_H
#define KERF_RECORDING_CHUNK_READER_H

#include "recording/span.h"

#define KERF_KEPT_SPANS 32

typedef struct kerf_chunk_reader {
    int file;
    uint64_t salt;
    uint64_t size, end; /* of the file when it was opened, and of its last whole chunk */
    kerf_chunk last;
    kerf_error damage; /* that opening or a search has met; only a chunk's header that fails hides what follows */
    kerf_span tail;    /* what follows the last index chunk */
    struct kerf_kept_span {
        uint64_t offset, used;
        kerf_span span;
    } kept[KERF_KEPT_SPANS];
    uint64_t uses;
    kerf_bytes stored;
} kerf_chunk_reader;

/* Takes over an open file. Close a zeroed reader after a failure too. */
kerf_status kerf_chunk_reader_open(kerf_chunk_reader *reader, int file, kerf_error *error);
void kerf_chunk_reader_close(kerf_chunk_reader *reader);

/* The last chunk of a tag whose key is at most `key`, and the first whose key is above. A missing one is zeroed. */
typedef struct kerf_neighbours {
    kerf_chunk before, after;
} kerf_neighbours;

kerf_neighbours kerf_chunk_find(kerf_chunk_reader *reader, uint32_t tag, uint64_t key);

/* Fails with KERF_NOT_FOUND if the file ends, or holds only zeros, before a whole chunk at this offset does. */
kerf_status kerf_chunk_header_at(kerf_chunk_reader *reader, uint64_t offset, kerf_chunk_header *header,
                                 kerf_error *error);
/* Both check the chunk and, unless `payload` is NULL, unpack it into that. */
kerf_status kerf_chunk_read_after(kerf_chunk_reader *reader, const kerf_chunk_header *header, kerf_bytes *payload,
                                  kerf_error *error);
kerf_status kerf_chunk_read(kerf_chunk_reader *reader, kerf_chunk chunk, kerf_bytes *payload, kerf_error *error);
/* Reads the chunk with exactly this key, which the one at `wanted_at` refers to. */
kerf_status kerf_chunk_read_numbered(kerf_chunk_reader *reader, uint32_t tag, uint64_t key, uint64_t wanted_at,
                                     kerf_bytes *payload, kerf_error *error);

#endif
