/* Hands one of the protocol's fuzzers, FUZZ_TARGET, to libFuzzer. */
#include "support/scratch.h"
#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    setenv("CMOCKA_TEST_ABORT", "1", 0);
    FUZZ_TARGET(&(fuzz_dice){.bytes = bytes, .size = size});
    kerf_arena_reset(&scratch_arena);
    return 0;
}
