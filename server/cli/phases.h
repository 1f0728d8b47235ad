/* What `kerf run --profile` prints. */
#ifndef KERF_CLI_PHASES_H
#define KERF_CLI_PHASES_H

#include "simulation/simulation.h"

/* A line of JSON for each phase on standard output, and a table for people, the dearest first, on standard error. */
void kerf_print_phases(const kerf_simulation *simulation);

#endif
