#include "scene/lookup.h"

#include "base/memory.h"

#include <stdlib.h>
#include <xxhash.h>

kerf_digest kerf_digest_of(const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (kerf_digest){hash.low64, hash.high64};
}

static struct kerf_lookup_slot *slot_for(const kerf_lookup *lookup, kerf_digest key) {
    for (uint64_t at = key.low;; at++) {
        struct kerf_lookup_slot *slot = &lookup->slots[at & (lookup->capacity - 1)];
        if (!slot->value || (slot->key.low == key.low && slot->key.high == key.high)) return slot;
    }
}

void *kerf_lookup_find(const kerf_lookup *lookup, kerf_digest key) {
    return lookup->count ? slot_for(lookup, key)->value : NULL;
}

void kerf_lookup_add(kerf_lookup *lookup, kerf_digest key, void *value) {
    if (2 * lookup->count >= lookup->capacity) {
        kerf_lookup old = *lookup;
        lookup->capacity = old.capacity ? 2 * old.capacity : 16;
        lookup->slots = KERF_NEW(struct kerf_lookup_slot, lookup->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].value) *slot_for(lookup, old.slots[i].key) = old.slots[i];
        free(old.slots);
    }
    *slot_for(lookup, key) = (struct kerf_lookup_slot){key, value};
    lookup->count++;
}

void kerf_lookup_free(kerf_lookup *lookup) {
    free(lookup->slots);
    *lookup = (kerf_lookup){0};
}
