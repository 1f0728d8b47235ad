/* The `forward` and `up` of a vehicle or a wing. */
#ifndef KERF_VEHICLES_UPRIGHT_H
#define KERF_VEHICLES_UPRIGHT_H

#include "base/error.h"
#include "math/vector.h"

/* Makes `up` the unit vector at right angles to a unit `forward`. */
static inline kerf_vec3 kerf_upright(kerf_vec3 forward, kerf_vec3 up) {
    return vec3_normalize(vec3_reject(up, forward));
}

/* For two directions that have passed their own checks. */
static inline kerf_status kerf_check_upright(kerf_vec3 forward, kerf_vec3 up, kerf_error *error) {
    const double least_sine = 1e-3;
    if (vec3_length(vec3_cross(vec3_normalize(forward), vec3_normalize(up))) >= least_sine) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "up", "must not be parallel to \"forward\"");
}

#endif
