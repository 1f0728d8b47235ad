#include "room/opening.h"

#include "base/error.h"
#include "log.h"
#include "scene/builtin.h"
#include "scene/scene_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_RECORDINGS_OF_A_ROOM = 1000000 };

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

kerf_status kerf_opening_record(const kerf_lobby_settings *settings, const char *room, kerf_simulation *simulation,
                                kerf_error *error) {
    const char *folder = settings->def.record;
    if (!folder) return KERF_OK;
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

static kerf_status find_document(kerf_request *request, kerf_document *document, kerf_error *error) {
    const kerf_value *scene = request->spec.room.scene;
    const char *name = kerf_value_text(scene);
    if (!name) {
        kerf_request_shed(request, document); /* a large scene is moved rather than copied */
        document->value = *scene;
        return KERF_OK;
    }
    kerf_bytes text = {0};
    kerf_status status = kerf_builtin_write(name, &text)
                             ? kerf_scene_file_decode(text.items, text.count, document, error)
                             : kerf_refuse_builtin(name, error);
    kerf_array_free(text);
    return status;
}

static kerf_status build_world(const kerf_lobby_settings *settings, kerf_request *request, kerf_simulation *simulation,
                               kerf_error *error) {
    kerf_execution execution = settings->def.execution;
    if (request->spec.room.threads < execution.threads) execution.threads = request->spec.room.threads;
    KERF_TRY(find_document(request, &simulation->scene.document, error));
    KERF_TRY(kerf_scene_read(&simulation->scene, settings->assets, error));
    KERF_TRY(kerf_scene_create_world(&simulation->scene, execution, &simulation->world, error));
    return kerf_census_check(simulation->world, &settings->def.limits, error);
}

kerf_status kerf_opening_build(const kerf_lobby_settings *settings, const char *room, kerf_request *request,
                               kerf_stage **result, kerf_error *error) {
    kerf_stage *stage = KERF_NEW(kerf_stage, 1);
    kerf_status status = build_world(settings, request, &stage->simulation, error);
    if (status != KERF_OK) {
        kerf_error_within(error, "scene");
    } else if ((status = kerf_opening_record(settings, room, &stage->simulation, error)) != KERF_OK) {
        kerf_log_failure(KERF_LOG_ERROR, settings->def.record, error);
        kerf_error_set(error, status, "", "the server can't record the room; its log says why");
    }
    if (status == KERF_OK)
        *result = stage;
    else
        kerf_stage_destroy(stage);
    return status;
}
