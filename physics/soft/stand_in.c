/* The solver's calls, for a world whose soft bodies stand still. Delete this file when the solver provides them. */
#include "soft/soft_body.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

void kerf_soft_solver_start(kerf_world *world) {}
void kerf_soft_solver_stop(kerf_world *world) {}
void kerf_soft_enter(kerf_world *world, kerf_soft_body *body) {}
void kerf_soft_leave(kerf_world *world, kerf_soft_body *body) { kerf_array_free(body->overstrains); }
void kerf_soft_invalidate(kerf_world *world, kerf_soft_body *body) {}
void kerf_soft_moved(kerf_world *world, kerf_soft_body *body) {}
void kerf_soft_wake(kerf_world *world, kerf_soft_body *body) {}
void kerf_soft_wake_near(kerf_world *world, kerf_bounds bounds) {}
double kerf_soft_stiffness_share(const kerf_soft_body *body, const kerf_world_def *settings) { return 1; }

kerf_bounds kerf_soft_bounds(const kerf_soft_body *body) {
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < body->particles.count; i++) bounds = bounds_with(bounds, kerf_particle_place(body, i));
    return bounds_grown(bounds, body->material.thickness);
}
