#include "world/directory.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"

static uint64_t hash_name(const char *name) { return kerf_hash_bytes(0, name, strlen(name)); }

/* The name's entry, or the free one that it would take. */
static kerf_named *find_name(const kerf_directory *directory, const char *name, uint64_t hash) {
    size_t mask = directory->name_capacity - 1;
    for (size_t at = (size_t)hash & mask;; at = (at + 1) & mask) {
        kerf_named *entry = &directory->names[at];
        if (!entry->name || (entry->hash == hash && strcmp(entry->name, name) == 0)) return entry;
    }
}

static void add_name(kerf_directory *directory, const char *name, kerf_id id) {
    if (2 * ++directory->name_count > directory->name_capacity) {
        kerf_named *old = directory->names;
        size_t old_capacity = directory->name_capacity;
        directory->name_capacity = old_capacity ? 2 * old_capacity : 16;
        directory->names = KERF_NEW(kerf_named, directory->name_capacity);
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].name) *find_name(directory, old[i].name, old[i].hash) = old[i];
        free(old);
    }
    uint64_t hash = hash_name(name);
    *find_name(directory, name, hash) = (kerf_named){name, hash, id};
}

/* The entries after the gap may have been displaced by it, so each is put in again. */
void kerf_directory_unname(kerf_directory *directory, const char *name) {
    if (!name) return;
    size_t mask = directory->name_capacity - 1;
    size_t at = (size_t)(find_name(directory, name, hash_name(name)) - directory->names);
    directory->names[at].name = NULL;
    directory->name_count--;
    for (at = (at + 1) & mask; directory->names[at].name; at = (at + 1) & mask) {
        kerf_named entry = directory->names[at];
        directory->names[at].name = NULL;
        *find_name(directory, entry.name, entry.hash) = entry;
    }
}

static kerf_listing *find_listing(const kerf_directory *directory, kerf_id id) {
    size_t at = KERF_PLACE_OF(directory->listings, kerf_listing, id, id);
    return at < directory->listings.count && directory->listings.items[at].id == id ? &directory->listings.items[at]
                                                                                    : NULL;
}

void kerf_directory_add(kerf_directory *directory, kerf_id id, const char *name, uint32_t slot) {
    kerf_array_push(directory->listings, (kerf_listing){id, slot});
    directory->count++;
    if (name) add_name(directory, name, id);
}

void kerf_directory_remove(kerf_directory *directory, kerf_id id, const char *name) {
    kerf_listing *listing = find_listing(directory, id);
    if (!listing) return;
    listing->slot = KERF_NONE;
    kerf_directory_unname(directory, name);
    if (2 * --directory->count >= directory->listings.count) return;

    size_t kept = 0;
    for (size_t i = 0; i < directory->listings.count; i++)
        if (directory->listings.items[i].slot != KERF_NONE)
            directory->listings.items[kept++] = directory->listings.items[i];
    directory->listings.count = kept;
}

uint32_t kerf_directory_slot(const kerf_directory *directory, kerf_id id) {
    const kerf_listing *listing = find_listing(directory, id);
    return listing ? listing->slot : KERF_NONE;
}

kerf_id kerf_directory_id(const kerf_directory *directory, const char *name) {
    if (!name || !directory->name_count) return 0;
    const kerf_named *entry = find_name(directory, name, hash_name(name));
    return entry->name ? entry->id : 0;
}

uint32_t kerf_directory_next(const kerf_directory *directory, size_t *cursor) {
    while (*cursor < directory->listings.count) {
        uint32_t slot = directory->listings.items[(*cursor)++].slot;
        if (slot != KERF_NONE) return slot;
    }
    return KERF_NONE;
}

void kerf_directory_copy(kerf_directory *to, const kerf_directory *from) {
    kerf_array_copy(to->listings, from->listings);
    if (from->name_capacity != to->name_capacity)
        to->names = kerf_reallocate(to->names, from->name_capacity, sizeof *to->names);
    if (from->name_capacity) memcpy(to->names, from->names, from->name_capacity * sizeof *to->names);
    to->count = from->count;
    to->name_count = from->name_count;
    to->name_capacity = from->name_capacity;
}

void kerf_directory_free(kerf_directory *directory) {
    kerf_array_free(directory->listings);
    free(directory->names);
}
