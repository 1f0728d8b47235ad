/* kerf token */
#include "admission/token.h"

#include "base/error.h"
#include "cli/options.h"
#include "wire/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static kerf_status copy_claim(const char *text, const char *flag, char *claim, kerf_error *error) {
    if (!text) return KERF_OK;
    KERF_TRY(kerf_check_text(text, KERF_MAX_CLAIM_BYTES, flag, error));
    size_t length = strlen(text);
    if (!kerf_utf8_valid(text, length)) return kerf_fail(error, KERF_INVALID, flag, "must be UTF-8");
    memcpy(claim, text, length + 1);
    return KERF_OK;
}

static kerf_status print_token(const kerf_options *options, kerf_error *error) {
    if (!options->role) return kerf_fail(error, KERF_INVALID, "token", "needs --role admin, player or spectator");
    kerf_claims claims = {.expires = (double)time(NULL) + (double)options->lifetime};
    KERF_TRY(kerf_role_read(options->role, "--role", &claims.role, error));
    KERF_TRY(copy_claim(options->room, "--room", claims.room, error));
    KERF_TRY(copy_claim(options->subject, "--sub", claims.subject, error));
    kerf_secret secret;
    KERF_TRY(kerf_secret_find(&secret, options->secret_file, error));
    if (!secret.size)
        return kerf_fail(error, KERF_INVALID, "token", "needs the server's secret, in KERF_SECRET or --secret-file");
    char *token = kerf_token_make(&secret, &claims);
    printf("%s\n", token);
    free(token);
    return KERF_OK;
}

int kerf_cli_token(const kerf_options *options) {
    kerf_error error;
    return print_token(options, &error) == KERF_OK ? KERF_EXIT_SUCCESS : kerf_cli_refuse(NULL, &error);
}
