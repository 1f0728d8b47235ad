#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

void *kerf_allocate(size_t count, size_t size) { return checked(count && size ? calloc(count, size) : calloc(1, 1)); }

void *kerf_reallocate(void *block, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) abort();
    return checked(realloc(block, count && size ? count * size : 1));
}

void *kerf_duplicate(const void *items, size_t count, size_t size) {
    void *copy = kerf_reallocate(NULL, count, size);
    if (count) memcpy(copy, items, count * size);
    return copy;
}

void *kerf_duplicate_into(void *block, const void *items, size_t size) {
    return memcpy(kerf_reallocate(block, 1, size), items, size);
}

char *kerf_duplicate_text(const char *text) { return text ? kerf_duplicate(text, strlen(text) + 1, 1) : NULL; }

size_t kerf_text_size(const char *text) { return text ? strlen(text) + 1 : 0; }

const char *kerf_pack_text(char **at, const char *text) {
    if (!text) return NULL;
    const char *copy = memcpy(*at, text, kerf_text_size(text));
    *at += kerf_text_size(text);
    return copy;
}
