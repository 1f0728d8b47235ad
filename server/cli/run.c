/* kerf run */
#include "cli/report.h"
#include "log.h"
#include "simulation/stage.h"

static int run(const kerf_options *options, kerf_stage *stage) {
    kerf_simulation *simulation = &stage->simulation;
    kerf_error error;
    if (kerf_stage_open(stage, options->operand, options->execution, &error) != KERF_OK)
        return kerf_cli_refuse(options->operand, &error);
    if (options->record && kerf_simulation_record(simulation, options->record, true, &error) != KERF_OK)
        return kerf_cli_refuse(options->record, &error);

    while (kerf_report_tick(options, simulation, options->ticks) && kerf_world_tick(simulation->world) < options->ticks)
        kerf_simulation_tick(simulation, NULL, 0);
    kerf_simulation_stop_recording(simulation, false);
    kerf_report_summary(simulation);
    bool ended = kerf_world_tick(simulation->world) == options->ticks;
    if (!ended || !kerf_report_export(options, simulation)) return KERF_EXIT_BAD_INPUT;
    return simulation->recording_failed ? KERF_EXIT_BAD_INPUT : KERF_EXIT_SUCCESS;
}

int kerf_cli_run(const kerf_options *options) {
    if (options->ticks == KERF_NOT_GIVEN) {
        kerf_log(KERF_LOG_ERROR, "run: needs --ticks N, the number of steps to take");
        return KERF_EXIT_BAD_INPUT;
    }
    if (!kerf_report_can_export(options)) return KERF_EXIT_BAD_INPUT;
    kerf_stage stage = {0};
    int status = run(options, &stage);
    kerf_stage_free(&stage);
    return status;
}
