/* Soft bodies coming, going, waking and sleeping. A sleeper is in no list that a step walks. */
#include "base/memory.h"
#include "base/sort.h"
#include "dynamics/solver/kernels.h"
#include "queries/nearby.h"
#include "soft/solver/group.h"
#include "soft/solver/solver.h"

static const kerf_soft_kernels *kernels_for(kerf_simd simd) {
#if defined(__x86_64__)
    if (simd == KERF_SIMD_AVX512) return &kerf_soft_kernels_avx512;
    if (simd == KERF_SIMD_AVX2) return &kerf_soft_kernels_avx2;
    if (simd == KERF_SIMD_SSE2) return &kerf_soft_kernels_sse2;
#elif defined(__aarch64__)
    if (simd == KERF_SIMD_NEON) return &kerf_soft_kernels_neon;
#endif
    (void)simd;
    return &kerf_soft_kernels_scalar;
}

bool kerf_soft_is_near(const kerf_soft_model *model, kerf_bounds bounds, double reach) {
    kerf_box box = box_from_bounds(bounds_grown(kerf_bounds_moved(bounds, vec3_negate(model->body->origin)), reach));
    uint32_t node = 1;
    return kerf_next_leaf(&model->tree, &box, &node);
}

bool kerf_soft_is_held_by(const kerf_soft_model *model, kerf_id id) {
    size_t place = kerf_count_below(model->holders, model->holder_count, sizeof id, 0, id);
    return place < model->holder_count && model->holders[place] == id;
}

kerf_box kerf_soft_box(const kerf_soft_model *model) {
    return box_from_bounds(bounds_grown(kerf_soft_bounds(model->body), kerf_soft_margin(model)));
}

static void list_awake(kerf_soft_solver *solver, kerf_soft_model *model) {
    model->awake_index = (uint32_t)solver->awake.count;
    kerf_array_push(solver->awake, model);
}

static void unlist_awake(kerf_soft_solver *solver, kerf_soft_model *model) {
    kerf_soft_model *last = solver->awake.items[--solver->awake.count];
    solver->awake.items[last->awake_index = model->awake_index] = last;
    model->awake_index = KERF_NONE;
}

void kerf_soft_rouse(kerf_soft_solver *solver, kerf_soft_model *model) {
    if (model->body->awake) return;
    model->body->awake = true;
    model->body->calm_ticks = 0;
    list_awake(solver, model);
}

void kerf_soft_lull(kerf_soft_solver *solver, kerf_soft_model *model) {
    kerf_soft_body *body = model->body;
    for (size_t i = 0; i < body->particles.count; i++) body->particles.items[i].velocity = (vec3f){0};
    body->awake = false;
    body->calm_ticks = 0;
    model->top_speed = 0;
    unlist_awake(solver, model);
}

void kerf_soft_wake(kerf_world *world, kerf_soft_body *body) {
    kerf_soft_rouse(world->softs->solver, body->model);
    body->calm_ticks = 0;
    body->model->top_speed = -1;
}

void kerf_soft_wake_near(kerf_world *world, kerf_bounds bounds) {
    kerf_soft_solver *solver = world->softs->solver;
    solver->near.count = 0;
    kerf_box_tree_query(&solver->tree, box_from_bounds(bounds), &solver->near);
    for (size_t i = 0; i < solver->near.count; i++) {
        kerf_soft_model *model = solver->entries.items[solver->near.items[i]];
        if (kerf_soft_is_near(model, bounds, model->body->material.thickness + kerf_soft_margin(model)))
            kerf_soft_wake(world, model->body);
    }
}

void kerf_soft_feel_wind(kerf_world *world) {
    for (size_t i = 0; i < world->softs->bodies.count; i++) {
        kerf_soft_body *body = world->softs->bodies.items[i];
        if (body->material.drag > 0 || body->material.lift > 0) kerf_soft_wake(world, body);
    }
}

static void note_rigid_change(void *context, uint32_t slot) {
    kerf_world *world = context;
    const kerf_soft_solver *solver = world->softs->solver;
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    if (!solver->tree.leaf_count) return;
    if (!body->sensor) kerf_soft_wake_near(world, kerf_standing_bounds(body));
    for (size_t i = 0; i < solver->attached.count; i++)
        if (kerf_soft_is_held_by(solver->attached.items[i], body->id))
            kerf_soft_wake(world, solver->attached.items[i]->body);
}

/* What rested on it, or hung from it, is found by where its tree still says that it is. */
static void wake_company(kerf_world *world, const kerf_soft_model *model) {
    kerf_dynamics *dynamics = &world->dynamics;
    kerf_indices *near = &world->softs->solver->near;
    kerf_box box = world->softs->solver->tree.nodes.items[model->leaf].box;
    near->count = 0;
    kerf_box_tree_query(&dynamics->trees[0], box, near);
    for (size_t i = 0; i < model->holder_count; i++)
        kerf_array_push(*near, kerf_directory_slot(&world->directory, model->holders[i]));
    for (size_t i = 0; i < near->count; i++)
        if (near->items[i] != KERF_NONE && dynamics->bodies.items[near->items[i]].motion == KERF_DYNAMIC)
            kerf_wake(dynamics, near->items[i]);
    kerf_soft_wake_near(world, box_bounds(box));
}

