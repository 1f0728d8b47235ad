/* The rows of the tables in options.c, for the man page and the shells' completion. */
#ifndef KERF_CLI_USAGE_H
#define KERF_CLI_USAGE_H

#include "kerf/types.h"

/* A subcommand or a flag. */
typedef struct kerf_usage {
    const char *name;
    const char *value; /* its operand or its value, such as "[SCENE]" or "DIR"; empty if it takes none */
    const char *meaning;
    const char *variable; /* that stands in for a flag, or NULL */
    uint64_t low, high;   /* of a number; otherwise zeros */
} kerf_usage;

/* Both give false past the last. */
bool kerf_subcommand_usage(size_t command, kerf_usage *usage);
bool kerf_flag_usage(size_t command, size_t index, kerf_usage *usage);

#endif
