/* cmocka, with the headers that it needs first, and assertions on real numbers. */
#ifndef KERF_TESTS_CHECK_H
#define KERF_TESTS_CHECK_H

#include "math/vector.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Opens a test that needs no state. */
#define TEST(name) static void name(void **unused_state __attribute__((unused)))

static inline void check_between(double value, double low, double high, const char *what, const char *file, int line) {
    if (value >= low && value <= high) return;
    print_error("%s is %.12g, not from %.12g to %.12g\n", what, value, low, high);
    _fail(file, line);
}

#define assert_between(value, low, high) check_between((value), (low), (high), #value, __FILE__, __LINE__)
#define assert_near(value, want, tolerance) assert_between(value, (want) - (tolerance), (want) + (tolerance))
#define assert_below(value, limit) assert_between(value, -HUGE_VAL, limit)
#define assert_above(value, limit) assert_between(value, limit, HUGE_VAL)
#define assert_vec3_near(value, want, tolerance) assert_below(vec3_distance(value, want), tolerance)
#define assert_ok(call) assert_int_equal((call), KERF_OK)

#endif
