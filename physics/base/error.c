#include "base/error.h"

#include "math/vector.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Directions and rotations are scaled to unit length, so only their squares must stay in range. */
#define LEAST_SQUARE 1e-200
#define GREATEST_SQUARE 1e200

const char *kerf_status_name(kerf_status status) {
    switch (status) {
    case KERF_OK: return "ok";
    case KERF_INVALID: return "invalid";
    case KERF_NOT_FOUND: return "not_found";
    case KERF_CONFLICT: return "conflict";
    case KERF_TOO_LARGE: return "too_large";
    case KERF_CORRUPT: return "corrupt";
    case KERF_UNSUPPORTED: return "unsupported";
    case KERF_DISCONNECTED: return "disconnected";
    case KERF_TIMED_OUT: return "timed_out";
    case KERF_REFUSED: return "refused";
    case KERF_UNAUTHORIZED: return "unauthorized";
    case KERF_FORBIDDEN: return "forbidden";
    case KERF_RATE_LIMITED: return "rate_limited";
    case KERF_UNAVAILABLE: return "unavailable";
    }
    return "unknown";
}

void kerf_error_set(kerf_error *error, kerf_status status, const char *place, const char *format, ...) {
    if (!error) return;
    error->status = status;
    snprintf(error->place, sizeof error->place, "%s", place);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void kerf_error_within(kerf_error *error, const char *format, ...) {
    if (!error) return;
    char place[2 * sizeof error->place + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof error->place, format, arguments);
    va_end(arguments);
    size_t length = strlen(place);
    bool dotted = length && error->place[0] && error->place[0] != '[';
    snprintf(place + length, sizeof place - length, "%s%s", dotted ? "." : "", error->place);
    place[sizeof error->place - 1] = '\0';
    memcpy(error->place, place, strlen(place) + 1);
}

kerf_status kerf_check_range(double value, double low, double high, const char *place, kerf_error *error) {
    if (value >= low && value <= high) return KERF_OK;
    if (!isfinite(value)) return kerf_fail(error, KERF_INVALID, place, "must be a finite number");
    return kerf_fail(error, KERF_INVALID, place, "must be from %g to %g, not %g", low, high, value);
}

kerf_status kerf_check_vector(kerf_vec3 vector, double limit, const char *place, kerf_error *error) {
    KERF_TRY(kerf_check_range(vector.x, -limit, limit, place, error));
    KERF_TRY(kerf_check_range(vector.y, -limit, limit, place, error));
    return kerf_check_range(vector.z, -limit, limit, place, error);
}

static kerf_status check_square(double square, const char *place, kerf_error *error) {
    if (!(square <= GREATEST_SQUARE)) return kerf_fail(error, KERF_INVALID, place, "must hold finite numbers");
    if (square < LEAST_SQUARE) return kerf_fail(error, KERF_INVALID, place, "must not be zero");
    return KERF_OK;
}

kerf_status kerf_check_direction(kerf_vec3 *direction, const char *place, kerf_error *error) {
    KERF_TRY(check_square(vec3_length_squared(*direction), place, error));
    *direction = vec3_normalize(*direction);
    return KERF_OK;
}

kerf_status kerf_check_rotation(kerf_quat *rotation, const char *place, kerf_error *error) {
    KERF_TRY(check_square(quat_dot(*rotation, *rotation), place, error));
    *rotation = quat_normalize(*rotation);
    return KERF_OK;
}

kerf_status kerf_check_text(const char *text, size_t max_bytes, const char *place, kerf_error *error) {
    if (!text || strlen(text) <= max_bytes) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, place, "is longer than the limit of %zu bytes", max_bytes);
}
