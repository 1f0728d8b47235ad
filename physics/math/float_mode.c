#include "math/float_mode.h"

#include <float.h>

_Static_assert(FLT_EVAL_METHOD == 0, "each operation must round to its own type");
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "fast math would change Kerf's results: see cmake/compiler.cmake"
#endif

#if defined(__x86_64__)
#include <xmmintrin.h>

enum { STANDARD_MODE = 0x1f80 };

static kerf_float_mode get_mode(void) { return _mm_getcsr(); }
void kerf_float_mode_leave(kerf_float_mode callers) { _mm_setcsr((unsigned)callers); }

#elif defined(__aarch64__)

enum { STANDARD_MODE = 0 };

static kerf_float_mode get_mode(void) {
    kerf_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void kerf_float_mode_leave(kerf_float_mode callers) { __asm__ volatile("msr fpcr, %0" : : "r"(callers) : "memory"); }

#elif defined(__wasm__)

enum { STANDARD_MODE = 0 }; /* WebAssembly has no other */

static kerf_float_mode get_mode(void) { return STANDARD_MODE; }
void kerf_float_mode_leave(kerf_float_mode callers) { (void)callers; }

#else
#error "Kerf's physics runs on x86-64, aarch64 and WebAssembly"
#endif

kerf_float_mode kerf_float_mode_enter(void) {
    kerf_float_mode callers = get_mode();
    kerf_float_mode_leave(STANDARD_MODE);
    return callers;
}
