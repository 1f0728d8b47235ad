/* Runs the built programs as a user would. Each ends with the test program at the latest. */
#ifndef KERF_TESTS_PROGRAM_H
#define KERF_TESTS_PROGRAM_H

#include "support/loopback.h"
#include "support/scratch.h"

typedef struct program {
    pid_t id;
    const char *out_path, *err_path;
} program;

typedef struct outcome {
    int status; /* 128 plus its number, after a signal */
    const char *out, *err;
} outcome;

/* The path of a program, then its arguments. */
#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})
#define KERF(...) COMMAND(KERF_PROGRAM, __VA_ARGS__)

program program_start(const char *const *command);
/* Waits until it has printed a line, and returns all that it has printed. */
const char *program_first_line(const program *running);
/* Sends the signal, unless it is 0, and waits for the end. */
outcome program_finish(const program *running, int signal);
/* Runs a program, which must exit with this status. */
outcome program_run(const char *const *command, int status);

#endif
