#include "cli/report.h"

#include "log.h"
#include "messages/event.h"
#include "messages/state.h"
#include "progress.h"
#include "track/showing.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

bool kerf_print_and_free(kerf_bytes *lines) {
    if (lines->count && isatty(STDOUT_FILENO)) kerf_progress_erase();
    if (lines->count) fwrite(lines->items, 1, lines->count, stdout);
    kerf_array_free(*lines);
    return !ferror(stdout);
}

void kerf_warn_of_cut(const char *path, const kerf_recording *recording) {
    kerf_log(KERF_LOG_WARNING, "%s: is cut short or still being written; it ends at tick %" PRIu64, path,
             recording->last_tick);
}

bool kerf_report_begin(kerf_report *report, const kerf_options *options) {
    *report = (kerf_report){.options = options, .next_tick = options->from, .summary.simd = "none"};
    if (!options->export_path) return true;
    report->export = kerf_export_create((kerf_export_limits){KERF_EXPORT_KEY_BYTES, KERF_MAX_EXPORT_BYTES});
    kerf_error error;
    if (kerf_export_check(options->export_path, &error) == KERF_OK) return true;
    kerf_cli_refuse(options->export_path, &error);
    return false;
}

/* What a tick is to get. */
typedef struct due {
    bool export, messages, state;
} due;

static due take_tick(kerf_report *report, uint64_t tick) {
    const kerf_options *options = report->options;
    kerf_progress_reach(tick);
    report->summary.ticks = tick;
    if (tick < report->next_tick) return (due){0};
    bool stated = tick == report->last_tick || (options->every != KERF_NOT_GIVEN && tick % options->every == 0);
    due wanted = {report->export != NULL, report->started && !options->quiet, stated && !options->quiet};
    report->next_tick = tick + 1;
    report->started = true;
    return wanted;
}

bool kerf_report_tick(kerf_report *report, const kerf_simulation *simulation) {
    const kerf_world *world = simulation->world;
    due wanted = take_tick(report, kerf_world_tick(world));
    if (wanted.export) kerf_export_add_world(report->export, world);
    kerf_bytes lines = {0};
    for (size_t i = 0; wanted.messages && i < simulation->refusals.count; i++)
        kerf_write_error(&lines, KERF_FORMAT_JSON, NULL, kerf_world_tick(world) - 1, &simulation->refusals.items[i]);
    if (wanted.messages) kerf_write_events(&lines, KERF_FORMAT_JSON, world);
    if (wanted.state) kerf_write_state(&lines, KERF_FORMAT_JSON, NULL, world, report->options->meshes, SIZE_MAX, NULL);
    return kerf_print_and_free(&lines);
}

bool kerf_report_track_tick(kerf_report *report, kerf_track_reader *reader, uint64_t hash) {
    due wanted = take_tick(report, reader->picture.time.tick);
    report->summary.hash = hash;
    report->summary.from_track = true;
    if (wanted.export) kerf_export_add_picture(report->export, &reader->picture);
    kerf_bytes lines = {0};
    for (size_t i = 0; wanted.messages && i < reader->errors.count; i++)
        kerf_write_track_message(&lines, KERF_FORMAT_JSON, &reader->errors.items[i]);
    for (size_t i = 0; wanted.messages && i < reader->events.count; i++)
        kerf_write_track_message(&lines, KERF_FORMAT_JSON, &reader->events.items[i]);
    if (wanted.state)
        kerf_write_track_state(&lines, KERF_FORMAT_JSON, NULL, reader, hash, report->options->meshes, SIZE_MAX, NULL);
    return kerf_print_and_free(&lines);
}

static double to_microsecond(double milliseconds) { return round(milliseconds * 1000) / 1000; }

void kerf_report_note_steps(kerf_report *report, const kerf_simulation *simulation) {
    kerf_summary *summary = &report->summary;
    kerf_execution execution = kerf_world_execution(simulation->world);
    summary->hash = kerf_world_hash(simulation->world);
    summary->step_ms = to_microsecond(summary->step_ms + simulation->step_ms);
    summary->max_step_ms = to_microsecond(real_max(summary->max_step_ms, simulation->max_step_ms));
    summary->simd = kerf_simd_name(execution.simd);
    summary->threads = execution.threads;
}

void kerf_report_summary(const kerf_report *report) {
    kerf_bytes line = {0};
    kerf_write_reply(&line, KERF_FORMAT_JSON, NULL, &kerf_summary_schema, &report->summary);
    kerf_print_and_free(&line);
}

bool kerf_report_export(kerf_report *report) {
    const char *path = report->options->export_path;
    if (!path) return true;
    kerf_error error;
    kerf_export_outcome outcome;
    kerf_progress_announce("writing the export");
    if (kerf_export_save(report->export, path, &outcome, &error) != KERF_OK) {
        kerf_cli_refuse(path, &error);
        return false;
    }
    if (outcome.coarseness > 1)
        kerf_log(KERF_LOG_WARNING,
                 "%s: its motion is %g times coarser than usual, to fit in %zu MiB; export fewer ticks "
                 "for more detail",
                 path, outcome.coarseness, KERF_EXPORT_KEY_BYTES >> 20);
    if (outcome.full)
        kerf_log(KERF_LOG_ERROR, "%s: ends at tick %" PRIu64 ", at the limit of %zu MiB; export the rest with --from",
                 path, outcome.last_tick, KERF_MAX_EXPORT_BYTES >> 20);
    return !outcome.full;
}

void kerf_report_end(kerf_report *report) {
    kerf_progress_erase();
    kerf_export_destroy(report->export);
}
