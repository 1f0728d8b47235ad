/* The list of pairs, and each body's links into it. */
#include "base/sort.h"
#include "dynamics/dynamics.h"

uint32_t kerf_pair_find(const kerf_dynamics *dynamics, uint32_t slot, uint32_t other) {
    const kerf_body *bodies = dynamics->bodies.items;
    bool fewer = bodies[slot].links.count <= bodies[other].links.count;
    const kerf_body *searched = &bodies[fewer ? slot : other];
    for (size_t i = 0; i < searched->links.count; i++)
        if (searched->links.items[i].other == (fewer ? other : slot)) return searched->links.items[i].pair;
    return KERF_NONE;
}

static void store(kerf_dynamics *dynamics, size_t index, const kerf_pair *pair) {
    dynamics->pairs.items[index] = *pair;
    dynamics->bodies.items[pair->a].links.items[pair->link_a].pair = (uint32_t)index;
    dynamics->bodies.items[pair->b].links.items[pair->link_b].pair = (uint32_t)index;
}

static uint32_t swap_into(kerf_dynamics *dynamics, uint32_t from, size_t to) {
    if (from == to) return from;
    kerf_pair moving = dynamics->pairs.items[from];
    store(dynamics, from, &dynamics->pairs.items[to]);
    store(dynamics, to, &moving);
    return (uint32_t)to;
}

uint32_t kerf_pair_refile(kerf_dynamics *dynamics, uint32_t index) {
    kerf_pair *pair = &dynamics->pairs.items[index];
    const kerf_body *bodies = dynamics->bodies.items;
    bool active = kerf_body_is_awake(&bodies[pair->a]) || kerf_body_is_awake(&bodies[pair->b]);
    if (active == (index < dynamics->active_count)) return index;
    /* Only an active pair's are worked out each tick, and a save holds neither. */
    pair->fast = pair->linked = false;
    pair->cover = 0;
    dynamics->misfiled++;
    return swap_into(dynamics, index, active ? dynamics->active_count++ : --dynamics->active_count);
}

uint32_t kerf_pair_add(kerf_dynamics *dynamics, uint32_t slot, uint32_t other) {
    kerf_body *bodies = dynamics->bodies.items;
    bool leads = kerf_body_leads(&bodies[slot], &bodies[other]);
    uint32_t a = leads ? slot : other, b = leads ? other : slot, index = (uint32_t)dynamics->pairs.count;
    kerf_array_push(dynamics->pairs, (kerf_pair){.a = a,
                                                 .b = b,
                                                 .link_a = (uint32_t)bodies[a].links.count,
                                                 .link_b = (uint32_t)bodies[b].links.count});
    kerf_array_push(bodies[a].links, (kerf_link){b, index});
    kerf_array_push(bodies[b].links, (kerf_link){a, index});
    return kerf_pair_refile(dynamics, index);
}

static void unlink_from(kerf_dynamics *dynamics, uint32_t slot, uint32_t link) {
    kerf_body *body = &dynamics->bodies.items[slot];
    kerf_link last = body->links.items[--body->links.count];
    body->links.items[link] = last;
    kerf_pair *pair = &dynamics->pairs.items[last.pair];
    *(pair->a == slot ? &pair->link_a : &pair->link_b) = link;
}

void kerf_pair_remove(kerf_dynamics *dynamics, uint32_t index) {
    dynamics->misfiled++;
    if (index < dynamics->active_count) index = swap_into(dynamics, index, --dynamics->active_count);
    kerf_pair *pair = &dynamics->pairs.items[swap_into(dynamics, index, dynamics->pairs.count - 1)];
    pair->count = 0;
    kerf_colors_release(dynamics, pair);
    unlink_from(dynamics, pair->a, pair->link_a);
    unlink_from(dynamics, pair->b, pair->link_b);
    free(pair->more);
    dynamics->pairs.count--;
}

void kerf_pairs_tidy(kerf_dynamics *dynamics) {
    enum { FEW_PAIRS = 1024, MISFILED_SHARE = 3 };
    size_t count = dynamics->active_count;
    if (count < FEW_PAIRS || dynamics->misfiled * MISFILED_SHARE < count) return;
    dynamics->misfiled = 0;
    const kerf_pair *pairs = dynamics->pairs.items;
    kerf_keyed *order = KERF_ARENA_NEW(&dynamics->arena, kerf_keyed, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (kerf_keyed){dynamics->bodies.items[pairs[i].b].awake_index, i};
    kerf_sort(order, count, &dynamics->arena);
    for (uint32_t start = 0; start < count; start++) {
        if (order[start].index == start) continue;
        const kerf_pair first = pairs[start];
        for (uint32_t to = start, from; order[to].index != to; to = from) {
            from = order[to].index;
            order[to].index = to;
            kerf_prefetch(&pairs[order[order[from].index].index], sizeof *pairs);
            store(dynamics, to, from == start ? &first : &pairs[from]);
        }
    }
}

void kerf_pairs_sort(const kerf_dynamics *dynamics, uint32_t *pairs, size_t count, kerf_arena *scratch) {
    kerf_keyed *keyed = KERF_ARENA_NEW(scratch, kerf_keyed, count);
    const kerf_body *bodies = dynamics->bodies.items;
    for (size_t i = 0; i < count; i++) keyed[i] = (kerf_keyed){bodies[dynamics->pairs.items[pairs[i]].b].id, pairs[i]};
    kerf_sort(keyed, count, scratch);
    for (size_t i = 0; i < count; i++) keyed[i].key = bodies[dynamics->pairs.items[keyed[i].index].a].id;
    kerf_sort(keyed, count, scratch);
    for (size_t i = 0; i < count; i++) pairs[i] = keyed[i].index;
}
