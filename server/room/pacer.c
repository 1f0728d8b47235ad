#include "room/pacer.h"

#include "room/counters.h"

/* An overload is over once no tick has been much late for a while. */
#define CALM_LATENESS (KERF_SECOND / 10)
#define CALM_TIME (3 * KERF_SECOND)

kerf_pacer kerf_pacer_start(uint32_t rate, uint64_t now) { return (kerf_pacer){.origin = now, .rate = rate}; }

uint64_t kerf_pacer_deadline(const kerf_pacer *pacer) {
    uint64_t next = pacer->ticks + 1;
    return pacer->origin + next / pacer->rate * KERF_SECOND + next % pacer->rate * KERF_SECOND / pacer->rate;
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
