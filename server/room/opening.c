#include "room/opening.h"

#include "base/error.h"
#include "log.h"
#include "room/archive.h"
#include "scene/builtin.h"
#include "scene/scene_file.h"
#include "simulation/crate.h"

#include <string.h>
#include <sys/stat.h>

#define SERVED_SCENE "served"

/* A pipe could not be read again. */
static bool serves_a_file(const kerf_lobby_settings *settings) {
    struct stat facts;
    return stat(settings->def.scene, &facts) == 0 && S_ISREG(facts.st_mode);
}

kerf_listed_scene *kerf_opening_list_scenes(const kerf_lobby_settings *settings, size_t *count) {
    KERF_ARRAY(kerf_listed_scene) scenes = {0};
    if (serves_a_file(settings))
        kerf_array_push(scenes, (kerf_listed_scene){SERVED_SCENE, "the file that the server was started with"});
    for (const kerf_builtin *scene = kerf_builtins; scene->name; scene++)
        kerf_array_push(scenes, (kerf_listed_scene){scene->name, scene->meaning});
    *count = scenes.count;
    return scenes.items;
}

static kerf_status find_document(const kerf_room *own, kerf_request *request, kerf_document *document,
                                 kerf_error *error) {
    const kerf_value *scene = request->spec.room.scene;
    /* No turn changes a scene's document, or which simulation the room has. */
    if (!scene) return kerf_document_copy(&own->turn.simulation->scene.document, document, error);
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

static kerf_status build_world(const kerf_lobby_settings *settings, const kerf_room *own, kerf_request *request,
                               kerf_stage *stage, kerf_error *error) {
    kerf_simulation *simulation = &stage->simulation;
    kerf_execution execution = settings->def.execution;
    uint32_t threads = request->spec.type == KERF_REQUEST_LOAD_SCENE ? own->threads : request->spec.room.threads;
    if (threads < execution.threads) execution.threads = threads;
    const char *name = kerf_value_text(request->spec.room.scene);
    if (name && strcmp(name, SERVED_SCENE) == 0 && serves_a_file(settings)) {
        KERF_TRY(kerf_stage_serve(stage, settings->def.scene, execution, error));
    } else {
        KERF_TRY(find_document(own, request, &simulation->scene.document, error));
        KERF_TRY(kerf_scene_read(&simulation->scene, settings->assets, error));
        KERF_TRY(kerf_scene_create_world(&simulation->scene, execution, &simulation->world, error));
    }
    return kerf_census_check(simulation->world, &settings->def.limits, error);
}

static bool starts_paused(const kerf_lobby_settings *settings, const kerf_request *request) {
    return request->spec.room.paused ? *request->spec.room.paused : settings->def.paused;
}

static void begin_notes(kerf_stage *stage, bool paused) {
    kerf_memoir_begin(&stage->notes,
                      (kerf_room_clock){paused, 1, kerf_world_execution(stage->simulation.world).threads});
}

kerf_status kerf_opening_pack(const kerf_lobby_settings *settings, const kerf_room *own, kerf_request *request,
                              kerf_bytes *crate, kerf_error *error) {
    bool paused = starts_paused(settings, request);
    kerf_stage stage = {0};
    kerf_status status = build_world(settings, own, request, &stage, error);
    if (status == KERF_OK && !stage.screening) {
        begin_notes(&stage, paused);
        status = kerf_crate_pack(&stage.simulation, &stage.notes, crate, error);
    }
    if (status != KERF_OK) kerf_error_within(error, "scene");
    kerf_stage_free(&stage);
    return status;
}

kerf_status kerf_opening_record(const kerf_lobby_settings *settings, const char *room, kerf_stage *stage, bool paused,
                                kerf_error *error) {
    begin_notes(stage, paused);
    return kerf_archive_record(settings, room, stage, error);
}

kerf_status kerf_opening_build(const kerf_lobby_settings *settings, const char *room, const kerf_room *own,
                               kerf_request *request, kerf_stage **result, kerf_error *error) {
    bool paused = starts_paused(settings, request);
    kerf_stage *stage = KERF_NEW(kerf_stage, 1);
    kerf_status status = build_world(settings, own, request, stage, error);
    if (status != KERF_OK) {
        kerf_error_within(error, "scene");
    } else if (!stage->screening && (status = kerf_opening_record(settings, room, stage, paused, error)) != KERF_OK) {
        kerf_log_failure(KERF_LOG_ERROR, settings->def.record, error);
        kerf_error_set(error, status, "", "the server can't record the room; its log says why");
    }
    if (status == KERF_OK)
        *result = stage;
    else
        kerf_stage_destroy(stage);
    return status;
}
