/* kerf serve */
#include "base/error.h"
#include "cli/options.h"
#include "log.h"
#include "network/server.h"
#include "scene/builtin.h"
#include "simulation/stage.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { MAX_RECORDINGS_OF_A_ROOM = 1000000 };

typedef struct service {
    kerf_stage stage;
    kerf_mesh_folder *assets;
    kerf_room room;
    kerf_server server;
} service;

static const char *variable(const char *name) {
    const char *text = getenv(name);
    return text && text[0] ? text : NULL;
}

/* A failure shows when the file is made. */
static void make_folders(const char *folder) {
    char *path = kerf_duplicate_text(folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    mkdir(path, 0777);
    free(path);
}

/* Takes the first free name of ROOM.kerf, ROOM.2.kerf and so on. */
static kerf_status start_recording(kerf_simulation *simulation, const char *folder, const char *room,
                                   kerf_error *error) {
    if (strlen(folder) > KERF_MAX_PATH_BYTES) return kerf_fail(error, KERF_TOO_LARGE, "", "%s", strerror(ENAMETOOLONG));
    make_folders(folder);
    kerf_status status = KERF_CONFLICT;
    for (int number = 1; status == KERF_CONFLICT && number <= MAX_RECORDINGS_OF_A_ROOM; number++) {
        char path[2 * KERF_MAX_PATH_BYTES], suffix[16] = "";
        if (number > 1) snprintf(suffix, sizeof suffix, ".%d", number);
        snprintf(path, sizeof path, "%s/%s%s.kerf", folder, room, suffix);
        status = kerf_simulation_record(simulation, path, false, error);
    }
    return status;
}

/* The usual soft limit of 1,024 files is below the limit on connections. */
static void allow_more_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static int serve(const kerf_options *options, service *all) {
    const char *scene = options->operand ? options->operand : variable("KERF_SCENE");
    if (!scene) scene = KERF_DEFAULT_SCENE;
    kerf_simulation *simulation = &all->stage.simulation;
    kerf_error error;
    if (kerf_stage_open(&all->stage, scene, options->execution, &error) != KERF_OK)
        return kerf_cli_refuse(scene, &error);
    const char *assets = options->assets ? options->assets : all->stage.folder;
    if (kerf_mesh_folder_create(assets, true, &all->assets, &error) != KERF_OK) return kerf_cli_refuse(assets, &error);
    all->room = kerf_room_start(KERF_DEFAULT_ROOM, simulation, kerf_mesh_folder_source(all->assets), options->paused);

    allow_more_files();
    if (kerf_server_open(&all->server, &all->room, options->host, (uint16_t)options->port, &error) != KERF_OK)
        return kerf_cli_refuse(NULL, &error);
    if (options->record && start_recording(simulation, options->record, all->room.name, &error) != KERF_OK)
        return kerf_cli_refuse(options->record, &error);
    printf("listening on %s\n", all->server.listener.address);
    fflush(stdout);
    if (!all->server.listener.loopback)
        kerf_log(KERF_LOG_WARNING, "there is no authentication: everyone who can reach %s is admin",
                 all->server.listener.address);
    if (options->record) kerf_log(KERF_LOG_NOTE, "recording to %s", simulation->recording_path);

    kerf_server_run(&all->server);
    kerf_simulation_stop_recording(simulation);
    kerf_log(KERF_LOG_NOTE, "stopped at tick %" PRIu64 ", hash %016" PRIx64, kerf_world_tick(simulation->world),
             kerf_world_hash(simulation->world));
    return KERF_EXIT_SUCCESS;
}

int kerf_cli_serve(const kerf_options *options) {
    if (variable("KERF_SECRET")) {
        kerf_log(KERF_LOG_ERROR,
                 "KERF_SECRET is set, but this version of Kerf checks no tokens and would admit everyone "
                 "as admin; unset it to serve anyway");
        return KERF_EXIT_BAD_INPUT;
    }
    service *all = KERF_NEW(service, 1);
    int status = serve(options, all);
    kerf_server_close(&all->server);
    kerf_room_free(&all->room);
    kerf_mesh_folder_destroy(all->assets);
    kerf_stage_free(&all->stage);
    free(all);
    return status;
}
