#include "cli/options.h"

#include "base/counts.h"
#include "base/error.h"
#include "base/memory.h"
#include "cli/usage.h"
#include "fleet/fleet.h"
#include "room/limits.h"
#include "schema/suggest.h"
#include "wire/frames.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { SERVE = 1, RUN = 2, REPLAY = 4, CHECK = 8, SCENES = 16, INFO = 32, DIFF = 64 };
enum { TOKEN = 256, BOTS = 512, SCHEMA = 1024, HEALTH = 128 };
enum { READS_VARIABLES = SERVE | TOKEN | BOTS | HEALTH };
enum { MAX_DEFAULT_THREADS = 8 };

#define MAX_TICK ((uint64_t)KERF_MAX_EXACT_INTEGER)

typedef struct subcommand {
    const char *name;
    unsigned bit;
    int (*run)(const kerf_options *options);
    const char *operand; /* in brackets if it may be left out */
    const char *meaning;
} subcommand;

static const subcommand subcommands[] = {
    {"serve", SERVE, kerf_cli_serve, "[SCENE]", "Serve a scene, or play a recording; the default is the demo"},
    {"run", RUN, kerf_cli_run, "SCENE", "Run a scene at full speed, and print JSON lines"},
    {"replay", REPLAY, kerf_cli_replay, "FILE", "Run a recording again, and print what run prints"},
    {"info", INFO, kerf_cli_info, "FILE", "Describe a recording, as JSON"},
    {"diff", DIFF, kerf_cli_diff, "FILE FILE", "Find the first tick, entity and field in which two recordings differ"},
    {"check", CHECK, kerf_cli_check, "SCENE", "Say what is wrong with a scene, if anything"},
    {"scenes", SCENES, kerf_cli_scenes, "[NAME]", "List the built-in scenes, or print one as JSON"},
    {"schema", SCHEMA, kerf_cli_schema, "[KIND]",
     "Print a JSON Schema, of scenes or messages: scene, client or server"},
    {"manual", 0, kerf_cli_manual, "", "Print the man page"},
    {"completion", 0, kerf_cli_completion, "SHELL", "Print the completion for a shell: bash, zsh or fish"},
    {"token", TOKEN, kerf_cli_token, "", "Print a token, signed with KERF_SECRET"},
    {"health", HEALTH, kerf_cli_health, "", "Ask a running server how it is; the status is 1 unless it is well"},
    {"bots", BOTS, kerf_cli_bots, "", "Load a server with many clients, and print a summary"},
};

typedef enum flag_kind { SWITCH, TEXT, NUMBER } flag_kind;

typedef struct flag {
    const char *name, *value;
    unsigned used_by;
    flag_kind kind;
    size_t offset;
    const char *variable; /* that `serve` reads */
    uint64_t low, high;
    const char *meaning;
} flag;

