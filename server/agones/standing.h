/* What a node's GameServer should say of it, given its rooms and what it says now. It knows no socket or clock. */
#ifndef KERF_AGONES_STANDING_H
#define KERF_AGONES_STANDING_H

#include <stdbool.h>
#include <stdint.h>

/* How long an allocation is kept while the room or the players that it was made for don't come. */
#define KERF_ALLOCATION_PATIENCE_MS 60000

typedef struct kerf_occupancy {
    int64_t rooms, capacity; /* `default` is in neither, since nobody asked for it and it can't be closed */
    bool default_in_use;
    bool joining, draining; /* before its directory has let it in, and after it has been told to stop */
} kerf_occupancy;

typedef enum kerf_agones_state {
    KERF_AGONES_STARTING, /* all before Ready has been asked for */
    KERF_AGONES_REQUEST_READY,
    KERF_AGONES_READY,
    KERF_AGONES_RESERVED,
    KERF_AGONES_ALLOCATED,
    KERF_AGONES_ENDED /* Shutdown, Unhealthy and Error, from which there is no way back */
} kerf_agones_state;

typedef struct kerf_room_counter {
    int64_t count, capacity;
} kerf_room_counter;

/* A zeroed one is a new node's. */
typedef struct kerf_standing {
    int64_t rooms;         /* when the counter was last set */
    int64_t awaited;       /* rooms that allocations have counted, and that have not been made yet */
    int64_t least_awaited; /* at any moment since `awaited_since` */
    uint64_t awaited_since;
    uint64_t allocation; /* the last one seen, or 0 */
    uint64_t held_until; /* an allocated node that is idle stays so until then */
    bool announced;      /* whether Ready has been asked for; the caller sets it */
} kerf_standing;

typedef enum kerf_agones_step { KERF_AGONES_STAY, KERF_AGONES_ASK_READY, KERF_AGONES_ALLOCATE } kerf_agones_step;

/* What the counter should be. Keep the changed standing only if it has been set so. Times are milliseconds. */
kerf_room_counter kerf_standing_count(kerf_standing *standing, const kerf_occupancy *occupancy, int64_t count,
                                      uint64_t now);
/* `allocation` is any number but 0 that changes each time the GameServer is allocated. */
kerf_agones_step kerf_standing_step(kerf_standing *standing, const kerf_occupancy *occupancy, kerf_agones_state state,
                                    uint64_t allocation, uint64_t now);

#endif
