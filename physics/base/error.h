/* Filling in a kerf_error, and the checks that many borders share. */
#ifndef KERF_BASE_ERROR_H
#define KERF_BASE_ERROR_H

#include "kerf/types.h"

/* Returns at once from the calling function if the call fails. */
#define KERF_TRY(call)                                                                                                 \
    do {                                                                                                               \
        kerf_status tried = (call);                                                                                    \
        if (tried != KERF_OK) return tried;                                                                            \
    } while (0)

void kerf_error_set(kerf_error *error, kerf_status status, const char *place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Fills in `error`, unless it is NULL, and gives `status`. A macro, so that analysers see what it gives. */
#define kerf_fail(error, status, ...) (kerf_error_set((error), (status), __VA_ARGS__), (kerf_status)(status))

/* Puts an outer place before the error's own: "bodies[3]" and "shape.radius" become "bodies[3].shape.radius". */
void kerf_error_within(kerf_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each of these refuses NaN too. */
kerf_status kerf_check_range(double value, double low, double high, const char *place, kerf_error *error);
/* No component may be further from 0 than `limit`. */
kerf_status kerf_check_vector(kerf_vec3 vector, double limit, const char *place, kerf_error *error);
/* These two leave the value with unit length. */
kerf_status kerf_check_direction(kerf_vec3 *direction, const char *place, kerf_error *error);
kerf_status kerf_check_rotation(kerf_quat *rotation, const char *place, kerf_error *error);
/* NULL passes. */
kerf_status kerf_check_text(const char *text, size_t max_bytes, const char *place, kerf_error *error);

#endif
