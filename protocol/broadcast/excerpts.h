/* What a tile has for the viewers that last had it at one serial. It is encoded once, whoever asks. */
#ifndef KERF_BROADCAST_EXCERPTS_H
#define KERF_BROADCAST_EXCERPTS_H

#include "broadcast/catalog.h"

/* The items of one of a plain snapshot's lists. */
typedef struct kerf_items {
    kerf_bytes bytes;
    size_t count;
} kerf_items;

/* It holds until the catalog rests. */
typedef struct kerf_excerpt {
    struct kerf_excerpt *next;
    const kerf_tile *tile;
    uint64_t since;                      /* 0 for a viewer that has none of it */
    KERF_ARRAY(kerf_listed *) newcomers; /* the members that came, or were described, after that */
    bool written[KERF_FORMAT_COUNT];
    kerf_items items[KERF_FORMAT_COUNT][KERF_ENTITY_KIND_COUNT];
    kerf_bytes keyframe; /* of no lane */
} kerf_excerpt;

/* A tile's next block for one viewer. */
typedef struct kerf_offer {
    const kerf_bytes *bytes; /* NULL if it needs none */
    bool keyframe;
    uint64_t version; /* that the viewer then has */
} kerf_offer;

kerf_excerpt *kerf_excerpt_of(kerf_catalog *catalog, kerf_tile *tile, uint64_t since);
/* One for each kind of entity. */
const kerf_items *kerf_excerpt_items(kerf_excerpt *excerpt, kerf_format format);
/* For a packed viewer that has this version of the tile, or 0. */
kerf_offer kerf_offer_block(kerf_catalog *catalog, kerf_tile *tile, uint64_t interval, uint64_t version);
void kerf_excerpts_free(kerf_catalog *catalog);

#endif
