/* The command line: one table of subcommands and one of flags, from which the help comes too. */
#ifndef KERF_CLI_OPTIONS_H
#define KERF_CLI_OPTIONS_H

#include "bots/swarm.h"
#include "kerf/server.h"

enum { KERF_EXIT_SUCCESS, KERF_EXIT_DIFFERENCE, KERF_EXIT_BAD_INPUT };

/* Stands for a number that was not given. */
#define KERF_NOT_GIVEN UINT64_MAX

typedef struct kerf_options {
    int (*subcommand)(const struct kerf_options *options); /* returns the exit status */
    const char *topic;                                     /* of the help: a subcommand's name, or NULL */
    const char *operand;                                   /* a scene or recording, or NULL */
    const char *second_operand;
    const char *host, *record, *assets, *simd, *export_path;
    uint64_t port, agones_port, threads, ticks, every, from, to;
    bool paused, resume, sync, meshes, profile, quiet, verify;
    bool track, scene, commands;
    const char *secret_file, *log_level, *log_format;
    const char *role, *room, *subject;
    uint64_t lifetime;
    const char *allowed_origins;
    const char *directory, *directory_password_file, *advertise, *advertise_url, *fleet;
    uint64_t lease;
    kerf_swarm_def swarm;
    kerf_limits limits;
    kerf_execution execution;
} kerf_options;

/* Reads the arguments after the program's name and, for `serve`, the environment. */
kerf_status kerf_options_read(int count, char *const *arguments, kerf_options *options, kerf_error *error);

int kerf_cli_bots(const kerf_options *options);
int kerf_cli_check(const kerf_options *options);
int kerf_cli_completion(const kerf_options *options);
int kerf_cli_diff(const kerf_options *options);
int kerf_cli_health(const kerf_options *options);
int kerf_cli_info(const kerf_options *options);
int kerf_cli_manual(const kerf_options *options);
int kerf_cli_replay(const kerf_options *options);
int kerf_cli_run(const kerf_options *options);
int kerf_cli_scenes(const kerf_options *options);
int kerf_cli_schema(const kerf_options *options);
int kerf_cli_serve(const kerf_options *options);
int kerf_cli_token(const kerf_options *options);

/* Logs a failure, after its subject unless that is NULL, and returns KERF_EXIT_BAD_INPUT. */
int kerf_cli_refuse(const char *subject, const kerf_error *error);

/* The processors that this process may use, within its container's quota. */
uint32_t kerf_usable_processors(void);

#endif
