/* Blocks that no one changes while they have several holders, so that a world and its checkpoints can share them. Any
 * thread may take or give up a reference. All of these allow NULL. */
#ifndef KERF_BASE_SHARED_H
#define KERF_BASE_SHARED_H

#include <stdbool.h>
#include <stddef.h>

/* Not zeroed. It resizes a block that has one holder, or makes one from NULL. */
void *kerf_shared_resize(void *block, size_t size);
/* Copies, or NULL for nothing. */
void *kerf_shared_copy(const void *items, size_t count, size_t size);
char *kerf_shared_text(const char *text);

void *kerf_shared_retain(const void *block);
void kerf_shared_release(const void *block);
/* Whether the caller is its only holder. */
bool kerf_shared_is_sole(const void *block);

/* For a holder that is about to overwrite its pointer to one with a pointer to another. */
static inline void kerf_shared_trade(const void *held, const void *wanted) {
    if (held == wanted) return;
    kerf_shared_retain(wanted);
    kerf_shared_release(held);
}

#endif
