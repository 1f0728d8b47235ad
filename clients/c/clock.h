/* The server's tick as it would arrive now, from when its snapshots have; and the earlier tick that a game should draw,
 * so that the next snapshot is nearly always there. Times are handed in, in seconds. */
#ifndef KERF_CLIENT_CLOCK_H
#define KERF_CLIENT_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct kerf_clock {
    double tick_rate;
    double pace;  /* of the tick rate: the room's speed, times the share of that which it keeps */
    double speed; /* that alone */
    bool paused;
    double anchor_tick, anchor_time;

    bool started;    /* whether a snapshot has come */
    double newest;   /* its tick */
    double interval; /* ticks between snapshots */
    double jitter;   /* ticks by which recent ones have been late */
    double time, time_scale;

    double delay; /* seconds that the game has asked for, or 0 */
    double shown, shown_time;
    double round_trip;
} kerf_clock;

/* From a welcome or a heartbeat. */
void kerf_clock_set(kerf_clock *clock, uint64_t tick, bool paused, double pace, double now);
/* `time` is in simulated seconds. */
void kerf_clock_hear(kerf_clock *clock, uint64_t tick, double time, double time_scale, double now);
void kerf_clock_add_round_trip(kerf_clock *clock, double seconds);

double kerf_clock_tick(const kerf_clock *clock, double now);
/* The ticks by which drawing should trail. */
double kerf_clock_lag(const kerf_clock *clock);
/* The tick to draw. It never passes the newest snapshot, and goes back only if the snapshots do. */
double kerf_clock_show(kerf_clock *clock, double now);

#endif
