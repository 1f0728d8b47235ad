/* kerf bots */
#include "base/error.h"
#include "bots/swarm.h"
#include "cli/options.h"
#include "log.h"
#include "network/listener.h"

#include <stdio.h>
#include <string.h>

static kerf_status run_bots(const kerf_options *options, kerf_tally *tally, kerf_error *error) {
    kerf_secret secret;
    KERF_TRY(kerf_secret_find(&secret, options->secret_file, error));
    const char *token = getenv("KERF_TOKEN");
    kerf_swarm_def def = options->swarm;
    def.host = options->host;
    def.port = options->port;
    def.room = options->room;
    def.token = token && token[0] ? token : NULL;
    def.secret = &secret;
    if (strcmp(def.encoding, "packed") != 0 && strcmp(def.encoding, "plain") != 0)
        return kerf_fail(error, KERF_INVALID, "--encoding", "must be packed or plain, not \"%s\"", def.encoding);
    if (!def.watchers && !def.players)
        return kerf_fail(error, KERF_INVALID, "bots", "needs some --watchers or --players");

    kerf_allow_more_sockets();
    double seconds;
    KERF_TRY(kerf_swarm_run(&def, tally, &seconds, error));
    kerf_bytes summary = {0};
    kerf_tally_write(tally, def.watchers + def.players, seconds, &summary);
    fwrite(summary.items, 1, summary.count, stdout);
    kerf_array_free(summary);
    return KERF_OK;
}

int kerf_cli_bots(const kerf_options *options) {
    kerf_tally tally = {0};
    kerf_error error;
    if (run_bots(options, &tally, &error) != KERF_OK) return kerf_cli_refuse(NULL, &error);
    if (tally.first_trouble.status == KERF_OK) return KERF_EXIT_SUCCESS;
    kerf_log(KERF_LOG_WARNING, "the first trouble was: %s", tally.first_trouble.message);
    return KERF_EXIT_DIFFERENCE;
}
