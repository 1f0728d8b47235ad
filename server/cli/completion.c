/* kerf completion: scripts for bash, zsh and fish. */
#include "base/memory.h"
#include "cli/options.h"
#include "cli/usage.h"
#include "scene/builtin.h"
#include "schema/suggest.h"

#include <stdio.h>
#include <string.h>

/* ---- What an operand or a value can be ---- */

typedef enum path_kind { NO_PATH, FILES, FOLDERS } path_kind;

typedef struct offer {
    path_kind paths;
    bool scenes;
    char choices[256]; /* between spaces */
} offer;

/* A meaning such as "text or json (text)" lists the choices, at its start or after a colon. */
static void find_choices(const char *meaning, offer *found) {
    const char *colon = strstr(meaning, ": "), *at = colon ? colon + 2 : meaning;
    size_t filled = 0;
    for (bool last = false;;) {
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_");
        if (!length || filled + length + 1 > sizeof found->choices) break;
        memcpy(found->choices + filled, at, length);
        filled += length;
        at += length;
        if (last && (!at[0] || at[0] == ';' || strncmp(at, " (", 2) == 0)) return;
        last = strncmp(at, " or ", 4) == 0;
        if (!last && strncmp(at, ", ", 2) != 0) break;
        at += last ? 4 : 2;
        found->choices[filled++] = ' ';
    }
    found->choices[0] = '\0';
}

static offer offer_for(const kerf_usage *usage) {
    bool scene = strstr(usage->value, "SCENE"), operand = usage->name[0] != '-';
    offer found = {.scenes = scene || (operand && strstr(usage->value, "NAME"))};
    if (scene || strstr(usage->value, "FILE")) found.paths = FILES;
    if (strcmp(usage->value, "DIR") == 0) found.paths = FOLDERS;
    if (usage->value[0]) find_choices(usage->meaning, &found);
    return found;
}

static bool has_words(const offer *offered) { return offered->scenes || offered->choices[0]; }

static void print_words(const offer *offered) {
    fputs(offered->choices, stdout);
    for (const kerf_builtin *scene = kerf_builtins; offered->scenes && scene->name; scene++)
        printf("%s%s", scene == kerf_builtins ? "" : " ", scene->name);
}

/* For the inside of single quotes. Each of `special` gets a backslash. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) putchar('\\');
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text);
    }
}

/* ---- bash ---- */

static void print_bash_offer(const kerf_usage *usage) {
    static const char *const kinds[] = {"", "file", "directory"};
    offer offered = offer_for(usage);
    printf("paths=%s words='", offered.paths ? kinds[offered.paths] : "''");
    print_words(&offered);
    printf("'");
}

static void print_bash(void) {
    printf("# bash completion for kerf\n"
           "_kerf() {\n"
           "    local word=$2 previous=$3 found flags='' words='' paths=''\n"
           "    # bash parts --flag=value at the sign.\n"
           "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    [[ $word != = ]] || word=\n"
           "    case ${COMP_WORDS[1]} in\n");
    kerf_usage command, flag;
    for (size_t i = 0; kerf_subcommand_usage(i, &command); i++) {
        printf("    %s)\n        case $previous in\n", command.name);
        for (size_t k = 0; kerf_flag_usage(i, k, &flag); k++) {
            if (!flag.value[0]) continue;
            printf("        %s) ", flag.name);
            print_bash_offer(&flag);
            printf(" ;;\n");
        }
        printf("        *) ");
        print_bash_offer(&command);
        printf(" flags='--help");
        for (size_t k = 0; kerf_flag_usage(i, k, &flag); k++) printf(" %s", flag.name);
        printf("' ;;\n        esac\n        ;;\n");
    }
    printf("    esac\n    ((COMP_CWORD > 1)) || paths='' flags='--help --version' words='");
    for (size_t i = 0; kerf_subcommand_usage(i, &command); i++) printf("%s%s", i ? " " : "", command.name);
    printf("'\n"
           "    [[ $word != -* && -n $words$paths ]] || words=$flags paths=''\n"
           "    [[ -z $paths ]] || compopt -o filenames 2>/dev/null\n"
           "    COMPREPLY=()\n"
           "    while IFS= read -r found; do COMPREPLY+=(\"$found\"); done < <(\n"
           "        compgen -W \"$words\" -- \"$word\"\n"
           "        [[ -z $paths ]] || compgen -A \"$paths\" -- \"$word\"\n"
           "    )\n"
           "}\n"
           "complete -F _kerf kerf\n");
}

