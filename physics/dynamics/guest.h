/* Something with a solver of its own that takes part in an island's substeps, as soft bodies do. */
#ifndef KERF_DYNAMICS_GUEST_H
#define KERF_DYNAMICS_GUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct kerf_batch;

/* Listed in `kerf_dynamics.guests` for one step. Its calls come on any thread, and change only its own bodies. The
 * guests of one island take turns in the order of the list. */
typedef struct kerf_guest {
    const uint32_t *slots; /* awake, dynamic bodies, which it joins into one island; there may be none */
    size_t slot_count;
    size_t work; /* as kerf_work_of counts it */

    void (*ready)(struct kerf_guest *guest, struct kerf_batch *batch);   /* before each substep, and after the last */
    void (*advance)(struct kerf_guest *guest, struct kerf_batch *batch); /* after its drivers, before its contacts */

    /* It sets these in its last call, and they count as an island's own do. */
    bool grounded, restless;
    bool adrift; /* it moves enough to stay awake if it rests on nothing */

    struct kerf_guest *next; /* in its batch */
    uint32_t island;
    bool sleeps; /* once islands have been put to sleep */
} kerf_guest;

#endif
