/* The built program as a child process, and what a server's metrics say. */
#ifndef KERF_BENCH_SERVED_H
#define KERF_BENCH_SERVED_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

enum { PAGE_BYTES = 16384 };

typedef struct child {
    pid_t id;
    FILE *out;
} child;

/* It gets none of the caller's KERF_ variables. */
child child_start(const char *const *command);
/* Returns whether it exited with 0. `line` gets what it had left to say. */
bool child_stop(child running, char line[PAGE_BYTES]);
/* The port that a server says it listens on, or 0. */
uint16_t child_port(child server);
void rest(double seconds);

typedef struct reading {
    double seconds;
    char page[PAGE_BYTES];
} reading;

void take_reading(uint16_t port, reading *into);
/* NaN if the text has no such opening. */
double number_after(const char *text, const char *opening);
/* The bound, in milliseconds, of the bucket that holds the quantile of what was counted between two readings. */
double quantile(const reading *from, const reading *to, const char *name, double share);

#define VALUE(from, name) number_after((from)->page, "\nkerf_" name " ")
#define RATE(from, to, name) ((VALUE(to, name) - VALUE(from, name)) / ((to)->seconds - (from)->seconds))

#endif
