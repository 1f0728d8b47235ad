#include "vehicles/ties.h"

#include "kerf/aero.h"

typedef struct search {
    uint32_t slots[KERF_MAX_AIRCRAFT_BODIES];
    size_t count;
    bool overflowed;
} search;

static void note(search *s, uint32_t slot) {
    for (size_t i = 0; i < s->count; i++)
        if (s->slots[i] == slot) return;
    if (s->count < KERF_MAX_AIRCRAFT_BODIES)
        s->slots[s->count++] = slot;
    else
        s->overflowed = true;
}

/* It goes one whole ring of bodies at a time, so that the answer doesn't depend on the order of a body's joints. */
bool kerf_joints_connect(const kerf_world *world, uint32_t from, uint32_t to) {
    const kerf_dynamics *dynamics = &world->dynamics;
    search s = {.slots = {from}, .count = 1};
    for (size_t next = 0; next < s.count && !s.overflowed;) {
        for (size_t end = s.count; next < end; next++) {
            const kerf_indices *joints = &dynamics->bodies.items[s.slots[next]].joints;
            for (size_t i = 0; i < joints->count; i++) {
                uint32_t other = kerf_joint_other(&dynamics->joints.items[joints->items[i]], s.slots[next]);
                if (other == to) return true;
                if (other != KERF_NONE && dynamics->bodies.items[other].motion != KERF_STATIC) note(&s, other);
            }
        }
    }
    return from == to;
}
