/* The locks in the shared folder of recordings, which keep two nodes from running one room whatever the directory says.
 * They lie in its folder `.fleet`: ROOM.room for each room, and ID.node for each node. Every call waits for the disk.
 */
#ifndef KERF_FLEET_FENCE_H
#define KERF_FLEET_FENCE_H

#include "fleet/liaison.h"
#include "messages/request.h"

typedef struct kerf_room_name {
    char text[KERF_MAX_ROOM_NAME_BYTES + 1];
} kerf_room_name;

typedef KERF_ARRAY(kerf_room_name) kerf_room_names;

typedef struct kerf_fence {
    const char *record;             /* the folder; with NULL there is no fence, and every lock is to be had */
    char id[KERF_MAX_ID_BYTES + 1]; /* the same for all who see this folder; empty with no fence */
    int presence;                   /* the lock on this node's own file */
    bool was_in_use;                /* whether a fleet ran rooms in the folder when it was opened */
} kerf_fence;

/* 16 random hex digits. */
void kerf_make_id(char id[KERF_MAX_ID_BYTES + 1]);

/* Close it after a failure too. */
kerf_status kerf_fence_open(kerf_fence *fence, const char *record, const char *node, kerf_error *error);
void kerf_fence_close(kerf_fence *fence, const char *node);

/* Fails with KERF_CONFLICT if another has the room. `stamp` is kept with the lock. `*lock` is -1 with no fence. */
kerf_status kerf_fence_lock(const kerf_fence *fence, const char *room, uint64_t stamp, int *lock, kerf_error *error);
/* `for_good` if the room has been closed. */
void kerf_fence_unlock(const kerf_fence *fence, const char *room, int *lock, bool for_good);

/* Whether the lock of another node shows here. */
bool kerf_fence_sees(const kerf_fence *fence, const char *node);
/* Adds the rooms that were not closed and whose stamp is at least `since`. One with no lock file has the stamp 0. */
void kerf_fence_survey(const kerf_fence *fence, uint64_t since, kerf_room_names *rooms);

#endif
