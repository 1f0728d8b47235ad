/* The mushroom clouds that stand at a track's tick, found from the explosions before it. */
#ifndef KERF_TRACK_CLOUDS_H
#define KERF_TRACK_CLOUDS_H

#include "track/reader.h"

#define KERF_CLOUD_MEMORY 300  /* seconds of ticks that are searched */
#define KERF_CLOUD_AFTERLIFE 2 /* a cloud is listed for so many of its durations, for those who draw it fading */

typedef struct kerf_past_cloud {
    kerf_cloud cloud;
    uint64_t tick;
    double clock; /* as a sample's */
} kerf_past_cloud;

/* What has been read so far. A zeroed one is empty. */
typedef struct kerf_track_clouds {
    KERF_ARRAY(kerf_past_cloud) found; /* by tick */
    kerf_id_map read;                  /* the ticks whose explosions have been, each plus 1 */
} kerf_track_clouds;

/* Gives the latest few, oldest first, and how many. It reads only the blocks that have explosions, each once. */
size_t kerf_track_clouds_list(kerf_track_clouds *clouds, kerf_track_reader *reader,
                              kerf_standing_cloud listed[KERF_MAX_CLOUDS]);
void kerf_track_clouds_free(kerf_track_clouds *clouds);

#endif
