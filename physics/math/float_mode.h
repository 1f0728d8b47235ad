/* The floating-point mode that every result is defined in: round to nearest, keep denormals, trap nothing.
 * Game engines often flush denormals, so each public function that computes enters this mode and leaves it again.
 * Do the work in a function that is not inlined (KERF_IN_FLOAT_MODE), or the compiler may move it across. */
#ifndef KERF_MATH_FLOAT_MODE_H
#define KERF_MATH_FLOAT_MODE_H

#include <stdint.h>

#define KERF_IN_FLOAT_MODE __attribute__((noinline))

typedef uint64_t kerf_float_mode;

/* Returns the caller's mode, for kerf_float_mode_leave. */
kerf_float_mode kerf_float_mode_enter(void);
void kerf_float_mode_leave(kerf_float_mode callers);

/* The whole body of a public function that hands its work to such a one. */
#define KERF_RETURN_IN_FLOAT_MODE(type, call)                                                                          \
    kerf_float_mode callers_mode = kerf_float_mode_enter();                                                            \
    type outcome = (call);                                                                                             \
    kerf_float_mode_leave(callers_mode);                                                                               \
    return outcome

#endif
