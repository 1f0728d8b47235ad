/* One body's recent poses, in a few bytes a tick.
 *
 * A pose is rounded to seven integers. A track holds the newest, with its first and second differences, and for each
 * tick a record of the third, which is near zero unless the body is struck. It is read backwards from the present, so
 * old records can simply be dropped. */
#ifndef KERF_HISTORY_TRACK_H
#define KERF_HISTORY_TRACK_H

#include "base/bytes.h"

enum { KERF_TRACK_VALUES = 7, KERF_TRACK_ORDERS = 3 };

typedef struct kerf_track {
    uint32_t slot;
    uint32_t length; /* in ticks */
    kerf_vec3 pivot; /* the point that it follows, in the body's frame: one near the body, wherever its origin is */
    uint64_t orders[KERF_TRACK_ORDERS][KERF_TRACK_VALUES];
    float strides[2]; /* the pivot's longest move along an axis in one tick: in this window of ticks, and the last */
    kerf_bytes records;
} kerf_track;

/* Of a body that has stood still so far. */
kerf_track kerf_track_begin(uint32_t slot, kerf_pose pose, kerf_vec3 pivot);
/* Adds a tick, from where the pivot now is, and keeps at least `window` ticks before it. Once in each `window` of the
 * world's ticks, a new one begins. */
void kerf_track_add(kerf_track *track, kerf_vec3 place, const kerf_quat *rotation, uint32_t window, bool new_window);

/* The pose so many ticks before the newest, or the oldest. */
kerf_pose kerf_track_pose(const kerf_track *track, uint64_t age);
/* The newest place of the pivot, and how far from it the pivot can have been along each axis. */
kerf_vec3 kerf_track_whereabouts(const kerf_track *track, uint64_t age, double *reach);

/* All but the slot, and what is older than the window. */
void kerf_track_write(kerf_bytes *out, const kerf_track *track, uint32_t window);
/* The result owns its records, even if the reader fails. */
kerf_track kerf_track_read(kerf_reader *in);

#endif
