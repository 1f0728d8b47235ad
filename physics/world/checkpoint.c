/* A checkpoint is a world that never steps. Taking one and rolling back are the same copy, in opposite directions. */
#include "world/checkpoint.h"

#include "base/shared.h"
#include "dynamics/copy.h"
#include "math/float_mode.h"
#include "world/world.h"

static kerf_world *world_in(const kerf_checkpoint *checkpoint) { return (kerf_world *)checkpoint; }

static void copy_identities(kerf_world *to, const kerf_world *from) {
    for (size_t i = from->identities.count; i < to->identities.count; i++) kerf_identity_free(&to->identities.items[i]);
    kerf_array_resize_zeroed(to->identities, from->identities.count);
    for (size_t i = 0; i < from->identities.count; i++) {
        kerf_identity *copy = &to->identities.items[i];
        const kerf_identity *identity = &from->identities.items[i];
        kerf_shared_trade(copy->name, identity->name);
        kerf_shared_trade(copy->data, identity->data);
        kerf_shared_trade(copy->anchors, identity->anchors);
        *copy = *identity;
    }
}

KERF_IN_FLOAT_MODE static void copy_world(kerf_world *to, const kerf_world *from) {
    /* Within a tick, the news has named all that is undone. Else whoever follows it must look at every body. */
    if (to->dynamics.tick != from->dynamics.tick) to->dynamics.news.count += KERF_ROSTER_NEWS + 1;
    kerf_dynamics_copy(&to->dynamics, &from->dynamics);
    copy_identities(to, from);
    kerf_directory_copy(&to->directory, &from->directory);
    kerf_array_copy(to->pieces, from->pieces);
    to->last_id = from->last_id;
    to->piece_count = from->piece_count;
    to->widest_cut_margin = from->widest_cut_margin;
    kerf_world_copy_events(to, from);
    KERF_EACH_EXTENSION (each, copy) (*each)->copy(to, from);
}

kerf_checkpoint *kerf_checkpoint_create(void) {
    kerf_world_def def = kerf_world_def_default();
    kerf_world *world = NULL;
    if (kerf_world_create(&def, (kerf_execution){0}, &world, NULL) != KERF_OK) abort();
    world->dormant = true;
    return (kerf_checkpoint *)world;
}

void kerf_checkpoint_destroy(kerf_checkpoint *checkpoint) { kerf_world_destroy(world_in(checkpoint)); }

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_float_mode callers = kerf_float_mode_enter();
    copy_world(to, from);
    kerf_float_mode_leave(callers);
}

void kerf_checkpoint_prepare(kerf_checkpoint *checkpoint, const kerf_world *world, double share) {
    kerf_dynamics_prepare_copy(&world_in(checkpoint)->dynamics, &world->dynamics, share);
    kerf_array_grow_towards(world_in(checkpoint)->identities, world->identities, share);
}

void kerf_checkpoint_take(kerf_checkpoint *checkpoint, const kerf_world *world) { copy(world_in(checkpoint), world); }

void kerf_world_roll_back(kerf_world *world, const kerf_checkpoint *checkpoint) { copy(world, world_in(checkpoint)); }

uint64_t kerf_checkpoint_tick(const kerf_checkpoint *checkpoint) { return kerf_world_tick(world_in(checkpoint)); }

void *kerf_checkpoint_save(const kerf_checkpoint *checkpoint, size_t *size) {
    return kerf_world_save(world_in(checkpoint), size);
}
