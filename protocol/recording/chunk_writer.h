/* Appends chunks, and their index, to a file that no other process may write. It waits for the disk. A failure sticks,
 * and nothing is written after it. */
#ifndef KERF_RECORDING_CHUNK_WRITER_H
#define KERF_RECORDING_CHUNK_WRITER_H

#include "recording/chunk_reader.h"

/* A span ends at either, which bounds what opening a file must read. */
#define KERF_SPAN_CHUNKS 256
#define KERF_SPAN_BYTES ((uint64_t)1 << 20)

typedef struct kerf_chunk_writer {
    int file; /* or -1 */
    uint64_t salt;
    uint64_t written;   /* bytes in the file */
    kerf_bytes waiting; /* whole chunks that are not yet in it */
    kerf_span span;
    kerf_error failure;
} kerf_chunk_writer;

/* Takes the lock that every writer holds, until all copies of the descriptor are closed. Fails with KERF_CONFLICT. */
kerf_status kerf_recording_lock(int file, kerf_error *error);
/* Makes the name of a file or folder last through a power cut. Returns 0, or the value of errno. */
int kerf_sync_entry(const char *path);

/* An earlier recording is written over only with `replace`, and a file of another kind never: either fails with
 * KERF_CONFLICT. A full disk is not a failure of the call, but the writer's first. */
kerf_status kerf_chunk_writer_create(kerf_chunk_writer *writer, const char *path, bool replace, uint64_t salt,
                                     kerf_error *error);
/* Starts in an empty file that is open, and stays the caller's. */
void kerf_chunk_writer_fill(kerf_chunk_writer *writer, int file, uint64_t salt);
/* Goes on after the last whole chunk of a file that is locked, and cuts off what follows that. */
void kerf_chunk_writer_continue(kerf_chunk_writer *writer, const kerf_chunk_reader *reader);

/* The chunk's offset is ignored. */
void kerf_chunk_writer_add(kerf_chunk_writer *writer, kerf_chunk chunk, const void *payload, size_t size);
/* Ends the span early. */
void kerf_chunk_writer_add_index(kerf_chunk_writer *writer);
/* Hands all to the system, where it outlasts the process; with `sync`, to the disk too. */
void kerf_chunk_writer_flush(kerf_chunk_writer *writer, bool sync);
/* Fails it with a value of errno, unless that is 0. */
void kerf_chunk_writer_fail(kerf_chunk_writer *writer, int problem);
/* Drops what has not been flushed. It may be called again. */
void kerf_chunk_writer_close(kerf_chunk_writer *writer);

#endif
