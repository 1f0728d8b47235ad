/* What a room, or the whole server, has done so far. They belong to the I/O thread. Times are nanoseconds. */
#ifndef KERF_ROOM_COUNTERS_H
#define KERF_ROOM_COUNTERS_H

#include "simulation/profile.h"

#define KERF_SECOND UINT64_C(1000000000)

enum { KERF_HISTOGRAM_BOUNDS = 19, KERF_STATUS_COUNT = KERF_UNAVAILABLE + 1 };

/* The greatest time of each bucket but the last, which has none. */
extern const uint64_t kerf_histogram_bounds[KERF_HISTOGRAM_BOUNDS];

typedef struct kerf_histogram {
    uint64_t buckets[KERF_HISTOGRAM_BOUNDS + 1]; /* each counts its own times alone */
    uint64_t count, sum, max;
} kerf_histogram;

typedef struct kerf_counters {
    kerf_histogram tick_time;     /* of the turns that stepped, encoding included; its `count` is the steps taken */
    kerf_histogram tick_lateness; /* from a tick's deadline to the start of its turn */
    uint64_t phase_times[KERF_TICK_PHASES]; /* the parts of `tick_time` */
    uint64_t lost_time;                     /* given up by rooms that could not keep their rate */
    uint64_t bytes_in, bytes_out;           /* of messages */
    uint64_t requests;
    uint64_t refusals[KERF_STATUS_COUNT]; /* by status; kerf_status_name gives the code */
    uint64_t admissions, resumptions, timeouts;
    uint64_t clients; /* admitted and connected now */
} kerf_counters;

void kerf_histogram_add(kerf_histogram *histogram, uint64_t time);

#endif
