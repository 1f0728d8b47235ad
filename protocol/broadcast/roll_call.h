/* Feeds a catalog from a world. It looks only at the bodies that are awake or in the roster's news. */
#ifndef KERF_BROADCAST_ROLL_CALL_H
#define KERF_BROADCAST_ROLL_CALL_H

#include "broadcast/catalog.h"
#include "packed/snapshot_data.h"

typedef struct kerf_called_slot {
    kerf_id id;      /* or 0 */
    uint64_t serial; /* at which it was last put */
} kerf_called_slot;

/* A zeroed one has seen nothing. */
typedef struct kerf_roll_call {
    const kerf_world *world; /* of the last call, only to tell it from another */
    uint64_t news_count, foreseen_count;
    kerf_asset_list lost;
    KERF_ARRAY(kerf_called_slot) slots;
    uint64_t joints;   /* a hash of what changes with them */
    kerf_ids equipped; /* characters and vehicles, which may change in their sleep */
    KERF_ARRAY(kerf_listed *) awake;
    KERF_ARRAY(kerf_projectile) projectiles;
    kerf_arena scratch;
} kerf_roll_call;

/* Its equipment lies in the arena. */
kerf_shown_body kerf_show_body(const kerf_world *world, uint32_t slot, kerf_arena *arena);
/* As kerf_joint_next, with anchors in the frames of the bodies. A grab is left out, since its ends move. */
bool kerf_show_next_joint(const kerf_world *world, size_t *cursor, kerf_joint_state *joint);

void kerf_roll_call_take(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog);
/* In a tick with no call: packs the pieces that it has made, so that the next call's tick has only its own to pack.
 * Returns whether there were any; if so, the catalog should rest. */
bool kerf_roll_call_foresee(kerf_roll_call *roll, const kerf_world *world, kerf_catalog *catalog);
/* Leaves it zeroed. */
void kerf_roll_call_free(kerf_roll_call *roll);

#endif