void kerf_soft_solver_start(kerf_world *world) {
    world->softs->solver = KERF_NEW(kerf_soft_solver, 1);
    world->softs->solver->kernels = kernels_for(world->dynamics.kernels->simd);
    world->dynamics.watcher = (kerf_roster_watcher){note_rigid_change, world};
}

void kerf_soft_solver_stop(kerf_world *world) {
    kerf_soft_solver *solver = world->softs->solver;
    world->dynamics.watcher = (kerf_roster_watcher){0};
    kerf_box_tree_free(&solver->tree);
    kerf_array_free(solver->entries);
    kerf_array_free(solver->free_entries);
    kerf_array_free(solver->awake);
    kerf_array_free(solver->attached);
    kerf_array_free(solver->near);
    kerf_array_free(solver->meetings);
    free(solver);
}

static void place(kerf_soft_solver *solver, kerf_soft_model *model) {
    for (size_t i = 0; i < model->rows.count; i++) {
        model->rows.places[i].v = model->body->particles.items[i].position;
        model->rows.paces[i] = (kerf_row){0};
    }
    for (size_t i = 0; i < model->tree.bough_count; i++) kerf_bough_fit(&model->tree, i, &model->rows, 0);
    kerf_crown_fit(&model->tree);
    model->leaf = kerf_box_tree_insert(&solver->tree, kerf_soft_box(model), model->entry);
}

static void derive(kerf_soft_solver *solver, kerf_soft_model *model) {
    kerf_arena scratch = {0};
    kerf_model_derive(model, &scratch);
    kerf_arena_free(&scratch);
    place(solver, model);
    if (model->holder_count) kerf_array_push(solver->attached, model);
}

static void clear(kerf_soft_solver *solver, kerf_soft_model *model) {
    kerf_soft_models *attached = &solver->attached;
    for (size_t i = model->holder_count ? attached->count : 0; i--;)
        if (attached->items[i] == model) attached->items[i] = attached->items[--attached->count];
    kerf_box_tree_remove(&solver->tree, model->leaf);
    kerf_model_clear(model);
}

void kerf_soft_enter(kerf_world *world, kerf_soft_body *body) {
    kerf_soft_solver *solver = world->softs->solver;
    kerf_soft_model *model = body->model = KERF_NEW(kerf_soft_model, 1);
    *model = (kerf_soft_model){.body = body, .awake_index = KERF_NONE, .top_speed = -1};
    if (solver->free_entries.count) {
        model->entry = solver->free_entries.items[--solver->free_entries.count];
    } else {
        model->entry = (uint32_t)solver->entries.count;
        kerf_array_push(solver->entries, NULL);
    }
    solver->entries.items[model->entry] = model;
    derive(solver, model);
    if (body->awake) list_awake(solver, model);
}

void kerf_soft_resume(kerf_world *world, kerf_soft_body *body) {
    kerf_soft_solver *solver = world->softs->solver;
    kerf_soft_model *model = body->model;
    kerf_box_tree_remove(&solver->tree, model->leaf);
    place(solver, model);
    model->top_speed = -1;
    if (model->awake_index != KERF_NONE) unlist_awake(solver, model);
    if (body->awake) list_awake(solver, model);
}

void kerf_soft_leave(kerf_world *world, kerf_soft_body *body) {
    wake_company(world, body->model);
    kerf_soft_withdraw(world, body);
}

void kerf_soft_withdraw(kerf_world *world, kerf_soft_body *body) {
    kerf_soft_solver *solver = world->softs->solver;
    kerf_soft_model *model = body->model;
    if (model->awake_index != KERF_NONE) unlist_awake(solver, model);
    solver->entries.items[model->entry] = NULL;
    kerf_array_push(solver->free_entries, model->entry);
    clear(solver, model);
    free(model);
    body->model = NULL;
    kerf_array_free(body->overstrains);
}

void kerf_soft_invalidate(kerf_world *world, kerf_soft_body *body) {
    wake_company(world, body->model);
    clear(world->softs->solver, body->model);
    derive(world->softs->solver, body->model);
    kerf_soft_wake(world, body);
}

void kerf_soft_moved(kerf_world *world, kerf_soft_body *body) {
    kerf_soft_solver *solver = world->softs->solver;
    wake_company(world, body->model);
    kerf_box_tree_remove(&solver->tree, body->model->leaf);
    place(solver, body->model);
    for (size_t i = 0; i < body->tetrahedra.count; i++) memset(body->tetrahedra.items[i].turn, 0, sizeof(float[4]));
    kerf_soft_wake(world, body);
}
