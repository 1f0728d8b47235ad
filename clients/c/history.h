/* An entity's values at its last few snapshots, to interpolate between. */
#ifndef KERF_CLIENT_HISTORY_H
#define KERF_CLIENT_HISTORY_H

#include "base/array.h"

/* A zeroed one is empty. */
typedef struct kerf_history {
    size_t width;            /* values in a row */
    KERF_ARRAY(double) rows; /* oldest first; each is a tick, then the values */
} kerf_history;

/* The two rows around a tick, and how far it is from the first to the second. Past either end they are the same. */
typedef struct kerf_bracket {
    const double *from, *to;
    double share;
} kerf_bracket;

/* Returns room for the values at `tick`. It stood still until `rested`, the tick of the snapshot before, and what is
 * older than `horizon` may go. Another width, or an earlier tick, starts it anew. */
double *kerf_history_add(kerf_history *history, size_t width, double tick, double rested, double horizon);
/* It must not be empty. */
kerf_bracket kerf_history_at(const kerf_history *history, double tick);
/* The last two rows, with the ticks between them as the share; which is 0 unless the last is at `tick`. */
kerf_bracket kerf_history_stride(const kerf_history *history, double tick);

#endif
