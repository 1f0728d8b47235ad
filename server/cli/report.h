/* What `run` and `replay` print and export. */
#ifndef KERF_CLI_REPORT_H
#define KERF_CLI_REPORT_H

#include "cli/options.h"
#include "export/export.h"
#include "recording/recording.h"
#include "simulation/simulation.h"
#include "track/reader.h"

typedef struct kerf_report {
    const kerf_options *options;
    uint64_t next_tick, last_tick; /* earlier ticks than the first get no lines */
    bool started;
    kerf_export *export; /* or NULL */
    kerf_summary summary;
} kerf_report;

/* False, with the cause logged, if the export could not be written. End it either way. */
bool kerf_report_begin(kerf_report *report, const kerf_options *options);

/* The lines for one tick: what the step to it refused and raised, then the state if one is due. The first tick has only
 * the state. False if the output can't be written. */
bool kerf_report_tick(kerf_report *report, const kerf_simulation *simulation);
/* The same from a track, with the recorded hash. */
bool kerf_report_track_tick(kerf_report *report, kerf_track_reader *reader, uint64_t hash);
/* Adds a simulation to the summary, once it has taken its last step. */
void kerf_report_note_steps(kerf_report *report, const kerf_simulation *simulation);

void kerf_report_summary(const kerf_report *report);
/* Writes the export, if one was asked for. False, with the cause logged, if it is not all there. */
bool kerf_report_export(kerf_report *report);
void kerf_report_end(kerf_report *report);

/* Writes to standard output, clear of the progress line. False if it can't. */
bool kerf_print_and_free(kerf_bytes *lines);
void kerf_warn_of_cut(const char *path, const kerf_recording *recording);

#endif
