/* Picks the kernels that this processor can run. */
#include "base/counts.h"
#include "base/memory.h"
#include "dynamics/solver/kernels.h"

const char *kerf_simd_name(kerf_simd simd) {
    static const char *const names[KERF_SIMD_COUNT] = {"auto", "scalar", "sse2", "avx2", "avx512", "neon"};
    return (size_t)simd < KERF_COUNT_OF(names) ? names[simd] : "unknown";
}

const kerf_kernels *kerf_kernels_for(kerf_simd simd) {
    const kerf_kernels *widest_first[] = {
#if defined(__x86_64__)
        __builtin_cpu_supports("avx512f") ? &kerf_kernels_avx512 : NULL,
        __builtin_cpu_supports("avx2") ? &kerf_kernels_avx2 : NULL,
        &kerf_kernels_sse2,
#elif defined(__aarch64__)
        &kerf_kernels_neon,
#endif
        &kerf_kernels_scalar,
    };
    for (size_t i = 0; i < KERF_COUNT_OF(widest_first); i++)
        if (widest_first[i] && (simd == KERF_SIMD_AUTO || simd == widest_first[i]->simd)) return widest_first[i];
    return NULL;
}

bool kerf_simd_available(kerf_simd simd) { return kerf_kernels_for(simd) != NULL; }