#define AT(member) offsetof(kerf_options, member)
#define LIMIT_FLAG(member, name, variable, fallback, low, high, meaning)                                               \
    {name, "N", SERVE, NUMBER, AT(limits.member), variable, (low), (high), meaning " (" #fallback ")"},

static const flag flags[] = {
    {"--host", "ADDRESS", SERVE, TEXT, AT(host), "KERF_HOST", .meaning = "Listen here (127.0.0.1)"},
    {"--port", "N", SERVE, NUMBER, AT(port), "KERF_PORT", 0, UINT16_MAX,
     "Listen on this port (7777); 0 picks a free one"},
    {"--record", "DIR", SERVE, TEXT, AT(record), "KERF_RECORD",
     .meaning = "Write a recording of each room in this folder"},
    {"--resume", "", SERVE, SWITCH, AT(resume), "KERF_RESUME",
     .meaning = "Bring back the rooms that were recorded there"},
    {"--sync", "", SERVE, SWITCH, AT(sync), "KERF_SYNC",
     .meaning = "Answer a command only once a power cut can't lose it"},
    {"--paused", "", SERVE, SWITCH, AT(paused), "KERF_PAUSED", .meaning = "Wait for play or step"},
    {"--assets", "DIR", SERVE, TEXT, AT(assets), "KERF_ASSETS",
     .meaning = "Where clients' mesh files lie (the scene's folder)"},
    {"--secret-file", "FILE", SERVE | TOKEN | BOTS, TEXT, AT(secret_file), "KERF_SECRET_FILE",
     .meaning = "Holds the secret that signs tokens, in place of KERF_SECRET"},
    {"--allow-origin", "LIST", SERVE, TEXT, AT(allowed_origins), "KERF_ALLOW_ORIGIN",
     .meaning = "Other sites whose pages may open a WebSocket, between commas"},
    {"--directory", "URL", SERVE, TEXT, AT(directory), "KERF_DIRECTORY",
     .meaning = "Be one node of a fleet, through this redis:// or valkey:// server"},
    {"--directory-password-file", "FILE", SERVE, TEXT, AT(directory_password_file), "KERF_DIRECTORY_PASSWORD_FILE",
     .meaning = "Holds that server's password"},
    {"--advertise", "HOST:PORT", SERVE, TEXT, AT(advertise), "KERF_ADVERTISE",
     .meaning = "Where other nodes send this one's clients (as bound)"},
    {"--advertise-url", "URL", SERVE, TEXT, AT(advertise_url), "KERF_ADVERTISE_URL",
     .meaning = "The ws:// or wss:// URL for those that use WebSocket"},
    {"--fleet", "NAME", SERVE, TEXT, AT(fleet), "KERF_FLEET", .meaning = "Tells fleets in one directory apart (kerf)"},
    {"--lease", "SECONDS", SERVE, NUMBER, AT(lease), "KERF_LEASE", 1, KERF_MAX_LEASE_SECONDS,
     "A node that is silent this long counts as dead (5)"},
    {"--agones-port", "N", SERVE, NUMBER, AT(agones_port), "KERF_AGONES_PORT", 0, UINT16_MAX,
     "Report to Agones's sidecar there (AGONES_SDK_HTTP_PORT); 0 is off"},
    {"--log-level", "LEVEL", SERVE, TEXT, AT(log_level), "KERF_LOG_LEVEL",
     .meaning = "debug, info, warning or error (info)"},
    {"--log-format", "FORM", SERVE, TEXT, AT(log_format), "KERF_LOG_FORMAT", .meaning = "text or json (text)"},
    {"--role", "ROLE", TOKEN, TEXT, AT(role), .meaning = "admin, player or spectator; required"},
    {"--room", "ROOM", TOKEN, TEXT, AT(room), .meaning = "Open this room only (all)"},
    {"--sub", "TEXT", TOKEN, TEXT, AT(subject), .meaning = "Say who holds it"},
    {"--expires", "SECONDS", TOKEN, NUMBER, AT(lifetime), NULL, 1, UINT32_MAX, "Let it last this long (3600)"},
    {"--host", "ADDRESS", HEALTH, TEXT, AT(host), "KERF_HOST", .meaning = "Where it listens (127.0.0.1)"},
    {"--port", "N", HEALTH, NUMBER, AT(port), "KERF_PORT", 1, UINT16_MAX, "Its port (7777)"},
    {"--host", "NAME", BOTS, TEXT, AT(host), .meaning = "The server's (127.0.0.1)"},
    {"--port", "N", BOTS, NUMBER, AT(port), NULL, 1, UINT16_MAX, "The server's (7777)"},
    {"--room", "ROOM", BOTS, TEXT, AT(room), .meaning = "Join this room (default)"},
    {"--watchers", "N", BOTS, NUMBER, AT(swarm.watchers), NULL, 0, KERF_MAX_BOTS, "Spectators (10)"},
    {"--players", "N", BOTS, NUMBER, AT(swarm.players), NULL, 0, KERF_MAX_BOTS, "Players, who walk about (0)"},
    {"--seconds", "N", BOTS, NUMBER, AT(swarm.seconds), NULL, 1, UINT32_MAX, "Run this long (10)"},
    {"--stay", "SECONDS", BOTS, NUMBER, AT(swarm.stay), NULL, 1, UINT32_MAX,
     "Leave and come again after about this long (never)"},
    {"--rate", "N", BOTS, NUMBER, AT(swarm.rate), NULL, 1, KERF_MAX_TICK_RATE, "Snapshots a second (20)"},
    {"--encoding", "FORM", BOTS, TEXT, AT(swarm.encoding), .meaning = "packed or plain (packed)"},
    {"--decoders", "N", BOTS, NUMBER, AT(swarm.decoders), NULL, 0, KERF_MAX_BOTS,
     "Only this many unpack their snapshots (all)"},
    {"--radius", "METRES", BOTS, NUMBER, AT(swarm.radius), NULL, 1, 1000000, "Of each watcher's interest (all)"},
    {"--ticks", "N", RUN, NUMBER, AT(ticks), NULL, 0, MAX_TICK, "Take this many steps; required"},
    {"--record", "FILE", RUN, TEXT, AT(record), .meaning = "Write a recording"},
    {"--verify", "", REPLAY, SWITCH, AT(verify), .meaning = "Read every checksum, and compare every tick's hash"},
    {"--track", "", REPLAY, SWITCH, AT(track), .meaning = "Play from the track, and simulate nothing"},
    {"--from", "TICK", RUN | REPLAY, NUMBER, AT(from), NULL, 0, MAX_TICK, "Print and export from this tick on"},
    {"--to", "TICK", REPLAY, NUMBER, AT(to), NULL, 0, MAX_TICK, "Stop at this tick"},
    {"--every", "K", RUN | REPLAY, NUMBER, AT(every), NULL, 1, MAX_TICK,
     "Print the state each K ticks, not only at the end"},
    {"--meshes", "", RUN | REPLAY, SWITCH, AT(meshes), .meaning = "Put each body's triangles in the states"},
    {"--quiet", "", RUN | REPLAY, SWITCH, AT(quiet), .meaning = "Print the summary alone"},
    {"--profile", "", RUN, SWITCH, AT(profile), .meaning = "Print the time of each phase of a tick"},
    {"--export", "FILE", RUN | REPLAY, TEXT, AT(export_path), .meaning = "Write an animated glTF (.glb)"},
    {"--scene", "", INFO, SWITCH, AT(scene), .meaning = "Print its scene instead"},
    {"--commands", "", INFO, SWITCH, AT(commands), .meaning = "Print its commands instead, one a line"},
    {"--threads", "N", SERVE | RUN | REPLAY | DIFF, NUMBER, AT(threads), "KERF_THREADS", 1, KERF_MAX_THREADS,
     "Step on this many threads (by the machine, up to 8)"},
    {"--simd", "PATH", SERVE | RUN | REPLAY | DIFF, TEXT, AT(simd), "KERF_SIMD",
     .meaning = "auto, scalar, sse2, avx2, avx512 or neon (auto)"},
    KERF_EACH_LIMIT(LIMIT_FLAG)};

/* ---- Help ---- */

bool kerf_subcommand_usage(size_t command, kerf_usage *usage) {
    if (command >= KERF_COUNT_OF(subcommands)) return false;
    const subcommand *row = &subcommands[command];
    *usage = (kerf_usage){.name = row->name, .value = row->operand, .meaning = row->meaning};
    return true;
}

bool kerf_flag_usage(size_t command, size_t index, kerf_usage *usage) {
    unsigned bit = subcommands[command].bit;
    for (const flag *row = flags; row < flags + KERF_COUNT_OF(flags); row++) {
        if (!(row->used_by & bit) || index-- > 0) continue;
        const char *variable = bit & READS_VARIABLES ? row->variable : NULL;
        *usage = (kerf_usage){row->name, row->value, row->meaning, variable, row->low, row->high};
        return true;
    }
    return false;
}

static void print_flags(const subcommand *command) {
    for (const flag *each = flags; each < flags + KERF_COUNT_OF(flags); each++) {
        if (!(each->used_by & command->bit)) continue;
        printf("    %s %-*s %s", each->name, strlen(each->name) < 21 ? 21 - (int)strlen(each->name) : 0, each->value,
               each->meaning);
        if (command->bit == SERVE) printf(" [%s]", each->variable);
        printf("\n");
    }
}

static int print_help(const kerf_options *options) {
    if (!options->topic) printf("Kerf, a deterministic physics server for games.\n\n");
    printf("Usage:\n");
    for (const subcommand *command = subcommands; command < subcommands + KERF_COUNT_OF(subcommands); command++) {
        if (options->topic && strcmp(options->topic, command->name) != 0) continue;
        printf("  kerf %s %-*s %s\n", command->name, 18 - (int)strlen(command->name), command->operand,
               command->meaning);
        print_flags(command);
        printf("\n");
    }
    if (!options->topic) printf("  kerf --help, kerf --version\n\n");
    printf("SCENE is a JSON file, or the name of a built-in scene. Threads and SIMD paths change no result.\n"
           "Exit status: 0 success, 1 a verification or comparison found a difference, 2 bad usage or bad input.\n");
    return KERF_EXIT_SUCCESS;
}

static int print_version(const kerf_options *options) {
    (void)options;
    printf("kerf %s (protocol %d, simulation %d)\n", KERF_VERSION, KERF_PROTOCOL_VERSION, KERF_SIMULATION_VERSION);
    return KERF_EXIT_SUCCESS;
}

/* ---- Flags ---- */

static kerf_status read_switch(const char *text, const char *place, bool *on, kerf_error *error) {
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < KERF_COUNT_OF(words); i++) {
        *on = i % 2;
        if (strcasecmp(text, words[i]) == 0) return KERF_OK;
    }
    return kerf_fail(error, KERF_INVALID, place, "must be 1 or 0, not \"%s\"", text);
}

