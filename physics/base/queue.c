#include "base/queue.h"

#include <stdbool.h>

kerf_queue kerf_queue_make(kerf_arena *arena, size_t limit) {
    kerf_queue queue = {.heap = KERF_ARENA_NEW(arena, kerf_queue_entry, limit)};
    queue.places = KERF_ARENA_ZEROED(arena, uint32_t, limit);
    return queue;
}

static bool precedes(const kerf_queue_entry *a, const kerf_queue_entry *b) {
    return a->priority != b->priority ? a->priority < b->priority : a->tie < b->tie;
}

static void put(kerf_queue *queue, size_t at, kerf_queue_entry entry) {
    queue->heap[at] = entry;
    queue->places[entry.item] = (uint32_t)at + 1;
}

/* Fills a hole in the heap with an entry, moving the hole up or down first as far as the order asks. */
static void settle(kerf_queue *queue, size_t hole, kerf_queue_entry entry) {
    const kerf_queue_entry *heap = queue->heap;
    for (; hole && precedes(&entry, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        put(queue, hole, heap[(hole - 1) / 2]);
    for (size_t child = 2 * hole + 1; child < queue->count; child = 2 * hole + 1) {
        if (child + 1 < queue->count && precedes(&heap[child + 1], &heap[child])) child++;
        if (!precedes(&heap[child], &entry)) break;
        put(queue, hole, heap[child]);
        hole = child;
    }
    put(queue, hole, entry);
}

void kerf_queue_set(kerf_queue *queue, kerf_queue_entry entry) {
    size_t hole = queue->places[entry.item] ? queue->places[entry.item] - 1 : queue->count++;
    settle(queue, hole, entry);
}

void kerf_queue_drop(kerf_queue *queue, uint32_t item) {
    size_t place = queue->places[item];
    if (!place) return;
    queue->places[item] = 0;
    if (place - 1 < --queue->count) settle(queue, place - 1, queue->heap[queue->count]);
}
