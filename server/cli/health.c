/* kerf health */
#include "cli/options.h"
#include "log.h"
#include "network/asking.h"
#include "network/web.h"

#include <stdio.h>

enum { PATIENCE_MS = 4000, HTTP_OK = 200 };

/* A server on all addresses is asked on loopback. */
static const char *address_to_ask(const char *host) {
    static const struct in6_addr anywhere = IN6ADDR_ANY_INIT;
    struct in6_addr six;
    if (uv_inet_pton(AF_INET6, host, &six) == 0 && memcmp(&six, &anywhere, sizeof six) == 0) return "::1";
    return strcmp(host, "0.0.0.0") == 0 || strcmp(host, "localhost") == 0 ? "127.0.0.1" : host;
}

int kerf_cli_health(const kerf_options *options) {
    kerf_question question = {address_to_ask(options->host), (uint16_t)options->port, "GET", "/healthz",
                              .patience_ms = PATIENCE_MS};
    kerf_answer answer;
    kerf_error error;
    kerf_web_take_over_log();
    kerf_status status = kerf_ask(&question, &answer, &error);
    if (status != KERF_OK)
        kerf_log(KERF_LOG_ERROR, "%s, port %u: %s", question.address, question.port, error.message);
    else if (answer.body.count)
        fwrite(answer.body.items, 1, answer.body.count, stdout);
    kerf_array_free(answer.body);
    return status == KERF_OK && answer.code == HTTP_OK ? KERF_EXIT_SUCCESS : KERF_EXIT_DIFFERENCE;
}
