/* Makes one world's bodies, pairs and joints the same as another's, slot for slot, in the storage that it has. */
#include "dynamics/copy.h"

#include "base/memory.h"
#include "base/shared.h"

static void copy_body(kerf_body *to, const kerf_body *from) {
    if (!from->id) { /* a free slot owns nothing */
        kerf_body_free(to);
        return;
    }
    if (to->shape != from->shape) {
        kerf_shape_retain(from->shape);
        kerf_shape_release(to->shape);
    }
    kerf_shared_trade(to->material.appearance, from->material.appearance);
    kerf_links links = to->links;
    kerf_indices joints = to->joints;
    kerf_array_copy(links, from->links);
    kerf_array_copy(joints, from->joints);
    *to = *from;
    to->links = links;
    to->joints = joints;
}

static void copy_bodies(kerf_dynamics *to, const kerf_dynamics *from) {
    for (size_t i = from->bodies.count; i < to->bodies.count; i++) kerf_body_free(&to->bodies.items[i]);
    kerf_array_resize_zeroed(to->bodies, from->bodies.count);
    for (size_t i = 0; i < from->bodies.count; i++) copy_body(&to->bodies.items[i], &from->bodies.items[i]);
}

static void copy_pair_with_several(kerf_pair *to, const kerf_pair *from) {
    kerf_manifold *more = to->more;
    if (!from->more) {
        free(more);
        more = NULL;
    } else {
        if (!more || to->capacity != from->capacity) more = kerf_reallocate(more, from->capacity, sizeof *more);
        memcpy(more, from->more, from->count * sizeof *more);
    }
    *to = *from;
    to->more = more;
}

/* Most own nothing, and are copied in runs that are short enough to stay in the cache after being looked at. */
static void copy_pairs(kerf_dynamics *to, const kerf_dynamics *from) {
    enum { LONGEST_RUN = 32 };
    size_t count = from->pairs.count;
    for (size_t i = count; i < to->pairs.count; i++) free(to->pairs.items[i].more);
    kerf_array_resize_zeroed(to->pairs, count);
    kerf_pair *copies = to->pairs.items;
    const kerf_pair *pairs = from->pairs.items;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && end - first < LONGEST_RUN && !copies[end].more && !pairs[end].more) end++;
        if (end > first)
            memcpy(copies + first, pairs + first, (end - first) * sizeof *pairs);
        else
            copy_pair_with_several(&copies[first], &pairs[end++]);
    }
}

static void copy_joints(kerf_dynamics *to, const kerf_dynamics *from) {
    for (size_t i = 0; i < to->joints.count || i < from->joints.count; i++)
        kerf_shared_trade(i < to->joints.count ? to->joints.items[i].name : NULL,
                          i < from->joints.count ? from->joints.items[i].name : NULL);
    kerf_array_copy(to->joints, from->joints);
}

void kerf_dynamics_prepare_copy(kerf_dynamics *to, const kerf_dynamics *from, double share) {
    size_t first = to->bodies.count;
    kerf_array_grow_towards(to->bodies, from->bodies, share);
    for (size_t i = first; i < to->bodies.count; i++) copy_body(&to->bodies.items[i], &from->bodies.items[i]);
    kerf_array_grow_towards(to->pairs, from->pairs, share);
    for (size_t i = 0; i < KERF_COUNT_OF(to->trees); i++)
        kerf_array_grow_towards(to->trees[i].nodes, from->trees[i].nodes, share);
}

void kerf_dynamics_copy(kerf_dynamics *to, const kerf_dynamics *from) {
    to->settings = from->settings;
    to->tick_time = from->tick_time;
    to->tick = from->tick;
    to->clock = from->clock;
    to->placings = from->placings;
    to->resting_hash = from->resting_hash;
    to->movers_layers = from->movers_layers;
    to->active_count = from->active_count;
    to->misfiled = from->misfiled;
    to->manifold_count = from->manifold_count;
    copy_bodies(to, from);
    copy_pairs(to, from);
    copy_joints(to, from);
    kerf_array_copy(to->free_slots, from->free_slots);
    kerf_array_copy(to->awake, from->awake);
    kerf_array_copy(to->placed, from->placed);
    kerf_array_copy(to->free_joints, from->free_joints);
    for (size_t i = 0; i < KERF_COUNT_OF(to->trees); i++) kerf_box_tree_copy(&to->trees[i], &from->trees[i]);
}
