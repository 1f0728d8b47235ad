/* The server as a whole, behind its public header. */
#include "kerf/server.h"

#include "agones/agones.h"
#include "base/error.h"
#include "log.h"
#include "network/server.h"
#include "room/archive.h"
#include "room/limits.h"
#include "room/opening.h"
#include "scene/builtin.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

struct kerf_service {
    kerf_mesh_folder *assets;
    kerf_lobby lobby;
    kerf_server server;
    kerf_agones *agones;                            /* or NULL */
    char public_address[KERF_PUBLIC_ADDRESS_BYTES]; /* that Agones gave */
};

kerf_service_def kerf_service_def_default(void) {
    return (kerf_service_def){.scene = KERF_DEFAULT_SCENE,
                              .host = "127.0.0.1",
                              .port = 7777,
                              .limits = kerf_limits_default(),
                              .lease_seconds = KERF_DEFAULT_LEASE_SECONDS};
}

static kerf_status open_default_room(kerf_service *service, kerf_stage **stage, kerf_error *error) {
    kerf_lobby_settings *settings = &service->lobby.settings;
    const kerf_service_def *def = &settings->def;
    KERF_TRY(kerf_error_in_file(def->scene, kerf_stage_serve(*stage, def->scene, def->execution, error), error));
    KERF_TRY(kerf_error_in_file(def->scene, kerf_census_check((*stage)->simulation.world, &def->limits, error), error));
    const char *assets = def->assets ? def->assets : (*stage)->folder;
    KERF_TRY(kerf_error_in_file(assets, kerf_mesh_folder_create(assets, true, &service->assets, error), error));
    settings->assets = kerf_mesh_folder_source(service->assets);

    kerf_allow_more_sockets();
    KERF_TRY(kerf_server_open(&service->server, &service->lobby, error));
    KERF_TRY(kerf_admission_settle(&settings->admission, service->server.listener.loopback, error));
    service->server.owner.web.site.open = settings->admission.open;
    if (def->directory) {
        kerf_stage *first = *stage;
        *stage = NULL;
        return kerf_server_join(&service->server, first, error);
    }
    if (def->record && !def->resume) kerf_archive_warn_of_rivals(def->record);
    if ((*stage)->screening) {
        kerf_lobby_open(&service->lobby, KERF_DEFAULT_ROOM, *stage, def->paused);
        *stage = NULL;
    }
    if (def->resume) KERF_TRY(kerf_archive_resume_all(&service->lobby, error));
    if (!*stage) return KERF_OK;
    const kerf_room *resumed = kerf_lobby_find(&service->lobby, KERF_DEFAULT_ROOM);
    if (resumed) {
        kerf_stage_warn_if_changed(resumed->stage, kerf_stage_digest(*stage), def->scene);
        return KERF_OK;
    }
    KERF_TRY(kerf_error_in_file(def->record,
                                kerf_opening_record(settings, KERF_DEFAULT_ROOM, *stage, def->paused, error), error));
    kerf_lobby_open(&service->lobby, KERF_DEFAULT_ROOM, *stage, def->paused);
    *stage = NULL;
    return KERF_OK;
}

/* A node under Agones has its GameServer's address, unless it was given another. */
static kerf_status learn_address(kerf_service *service, kerf_error *error) {
    kerf_service_def *def = &service->lobby.settings.def;
    if (!def->agones_port || !def->directory || def->advertise) return KERF_OK;
    def->advertise = service->public_address;
    return kerf_agones_await_address(def->agones_port, service->public_address, error);
}

kerf_status kerf_service_create(const kerf_service_def *def, kerf_service **result, kerf_error *error) {
    kerf_error unwanted;
    if (!error) error = &unwanted;
    if (!def->scene || !def->host) return kerf_fail(error, KERF_INVALID, def->scene ? "host" : "scene", "is required");
    if ((def->resume || def->sync) && !def->record)
        return kerf_fail(error, KERF_INVALID, def->resume ? "--resume" : "--sync", "needs --record DIR");
    const char *stray = def->advertise                 ? "--advertise"
                        : def->advertise_url           ? "--advertise-url"
                        : def->directory_password_file ? "--directory-password-file"
                        : def->fleet                   ? "--fleet"
                                                       : NULL;
    if (stray && !def->directory) return kerf_fail(error, KERF_INVALID, stray, "needs --directory URL");
    KERF_TRY(kerf_limits_check(&def->limits, error));
    kerf_service *service = KERF_NEW(kerf_service, 1);
    service->lobby.settings.def = *def;
    kerf_stage *stage = KERF_NEW(kerf_stage, 1);
    kerf_status status = kerf_secret_find(&service->lobby.settings.admission.secret, def->secret_file, error);
    if (status == KERF_OK) status = learn_address(service, error);
    if (status == KERF_OK) status = open_default_room(service, &stage, error);
    if (status == KERF_OK && def->agones_port)
        status = kerf_agones_start(&service->server, def->agones_port, &service->agones, error);
    kerf_stage_destroy(stage);
    if (status == KERF_OK)
        *result = service;
    else
        kerf_service_destroy(service);
    return status;
}

const char *kerf_service_address(const kerf_service *service) { return service->server.listener.address; }

void kerf_service_run(kerf_service *service) {
    kerf_lobby *lobby = &service->lobby;
    kerf_admission_print_link(&lobby->settings.admission, kerf_service_address(service), (double)time(NULL));
    const kerf_room *room = kerf_lobby_find(lobby, KERF_DEFAULT_ROOM); /* in a fleet, it is on one node alone */
    const char *path = room ? room->turn.simulation->recording_path : lobby->settings.def.record;
    if (path) kerf_log(KERF_LOG_NOTE, "recording to %s", path);
    kerf_log_begin_queueing();
    kerf_server_run(&service->server);
    room = kerf_lobby_find(lobby, KERF_DEFAULT_ROOM); /* a client may have replaced it */
    if (room && !room->recording && !room->leaving)
        kerf_log(KERF_LOG_NOTE, "stopped at tick %" PRIu64 ", hash %016" PRIx64, room->tick,
                 kerf_world_hash(room->turn.simulation->world));
    kerf_log_end_queueing();
}

void kerf_service_stop(kerf_service *service) { kerf_server_stop(&service->server); }
void kerf_service_drain(kerf_service *service) { kerf_server_drain(&service->server); }

void kerf_service_destroy(kerf_service *service) {
    if (!service) return;
    kerf_server_close(&service->server);
    kerf_archive_stop_all(&service->lobby);
    kerf_fleet_destroy(service->server.fleet);
    kerf_lobby_free(&service->lobby);
    kerf_agones_finish(service->agones);
    kerf_mesh_folder_destroy(service->assets);
    free(service);
}
