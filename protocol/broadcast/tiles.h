/* A catalog's entities by place. Each is in one tile of a loose grid, of a size that suits its own, and all are in one
 * more tile, for the viewers of the whole world. */
#ifndef KERF_BROADCAST_TILES_H
#define KERF_BROADCAST_TILES_H

#include "broadcast/listed.h"
#include "math/bounds.h"
#include "packed/stream.h"

#define KERF_TILE_SIZE 16.0 /* metres, of the smallest */
#define KERF_WHOLE_WORLD 1  /* that tile's number */

/* A tile's packed stream, for all who take it at one rate. */
typedef struct kerf_lane {
    uint64_t interval;
    uint64_t serial;            /* that it has been brought to */
    uint64_t version, previous; /* name its state, and the one that `delta` starts from; never 0 */
    kerf_stream stream;
    kerf_bytes delta, keyframe; /* the second is empty until it is asked for */
} kerf_lane;

typedef struct kerf_tile {
    uint64_t number, key;
    kerf_vec3 center;
    double size;
    kerf_bounds bounds;                      /* holds all that it has held, so sleepers don't flicker as others pass */
    KERF_ARRAY(const kerf_entity *) members; /* of kerf_listed, by rising id */
    uint64_t changed, introduced; /* the last serials with any change, and with a new member or description */
    uint64_t grown;
    bool untidy, has_leavers;
    size_t sorted; /* the members that were there when it was last tidy */
    KERF_ARRAY(kerf_lane *) lanes;
    struct kerf_excerpt *excerpts; /* until the next rest */
} kerf_tile;

/* A zeroed one is empty. */
typedef struct kerf_tiles {
    kerf_tile whole;
    kerf_id_map by_key, by_number; /* the others; an empty one ends, and its number never comes back */
    uint64_t made;
    KERF_ARRAY(kerf_tile *) untidy;
} kerf_tiles;

/* For an entity that is new or has changed. It needs a tile at least `size` across. */
void kerf_tiles_place(kerf_tiles *tiles, kerf_listed *listed, kerf_bounds bounds, double size, kerf_journal *journal);
/* It must stay in memory until they are settled. */
void kerf_tiles_remove(kerf_tiles *tiles, kerf_listed *listed, kerf_journal *journal);
/* At the end of an update. */
void kerf_tiles_settle(kerf_tiles *tiles);

/* NULL if it has ended. */
kerf_tile *kerf_tiles_find(kerf_tiles *tiles, uint64_t number);
void kerf_tiles_close_lanes(kerf_tiles *tiles, uint64_t interval);
void kerf_tiles_free(kerf_tiles *tiles);

#endif
