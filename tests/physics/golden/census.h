/* Notes which features a run has really shown, so that the golden scene can't lose one unnoticed. */
#ifndef KERF_TESTS_GOLDEN_CENSUS_H
#define KERF_TESTS_GOLDEN_CENSUS_H

#include "support/worlds.h"

#include <string.h>

static const char *const census_reasons[] = {"stopped",    "pierced", "ricocheted", "bounced",
                                             "overloaded", "expired", "too_many",   "too_hard"};

/* Each set has a bit for every member of its enum or list. */
typedef struct census {
    unsigned events, reasons, joints, torn, cut;
    bool slept, waited;
} census;

static inline void census_of_event(census *seen, const kerf_world *world, const kerf_event *event) {
    seen->events |= 1U << event->type;
    for (size_t i = 0; event->reason && i < sizeof census_reasons / sizeof *census_reasons; i++)
        if (strcmp(event->reason, census_reasons[i]) == 0) seen->reasons |= 1U << i;
    kerf_soft_body_state soft;
    if (!event->piece_count) return;
    /* A balloon that is opened is cloth. */
    if (kerf_soft_body_get(world, event->pieces[0], &soft)) {
        bool was_balloon = soft.type == KERF_SOFT_CLOTH && !soft.uvs;
        *(event->type == KERF_EVENT_TORN ? &seen->torn : &seen->cut) |=
            1U << (was_balloon ? KERF_SOFT_BALLOON : soft.type);
    }
    for (size_t i = 0; i < event->piece_count; i++)
        seen->waited |= event->pieces[i] == kerf_body_find(world, "beads") && event->tick > 120;
}

static inline void census_take(census *seen, const kerf_world *world) {
    for (size_t i = 0; i < kerf_event_count(world); i++) {
        kerf_event event = kerf_event_at(world, i);
        census_of_event(seen, world, &event);
    }
    kerf_joint_state joint;
    for (size_t cursor = 0; kerf_joint_next(world, &cursor, &joint);) seen->joints |= 1U << joint.type;
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
        seen->slept |= body.motion == KERF_DYNAMIC && !body.awake;
}

static inline bool census_has_all(const char *what, unsigned set, size_t count) {
    bool all = true;
    for (unsigned i = 0; i < count; i++) {
        if (set >> i & 1) continue;
        printf("FAIL the scene shows no %s %u\n", what, i);
        all = false;
    }
    return all;
}

static inline bool census_is_full(const census *seen) {
    bool all = census_has_all("event of type", seen->events, KERF_EVENT_BLASTED + 1);
    all &= census_has_all("event with reason", seen->reasons, sizeof census_reasons / sizeof *census_reasons);
    all &= census_has_all("joint of type", seen->joints, KERF_JOINT_GRAB + 1);
    all &= census_has_all("tear of a soft body of type", seen->torn, KERF_SOFT_FRAME + 1);
    all &= census_has_all("cut of a soft body of type", seen->cut, KERF_SOFT_FRAME + 1);
    all &= census_has_all("sleeper", seen->slept, 1);
    all &= census_has_all("waiting cut", seen->waited, 1);
    return all;
}

#endif
