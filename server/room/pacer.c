#include "room/pacer.h"

#include "room/counters.h"

/* An overload is over once no tick has been much late for a while. */
#define CALM_LATENESS (KERF_SECOND / 10)
#define CALM_TIME (3 * KERF_SECOND)

kerf_pacer kerf_pacer_start(uint32_t rate, uint64_t now) {
    return (kerf_pacer){.origin = now, .rate = rate, .speed = 1};
}

void kerf_pacer_set_speed(kerf_pacer *pacer, double speed, uint64_t now) {
    uint64_t deadline = kerf_pacer_deadline(pacer);
    uint64_t wait = deadline > now ? (uint64_t)((double)(deadline - now) * pacer->speed / speed) : 0;
    pacer->speed = speed;
    pacer->origin = pacer->ticks = 0;
    pacer->origin = now + wait - kerf_pacer_deadline(pacer);
}

uint64_t kerf_pacer_deadline(const kerf_pacer *pacer) {
    uint64_t next = pacer->ticks + 1;
    uint64_t span = next / pacer->rate * KERF_SECOND + next % pacer->rate * KERF_SECOND / pacer->rate;
    return pacer->origin + (pacer->speed == 1 ? span : (uint64_t)((double)span / pacer->speed));
}

uint64_t kerf_pacer_take(kerf_pacer *pacer, uint64_t now) {
    uint64_t lateness = now - kerf_pacer_deadline(pacer);
    pacer->ticks++;
    if (lateness <= CALM_LATENESS && now - pacer->calm_since >= CALM_TIME) pacer->overloaded = false;
    if (lateness > CALM_LATENESS) pacer->calm_since = now;
    if (lateness <= KERF_MAX_LATENESS) return 0;
    pacer->overloaded = true;
    pacer->pace = 1 - (double)lateness / (double)(now - pacer->origin);
    pacer->origin = now;
    pacer->ticks = 0;
    return lateness;
}
