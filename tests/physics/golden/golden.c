/* Runs the full world on every SIMD path that this machine has, against hashes that all platforms must give.
 *
 *   physics.golden [save FILE]       also leaves the save of a late tick in the file
 *   physics.golden restore FILE...   goes on from such saves, made on any platform
 *
 * These are golden values: they come from the program's own output, and change only with KERF_SIMULATION_VERSION. */
#include "base/counts.h"
#include "census.h"
#include "support/files.h"
#include "support/full_world.h"

#include <inttypes.h>

enum { ROLLED_FROM = 66, ROLLED_TO = 72, RESTORE_TICK = 120 };

#define GOLDEN_TICKS UINT64_C(0x5295ed2c34be7783) /* of every tick's hash */
#define GOLDEN_SAVE UINT64_C(0xfb926bf5b85baf8d)  /* of the bytes of the last tick's save */

static uint64_t run_until(kerf_world *world, uint64_t tick, uint64_t hash, census *seen) {
    while (kerf_world_tick(world) < tick) {
        full_step(world);
        hash = kerf_hash_u64(hash, full_hash(world));
        census_take(seen, world);
    }
    return hash;
}

/* Returns the hash of the last tick's save. */
static uint64_t finish(const kerf_bytes *save, kerf_execution execution, uint64_t *ticks, census *seen) {
    kerf_world *world = NULL;
    must(kerf_world_restore(save->items, save->count, execution, &world, NULL));
    *ticks = run_until(world, FULL_TICKS, *ticks, seen);
    size_t size;
    void *last = kerf_world_save(world, &size);
    uint64_t hash = kerf_hash_bytes(0, last, size);
    kerf_save_free(last);
    kerf_world_destroy(world);
    return hash;
}

static bool check_path(kerf_execution execution, const char *file) {
    kerf_world *world = full_world(execution);
    kerf_checkpoint *checkpoint = kerf_checkpoint_create();
    census seen = {0};
    uint64_t ticks = run_until(world, ROLLED_FROM, 0, &seen);
    kerf_checkpoint_take(checkpoint, world);
    run_until(world, ROLLED_TO, 0, &seen);
    kerf_world_roll_back(world, checkpoint);
    kerf_checkpoint_destroy(checkpoint);
    ticks = run_until(world, RESTORE_TICK, ticks, &seen);
    kerf_bytes save = {0};
    save.items = kerf_world_save(world, &save.count);
    kerf_world_destroy(world);
    if (file) write_whole_file(file, &save);
    uint64_t saved = finish(&save, execution, &ticks, &seen);
    kerf_save_free(save.items);
    bool same = census_is_full(&seen) && ticks == GOLDEN_TICKS && saved == GOLDEN_SAVE;
    printf("%s %s: ticks %016" PRIx64 ", save %016" PRIx64 "\n", same ? "ok  " : "FAIL", kerf_simd_name(execution.simd),
           ticks, saved);
    return same;
}

static bool check_file(const char *file) {
    kerf_bytes save = read_whole_file(file);
    uint64_t saved = finish(&save, (kerf_execution){0}, &(uint64_t){0}, &(census){0});
    kerf_array_free(save);
    printf("%s %s: save %016" PRIx64 "\n", saved == GOLDEN_SAVE ? "ok  " : "FAIL", file, saved);
    return saved == GOLDEN_SAVE;
}

int main(int argc, char **argv) {
    int passed = 0, failed = 0;
    bool restores = argc > 2 && strcmp(argv[1], "restore") == 0;
    for (int i = 2; restores && i < argc; i++) ++*(check_file(argv[i]) ? &passed : &failed);
    for (kerf_simd simd = KERF_SIMD_SCALAR; !restores && simd < KERF_SIMD_COUNT; simd++)
        if (kerf_simd_available(simd))
            ++*(check_path((kerf_execution){.simd = simd}, argc > 2 ? argv[2] : NULL) ? &passed : &failed);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
