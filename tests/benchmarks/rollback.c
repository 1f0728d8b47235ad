/* Times a checkpoint and a rollback, and a save and a restore, beside a step of the same world. */
#include "bench.h"
#include "support/worlds.h"

enum { BODIES = 1000, RING = 8, SETTLING_TICKS = 120 };

/* Stacks of ten boxes, whose step is about the cheapest that touching bodies can have. */
static void add_stacks(kerf_world *world) {
    kerf_shape *cube = cube_shape(1);
    for (int i = 0; i < BODIES; i++) {
        int stack = i / 10, row = stack / 10;
        add(world, body_at(kerf_shape_retain(cube), 2 * (stack % 10), i % 10 + 0.5, 2 * row));
    }
    kerf_shape_release(cube);
}

static void add_heap(kerf_world *world) {
    random_stream random = {.seed = 1};
    for (int i = 0; i < BODIES; i++) {
        int row = i / 14 % 14, layer = i / 196;
        add(world, body_at(rock_shape(&random, 0.5), i % 14, 0.5 + layer, row));
    }
}

typedef struct timings {
    double step, take, roll_back, save, restore;
    size_t bytes;
} timings;

/* As a game would: it goes back in each tick, and runs the last one again. The ring is too large to stay in the nearest
 * caches. */
static bool time_rollbacks(kerf_world *world, unsigned ticks, timings *ms) {
    kerf_checkpoint *ring[RING];
    bool same = true;
    for (size_t i = 0; i < RING; i++) kerf_checkpoint_take(ring[i] = kerf_checkpoint_create(), world);
    for (unsigned tick = 0; tick < ticks; tick++) {
        double began = bench_processor_ms();
        kerf_checkpoint_take(ring[tick % RING], world);
        ms->take += (bench_processor_ms() - began) / ticks;
        kerf_world_step(world);
        uint64_t hash = kerf_world_hash(world);
        began = bench_processor_ms();
        kerf_world_roll_back(world, ring[tick % RING]);
        ms->roll_back += (bench_processor_ms() - began) / ticks;
        kerf_world_step(world);
        same &= kerf_world_hash(world) == hash;
    }
    for (size_t i = 0; i < RING; i++) kerf_checkpoint_destroy(ring[i]);
    return same;
}

static void time_bytes(const kerf_world *world, timings *ms) {
    kerf_world *restored = NULL;
    double began = bench_processor_ms();
    void *save = kerf_world_save(world, &ms->bytes);
    ms->save = bench_processor_ms() - began;
    must(kerf_world_restore(save, ms->bytes, (kerf_execution){0}, &restored, NULL));
    ms->restore = bench_processor_ms() - began - ms->save;
    kerf_save_free(save);
    kerf_world_destroy(restored);
}

/* The steps are timed first, undisturbed, over the same ticks. */
static bool measure(const char *name, void (*fill)(kerf_world *world), unsigned ticks) {
    kerf_world_def def = kerf_world_def_default();
    def.sleep = false;
    kerf_world *world = world_from(def);
    add(world, floor_def());
    fill(world);
    run(world, SETTLING_TICKS);
    kerf_checkpoint *start = kerf_checkpoint_create();
    kerf_checkpoint_take(start, world);
    double began = bench_processor_ms();
    run(world, (int)ticks);
    timings ms = {.step = (bench_processor_ms() - began) / ticks};
    kerf_world_roll_back(world, start);
    kerf_checkpoint_destroy(start);
    bool same = time_rollbacks(world, ticks, &ms);
    time_bytes(world, &ms);
    printf("%-7s %7.3f %11.3f %9.3f %12.2f %7.2f %8.2f %8.0f%s\n", name, ms.step, ms.take, ms.roll_back,
           (ms.take + ms.roll_back) / ms.step, ms.save, ms.restore, (double)ms.bytes / 1e3, same ? "" : "  failed");
    kerf_world_destroy(world);
    return same;
}

void bench_rollback(const bench_options *options, bench_tally *tally) {
    unsigned ticks = options->ticks ? options->ticks : 300;
    printf("\nrollback: %d awake bodies with a second of history, %u ticks, in ms of processor time\n", BODIES, ticks);
    printf("bodies     step  checkpoint  rollback  both / step    save  restore  save kB\n");
    tally->failed += !measure("stacks", add_stacks, ticks);
    tally->failed += !measure("heap", add_heap, ticks);
    tally->measured += 2;
}
