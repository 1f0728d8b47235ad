/* kerf serve */
#include "cli/options.h"
#include "log.h"

#include <stdio.h>
#include <stdlib.h>

static kerf_service_def define_service(const kerf_options *options) {
    kerf_service_def def = kerf_service_def_default();
    const char *scene = options->operand ? options->operand : getenv("KERF_SCENE");
    if (options->operand || (scene && scene[0])) def.scene = scene;
    def.host = options->host;
    def.port = (uint16_t)options->port;
    def.agones_port = (uint16_t)options->agones_port;
    def.assets = options->assets;
    def.record = options->record;
    def.resume = options->resume;
    def.sync = options->sync;
    def.secret_file = options->secret_file;
    def.allowed_origins = options->allowed_origins;
    def.directory = options->directory;
    def.directory_password_file = options->directory_password_file;
    def.advertise = options->advertise;
    def.advertise_url = options->advertise_url;
    def.fleet = options->fleet;
    def.lease_seconds = (uint32_t)options->lease;
    def.paused = options->paused;
    def.catch_signals = true;
    def.execution = options->execution;
    def.workers = kerf_usable_processors();
    def.limits = options->limits;
    return def;
}

int kerf_cli_serve(const kerf_options *options) {
    kerf_service_def def = define_service(options);
    kerf_service *service;
    kerf_error error;
    if (kerf_log_configure(options->log_level, options->log_format, &error) != KERF_OK ||
        kerf_service_create(&def, &service, &error) != KERF_OK)
        return kerf_cli_refuse(NULL, &error);
    printf("listening on %s\n", kerf_service_address(service));
    fflush(stdout);
    kerf_service_run(service);
    kerf_service_destroy(service);
    return KERF_EXIT_SUCCESS;
}
