/* Finds a body's slot from its id or its name, and lists the bodies in order of id. */
#ifndef KERF_WORLD_DIRECTORY_H
#define KERF_WORLD_DIRECTORY_H

#include "base/array.h"
#include "kerf/world.h"

typedef struct kerf_listing {
    kerf_id id;
    uint32_t slot; /* KERF_NONE once the body is gone */
} kerf_listing;

typedef struct kerf_named {
    const char *name; /* the body's own text; NULL in a free entry */
    uint64_t hash;
    kerf_id id;
} kerf_named;

/* A zeroed one is empty. */
typedef struct kerf_directory {
    KERF_ARRAY(kerf_listing) listings; /* by rising id */
    size_t count;                      /* of those that are not gone */
    kerf_named *names;                 /* an open hash table, a power of two long and at most half full */
    size_t name_count, name_capacity;
} kerf_directory;

/* The id is higher than all before it. The name may be NULL; else it is not taken, and lasts while it is listed. */
void kerf_directory_add(kerf_directory *directory, kerf_id id, const char *name, uint32_t slot);
void kerf_directory_remove(kerf_directory *directory, kerf_id id, const char *name);
/* Frees a name for another. NULL is allowed. */
void kerf_directory_unname(kerf_directory *directory, const char *name);
/* KERF_NONE if there is no such body. */
uint32_t kerf_directory_slot(const kerf_directory *directory, kerf_id id);
/* 0 if there is no such body. */
kerf_id kerf_directory_id(const kerf_directory *directory, const char *name);
/* Walks the slots in order of id, from a cursor that starts at 0. KERF_NONE at the end. */
uint32_t kerf_directory_next(const kerf_directory *directory, size_t *cursor);
/* The copy points at the same names. */
void kerf_directory_copy(kerf_directory *to, const kerf_directory *from);
void kerf_directory_free(kerf_directory *directory);

#endif
