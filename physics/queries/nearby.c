#include "queries/nearby.h"

#include "base/memory.h"

/* The bodies that the broad phase's trees don't hold. It follows from the bodies, so it is not saved. */
struct kerf_strays {
    kerf_box_tree tree;
    kerf_indices slots;
    kerf_indices leaves; /* by slot: its leaf here, or KERF_NONE */

    /* The first search after a change brings it up to date, while any others wait. */
    atomic_flag busy;
    atomic_bool expired;
    _Atomic uint64_t placings; /* that it was made for */
};

typedef struct tracer {
    const kerf_world *world;
    kerf_beam_visit *visit;
    void *context;
} tracer;

static void keep_stray(struct kerf_strays *strays, uint32_t slot, kerf_bounds bounds) {
    kerf_box box = box_from_bounds(bounds);
    uint32_t *leaf = &strays->leaves.items[slot];
    if (*leaf != KERF_NONE && box_holds(&strays->tree.nodes.items[*leaf].box, &box)) return;
    if (*leaf == KERF_NONE)
        kerf_array_push(strays->slots, slot);
    else
        kerf_box_tree_remove(&strays->tree, *leaf);
    *leaf = kerf_box_tree_insert(&strays->tree, box, slot);
}

static void keep_strays(const kerf_dynamics *dynamics, const kerf_indices *slots, struct kerf_strays *strays) {
    for (size_t i = 0; i < slots->count; i++) {
        const kerf_body *body = &dynamics->bodies.items[slots->items[i]];
        if (body->id && (strays->leaves.items[slots->items[i]] != KERF_NONE || !kerf_body_is_in_box(body)))
            keep_stray(strays, slots->items[i], kerf_standing_bounds(body));
    }
}

static void clear_strays(const kerf_dynamics *dynamics, struct kerf_strays *strays) {
    while (strays->slots.count) strays->leaves.items[strays->slots.items[--strays->slots.count]] = KERF_NONE;
    kerf_box_tree_clear(&strays->tree);
    strays->placings = dynamics->placings - 1;
}

static void make_room(const kerf_dynamics *dynamics, struct kerf_strays *strays) {
    while (strays->leaves.count < dynamics->bodies.count) kerf_array_push(strays->leaves, KERF_NONE);
}

static void find_strays(const kerf_dynamics *dynamics, struct kerf_strays *strays) {
    make_room(dynamics, strays);
    if (strays->expired) {
        clear_strays(dynamics, strays);
        keep_strays(dynamics, &dynamics->awake, strays);
    }
    keep_strays(dynamics, &dynamics->placed, strays);
    strays->placings = dynamics->placings;
    strays->expired = false;
}

static bool is_current(const kerf_world *world) {
    return !world->strays->expired && world->strays->placings == world->dynamics.placings;
}

static void catch_up(const kerf_world *world) {
    while (!is_current(world)) {
        if (atomic_flag_test_and_set(&world->strays->busy)) continue;
        if (!is_current(world)) find_strays(&world->dynamics, world->strays);
        atomic_flag_clear(&world->strays->busy);
    }
}

static void visit_settled(void *context, uint32_t slot) {
    const tracer *t = context;
    if (t->world->strays->leaves.items[slot] == KERF_NONE) t->visit(t->context, slot);
}

static void visit_stray(void *context, uint32_t slot) {
    const tracer *t = context;
    if (t->world->dynamics.bodies.items[slot].id) t->visit(t->context, slot);
}

void kerf_bodies_along(const kerf_world *world, const kerf_beam *beam, kerf_beam_visit *visit, void *context) {
    catch_up(world);
    tracer t = {world, visit, context};
    for (size_t i = KERF_COUNT_OF(world->dynamics.trees); i--;)
        kerf_box_tree_trace(&world->dynamics.trees[i], beam, visit_settled, &t);
    kerf_box_tree_trace(&world->strays->tree, beam, visit_stray, &t);
}

void kerf_nearby_expire(kerf_world *world) { world->strays->expired = true; }

void kerf_nearby_begin(kerf_world *world) {
    make_room(&world->dynamics, world->strays);
    clear_strays(&world->dynamics, world->strays);
    world->strays->expired = false;
}

/* Those of one convex are as tight as can be, so any that hold the body hold them. */
void kerf_nearby_widen(kerf_world *world, uint32_t slot, kerf_bounds bounds) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    if (body->shape->convex_count != 1) bounds = bounds_union(bounds, kerf_standing_bounds(body));
    if (!bounds_hold(box_bounds(body->box), bounds)) keep_stray(world->strays, slot, bounds);
}

static void start(kerf_world *world) {
    world->strays = KERF_NEW(struct kerf_strays, 1);
    atomic_flag_clear(&world->strays->busy);
    kerf_nearby_expire(world);
}

static void stop(kerf_world *world) {
    kerf_box_tree_free(&world->strays->tree);
    kerf_array_free(world->strays->slots);
    kerf_array_free(world->strays->leaves);
    free(world->strays);
}

static void copy(kerf_world *to, const kerf_world *from) {
    (void)from;
    kerf_nearby_expire(to);
}

const kerf_extension kerf_nearby_extension = {.start = start, .stop = stop, .copy = copy};
