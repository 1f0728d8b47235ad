/* Says when a room's ticks are due, and whether it keeps up. Each deadline is counted from one origin, so that
 * lateness never adds up. Times are nanoseconds on any steady clock. */
#ifndef KERF_ROOM_PACER_H
#define KERF_ROOM_PACER_H

#include <stdbool.h>
#include <stdint.h>

/* A room further behind than this gives the time up, rather than race to catch up. */
#define KERF_MAX_LATENESS 500000000

typedef struct kerf_pacer {
    uint64_t origin, ticks;
    uint32_t rate;
    double speed;    /* times real time */
    bool overloaded; /* from when it gives time up until it has kept its rate for a while */
    double pace;     /* while it is: the share of its rate that it keeps */
    uint64_t calm_since;
} kerf_pacer;

kerf_pacer kerf_pacer_start(uint32_t rate, uint64_t now);
/* The next tick stays as far on as it has come, so that no run of changes can hold it off. */
void kerf_pacer_set_speed(kerf_pacer *pacer, double speed, uint64_t now);
/* Of the next tick. */
uint64_t kerf_pacer_deadline(const kerf_pacer *pacer);
/* Counts a tick that is due, and returns the time given up. */
uint64_t kerf_pacer_take(kerf_pacer *pacer, uint64_t now);

#endif
