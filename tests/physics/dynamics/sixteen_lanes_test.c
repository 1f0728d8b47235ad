/* Not every machine has AVX-512, so its kernels are also built with emulated instructions. */
#include "dynamics/solver/kernels.h"
#include "support/busy_world.h"
#include "support/check.h"
#include "world/world.h"

extern const kerf_kernels kerf_kernels_emulated;

TEST(sixteen_lanes_give_the_bits_of_one) {
    const kerf_execution scalar = {.simd = KERF_SIMD_SCALAR};
    kerf_world *narrow = busy_world(1, 10, scalar), *wide = busy_world(1, 10, scalar);
    wide->dynamics.kernels = &kerf_kernels_emulated;
    assert_int_equal(wide->dynamics.kernels->width, 16);
    for (int tick = 0; tick < 70; tick++) {
        busy_step(narrow, 1);
        busy_step(wide, 1);
        assert_int_equal(busy_hash(wide), busy_hash(narrow));
    }
    kerf_world_destroy(narrow);
    kerf_world_destroy(wide);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_lanes_give_the_bits_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
