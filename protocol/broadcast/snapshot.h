/* The plan of one snapshot and of the messages that lead up to it, and their bytes. Equal plans give equal bytes. */
#ifndef KERF_BROADCAST_SNAPSHOT_H
#define KERF_BROADCAST_SNAPSHOT_H

#include "broadcast/views.h"

typedef enum kerf_plan_list {
    KERF_PLAN_SHAPES,    /* kerf_bytes: whole messages */
    KERF_PLAN_MATERIALS, /* the same */
    KERF_PLAN_DESCRIBED, /* kerf_listed: one list for each kind of entity */
    KERF_PLAN_JOINTS = KERF_PLAN_DESCRIBED + KERF_ENTITY_KIND_COUNT,
    KERF_PLAN_ITEMS, /* a tile's kerf_items, in a plain snapshot */
    KERF_PLAN_LIST_COUNT
} kerf_plan_list;

typedef enum kerf_plan_ids {
    KERF_PLAN_REMOVED,
    KERF_PLAN_CLOSED,
    KERF_PLAN_DROPPED_SHAPES,
    KERF_PLAN_DROPPED_MATERIALS,
    KERF_PLAN_DROPPED_JOINTS,
    KERF_PLAN_IDS_COUNT
} kerf_plan_ids;

/* It holds until its catalog rests. A zeroed one is empty, and one serves any number of viewers in turn. */
typedef struct kerf_plan {
    kerf_taste taste;
    bool full, jumped;
    bool skipped; /* whether snapshots were left out before it */
    uint64_t last_tick, missed_events;
    KERF_ARRAY(void *) lists[KERF_PLAN_LIST_COUNT];
    kerf_ids ids[KERF_PLAN_IDS_COUNT];
    KERF_ARRAY(kerf_block) blocks; /* in a packed snapshot */
    kerf_bytes scratch;
} kerf_plan;

/* Keeps its storage. */
void kerf_plan_clear(kerf_plan *plan);
/* Tells apart the plans of one round. */
kerf_digest kerf_plan_digest(kerf_plan *plan);
void kerf_write_snapshot(kerf_bytes *out, kerf_plan *plan, const kerf_catalog *catalog);
void kerf_plan_free(kerf_plan *plan);

#endif
