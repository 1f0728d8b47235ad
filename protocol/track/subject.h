/* What a room shows its subscribers: a world, or else a track. */
#ifndef KERF_TRACK_SUBJECT_H
#define KERF_TRACK_SUBJECT_H

#include "broadcast/roll_call.h"
#include "track/showing.h"

/* One of the two is NULL. */
typedef struct kerf_subject {
    const kerf_world *world;
    kerf_track_reader *track;
} kerf_subject;

uint64_t kerf_subject_tick(kerf_subject subject);
uint32_t kerf_subject_tick_rate(kerf_subject subject);
/* False if there is no such body. */
bool kerf_subject_place(kerf_subject subject, kerf_id body, kerf_vec3 *place);
/* One whole update of the catalog. */
void kerf_subject_feed(kerf_subject subject, kerf_roll_call *roll, kerf_catalog *catalog);

/* Of the last step. */
size_t kerf_subject_event_count(kerf_subject subject);
kerf_notice kerf_subject_notice(kerf_subject subject, size_t event);
void kerf_subject_write_event(kerf_subject subject, size_t event, kerf_bytes *out, kerf_format format);

#endif
