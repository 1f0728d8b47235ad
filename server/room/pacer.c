#include "room/pacer.h"

#define SECOND UINT64_C(1000000000)

kerf_pacer kerf_pacer_start(uint32_t rate, uint64_t now) { return (kerf_pacer){.origin = now, .rate = rate}; }

uint64_t kerf_pacer_deadline(const kerf_pacer *pacer) {
    uint64_t next = pacer->ticks + 1;
    return pacer->origin + next / pacer->rate * SECOND + next % pacer->rate * SECOND / pacer->rate;
}

uint64_t kerf_pacer_take(kerf_pacer *pacer, uint64_t now) {
    uint64_t lateness = now - kerf_pacer_deadline(pacer);
    pacer->ticks++;
    if (lateness <= KERF_MAX_LATENESS) return 0;
    *pacer = kerf_pacer_start(pacer->rate, now);
    return lateness;
}
