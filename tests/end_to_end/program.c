/* Child processes, with their output in scratch files. */
#include "program.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define LOOKS_A_SECOND 200

static _Noreturn void become(const char *const *command, const program *self) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* The user's own KERF_PORT or KERF_HOST must not reach the tests. */
    for (char **from = environ, **to = environ; (*to = *from); from++) to += strncmp(*from, "KERF_", 5) != 0;
    if (dup2(open(self->out_path, O_WRONLY | O_CLOEXEC), STDOUT_FILENO) >= 0 &&
        dup2(open(self->err_path, O_WRONLY | O_CLOEXEC), STDERR_FILENO) >= 0)
        execv(command[0], (char *const *)command);
    _exit(127);
}

program program_start(const char *const *command) {
    static int started;
    started++;
    program self = {.out_path = scratch_write(scratch_text("%d.out", started), ""),
                    .err_path = scratch_write(scratch_text("%d.err", started), "")};
    self.id = fork();
    assert_true(self.id >= 0);
    if (self.id == 0) become(command, &self);
    return self;
}

const char *program_first_line(const program *running) {
    for (int look = 0; look < PATIENCE * LOOKS_A_SECOND; look++) {
        const char *out = scratch_read(running->out_path, NULL);
        if (strchr(out, '\n')) return out;
        if (waitpid(running->id, NULL, WNOHANG) != 0) break;
        usleep(1000000 / LOOKS_A_SECOND);
    }
    fail_msg("the program printed no line, but logged: %s", scratch_read(running->err_path, NULL));
    return "";
}

outcome program_finish(const program *running, int signal) {
    assert_true(running->id > 0);
    if (signal) assert_int_equal(kill(running->id, signal), 0);
    int status = 0;
    for (int look = 0; waitpid(running->id, &status, WNOHANG) == 0; look++) {
        if (look == PATIENCE * LOOKS_A_SECOND) kill(running->id, SIGKILL);
        usleep(1000000 / LOOKS_A_SECOND);
    }
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     scratch_read(running->out_path, NULL), scratch_read(running->err_path, NULL)};
}

outcome program_run(const char *const *command, int status) {
    program running = program_start(command);
    outcome result = program_finish(&running, 0);
    if (result.status != status) fail_msg("exit status %d, not %d, with: %s", result.status, status, result.err);
    return result;
}
