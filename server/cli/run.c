/* kerf run */
#include "cli/phases.h"
#include "cli/report.h"
#include "log.h"
#include "progress.h"
#include "simulation/stage.h"

static int run(kerf_report *report, kerf_stage *stage) {
    const kerf_options *options = report->options;
    kerf_simulation *simulation = &stage->simulation;
    kerf_error error;
    if (kerf_stage_open(stage, options->operand, options->execution, &error) != KERF_OK)
        return kerf_cli_refuse(options->operand, &error);
    if (options->record && kerf_simulation_record(simulation, options->record, true, &error) != KERF_OK)
        return kerf_cli_refuse(options->record, &error);

    report->last_tick = options->ticks;
    kerf_progress_begin("running", 0, options->ticks);
    while (kerf_report_tick(report, simulation) && kerf_world_tick(simulation->world) < options->ticks)
        kerf_simulation_tick(simulation, NULL, 0);
    kerf_simulation_stop_recording(simulation, false);
    kerf_report_note_steps(report, simulation);
    if (options->profile) kerf_print_phases(simulation);
    kerf_report_summary(report);
    bool ended = kerf_world_tick(simulation->world) == options->ticks;
    if (!ended || !kerf_report_export(report)) return KERF_EXIT_BAD_INPUT;
    return simulation->recording_failed ? KERF_EXIT_BAD_INPUT : KERF_EXIT_SUCCESS;
}

int kerf_cli_run(const kerf_options *options) {
    if (options->ticks == KERF_NOT_GIVEN) {
        kerf_log(KERF_LOG_ERROR, "run: needs --ticks N, the number of steps to take");
        return KERF_EXIT_BAD_INPUT;
    }
    if (options->from > options->ticks) {
        kerf_log(KERF_LOG_ERROR, "--from: must not be after --ticks");
        return KERF_EXIT_BAD_INPUT;
    }
    kerf_stage stage = {0};
    kerf_report report;
    int status = kerf_report_begin(&report, options) ? run(&report, &stage) : KERF_EXIT_BAD_INPUT;
    kerf_report_end(&report);
    kerf_stage_free(&stage);
    return status;
}
