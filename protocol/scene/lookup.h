/* Finds pointers by a 128-bit digest of what they stand for. A zeroed lookup is empty. */
#ifndef KERF_SCENE_LOOKUP_H
#define KERF_SCENE_LOOKUP_H

#include <stddef.h>
#include <stdint.h>

typedef struct kerf_digest {
    uint64_t low, high;
} kerf_digest;

typedef struct kerf_lookup {
    struct kerf_lookup_slot {
        kerf_digest key;
        void *value; /* NULL in a free slot */
    } * slots;
    size_t capacity, count;
} kerf_lookup;

kerf_digest kerf_digest_of(const void *bytes, size_t size);

/* The value, or NULL. */
void *kerf_lookup_find(const kerf_lookup *lookup, kerf_digest key);
/* The key must be new, and the value not NULL. */
void kerf_lookup_add(kerf_lookup *lookup, kerf_digest key, void *value);
/* Leaves it empty. The values stay the caller's. */
void kerf_lookup_free(kerf_lookup *lookup);

#endif
