/* The phases of a whole tick: the world's own, and what the server does around them. Times are nanoseconds. */
#ifndef KERF_SIMULATION_PROFILE_H
#define KERF_SIMULATION_PROFILE_H

#include "base/counts.h"
#include "kerf/profile.h"

enum {
    KERF_TICK_COMMANDS = KERF_PHASE_COUNT,
    KERF_TICK_RECORDING, /* the tick's hash, and copying what the recorder's thread will write */
    KERF_TICK_CLIENTS,   /* the rest of a room's turn: snapshots, events, replies and queries */
    KERF_TICK_PHASES
};

static inline const char *kerf_tick_phase_name(int phase) {
    static const char *const own[] = {"commands", "recording", "clients"};
    return phase < KERF_PHASE_COUNT ? kerf_phase_name((kerf_phase)phase) : own[phase - KERF_PHASE_COUNT];
}

typedef struct kerf_phase_times {
    uint64_t last, total, longest; /* of a tick */
} kerf_phase_times;

static inline void kerf_phase_times_add(kerf_phase_times *times, uint64_t time) {
    times->last = time;
    times->total += time;
    if (time > times->longest) times->longest = time;
}

#endif
