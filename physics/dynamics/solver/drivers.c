/* Lets each driver act on its body, at the start of a substep. */
#include "dynamics/islands.h"

void kerf_run_drivers(kerf_batch *batch) {
    for (const kerf_driver *driver = batch->drivers; driver < batch->drivers + batch->driver_count; driver++) {
        const kerf_body *body = &batch->dynamics->bodies.items[driver->slot];
        uint32_t member = batch->plan->seats[body->awake_index].member;
        kerf_course course = kerf_member_course(batch, member, &batch->velocities[member]);
        kerf_driven driven = {.elapsed = batch->elapsed,
                              .substep = batch->substep,
                              .center = course.center,
                              .rotation = course.rotation,
                              .mobility = kerf_body_mobility(body),
                              .inverse_inertia = kerf_body_inverse_inertia(body, course.rotation),
                              .velocity = course.velocity,
                              .spin = course.spin};
        driver->drive(driver->context, &driven);
        kerf_member_accelerate(batch, member, vec3_sub(driven.velocity, course.velocity),
                               vec3_sub(driven.spin, course.spin));
    }
}
