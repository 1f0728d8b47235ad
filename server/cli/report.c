#include "cli/report.h"

#include "export/export.h"
#include "messages/event.h"
#include "messages/reply.h"
#include "messages/state.h"

#include <stdio.h>

static bool print_and_free(kerf_bytes *lines) {
    if (lines->count) fwrite(lines->items, 1, lines->count, stdout);
    kerf_array_free(*lines);
    return !ferror(stdout);
}

bool kerf_report_tick(const kerf_options *options, const kerf_simulation *simulation, uint64_t last_tick) {
    uint64_t tick = kerf_world_tick(simulation->world);
    if (options->quiet || tick < options->from) return true;
    kerf_bytes lines = {0};
    if (tick > options->from) {
        for (size_t i = 0; i < simulation->refusals.count; i++)
            kerf_write_error(&lines, KERF_FORMAT_JSON, NULL, tick - 1, &simulation->refusals.items[i]);
        kerf_write_events(&lines, KERF_FORMAT_JSON, simulation->world);
    }
    if (tick == last_tick || (options->every != KERF_NOT_GIVEN && tick % options->every == 0))
        kerf_write_state(&lines, KERF_FORMAT_JSON, NULL, simulation->world, options->meshes, SIZE_MAX, NULL);
    return print_and_free(&lines);
}

static double to_microsecond(double milliseconds) { return round(milliseconds * 1000) / 1000; }

void kerf_report_summary(const kerf_simulation *simulation) {
    kerf_execution execution = kerf_world_execution(simulation->world);
    kerf_summary summary = {.ticks = kerf_world_tick(simulation->world),
                            .hash = kerf_world_hash(simulation->world),
                            .step_ms = to_microsecond(simulation->step_ms),
                            .max_step_ms = to_microsecond(simulation->max_step_ms),
                            .simd = kerf_simd_name(execution.simd),
                            .threads = execution.threads};
    kerf_bytes line = {0};
    kerf_write_reply(&line, KERF_FORMAT_JSON, NULL, &kerf_summary_schema, &summary);
    print_and_free(&line);
}

bool kerf_report_can_export(const kerf_options *options) {
    kerf_error error;
    if (!options->export_path || kerf_export_check(options->export_path, &error) == KERF_OK) return true;
    kerf_cli_refuse(options->export_path, &error);
    return false;
}

bool kerf_report_export(const kerf_options *options, const kerf_simulation *simulation) {
    kerf_error error;
    if (!options->export_path || kerf_export_world(simulation->world, options->export_path, &error) == KERF_OK)
        return true;
    kerf_cli_refuse(options->export_path, &error);
    return false;
}
