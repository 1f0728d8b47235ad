/* Simulations and commands from JSON in which ' stands for ". */
#ifndef KERF_TESTS_STAGING_H
#define KERF_TESTS_STAGING_H

#include "simulation/stage.h"
#include "support/scratch.h"

#define BALL "'shape':{'type':'sphere','radius':0.5}"
#define GROUND "{'name':'floor','motion':'static','position':[0,-1,0],'shape':{'type':'box','size':[400,2,400]}}"
#define HERO "{'name':'hero','position':[0,0.91,0],'shape':{'type':'capsule','radius':0.3,'height':1.8},'character':{}}"
#define CAR                                                                                                            \
    "{'name':'car','mass':1200,'position':[9,0.54,0],'shape':{'type':'box','size':[1.7,0.5,4]},'vehicle':{'wheels':["  \
    "{'position':[-0.8,-0.3,-1.3]},{'position':[0.8,-0.3,-1.3]},{'position':[-0.8,-0.3,1.3]},{'position':[0.8,-0.3,1." \
    "3]}]}}"
#define CUBE "'shape':{'type':'box','size':[1,1,1]}"

/* A corner of the unit cube, which holds 1/6 m³. */
#define WEDGE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
#define WEDGE                                                                                                          \
    "'shape':{'type':'mesh','vertices':[[0,0,0],[1,0,0],[0,1,0],[0,0,1]],'triangles':[[0,2,1],[0,1,3],[0,3,2],[1,2,3]" \
    "]}"

/* Its paths start from the scratch folder. Free the stage either way. */
static inline kerf_status try_stage(kerf_stage *stage, const char *scene, kerf_error *error) {
    *stage = (kerf_stage){.folder = kerf_duplicate_text(scratch_path("."))};
    return kerf_stage_read(stage, scratch_json(scene), strlen(scene), (kerf_execution){0}, error);
}

static inline kerf_world *open_stage(kerf_stage *stage, const char *scene) {
    kerf_error error;
    if (try_stage(stage, scene, &error) != KERF_OK) fail_msg("%s: %s", error.place, error.message);
    return stage->simulation.world;
}

/* Takes one step, with a command unless that is NULL. Returns whether it was applied. */
static inline bool step_with(kerf_simulation *simulation, const char *command) {
    kerf_order order = {0}, *orders[] = {&order};
    kerf_request *request = &order.request;
    if (command) {
        assert_ok(kerf_request_read(request, KERF_FORMAT_JSON, scratch_json(command), strlen(command), NULL));
        assert_ok(kerf_command_prepare(&request->spec.command, &simulation->scene.loader, &request->document, NULL));
    }
    kerf_simulation_tick(simulation, orders, command != NULL);
    kerf_document_free(&request->document);
    return command && order.error.status == KERF_OK;
}

static inline kerf_body_state body_with_id(const kerf_world *world, kerf_id id) {
    kerf_body_state body;
    assert_true(kerf_body_get(world, id, &body));
    return body;
}

static inline kerf_body_state body_called(const kerf_world *world, const char *name) {
    return body_with_id(world, kerf_body_find(world, name));
}

/* No command of the script may be refused. */
static inline void run_until(kerf_stage *stage, uint64_t tick) {
    kerf_simulation *simulation = &stage->simulation;
    while (kerf_world_tick(simulation->world) < tick) {
        step_with(simulation, NULL);
        const kerf_error *refusal = simulation->refusals.items;
        if (simulation->refusals.count) fail_msg("%s: %s", refusal->place, refusal->message);
    }
}

/* Each case is a scene, the place of its fault, and a part of the cause. */
static inline void assert_refused(const char *const (*cases)[3], size_t count) {
    for (size_t i = 0; i < count; i++) {
        kerf_stage stage;
        kerf_error error = {0};
        if (try_stage(&stage, cases[i][0], &error) == KERF_OK) fail_msg("%s was accepted", cases[i][0]);
        assert_string_equal(error.place, cases[i][1]);
        assert_contains(error.message, cases[i][2]);
        kerf_stage_free(&stage);
    }
}

#endif
