/* The client's copy of the world. It takes what the server sends as structs, and so knows nothing of encodings. */
#ifndef KERF_CLIENT_MIRROR_H
#define KERF_CLIENT_MIRROR_H

#include "mirrored.h"

typedef struct kerf_mirror_snapshot {
    uint64_t tick;
    bool full;   /* the entities that it leaves out are gone */
    bool jumped; /* nothing is to be blended into it; it is then full too */
    const kerf_entity *entities;
    size_t entity_count;
    const kerf_id *removed;
    size_t removed_count;
} kerf_mirror_snapshot;

typedef KERF_ARRAY(kerf_mirrored *) kerf_mirror_list;

/* A zeroed one is empty. */
typedef struct kerf_mirror {
    uint64_t tick;
    double memory; /* ticks for which poses, and entities that are gone, are kept for frames to show */
    kerf_id_map entities;
    kerf_mirror_list lists[KERF_ENTITY_KIND_COUNT]; /* by rising id */
    kerf_mirror_list departed;                      /* in the order that they went */
    kerf_id_map described;                          /* the kerf_portrait of each since the last snapshot */
    kerf_stock stock;                               /* its size counts the entities too */
    bool restarted;                                 /* from a new connection until its first snapshot */
} kerf_mirror;

/* It copies the profile, and changes no entity until the next snapshot. */
void kerf_mirror_describe(kerf_mirror *mirror, kerf_id id, const kerf_portrait *profile);
/* False, with nothing changed, if the snapshot contradicts the descriptions. */
bool kerf_mirror_apply(kerf_mirror *mirror, const kerf_mirror_snapshot *snapshot);
/* For a new connection, which describes everything again. The picture stays until its first snapshot. */
void kerf_mirror_restart(kerf_mirror *mirror);
/* NULL if there is no such entity of that kind. */
kerf_mirrored *kerf_mirror_find(const kerf_mirror *mirror, kerf_entity_kind kind, kerf_client_target target);
/* For another world: nothing stays but its serials, so that no new shape has an old one's. */
void kerf_mirror_clear(kerf_mirror *mirror);
void kerf_mirror_free(kerf_mirror *mirror);

#endif
