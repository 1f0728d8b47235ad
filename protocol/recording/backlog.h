/* Chunks on their way from the tick to a file. One thread adds them, and any may write them. */
#ifndef KERF_RECORDING_BACKLOG_H
#define KERF_RECORDING_BACKLOG_H

#include "recording/parts.h"
#include "recording/track_store.h"

#include <pthread.h>

typedef struct kerf_parcel {
    kerf_chunk chunk;
    kerf_content content; /* of a keyframe or a segment: its save */
    kerf_bytes trailer;   /* what follows a segment's list of parts */
} kerf_parcel;

/* Parcels are counted from the backlog's start. */
typedef struct kerf_backlog_state {
    uint64_t added, taken, written;
    size_t bytes; /* of those that are not yet taken */
    bool failed;
} kerf_backlog_state;

typedef struct kerf_backlog {
    bool sync, threaded;
    pthread_t thread;

    pthread_mutex_t lock; /* never held while the disk is waited for */
    pthread_cond_t wake;
    KERF_ARRAY(kerf_parcel) parcels;
    kerf_backlog_state state;
    uint64_t awaited; /* someone waits for so many to be written */
    kerf_error failure;
    bool leaving;

    pthread_mutex_t writing; /* over the rest */
    kerf_chunk_writer writer;
    kerf_parts parts;
} kerf_backlog;

/* Zero it and open its `writer` first. With `threaded`, a thread of its own does the writing. */
void kerf_backlog_start(kerf_backlog *backlog, bool sync, bool threaded);
/* Writes what is left first. */
void kerf_backlog_free(kerf_backlog *backlog);

void kerf_backlog_add(kerf_backlog *backlog, kerf_parcel parcel);
/* Lets the first `count` parcels be written without waiting for later ones. */
void kerf_backlog_await(kerf_backlog *backlog, uint64_t count);
/* Writes those that are awaited or, if none is or with `all`, every one. */
void kerf_backlog_write(kerf_backlog *backlog, bool all);
/* Nothing more is written. Only the first failure counts. */
void kerf_backlog_fail(kerf_backlog *backlog, const kerf_error *failure);
/* `failure` may be NULL. */
kerf_backlog_state kerf_backlog_look(kerf_backlog *backlog, kerf_error *failure);

#endif
