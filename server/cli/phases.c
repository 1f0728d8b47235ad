#include "cli/phases.h"

#include "base/sort.h"
#include "cli/report.h"
#include "progress.h"
#include "wire/frames.h"

#include <stdio.h>

static double milliseconds(uint64_t time) { return round((double)time / 1e3) / 1e3; }

static void print_lines(const kerf_phase_times *phases) {
    kerf_bytes lines = {0};
    for (int phase = 0; phase < KERF_TICK_CLIENTS; phase++) {
        kerf_writer writer = kerf_message_open(&lines, KERF_FORMAT_JSON, "phase");
        kerf_put_text(kerf_key(&writer, "phase"), kerf_tick_phase_name(phase));
        kerf_put_number(kerf_key(&writer, "ms"), milliseconds(phases[phase].total));
        kerf_put_number(kerf_key(&writer, "max_ms"), milliseconds(phases[phase].longest));
        kerf_message_close(&writer);
    }
    kerf_print_and_free(&lines);
}

static void print_table(const kerf_phase_times *phases, uint64_t ticks) {
    kerf_keyed order[KERF_TICK_CLIENTS];
    uint64_t total = 0;
    for (uint32_t phase = 0; phase < KERF_TICK_CLIENTS; phase++) {
        order[phase] = (kerf_keyed){~phases[phase].total, phase};
        total += phases[phase].total;
    }
    if (!total) return;
    kerf_arena scratch = {0};
    kerf_sort(order, KERF_TICK_CLIENTS, &scratch);
    kerf_arena_free(&scratch);
    kerf_progress_erase();
    fprintf(stderr, "phase         share   ms/tick  worst ms\n");
    for (size_t i = 0; i < KERF_TICK_CLIENTS; i++) {
        const kerf_phase_times *times = &phases[order[i].index];
        fprintf(stderr, "%-12s %5.1f%% %9.3f %9.3f\n", kerf_tick_phase_name((int)order[i].index),
                100 * (double)times->total / (double)total, milliseconds(times->total / ticks),
                milliseconds(times->longest));
    }
}

void kerf_print_phases(const kerf_simulation *simulation) {
    print_table(simulation->phases, kerf_world_tick(simulation->world));
    print_lines(simulation->phases);
}