/* ---- zsh ---- */

static void print_zsh_offer(const kerf_usage *usage) {
    offer offered = offer_for(usage);
    printf(":%s:", usage->value);
    if (has_words(&offered)) {
        fputs(offered.paths ? "{_files; compadd " : "(", stdout);
        print_words(&offered);
        fputs(offered.paths ? "}" : ")", stdout);
    } else if (offered.paths) {
        fputs(offered.paths == FILES ? "_files" : "_files -/", stdout);
    }
}

static void print_zsh(void) {
    printf("#compdef kerf\n_kerf() {\n    local -a commands=(\n");
    kerf_usage command, flag;
    for (size_t i = 0; kerf_subcommand_usage(i, &command); i++) {
        printf("        '%s:", command.name);
        print_quoted(command.meaning, "");
        printf("'\n");
    }
    printf("    )\n"
           "    if ((CURRENT == 2)); then\n"
           "        [[ $PREFIX != -* ]] || commands=('--help:Print the usage' '--version:Print the version')\n"
           "        _describe command commands\n"
           "        return\n"
           "    fi\n"
           "    shift words\n"
           "    ((CURRENT--))\n"
           "    case $words[1] in\n");
    for (size_t i = 0; kerf_subcommand_usage(i, &command); i++) {
        printf("    %s) _arguments -S '--help[Print the usage]'", command.name);
        for (size_t k = 0; kerf_flag_usage(i, k, &flag); k++) {
            printf(" \\\n        '%s%s[", flag.name, flag.value[0] ? "=" : "");
            print_quoted(flag.meaning, "[]:\\");
            printf("]");
            if (flag.value[0]) print_zsh_offer(&flag);
            printf("'");
        }
        if (command.value[0]) {
            printf(" \\\n        '%s", strchr(command.value, ' ') ? "*" : "1");
            print_zsh_offer(&command);
            printf("'");
        }
        printf(" ;;\n");
    }
    printf("    esac\n}\n"
           "if [[ $funcstack[1] == _kerf ]]; then _kerf \"$@\"; else compdef _kerf kerf; fi\n");
}

/* ---- fish ---- */

static void print_fish_offer(const kerf_usage *usage) {
    offer offered = offer_for(usage);
    fputs(offered.paths == FILES ? " -F" : " -f", stdout);
    if (offered.paths == FOLDERS) printf(" -a '(__fish_complete_directories)'");
    if (!has_words(&offered)) return;
    printf(" -a '");
    print_words(&offered);
    printf("'");
}

static void print_fish_meaning(const kerf_usage *usage) {
    printf(" -d '");
    print_quoted(usage->meaning, "\\");
    printf("'\n");
}

static void print_fish(void) {
    printf("# fish completion for kerf\n"
           "function __kerf_command_is\n"
           "    set -l words (commandline -opc)\n"
           "    test \"$words[2]\" = \"$argv[1]\"\n"
           "end\n"
           "complete -c kerf -l help -d 'Print the usage'\n"
           "complete -c kerf -n __kerf_command_is -l version -d 'Print the version'\n");
    kerf_usage command, flag;
    for (size_t i = 0; kerf_subcommand_usage(i, &command); i++) {
        printf("complete -c kerf -n __kerf_command_is -f -a %s", command.name);
        print_fish_meaning(&command);
        printf("complete -c kerf -n '__kerf_command_is %s'", command.name);
        print_fish_offer(&command);
        printf("\n");
        for (size_t k = 0; kerf_flag_usage(i, k, &flag); k++) {
            printf("complete -c kerf -n '__kerf_command_is %s' -l %s", command.name, flag.name + 2);
            if (flag.value[0]) {
                printf(" -r");
                print_fish_offer(&flag);
            }
            print_fish_meaning(&flag);
        }
    }
}

int kerf_cli_completion(const kerf_options *options) {
    static const struct {
        const char *name;
        void (*print)(void);
    } shells[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    kerf_suggestion suggestion = {.word = options->operand};
    for (size_t i = 0; i < KERF_COUNT_OF(shells); i++) {
        if (strcmp(shells[i].name, options->operand) == 0) {
            shells[i].print();
            return KERF_EXIT_SUCCESS;
        }
        kerf_suggestion_consider(&suggestion, shells[i].name);
    }
    kerf_error error;
    kerf_suggestion_fail(&suggestion, "shell", "", &error);
    return kerf_cli_refuse(NULL, &error);
}
