/* The kerf program. */
#include "cli/options.h"
#include "log.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int kerf_cli_refuse(const char *subject, const kerf_error *error) {
    if (subject)
        kerf_log_failure(KERF_LOG_ERROR, subject, error);
    else
        kerf_log(KERF_LOG_ERROR, "%s%s%s", error->place, error->place[0] ? ": " : "", error->message);
    return KERF_EXIT_BAD_INPUT;
}

static void end_at_once(int number) { _exit(128 + number); }

/* The first process of a container gets only the signals that it handles. `serve` takes these over once it listens. */
static void heed_signals_as_first_process(void) {
    if (getpid() != 1) return;
    signal(SIGTERM, end_at_once);
    signal(SIGINT, end_at_once);
}

int main(int count, char **arguments) {
    /* A file that reaches its size limit must fail a write, not end the process. */
    signal(SIGXFSZ, SIG_IGN);
    heed_signals_as_first_process();
    kerf_options options;
    kerf_error error;
    if (kerf_options_read(count - 1, arguments + 1, &options, &error) != KERF_OK) return kerf_cli_refuse(NULL, &error);
    if (kerf_log_configure(options.log_level, options.log_format, &error) != KERF_OK)
        return kerf_cli_refuse(NULL, &error);
    bool keeps_time = options.subcommand == kerf_cli_serve;
    if (keeps_time) kerf_log_begin_queueing();
    int status = options.subcommand(&options);
    if (keeps_time) kerf_log_end_queueing();
    int problem = fflush(stdout) != 0 ? errno : 0;
    if (!ferror(stdout)) return status;
    kerf_log(KERF_LOG_ERROR, "can't write to standard output%s%s", problem ? ": " : "",
             problem ? strerror(problem) : "");
    return KERF_EXIT_BAD_INPUT;
}
