#include "queries/nearby.h"

#include "base/memory.h"

/* The awake bodies that have left their boxes. It follows from the bodies, so it is not saved. */
struct kerf_strays {
    bool known;
    uint64_t tick;
    kerf_indices slots;
    KERF_ARRAY(uint64_t) marks; /* by slot: the last search that visited it outside the trees */
    uint64_t search;
};

typedef struct tracer {
    const struct kerf_strays *strays;
    const kerf_beam *beam;
    kerf_beam_visit *visit;
    void *context;
} tracer;

static void find_strays(const kerf_dynamics *dynamics, struct kerf_strays *strays) {
    while (strays->marks.count < dynamics->bodies.count) kerf_array_push(strays->marks, 0);
    if (strays->known && strays->tick == dynamics->tick) return;
    strays->known = true;
    strays->tick = dynamics->tick;
    strays->slots.count = 0;
    for (size_t i = 0; i < dynamics->awake.count; i++)
        if (!kerf_body_is_in_box(&dynamics->bodies.items[dynamics->awake.items[i]]))
            kerf_array_push(strays->slots, dynamics->awake.items[i]);
}

static void trace_list(const kerf_world *world, const kerf_indices *slots, const tracer *t) {
    struct kerf_strays *strays = world->strays;
    for (size_t i = 0; i < slots->count; i++) {
        uint32_t slot = slots->items[i];
        const kerf_body *body = &world->dynamics.bodies.items[slot];
        if (!body->id || strays->marks.items[slot] == strays->search) continue;
        strays->marks.items[slot] = strays->search;
        if (beam_meets(t->beam, bounds_around(body->center, vec3_splat(1.001 * body->radius))))
            t->visit(t->context, slot);
    }
}

static void trace_node(const kerf_box_node *nodes, uint32_t index, const tracer *t) {
    const uint32_t *children = nodes[index].children;
    if (!nodes[index].height) {
        if (t->strays->marks.items[children[1]] != t->strays->search) t->visit(t->context, children[1]);
        return;
    }
    double entries[2];
    for (size_t k = 0; k < 2; k++) entries[k] = beam_entry(t->beam, box_bounds(nodes[children[k]].box));
    size_t nearer = entries[1] < entries[0];
    if (entries[nearer] <= t->beam->length) trace_node(nodes, children[nearer], t);
    if (entries[1 - nearer] <= t->beam->length) trace_node(nodes, children[1 - nearer], t);
}

void kerf_bodies_along(const kerf_world *world, const kerf_beam *beam, kerf_beam_visit *visit, void *context) {
    const kerf_dynamics *dynamics = &world->dynamics;
    find_strays(dynamics, world->strays);
    world->strays->search++;
    tracer t = {world->strays, beam, visit, context};
    trace_list(world, &dynamics->placed, &t);
    trace_list(world, &world->strays->slots, &t);
    for (size_t i = KERF_COUNT_OF(dynamics->trees); i--;)
        if (dynamics->trees[i].leaf_count) trace_node(dynamics->trees[i].nodes.items, dynamics->trees[i].root, &t);
}

void kerf_nearby_expire(kerf_world *world) { world->strays->known = false; }

static void start(kerf_world *world) { world->strays = KERF_NEW(struct kerf_strays, 1); }

static void stop(kerf_world *world) {
    kerf_array_free(world->strays->slots);
    kerf_array_free(world->strays->marks);
    free(world->strays);
}

const kerf_extension kerf_nearby_extension = {.start = start, .stop = stop};
