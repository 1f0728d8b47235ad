/* The tiles that one subscriber can see, how far it has each, and which it is sent next. */
#ifndef KERF_BROADCAST_VIEWS_H
#define KERF_BROADCAST_VIEWS_H

#include "base/sort.h"
#include "broadcast/excerpts.h"
#include "broadcast/interest.h"
#include "packed/snapshot_data.h"

typedef struct kerf_view {
    uint64_t number;
    kerf_tile *tile; /* as of the last survey */
    bool opened;     /* whether any of it has been sent */
    bool chosen;     /* for the snapshot in hand */
    uint64_t since;  /* the tile's `changed`, when it was last sent */
    uint64_t version;
    uint64_t waited; /* snapshots that have passed it over since */
} kerf_view;

/* A zeroed one sees nothing. */
typedef struct kerf_views {
    KERF_ARRAY(kerf_view) list; /* by rising number */
    kerf_region region;         /* as it was when all tiles were last looked at */
    /* Bytes that may go to the nearest tiles, and to those that have waited longest. Either may be owed. */
    double near_purse, far_purse;
    KERF_ARRAY(kerf_keyed) due;
} kerf_views;

/* How one viewer takes tiles. */
typedef struct kerf_taste {
    kerf_format format;
    kerf_encoding encoding;
    uint64_t interval;
} kerf_taste;

/* Brings the list up to the catalog, given the `notes` since the last survey; or, `afresh`, without them. The numbers
 * of opened tiles that go are added to `closed`, rising. Returns whether one went out of sight with its members. */
bool kerf_views_survey(kerf_views *views, kerf_catalog *catalog, const kerf_region *region, const kerf_note *notes,
                       size_t note_count, bool afresh, kerf_ids *closed);
bool kerf_views_have(const kerf_views *views, uint64_t number);
/* Marks as chosen the tiles that have news, as far as `allowance` bytes for each snapshot go; 0 is no limit. Returns
 * the bytes that it expects them to take. */
double kerf_views_choose(kerf_views *views, kerf_catalog *catalog, kerf_taste taste, double allowance);
void kerf_views_free(kerf_views *views);

#endif
