/* kerf manual: the man page, in roff. */
#include "cli/options.h"
#include "cli/usage.h"
#include "scene/builtin.h"

#include <inttypes.h>
#include <stdio.h>

static const char opening[] =
    ".TH KERF 1 \"\" \"Kerf " KERF_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "kerf \\- deterministic physics server for games\n"
    ".SH SYNOPSIS\n"
    ".B kerf\n.I command\n.RI [ operand ...]\n.RI [ flag ...]\n.br\n"
    ".BR kerf \" [\\fIcommand\\fP] \" \\-\\-help\n.br\n"
    ".B kerf \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "Kerf simulates rigid bodies, soft bodies and projectiles, cuts any of them, and streams the result to games.\n"
    "The same scene and commands give the same bits on any machine, so a recording replays exactly.\n"
    ".PP\n.I SCENE\nis a JSON file, or the name of a built-in scene.\n"
    "A flag's value follows a space or an equals sign, and its default stands in brackets.\n"
    "A flag overrides its variable.\n"
    "Results go to standard output, and logs to standard error.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH ENVIRONMENT\n"
    "Besides those that stand with their flags:\n"
    ".TP\n.B KERF_SCENE\nThe scene of\n.BR \"kerf serve\" .\n"
    ".TP\n.B KERF_SECRET\nThe secret that signs tokens.\n"
    "Without one, a server on loopback admits everyone as admin; any other makes one up, and prints an admin link.\n"
    ".TP\n.B KERF_TOKEN\nThe token that\n.B kerf bots\njoins with.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nSuccess.\n"
    ".TP\n.B 1\nA verification or comparison found a difference, or a server is not healthy.\n"
    ".TP\n.B 2\nBad usage or bad input.\nThe message names the file, the place and the cause.\n"
    ".SH EXAMPLES\n"
    "Serve the demo, with its viewer at http://127.0.0.1:7777/, and record it:\n"
    ".PP\n.RS\n.EX\nkerf serve \\-\\-record recordings\n.EE\n.RE\n"
    ".PP\nStart a scene of your own from a built-in one, run it, and verify the replay:\n"
    ".PP\n.RS\n.EX\nkerf scenes fruit > mine.json\n"
    "kerf run mine.json \\-\\-ticks 600 \\-\\-quiet \\-\\-record mine.kerf\n"
    "kerf replay mine.kerf \\-\\-verify \\-\\-quiet\n.EE\n.RE\n"
    ".SH SEE ALSO\n"
    "The whole manual is installed in\n.I share/doc/kerf/docs\nunder the program's prefix.\n";

static void print_escaped(const char *text) {
    fputs("\\&", stdout); /* or a dot at the start of a line would make it a request */
    for (; *text; text++) {
        if (*text == '-' || *text == '\\') putchar('\\');
        putchar(*text == '\\' ? 'e' : *text);
    }
}

static void print_entry(const char *opener, const kerf_usage *usage) {
    printf("%s\\fB", opener);
    print_escaped(usage->name);
    if (usage->value[0]) printf(" \\fI%s", usage->value);
    printf("\\fR\n");
    print_escaped(usage->meaning);
    printf(".\n");
    if (usage->high && usage->high < UINT32_MAX) printf("From %" PRIu64 " to %" PRIu64 ".\n", usage->low, usage->high);
    if (usage->variable) printf("Variable:\n.BR %s .\n", usage->variable);
}

int kerf_cli_manual(const kerf_options *options) {
    (void)options;
    fputs(opening, stdout);
    kerf_usage command, flag;
    for (size_t i = 0; kerf_subcommand_usage(i, &command); i++) {
        print_entry(".SS kerf ", &command);
        for (size_t k = 0; kerf_flag_usage(i, k, &flag); k++) print_entry(".TP\n", &flag);
    }
    printf(".SH SCENES\n");
    for (const kerf_builtin *scene = kerf_builtins; scene->name; scene++)
        print_entry(".TP 15\n", &(kerf_usage){.name = scene->name, .value = "", .meaning = scene->meaning});
    fputs(closing, stdout);
    return KERF_EXIT_SUCCESS;
}
