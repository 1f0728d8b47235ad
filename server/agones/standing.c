#include "agones/standing.h"

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }

/* An allocation raises the count before its room is made, so what lies above the rooms is a promise, and no error.
 * Promises have no names. But as many as were open all through a span of patience were not kept. */
kerf_room_counter kerf_standing_count(kerf_standing *standing, const kerf_occupancy *occupancy, int64_t count,
                                      uint64_t now) {
    int64_t rooms = occupancy->rooms, closed = greater(standing->rooms - rooms, 0);
    int64_t capacity = occupancy->draining ? rooms : greater(occupancy->capacity, rooms);
    int64_t awaited = lesser(greater(count - closed, rooms), capacity) - rooms;
    standing->least_awaited = lesser(standing->least_awaited, awaited);
    if (!standing->least_awaited || now - standing->awaited_since >= KERF_ALLOCATION_PATIENCE_MS) {
        awaited -= standing->least_awaited;
        standing->least_awaited = awaited;
        standing->awaited_since = now;
    }
    standing->rooms = rooms;
    standing->awaited = awaited;
    return (kerf_room_counter){rooms + awaited, capacity};
}

kerf_agones_step kerf_standing_step(kerf_standing *standing, const kerf_occupancy *occupancy, kerf_agones_state state,
                                    uint64_t allocation, uint64_t now) {
    bool in_use = occupancy->rooms || occupancy->default_in_use, needed = in_use || standing->awaited;
    if (state != KERF_AGONES_ALLOCATED) allocation = 0;
    if (allocation && allocation != standing->allocation) standing->held_until = now + KERF_ALLOCATION_PATIENCE_MS;
    if (in_use) standing->held_until = 0;
    standing->allocation = allocation;

    bool may_be_offered = !occupancy->joining && !occupancy->draining;
    switch (state) {
    case KERF_AGONES_STARTING: return may_be_offered ? KERF_AGONES_ASK_READY : KERF_AGONES_STAY;
    case KERF_AGONES_READY:
        if (!standing->announced && may_be_offered) return KERF_AGONES_ASK_READY;
        return needed ? KERF_AGONES_ALLOCATE : KERF_AGONES_STAY;
    case KERF_AGONES_RESERVED: return needed ? KERF_AGONES_ALLOCATE : KERF_AGONES_STAY;
    case KERF_AGONES_ALLOCATED:
        return !needed && may_be_offered && now >= standing->held_until ? KERF_AGONES_ASK_READY : KERF_AGONES_STAY;
    default: return KERF_AGONES_STAY;
    }
}
