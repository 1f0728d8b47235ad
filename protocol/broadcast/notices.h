/* Who hears of an event. */
#ifndef KERF_BROADCAST_NOTICES_H
#define KERF_BROADCAST_NOTICES_H

#include "broadcast/viewer.h"

typedef struct kerf_notice {
    kerf_event event;
    bool placed;
    kerf_bounds bounds; /* where it happened, if that is known */
} kerf_notice;

/* The world says where the event's bodies are, and may be NULL. */
kerf_notice kerf_notice_of(kerf_event event, const kerf_world *world);
/* A viewer hears of what it has been shown, of what happens in its region, of what its `own` body shoots, and of all
 * that has neither a body nor a place. */
bool kerf_viewer_hears(const kerf_viewer *viewer, kerf_id own, const kerf_notice *notice);

#endif
