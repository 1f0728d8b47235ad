#include "simulation/stage.h"

#include "base/error.h"
#include "log.h"
#include "scene/builtin.h"
#include "scene/scene_file.h"
#include "schema/suggest.h"

#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

kerf_status kerf_refuse_builtin(const char *name, kerf_error *error) {
    kerf_suggestion suggestion = {.word = name};
    for (const kerf_builtin *scene = kerf_builtins; scene->name; scene++)
        kerf_suggestion_consider(&suggestion, scene->name);
    return kerf_suggestion_fail(&suggestion, "built-in scene", "", error);
}

static kerf_status find_text(kerf_stage *stage, const char *scene, kerf_bytes *text, kerf_error *error) {
    struct stat facts;
    bool is_file = stat(scene, &facts) == 0 && !S_ISDIR(facts.st_mode);
    if (!is_file && kerf_builtin_write(scene, text)) return KERF_OK;
    if (!is_file && !strpbrk(scene, "./")) {
        kerf_error cause;
        kerf_refuse_builtin(scene, &cause);
        return kerf_fail(error, KERF_NOT_FOUND, "", "no such file, and %s", cause.message);
    }
    KERF_TRY(kerf_scene_file_read(scene, text, error));
    /* A pipe has no folder of its own. */
    char *path = kerf_duplicate_text(is_file && S_ISREG(facts.st_mode) ? scene : ".");
    stage->folder = kerf_duplicate_text(dirname(path));
    free(path);
    return KERF_OK;
}

kerf_status kerf_stage_open(kerf_stage *stage, const char *scene, kerf_execution execution, kerf_error *error) {
    kerf_bytes text = {0};
    kerf_status status = find_text(stage, scene, &text, error);
    if (status == KERF_OK) status = kerf_stage_read(stage, text.items, text.count, execution, error);
    kerf_array_free(text);
    const kerf_document *document = &stage->simulation.scene.document;
    for (size_t i = 0; i < document->warnings.count && status == KERF_OK; i++)
        kerf_log_failure(KERF_LOG_WARNING, scene, &document->warnings.items[i]);
    return status;
}

kerf_status kerf_stage_serve(kerf_stage *stage, const char *scene, kerf_execution execution, kerf_error *error) {
    if (!kerf_is_recording(scene)) return kerf_stage_open(stage, scene, execution, error);
    KERF_TRY(kerf_screening_open(scene, &stage->screening, error));
    char empty[32];
    snprintf(empty, sizeof empty, "{\"tick_rate\":%u}", stage->screening->reader.tick_rate);
    return kerf_stage_read(stage, empty, strlen(empty), (kerf_execution){.simd = execution.simd}, error);
}

kerf_status kerf_stage_read(kerf_stage *stage, const void *text, size_t size, kerf_execution execution,
                            kerf_error *error) {
    kerf_scene *scene = &stage->simulation.scene;
    KERF_TRY(kerf_scene_file_decode(text, size, &scene->document, error));
    KERF_TRY(kerf_mesh_folder_create(stage->folder, false, &stage->meshes, error));
    KERF_TRY(kerf_scene_read(scene, kerf_mesh_folder_source(stage->meshes), error));
    return kerf_scene_create_world(scene, execution, &stage->simulation.world, error);
}

void kerf_stage_free(kerf_stage *stage) {
    for (size_t i = 0; i < stage->waiting.count; i++) kerf_document_free(&stage->waiting.items[i].request.document);
    kerf_array_free(stage->waiting);
    kerf_simulation_free(&stage->simulation);
    kerf_mesh_folder_destroy(stage->meshes);
    kerf_screening_close(stage->screening);
    free(stage->folder);
    kerf_array_free(stage->notes);
    *stage = (kerf_stage){0};
}

void kerf_stage_destroy(kerf_stage *stage) {
    if (stage) kerf_stage_free(stage);
    free(stage);
}

uint64_t kerf_stage_digest(const kerf_stage *stage) {
    const kerf_document *document = &stage->simulation.scene.document;
    kerf_bytes bytes = {0};
    for (size_t i = 0; i < document->meshes.count; i++) kerf_write_u64(&bytes, document->meshes.items[i].file->id);
    kerf_writer writer = kerf_writer_start(&bytes, KERF_FORMAT_MSGPACK);
    kerf_put_value(&writer, &document->value);
    kerf_digest digest = kerf_digest_of(bytes.items, bytes.count);
    kerf_array_free(bytes);
    return digest.low;
}

void kerf_stage_warn_if_changed(const kerf_stage *stage, uint64_t digest, const char *scene) {
    if (kerf_stage_digest(stage) != digest)
        kerf_log(KERF_LOG_WARNING, "%s: is not the scene that the resumed room goes on with", scene);
}
