/* A priority queue of indices, each of which is in it at most once. */
#ifndef KERF_BASE_QUEUE_H
#define KERF_BASE_QUEUE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct kerf_queue_entry {
    double priority;
    uint64_t tie; /* unique, so that the order never depends on the history */
    uint32_t item;
} kerf_queue_entry;

typedef struct kerf_queue {
    kerf_queue_entry *heap;
    uint32_t *places; /* for each item, its place in the heap plus one; 0 if it is not there */
    size_t count;
} kerf_queue;

/* For items below `limit`. */
kerf_queue kerf_queue_make(kerf_arena *arena, size_t limit);
/* Adds an item, or moves it. */
void kerf_queue_set(kerf_queue *queue, kerf_queue_entry entry);
/* Does nothing if the item is not there. */
void kerf_queue_drop(kerf_queue *queue, uint32_t item);

/* The item with the lowest priority, of a queue that is not empty. */
static inline uint32_t kerf_queue_first(const kerf_queue *queue) { return queue->heap[0].item; }

#endif
