/* What `run` and `replay` print and export. */
#ifndef KERF_CLI_REPORT_H
#define KERF_CLI_REPORT_H

#include "cli/options.h"
#include "simulation/simulation.h"

/* The lines for the simulation's tick: what the step to it refused and raised, then the state if one is due. At
 * `options->from` there is only the state. False if the output can't be written. */
bool kerf_report_tick(const kerf_options *options, const kerf_simulation *simulation, uint64_t last_tick);
void kerf_report_summary(const kerf_simulation *simulation);

/* These do nothing without --export, and log why they fail. The first is for before the first step. */
bool kerf_report_can_export(const kerf_options *options);
bool kerf_report_export(const kerf_options *options, const kerf_simulation *simulation);

#endif
