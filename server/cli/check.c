/* kerf check, kerf scenes and kerf schema */
#include "cli/options.h"
#include "log.h"
#include "scene/builtin.h"
#include "scene/names.h"
#include "simulation/stage.h"
#include "types/json_schema.h"

#include <stdio.h>

static void warn(const void *scene, const kerf_error *warning) { kerf_log_failure(KERF_LOG_WARNING, scene, warning); }

int kerf_cli_check(const kerf_options *options) {
    kerf_stage stage = {0};
    kerf_error error;
    kerf_status status = kerf_stage_open(&stage, options->operand, (kerf_execution){0}, &error);
    const kerf_scene_spec *spec = &stage.simulation.scene.spec;
    if (status == KERF_OK) {
        kerf_scene_find_strays(&stage.simulation.scene, warn, options->operand);
        printf("ok: %zu %s, ", spec->body_count, spec->body_count == 1 ? "body" : "bodies");
        if (spec->joint_count) printf("%zu joint%s, ", spec->joint_count, spec->joint_count == 1 ? "" : "s");
        if (spec->soft_body_count)
            printf("%zu soft %s, ", spec->soft_body_count, spec->soft_body_count == 1 ? "body" : "bodies");
        printf("%zu scripted command%s\n", spec->script_count, spec->script_count == 1 ? "" : "s");
    }
    kerf_stage_free(&stage);
    return status == KERF_OK ? KERF_EXIT_SUCCESS : kerf_cli_refuse(options->operand, &error);
}

int kerf_cli_scenes(const kerf_options *options) {
    if (!options->operand) {
        for (const kerf_builtin *scene = kerf_builtins; scene->name; scene++)
            printf("%-12s %s\n", scene->name, scene->meaning);
        return KERF_EXIT_SUCCESS;
    }
    kerf_bytes json = {0};
    if (!kerf_builtin_write(options->operand, &json)) {
        kerf_error error;
        kerf_refuse_builtin(options->operand, &error);
        return kerf_cli_refuse(NULL, &error);
    }
    printf("%.*s\n", (int)json.count, (const char *)json.items);
    kerf_array_free(json);
    return KERF_EXIT_SUCCESS;
}

int kerf_cli_schema(const kerf_options *options) {
    kerf_bytes json = {0};
    kerf_error error;
    if (kerf_json_schema_write(options->operand ? options->operand : "scene", &json, &error) != KERF_OK)
        return kerf_cli_refuse(NULL, &error);
    printf("%.*s\n", (int)json.count, (const char *)json.items);
    kerf_array_free(json);
    return KERF_EXIT_SUCCESS;
}
