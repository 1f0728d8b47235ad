#include "base/shared.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct header {
    _Alignas(max_align_t) atomic_uint references;
} header;

static header *header_of(const void *block) { return (header *)block - 1; }

void *kerf_shared_resize(void *block, size_t size) {
    header *head = kerf_reallocate(block ? header_of(block) : NULL, 1, sizeof *head + size);
    atomic_init(&head->references, 1);
    return head + 1;
}

void *kerf_shared_copy(const void *items, size_t count, size_t size) {
    return count ? memcpy(kerf_shared_resize(NULL, count * size), items, count * size) : NULL;
}

char *kerf_shared_text(const char *text) { return kerf_shared_copy(text, kerf_text_size(text), 1); }

void *kerf_shared_retain(const void *block) {
    if (block) atomic_fetch_add_explicit(&header_of(block)->references, 1, memory_order_relaxed);
    return (void *)block;
}

void kerf_shared_release(const void *block) {
    if (block && atomic_fetch_sub_explicit(&header_of(block)->references, 1, memory_order_acq_rel) == 1)
        free(header_of(block));
}

bool kerf_shared_is_sole(const void *block) {
    return block && atomic_load_explicit(&header_of(block)->references, memory_order_acquire) == 1;
}
