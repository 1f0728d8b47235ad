#include "progress.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>

#define FIRST_PAUSE UINT64_C(300000000) /* nanoseconds */
#define PAUSE UINT64_C(100000000)

enum { MAX_COLUMNS = 72 };

static struct {
    const char *activity; /* NULL unless standard error is a terminal */
    uint64_t first_tick, last_tick, began, due;
    atomic_int width; /* of what is shown */
} progress;

/* Spaces, and no escape codes, so that any terminal will do. */
static void show(const char *text) {
    int width = fprintf(stderr, "\r%-*s", atomic_load(&progress.width), text) - 1;
    atomic_store(&progress.width, width > 0 ? width : 0);
}

void kerf_progress_begin(const char *activity, uint64_t first_tick, uint64_t last_tick) {
    progress.activity = isatty(STDERR_FILENO) ? activity : NULL;
    progress.first_tick = first_tick;
    progress.last_tick = last_tick;
    progress.began = uv_hrtime();
    progress.due = progress.began + FIRST_PAUSE;
}

void kerf_progress_reach(uint64_t tick) {
    if (!progress.activity || tick <= progress.first_tick || tick > progress.last_tick) return;
    uint64_t now = uv_hrtime();
    if (now < progress.due) return;
    progress.due = now + PAUSE;
    double share = (double)(tick - progress.first_tick) / (double)(progress.last_tick - progress.first_tick);
    char text[MAX_COLUMNS + 1];
    snprintf(text, sizeof text, "kerf: %s: %d%%, tick %" PRIu64 " of %" PRIu64 ", %.0f s left", progress.activity,
             (int)(100 * share), tick, progress.last_tick, (double)(now - progress.began) * 1e-9 * (1 - share) / share);
    show(text);
}

void kerf_progress_announce(const char *activity) {
    char text[MAX_COLUMNS + 1];
    snprintf(text, sizeof text, "kerf: %s", activity);
    if (isatty(STDERR_FILENO)) show(text);
}

void kerf_progress_erase(void) {
    int width = atomic_exchange(&progress.width, 0);
    if (width) fprintf(stderr, "\r%*s\r", width, "");
}
