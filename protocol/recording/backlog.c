#include "recording/backlog.h"

#include "base/memory.h"

#include <string.h>

static size_t weight(const kerf_parcel *parcel) {
    return sizeof *parcel + parcel->content.bytes.count + parcel->content.held;
}

void kerf_backlog_add(kerf_backlog *backlog, kerf_parcel parcel) {
    pthread_mutex_lock(&backlog->lock);
    kerf_array_push(backlog->parcels, parcel);
    backlog->state.added++;
    backlog->state.bytes += weight(&parcel);
    pthread_mutex_unlock(&backlog->lock);
    pthread_cond_signal(&backlog->wake);
}

void kerf_backlog_await(kerf_backlog *backlog, uint64_t count) {
    pthread_mutex_lock(&backlog->lock);
    backlog->awaited = count;
    pthread_mutex_unlock(&backlog->lock);
}

void kerf_backlog_fail(kerf_backlog *backlog, const kerf_error *failure) {
    pthread_mutex_lock(&backlog->lock);
    if (!backlog->state.failed) backlog->failure = *failure;
    backlog->state.failed = true;
    pthread_mutex_unlock(&backlog->lock);
}

kerf_backlog_state kerf_backlog_look(kerf_backlog *backlog, kerf_error *failure) {
    pthread_mutex_lock(&backlog->lock);
    kerf_backlog_state state = backlog->state;
    if (failure && state.failed) *failure = backlog->failure;
    pthread_mutex_unlock(&backlog->lock);
    return state;
}

/* ---- Writing ---- */

static bool is_last(uint32_t tag) { return tag == KERF_CHUNK_STOP || tag == KERF_CHUNK_END; }

static void write_and_free(kerf_backlog *backlog, kerf_parcel *parcel) {
    kerf_chunk_writer *writer = &backlog->writer;
    kerf_bytes *bytes = &parcel->content.bytes;
    uint32_t tag = parcel->chunk.tag;
    if (parcel->content.make) parcel->content.make(parcel->content.context, bytes);
    if (tag == KERF_CHUNK_KEYFRAME || tag == KERF_CHUNK_SEGMENT) {
        kerf_bytes list = {0};
        kerf_parts_write(&backlog->parts, writer, bytes, &list);
        kerf_write_bytes(&list, parcel->trailer.items, parcel->trailer.count);
        kerf_array_free(*bytes);
        *bytes = list;
    }
    if (is_last(tag)) kerf_chunk_writer_add_index(writer);
    kerf_chunk_writer_add(writer, parcel->chunk, bytes->items, bytes->count);
    kerf_array_free(*bytes);
    kerf_array_free(parcel->trailer);
}

/* Free the result. */
static kerf_parcel *take(kerf_backlog *backlog, bool all, size_t *count) {
    pthread_mutex_lock(&backlog->lock);
    kerf_backlog_state *state = &backlog->state;
    *count = (size_t)((all || backlog->awaited <= state->taken ? state->added : backlog->awaited) - state->taken);
    kerf_parcel *taken = NULL, *parcels = backlog->parcels.items;
    if (*count) {
        taken = kerf_duplicate(parcels, *count, sizeof *parcels);
        backlog->parcels.count -= *count;
        memmove(parcels, parcels + *count, backlog->parcels.count * sizeof *parcels);
    }
    for (size_t i = 0; i < *count; i++) state->bytes -= weight(&taken[i]);
    state->taken += *count;
    if (state->failed) backlog->writer.failure = backlog->failure;
    pthread_mutex_unlock(&backlog->lock);
    return taken;
}

void kerf_backlog_write(kerf_backlog *backlog, bool all) {
    pthread_mutex_lock(&backlog->writing);
    kerf_chunk_writer *writer = &backlog->writer;
    size_t count;
    kerf_parcel *parcels = take(backlog, all, &count);
    bool ends = count && is_last(parcels[count - 1].chunk.tag);
    for (size_t i = 0; i < count; i++) write_and_free(backlog, &parcels[i]);
    free(parcels);
    if (count) kerf_chunk_writer_flush(writer, backlog->sync || ends);
    if (ends) kerf_chunk_writer_close(writer);
    if (writer->failure.status != KERF_OK) {
        kerf_backlog_fail(backlog, &writer->failure);
    } else {
        pthread_mutex_lock(&backlog->lock);
        backlog->state.written += count;
        pthread_mutex_unlock(&backlog->lock);
    }
    pthread_mutex_unlock(&backlog->writing);
}

static void *keep_writing(void *argument) {
    kerf_backlog *backlog = argument;
    for (;;) {
        pthread_mutex_lock(&backlog->lock);
        while (!backlog->parcels.count && !backlog->leaving) pthread_cond_wait(&backlog->wake, &backlog->lock);
        bool leaving = backlog->leaving;
        pthread_mutex_unlock(&backlog->lock);
        if (leaving) return NULL;
        kerf_backlog_write(backlog, true);
    }
}

void kerf_backlog_start(kerf_backlog *backlog, bool sync, bool threaded) {
    pthread_mutex_init(&backlog->lock, NULL);
    pthread_mutex_init(&backlog->writing, NULL);
    pthread_cond_init(&backlog->wake, NULL);
    backlog->sync = sync;
    if (backlog->writer.failure.status != KERF_OK) kerf_backlog_fail(backlog, &backlog->writer.failure);
    backlog->threaded = threaded && pthread_create(&backlog->thread, NULL, keep_writing, backlog) == 0;
}

void kerf_backlog_free(kerf_backlog *backlog) {
    pthread_mutex_lock(&backlog->lock);
    backlog->leaving = true;
    pthread_mutex_unlock(&backlog->lock);
    pthread_cond_signal(&backlog->wake);
    if (backlog->threaded) pthread_join(backlog->thread, NULL);
    kerf_backlog_write(backlog, true);
    kerf_chunk_writer_close(&backlog->writer);
    kerf_parts_free(&backlog->parts);
    kerf_array_free(backlog->parcels);
    pthread_cond_destroy(&backlog->wake);
    pthread_mutex_destroy(&backlog->writing);
    pthread_mutex_destroy(&backlog->lock);
}