static kerf_status store(const flag *option, const char *text, const char *place, kerf_options *options,
                         kerf_error *error) {
    void *member = (char *)options + option->offset;
    if (option->kind == SWITCH) return read_switch(text, place, member, error);
    if (!text[0]) return kerf_fail(error, KERF_INVALID, place, "needs a value: %s %s", option->name, option->value);
    if (option->kind == TEXT) {
        *(const char **)member = text;
        return KERF_OK;
    }
    uint64_t number = *(uint64_t *)member = strtoull(text, NULL, 10);
    if (strspn(text, "0123456789") == strlen(text) && number >= option->low && number <= option->high) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, place, "must be a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                     option->low, option->high, text);
}

static kerf_status find_flag(const subcommand *command, const char *name, const flag **found, kerf_error *error) {
    kerf_suggestion suggestion = {.word = name};
    for (*found = flags; *found < flags + KERF_COUNT_OF(flags); ++*found) {
        if (!((*found)->used_by & command->bit)) continue;
        if (strcmp((*found)->name, name) == 0) return KERF_OK;
        kerf_suggestion_consider(&suggestion, (*found)->name);
    }
    kerf_suggestion_fail(&suggestion, "flag", command->name, error);
    return KERF_INVALID;
}

/* Reads "--flag", "--flag=value" or "--flag value", and moves `*at` to the last argument that it used. */
static kerf_status read_flag(const subcommand *command, char *const **at, char *const *end, kerf_options *options,
                             kerf_error *error) {
    const char *argument = **at, *equals = strchr(argument, '=');
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    const flag *option;
    KERF_TRY(find_flag(command, name, &option, error));
    if (equals) return store(option, equals + 1, name, options, error);
    if (option->kind == SWITCH) return store(option, "1", name, options, error);
    bool has_value = *at + 1 < end && strncmp((*at)[1], "--", 2) != 0;
    return store(option, has_value ? *++*at : "", name, options, error);
}

