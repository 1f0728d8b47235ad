#include "base/array.h"

#include "base/memory.h"

void *kerf_array_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    size_t grown = *capacity + *capacity / 2 + (size == 1 ? 64 : 4); /* bytes come a few at a time */
    *capacity = grown > wanted ? grown : wanted;
    return kerf_reallocate(items, *capacity, size);
}
