/* Stands in for the compiler's header, so that the AVX-512 kernels run on any processor, through SIMDe. */
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define __mmask16 simde__mmask16 // NOLINT(clang-diagnostic-reserved-macro-identifier)
