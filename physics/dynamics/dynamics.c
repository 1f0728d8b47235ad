#include "dynamics/dynamics.h"

#include "base/memory.h"
#include "dynamics/solver/kernels.h"

void kerf_dynamics_start(kerf_dynamics *dynamics, const kerf_world_def *settings, kerf_execution execution) {
    *dynamics = (kerf_dynamics){.settings = *settings,
                                .tick_time = settings->time_scale / settings->tick_rate,
                                .pool = kerf_pool_create(execution.threads),
                                .kernels = kerf_kernels_for(execution.simd)};
    dynamics->workers = KERF_NEW(kerf_worker, kerf_pool_size(dynamics->pool));
}

static void free_worker(kerf_worker *worker) {
    kerf_arena_free(&worker->arena);
    kerf_collision_scratch_free(&worker->collision);
    kerf_array_free(worker->near);
    kerf_array_free(worker->moves);
    kerf_array_free(worker->new_pairs);
    kerf_array_free(worker->recolored);
    kerf_array_free(worker->parted);
    kerf_array_free(worker->disturbed);
    kerf_array_free(worker->blows);
}

void kerf_dynamics_stop(kerf_dynamics *dynamics) {
    for (uint32_t i = 0; i < kerf_pool_size(dynamics->pool); i++) free_worker(&dynamics->workers[i]);
    free(dynamics->workers);
    kerf_pool_destroy(dynamics->pool);
    for (size_t i = 0; i < dynamics->pairs.count; i++) free(dynamics->pairs.items[i].more);
    for (size_t i = 0; i < dynamics->bodies.count; i++) kerf_body_free(&dynamics->bodies.items[i]);
    for (size_t i = 0; i < KERF_COUNT_OF(dynamics->trees); i++) kerf_box_tree_free(&dynamics->trees[i]);
    kerf_array_free(dynamics->pairs);
    kerf_array_free(dynamics->bodies);
    kerf_array_free(dynamics->free_slots);
    kerf_array_free(dynamics->awake);
    kerf_array_free(dynamics->placed);
    kerf_array_free(dynamics->moved);
    kerf_array_free(dynamics->drivers);
    kerf_array_free(dynamics->footholds);
    kerf_array_free(dynamics->guests);
    kerf_array_free(dynamics->joints);
    kerf_array_free(dynamics->free_joints);
    kerf_array_free(dynamics->brittle);
    kerf_arena_free(&dynamics->arena);
}
