/* Heap allocation that never returns NULL: sizes are bounded at the border, so running out ends the process. */
#ifndef KERF_BASE_MEMORY_H
#define KERF_BASE_MEMORY_H

#include <stddef.h>

#define KERF_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for `count` items. Release it with free. */
void *kerf_allocate(size_t count, size_t size);
/* Resizes a block, or makes one from NULL. What is added is not zeroed. */
void *kerf_reallocate(void *block, size_t count, size_t size);
void *kerf_duplicate(const void *items, size_t count, size_t size);
/* The same, in a block that is there to be used again, or NULL. */
void *kerf_duplicate_into(void *block, const void *items, size_t size);
/* A copy of the text, or NULL for NULL. */
char *kerf_duplicate_text(const char *text);
/* For texts that share a block: the bytes that one takes, and a copy at `*at`, which moves on. Both allow NULL. */
size_t kerf_text_size(const char *text);
const char *kerf_pack_text(char **at, const char *text);

#define KERF_NEW(type, count) ((type *)kerf_allocate((count), sizeof(type)))

/* Asks for memory that will soon be read. */
static inline __attribute__((always_inline)) void kerf_prefetch(const void *start, size_t size) {
#pragma GCC unroll 8
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)start + at);
    __asm__ volatile(""); /* gcc drops a call to a function that does nothing but prefetch. */
}

#endif
