#include "clock.h"

#include "math/vector.h"

#define LEAP 0.5          /* seconds of error past which a clock jumps rather than slews */
#define SLEW 0.02         /* of a late snapshot's error, that the estimate gives way */
#define JITTER_DECAY 0.98 /* with each snapshot */
#define MAX_JITTER 0.25   /* seconds */
#define CATCH_UP 2.0      /* 1/s: how fast the drawn tick closes its error */
#define MAX_HASTE 0.1     /* of its speed, that it may add or lose for that */

static double speed_of(const kerf_clock *clock) { return clock->paused ? 0 : clock->tick_rate * clock->pace; }

double kerf_clock_tick(const kerf_clock *clock, double now) {
    return clock->anchor_tick + (now - clock->anchor_time) * speed_of(clock);
}

void kerf_clock_set(kerf_clock *clock, uint64_t tick, bool paused, double pace, double now) {
    if (clock->started && paused == clock->paused && pace == clock->pace && !paused) return;
    clock->anchor_tick = (double)tick;
    clock->anchor_time = now;
    clock->paused = paused;
    clock->pace = pace;
}

/* A snapshot can be delayed but never hastened, so the earliest are the truest. */
void kerf_clock_hear(kerf_clock *clock, uint64_t tick, double time, double time_scale, double now) {
    double lateness = kerf_clock_tick(clock, now) - (double)tick;
    bool anew = !clock->started || (double)tick < clock->newest;
    bool leap = anew || clock->paused || lateness < 0 || lateness > LEAP * clock->tick_rate;
    clock->anchor_tick = (double)tick + (leap ? 0 : (1 - SLEW) * lateness);
    clock->anchor_time = now;
    clock->jitter *= JITTER_DECAY;
    if (!leap) clock->jitter = real_clamp(lateness, clock->jitter, MAX_JITTER * clock->tick_rate);
    clock->started = true;
    clock->newest = (double)tick;
    clock->time = time;
    clock->time_scale = time_scale;
    if (!anew) return;
    clock->shown = real_max(clock->newest - kerf_clock_lag(clock), 0);
    clock->shown_time = now;
}

void kerf_clock_add_round_trip(kerf_clock *clock, double seconds) {
    clock->round_trip = clock->round_trip > 0 ? 0.75 * clock->round_trip + 0.25 * seconds : seconds;
}

double kerf_clock_lag(const kerf_clock *clock) {
    return clock->delay > 0 ? clock->delay * clock->tick_rate : clock->interval + clock->jitter + 1;
}

double kerf_clock_show(kerf_clock *clock, double now) {
    double elapsed = real_max(now - clock->shown_time, 0), step = elapsed * clock->tick_rate * clock->pace;
    double error = kerf_clock_tick(clock, now) - (clock->paused ? 0 : kerf_clock_lag(clock)) - (clock->shown + step);
    if (error > LEAP * clock->tick_rate)
        step += error;
    else if (!clock->paused && error < -LEAP * clock->tick_rate)
        step = 0;
    else if (!clock->paused)
        step += real_clamp(error * real_min(CATCH_UP * elapsed, 1), -MAX_HASTE * step, MAX_HASTE * step);
    clock->shown = real_min(clock->shown + step, clock->newest);
    clock->shown_time = now;
    return clock->shown;
}
