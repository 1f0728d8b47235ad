/* Runs the busy world on every SIMD path that this machine has, against hashes that all platforms must give.
 *
 * These are golden values: they come from the program's own output, and change only with KERF_SIMULATION_VERSION. */
#include "support/busy_world.h"

#include <inttypes.h>

enum { SEED = 1, WALL_BASE = 4, TICKS = 140, RESTORE_TICK = 100 };

#define GOLDEN_TICKS UINT64_C(0x689977fb01b632c9) /* of every tick's hash */
#define GOLDEN_SAVE UINT64_C(0x2e833763b61b18b5)  /* of the bytes of the last tick's save */

static bool check_path(kerf_execution execution) {
    kerf_world *world = busy_world(SEED, WALL_BASE, execution);
    uint64_t ticks = 0, saved = 0;
    for (int tick = 1; tick <= TICKS; tick++) {
        busy_step(world, SEED);
        ticks = kerf_hash_u64(ticks, busy_hash(world));
        if (tick != RESTORE_TICK && tick != TICKS) continue;
        size_t size;
        void *save = kerf_world_save(world, &size);
        saved = kerf_hash_bytes(0, save, size);
        kerf_world_destroy(world);
        must(kerf_world_restore(save, size, execution, &world, NULL));
        kerf_save_free(save);
    }
    kerf_world_destroy(world);
    bool same = ticks == GOLDEN_TICKS && saved == GOLDEN_SAVE;
    printf("%s %s: ticks %016" PRIx64 ", save %016" PRIx64 "\n", same ? "ok  " : "FAIL", kerf_simd_name(execution.simd),
           ticks, saved);
    return same;
}

int main(void) {
    int passed = 0, failed = 0;
    for (kerf_simd simd = KERF_SIMD_SCALAR; simd < KERF_SIMD_COUNT; simd++)
        if (kerf_simd_available(simd)) ++*(check_path((kerf_execution){.simd = simd}) ? &passed : &failed);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
