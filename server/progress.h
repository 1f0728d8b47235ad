/* One line on standard error that tells how far long work has come. It shows only on a terminal, and only once the work
 * has taken a while. It is for a program with one such piece of work at a time. */
#ifndef KERF_SERVER_PROGRESS_H
#define KERF_SERVER_PROGRESS_H

#include <stdint.h>

/* `activity` is a word such as "replaying", and must last. */
void kerf_progress_begin(const char *activity, uint64_t first_tick, uint64_t last_tick);
void kerf_progress_reach(uint64_t tick);
/* Shows at once that something of unknown length is under way. */
void kerf_progress_announce(const char *activity);
/* Takes the line away, for something else to be written; the next tick brings it back. Any thread may call it. */
void kerf_progress_erase(void);

#endif