/* Agones sets this in each pod of its own. */
static kerf_status read_agones_variable(const subcommand *command, kerf_options *options, kerf_error *error) {
    static const char name[] = "AGONES_SDK_HTTP_PORT";
    const char *text = getenv(name);
    if (command->bit != SERVE || !text || !text[0]) return KERF_OK;
    const flag *option;
    KERF_TRY(find_flag(command, "--agones-port", &option, error));
    return store(option, text, name, options, error);
}

static kerf_status read_environment(const subcommand *command, kerf_options *options, kerf_error *error) {
    KERF_TRY(read_agones_variable(command, options, error));
    for (const flag *each = flags; each < flags + KERF_COUNT_OF(flags); each++) {
        const char *text = each->variable && each->used_by & command->bit ? getenv(each->variable) : NULL;
        /* Kubernetes sets KERF_PORT to a URL wherever a service is named kerf. */
        if (text && text[0] && strncmp(text, "tcp://", 6) != 0)
            KERF_TRY(store(each, text, each->variable, options, error));
    }
    return KERF_OK;
}

/* ---- The whole line ---- */

static kerf_status choose_execution(const subcommand *command, kerf_options *options, kerf_error *error) {
    uint32_t processors = kerf_usable_processors();
    if (command->bit == SERVE && processors > 1) processors--; /* one is left for the sockets */
    if (processors > MAX_DEFAULT_THREADS) processors = MAX_DEFAULT_THREADS;
    options->execution.threads = options->threads == KERF_NOT_GIVEN ? processors : (uint32_t)options->threads;

    kerf_suggestion known = {.word = options->simd}, available = known;
    kerf_simd chosen = KERF_SIMD_COUNT;
    for (kerf_simd simd = KERF_SIMD_AUTO; simd < KERF_SIMD_COUNT; simd++) {
        if (strcasecmp(kerf_simd_name(simd), options->simd) == 0) chosen = simd;
        kerf_suggestion_consider(&known, kerf_simd_name(simd));
        if (simd == KERF_SIMD_AUTO || kerf_simd_available(simd))
            kerf_suggestion_consider(&available, kerf_simd_name(simd));
    }
    if (chosen == KERF_SIMD_COUNT) return kerf_suggestion_fail(&known, "path", "--simd", error);
    options->execution.simd = chosen;
    if (chosen == KERF_SIMD_AUTO || kerf_simd_available(chosen)) return KERF_OK;
    return kerf_fail(error, KERF_UNSUPPORTED, "--simd", "this processor can't run %s; it can run: %s", options->simd,
                     available.known);
}

static kerf_status read_arguments(const subcommand *command, char *const *at, char *const *end, kerf_options *options,
                                  kerf_error *error) {
    if (command->bit & READS_VARIABLES) KERF_TRY(read_environment(command, options, error));
    for (bool flags_ended = false; at < end; at++) {
        if (!flags_ended && strcmp(*at, "--") == 0)
            flags_ended = true;
        else if (!flags_ended && (*at)[0] == '-')
            KERF_TRY(read_flag(command, &at, end, options, error));
        else if (!command->operand[0])
            return kerf_fail(error, KERF_INVALID, command->name, "takes only flags; see kerf %s --help", command->name);
        else if (command->bit == DIFF && options->second_operand)
            return kerf_fail(error, KERF_INVALID, command->name, "takes two recordings, but \"%s\" is a third", *at);
        else if (command->bit == DIFF && options->operand)
            options->second_operand = *at;
        else if (options->operand)
            return kerf_fail(error, KERF_INVALID, command->name, "takes one %s, but \"%s\" is a second",
                             command->operand, *at);
        else
            options->operand = *at;
    }
    if (command->bit == DIFF && !options->second_operand)
        return kerf_fail(error, KERF_INVALID, command->name, "needs two recordings; see kerf diff --help");
    if (!options->operand && command->operand[0] && command->operand[0] != '[')
        return kerf_fail(error, KERF_INVALID, command->name, "needs a %s; see kerf %s --help", command->operand,
                         command->name);
    return choose_execution(command, options, error);
}

static kerf_status refuse_subcommand(const char *name, kerf_error *error) {
    if (!name[0]) return kerf_fail(error, KERF_INVALID, "", "no command given: try kerf serve, or kerf --help");
    kerf_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < KERF_COUNT_OF(subcommands); i++) kerf_suggestion_consider(&suggestion, subcommands[i].name);
    return kerf_suggestion_fail(&suggestion, "command", "", error);
}

kerf_status kerf_options_read(int count, char *const *arguments, kerf_options *options, kerf_error *error) {
    *options = (kerf_options){.host = "127.0.0.1", .port = 7777, .simd = "auto", .lifetime = 3600};
    options->limits = kerf_limits_default();
    options->lease = kerf_service_def_default().lease_seconds;
    options->swarm =
        (kerf_swarm_def){.encoding = "packed", .watchers = 10, .decoders = UINT64_MAX, .seconds = 10, .rate = 20};
    options->threads = options->ticks = options->every = options->to = KERF_NOT_GIVEN;
    const char *name = count > 0 ? arguments[0] : "";
    const subcommand *command = NULL;
    for (size_t i = 0; i < KERF_COUNT_OF(subcommands); i++)
        if (strcmp(subcommands[i].name, name) == 0) command = &subcommands[i];

    if (strcmp(name, "help") == 0) options->subcommand = print_help;
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) options->subcommand = print_help;
        if (strcmp(arguments[i], "--version") == 0) options->subcommand = print_version;
    }
    options->topic = command ? command->name : NULL;
    if (options->subcommand) return KERF_OK;
    if (!command) return refuse_subcommand(name, error);
    options->subcommand = command->run;
    return read_arguments(command, arguments + 1, arguments + count, options, error);
}
